import os

import pytest
from websockets.asyncio.server import serve

from clumpsim_client.client import connect, parse_address
from clumpsim_client.tokens import local_token, save_token, token_path
from clumpsim_client.wire import ProtocolError


@pytest.mark.parametrize(
    ("given", "url", "token"),
    [
        ("ws://127.0.0.1:8765", "ws://127.0.0.1:8765", None),
        (" 9000 ", "ws://127.0.0.1:9000", None),
        ("localhost", "ws://localhost:8765", None),
        ("[::1]:1", "ws://[::1]:1", None),
        ("HTTP://127.0.0.1:1/#token=a%20b", "ws://127.0.0.1:1", "a b"),
        ("https://example.com/sim/", "wss://example.com/sim/", None),
        ("https://example.com/sim", "wss://example.com/sim/", None),
    ],
)
def test_addresses_as_people_give_them(given, url, token):
    assert parse_address(given) == (url, token)


@pytest.mark.parametrize(
    "given", ["", "ftp://a", "ws://", "a:port", "99999", "[", "a..b#token=secret"]
)
def test_a_bad_address_is_refused_without_its_token(given):
    with pytest.raises(ProtocolError, match="is not an address") as refusal:
        parse_address(given)
    assert "secret" not in str(refusal.value)


def test_a_local_token_is_for_its_own_port_on_this_machine_alone():
    save_token(token_path("0.0.0.0", 1), "first")
    save_token(token_path("::1", 2), "second")
    assert local_token("127.0.0.1", "127.0.0.1", 1) == "first"
    assert local_token("192.0.2.1", "192.0.2.1", 1) == "first"
    assert local_token("::1", "::1", 2) == "second"
    assert local_token("127.0.0.1", "127.0.0.1", 2) is None
    assert local_token("192.0.2.1", "192.0.2.7", 1) is None


async def test_a_redirect_is_not_followed():
    paths = []

    def redirect(connection, request):
        paths.append(request.path)
        response = connection.respond(302, "")
        response.headers["Location"] = "/elsewhere"
        return response

    async with serve(None, "127.0.0.1", 0, process_request=redirect) as server:
        with pytest.raises(ConnectionError, match="302"):
            async with connect(str(server.sockets[0].getsockname()[1]), token="secret"):
                pass
    assert paths == ["/"]


def test_the_token_of_a_killed_server_does_not_hide_that_of_its_successor():
    for old, new in (("127.0.0.1", "0.0.0.0"), ("0.0.0.0", "127.0.0.1")):
        save_token(token_path(old, 1), "stale")
        os.utime(token_path(old, 1), (0, 0))
        save_token(token_path(new, 1), "fresh")
        assert local_token("127.0.0.1", "127.0.0.1", 1) == "fresh"


async def test_a_refusal_in_http_gives_the_servers_reason():
    def refuse(connection, request):
        return connection.respond(403, "See --allow-host.\nMore\n")

    async with serve(None, "127.0.0.1", 0, process_request=refuse) as server:
        with pytest.raises(ConnectionError, match=r"HTTP status 403\. See --allow-host\.$"):
            await connect(str(server.sockets[0].getsockname()[1])).__aenter__()
