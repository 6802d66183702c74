"""What the cells that an item touches do to it: cobwebs, bubble columns, hoppers and damage."""

from math import ceil, floor

import numpy as np

from clumpsim.gamedata.traits import (
    BUBBLE_DOWN,
    BUBBLE_UP,
    CACTUS,
    COBWEB,
    FIRE,
    HOPPER,
    LAVA,
    SOUL_FIRE,
)
from clumpsim.kernels.compiling import helper, inlined
from clumpsim.kernels.records import (
    IN_COBWEB,
    IN_HOPPER,
    INVULNERABLE,
    ITEM_SIZE,
    Box,
    Record,
    Terrain,
    Vector,
)
from clumpsim.kernels.shapes import box_at, overlap, shifted, stretched
from clumpsim.kernels.terrain import trait_at

CONTACT_MARGIN = float(np.float32(1e-5))
BOWL_HEIGHT = 11 / 16
SUCTION_HEIGHT = 2.0
FIRE_TICKS, LAVA_FIRE_TICKS = 160, 300
LAVA_DAMAGE = 4
# Beside IN_HOPPER, in what `touch_cells` returns.
TOUCHED_COBWEB, DISTURBED = 1, 2


@inlined
def hurt(item: Record, damage: int) -> None:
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
def in_bowl(item: Record, hopper_y: int) -> bool:
    """For an item in a hopper's own cell: whether it is high enough to be taken."""
    return bool(item.y + ITEM_SIZE > hopper_y + BOWL_HEIGHT)


@helper
def touch_cells(
    terrain: Terrain, item: Record, start: Vector, z_first: bool, fireproof: bool
) -> int:
    """Let the cells act on an item that has come from `start`."""
    first = box_at(start[0], start[1], start[2], CONTACT_MARGIN)
    last = box_at(item.x, item.y, item.z, CONTACT_MARGIN)
    travel = (item.x - start[0], item.y - start[1], item.z - start[2])
    found, in_lava = 0, False
    for x in cells_along(min(first[0], last[0]), max(first[3], last[3]), travel[0]):
        for y in cells_along(min(first[1], last[1]), max(first[4], last[4]), travel[1]):
            for z in cells_along(min(first[2], last[2]), max(first[5], last[5]), travel[2]):
                trait = trait_at(terrain, x, y, z)
                if trait.effect == 0 and trait.fluid != LAVA:
                    continue
                cell = (x + 0.0, y + 0.0, z + 0.0, x + 1.0, y + 1.0, z + 1.0)
                inside = overlap(last, cell)
                if not inside and (
                    overlap(first, cell) or not _on_path(first, travel, z_first, cell)
                ):
                    continue
                if trait.fluid == LAVA:
                    in_lava = True
                elif trait.effect == COBWEB:
                    item.flags |= IN_COBWEB
                    found |= TOUCHED_COBWEB
                elif trait.effect == FIRE or trait.effect == SOUL_FIRE:
                    found |= _scorch(item, 1 if trait.effect == FIRE else 2, FIRE_TICKS, fireproof)
                elif inside:
                    found |= _act_from_inside(terrain, item, trait.effect, x, y, z)
    if in_lava:
        found |= _scorch(item, LAVA_DAMAGE, LAVA_FIRE_TICKS, fireproof)
    return found


@helper
def _on_path(box: Box, travel: Vector, z_first: bool, cell: Box) -> bool:
    """Whether the box sweeps the cell on its way, which goes one axis at a time."""
    x, y, z = travel
    first_x, first_z = (0.0, z) if z_first else (x, 0.0)
    return (
        overlap(stretched(box, 0.0, y, 0.0), cell)
        | overlap(stretched(shifted(box, 0.0, y, 0.0), first_x, 0.0, first_z), cell)
        | overlap(stretched(shifted(box, first_x, y, first_z), x - first_x, 0.0, z - first_z), cell)
    )


@inlined
def _scorch(item: Record, damage: int, fire_ticks: int, fireproof: bool) -> int:
    if fireproof or item.flags & INVULNERABLE:
        return 0
    hurt(item, damage)
    item.fire = max(item.fire, fire_ticks)
    return DISTURBED


@inlined
def _act_from_inside(terrain: Terrain, item: Record, effect: int, x: int, y: int, z: int) -> int:
    if effect == HOPPER:
        return IN_HOPPER if in_bowl(item, y) else 0
    if effect == CACTUS:
        hurt(item, 1)
        return DISTURBED
    above = trait_at(terrain, x, y + 1, z)
    at_top = above.fluid == 0 and above.boxes == 0
    if effect == BUBBLE_UP:
        item.vy = min(1.8, item.vy + 0.1) if at_top else min(0.7, item.vy + 0.06)
    elif effect == BUBBLE_DOWN:
        item.vy = max(-0.9 if at_top else -0.3, item.vy - 0.03)
    return DISTURBED


@inlined
def cells_of_hoppers(item: Record) -> tuple[range, range, range]:
    """The cells from which a hopper might reach the item."""
    box = box_at(item.x, item.y, item.z, 0.0)
    return (
        range(floor(box[0]), ceil(box[3])),
        range(floor(box[1]) - 1, ceil(box[4] - BOWL_HEIGHT)),
        range(floor(box[2]), ceil(box[5])),
    )


@helper
def over_hopper(terrain: Terrain, item: Record) -> bool:
    xs, ys, zs = cells_of_hoppers(item)
    for x in xs:
        for y in ys:
            for z in zs:
                if trait_at(terrain, x, y, z).effect == HOPPER:
                    return True
    return False
