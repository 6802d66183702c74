"""One fluid tick of one cell: it settles its own level, then flows down or sideways."""

import numpy as np

from clumpsim.core.geometry import DOWN, EAST, NORTH, STEPS, UP
from clumpsim.engine.blocks.behaviours.fluids.liquids import (
    DROP_OFF,
    FULL_AMOUNT,
    SLOPE_SEARCH,
    SOURCE,
)
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import state_at, trait_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import AIR, state_of
from clumpsim.gamedata.traits import LAVA, WATER
from clumpsim.jit import Record, helper, inlined, kernel

STONE = state_of("stone")
FAR = 99  # steps to a hole


@inlined
def _beside(terrain: Terrain, x: int, y: int, z: int, face: int) -> Record:
    return trait_at(terrain, x + STEPS[face][0], y + STEPS[face][1], z + STEPS[face][2])


@inlined
def _leaks(trait: Record, fluid: int, face: int) -> bool:
    """Whether it holds this fluid and lets it out there: a waterlogged block may not."""
    return bool((trait.fluid == fluid) & (trait.full_faces >> face & 1 == 0))


@inlined
def _is_source(trait: Record, fluid: int) -> bool:
    return bool((trait.fluid == fluid) & trait.fluid_source)


@inlined
def _is_empty(trait: Record) -> bool:
    return bool((trait.fluid == 0) & (not trait.stops_fluid))


@inlined
def _is_passable(trait: Record, fluid: int) -> bool:
    return not (trait.stops_fluid | _is_source(trait, fluid))


@inlined
def _is_hole(trait: Record, fluid: int) -> bool:
    """A waterlogged top slab is none: it carries a stream."""
    return bool((not trait.stops_fluid) | _leaks(trait, fluid, UP))


@kernel("fluids")
def flow(level: Level, x: int, y: int, z: int) -> None:
    terrain = level.terrain
    state = state_at(terrain, x, y, z)
    fluid = terrain.traits[state].fluid
    if not terrain.traits[state].fluid_source:
        state = settled_state(terrain, x, y, z, fluid)
        set_block(level, x, y, z, state, FULL)
        if state == AIR:
            return
    here, below = terrain.traits[state], trait_at(terrain, x, y - 1, z)
    quenched = fluid == LAVA and below.fluid == WATER
    if not below.stops_fluid and _leaks(here, fluid, DOWN) and (quenched or below.fluid == 0):
        fallen = STONE if quenched else settled_state(terrain, x, y - 1, z, fluid)
        set_block(level, x, y - 1, z, fallen, FULL)
        sources = 0
        for side in range(NORTH, EAST + 1):
            sources += _is_source(_beside(terrain, x, y, z, side), fluid)
        sideways = sources >= 3
    else:
        sideways = here.fluid_source or not _is_hole(below, fluid)
    if sideways and here.amount > DROP_OFF[fluid]:
        flow_sideways(level, x, y, z, state)


@kernel("fluids")
def settled_state(terrain: Terrain, x: int, y: int, z: int, fluid: int) -> int:
    """The state that its neighbours give a cell that is no source."""
    sources = highest = 0
    for side in range(NORTH, EAST + 1):
        neighbour = _beside(terrain, x, y, z, side)
        if _leaks(neighbour, fluid, side ^ 1):
            sources += neighbour.fluid_source
            highest = max(highest, int(neighbour.amount))
    if fluid == WATER and sources >= 2:
        below = trait_at(terrain, x, y - 1, z)
        if below.solid or _is_source(below, fluid):
            return SOURCE[fluid]
    if _leaks(trait_at(terrain, x, y + 1, z), fluid, DOWN):
        return SOURCE[fluid] + FULL_AMOUNT
    amount = highest - DROP_OFF[fluid]
    return SOURCE[fluid] + FULL_AMOUNT - amount if amount > 0 else AIR


@kernel("fluids")
def flow_sideways(level: Level, x: int, y: int, z: int, state: int) -> None:
    """Towards the nearest holes, or every way if none is in reach."""
    terrain = level.terrain
    here = terrain.traits[state]
    fluid, passable, empty = here.fluid, 0, 0  # a bit for each side
    for side in range(NORTH, EAST + 1):
        if _leaks(here, fluid, side):
            neighbour = _beside(terrain, x, y, z, side)
            passable |= _is_passable(neighbour, fluid) << side
            empty |= _is_empty(neighbour) << side
    if not empty:
        return
    if passable & (passable - 1):
        empty &= _nearest_to_a_hole(terrain, x, y, z, fluid, passable)
    # All take their states from the world as it is before any of them fills.
    states = np.uint64(0)
    for side in range(NORTH, EAST + 1):
        if empty >> side & 1:
            settled = settled_state(terrain, x + STEPS[side][0], y, z + STEPS[side][2], fluid)
            states |= np.uint64(settled) << np.uint64(16 * (side - NORTH))
    for side in range(NORTH, EAST + 1):
        if empty >> side & 1:
            settled = int(states >> np.uint64(16 * (side - NORTH))) & 0xFFFF
            set_block(level, x + STEPS[side][0], y, z + STEPS[side][2], settled, FULL)


@helper
def _nearest_to_a_hole(terrain: Terrain, x: int, y: int, z: int, fluid: int, sides: int) -> int:
    fewest, nearest = FAR, 0
    for side in range(NORTH, EAST + 1):
        if sides >> side & 1:
            east, _, south = STEPS[side]
            steps_max = min(fewest, SLOPE_SEARCH[fluid])
            steps = _steps_to_a_hole(terrain, x + east, y, z + south, fluid, steps_max)
            if steps < fewest:
                fewest, nearest = steps, 0
            nearest |= (steps == fewest) << side
    return nearest


@helper
def _steps_to_a_hole(terrain: Terrain, x: int, y: int, z: int, fluid: int, steps_max: int) -> int:
    """A breadth-first search of at most four steps.

    Its sets of cells are numbers, with bit 8 * south + east + 32 for the cell at that offset.
    Cells at an offset of 4 have no bit and need none, since the search ends there.
    """
    if _is_hole(trait_at(terrain, x, y - 1, z), fluid):
        return 0
    ring = seen = np.uint64(1) << np.uint64(32)
    for steps in range(1, steps_max + 1):
        next_ring = np.uint64(0)
        for south in range(1 - steps, steps):
            for east in range(abs(south) + 1 - steps, steps - abs(south), 2):
                if not ring >> np.uint64(8 * south + east + 32) & np.uint64(1):
                    continue
                for side in range(NORTH, EAST + 1):
                    to_east, to_south = east + STEPS[side][0], south + STEPS[side][2]
                    bit = np.uint64(0)
                    if abs(to_east) < 4 and abs(to_south) < 4:
                        bit = np.uint64(1) << np.uint64(8 * to_south + to_east + 32)
                    if seen & bit:
                        continue
                    seen |= bit
                    if _is_passable(trait_at(terrain, x + to_east, y, z + to_south), fluid):
                        if _is_hole(trait_at(terrain, x + to_east, y - 1, z + to_south), fluid):
                            return steps
                        next_ring |= bit
        ring = next_ring
    return FAR
