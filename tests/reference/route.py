"""The cells that a move touches, in order."""

from typing import NamedTuple

from tests.reference.geometry import Box, X, Y, Z


class Leg(NamedTuple):
    axis: int
    start: tuple
    end: tuple

    @property
    def length(self):
        return self.end[self.axis] - self.start[self.axis]

    @property
    def swept(self):
        low, high = (box_at(corner) for corner in sorted((self.start, self.end)))
        return Box(low.low, high.high)


def box_at(position):
    return Box.standing(position, 0.125, 0.25)


def legs_between(start, end, axes):
    legs, here = [], start
    for axis in axes:
        there = tuple(end[each] if each == axis else here[each] for each in (X, Y, Z))
        if there != here:
            legs.append(Leg(axis, here, there))
        here = there
    return legs or [Leg(Y, end, end)]


def stages(legs, margin):
    """Each is a leg, and the cells that it is the first to reach, all at the same moment."""
    seen = set()
    for leg in legs:
        sign = -1 if leg.length < 0 else 1
        nesting = (Y, Z, X) if leg.axis == Z else (Y, X, Z)
        cells = sorted(
            set(leg.swept.shrunk(margin).cells()) - seen,
            key=lambda cell: [cell[a] * (sign if a == leg.axis else 1) for a in nesting],
        )
        seen.update(cells)
        at_start = box_at(leg.start).shrunk(margin).cells()
        yield leg, [cell for cell in cells if cell in at_start]
        entered = [cell for cell in cells if cell not in at_start]
        for layer in sorted({cell[leg.axis] for cell in entered}, reverse=sign < 0):
            yield leg, [cell for cell in entered if cell[leg.axis] == layer]
