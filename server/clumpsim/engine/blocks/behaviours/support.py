"""Blocks that lean on another, and break when it goes."""

from clumpsim.core.geometry import STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.pistons.moving_faces import (
    resting_part,
    sturdy_faces_of_moving,
)
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick_for
from clumpsim.engine.blocks.terrain import circuit_at, state_at, trait_at
from clumpsim.engine.blocks.updates import COMPASS_ORDER, break_block
from clumpsim.engine.level import Level
from clumpsim.gamedata import block_groups, circuits
from clumpsim.gamedata.blocks import AIR, find_block
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import helper, kernel

_UNDER_CACTUS = tuple(
    find_block(name).first for name in block_groups.names("cactus #supports_cactus")
)


@helper
def sturdy_faces(level: Level, x: int, y: int, z: int) -> int:
    """A bit for each face of a cell that counts as full."""
    circuit = circuit_at(level.terrain, x, y, z)
    if circuit.part == circuits.MOVING_BLOCK:
        return sturdy_faces_of_moving(level, x, y, z)
    return int(circuit.sturdy)


@helper
def shaped_like(level: Level, x: int, y: int, z: int) -> int:
    """The state in a cell; for a moving block, that of its part which is in place."""
    state = state_at(level.terrain, x, y, z)
    moving = level.terrain.circuits[state].part == circuits.MOVING_BLOCK
    return resting_part(level, x, y, z) if moving else state


@kernel("shapes")
def has_rim(level: Level, x: int, y: int, z: int) -> bool:
    return bool(
        level.terrain.circuits[shaped_like(level, x, y, z)].has_rim
        or sturdy_faces(level, x, y, z) >> UP & 1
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
    support = terrain.circuits[shaped_like(level, x, y, z)]
    either = needs == circuits.RIM_OR_CENTRE
    by_rim = support.has_rim & (either | (needs == circuits.RIM))
    return bool(by_rim | support.has_centre & (either | (needs == circuits.CENTRE)))


@kernel("shapes")
def check_support(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    """The `shape_update` hook of all that only need their support."""
    from_support = face == level.terrain.circuits[state].support
    return AIR if from_support and not is_supported(level, x, y, z, state) else state


@helper
def _cactus_can_stay(level: Level, x: int, y: int, z: int) -> bool:
    for face in COMPASS_ORDER:
        beside = trait_at(level.terrain, x + STEPS[face][0], y, z + STEPS[face][2])
        if beside.solid or beside.fluid == LAVA:
            return False
    return trait_at(level.terrain, x, y - 1, z).first_state in _UNDER_CACTUS


@kernel("shapes")
def check_cactus(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    if not _cactus_can_stay(level, x, y, z):
        schedule_tick_for(level, (x, y, z), state, 1, 0)
    return state


@kernel("shapes")
def break_cactus(level: Level, x: int, y: int, z: int) -> None:
    if not _cactus_can_stay(level, x, y, z):
        break_block(level, x, y, z)


CACTUS_GROUND = BlockBehaviour(
    "cactus_ground", ["cactus"], shape_update=check_cactus, scheduled_tick=break_cactus
)
LEANING = BlockBehaviour(
    "leaning",
    block_groups.names(
        "torch wall_torch *soul_torch soul_wall_torch copper_torch copper_wall_torch ladder "
        "#standing_signs #wall_signs #banners #wool_carpets moss_carpet"
    ),
    shape_update=check_support,
)
