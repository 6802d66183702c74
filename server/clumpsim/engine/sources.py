"""Sources: a farm's output, dropped in a box at a stated rate."""

import heapq
import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any

from clumpsim.engine.chance import draw
from clumpsim.engine.drops import PICKUP_DELAY, check_inside, pop_motion, release
from clumpsim.errors import InputError
from clumpsim.gamedata.items import Kind
from clumpsim.limits import BORDER, COUNT_MAX, ENTITY_Y_LIMIT, TICKS_PER_HOUR

if TYPE_CHECKING:
    from clumpsim.engine.world import World

SOURCES_MAX = 10_000
PER_HOUR_MIN = 0.001
DROPS_PER_HOUR_MAX = 1000 * TICKS_PER_HOUR  # entities, from all sources together
_DRAWS_PER_DROP = 6  # its time, its place and its sideways speed


@dataclass
class Source:
    kind: Kind
    per_hour: float
    low: Sequence[float]
    high: Sequence[float]
    count: int
    start: int
    dropped: int = 0


class Sources:
    """Time is cut into equal shares, one a drop, and each drop falls at random in its share.

    So the total never strays from the rate by more than one drop. Each source has its own stream
    of draws: runs that differ in their rules see the very same drops.
    """

    def __init__(self, world: "World") -> None:
        self._world = world
        self.restore([])

    def add(
        self,
        kind: Kind,
        per_hour: float,
        low: Sequence[float],
        high: Sequence[float],
        count: int = 1,
    ) -> None:
        """`per_hour` counts items; each drop is one entity of `count`."""
        if len(self._sources) >= SOURCES_MAX:
            raise InputError(f"a world has at most {SOURCES_MAX:,} sources")
        if not isinstance(count, int) or not 1 <= count <= COUNT_MAX:
            raise InputError(f"a drop's count is a whole number from 1 to {COUNT_MAX}, not {count}")
        if not per_hour >= PER_HOUR_MIN:
            raise InputError(f"per_hour must be at least {PER_HOUR_MIN}, not {per_hour}")
        if per_hour > (DROPS_PER_HOUR_MAX - self._drops_per_hour) * count:
            raise InputError(
                f"all sources together drop at most {DROPS_PER_HOUR_MAX:,} entities an hour; "
                "lower per_hour or raise count"
            )
        for corner in (low, high):
            _check_corner(corner)
        least = [min(pair) + 0.0 for pair in zip(low, high, strict=True)]
        most = [max(pair) + 0.0 for pair in zip(low, high, strict=True)]
        check_inside(self._world, least, most)
        self._enlist(Source(kind, float(per_hour), least, most, count, self._world.now))

    def tick(self) -> None:
        while self._queue and self._queue[0][0] <= self._world.now:
            index = self._queue[0][1]
            self._drop(index)
            heapq.heapreplace(self._queue, (self._due(index), index))

    def next_due(self) -> int | None:
        return self._queue[0][0] if self._queue else None

    def state(self) -> list[Any]:
        return [astuple(source) for source in self._sources]

    def restore(self, state: list[Any]) -> None:
        self._sources: list[Source] = []
        self._queue: list[tuple[int, int]] = []  # a heap of due tick and index
        self._drops_per_hour = 0.0
        for kind, *rest in state:
            self._enlist(Source(Kind(*kind), *rest))

    def _enlist(self, source: Source) -> None:
        index = len(self._sources)
        self._sources.append(source)
        self._drops_per_hour += source.per_hour / source.count
        heapq.heappush(self._queue, (self._due(index), index))

    def _draw(self, index: int, purpose: int) -> float:
        first = self._sources[index].dropped * _DRAWS_PER_DROP
        return draw(self._world.seed, -1 - index, first + purpose)

    def _due(self, index: int) -> int:
        source = self._sources[index]
        share = TICKS_PER_HOUR * source.count / source.per_hour
        return source.start + 1 + math.floor((source.dropped + self._draw(index, 0)) * share)

    def _drop(self, index: int) -> None:
        source = self._sources[index]
        x, y, z = (
            source.low[axis] + (source.high[axis] - source.low[axis]) * self._draw(index, 1 + axis)
            for axis in range(3)
        )
        motion = pop_motion(self._draw(index, 4), self._draw(index, 5))
        release(self._world, source.kind, source.count, (x, y, z), motion, PICKUP_DELAY, False)
        source.dropped += 1


def _check_corner(corner: Sequence[float]) -> None:
    if len(corner) != 3:
        raise InputError(f"a corner of a source's box is x, y and z, not {len(corner)} numbers")
    for axis, value, limit in zip("xyz", corner, (BORDER, ENTITY_Y_LIMIT, BORDER), strict=True):
        if not abs(value) <= limit:
            raise InputError(f"{axis} of a source's box must be within ±{limit:,}, not {value}")
