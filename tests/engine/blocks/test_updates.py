"""The write path, watched by a behaviour whose hooks only call the test."""

import pytest

from clumpsim import World
from clumpsim.core.geometry import DOWN, EAST, NORTH, SOUTH, UP, WEST, beside
from clumpsim.engine import registry
from clumpsim.engine.blocks import updates
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick
from clumpsim.engine.blocks.updates import FULL, SILENT, SOFT, STRICT
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import state_of
from clumpsim.jit import callback, kernel

HOOKS = PLACED, REMOVED, NEIGHBOUR, SHAPE, TICK = range(5)
LOG, TURNED_LOG = state_of("oak_log"), state_of("oak_log", {"axis": "x"})
GOLD, STONE = state_of("gold_block"), state_of("stone")
HERE = (0, 70, 0)
UPDATE_ORDER = (WEST, EAST, DOWN, UP, NORTH, SOUTH)
SHAPE_ORDER = (WEST, EAST, NORTH, SOUTH, DOWN, UP)


@callback
def tell_test(level, hook: int, x: int, y: int, z: int, *details: int) -> None:
    level.probe.heard.append((hook, (x, y, z), *details))
    level.probe.reactions.pop((hook, (x, y, z)), lambda: None)()


Level.tell_test = tell_test  # for good, since any `warm_up` compiles the kernels below


@kernel("tests")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    level.tell_test(PLACED, x, y, z, old)


@kernel("tests")
def removed(level: Level, x: int, y: int, z: int, old: int) -> None:
    level.tell_test(REMOVED, x, y, z, old)


@kernel("tests")
def neighbour_update(level: Level, x: int, y: int, z: int, cause: int) -> None:
    level.tell_test(NEIGHBOUR, x, y, z, cause)


@kernel("tests")
def shape_update(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    level.tell_test(SHAPE, x, y, z, face, beyond)
    return state


@kernel("tests")
def scheduled_tick(level: Level, x: int, y: int, z: int) -> None:
    level.tell_test(TICK, x, y, z, level.clock.now)


@kernel("tests")
def schedule_in(level: Level, x: int, y: int, z: int, delay: int, priority: int) -> None:
    schedule_tick(level, x, y, z, delay, priority)


class Probe:
    """A world with a cube of watched blocks. `reactions` run once, by hook and cell."""

    def __init__(self):
        self.world, self.heard, self.reactions = World(), [], {}
        self.world.level.probe = self
        self.world.fill((-3, 67, -3), (3, 73, 3), LOG, mode="strict")

    def write(self, cell, state, mode=FULL):
        return updates.set_block(self.world.level, *cell, state, mode)

    def update(self, cell, cause):
        updates.update_cell(self.world.level, *cell, cause)


@pytest.fixture
def probe(monkeypatch):
    hooks = (placed, removed, neighbour_update, shape_update, scheduled_tick)
    watched = BlockBehaviour(
        "watched", ["oak_log", "gold_block"], **{one.function.__name__: one for one in hooks}
    )
    monkeypatch.setattr(registry, "BEHAVIOURS", [*registry.BEHAVIOURS, watched])
    return Probe()


def around(cell, cause):
    return [(NEIGHBOUR, beside(cell, face), cause) for face in UPDATE_ORDER]


def shapes(cell, state):
    return [(SHAPE, beside(cell, face), face ^ 1, state) for face in SHAPE_ORDER]


REMOVAL, PLACING = (REMOVED, HERE, LOG), (PLACED, HERE, LOG)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (FULL, [REMOVAL, PLACING, *around(HERE, LOG), *shapes(HERE, GOLD)]),
        (SOFT, [PLACING, *shapes(HERE, GOLD)]),
        (SILENT, [PLACING]),
        (STRICT, []),
    ],
)
def test_the_steps_of_each_mode(probe, mode, expected):
    assert not probe.write(HERE, LOG, mode)
    assert probe.write(HERE, GOLD, mode)
    assert (probe.heard, probe.world.blocks.get(*HERE)) == (expected, GOLD)


def test_another_state_of_the_same_block_is_no_removal(probe):
    probe.write(HERE, TURNED_LOG)
    assert probe.heard == [PLACING, *around(HERE, LOG), *shapes(HERE, TURNED_LOG)]


def test_a_write_stops_if_its_placing_has_changed_the_cell(probe):
    probe.reactions[PLACED, HERE] = lambda: probe.write(HERE, STONE, STRICT)
    probe.write(HERE, GOLD)
    assert probe.heard == [REMOVAL, PLACING]


def test_outside_an_update_one_runs_at_once(probe):
    probe.reactions[PLACED, HERE] = lambda: (probe.update((2, 70, 0), 1), probe.heard.append("end"))
    probe.write(HERE, GOLD, SILENT)
    assert probe.heard == [PLACING, (NEIGHBOUR, (2, 70, 0), 1), "end"]


def test_inside_one_they_wait_and_then_run_in_order_depth_first(probe):
    far, deep, last = (2, 72, 2), (3, 72, 3), (-3, 68, 3)

    def react():
        probe.write(far, GOLD)
        probe.update(last, 2)
        probe.heard.append(probe.world.blocks.get(*far))

    probe.reactions[NEIGHBOUR, beside(HERE, EAST)] = react
    probe.reactions[NEIGHBOUR, beside(far, WEST)] = lambda: probe.update(deep, 1)
    probe.write(HERE, GOLD)
    outer, inner = around(HERE, LOG), around(far, LOG)
    assert probe.heard == [
        *(REMOVAL, PLACING, *outer[:2]),
        *((REMOVED, far, LOG), (PLACED, far, LOG), GOLD),
        *(inner[0], (NEIGHBOUR, deep, 1), *inner[1:], *shapes(far, GOLD), (NEIGHBOUR, last, 2)),
        *(*outer[2:], *shapes(HERE, GOLD)),
    ]


def test_the_stack_grows_while_it_runs(probe):
    probe.reactions[NEIGHBOUR, HERE] = lambda: [probe.update(HERE, n) for n in range(1, 500)]
    probe.update(HERE, 0)
    assert probe.heard == [(NEIGHBOUR, HERE, cause) for cause in range(500)]


def test_scheduled_ticks_survive_a_snapshot_and_skip_a_cell_that_has_changed(probe):
    for x, delay, priority in ((0, 3, 0), (1, 3, -1), (0, 1, 0), (2, 2, 1), (3, 2, 0)):
        schedule_in(probe.world.level, x, 70, 0, delay, priority)
    probe.write((3, 70, 0), STONE, STRICT)
    twin = World.restore(probe.world.snapshot())
    twin.level.probe = probe
    twin.tick(10)
    assert probe.heard == [(TICK, (2, 70, 0), 2), (TICK, (1, 70, 0), 3), (TICK, HERE, 3)]


def test_a_block_that_takes_no_ticks_gets_none(probe):
    schedule_in(probe.world.level, 0, 63, 0, 1, 0)
    assert probe.world.level.scheduler.count == 0


@pytest.mark.parametrize(
    "hooks", [{"placed": scheduled_tick}, {"placed": print}, {"item_inside": placed}]
)
def test_a_hook_of_the_wrong_shape_is_refused(hooks):
    with pytest.raises(TypeError, match="must be a kernel with"):
        BlockBehaviour("wrong", ["stone"], **hooks)
