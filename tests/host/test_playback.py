import asyncio
import gc
import weakref

import pytest

from clumpsim.commands import parse
from clumpsim.host.marks import MARKS_MAX, timeline_marks
from clumpsim.host.playback import Playback
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run, from_text
from clumpsim.scenario.model import Past
from clumpsim_client import wire
from tests.frontends.support import played_back, served
from tests.recording.support import CHANGES, record, sql

SCRIPT = [40, *CHANGES[:5], None, CHANGES[6], 50, None, 30, *CHANGES[7:], 60]
LAST = 180


@pytest.fixture
def path(tmp_path):
    record(tmp_path / "run.clump", SCRIPT)
    return tmp_path / "run.clump"


def digest_at(scenario, tick):
    run = Run(scenario)
    run.advance(tick)
    return run.world.digest()


async def test_a_seek_lands_on_the_recorded_world_and_the_mirror_follows(path):
    before = path.read_bytes()
    async with played_back(path) as game, game.connect() as client:
        assert client.mirror.status["playback"] == {
            "first": 0,
            "last": LAST,
            "what_if": False,
            "jumps": 0,
        }
        for tick in (130, 40, 39, 0, LAST, 90, 91, 120):
            assert (await client.command(f"tick seek {tick}")).tick == tick
            found = (await client.command("status digest")).data["digest"]
            assert found == digest_at(load_source(path), tick)
            await game.check(client)
    assert path.read_bytes() == before


async def test_a_playback_is_read_only_and_freezes_at_its_end(path):
    async with played_back(path) as game, game.connect() as client:
        assert "read-only" in (await client.command("kill @e")).message
        assert "0 to 180, not 181" in (await client.command("tick seek 181")).message
        await game.run("tick rate 10000", "tick unfreeze")
        status = client.mirror.status
        await client.until(lambda: status["pace"]["frozen"] and status["tick"] == LAST)
        assert (await client.command("tick step 5")).tick == LAST
        assert game.world.digest() == digest_at(load_source(path), LAST)


async def test_of_many_seeks_the_last_counts_and_all_are_answered(path):
    async with played_back(path) as game, game.connect(view=None) as client:
        await asyncio.gather(*(client.command(f"tick seek {tick}") for tick in (179, 5, 170, 33)))
        assert game.world.now == 33


async def test_a_seek_gets_past_a_damaged_snapshot(path, caplog):
    sql(path, "UPDATE parts SET data = x'00' WHERE number = 3")
    async with played_back(path) as game:
        await game.run("tick seek 100")
        assert game.world.digest() == digest_at(load_source(path), 100)
    assert "snapshot at tick 90 is damaged" in caplog.text


async def test_a_what_if_can_be_played_back(path):
    scenario = load_source(path).override(rules={"enable_clumping": False})
    async with played_back(path, scenario, what_if=True) as game:
        await game.run("tick seek 150", "tick seek 100")
        assert game.world.digest() == digest_at(scenario, 100) != digest_at(load_source(path), 100)


def test_the_marks_of_very_many_commands_are_few_and_count_them_all():
    walk = [(tick, f"player Alex look {tick % 360} 0") for tick in range(50_000)]
    walk[30_100] = (30_100, "gamerule merge_radius 4")
    walk[40_100] = (40_100, "kill " + "1" * 100_000)
    marks = timeline_marks(Past(49_999, tuple(walk)), 49_999)
    assert len(marks) == MARKS_MAX and sum(mark["count"] for mark in marks) == len(walk)
    assert len(wire.pack({"marks": marks})) < 50_000
    assert any(walk[30_100] in mark["commands"] for mark in marks)


def test_commands_that_are_not_played_have_no_mark():
    commands = ((5, "gamerule merge_radius 4"), (6, "gamerule despawn_ticks 9"), (11, "kill @e"))
    marks = timeline_marks(Past(20, commands).what_if(["merge_radius"]), 10)
    assert marks == [{"tick": 6, "count": 1, "commands": [commands[1]]}]


async def test_a_live_world_cannot_seek():
    async with served() as game, game.connect() as client:
        assert "playing a run back" in (await client.command("tick seek 0")).message
        assert client.mirror.status.get("playback") is None


def test_seeking_keeps_no_worlds_that_are_no_longer_shown():
    playback, worlds = Playback(from_text(""), 10, None), weakref.WeakSet()
    gc.disable()  # as good as true of a server, where few Python objects come and go
    try:
        for tick in (5, 0) * 4:
            playback.execute(parse(f"tick seek {tick}"))
            while playback.reply_awaits_ticks:
                playback.run_due_ticks()
            worlds.add(playback.world)
        assert len(worlds) <= 2
    finally:
        gc.enable()
