"""From the readings of a window to the rates that last."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import counted, spell_place
from clumpsim.measuring.box_arrivals import box_arrivals
from clumpsim.measuring.inventories import filling_inventories
from clumpsim.measuring.model import TOTAL, Backup, Flow, FullStorage, Rate
from clumpsim.measuring.piles import find_piles
from clumpsim.measuring.readings import Reading
from clumpsim.measuring.series import (
    BATCHES_MIN,
    Series,
    lasting_change,
    rises_throughout,
    share_margin,
    steady_rate,
    trend,
)
from clumpsim.measuring.stock import PASSING_ITEMS, Stock, rises
from clumpsim.scenario import Run

WINDOW_TICKS_MIN = 600
INFLOW_ITEMS_MIN = 12  # in a window
GROWTH_SHARE_MIN = 0.02  # of the inflow; stock that changes by less only fluctuates
SPILL_SHARE_MAX = 0.1  # of the inflow; a farm that leaves more beside its hoppers does not work
MARGIN_SHARE_MIN = 0.05  # of a rate; a smaller margin is not worth saying

_MAKE_ITEMS = ("summon", "scatter", "give", "dropper")

TOO_SHORT = "The run is too short to tell"
NO_INFLOW = (
    "No new items arrive late in the run, so no rate can last. Add a farm's output with --drop, "
    "or a machine's input with --feed."
)


def judge(
    run: Run, readings: Sequence[Reading], start: int, counters: Mapping[str, list[Cell]]
) -> Flow:
    """Over the readings from the index `start` on. The last is of the world's present tick."""
    window = readings[start:]
    first, last = window[0].tick, window[-1].tick
    incomplete = {TOTAL: run.total_incomplete, **run.incomplete}
    colours = sorted({*counters, *window[-1].counted})
    flow: Flow = {
        "window": [first, last],
        "inflow_per_hour": None,
        "rates": {
            where: {"per_hour": None, "why_none": None, "incomplete": incomplete.get(where)}
            for where in (TOTAL, *colours)
        },
        "backups": [],
        "only_spills": False,
        "destroyed_per_hour": 0.0,
        "full_storage": None,
        "too_short": True,
    }
    if last - first >= WINDOW_TICKS_MIN:
        inventories = list(filling_inventories(run.world, readings, start))
        stock = Stock(run.world, window)
        _Judge(run, window, stock, counters, inventories).fill_in(flow)
        earlier = stock.filled_storage(readings) or _first_full(inventories)
        flow["full_storage"] = flow["full_storage"] or earlier
    else:
        for rate in flow["rates"].values():
            rate["why_none"] = f"{TOO_SHORT}: a rate needs {2 * WINDOW_TICKS_MIN:,} ticks or more."
    return flow


def _first_full(storages: Iterable[FullStorage | None]) -> FullStorage | None:
    return min(filter(None, storages), key=lambda storage: storage["tick"], default=None)


