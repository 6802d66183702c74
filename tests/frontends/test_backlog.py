"""Every command gets its answer, however long the queue."""

import asyncio
import threading
from contextlib import AsyncExitStack

from websockets.asyncio.client import connect as open_socket

from clumpsim.frontends.websocket import connection
from clumpsim_client import wire
from clumpsim_client.client import COMMANDS_IN_FLIGHT
from tests.frontends.support import TOKEN, eventually, served

HELLO = wire.pack({"type": "hello", "protocol": wire.PROTOCOL, "token": TOKEN})
SCATTER = "scatter bone 1 0 64 0 9 64 9"


async def send_commands(socket, count):
    await socket.send(HELLO)
    await socket.recv()
    for number in range(count):
        await socket.send(wire.pack({"type": "command", "id": number, "text": SCATTER}))


async def assert_all_answered(socket, count):
    replies = [wire.unpack(await socket.recv()) for _ in range(count)]
    assert [(reply["id"], reply["ok"]) for reply in replies] == [(n, True) for n in range(count)]


def hold_engine(game):
    release = threading.Event()
    release.job = asyncio.create_task(game.server.host.engine.run(release.wait, 60))
    return release


async def test_a_ping_does_not_wait_behind_commands():
    async with served() as game, open_socket(game.url, proxy=None) as socket:
        release = hold_engine(game)
        await send_commands(socket, 400)
        await eventually(lambda: any(one.unanswered == 400 for one in game.server.clients.joined))
        await (await socket.ping())
        assert not release.job.done()
        release.set()
        await assert_all_answered(socket, 400)


async def test_a_client_that_is_held_back_is_not_taken_for_dead(monkeypatch):
    monkeypatch.setattr(connection, "BACKLOG_BYTES_MAX", 1000)
    monkeypatch.setattr(connection, "PING_SECONDS", 0.05)
    monkeypatch.setattr(connection, "STALL_SECONDS", 0.3)
    async with served() as game, open_socket(game.url, proxy=None, max_queue=None) as socket:
        release = hold_engine(game)
        await send_commands(socket, 100)
        await asyncio.sleep(1)
        (held,) = game.server.clients.joined
        assert held.unanswered < 10
        release.set()
        await assert_all_answered(socket, 100)


async def test_a_client_that_answers_no_ping_is_dropped(monkeypatch):
    monkeypatch.setattr(connection, "PING_SECONDS", 0.05)
    monkeypatch.setattr(connection, "STALL_SECONDS", 0.05)
    async with served() as game, open_socket(game.url, proxy=None) as socket:
        await send_commands(socket, 0)
        socket.transport.pause_reading()
        await eventually(lambda: not game.server.clients.joined)
        socket.transport.resume_reading()


async def test_the_bundled_client_keeps_its_queue_to_itself_and_in_order():
    assert COMMANDS_IN_FLIGHT * wire.REQUEST_BYTES_MAX < connection.BACKLOG_BYTES_MAX * 0.9
    lines = [f"gamerule max_clump_size {size}" for size in range(1, 401)]
    async with served() as game, game.connect(view=None) as client:
        release = hold_engine(game)
        replies = asyncio.gather(*map(client.command, lines))
        (joined,) = game.server.clients.joined
        await eventually(lambda: joined.unanswered)
        await (await client.socket.ping())
        await asyncio.sleep(0.1)
        assert joined.unanswered <= COMMANDS_IN_FLIGHT
        release.set()
        assert [reply.revision for reply in await replies] == list(range(1, 401))


async def test_at_a_stop_exactly_the_commands_that_ran_are_answered_ok():
    async with AsyncExitStack() as stack:
        async with served() as game:
            client = await stack.enter_async_context(game.connect(view=None))
            tasks = [asyncio.create_task(client.command(SCATTER)) for _ in range(1000)]
            await tasks[60]
        replies = await asyncio.gather(*tasks, return_exceptions=True)
    ran = sum(getattr(reply, "ok", False) for reply in replies)
    assert 60 < ran == game.world.entities < 1000
