"""Counters: hoppers that face wool, as in the Carpet mod, and those attached to a container."""

from collections import Counter
from typing import Any

import numpy as np

from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.geometry import Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.schema import keys, list_of, map_of, one_of, row
from clumpsim.engine.clock import Clock
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.stored_types import TICK, TOTAL, XYZ
from clumpsim.gamedata.traits import COLOURS
from clumpsim.jit import Shared, inlined

COUNTED = keys(
    {
        "ever": map_of(TOTAL),
        "shown": keys({}, dict.fromkeys(COLOURS, map_of(TOTAL))),
        "reset_at": keys(dict.fromkeys(COLOURS, TICK)),
    }
)
ATTACHED_COUNTERS = list_of(row(*XYZ, one_of(*COLOURS)), len(COLOURS))


class Counters(Shared):
    """What each colour has counted, and what was stored away.

    What wool takes, or does not fit in storage that never fills, leaves the world and stays
    booked as stored. `total` and `by_item` give those items.
    """

    kinds: Kinds
    changed: bool  # since the last fold

    def __init__(self, clock: Clock, kinds: Kinds) -> None:
        self._clock, self.kinds = clock, kinds
        self.attached: dict[Cell, str] = {}  # a counter counts at whatever container is in its cell
        self._stored_away: Counter[str] = Counter()
        self._running: Counter[str] = Counter()
        self._since_reset: dict[str, Counter[str]] = {}
        self._reset_at = dict.fromkeys(COLOURS, 0)

    def total(self) -> int:
        self.fold()
        return self._stored_away.total()

    def by_item(self) -> Counter[str]:
        self.fold()
        return self._stored_away.copy()

    def running_totals(self) -> dict[str, int]:
        """By colour, since this world was made or restored. A reset does not change them."""
        self.fold()
        return dict(self._running)

    def read(self) -> dict[str, dict[str, Any]]:
        """Each counter since tick 0 or its last reset."""
        self.fold()
        readings = {}
        for colour, counted in sorted(self._since_reset.items()):
            ticks = self._clock.now - self._reset_at[colour]
            readings[colour] = {
                "items": counted.total(),
                "per_hour": round(counted.total() * TICKS_PER_HOUR / max(ticks, 1), 1),
                "by_item": dict(sorted(counted.items())),
            }
        return readings

    def reset(self, colour: str | None = None) -> None:
        if colour is not None and colour not in COLOURS:
            raise InputError(f"unknown colour {colour}{suggestion(colour, COLOURS)}")
        self.fold()
        for each in COLOURS if colour is None else (colour,):
            self._since_reset.pop(each, None)
            self._reset_at[each] = self._clock.now

    def fold(self) -> None:
        """Move what kernels have counted by kind number to item ids."""
        if not self.changed:
            return
        counted, stored_away = self.kinds.table["counted"], self.kinds.table["stored_away"]
        for index in np.flatnonzero(counted.any(axis=0)):
            taken = Counter(self.kinds.by_item(counted[:, index]))
            self._running[COLOURS[index]] += taken.total()
            self._since_reset.setdefault(COLOURS[index], Counter()).update(taken)
        self._stored_away.update(self.kinds.by_item_with_contents(stored_away))
        counted[...] = stored_away[...] = 0
        self.changed = False

    def state(self) -> dict[str, Any]:
        self.fold()
        shown = {colour: dict(items) for colour, items in self._since_reset.items()}
        return {"ever": dict(self._stored_away), "shown": shown, "reset_at": self._reset_at.copy()}

    def restore(self, state: dict[str, Any]) -> None:
        self._stored_away = Counter(state["ever"])
        self._since_reset = {colour: Counter(items) for colour, items in state["shown"].items()}
        self._reset_at = dict(state["reset_at"])


@inlined
def count_items(counters: Counters, colour: int, kind: int, items: int) -> None:
    """`colour` is 1 + an index into COLOURS, or 0 for no counter."""
    if colour:
        counters.kinds.table[kind].counted[colour - 1] += items
        counters.changed = True


@inlined
def store_away(counters: Counters, kind: int, items: int) -> None:
    counters.kinds.table[kind].stored_away += items
    counters.changed = True
