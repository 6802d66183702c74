"""The boxes in which to drop items, for a farm's entries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from clumpsim.core.geometry import Box
from clumpsim.inspection.farms.entries import FarmEntry

BOXES_MAX = 8

_RIM = 1.25  # a dropped item hops about so far, and should not leave a floor that has no walls
_SPOT = 0.5  # the least width of a box
_SHARE_MIN = 0.25  # of the largest patch; the inflow is shared evenly among the boxes

Patch = tuple[range, range]  # x and z


def drop_boxes(entries: Sequence[FarmEntry]) -> list[tuple[FarmEntry, Box]]:
    """Each with an entry in its middle. The largest floors come first; streams keep their order."""
    levels = defaultdict[float, dict[tuple[int, int], FarmEntry]](dict)
    for one in entries:
        levels[one.height][one.cell[0], one.cell[2]] = one
    order = {one: number for number, one in enumerate(entries)}
    patches = [
        (len(xs) * len(zs), level[xs[len(xs) // 2], zs[len(zs) // 2]], xs, zs)
        for level in levels.values()
        for xs, zs in _patches(set(level))
    ]
    patches.sort(key=lambda patch: (-patch[0], order[patch[1]]))
    found = []
    for size, middle, xs, zs in patches[:BOXES_MAX]:
        if size >= _SHARE_MIN * patches[0][0]:
            (west, east), (north, south) = _inset(xs), _inset(zs)
            y = float(middle.height)
            found.append((middle, (west, y, north, east, y, south)))
    return found


def _patches(columns: set[tuple[int, int]]) -> Iterator[Patch]:
    """Rectangles that cover these columns once."""
    for x, z in sorted(columns):
        if (x, z) in columns:
            east, south = x + 1, z + 1
            while (x, south) in columns:
                south += 1
            while all((east, row) in columns for row in range(z, south)):
                east += 1
            columns.difference_update(product(range(x, east), range(z, south)))
            yield range(x, east), range(z, south)


def _inset(span: range) -> tuple[float, float]:
    rim = min(_RIM, (len(span) - _SPOT) / 2)
    return span.start + rim, span.stop - rim
