"""Drop sources: a farm's output, dropped in a box at a stated rate."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple
from math import floor
from typing import Annotated, Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.limits import BORDER, COUNT_MAX, ENTITY_Y_LIMIT, TICKS_PER_HOUR
from clumpsim.core.rng import draws
from clumpsim.core.schema import list_of, number, require, row
from clumpsim.engine.arrays import enlarged
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.drops import PICKUP_DELAY, pop_motion
from clumpsim.engine.items.spawn import Spawner, drop_item
from clumpsim.engine.rng import draw
from clumpsim.engine.stored_types import COUNT, ITEM_KIND, PLACE, TICK, TOTAL
from clumpsim.engine.system import System
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array, Kernel, Record, inlined, kernel, record

SOURCES_MAX = 10_000
PER_HOUR_MIN = 0.001
DROPS_PER_HOUR_MAX = 1000 * TICKS_PER_HOUR  # entities, from all sources together
_DRAWS_PER_DROP = 6  # its time, its place and its sideways speed

DROP_SOURCE = record(
    due="i8",
    per_hour="f8",
    low=("f8", 3),
    high=("f8", 3),
    count="i8",
    start="i8",
    dropped="i8",
    kind="i4",
)


class DropSources(System):
    """Time is cut into equal shares, one a drop, and each drop falls at random in its share.

    So the total never strays from the rate by more than one drop. Each source has its own stream
    of draws: runs that differ in their rules see the very same drops.
    """

    spawner: Spawner
    rows: Annotated[Array, DROP_SOURCE]
    count: int

    name, phase = "sources", "sources"
    # The kind, per_hour, the box's corners, a drop's count, the first tick and the drops so far.
    schema = list_of(
        row(ITEM_KIND, number(PER_HOUR_MIN, 2.0**63), PLACE, PLACE, COUNT, TICK, TOTAL), SOURCES_MAX
    )

    def __init__(self, spawner: Spawner) -> None:
        self.spawner = spawner
        self.of_removed = Counter[str]()  # what they had dropped; no part of a snapshot
        self._remove_all()

    def kernel(self) -> Kernel[..., int]:
        return drop_what_is_due

    def add(
        self,
        kind: Kind,
        per_hour: float,
        low: Sequence[float],
        high: Sequence[float],
        count: int = 1,
    ) -> None:
        """`per_hour` counts items; each drop is one entity of `count`."""
        if self.count >= SOURCES_MAX:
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
        self.spawner.terrain.check_box_inside(least, most)
        self._append(kind, per_hour, least, most, count, self.spawner.items.clock.now, 0)

    def remove(self, index: int) -> None:
        """The later ones get other draws, and wait a little if that would make them overdue."""
        before, kept = self.dropped(), self.state()
        del kept[index]
        self._replace_all(kept)
        rows = self.rows[: self.count]
        overdue = np.maximum(self.spawner.items.clock.now + 1 - rows["due"], 0)
        rows["start"] += overdue
        rows["due"] += overdue
        self.due = int(rows["due"].min(initial=NEVER))
        self.of_removed += before - self.dropped()

    def clear(self) -> None:
        self.of_removed = self.dropped()
        self._remove_all()

    def dropped(self) -> Counter[str]:
        """By all sources together, also removed ones, with what boxes hold."""
        rows, kinds = self.rows[: self.count], self.spawner.kinds
        totals = kinds.sums(rows["kind"], rows["dropped"] * rows["count"])
        return self.of_removed + kinds.by_item_with_contents(totals)

    def ticks_of_drops(self, index: int, drops: int) -> Array:
        """When one source made its first so many, as `schedule_drop` had it."""
        source, numbers = self.rows[index], np.arange(drops, dtype=np.uint64)
        chances = draws(self.spawner.items.params.seed, -1 - index, numbers * _DRAWS_PER_DROP)
        share = TICKS_PER_HOUR * int(source["count"]) / source["per_hour"]
        return np.asarray(source["start"] + 1 + np.floor((numbers + chances) * share), np.int64)

    def state(self) -> list[Any]:
        kinds = self.spawner.kinds
        return [
            (astuple(kinds[kind]), per_hour, low.tolist(), high.tolist(), *numbers)
            for _, per_hour, low, high, *numbers, kind in self.rows[: self.count].tolist()
        ]

    def restore(self, state: list[Any]) -> None:
        self._replace_all(state)
        require(self.due > self.spawner.items.clock.now, "its sources are overdue")
        require(self._drops_per_hour <= DROPS_PER_HOUR_MAX + 1, "its sources drop too much")

    def _remove_all(self) -> None:
        self.rows, self.count, self.due = np.zeros(8, DROP_SOURCE), 0, NEVER
        self._drops_per_hour = 0.0

    def _replace_all(self, state: list[Any]) -> None:
        self._remove_all()
        for kind, *rest in state:
            self._append(Kind(*kind), *rest)

    def _append(
        self,
        kind: Kind,
        per_hour: float,
        low: Sequence[float],
        high: Sequence[float],
        count: int,
        start: int,
        dropped: int,
    ) -> None:
        if self.count == len(self.rows):
            self.rows = enlarged(self.rows, 2 * self.count)
        number = self.spawner.kinds.pin(kind)
        self.rows[self.count] = (0, per_hour, low, high, count, start, dropped, number)
        self.due = min(self.due, schedule_drop(self, self.count))
        self.count += 1
        self._drops_per_hour += per_hour / count


def _check_corner(corner: Sequence[float]) -> None:
    if len(corner) != 3:
        raise InputError(f"a corner of a source's box is x, y and z, not {len(corner)} numbers")
    for axis, value, limit in zip("xyz", corner, (BORDER, ENTITY_Y_LIMIT, BORDER), strict=True):
        if not abs(value) <= limit:
            raise InputError(f"{axis} of a source's box must be within ±{limit:,}, not {value}")


@inlined
def _draw(sources: DropSources, index: int, purpose: int) -> float:
    first = sources.rows[index].dropped * _DRAWS_PER_DROP
    return draw(sources.spawner.items.params.seed, -1 - index, first + purpose)


@inlined
def _along(source: Record, axis: int, share: float) -> float:
    return float(source.low[axis] + (source.high[axis] - source.low[axis]) * share)


@kernel("items")
def schedule_drop(sources: DropSources, index: int) -> int:
    source = sources.rows[index]
    share = TICKS_PER_HOUR * source.count / source.per_hour
    ticks = min((source.dropped + _draw(sources, index, 0)) * share, NEVER)
    source.due = source.start + 1 + floor(ticks)
    return int(source.due)


@kernel("items")
def drop_what_is_due(sources: DropSources, now: int) -> int:
    if sources.due > now:
        return sources.due
    sources.due = NEVER
    for index in range(sources.count):
        source = sources.rows[index]
        while source.due <= now:
            pos = (
                _along(source, 0, _draw(sources, index, 1)),
                _along(source, 1, _draw(sources, index, 2)),
                _along(source, 2, _draw(sources, index, 3)),
            )
            motion = pop_motion(_draw(sources, index, 4), _draw(sources, index, 5))
            drop_item(sources.spawner, source.kind, source.count, pos, motion, PICKUP_DELAY, False)
            source.dropped += 1
            schedule_drop(sources, index)
        sources.due = min(sources.due, source.due)
    return now + 1
