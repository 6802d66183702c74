"""Scaffolding keeps its distance from a column that stands, and gives way if that is too far."""

from clumpsim.core.geometry import STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.gravity import start_falling
from clumpsim.engine.blocks.behaviours.support import sturdy_faces
from clumpsim.engine.blocks.properties import (
    DISTANCE,
    property_number,
    value_of,
    with_flag,
    with_value,
)
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick, schedule_tick_for
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.updates import COMPASS_ORDER, FULL, break_block, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata import circuits
from clumpsim.jit import kernel

BOTTOM = property_number("bottom")
DISTANCE_MAX = 7


@kernel("shapes")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    schedule_tick(level, x, y, z, 1, 0)


@kernel("shapes")
def shape_update(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    schedule_tick_for(level, (x, y, z), state, 1, 0)
    return state


@kernel("shapes")
def distance_at(level: Level, x: int, y: int, z: int) -> int:
    """The distance that scaffolding would have in this cell."""
    terrain, distance = level.terrain, DISTANCE_MAX
    below = state_at(terrain, x, y - 1, z)
    if terrain.circuits[below].part == circuits.SCAFFOLDING:
        distance = value_of(terrain, below, DISTANCE)
    elif sturdy_faces(level, x, y - 1, z) >> UP & 1:
        distance = 0
    for face in COMPASS_ORDER:
        beside = state_at(terrain, x + STEPS[face][0], y, z + STEPS[face][2])
        if terrain.circuits[beside].part == circuits.SCAFFOLDING:
            distance = min(distance, 1 + value_of(terrain, beside, DISTANCE))
    return distance


@kernel("shapes")
def measure(level: Level, x: int, y: int, z: int) -> None:
    terrain, distance = level.terrain, distance_at(level, x, y, z)
    state = state_at(terrain, x, y, z)
    if distance < DISTANCE_MAX:
        stacked = circuit_at(terrain, x, y - 1, z).part == circuits.SCAFFOLDING
        state = with_flag(terrain, state, BOTTOM, distance > 0 and not stacked)
        set_block(level, x, y, z, with_value(terrain, state, DISTANCE, distance), FULL)
    elif value_of(terrain, state, DISTANCE) == DISTANCE_MAX:
        start_falling(level, x, y, z)
    else:
        break_block(level, x, y, z)


SCAFFOLDING = BlockBehaviour(
    "scaffolding", ["scaffolding"], placed=placed, shape_update=shape_update, scheduled_tick=measure
)
