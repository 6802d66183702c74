"""The power that a block receives, and the patterns of updates that redstone parts send."""

from clumpsim.core.geometry import DOWN, STEPS, Cell
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.blocks.behaviours.redstone.dust_links import points_to
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.update_stack import ALL_FACES, NEIGHBOUR
from clumpsim.engine.blocks.updates import send_update, update_around, update_cell
from clumpsim.engine.level import Level
from clumpsim.gamedata.circuits import COMPARATOR, DUST
from clumpsim.jit import inlined, kernel

POWER_MAX = 15
OUTPUT_LEVEL = 0  # the word of a comparator's data


@inlined
def given_power(level: Level, cell: Cell, state: int, face: int, with_dust: bool) -> int:
    """What a source gives through a face, if its `weak` or `strong` has that face."""
    source, (x, y, z) = level.terrain.circuits[state], cell
    if source.strength and source.part == COMPARATOR:
        entities = level.block_entities
        return int(entities.rows[block_entity_at(entities, x, y, z)].data[OUTPUT_LEVEL])
    if source.strength and source.part == DUST:
        gives = with_dust and (face == DOWN or points_to(level, x, y, z, state, face))
        return int(source.strength) if gives else 0
    return int(source.strength)


@kernel("power")
def power_from(level: Level, x: int, y: int, z: int, face: int, with_dust: bool) -> int:
    """What the block in a cell receives through one of its faces."""
    terrain, power = level.terrain, 0
    x, y, z = x + STEPS[face][0], y + STEPS[face][1], z + STEPS[face][2]
    state = state_at(terrain, x, y, z)
    if terrain.circuits[state].weak >> (face ^ 1) & 1:
        power = given_power(level, (x, y, z), state, face ^ 1, with_dust)
    if terrain.circuits[state].conductor:
        for side in range(len(STEPS)):
            cell = (x + STEPS[side][0], y + STEPS[side][1], z + STEPS[side][2])
            state = state_at(terrain, cell[0], cell[1], cell[2])
            if terrain.circuits[state].strong >> (side ^ 1) & 1:
                power = max(power, given_power(level, cell, state, side ^ 1, with_dust))
    return power


@kernel("power")
def is_powered(level: Level, x: int, y: int, z: int, faces: int) -> bool:
    """Through any of these faces, which are given as bits."""
    for face in range(len(STEPS)):
        if faces >> face & 1 and power_from(level, x, y, z, face, True):
            return True
    return False


@inlined
def is_quasi_powered(level: Level, x: int, y: int, z: int, faces: int) -> bool:
    """Pistons and droppers also take the power that a block above them would get."""
    return is_powered(level, x, y, z, faces) or is_powered(level, x, y + 1, z, ALL_FACES)


@kernel("power")
def update_widely(level: Level, x: int, y: int, z: int, cause: int) -> None:
    """An update around each of the six neighbours."""
    for east, up, south in STEPS:
        update_around(level, x + east, y + up, z + south, cause)


@kernel("power")
def update_output(level: Level, x: int, y: int, z: int, state: int) -> None:
    """For a diode or an observer, whose `facing` points to its input."""
    facing = level.terrain.circuits[state].facing
    x, y, z = x - STEPS[facing][0], y - STEPS[facing][1], z - STEPS[facing][2]
    update_cell(level, x, y, z, state)
    send_update(level, (x, y, z), state, NEIGHBOUR, ALL_FACES ^ 1 << facing)


@kernel("power")
def update_with_support(level: Level, x: int, y: int, z: int, state: int) -> None:
    """For a switch: around itself, then around the block that it is on."""
    east, up, south = STEPS[level.terrain.circuits[state].support]
    update_around(level, x, y, z, state)
    update_around(level, x + east, y + up, z + south, state)


@kernel("power")
def update_if_was_on(level: Level, x: int, y: int, z: int, old: int) -> None:
    """The `removed` hook of switches."""
    if level.terrain.circuits[old].strength:
        update_with_support(level, x, y, z, old)