def _refuses_throughout(window: Sequence[Reading]) -> bool:
    """Whether there are feeds, and each offers more than is taken in both halves of a window."""
    refused = [window[index].refused for index in (0, len(window) // 2, -1)]
    same_feeds = len(set(map(len, refused))) == 1
    return bool(refused[0] and same_feeds and (np.diff(refused, axis=0) > 0).all())


class _Judge:
    def __init__(
        self,
        run: Run,
        window: Sequence[Reading],
        stock: Stock,
        counters: Mapping[str, list[Cell]],
        inventories: Sequence[FullStorage],
    ) -> None:
        self._scenario, self._window, self._counters = run.scenario, window, counters
        self._drops = run.world.sources.rows[: run.world.sources.count]
        self._stock = stock
        self._ticks = self._series(lambda reading: reading.tick)
        self._inflow = self._series(lambda reading: reading.ledger["spawned"] - reading.supplied)
        supplied = self._series(lambda reading: reading.fed - reading.supplied + reading.dropped)
        if window[-1].ledger.get("consumed") and supplied[-1]:  # what machines make is no inflow
            self._inflow = supplied
        elif not self._inflow[-1] - self._inflow[0]:  # a dropper may stand in for the farm
            self._inflow = self._series(lambda reading: reading.arrived)
        self._arrivals = int(self._inflow[-1] - self._inflow[0])
        self._noise = max(PASSING_ITEMS, GROWTH_SHARE_MIN * self._arrivals / 2)
        self._uncollected = self._series(lambda reading: reading.uncollected)
        self._filling = self._stock.filling if self._grows(self._stock.filling) else []
        still_gaining = (full for full in inventories if full["tick"] > window[0].tick)
        self._full = _first_full([self._stock.first_full(), *still_gaining])
        self._on_their_way = False
        self._counted = run.world.counters
        self._full_feed = not len(self._drops) and _refuses_throughout(window)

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
        if self._full_feed:  # the machine sets the pace, however unevenly it takes its input
            flow["full_feed"], why_none = True, self._why_unsettled()
        else:
            why_none = self._why_no_rates(inflow) if self._arrivals else NO_INFLOW
        for where, rate in flow["rates"].items():
            self._rate(rate, where, why_none or self._why_no_rate_at(where))
        if self._stock.is_loading() and not self._stores_boxes():
            flow["loaded"] = self._loaded(why_none, flow["rates"][TOTAL]["incomplete"])
        lacking = any(rate["per_hour"] is None for rate in flow["rates"].values())
        flow["only_spills"] = self._only_spills(flow)
        flow["too_short"] = lacking and (self._arrivals > 0 or self._full_feed)

    def _rate(self, rate: Rate, where: str, why_none: str | None) -> None:
        if why_none is None:
            boxes = None if where == TOTAL else box_arrivals(self._counted, where, self._ticks)
            per_hour = steady_rate(*boxes or (self._ticks, self._delivered(where)))
            if per_hour is not None:
                rate["per_hour"] = round(per_hour, 1)
                share = share_margin(self._delivered(where), self._delivered(TOTAL))
                if share > MARGIN_SHARE_MIN and not self._stock.box_period():
                    rate["margin"] = round(share * per_hour, 1)
                return
        rate["why_none"] = why_none or self._too_short("the rate is still changing")

    def _delivered(self, where: str) -> Series:
        if where != TOTAL:
            return self._series(lambda reading: reading.counted.get(where, 0))
        to_players = rises(self._series(lambda reading: reading.ledger["held"]))
        stored_away = self._series(lambda reading: reading.stored_away)
        total = self._stock.gained_by_storage() + stored_away + to_players
        if not self._stores_boxes():
            return np.asarray(total)
        # A loader's box counts as it fills, and so must not be missed on its way to storage.
        return np.maximum.accumulate(total + self._stock.being_loaded())

    def _stores_boxes(self) -> bool:
        first, last = self._window[0], self._window[-1]
        return self._stock.has_gained_boxes() or last.away_in_boxes > first.away_in_boxes

    def _loaded(self, why_none: str | None, incomplete: str | None) -> Rate:
        totals = self._series(lambda reading: reading.boxed) + self._stock.being_loaded()
        per_hour = None if why_none else steady_rate(self._ticks, totals)
        if per_hour is None:
            why_none = why_none or self._too_short("the rate is still changing")
        return {
            "per_hour": per_hour and round(per_hour, 1),
            "why_none": why_none,
            "incomplete": incomplete,
        }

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
        snapshots = [reading.items for reading in self._window if reading.items is not None]
        if not snapshots or lasting_change(self._uncollected) <= self._noise:
            return None
        piles = find_piles(snapshots[0], snapshots[-2], snapshots[-1])
        moving = self._window[-1].on_ground - self._window[0].on_ground - piles.growth
        if 2 * moving > self._uncollected[-1] - self._uncollected[0]:
            self._on_their_way = True
            return None
        per_hour = self._per_hour(self._uncollected)
        return {"place": "ground", "per_hour": per_hour, "pos": piles.pos, "block": None}

    def _only_spills(self, flow: Flow) -> bool:
        """A pile on a hopper is a jam, however slowly it grows."""
        inflow, delivered = flow["inflow_per_hour"], flow["rates"][TOTAL]["per_hour"]
        backups = flow["backups"]
        if [backup["place"] for backup in backups] != ["ground"] or not backups[0]["pos"]:
            return False
        x, y, z = backups[0]["pos"]
        if any(map(self._stock.lines.is_hopper, ((x, y, z), (x, y - 1, z)))):
            return False
        return bool(inflow and delivered and delivered >= (1 - SPILL_SHARE_MAX) * inflow)

    def _longest_batch_period(self) -> int:
        """In ticks. Beside a steady inflow, rare batches may all fall outside the window."""
        periods = [
            step.every
            for step in self._scenario.steps
            if step.every
            and step.next_after(self._window[-1].tick)
            and any(command.name in _MAKE_ITEMS for _, command in step.commands)
        ]
        periods += [
            round(count * TICKS_PER_HOUR / per_hour)
            for count, per_hour in self._drops[["count", "per_hour"]].tolist()
            if count > 2 * self._noise
        ]
        return max(periods, default=0)

    def _why_no_rates(self, inflow: float | None) -> str | None:
        if self._arrivals < INFLOW_ITEMS_MIN:
            arrivals = counted(self._arrivals, "new item")
            cause = f"it has only {arrivals} from tick {self._window[0].tick:,} on"
            return self._too_short(
                cause, self._window[-1].tick * INFLOW_ITEMS_MIN // self._arrivals
            )
        if inflow is None:
            return self._too_short("the inflow changes, or comes in too few batches")
        period = self._longest_batch_period()
        if BATCHES_MIN * period > self._ticks[-1] - self._ticks[0]:
            return self._too_short(f"a batch comes only every {period:,} ticks", 3 * period)
        return self._why_unsettled()

    def _why_unsettled(self) -> str | None:
        if (period := self._stock.box_period()) and not self._stock.has_replaced_a_box():
            return self._too_short("no box is replaced in the time that is measured", 3 * period)
        carried = lasting_change(self._series(lambda reading: reading.in_minecarts))
        if carried > self._noise:
            return self._too_short("minecarts are filling up")
        if carried < -self._noise:
            return self._too_short("old stock in minecarts is still running out")
        if self._on_their_way:
            return self._too_short("items are still on their way down the line")
        collected = self._series(lambda reading: reading.collected)
        surplus = -lasting_change(self._inflow - collected)
        if min(surplus, -lasting_change(self._uncollected)) > self._noise:
            return self._too_short("an old pile on the ground is still being cleared")
        if self._filling and self._stock.overflow_has_another_way():
            return self._still_filling(self._filling[0], ", and its overflow may take another line")
        return None

    def _why_no_rate_at(self, where: str) -> str | None:
        """Stock that drains before a place, or fills after it, raises its rate only for a while."""
        stock, lines = self._stock, self._stock.lines
        draining, full = stock.draining, self._full
        if where != TOTAL:
            own = [cell for cell in self._counters.get(where, ()) if lines.is_container(cell)]
            after = set(lines.downstream(own)) - {cell for cell in own if lines.is_hopper(cell)}
            if self._grows(filling := [cell for cell in stock.filling if cell in after]):
                return self._still_filling(filling[0], " after the counter")
            if why_none := self._why_too_few_boxes(where):
                return why_none
            before = set(lines.upstream(own))
            draining = [cell for cell in draining if cell in before]
        elif full and full["tick"] <= self._ticks[-1]:
            name = f"{full['player']}'s inventory" if "player" in full else self._name(full["pos"])
            filled = f"{name} filled up at about tick {full['tick']:,}"
            return self._too_short(filled, full["tick"])
        if -lasting_change(stock.held_in(draining)) > self._noise:
            return self._too_short(f"old stock in {self._name(draining[0])} is still running out")
        return None

    def _why_too_few_boxes(self, where: str) -> str | None:
        """For a counter that may be behind a loader or an unloader, and gets only its boxes."""
        period, steps = self._stock.box_period(), np.count_nonzero(np.diff(self._delivered(where)))
        if steps < BATCHES_MIN and BATCHES_MIN * period > self._ticks[-1] - self._ticks[0]:
            return self._too_short(f"a box comes only about every {period:,} ticks", 3 * period)
        return None

    def _grows(self, cells: Sequence[Cell]) -> bool:
        held = self._stock.held_in(cells)
        return bool(lasting_change(held) > self._noise) or rises_throughout(held, PASSING_ITEMS)

    def _still_filling(self, cell: Cell, detail: str) -> str:
        cause = f"{self._name(cell)} is filling up{detail}"
        return self._too_short(cause, self._stock.tick_when_full(cell))

    def _too_short(self, cause: str, settled_at: int = 0) -> str:
        ticks = 2 * max(int(self._ticks[-1]), settled_at)
        return f"{TOO_SHORT}: {cause}. Try --ticks {-(-ticks // 1000) * 1000}."

    def _name(self, pos: Sequence[int]) -> str:
        x, y, z = pos
        return f"the {self._stock.block_at((x, y, z))} at {spell_place((x, y, z))}"

    def _per_hour(self, totals: Series) -> float:
        return round(max(trend(self._ticks, totals), 0.0), 1)

    def _series(self, figure: Callable[[Reading], int]) -> Series:
        return np.array([figure(reading) for reading in self._window], np.float64)
