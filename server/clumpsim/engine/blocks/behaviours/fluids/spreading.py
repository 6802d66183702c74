"""One fluid tick of one cell: it settles its own level, then flows down or sideways."""

import numpy as np

from clumpsim.core.geometry import DOWN, EAST, NORTH, STEPS, UP
from clumpsim.engine.blocks.behaviours.fluids.faces import is_open
from clumpsim.engine.blocks.behaviours.fluids.liquids import (
    DROP_OFF,
    FULL_AMOUNT,
    SLOPE_SEARCH,
    SOURCE,
    pace,
)
from clumpsim.engine.blocks.properties import LIT, MISSING, WATERLOGGED, value_of, with_flag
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
def _is_source(trait: Record, fluid: int) -> bool:
    return bool((trait.fluid == fluid) & trait.fluid_source)


@inlined
def _is_passable(trait: Record, fluid: int) -> bool:
    return not (trait.stops_fluid | _is_source(trait, fluid))


@inlined
def _is_hole(terrain: Terrain, above: Record, below: Record, fluid: int) -> bool:
    holds_it = (not below.stops_fluid) | (below.fluid == fluid)
    return bool(holds_it) and is_open(terrain, above, below, DOWN)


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
    fallen = AIR
    if below.fluid != fluid and is_open(terrain, here, below, DOWN):
        if below.stops_fluid:
            fallen = SOURCE[WATER] if fluid == WATER and soaks(terrain, x, y - 1, z) else AIR
        elif below.fluid == 0:
            fallen = settled_state(terrain, x, y - 1, z, fluid)
        elif fluid == LAVA:
            fallen = STONE
    if fallen != AIR:
        _pour(level, x, y - 1, z, fallen)
        sources = 0
        for side in range(NORTH, EAST + 1):
            sources += _is_source(_beside(terrain, x, y, z, side), fluid)
        sideways = sources >= 3
    else:
        sideways = here.fluid_source or not _is_hole(terrain, here, below, fluid)
    if sideways and here.amount > DROP_OFF[pace(terrain, fluid)]:
        flow_sideways(level, x, y, z, state)


@kernel("fluids")
def settled_state(terrain: Terrain, x: int, y: int, z: int, fluid: int) -> int:
    """The state that its neighbours give a cell that is no source."""
    here, sources, highest = trait_at(terrain, x, y, z), 0, 0
    for side in range(NORTH, EAST + 1):
        neighbour = _beside(terrain, x, y, z, side)
        if neighbour.fluid == fluid and is_open(terrain, here, neighbour, side):
            sources += neighbour.fluid_source
            highest = max(highest, int(neighbour.amount))
    if fluid == WATER and sources >= 2:
        below = trait_at(terrain, x, y - 1, z)
        if below.solid or _is_source(below, fluid):
            return SOURCE[fluid]
    above = trait_at(terrain, x, y + 1, z)
    if above.fluid == fluid and is_open(terrain, here, above, UP):
        return SOURCE[fluid] + FULL_AMOUNT
    amount = highest - DROP_OFF[pace(terrain, fluid)]
    return SOURCE[fluid] + FULL_AMOUNT - amount if amount > 0 else AIR


@kernel("fluids")
def soaks(terrain: Terrain, x: int, y: int, z: int) -> bool:
    """Whether this is a dry block that can be waterlogged, in a cell that would be a source."""
    state = state_at(terrain, x, y, z)
    if terrain.traits[state].fluid or value_of(terrain, state, WATERLOGGED) == MISSING:
        return False
    return settled_state(terrain, x, y, z, WATER) == SOURCE[WATER]


@inlined
def _pour(level: Level, x: int, y: int, z: int, state: int) -> None:
    if state_at(level.terrain, x, y, z) == AIR:
        set_block(level, x, y, z, state, FULL)
    else:
        pour_over_block(level, x, y, z, state)


@kernel("fluids")
def pour_over_block(level: Level, x: int, y: int, z: int, state: int) -> None:
    """It is waterlogged, which puts out its flame, or else washed away."""
    terrain = level.terrain
    old = state_at(terrain, x, y, z)
    if value_of(terrain, old, WATERLOGGED) != MISSING:
        state = with_flag(terrain, with_flag(terrain, old, LIT, False), WATERLOGGED, True)
    elif terrain.traits[state].fluid == WATER and not terrain.circuits[old].is_air:
        level.drop_loot(x, y, z, old)
    set_block(level, x, y, z, state, FULL)


@kernel("fluids")
def flow_sideways(level: Level, x: int, y: int, z: int, state: int) -> None:
    """Towards the nearest holes, or every way if none is in reach."""
    terrain = level.terrain
    here = terrain.traits[state]
    fluid, passable, empty = here.fluid, 0, 0  # a bit for each side
    for side in range(NORTH, EAST + 1):
        neighbour = _beside(terrain, x, y, z, side)
        if _is_source(neighbour, fluid) or not is_open(terrain, here, neighbour, side):
            continue
        east, _, south = STEPS[side]
        if not neighbour.stops_fluid or (fluid == WATER and soaks(terrain, x + east, y, z + south)):
            passable |= 1 << side
            empty |= (neighbour.fluid == 0) << side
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
            _pour(level, x + STEPS[side][0], y, z + STEPS[side][2], settled)


@kernel("fluids", fixed=True)
def can_leave(terrain: Terrain, x: int, y: int, z: int, face: int) -> bool:
    return is_open(terrain, trait_at(terrain, x, y, z), _beside(terrain, x, y, z, face), face)


@helper
def _nearest_to_a_hole(terrain: Terrain, x: int, y: int, z: int, fluid: int, sides: int) -> int:
    fewest, nearest = FAR, 0
    for side in range(NORTH, EAST + 1):
        if sides >> side & 1:
            east, _, south = STEPS[side]
            steps_max = min(fewest, SLOPE_SEARCH[pace(terrain, fluid)])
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
    start = trait_at(terrain, x, y, z)
    if _is_hole(terrain, start, trait_at(terrain, x, y - 1, z), fluid):
        return 0
    met_shapes = start.boxes > 0  # until then all faces are open, which spares much looking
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
                    there = trait_at(terrain, x + to_east, y, z + to_south)
                    if _is_passable(there, fluid):
                        met_shapes |= there.boxes > 0
                        if met_shapes and not can_leave(terrain, x + east, y, z + south, side):
                            continue  # another way may still lead there
                        below = trait_at(terrain, x + to_east, y - 1, z + to_south)
                        if _is_hole(terrain, there, below, fluid):
                            return steps
                        next_ring |= bit
                    seen |= bit
        ring = next_ring
    return FAR
