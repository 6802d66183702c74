"""How water and lava react to updates: they schedule a tick, or lava hardens."""

from clumpsim.core.geometry import EAST, STEPS, UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.fluids.liquids import DELAY, pace
from clumpsim.engine.blocks.behaviours.fluids.spreading import flow
from clumpsim.engine.blocks.scheduler import FLUID_PHASE, schedule
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import state_at, trait_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata import traits
from clumpsim.gamedata.blocks import AIR, state_of
from clumpsim.jit import helper, kernel

OBSIDIAN, COBBLESTONE, BASALT = map(state_of, ("obsidian", "cobblestone", "basalt"))
BLUE_ICE, SOUL_SOIL = state_of("blue_ice"), state_of("soul_soil")


@helper
def hardened(terrain: Terrain, x: int, y: int, z: int) -> int:
    """What the lava in this cell turns into, or AIR if it stays. The first find decides."""
    for face in range(UP, EAST + 1):
        east, up, south = STEPS[face]
        near = state_at(terrain, x + east, y + up, z + south)
        if terrain.traits[near].fluid == traits.WATER:
            return OBSIDIAN if trait_at(terrain, x, y, z).fluid_source else COBBLESTONE
        if near == BLUE_ICE and state_at(terrain, x, y - 1, z) == SOUL_SOIL:
            return BASALT
    return AIR


@kernel("fluids")
def react(level: Level, x: int, y: int, z: int, cause: int) -> None:
    here = trait_at(level.terrain, x, y, z)
    rock = hardened(level.terrain, x, y, z) if here.fluid == traits.LAVA else AIR
    if rock != AIR:
        set_block(level, x, y, z, rock, FULL)
    elif here.fluid:
        due = level.clock.now + DELAY[pace(level.terrain, here.fluid)]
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
