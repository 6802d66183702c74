import ssl
import subprocess
from shutil import which

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.datastructures import Headers
from websockets.exceptions import InvalidStatus

from clumpsim.core.errors import InputError
from clumpsim.frontends.auth import Auth, read_host, read_origin
from clumpsim.frontends.listening import listen, load_certificate
from clumpsim_client.client import connect
from clumpsim_client.wire import ProtocolError
from tests.frontends.support import TOKEN, WATCH_TOKEN, get, served


@pytest.mark.parametrize(
    ("address", "host", "origin", "admitted"),
    [
        ("127.0.0.1", "127.0.0.1:8765", None, True),
        ("127.0.0.1", "LocalHost:9000", "http://localhost:9000", True),
        ("::1", "[::1]:8765", "http://[::1]:8765", True),
        ("127.0.0.1", "127.0.0.1:8765", "http://127.0.0.1:3000", False),
        ("127.0.0.1", "127.0.0.1:8765", "https://example.com", False),
        ("127.0.0.1", "127.0.0.1:8765", "null", False),
        ("127.0.0.1", "example.com:8765", "http://example.com:8765", False),
        ("127.0.0.1", "localhost.example.com", None, False),
        ("127.0.0.1", "192.0.2.1:8765", None, False),
        ("127.0.0.1", "[", None, False),
        ("127.0.0.1", None, None, False),
        ("0.0.0.0", "192.0.2.1:8765", "http://192.0.2.1:8765", True),
        ("0.0.0.0", "example.com:8765", None, False),
    ],
)
def test_hosts_and_origins(address, host, origin, admitted):
    headers = Headers(
        {key: value for key, value in {"Host": host, "Origin": origin}.items() if value}
    )
    assert (Auth(address, address, "token").rejection(headers) is None) == admitted


async def test_sockets_and_pages_are_both_checked():
    async with served() as game:
        with pytest.raises(InvalidStatus, match="403"):
            await open_socket(game.url, origin="https://example.com", proxy=None)
        assert (await get(game.port, "/", "example.com"))[0] == 403
        assert (await get(game.port, "/"))[0] == 200
        assert (await get(game.port, "/nothing"))[0] == 404


@pytest.mark.parametrize("token", [None, "wröng"])
async def test_on_loopback_anyone_watches_but_only_the_token_commands(token):
    async with served() as game, game.connect(token=token) as client:
        reply = await client.command("gamerule merge_radius 5")
        assert (reply.ok, client.welcome["can_command"]) == (False, False)
        assert "token" in reply.message
        assert game.world.rules["merge_radius"] == 1


async def test_beyond_loopback_watching_needs_the_token_too():
    async with served(as_if_on="0.0.0.0") as game:
        with pytest.raises(ProtocolError) as refusal:
            async with game.connect(token=None):
                pass
        assert refusal.value.code == "token"
        async with game.connect() as client:
            assert client.welcome["can_command"]


def test_a_port_in_use_gets_a_clear_message():
    with listen("127.0.0.1", 0) as first, pytest.raises(InputError, match=r"in use.*--port"):
        listen("127.0.0.1", first.getsockname()[1])


async def test_the_watch_token_watches_and_does_nothing_else():
    async with served(as_if_on="0.0.0.0") as game, game.connect(token=WATCH_TOKEN) as client:
        assert (client.welcome["can_command"], client.mirror.tick) == (False, 0)
        for line in ("gamerule merge_radius 5", "tick unfreeze", "status"):
            assert not (await client.command(line)).ok


async def test_behind_a_proxy_its_names_are_let_in_and_all_need_a_token():
    origin = read_origin("HTTPS://Sim.Example.org:443/")
    async with served(origins=[origin], hosts=[read_host("inner.example:80")]) as game:
        for host, status in [("sim.example.org", 200), ("inner.example:81", 200), ("x.org", 403)]:
            assert (await get(game.port, "/healthz", host))[0] == status
        async with open_socket(game.url, origin="https://sim.example.org", proxy=None):
            pass
        with pytest.raises(InvalidStatus, match="403"):
            await open_socket(game.url, origin="http://sim.example.org", proxy=None)
        with pytest.raises(ProtocolError, match="token"):
            async with game.connect(token=None):
                pass
        for token, status in [("", 401), ("wröng", 401), (WATCH_TOKEN, 200), (TOKEN, 200)]:
            headers = f"Authorization: Bearer {token}\r\n"
            assert (await get(game.port, "/metrics", headers=headers))[0] == status


async def test_a_proxy_that_no_option_names_is_refused():
    async with served() as game:
        status, text = await get(game.port, "/metrics", headers="X-Forwarded-For: 192.0.2.1\r\n")
    assert (status, "--allow-host" in text) == (403, True)


@pytest.mark.parametrize("text", ["*", "", "ftp://example.org", "https://*.example.org"])
def test_a_name_that_is_none_is_refused(text):
    for read in (read_origin, read_host):
        with pytest.raises(InputError, match="such as"):
            read(text)


@pytest.mark.skipif(not which("openssl"), reason="openssl makes the certificate")
async def test_tls(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*line.split(), *names], check=True, capture_output=True)
    with pytest.raises(InputError, match="PEM"):
        load_certificate(key, certificate)
    async with served(tls=load_certificate(certificate, key)) as game:
        url = game.url.replace("ws:", "wss:")
        with pytest.raises(ConnectionError, match="certificate"):
            async with connect(url, token=TOKEN):
                pass
        with pytest.raises(ConnectionError, match="begin the address with wss://"):
            await connect(game.url).__aenter__()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        async with connect(url, token=TOKEN) as client:
            assert (await client.command("status")).ok
        assert (await get(game.port, "/metrics", ssl=ssl.create_default_context()))[0] == 401
