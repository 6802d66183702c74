"""Short cuts that skip the searches that could find nothing, and so change no result.

Most items in most ticks are in open air or on a level floor of plain cubes, where `fast_step`
does all that `full_step` would.
"""

from math import floor

import numpy as np

from clumpsim.core.limits import VOID_Y
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import MIXED, chunk_row, common_state, trait_in
from clumpsim.engine.items.physics.collision import (
    AIR_DRAG,
    GRAVITY,
    moves_now,
    take_step,
    without_traces,
)
from clumpsim.engine.items.physics.shapes import HALF_SIZE
from clumpsim.engine.items.records import (
    IN_COBWEB,
    ITEM_SIZE,
    MAGNETISED,
    NO_GRAVITY,
    ON_GROUND,
    RESTING,
    Item,
)
from clumpsim.gamedata.blocks import AIR
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import inlined

NOT_APPLICABLE = -1
MARGIN = 1e-6  # more than any rounding of a position


@inlined
def _span(centre: float, speed: float, overhang: float) -> tuple[int, int]:
    reach = HALF_SIZE + MARGIN + overhang
    return floor(centre - reach + min(speed, 0.0)), floor(centre + reach + max(speed, 0.0))


@inlined
def _floor_drag(terrain: Terrain, item: Item, y: int) -> float:
    """The drag of the floor, if it is the same under the whole move and nothing is on it."""
    low_x, high_x = _span(item.x, item.vx, terrain.overhang)
    low_z, high_z = _span(item.z, item.vz, terrain.overhang)
    if (
        (high_x - low_x < 2)
        & (high_z - low_z < 2)
        & (((low_x ^ high_x) | (low_z ^ high_z)) >> 4 == 0)
    ):
        row = chunk_row(terrain.chunks, low_x, low_z)
        under = common_state(terrain, row, low_x, high_x, y - 1, low_z, high_z)
        if (under != MIXED) & (common_state(terrain, row, low_x, high_x, y, low_z, high_z) == AIR):
            return (
                np.float64(terrain.traits[under].drag)
                if terrain.traits[under].plain
                else NOT_APPLICABLE
            )
    drag = 0.0
    for x in range(low_x, high_x + 1):
        for z in range(low_z, high_z + 1):
            row = chunk_row(terrain.chunks, x, z)
            ground = trait_in(terrain, row, x, y - 1, z)
            if not (ground.plain and trait_in(terrain, row, x, y, z).inert):
                return NOT_APPLICABLE
            if drag != 0 and ground.drag != drag:
                return NOT_APPLICABLE
            drag = np.float64(ground.drag)
    return drag


@inlined
def _air_is_open(terrain: Terrain, item: Item, vy: float) -> bool:
    low_x, high_x = _span(item.x, item.vx, terrain.overhang)
    low_z, high_z = _span(item.z, item.vz, terrain.overhang)
    low_y = floor(item.y + min(vy, 0.0)) - 1  # fences, hoppers and soul sand act from below
    high_y = floor(item.y + max(vy, 0.0) + (ITEM_SIZE + MARGIN + terrain.overhang))
    for x in range(low_x, high_x + 1):
        for z in range(low_z, high_z + 1):
            row = chunk_row(terrain.chunks, x, z)
            for y in range(low_y, high_y + 1):
                if not trait_in(terrain, row, x, y, z).inert:
                    return False
    return True


@inlined
def look_around(terrain: Terrain, item: Item) -> tuple[bool, bool]:
    """Whether the coming move could meet any shape, and whether any cell could act on it."""
    low_x, high_x = _span(item.x, item.vx, 0.0)
    low_z, high_z = _span(item.z, item.vz, 0.0)
    low_y = floor(item.y + min(item.vy, 0.0) - MARGIN)
    high_y = floor(item.y + max(item.vy, 0.0) + (ITEM_SIZE + MARGIN))
    shapes, effects = terrain.overhang > 0, False
    for x in range(low_x, high_x + 1):
        for z in range(low_z, high_z + 1):
            row = chunk_row(terrain.chunks, x, z)
            for y in range(low_y - 1, high_y + 1):
                trait = trait_in(terrain, row, x, y, z)
                shapes |= (trait.boxes > 0) & ((y >= low_y) | (not trait.full_cube))
                effects |= (trait.contact != 0) | (trait.fluid == LAVA)
    return shapes, effects


@inlined
def fast_step(terrain: Terrain, item: Item) -> int:
    """Move the item and return its marks, or leave it alone and return NOT_APPLICABLE."""
    if item.flags & (IN_COBWEB | NO_GRAVITY | MAGNETISED) or item.fire > 0 or item.y < VOID_Y:
        return NOT_APPLICABLE
    vy = item.vy - GRAVITY
    level = floor(item.y)
    drag = (
        _floor_drag(terrain, item, level) if level == item.y and vy <= -GRAVITY else NOT_APPLICABLE
    )
    if drag != NOT_APPLICABLE:
        if moves_now(item):
            allowed = (without_traces(item.vx), 0.0, without_traces(item.vz))
            moved = take_step(item, (item.vx, vy, item.vz), allowed)
            item.flags |= ON_GROUND
            item.vx = item.vx * drag if moved else 0.0
            item.vy = 0.0
            item.vz = item.vz * drag if moved else 0.0
            return 0 if moved else RESTING
        item.vy = vy
        return RESTING if item.vx == 0 and item.vz == 0 else 0
    if item.flags & ON_GROUND or not _air_is_open(terrain, item, vy):
        return NOT_APPLICABLE
    item.x += item.vx
    item.y += vy
    item.z += item.vz
    item.vx *= AIR_DRAG
    item.vy = vy * AIR_DRAG
    item.vz *= AIR_DRAG
    return 0
