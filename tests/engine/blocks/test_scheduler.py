"""The scheduler against a plain sorted list."""

import random

import pytest

from clumpsim import World
from clumpsim.engine.arrays import NONE
from clumpsim.engine.blocks.behaviours.fluids.fluid_ticks import FluidTicks
from clumpsim.engine.blocks.scheduler import Scheduler, free_tick, schedule, take_out_due
from clumpsim.jit import kernel
from tests.reference.spreading import TICKS_PER_PHASE_MAX, Spreading


@kernel("tests")
def take_out(scheduler: Scheduler, phase: int, now: int) -> int:
    return take_out_due(scheduler, phase, now)


def run_phase(scheduler, phase, now):
    """Yields each tick as it would run."""
    row, rows = take_out(scheduler, phase, now), lambda: scheduler.rows
    while row != NONE:
        x, y, z, behaviour, follower = rows()[["x", "y", "z", "behaviour", "follower"]].item(row)
        free(scheduler, row)
        yield (x, y, z), behaviour
        row = follower


@kernel("tests")
def free(scheduler: Scheduler, row: int) -> None:
    free_tick(scheduler, row)


@pytest.mark.parametrize("seed", range(6))
def test_ticks_run_by_time_priority_and_order_and_a_duplicate_is_ignored(seed):
    rng, scheduler, waiting, ran = random.Random(seed), Scheduler(), ({}, {}), 0

    def add(now):
        phase, priority = rng.randrange(2), rng.choice((0, 0, 0, -3, -1, 2))
        due = now + rng.choice((-2, 1, 1, 2, 5, 30, 65, 129))
        for _ in range(rng.choice((1, 1, 6))):
            cell = rng.randint(-9, 9), rng.randint(0, 1), rng.randint(-9, 9)
            behaviour = 1 + 2 * phase + rng.randrange(2)
            schedule(scheduler, phase, cell, behaviour, due, priority)
            waiting[phase].setdefault((cell, behaviour), (due, priority))

    now = 0
    for _ in range(150):
        for _ in range(rng.randrange(12)):
            add(now)
        now += rng.choice((1, 1, 1, 9))
        for phase, listed in enumerate(waiting):
            expected = sorted((key for key in listed if listed[key][0] <= now), key=listed.get)
            for key in expected:  # once taken out, they wait no longer
                del listed[key]
            found = []
            for tick in run_phase(scheduler, phase, now):
                found.append(tick)
                if rng.random() < 0.1:
                    add(now)
            assert found == expected
            ran += len(found)
        assert scheduler.count == sum(map(len, waiting))
    assert ran > 1000


def test_a_full_scheduler_counts_what_it_refuses_in_the_summary():
    world = World()
    world.run("setblock 0 64 0 water")
    world.tick(5)
    assert "ticks_not_scheduled" not in world.summary()
    world.level.scheduler.count_max = world.level.scheduler.count
    world.tick(5)
    assert world.summary()["ticks_not_scheduled"] > 0


def test_beyond_65536_in_a_tick_the_same_ones_are_late_as_in_the_reference():
    world = World()
    world.run("fill 0 64 0 299 64 299 water")
    world.run("setblock -9 64 0 water")

    def waiting():
        ticks = world.level.scheduler.copy(world.system(FluidTicks).queue)
        ticks.sort(order="order")
        return {(x, y, z): due for x, y, z, due in ticks[["x", "y", "z", "due"]].tolist()}

    before, reference = waiting(), Spreading.__new__(Spreading)
    world.tick(5)
    reference.world = world
    ran = set(reference._due(before))
    late = [cell for cell, due in waiting().items() if due == 5]
    assert len(ran) == TICKS_PER_PHASE_MAX
    assert late == [cell for cell in before if cell not in ran]
    assert len(late) == 300 * 300 + 1 - 65_536
    world.tick()
    assert min(waiting().values()) > 6


def test_separate_fills_cost_the_same_however_many_came_before(monkeypatch):
    """The cost that could grow is that of copying and rehashing the waiting ticks."""
    world, copied, grow = World(), [], Scheduler.grow

    def counting(scheduler, more):
        rows = scheduler.rows
        grow(scheduler, more)
        copied.append(len(rows) * (scheduler.rows is not rows))

    monkeypatch.setattr(Scheduler, "grow", counting)
    for index in range(2000):
        x, z = 8 * (index % 50), 8 * (index // 50)
        world.run(f"fill {x} 64 {z} {x + 3} 64 {z + 3} water")
    scheduler = world.level.scheduler
    assert scheduler.count == 2000 * 16
    assert 0 < sum(copied) <= 2 * scheduler.count
    assert scheduler.heap_sizes.sum() == 1
    assert (scheduler.buckets != NONE).sum() > scheduler.count / 3  # so the chains are short
