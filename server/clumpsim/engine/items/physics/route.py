"""The cells that a move touches, in the order in which it reaches them.

A move has a leg along each axis: y, then x and z in the order in which they were clipped. The
cells that are reached together form a stage. The first stage is the box at the start.
"""

from math import ceil, floor

import numpy as np

from clumpsim.core.geometry import Box, Cell, Vector
from clumpsim.engine.items.physics.shapes import EPSILON, box_at
from clumpsim.engine.items.records import DROP_STEPS, Z_FIRST, AwakeItems, Item, position_before
from clumpsim.jit import helper, inlined

CONTACT_MARGIN = float(np.float32(1e-5))
FINISHED = -1  # as a stage
Leg = Box  # the position at its start, then that at its end
# The lowest and the highest cell at the start, the same at the end, the legs' axes, the number of
# the first leg that has a length, and whether that one goes in the negative direction.
Route = tuple[Cell, Cell, Cell, Cell, Cell, int, bool]


@inlined
def start_of_contacts(item: Item, before: Vector) -> Vector:
    """An item that has only just landed touches once more the cells that it fell through."""
    if item.landing_drop and item.y == before[1]:
        return item.x, item.y + item.landing_drop / DROP_STEPS, item.z
    return before


@inlined
def move_in_turn(awake: AwakeItems, row: int) -> tuple[Vector, bool]:
    """For the serial pass: where an item's contacts started, and whether z came before x."""
    start = start_of_contacts(awake.items[row], position_before(awake, row))
    return start, awake.marks[row] & Z_FIRST != 0


@inlined
def _corners(x: float, y: float, z: float) -> tuple[Cell, Cell]:
    box = box_at(x, y, z, CONTACT_MARGIN)
    low = floor(box[0]), floor(box[1]), floor(box[2])
    return low, (ceil(box[3]) - 1, ceil(box[4]) - 1, ceil(box[5]) - 1)


@helper
def route_of(start: Vector, item: Item, z_first: bool) -> Route:
    end, axes = (item.x, item.y, item.z), (1, 2 if z_first else 0, 0 if z_first else 2)
    lead = 0 if end[1] != start[1] else 1 if end[axes[1]] != start[axes[1]] else 2
    if end[axes[lead]] == start[axes[lead]]:
        lead = 0
    low, high = _corners(start[0], start[1], start[2])
    last_low, last_high = _corners(end[0], end[1], end[2])
    return low, high, last_low, last_high, axes, lead, end[axes[lead]] < start[axes[lead]]


@inlined
def _with(cell: Cell, axis: int, value: int) -> Cell:
    x, y, z = cell
    return value if axis == 0 else x, value if axis == 1 else y, value if axis == 2 else z


@helper
def cell_on(route: Route, index: int) -> tuple[int, int, int, int, int]:
    """One of the touched cells: x, y, z, its stage or FINISHED, and the number of its leg."""
    low, high, last_low, last_high, axes, leg, backwards = route
    # A box spans one or two cells on an axis, so each axis takes at most one bit of the index.
    stage, bits = 0, high[0] - low[0] + high[1] - low[1] + high[2] - low[2]
    if index >> bits:
        index -= 1 << bits
        for leg in range(3):
            axis = axes[leg]
            ahead, behind = last_high[axis] - high[axis], low[axis] - last_low[axis]
            layers = max(ahead, behind, 0)
            bits -= high[axis] - low[axis]
            if index >> bits < layers:
                layer = 1 + (index >> bits)
                place = high[axis] + layer if ahead > 0 else low[axis] - layer
                low, high = _with(low, axis, place), _with(high, axis, place)
                stage += layer
                break
            index -= layers << bits
            stage += layers
            low, high = _with(low, axis, last_low[axis]), _with(high, axis, last_high[axis])
            bits += high[axis] - low[axis]
        else:
            return 0, 0, 0, FINISHED, 0
    along, cell = axes[leg], low
    for axis in (0 if along == 2 else 2, 2 if along == 2 else 0, 1):  # the innermost first
        width = high[axis] - low[axis]
        reverse = backwards & (axis == along)
        cell = _with(cell, axis, low[axis] + ((index ^ reverse) & width))
        index >>= width
    return cell[0], cell[1], cell[2], stage, leg


@inlined
def leg_of(start: Vector, item: Item, z_first: bool, number: int) -> Leg:
    x, z = start[0] if z_first else item.x, item.z if z_first else start[2]  # between the last two
    if number == 0:
        return start[0], start[1], start[2], start[0], item.y, start[2]
    if number == 1:
        return start[0], item.y, start[2], x, item.y, z
    return x, item.y, z, item.x, item.y, item.z


@helper
def swept_box(leg: Leg) -> Box:
    low = box_at(min(leg[0], leg[3]), min(leg[1], leg[4]), min(leg[2], leg[5]), EPSILON)
    high = box_at(max(leg[0], leg[3]), max(leg[1], leg[4]), max(leg[2], leg[5]), EPSILON)
    return low[0], low[1], low[2], high[3], high[4], high[5]
