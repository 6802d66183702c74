"""A falling block's turn: it moves up or down its column, and may land or become an item."""

from math import floor

import numpy as np

from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.blocks.behaviours.gravity import POWDER_TO_CONCRETE, is_powder, touches_water
from clumpsim.engine.blocks.behaviours.pistons.moving_data import CARRIED
from clumpsim.engine.blocks.behaviours.shapes.scaffolding import DISTANCE_MAX, distance_at
from clumpsim.engine.blocks.properties import WATERLOGGED, with_flag
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import circuit_at, state_at, trait_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.circuits import MOVING_BLOCK, SCAFFOLDING
from clumpsim.gamedata.traits import WATER
from clumpsim.jit import Record, helper, kernel

AGE_MAX = 600
GRAVITY = 0.04
HEIGHT = DRAG = float(np.float32(0.98))
COBWEB_STEP = float(np.float32(0.05))
EPSILON, CONTACT_MARGIN, FENCE_EXCESS = 1e-7, 1e-5, 0.5
COBWEB, POWDER_SNOW, CUBE = map(state_of, ("cobweb", "powder_snow", "stone"))
RISING, SINKING = (state_of("bubble_column", {"drag": drag}) for drag in ("false", "true"))
NOT_PUSHED = gap_number("a moving block met a falling block, and did not push it")
WORK_PER_TURN = 4


@kernel("falling")
def take_turns(level: Level) -> None:
    """Those that begin to fall meanwhile start in the next tick."""
    store, kept, due = level.falling, 0, level.falling.count
    row = 0
    while row < store.count:
        if row >= due or not take_turn(level, row):
            store.rows[kept] = store.rows[row]
            kept += 1
        row += 1
    store.count = kept
    level.clock.work += WORK_PER_TURN * due


@kernel("falling")
def take_turn(level: Level, row: int) -> bool:
    """Whether it is gone."""
    terrain, block = level.terrain, level.falling.rows[row]
    x, start, z, state = block.x, block.y, block.z, block.state
    block.age += 1
    block.vy -= GRAVITY
    step = block.vy
    if block.in_cobweb:
        step, block.vy = step * COBWEB_STEP, 0.0
    end = _stop(level, x, start, z, step)
    stopped = end != start + step
    block.y, block.vy = end, 0.0 if stopped else block.vy
    _touch_cells(terrain, block, start)
    block.vy *= DRAG

    y, in_water = floor(end), False
    if is_powder(state):
        y = _first_water(terrain, x, start, z, end)
        in_water = trait_at(terrain, x, y, z).fluid == WATER
    arrived = in_water or (stopped and step < 0)
    if arrived and circuit_at(terrain, x, y, z).part != MOVING_BLOCK:
        if _land(level, x, y, z, state, in_water):
            return True
    elif block.age < AGE_MAX:
        return False
    level.falling.drop_as_item(row)
    return True


@helper
def _stop(level: Level, x: int, y: float, z: int, step: float) -> float:
    """The height at which the shapes of its column end a step."""
    terrain, end = level.terrain, y + step
    for cell_y in range(floor(min(y, end) - FENCE_EXCESS), floor(max(y, end) + HEIGHT) + 1):
        state = state_at(terrain, x, cell_y, z)
        if terrain.circuits[state].part == MOVING_BLOCK:
            level.gaps.note(NOT_PUSHED, x, cell_y, z)
            row = block_entity_at(level.block_entities, x, cell_y, z)
            if row != NONE:
                state = level.block_entities.rows[row].data[CARRIED]
        trait = terrain.traits[CUBE if state == POWDER_SNOW else state]
        for box in range(trait.first_box, trait.first_box + trait.boxes):
            bottom, top = cell_y + terrain.boxes[box, 1], cell_y + terrain.boxes[box, 4]
            if step < 0 and top <= y + EPSILON:
                end = max(end, top)
            elif step > 0 and bottom - HEIGHT >= y - EPSILON:
                end = min(end, bottom - HEIGHT)
    return end


@helper
def _touch_cells(terrain: Terrain, block: Record, start: float) -> None:
    """A cobweb acts if the move has crossed it, a bubble column if the move has ended in it."""
    low, high = block.y + CONTACT_MARGIN, block.y + HEIGHT - CONTACT_MARGIN
    first, last = min(low, start + CONTACT_MARGIN), max(high, start + HEIGHT - CONTACT_MARGIN)
    block.in_cobweb = False
    for y in range(floor(first), floor(last) + 1):
        state = state_at(terrain, block.x, y, block.z)
        block.in_cobweb |= state == COBWEB
        if (state == RISING or state == SINKING) and floor(low) <= y <= floor(high):  # noqa: SIM109
            above = trait_at(terrain, block.x, y + 1, block.z)
            at_top = above.fluid == 0 and above.boxes == 0
            if state == RISING:
                block.vy = min(1.8, block.vy + 0.1) if at_top else min(0.7, block.vy + 0.06)
            else:
                block.vy = max(-0.9 if at_top else -0.3, block.vy - 0.03)


@helper
def _first_water(terrain: Terrain, x: int, start: float, z: int, end: float) -> int:
    """The cell of a water source that a quick fall has passed, or else that in which it ended."""
    for y in range(floor(start) - 1, floor(end), -1):
        trait = trait_at(terrain, x, y, z)
        if trait.fluid == WATER and trait.fluid_source:
            return y
    return floor(end)


@helper
def _land(level: Level, x: int, y: int, z: int, state: int, in_water: bool) -> bool:
    """Whether it could become a block again."""
    terrain = level.terrain
    held = in_water or not circuit_at(terrain, x, y - 1, z).replaceable
    if terrain.circuits[state].part == SCAFFOLDING:  # or it would fall and land for ever
        held = held and distance_at(level, x, y, z) < DISTANCE_MAX
    if not (held and circuit_at(terrain, x, y, z).replaceable):
        return False
    if is_powder(state) and (in_water or touches_water(terrain, x, y, z)):
        state += POWDER_TO_CONCRETE
    here = trait_at(terrain, x, y, z)
    wet = here.fluid == WATER and here.fluid_source
    return set_block(level, x, y, z, with_flag(terrain, state, WATERLOGGED, wet), FULL)
