"""Writing: durability, failures, one writer, and how many snapshots there are."""

import asyncio
import os
import shutil
import sqlite3
import threading
from contextlib import asynccontextmanager, closing
from itertools import pairwise
from pathlib import Path

import pytest

from clumpsim.cli import main
from clumpsim.core.errors import InputError
from clumpsim.host import startup
from clumpsim.recording import opening, retention, writing
from clumpsim.recording.sources import load_source
from clumpsim.recording.tables import Entry
from clumpsim.recording.writing import Writer
from clumpsim.scenario import Run, from_text
from tests.frontends.support import FROZEN, TOKEN, eventually, get, served
from tests.recording.support import BUSY, CHANGES, play, record, resumed, sql

PATH = Path("run.clump")
LONG = f'summon item 0 64 0 {{Item:{{id:"paper",components:{{custom_name:"{"x" * 20_000}"}}}}}}'


@asynccontextmanager
async def recorded(text=FROZEN):
    with closing(startup.new_run(from_text(text), PATH, True)()) as simulation:
        simulation.recorder.wait()
        async with served(simulation=simulation) as game, game.connect(view=None) as client:
            yield game, client


async def test_only_world_commands_that_succeed_are_recorded_and_no_token():
    async with recorded() as (_, client):
        for line in ("status", "tick step 7", "dropper 0 0 0", "nonsense", "/counter reset"):
            await client.command(line)
        assert load_source(shutil.copyfile(PATH, "copy.clump")).past.commands == (
            (7, "/counter reset"),
        )
    assert TOKEN.encode() not in PATH.read_bytes()


async def test_the_tick_is_noted_without_any_command():
    async with recorded("") as (game, _):
        await eventually(lambda: game.server.host.simulation.recorder._writer.head.tick > 0)


async def test_a_copy_made_after_a_freeze_ends_at_the_frozen_tick(monkeypatch):
    monkeypatch.setattr("clumpsim.recording.recorder.COMMIT_SECONDS", 300)
    async with recorded("") as (game, client):
        await eventually(lambda: game.world.now > 2)
        reply = await client.command("tick freeze")
        assert load_source(shutil.copyfile(PATH, "copy.clump")).ticks == reply.tick


async def test_replies_wait_for_the_disk_and_share_a_commit_while_ticks_go_on(monkeypatch):
    disk, groups, commit = threading.Event(), [], Writer.commit

    def slow(writer, tick, commands=()):
        disk.wait(60)
        groups.append(len(commands))
        commit(writer, tick, commands)

    async with recorded("") as (game, client):
        monkeypatch.setattr(Writer, "commit", slow)
        replies = [asyncio.create_task(client.command("counter reset")) for _ in range(30)]
        await eventually(lambda: game.server.host.simulation.run.commands_done == 30)
        tick = game.world.now
        await eventually(lambda: game.world.now > tick + 2)
        assert not any(reply.done() for reply in replies)
        disk.set()
        assert all(reply.ok for reply in await asyncio.gather(*replies))
    assert max(groups) >= 15


async def test_a_full_disk_refuses_commands_harms_nothing_and_is_got_over(caplog):
    async with recorded() as (game, client):
        recorder = game.server.host.simulation.recorder
        assert (await client.command(CHANGES[0])).ok
        recorder._writer._database.execute("PRAGMA max_page_count = 1")  # no more than it has
        first, second = await client.command(LONG), await client.command(CHANGES[0])
        assert (first.ok, first.data, second.ok, game.world.entities) == (
            (False, {"applied": True}, False, 13)
        )
        assert all("disk is full" in text for text in (first.message, second.message, caplog.text))
        for line in ("tick step 3", "tick freeze"):
            reply = await client.command(line)
            assert (reply.ok, reply.tick, reply.data) == (False, 3, {"applied": True})
            assert "ends at tick 0, and lacks 3 ticks and 1 command" in reply.message
        assert (await get(game.port, "/healthz"))[0] == 503
        assert load_source(PATH).past.commands == ((0, CHANGES[0]),)

        recorder._writer._database.execute("PRAGMA max_page_count = 1000000")
        await eventually(lambda: recorder.failure is None)
        assert (await client.command(CHANGES[0])).ok
    replay = Run(load_source(PATH))
    replay.advance(3)
    assert (replay.world.digest(), replay.failures) == (game.world.digest(), [])


async def test_a_file_that_another_program_locks_is_told_as_such(monkeypatch):
    monkeypatch.setattr(writing, "_WAIT_SECONDS", 0)
    async with recorded() as (_, client):
        with closing(sqlite3.connect(PATH)) as other:
            other.execute("BEGIN EXCLUSIVE")
            assert "keeps the file locked" in (await client.command("counter reset")).message
    assert len(load_source(PATH).past.commands) == 1


def test_a_snapshot_that_does_not_fit_leaves_its_room_to_commands(monkeypatch, caplog):
    monkeypatch.setattr(writing, "PART_BYTES", 5000)
    run = Run(from_text(""))
    recorder = opening.record(run, PATH)
    recorder.wait()
    recorder._writer._database.execute("PRAGMA max_page_count = 20")
    play(run, recorder, ["scatter bone 9000 0 70 0 999 70 999", None, None, LONG[:9000] + '"}}}'])
    recorder.close()
    assert "Cannot write a snapshot" in caplog.text
    assert resumed(PATH)[0].world.digest() == run.world.digest()


