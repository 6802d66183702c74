"""A small map of a farm, from above and from the side."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from clumpsim.core.geometry import Box, Cell

WIDTH = 260  # of a view, in pixels
_HEIGHT_MAX = 130
_BLOCK_MAX = 14
_MARK_MIN = 5  # an entry or an end is no smaller than this, however large the farm
# In the order of painting.
PART_TITLES = {
    "stream": "stream",
    "track": "track",
    "hopper": "hopper",
    "machine": "machine",
    "dropper": "dropper",
    "storage": "storage",
    "collector": "open hopper",
    "filter": "filter",
    "cart": "minecart",
}


class Rectangle(NamedTuple):
    x: float
    y: float
    width: float
    height: float


class Drawing(NamedTuple):
    caption: str
    height: float
    paths: dict[str, str]  # by the kind of part
    entries: list[Rectangle]
    ends: list[Rectangle]


def draw_map(
    parts: Mapping[str, Sequence[Cell]], entries: Sequence[Box], ends: Sequence[Cell]
) -> list[Drawing]:
    """North is at the top. The side that is shown is the longer one."""
    end_boxes = [(x, y, z, x + 1, y + 1, z + 1) for x, y, z in ends]
    cells = [cell for own in parts.values() for cell in own] + list(ends)
    points = [*cells, *((x + 1, y + 1, z + 1) for x, y, z in cells)]
    corners = [*points, *(box[:3] for box in entries), *(box[3:] for box in entries)]
    spans = [(min(axis) - 1, max(axis) + 1) for axis in zip(*corners, strict=True)]
    along = 0 if spans[0][1] - spans[0][0] >= spans[2][1] - spans[2][0] else 2
    views = (
        _Projection("from above, north at the top", 0, 2, spans),
        _Projection(f"from the {'west' if along else 'south'}", along, 1, spans),
    )
    return [
        Drawing(
            view.caption,
            view.height,
            {kind: view.path(parts[kind]) for kind in PART_TITLES if kind in parts},
            list(map(view.mark, entries)),
            list(map(view.mark, end_boxes)),
        )
        for view in views
    ]


class _Projection:
    def __init__(
        self, caption: str, across: int, down: int, spans: Sequence[tuple[float, float]]
    ) -> None:
        self.caption, self._across, self._down = caption, across, down
        (left, right), (self._low, self._high) = spans[across], spans[down]
        depth = self._high - self._low
        self._scale = min(WIDTH / (right - left), _HEIGHT_MAX / depth, _BLOCK_MAX)
        self._left = (left + right - WIDTH / self._scale) / 2
        self.height = round(max(depth * self._scale, 2 * _MARK_MIN), 1)

    def path(self, cells: Iterable[Cell]) -> str:
        rectangles = (self._rectangle(*run) for run in self._runs(cells))
        return "".join(f"M{x} {y}h{w}v{h}h-{w}z" for x, y, w, h in rectangles)

    def mark(self, box: Box) -> Rectangle:
        sides = box[self._across :: 3], box[self._down :: 3]
        x, y, width, height = self._rectangle(*sides[0], *sides[1])
        wide, high = max(width, _MARK_MIN), max(height, _MARK_MIN)
        left, top = x - (wide - width) / 2, y - (high - height) / 2
        return Rectangle(round(left, 1), round(top, 1), wide, high)

    def _runs(self, cells: Iterable[Cell]) -> Iterator[tuple[int, int, int, int]]:
        """Cells that follow each other in a row are one rectangle."""
        shown = sorted({(cell[self._down], cell[self._across]) for cell in cells})
        for (row, _), run in groupby(enumerate(shown), lambda one: (one[1][0], one[1][1] - one[0])):
            columns = [column for _, (_, column) in run]
            yield columns[0], columns[-1] + 1, row, row + 1

    def _rectangle(self, left: float, right: float, low: float, high: float) -> Rectangle:
        top = self._high - high if self._down == 1 else low - self._low
        sides = left - self._left, top, right - left, high - low
        return Rectangle(*(round(self._scale * side, 1) for side in sides))
