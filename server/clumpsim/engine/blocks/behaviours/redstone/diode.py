"""What repeaters and comparators have in common. A diode's `facing` points to its input."""

from clumpsim.core.geometry import STEPS
from clumpsim.engine.blocks.behaviours.redstone.power import (
    power_from,
    strength_of,
    update_output,
    update_widely,
)
from clumpsim.engine.blocks.behaviours.support import is_supported
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.updates import break_block
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import COMPARATOR, DUST, REDSTONE_BLOCK, REPEATER
from clumpsim.jit import inlined, kernel


@inlined
def _is_diode(part: int) -> bool:
    return (part == REPEATER) | (part == COMPARATOR)


@kernel("redstone")
def rear_input(level: Level, x: int, y: int, z: int, facing: int) -> int:
    behind = circuit_at(level.terrain, x + STEPS[facing][0], y, z + STEPS[facing][2])
    if behind.part == DUST:
        return int(behind.strength)
    return power_from(level, x, y, z, facing)


@kernel("redstone")
def side_input(level: Level, x: int, y: int, z: int, facing: int, diodes_only: bool) -> int:
    terrain, power = level.terrain, 0
    for face in (facing ^ 6, facing ^ 7):
        cell = (x + STEPS[face][0], y, z + STEPS[face][2])
        state = state_at(terrain, cell[0], y, cell[2])
        beside = terrain.circuits[state]
        if diodes_only and not _is_diode(beside.part):
            continue
        if beside.part == DUST or beside.part == REDSTONE_BLOCK:
            power = max(power, beside.strength)
        elif beside.strong >> (face ^ 1) & 1:
            power = max(power, strength_of(level, cell[0], y, cell[2]))
    return power


@inlined
def is_aimed_at_diode(level: Level, x: int, y: int, z: int, facing: int) -> bool:
    ahead = circuit_at(level.terrain, x - STEPS[facing][0], y, z - STEPS[facing][2])
    return bool(_is_diode(ahead.part) and ahead.facing != facing ^ 1)


@kernel("redstone")
def breaks_unsupported(level: Level, x: int, y: int, z: int, state: int) -> bool:
    if is_supported(level, x, y, z, state):
        return False
    break_block(level, x, y, z)
    update_widely(level, x, y, z, state)
    return True


@kernel("redstone")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    update_output(level, x, y, z, state_at(level.terrain, x, y, z))
