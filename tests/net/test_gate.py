import asyncio

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.datastructures import Headers
from websockets.exceptions import InvalidStatus

from clumpsim.errors import InputError
from clumpsim.net.gate import Gate, listen
from clumpsim_client.wire import ProtocolError
from tests.net.support import served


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
    assert (Gate(address, address, "token").objection(headers) is None) == admitted


async def get(port, path, host="127.0.0.1"):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
    answer = await reader.read()
    writer.close()
    return int(answer.split()[1])


async def test_sockets_and_pages_both_pass_the_gate():
    async with served() as game:
        with pytest.raises(InvalidStatus, match="403"):
            await open_socket(game.url, origin="https://example.com", proxy=None)
        assert await get(game.port, "/", "example.com") == 403
        assert await get(game.port, "/") == 200
        assert await get(game.port, "/nothing") == 404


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
