"""Finding the cells that an item touches, and letting each act on it through its behaviour."""

from math import ceil, floor

import numpy as np

from clumpsim.core.geometry import Box, Vector
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.items.physics.shapes import box_at, overlap, shifted, stretched
from clumpsim.engine.items.records import INVULNERABLE, ITEM_SIZE, Item
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import call_kernel_at, helper, inlined

CONTACT_MARGIN = float(np.float32(1e-5))
BOWL_HEIGHT = 11 / 16
SUCTION_HEIGHT = 2.0
LAVA_FIRE_TICKS = 300
LAVA_DAMAGE = 4
# What a contact can return, beside IN_HOPPER and ON_SWITCH. A disturbed item stays awake.
TOUCHED_COBWEB, DISTURBED = 1, 2


@inlined
def hurt(item: Item, damage: int) -> None:
    if not item.flags & INVULNERABLE:
        item.health = max(item.health - damage, 0)


@inlined
def cells_along(low: float, high: float, travel: float) -> range:
    """The cells between two coordinates, in the direction of travel."""
    if travel < 0:
        return range(ceil(high) - 1, floor(low) - 1, -1)
    return range(floor(low), ceil(high))


@inlined
def suction_box(x: int, y: int, z: int) -> Box:
    """Where the hopper in this cell takes items from."""
    return x + 0.0, y + BOWL_HEIGHT, z + 0.0, x + 1.0, y + SUCTION_HEIGHT, z + 1.0


@inlined
def in_bowl(item: Item, hopper_y: int) -> bool:
    """For an item in a hopper's own cell: whether it is high enough to be taken."""
    return bool(item.y + ITEM_SIZE > hopper_y + BOWL_HEIGHT)


@helper
def touch_cells(terrain: Terrain, item: Item, start: Vector, z_first: bool, fireproof: bool) -> int:
    """Let the cells act on an item that has come from `start`."""
    first = box_at(start[0], start[1], start[2], CONTACT_MARGIN)
    last = box_at(item.x, item.y, item.z, CONTACT_MARGIN)
    travel = (item.x - start[0], item.y - start[1], item.z - start[2])
    found, in_lava = 0, False
    for x in cells_along(min(first[0], last[0]), max(first[3], last[3]), travel[0]):
        for y in cells_along(min(first[1], last[1]), max(first[4], last[4]), travel[1]):
            for z in cells_along(min(first[2], last[2]), max(first[5], last[5]), travel[2]):
                trait = trait_at(terrain, x, y, z)
                if trait.contact == 0 and trait.fluid != LAVA:
                    continue
                cell = (x + 0.0, y + 0.0, z + 0.0, x + 1.0, y + 1.0, z + 1.0)
                inside = overlap(last, cell)
                if not inside and (
                    overlap(first, cell) or not on_path(first, travel, z_first, cell)
                ):
                    continue
                if trait.fluid == LAVA:
                    in_lava = True
                else:
                    hook = terrain.hooks[trait.contact].item_inside
                    found |= call_kernel_at(hook, (terrain, item, x, y, z, not inside, fireproof))
    if in_lava:
        found |= scorch(item, LAVA_DAMAGE, LAVA_FIRE_TICKS, fireproof)
    return found


@helper
def on_path(box: Box, travel: Vector, z_first: bool, cell: Box) -> bool:
    """Whether the box sweeps the cell on its way, which goes one axis at a time."""
    x, y, z = travel
    first_x, first_z = (0.0, z) if z_first else (x, 0.0)
    return (
        overlap(stretched(box, 0.0, y, 0.0), cell)
        | overlap(stretched(shifted(box, 0.0, y, 0.0), first_x, 0.0, first_z), cell)
        | overlap(stretched(shifted(box, first_x, y, first_z), x - first_x, 0.0, z - first_z), cell)
    )


@inlined
def scorch(item: Item, damage: int, fire_ticks: int, fireproof: bool) -> int:
    if fireproof or item.flags & INVULNERABLE:
        return 0
    hurt(item, damage)
    item.fire = max(item.fire, fire_ticks)
    return DISTURBED


@inlined
def cells_of_hoppers(item: Item) -> tuple[range, range, range]:
    """The cells from which a hopper might reach the item."""
    box = box_at(item.x, item.y, item.z, 0.0)
    return (
        range(floor(box[0]), ceil(box[3])),
        range(floor(box[1]) - 1, ceil(box[4] - BOWL_HEIGHT)),
        range(floor(box[2]), ceil(box[5])),
    )


@helper
def over_hopper(terrain: Terrain, item: Item) -> bool:
    xs, ys, zs = cells_of_hoppers(item)
    for x in xs:
        for y in ys:
            for z in zs:
                if trait_at(terrain, x, y, z).hopper:
                    return True
    return False
