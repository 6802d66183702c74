"""An item's fall distance. Only powder snow asks for it, so only a world with that counts it."""

from math import floor

import numpy as np

from clumpsim.core.geometry import Vector
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.items.physics.currents import surface_height
from clumpsim.engine.items.physics.shapes import cuts, stretched
from clumpsim.engine.items.records import ON_GROUND, Item
from clumpsim.gamedata.traits import WATER
from clumpsim.jit import kernel


@kernel("hazards", fixed=True)
def count_fall(terrain: Terrain, item: Item, start: Vector, step: Vector, in_water: bool) -> None:
    """After a move."""
    is_long = step[0] * step[0] + step[1] * step[1] + step[2] * step[2] >= 1
    if is_long and item.fall_distance > 0:
        hull = stretched(start + start, step[0], step[1], step[2])
        for x in range(floor(hull[0]), floor(hull[3]) + 1):
            for y in range(floor(hull[1]), floor(hull[4]) + 1):
                for z in range(floor(hull[2]), floor(hull[5]) + 1):
                    trait = trait_at(terrain, x, y, z)
                    if trait.breaks_fall or trait.fluid == WATER:
                        top = y + 1.0 if trait.breaks_fall else surface_height(terrain, x, y, z)
                        if cuts((x + 0.0, y + 0.0, z + 0.0, x + 1.0, top, z + 1.0), start, step):
                            item.fall_distance = 0
    if item.flags & ON_GROUND:
        item.fall_distance = 0
    elif step[1] < 0 and not in_water:
        item.fall_distance -= np.float32(step[1])
