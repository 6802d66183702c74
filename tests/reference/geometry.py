"""Cells, directions and boxes."""

import itertools
import math
from typing import NamedTuple

from tests.reference.arithmetic import minus, plus

X, Y, Z = 0, 1, 2
DOWN, UP = (0, -1, 0), (0, 1, 0)
NORTH, SOUTH, WEST, EAST = (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0)
FACINGS = {"down": DOWN, "up": UP, "north": NORTH, "south": SOUTH, "west": WEST, "east": EAST}
CLOCKWISE = (NORTH, EAST, SOUTH, WEST)


def cell_of(point):
    return (math.floor(point[X]), math.floor(point[Y]), math.floor(point[Z]))


def cells_between(low, high):
    """Corners inclusive; x outermost, then y, then z."""
    return itertools.product(*(range(a, b + 1) for a, b in zip(low, high, strict=True)))


def axis_of(direction):
    return next(axis for axis in (X, Y, Z) if direction[axis])


def opposite(direction):
    return minus((0, 0, 0), direction)


class Box(NamedTuple):
    low: tuple
    high: tuple

    @classmethod
    def standing(cls, position, half_width, height):
        x, y, z = position
        return cls(
            (x - half_width, y, z - half_width), (x + half_width, y + height, z + half_width)
        )

    def moved(self, step):
        return Box(plus(self.low, step), plus(self.high, step))

    def grown(self, margins):
        return Box(minus(self.low, margins), plus(self.high, margins))

    def shrunk(self, margin):
        return self.grown((-margin, -margin, -margin))

    def stretched(self, step):
        return Box(
            plus(self.low, [min(part, 0.0) for part in step]),
            plus(self.high, [max(part, 0.0) for part in step]),
        )

    def overlaps(self, other, axes=(X, Y, Z)):
        """Boxes that only touch do not overlap."""
        for axis in axes:
            if self.low[axis] >= other.high[axis] or other.low[axis] >= self.high[axis]:
                return False
        return True

    def cells(self):
        return list(cells_between(cell_of(self.low), [math.ceil(part) - 1 for part in self.high]))

    def cuts(self, start, end):
        """Whether some part of the segment lies inside."""
        enter, leave = 0.0, 1.0
        for low, high, origin, run in zip(*self, start, minus(end, start), strict=True):
            if run:
                near, far = sorted(((low - origin) / run, (high - origin) / run))
                enter, leave = max(enter, near), min(leave, far)
            elif not low <= origin < high:  # so nothing slips along the seam between two blocks
                return False
        return enter < leave
