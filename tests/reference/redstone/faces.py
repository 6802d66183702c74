"""Which parts of a block's faces can hold something."""

from functools import cache
from itertools import pairwise, product

from tests.reference.geometry import UP, Box, X, Y, Z, axis_of

# Each is some rectangles, as ranges along the face's two axes, in sixteenths.
WHOLE = (((0, 16), (0, 16)),)
RIM = (((0, 2), (0, 16)), ((14, 16), (0, 16)), ((0, 16), (0, 2)), ((0, 16), (14, 16)))
CENTRE = (((7, 9), (7, 9)),)


def is_full(terrain, cell, side):
    return covers(_supporting_boxes(terrain, cell), side, WHOLE)


def has_rim(terrain, cell):
    return covers(_supporting_boxes(terrain, cell), UP, RIM)


def has_centre(terrain, cell):
    return covers(_supporting_boxes(terrain, cell), UP, CENTRE)


def collision_boxes(terrain, cell):
    return tuple(terrain.moving[cell].boxes if cell in terrain.moving else terrain[cell].boxes)


def _supporting_boxes(terrain, cell):
    if terrain[cell].tagged("leaves"):
        return ()
    if terrain[cell].name in ("soul_sand", "mud"):
        return (Box((0, 0, 0), (1, 1, 1)),)
    return collision_boxes(terrain, cell)


@cache
def covers(boxes, side, rectangles):
    """Whether points half a sixteenth apart, just inside that face, all lie in the boxes."""
    across = [axis for axis in (X, Y, Z) if axis != axis_of(side)]
    for rectangle in rectangles:
        grid = [[0.999 if sum(side) > 0 else 0.001]] * 3
        for axis, (start, end) in zip(across, rectangle, strict=True):
            grid[axis] = [(a + b) / 64 for a, b in pairwise(range(2 * start, 2 * end + 1))]
        for point in product(*grid):
            if not any(box.overlaps(Box(point, point)) for box in boxes):
                return False
    return True
