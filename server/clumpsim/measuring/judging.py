"""From the readings of a window to the rates that last."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.text import counted, spell_place
from clumpsim.measuring.model import TOTAL, Backup, Flow, Rate
from clumpsim.measuring.piles import find_piles
from clumpsim.measuring.readings import Reading
from clumpsim.measuring.series import Series, lasting_change, steady_rate, trend
from clumpsim.measuring.stock import PASSING_ITEMS, Stock, filled_storage, rises
from clumpsim.scenario import Run
from clumpsim.scenario.counters import counter_cells

WINDOW_TICKS_MIN = 600
INFLOW_ITEMS_MIN = 12  # in a window
GROWTH_SHARE_MIN = 0.02  # of the inflow; stock that changes by less only fluctuates

_TOO_SHORT = "The run is too short to tell"
_NO_INFLOW = (
    "No new items arrive late in the run, so no rate can last. Add a farm's output with --drop."
)


def judge(run: Run, readings: Sequence[Reading], start: int) -> Flow:
    """Over the readings from the index `start` on. The last is of the world's present tick."""
    window = readings[start:]
    first, last = window[0].tick, window[-1].tick
    incomplete = {TOTAL: run.scenario.omissions.collection, **run.incomplete}
    counters = counter_cells(run.world)
    colours = sorted({*counters, *window[-1].counted})
    flow: Flow = {
        "window": [first, last],
        "inflow_per_hour": None,
        "rates": {
            where: {"per_hour": None, "why_none": None, "incomplete": incomplete.get(where)}
            for where in (TOTAL, *colours)
        },
        "backups": [],
        "destroyed_per_hour": 0.0,
        "full_storage": None,
        "too_short": True,
    }
    if last - first >= WINDOW_TICKS_MIN:
        _Judge(run, window, counters).fill_in(flow)
        flow["full_storage"] = flow["full_storage"] or filled_storage(run.world, readings)
    else:
        for rate in flow["rates"].values():
            rate["why_none"] = f"{_TOO_SHORT}: a rate needs {2 * WINDOW_TICKS_MIN:,} ticks or more."
    return flow


