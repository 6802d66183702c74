"""How water and lava react to updates: they schedule a tick, or lava that meets water hardens."""

from clumpsim.core.geometry import EAST, STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.fluids.liquids import DELAY
from clumpsim.engine.blocks.behaviours.fluids.spreading import flow
from clumpsim.engine.blocks.scheduler import FLUID_PHASE, schedule
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata import traits
from clumpsim.gamedata.blocks import state_of
from clumpsim.jit import helper, kernel

OBSIDIAN, COBBLESTONE = state_of("obsidian"), state_of("cobblestone")


@helper
def meets_water(terrain: Terrain, x: int, y: int, z: int) -> bool:
    """Above it or beside it."""
    for face in range(UP, EAST + 1):
        east, up, south = STEPS[face]
        if trait_at(terrain, x + east, y + up, z + south).fluid == traits.WATER:
            return True
    return False


@kernel("fluids")
def react(level: Level, x: int, y: int, z: int, cause: int) -> None:
    here = trait_at(level.terrain, x, y, z)
    if here.fluid == traits.LAVA and meets_water(level.terrain, x, y, z):
        set_block(level, x, y, z, OBSIDIAN if here.fluid_source else COBBLESTONE, FULL)
    elif here.fluid:
        due = level.clock.now + DELAY[here.fluid]
        schedule(level.scheduler, FLUID_PHASE, (x, y, z), here.fluid_behaviour, due, 0)


def _liquid(name: str, fluid: int) -> BlockBehaviour:
    return BlockBehaviour(
        name,
        where=lambda states: states["fluid"] == fluid,
        is_fluid=True,
        placed=react,
        neighbour_update=react,
        scheduled_tick=flow,
    )


WATER, LAVA = _liquid("water", traits.WATER), _liquid("lava", traits.LAVA)
