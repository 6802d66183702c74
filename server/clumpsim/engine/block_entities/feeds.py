"""Feeds: items offered to a container at a steady rate, as by a hopper above it."""

from collections.abc import Collection
from dataclasses import astuple, dataclass
from math import ceil
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import UP, Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.schema import list_of, number, require, row
from clumpsim.core.text import spell_place
from clumpsim.engine.block_entities.transfer import insert_one
from clumpsim.engine.clock import NEVER
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import CELL, ITEM_KIND, TICK, TOTAL
from clumpsim.engine.system import System
from clumpsim.gamedata.items import Kind

FEEDS_MAX = 1000
PER_HOUR_MIN, PER_HOUR_MAX = 0.001, 64 * TICKS_PER_HOUR


@dataclass
class _Feed:
    kind: Kind
    per_hour: float
    cell: Cell
    start: int
    offered: int = 0
    accepted: int = 0

    @property
    def due(self) -> int:
        return self.start + ceil((self.offered + 1) * TICKS_PER_HOUR / self.per_hour)


class Feeds(System):
    """What does not fit is never spawned."""

    name, phase = "feeds", "sources"
    schema = list_of(
        row(ITEM_KIND, number(PER_HOUR_MIN, PER_HOUR_MAX), CELL, TICK, TOTAL, TOTAL), FEEDS_MAX
    )

    def __init__(self, level: Level) -> None:
        self._level = level
        self.clear()

    def add(self, kind: Kind, per_hour: float, cell: Cell) -> None:
        if len(self._feeds) >= FEEDS_MAX:
            raise InputError(f"a world has at most {FEEDS_MAX:,} feeds")
        if not PER_HOUR_MIN <= per_hour <= PER_HOUR_MAX:
            raise InputError(
                f"a feed offers {PER_HOUR_MIN} to {PER_HOUR_MAX:,} items an hour, not {per_hour}"
            )
        if self._level.block_entities.contents(cell) is None:
            raise InputError(f"a feed needs a container, and there is none at {spell_place(cell)}")
        self._feeds.append(_Feed(kind.untargeted, float(per_hour), cell, self._level.clock.now))
        self.due = min(self.due, self._feeds[-1].due)

    def clear(self) -> None:
        self._feeds: list[_Feed] = []
        self.due = NEVER

    def tick(self) -> None:
        for feed in self._feeds:
            while feed.due <= self._level.clock.now:
                feed.offered += 1
                feed.accepted += self._offer(feed)
        self.due = min(feed.due for feed in self._feeds)

    def families(self) -> Collection[str]:
        return ("containers",) if self._feeds else ()

    def read(self) -> list[dict[str, Any]]:
        return [
            {"item": feed.kind.item, "pos": list(feed.cell)}
            | {"offered": feed.offered, "accepted": feed.accepted}
            for feed in self._feeds
        ]

    def state(self) -> list[Any]:
        return [astuple(feed) for feed in self._feeds]

    def restore(self, state: list[Any]) -> None:
        self._feeds = [
            _Feed(Kind(*kind), per_hour, (x, y, z), *counts)
            for kind, per_hour, (x, y, z), *counts in state
        ]
        self.due = min(NEVER, *(feed.due for feed in self._feeds))
        require(self.due > self._level.clock.now, "its feeds are overdue")

    def _offer(self, feed: _Feed) -> bool:
        level = self._level
        row = level.block_entities.row_at(feed.cell)
        if row is None or not level.terrain.traits["slots"][level.terrain.get(*feed.cell)]:
            return False
        if accepted := insert_one(level, row, UP, level.kinds.number(feed.kind)):
            level.ledger.book_stack("spawned", feed.kind, 1)
        return accepted