class _Judge:
    def __init__(
        self, run: Run, window: Sequence[Reading], counters: Mapping[str, list[Cell]]
    ) -> None:
        self._window, self._counters = window, counters
        self._stock = Stock(run.world, window)
        self._ticks = self._series(lambda reading: reading.tick)
        self._inflow = self._series(lambda reading: reading.ledger["spawned"])
        if not self._inflow[-1] - self._inflow[0]:  # a dropper may stand in for the farm
            self._inflow = self._series(lambda reading: reading.arrived)
        self._arrivals = int(self._inflow[-1] - self._inflow[0])
        self._noise = max(PASSING_ITEMS, GROWTH_SHARE_MIN * self._arrivals / 2)
        self._uncollected = self._series(lambda one: one.on_ground + one.ledger["despawned"])
        self._filling = self._stock.filling if self._grows(self._stock.filling) else []
        self._full = self._stock.first_full()
        self._on_their_way = False

    def fill_in(self, flow: Flow) -> None:
        enough = self._arrivals >= INFLOW_ITEMS_MIN
        inflow = steady_rate(self._ticks, self._inflow) if enough or not self._arrivals else None
        flow["inflow_per_hour"] = None if inflow is None else round(inflow, 1)
        destroyed = self._series(lambda reading: reading.ledger["destroyed"])
        if lasting_change(destroyed) > self._noise:
            flow["destroyed_per_hour"] = self._per_hour(destroyed)
        backups = filter(None, (self._backup_in_containers(), self._backup_on_ground()))
        flow["backups"] = sorted(backups, key=lambda backup: -backup["per_hour"])
        flow["full_storage"] = self._full
        doubt = self._doubt_about_all(inflow) if self._arrivals else _NO_INFLOW
        for where, rate in flow["rates"].items():
            self._rate(rate, where, doubt or self._doubt_about(where))
        lacking = any(rate["per_hour"] is None for rate in flow["rates"].values())
        flow["too_short"] = lacking and self._arrivals > 0

    def _rate(self, rate: Rate, where: str, doubt: str | None) -> None:
        if doubt is None:
            per_hour = steady_rate(self._ticks, self._delivered(where))
            if per_hour is not None:
                rate["per_hour"] = round(per_hour, 1)
                return
        rate["why_none"] = doubt or self._too_short("the rate is still changing")

    def _delivered(self, where: str) -> Series:
        if where != TOTAL:
            return self._series(lambda reading: reading.counted.get(where, 0))
        to_players = rises(self._series(lambda reading: reading.ledger["held"]))
        stored_away = self._series(lambda reading: reading.stored_away)
        return np.asarray(self._stock.gained_by_storage() + stored_away + to_players)

    def _backup_in_containers(self) -> Backup | None:
        if not self._filling:
            self._on_their_way |= bool(lasting_change(self._stock.in_buffers()) > self._noise)
            return None
        worst = self._filling[0]
        return {
            "place": "containers",
            "per_hour": self._per_hour(self._stock.held_in(self._filling)),
            "pos": list(worst),
            "block": self._stock.block_at(worst),
        }

    def _backup_on_ground(self) -> Backup | None:
        sights = [reading.items for reading in self._window if reading.items is not None]
        if not sights or lasting_change(self._uncollected) <= self._noise:
            return None
        piles = find_piles(sights[0], sights[-2], sights[-1])
        moving = self._window[-1].on_ground - self._window[0].on_ground - piles.growth
        if 2 * moving > self._uncollected[-1] - self._uncollected[0]:
            self._on_their_way = True
            return None
        per_hour = self._per_hour(self._uncollected)
        return {"place": "ground", "per_hour": per_hour, "pos": piles.pos, "block": None}

    def _doubt_about_all(self, inflow: float | None) -> str | None:
        if self._arrivals < INFLOW_ITEMS_MIN:
            arrivals = counted(self._arrivals, "new item")
            cause = f"it has only {arrivals} from tick {self._window[0].tick:,} on"
            return self._too_short(
                cause, self._window[-1].tick * INFLOW_ITEMS_MIN // self._arrivals
            )
        if inflow is None:
            return self._too_short("the inflow changes, or comes in too few batches")
        if self._on_their_way:
            return self._too_short("items are still on their way down the line")
        collected = self._series(lambda reading: reading.collected)
        surplus = -lasting_change(self._inflow - collected)
        if min(surplus, -lasting_change(self._uncollected)) > self._noise:
            return self._too_short("an old pile on the ground is still being cleared")
        if self._filling and self._stock.overflow_has_another_way():
            return self._still_filling(self._filling[0], ", and its overflow may take another line")
        return None

    def _doubt_about(self, where: str) -> str | None:
        """Stock that drains before a place, or fills after it, raises its rate only for a while."""
        stock, lines = self._stock, self._stock.lines
        draining, full = stock.draining, self._full
        if where != TOTAL:
            own = [cell for cell in self._counters.get(where, ()) if lines.is_container(cell)]
            after = set(lines.downstream(own)) - {cell for cell in own if lines.is_hopper(cell)}
            if self._grows(filling := [cell for cell in stock.filling if cell in after]):
                return self._still_filling(filling[0], " after the counter")
            before = set(lines.upstream(own))
            draining = [cell for cell in draining if cell in before]
        elif full and full["tick"] <= self._ticks[-1]:
            filled = f"{self._name(full['pos'])} filled up at about tick {full['tick']:,}"
            return self._too_short(filled, full["tick"])
        if -lasting_change(stock.held_in(draining)) > self._noise:
            return self._too_short(f"old stock in {self._name(draining[0])} is still running out")
        return None

    def _grows(self, cells: Sequence[Cell]) -> bool:
        return bool(lasting_change(self._stock.held_in(cells)) > self._noise)

    def _still_filling(self, cell: Cell, detail: str) -> str:
        cause = f"{self._name(cell)} is filling up{detail}"
        return self._too_short(cause, self._stock.tick_when_full(cell))

    def _too_short(self, cause: str, settled_at: int = 0) -> str:
        ticks = 2 * max(int(self._ticks[-1]), settled_at)
        return f"{_TOO_SHORT}: {cause}. Try --ticks {-(-ticks // 1000) * 1000}."

    def _name(self, pos: Sequence[int]) -> str:
        x, y, z = pos
        return f"the {self._stock.block_at((x, y, z))} at {spell_place((x, y, z))}"

    def _per_hour(self, totals: Series) -> float:
        return round(max(trend(self._ticks, totals), 0.0), 1)

    def _series(self, figure: Callable[[Reading], int]) -> Series:
        return np.array([figure(reading) for reading in self._window], np.float64)
