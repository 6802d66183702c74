"""Feeds: items offered to a container at a stated rate, as by a hopper above it."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import astuple
from math import ceil
from typing import Annotated, Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import UP, Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.schema import keys, list_of, number, require, row
from clumpsim.core.text import spell_place
from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.block_entities.supply import MIX_MAX, SUPPLY, Supply
from clumpsim.engine.block_entities.transfer import insert_one
from clumpsim.engine.clock import NEVER
from clumpsim.engine.counters import FED, note_arrival
from clumpsim.engine.ledger import book_spawned
from clumpsim.engine.level import Level
from clumpsim.engine.rng import draw
from clumpsim.engine.stored_types import CELL, ITEM_KIND, TICK, TOTAL
from clumpsim.engine.system import OccasionalSystem
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array, kernel, record

FEEDS_MAX = 1000
PER_HOUR_MIN, PER_HOUR_MAX = 0.001, 64 * TICKS_PER_HOUR
GROUP = 16  # at random times, so many offers together take as long as they would evenly
_FIRST_STREAM = -100_000  # of draws, below those of the drop sources; a feed has two
_WEIGHT_MIN = 2.0**-20

FEED = record(
    due="i8",
    per_hour="f8",
    start="i8",
    offered="i8",
    accepted="i8",
    refused_at="i8",  # the first tick in which an item did not fit, or 0
    run="i8",
    limit="i8",
    x="i4",
    y="i4",
    z="i4",
    first="i4",  # its part of `Feeds.mixes`
    end="i4",
    at_random="?",
)
MIX_ENTRY = record(weights="f8", accepted="i8", kind="i4")  # its weight and those before it

_PER_HOUR = number(PER_HOUR_MIN, PER_HOUR_MAX)
# The kind, per_hour, the cell, the first tick, and how many were offered and accepted.
_PLAIN_FEED = row(ITEM_KIND, _PER_HOUR, CELL, TICK, TOTAL, TOTAL)
_ANY_FEED = keys(
    {
        "supply": SUPPLY,
        "per_hour": _PER_HOUR,
        "at": CELL,
        "start": TICK,
        "offered": TOTAL,
        "accepted": list_of(TOTAL, MIX_MAX),
    }
)


class Feeds(OccasionalSystem):
    """What does not fit is never spawned. Each feed has draws of its own, so runs that differ in
    their rules see the very same offers."""

    level: Level
    rows: Annotated[Array, FEED]
    mixes: Annotated[Array, MIX_ENTRY]

    name, phase = "feeds", "sources"
    schema = list_of(_PLAIN_FEED | _ANY_FEED, FEEDS_MAX)

    def __init__(self, level: Level) -> None:
        self.level, self.work = level, offer_what_is_due.slot
        self._of_cleared = Counter[str]()
        self._remove_all()

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, supply: Supply | Kind, per_hour: float, cell: Cell) -> None:
        if len(self.rows) >= FEEDS_MAX:
            raise InputError(f"a world has at most {FEEDS_MAX:,} feeds")
        if not PER_HOUR_MIN <= per_hour <= PER_HOUR_MAX:
            raise InputError(
                f"a feed offers {PER_HOUR_MIN} to {PER_HOUR_MAX:,} items an hour, not {per_hour}"
            )
        if not self.level.terrain.traits["slots"][self.level.terrain.get(*cell)]:
            raise InputError(f"a feed needs a container, and there is none at {spell_place(cell)}")
        supply = Supply.of(supply) if isinstance(supply, Kind) else supply
        self._append(supply, per_hour, cell, self.level.clock.now, 0, [0] * len(supply.mix))

    def remove(self, index: int) -> None:
        """The later ones get other draws, and wait a little if that would make them overdue."""
        before, kept = self.accepted(), self.state()
        refused_at = np.delete(self.rows["refused_at"], index)
        del kept[index]
        self._replace_all(kept)
        overdue = np.maximum(self.level.clock.now + 1 - self.rows["due"], 0)
        self.rows["start"] += overdue
        self.rows["due"] += overdue
        self.rows["refused_at"], self.due = refused_at, int(self.rows["due"].min(initial=NEVER))
        self._of_cleared += before - self.accepted()

    def clear(self) -> None:
        self._of_cleared = self.accepted()
        self._remove_all()

    def _remove_all(self) -> None:
        self.rows, self.mixes, self.due = np.zeros(0, FEED), np.zeros(0, MIX_ENTRY), NEVER
        self.supplies: list[Supply] = []

    def families(self) -> Collection[str]:
        return ("containers", "feeds") if len(self.rows) else ()

    def read(self) -> list[dict[str, Any]]:
        readings = []
        for feed, supply in zip(self.rows, self.supplies, strict=True):
            kinds, mix = self.level.kinds, self.mixes[feed["first"] : feed["end"]]
            accepted = kinds.sums(mix["kind"], mix["accepted"])
            reading: dict[str, Any] = {"item": supply.items, "pos": _cell_of(feed)}
            reading |= {"offered": int(feed["offered"]), "accepted": int(feed["accepted"])}
            if len(supply.mix) > 1:
                reading["by_item"] = dict(sorted(kinds.by_item(accepted).items()))
            if inside := kinds.contents_by_item(accepted):
                reading["in_boxes"] = dict(sorted(inside.items()))
            readings.append(reading)
        return readings

    def accepted(self) -> Counter[str]:
        """From all feeds together, also cleared ones, with what boxes hold."""
        by_kind = self.level.kinds.sums(self.mixes["kind"], self.mixes["accepted"])
        return self._of_cleared + self.level.kinds.by_item_with_contents(by_kind)

    def state(self) -> list[Any]:
        return [self._state_of(*both) for both in zip(self.rows, self.supplies, strict=True)]

    def restore(self, state: list[Any]) -> None:
        self._replace_all(state)
        require(self.due > self.level.clock.now, "its feeds are overdue")

    def _replace_all(self, state: list[Any]) -> None:
        self._remove_all()
        for feed in state:
            if isinstance(feed, Mapping):
                supply, accepted = Supply.restore(feed["supply"]), feed["accepted"]
                rest = [feed[key] for key in ("per_hour", "at", "start", "offered")]
            else:
                supply, rest, accepted = Supply.of(Kind(*feed[0])), feed[1:5], feed[5:]
            require(len(accepted) == len(supply.mix), "a feed's totals do not match its mix")
            require(sum(accepted) <= rest[-1] < 2**53, "a feed's totals are impossible")
            per_hour, cell, start, offered = rest
            self._append(supply, per_hour, cell, start, offered, accepted)

    def _append(
        self,
        supply: Supply,
        per_hour: float,
        cell: Cell,
        start: int,
        offered: int,
        accepted: Sequence[int],
    ) -> None:
        mix, feed = np.zeros(len(supply.mix), MIX_ENTRY), np.zeros(1, FEED)
        mix["weights"] = np.cumsum([weight for _, weight in supply.mix])
        mix["kind"] = [self.level.kinds.pin(kind.untargeted) for kind, _ in supply.mix]
        mix["accepted"], feed["accepted"], feed["offered"] = accepted, sum(accepted), offered
        feed["per_hour"], feed["start"], (feed["x"], feed["y"], feed["z"]) = per_hour, start, cell
        feed["run"], feed["limit"] = supply.run, supply.limit or NEVER
        feed["first"], feed["end"] = len(self.mixes), len(self.mixes) + len(mix)
        feed["at_random"] = supply.at_random
        self.rows = np.concatenate([self.rows, feed], dtype=FEED)
        self.mixes = np.concatenate([self.mixes, mix], dtype=MIX_ENTRY)
        self.supplies.append(supply)
        self.due = min(self.due, schedule_offer(self, len(self.rows) - 1))

    def _state_of(self, feed: Any, supply: Supply) -> Any:
        per_hour, start, offered = feed[["per_hour", "start", "offered"]].item()
        accepted = self.mixes["accepted"][feed["first"] : feed["end"]].tolist()
        if kind := supply.plain_kind:
            return astuple(kind.untargeted), per_hour, _cell_of(feed), start, offered, *accepted
        return {
            "supply": supply.state(),
            "per_hour": per_hour,
            "at": _cell_of(feed),
            "start": start,
            "offered": offered,
            "accepted": accepted,
        }


def _cell_of(feed: Any) -> list[int]:
    return list(feed[["x", "y", "z"]].item())


@kernel("feeds", fixed=True)
def schedule_offer(feeds: Feeds, index: int) -> int:
    feed = feeds.rows[index]
    shares = feed.offered + 1.0  # of time, each as long as an offer takes on average
    if feed.at_random:
        # The cube of a draw varies about as much as the pauses between independent events.
        first, before, total = feed.offered - feed.offered % GROUP, 0.0, 0.0
        for offer in range(first, first + GROUP):
            chance = draw(feeds.level.params.seed, _FIRST_STREAM - 2 * index, offer)
            total += chance * chance * chance + _WEIGHT_MIN
            before = total if offer <= feed.offered else before
        shares = first + GROUP * (before / total)
    feed.due = NEVER
    if feed.accepted < feed.limit:
        feed.due = feed.start + ceil(min(shares * TICKS_PER_HOUR / feed.per_hour, NEVER))
    return int(feed.due)


@kernel("feeds")
def offer_what_is_due(feeds: Feeds, now: int) -> int:
    level, mixes, changed = feeds.level, feeds.mixes, False
    feeds.due = NEVER
    for index in range(len(feeds.rows)):
        feed = feeds.rows[index]
        while feed.due <= now:
            entry, last = int(feed.first), feed.end - 1
            if entry < last:
                stream, turn = _FIRST_STREAM - 2 * index - 1, feed.offered // feed.run
                drawn = draw(level.params.seed, stream, turn) * mixes[last].weights
                while entry < last and mixes[entry].weights <= drawn:
                    entry += 1
            kind, row = (
                mixes[entry].kind,
                block_entity_at(level.block_entities, feed.x, feed.y, feed.z),
            )
            is_there = row != NONE and level.block_entities.rows[row].inventory != NONE
            if is_there and insert_one(level, row, UP, kind):
                book_spawned(level.ledger, kind, 1)
                if level.counters.watched:
                    note_arrival(level.counters, FED, kind, 1)
                feed.accepted += 1
                mixes[entry].accepted += 1
                changed = True
            elif not feed.refused_at:
                feed.refused_at = now
            feed.offered += 1
            level.clock.work += 1
            schedule_offer(feeds, index)
        feeds.due = min(feeds.due, feed.due)
    return now + 1 if changed else feeds.due
