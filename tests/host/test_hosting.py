"""Slow ticks, faults and stopping."""

import asyncio
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest

from clumpsim.commands import parse
from clumpsim.engine.world import World
from clumpsim.host import hosting as host_module
from clumpsim.host import startup
from clumpsim.host.hosting import hosting
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run, from_text
from tests.frontends.support import FROZEN, eventually, served

PATH = Path("run.clump")
SCATTER = "scatter bone 5 0 70 0 40 70 40"


async def ask(host, line):
    return await (await host.submit(line))


def recorded():
    return closing(startup.new_run(from_text(FROZEN), PATH, True)())


def replayed_digest():
    run = Run(load_source(PATH))
    run.advance(run.scenario.ticks)
    assert run.failures == []
    return run.world.digest()


def fail_after(monkeypatch, method, error):
    """The next call of this method of Run does its work and then fails."""
    original = getattr(Run, method)

    def failing(*arguments):
        monkeypatch.setattr(Run, method, original)
        original(*arguments)
        raise error

    monkeypatch.setattr(Run, method, failing)


async def test_a_backlog_does_not_wait_a_slow_tick_for_each_command(monkeypatch):
    advance = Run.advance
    monkeypatch.setattr(Run, "advance", lambda *given: (time.sleep(0.3), advance(*given)))
    async with hosting(from_text("")) as host:
        ticks = {(await ask(host, "counter reset")).tick for _ in range(40)}
    assert len(ticks) < 20


async def test_query_and_freeze_are_answered_in_a_tick_that_does_not_end(monkeypatch):
    monkeypatch.setattr(host_module, "PACE_TIMEOUT_SECONDS", {"query": 0.01, "freeze": 0.01})
    release, advance = threading.Event(), Run.advance
    monkeypatch.setattr(Run, "advance", lambda *given: (release.wait(60), advance(*given)))
    async with hosting(from_text("")) as host:
        await eventually(lambda: host.engine.busy_seconds)
        query, freeze = await ask(host, "tick query"), await ask(host, "tick freeze")
        release.set()
        assert (await ask(host, "status")).tick == 1
        assert host.simulation.pacer.frozen
    assert (query.ok, freeze.ok, freeze.data) == (True, False, {"applied": True})
    assert "busy at tick 0" in query.message
    assert "will freeze" in freeze.message


async def test_a_stop_answers_a_step_that_is_under_way():
    async with hosting(from_text(FROZEN + '[[step]]\nevery = 1\nrun = "counter reset"')) as host:
        step = await host.submit("tick step 10000000")
    assert (step.result().ok, step.result().data) == (False, {"applied": True})


@pytest.mark.parametrize(("error", "cause"), [(MemoryError, "memory"), (KeyError, "a fault")])
async def test_a_command_that_fails_halfway_is_undone(error, cause, monkeypatch):
    with recorded() as simulation:
        async with served(simulation=simulation) as game, game.connect() as client:
            before = (await game.run(SCATTER, "tick step 7", "status digest")).data["digest"]
            fail_after(monkeypatch, "execute", error)
            reply = await client.command(SCATTER)
            assert (reply.ok, reply.data, game.world.digest()) == (False, {}, before)
            assert cause in reply.message
            await game.check(client)
            await game.run(SCATTER, "tick step 7")
            await game.check(client)
    assert replayed_digest() == simulation.world.digest()


async def test_without_a_file_a_command_that_fails_halfway_says_so_and_ends_the_run(monkeypatch):
    with pytest.raises(ExceptionGroup) as caught:
        async with hosting(from_text(FROZEN)) as host:
            fail_after(monkeypatch, "execute", MemoryError)
            reply = await ask(host, SCATTER)
            await asyncio.sleep(60)
    assert caught.group_contains(MemoryError)
    assert (reply.ok, reply.data) == (False, {"applied": True})


def test_after_a_tick_that_fails_nothing_more_runs_or_is_recorded(monkeypatch):
    with recorded() as simulation:
        simulation.execute(parse(SCATTER))
        before = simulation.world.digest()
        simulation.execute(parse("tick step"))
        fail_after(monkeypatch, "advance", MemoryError)
        with pytest.raises(MemoryError):
            simulation.run_due_ticks()
        assert not simulation.execute(parse(SCATTER))[0].ok
    assert replayed_digest() == before


def test_a_snapshot_that_runs_out_of_memory_fails_no_command(monkeypatch, caplog):
    def capture(world):
        raise MemoryError

    with monkeypatch.context() as patch, recorded() as simulation:
        simulation.recorder.wait()
        patch.setattr("clumpsim.recording.recorder.SNAPSHOT_SECONDS", 0)
        patch.setattr(World, "capture", capture)
        reply, receipt = simulation.execute(parse(SCATTER))
        assert (reply.ok, receipt.result()) == (True, None)
    assert "Cannot take a snapshot" in caplog.text
    assert replayed_digest() == simulation.world.digest()
