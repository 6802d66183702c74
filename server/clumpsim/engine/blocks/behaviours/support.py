"""Blocks that lean on another, and break when it goes."""

from clumpsim.core.geometry import STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.pistons.moving_data import sturdy_faces_of_moving
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.level import Level
from clumpsim.gamedata import block_groups, circuits
from clumpsim.gamedata.blocks import AIR
from clumpsim.jit import helper, kernel


@helper
def sturdy_faces(level: Level, x: int, y: int, z: int) -> int:
    """A bit for each face of a cell that counts as full."""
    circuit = circuit_at(level.terrain, x, y, z)
    if circuit.part == circuits.MOVING_BLOCK:
        return sturdy_faces_of_moving(level, x, y, z)
    return int(circuit.sturdy)


@kernel("shapes")
def has_rim(level: Level, x: int, y: int, z: int) -> bool:
    return bool(
        circuit_at(level.terrain, x, y, z).has_rim or sturdy_faces(level, x, y, z) >> UP & 1
    )


@kernel("shapes")
def is_supported(level: Level, x: int, y: int, z: int, state: int) -> bool:
    """Whether a block of this state could stay in this cell."""
    terrain = level.terrain
    needs, face = terrain.circuits[state].needs, terrain.circuits[state].support
    x, y, z = x + STEPS[face][0], y + STEPS[face][1], z + STEPS[face][2]
    under = state_at(terrain, x, y, z)
    support = terrain.circuits[under]
    if needs == circuits.SOLID:
        return bool(terrain.traits[under].solid or support.part == circuits.MOVING_BLOCK)
    if needs == circuits.NOT_AIR:
        return not support.is_air
    if needs == 0 or sturdy_faces(level, x, y, z) >> (face ^ 1) & 1:
        return True
    if needs == circuits.FULL_FACE_OR_HOPPER:
        return bool(terrain.traits[under].hopper)
    either = needs == circuits.RIM_OR_CENTRE
    by_rim = support.has_rim & (either | (needs == circuits.RIM))
    return bool(by_rim | support.has_centre & (either | (needs == circuits.CENTRE)))


@kernel("shapes")
def check_support(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    """The `shape_update` hook of all that only need their support."""
    from_support = face == level.terrain.circuits[state].support
    return AIR if from_support and not is_supported(level, x, y, z, state) else state


LEANING = BlockBehaviour(
    "leaning",
    block_groups.names(
        "torch wall_torch *soul_torch soul_wall_torch copper_torch copper_wall_torch ladder "
        "#standing_signs #wall_signs #banners #wool_carpets moss_carpet"
    ),
    shape_update=check_support,
)
