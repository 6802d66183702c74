"""Observers: a pulse for each change of the block that they face."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.power import update_output
from clumpsim.engine.blocks.properties import POWERED, is_new, with_flag
from clumpsim.engine.blocks.scheduled_ticks import is_waiting, schedule_tick, schedule_tick_for
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.updates import SILENT, SOFT, set_block
from clumpsim.engine.level import Level
from clumpsim.jit import kernel

DELAY = 2


@kernel("redstone")
def observe(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    observer = level.terrain.circuits[state]
    if face == observer.facing and not observer.strength:
        schedule_tick_for(level, (x, y, z), state, DELAY, 0)
    return state


@kernel("redstone")
def flip(level: Level, x: int, y: int, z: int) -> None:
    state = state_at(level.terrain, x, y, z)
    on = not level.terrain.circuits[state].strength
    set_block(level, x, y, z, with_flag(level.terrain, state, POWERED, on), SOFT)
    if on:
        schedule_tick(level, x, y, z, DELAY, 0)
    update_output(level, x, y, z, state)


@kernel("redstone")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    terrain, state = level.terrain, state_at(level.terrain, x, y, z)
    on = terrain.circuits[state].strength
    if on and is_new(terrain, state, old) and not is_waiting(level, (x, y, z), state):
        set_block(level, x, y, z, with_flag(terrain, state, POWERED, False), SILENT)
        update_output(level, x, y, z, state)


@kernel("redstone")
def removed(level: Level, x: int, y: int, z: int, old: int) -> None:
    if level.terrain.circuits[old].strength and is_waiting(level, (x, y, z), old):
        update_output(level, x, y, z, old)


OBSERVER = BlockBehaviour(
    "observer",
    ["observer"],
    placed=placed,
    removed=removed,
    shape_update=observe,
    scheduled_tick=flip,
)
