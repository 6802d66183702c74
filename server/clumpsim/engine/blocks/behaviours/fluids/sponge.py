"""A sponge dries the water around it, and is then wet."""

from clumpsim.core.geometry import STEPS
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.properties import WATERLOGGED, is_set, with_flag
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.updates import FULL, SOFT, hold_updates, release_updates, set_block
from clumpsim.engine.level import SPONGE_CELLS_MAX, Level
from clumpsim.gamedata.blocks import AIR, state_of
from clumpsim.gamedata.traits import WATER
from clumpsim.jit import helper, kernel

STEPS_MAX = 6
WET_SPONGE = state_of("wet_sponge")


@helper
def _dry(level: Level, x: int, y: int, z: int) -> bool:
    """Whether there was water to take."""
    terrain = level.terrain
    state = state_at(terrain, x, y, z)
    if terrain.traits[state].fluid != WATER:
        return False
    if is_set(terrain, state, WATERLOGGED):
        return set_block(level, x, y, z, with_flag(terrain, state, WATERLOGGED, False), FULL)
    if terrain.traits[state].stops_fluid:  # kelp and seagrass break
        level.drop_loot(x, y, z, state)
    return set_block(level, x, y, z, AIR, FULL)


@kernel("sponges")
def soak(level: Level, x: int, y: int, z: int, cause: int) -> None:
    """Breadth first. Updates wait meanwhile, so no other sponge gets at `level.soaked`."""
    were_held, queue = hold_updates(level), level.soaked
    queue[0, 0], queue[0, 1], queue[0, 2], queue[0, 3] = x, y, z, 0
    visited = dried = 0
    while visited <= dried and queue[visited, 3] < STEPS_MAX:
        for east, up, south in STEPS:
            cell = queue[visited, 0] + east, queue[visited, 1] + up, queue[visited, 2] + south
            if dried < SPONGE_CELLS_MAX and _dry(level, cell[0], cell[1], cell[2]):
                dried += 1
                queue[dried, 0], queue[dried, 1], queue[dried, 2] = cell
                queue[dried, 3] = queue[visited, 3] + 1
        visited += 1
    if dried:
        set_block(level, x, y, z, WET_SPONGE, SOFT)
    release_updates(level, were_held)


SPONGE = BlockBehaviour("sponge", ["sponge"], placed=soak, neighbour_update=soak)
