"""A walk `while_connected` ends with its client. Every other walk goes on."""

import asyncio
import shutil
from contextlib import closing

import pytest

from clumpsim.frontends.websocket import connection
from clumpsim.host import startup
from clumpsim.recording.recording import Recording
from clumpsim.scenario import Run, from_text

from .support import FROZEN, eventually, served

WALK = "player ada move forward while_connected"
SPAWN = ("player Ada spawn at 0 64 0", "player Bo spawn at 4 64 0")


def recorded(path):
    return closing(startup.new_run(from_text(FROZEN), path, True)())


def gaits(world):
    return [player.gait for player in world.players]


def replayed_digest(path):
    with Recording(path) as recording:
        run = Run(recording.scenario)
        run.advance(recording.past.last_tick)
    return run.world.digest()


async def test_the_player_stops_when_its_client_leaves_and_a_replay_agrees(tmp_path):
    with recorded(tmp_path / "run.clump") as simulation:
        async with served(simulation=simulation) as game:
            async with game.connect() as client:
                for line in (*SPAWN, WALK, "player Bo move forward left", "tick step 5"):
                    assert (await client.command(line)).ok
                await game.run("execute if block 0 70 0 stone run player Ada stop")
                assert gaits(game.world) == ["forward", "forward_left"]
            await eventually(lambda: gaits(game.world)[0] is None)
            await game.run("tick step 20")
            assert gaits(game.world) == [None, "forward_left"]
    assert replayed_digest(tmp_path / "run.clump") == simulation.world.digest()


@pytest.mark.parametrize(
    "order", ["player Ada patrol 0 9 9 9", "execute run player ADA move forward", WALK]
)
async def test_a_later_order_from_someone_else_outlasts_the_first_client(order):
    async with served() as game, game.connect() as second:
        async with game.connect() as first:
            await game.run(SPAWN[0])
            assert (await first.command(WALK)).ok and (await second.command(order)).ok
        await eventually(lambda: len(game.server.clients.joined) == 1)
        await game.run("tick step")
        assert gaits(game.world) == ["forward"]


async def test_a_client_that_falls_silent_loses_its_walk_but_not_its_connection(monkeypatch):
    monkeypatch.setattr(connection, "WALK_PING_SECONDS", 0.01)
    async with served() as game, game.connect(view=None) as client:
        await game.run(SPAWN[0])
        await client.command(WALK)
        await asyncio.sleep(0.1)  # it answers the pings
        assert gaits(game.world) == ["forward"]
        monkeypatch.setattr(connection, "WALK_SILENCE_SECONDS", 0.05)
        (joined,) = game.server.clients.joined
        joined._socket.transport.pause_reading()
        await eventually(lambda: gaits(game.world) == [None])
        joined._socket.transport.resume_reading()
        assert (await client.command("list")).ok


@pytest.mark.parametrize("recording_on", [True, False])
@pytest.mark.parametrize("ending", ["stopped", "killed"])
async def test_resuming_stops_the_player_before_the_first_tick(tmp_path, ending, recording_on):
    with recorded(tmp_path / "stopped.clump") as simulation:
        async with served(simulation=simulation) as game, game.connect() as client:
            scripted = ("player Bo move left while_connected", "player Bo move backward")
            for line in (*SPAWN, WALK, *scripted, "player Ada jump", "tick step 5"):
                assert (await client.command(line)).ok
            shutil.copy(tmp_path / "stopped.clump", tmp_path / "killed.clump")
            await game.server.host.stop()
    path = tmp_path / f"{ending}.clump"
    with closing(startup.resumed_run(path, recording_on, print)()) as resumed:
        assert (resumed.world.now, gaits(resumed.world)) == (5, [None, "backward"])
    if recording_on:
        assert replayed_digest(path) == resumed.world.digest()
