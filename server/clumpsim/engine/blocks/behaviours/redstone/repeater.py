"""Repeaters: their delay, and how a diode at the side locks them."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone import diode
from clumpsim.engine.blocks.behaviours.redstone.power import update_output
from clumpsim.engine.blocks.behaviours.support import check_support
from clumpsim.engine.blocks.properties import POWERED, cycled, property_number, value_of, with_flag
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick, will_tick_now
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.updates import FULL, SOFT, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import AIR
from clumpsim.jit import inlined, kernel

DELAY, LOCKED = map(property_number, ("delay", "locked"))
INTO_DIODE, TURNING_OFF, TURNING_ON = -3, -2, -1  # priorities


@inlined
def _is_locked(level: Level, x: int, y: int, z: int, state: int) -> bool:
    return diode.side_input(level, x, y, z, level.terrain.circuits[state].facing, True) > 0


@inlined
def _ticks(level: Level, state: int) -> int:
    return 2 * (1 + value_of(level.terrain, state, DELAY))


@kernel("redstone")
def neighbour_update(level: Level, x: int, y: int, z: int, cause: int) -> None:
    state = state_at(level.terrain, x, y, z)
    if diode.breaks_unsupported(level, x, y, z, state):
        return
    facing, on = level.terrain.circuits[state].facing, level.terrain.circuits[state].strength > 0
    if on == (diode.rear_input(level, x, y, z, facing) > 0):
        return
    if not _is_locked(level, x, y, z, state) and not will_tick_now(level, x, y, z):
        priority = TURNING_OFF if on else TURNING_ON
        if diode.is_aimed_at_diode(level, x, y, z, facing):
            priority = INTO_DIODE
        schedule_tick(level, x, y, z, _ticks(level, state), priority)


@kernel("redstone")
def switch(level: Level, x: int, y: int, z: int) -> None:
    terrain, state = level.terrain, state_at(level.terrain, x, y, z)
    if _is_locked(level, x, y, z, state):
        return
    has_input = diode.rear_input(level, x, y, z, terrain.circuits[state].facing) > 0
    if not terrain.circuits[state].strength:
        set_block(level, x, y, z, with_flag(terrain, state, POWERED, True), SOFT)
        if not has_input:
            schedule_tick(level, x, y, z, _ticks(level, state), TURNING_OFF)
    elif not has_input:
        set_block(level, x, y, z, with_flag(terrain, state, POWERED, False), SOFT)


@kernel("redstone")
def shape_update(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    if check_support(level, x, y, z, state, face, beyond) == AIR:
        return AIR
    if face >> 1 == level.terrain.circuits[state].facing >> 1:
        return state
    return with_flag(level.terrain, state, LOCKED, _is_locked(level, x, y, z, state))


@kernel("redstone")
def change_delay(level: Level, x: int, y: int, z: int) -> None:
    set_block(level, x, y, z, cycled(level.terrain, state_at(level.terrain, x, y, z), DELAY), FULL)


REPEATER = BlockBehaviour(
    "repeater",
    ["repeater"],
    placed=diode.placed,
    removed=update_output,
    neighbour_update=neighbour_update,
    shape_update=shape_update,
    scheduled_tick=switch,
    use=change_delay,
)