def test_a_snapshot_goes_in_parts_and_retention_frees_them(monkeypatch):
    monkeypatch.setattr(writing, "PART_BYTES", 1000)
    monkeypatch.setattr(retention, "SNAPSHOTS_MAX", 6)
    live = record(PATH, [5, None] * 12)
    kept = sql(PATH, "SELECT count(*), sum(size), min(tick), max(tick) FROM snapshots")[0]
    assert kept == (6, sql(PATH, "SELECT sum(length(data)) FROM parts")[0][0], 0, 60)
    run, warnings = resumed(PATH)
    assert (run.world.digest(), warnings) == (live.world.digest(), [])


def test_snapshots_thin_with_age_and_keep_to_their_budget():
    kept = []
    for tick in range(0, 600 * 600, 600):
        kept.append(Entry(tick, tick, tick, 0, 1, "", "", 2**20))
        for entry in retention.snapshots_to_delete(kept):
            kept.remove(entry)
    gaps = [later.tick - one.tick for one, later in pairwise(kept)]
    assert (len(kept), kept[0].tick, gaps[-10:]) == (64, 0, [600] * 10)
    assert 10 * 600 < gaps[0] < 100 * 600


async def test_a_sprint_leaves_snapshots_on_its_way(monkeypatch):
    monkeypatch.setattr("clumpsim.recording.recorder.SNAPSHOT_TICKS", 50)
    monkeypatch.setattr("clumpsim.recording.recorder.SNAPSHOT_WORK_SECONDS", 0)
    async with recorded(BUSY) as (_, client):
        await client.command("tick sprint 100000")
        await eventually(lambda: len(load_source(PATH).past.digests) >= 3)


def test_a_file_has_one_writer():
    with closing(opening.record(Run(from_text("")), PATH)):
        with pytest.raises(InputError, match="another server is writing"):
            resumed(PATH)
        assert load_source(PATH).ticks == 0
    assert resumed(PATH)[1] == []
    assert list(Path().iterdir()) == [PATH]


def test_default_names_never_collide():
    for _ in range(3):
        record(None, [], "")
    assert len(list(Path("runs").glob("scenario-*.clump"))) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--record run.clump", "never overwritten"),
        ("--record run.toml", "ends in .clump"),
        ("", "--no-record"),
        ("--record runs/run.clump", "--no-record"),
        ("--resume", "continues a recorded run"),
        ("run.clump --record other.clump", "resume a copy"),
        ("run.clump --resume --seed 0", "takes no --seed"),
        ("run.clump --area 0 0 0 0", "a run keeps those"),
        ("--tls-key run.clump", "needs --tls-cert"),
        ("--tls-cert none.pem", "none.pem: No such file"),
    ],
)
def test_serve_refuses(arguments, cause, capsys, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("sys.setswitchinterval", lambda _: None)
    monkeypatch.setattr("clumpsim.cli.serve.start_logging", lambda _: None)
    record(PATH, [], "")
    before = PATH.read_bytes()
    Path("runs").touch()  # in the way of the folder, also for root
    assert main(["serve", "--port", "0", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
    assert (sorted(Path().iterdir()), PATH.read_bytes()) == ([PATH, Path("runs")], before)


@pytest.mark.parametrize(
    "overwrite",
    [
        lambda older, now: older,
        lambda older, now: b"",
        lambda older, now: now[:8192],
        lambda older, now: b"some notes" * 1000,
        lambda older, now: now.replace(b"counter reset", b"counter RESET"),
    ],
    ids=["older copy", "emptied", "cut", "text", "same size"],
)
def test_a_file_that_is_overwritten_is_noticed_and_left_alone(overwrite, monkeypatch):
    monkeypatch.setattr("clumpsim.recording.recorder.COMMIT_SECONDS", 300)
    run = Run(from_text(""))
    with closing(opening.record(run, PATH)) as recorder:
        recorder.wait()
        older = PATH.read_bytes()
        play(run, recorder, ["counter reset"])
        foreign = overwrite(older, PATH.read_bytes())
        PATH.write_bytes(foreign)
        os.utime(PATH, (1, 1))  # the file system's clock may not have moved on yet
        assert "has overwritten" in recorder.record().result()
    assert "run.clump no longer holds this run" in recorder.loss()
    assert PATH.read_bytes() == foreign


def test_a_file_that_is_only_touched_or_put_back_is_written_on(monkeypatch):
    monkeypatch.setattr("clumpsim.recording.recorder.COMMIT_SECONDS", 300)
    run = Run(from_text(""))
    with closing(opening.record(run, PATH)) as recorder:
        recorder.wait()
        os.utime(PATH, (1, 1))
        play(run, recorder, ["counter reset"])
        content = PATH.read_bytes()
        PATH.write_bytes(b"")
        assert recorder.record().result()
        PATH.write_bytes(content)
        play(run, recorder, [3, "counter reset"])
    assert (recorder.loss(), len(load_source(PATH).past.commands)) == (None, 2)
