"""Measuring a run that has no end: the rates since it was last changed."""

from dataclasses import dataclass, replace

import numpy as np

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.core.geometry import Cell
from clumpsim.measuring.backing_up import backed_up_hoppers
from clumpsim.measuring.gauge_rates import gauge_rates
from clumpsim.measuring.judging import WINDOW_TICKS_MIN, judge
from clumpsim.measuring.model import Flow, Rate
from clumpsim.measuring.old_piles import allow_for_old_piles
from clumpsim.measuring.readings import Reading, take_reading
from clumpsim.measuring.sampling import POINTS, STILL_POINTS, rates_given
from clumpsim.measuring.supplies import Supplies, find_supplies
from clumpsim.scenario import Run

INTERVAL_MIN, INTERVAL_MAX = 20, 1280  # ticks between readings; the last makes a window of an hour
FIRST_RATE_TICKS = INTERVAL_MIN + 2 * WINDOW_TICKS_MIN
CLUMPS_MAX = 10_000  # the largest so many are kept of a reading, to find piles among them


@dataclass(frozen=True)
class LiveResults:
    flow: Flow | None  # None until there are enough readings for a rate
    gauges: list[Rate]
    backed_up: list[Cell]
    counters: dict[str, list[Cell]]
    despawned: int = 0  # in the flow's window, with what boxes held


class LiveSampler:
    """Keeps at most POINTS readings, and takes them more seldom as time goes by.

    As `Sampler` does, it judges the second half of them or, if only that has settled, the last
    quarter.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        run.world.counters.watch()  # readings are too coarse to time a few filled boxes
        self._first_new_id = run.world.next_id
        self._very_first: Reading | None = None
        self._supplies = Supplies(frozenset(), frozenset())
        self.restart()

    def restart(self) -> None:
        """It reads nothing yet, so that a stream of commands costs no readings."""
        self.since = self.run.world.now
        self.due = self.since + INTERVAL_MIN  # the tick of the next reading
        self._interval = INTERVAL_MIN
        self._readings: list[Reading] = []

    @property
    def ticks(self) -> int:
        """How long a run must be for `Sampler` to judge as much time."""
        return min(self.run.world.now - self.since, POINTS * INTERVAL_MAX)

    def read(self) -> None:
        """Call it in the tick that is `due`."""
        if not self._readings:
            self._supplies = find_supplies(self.run.world)
        self._readings.append(self._take())
        self._very_first = self._very_first or replace(self._readings[0], items=None)
        if len(self._readings) > POINTS and self._interval < INTERVAL_MAX:
            self._readings, self._interval = self._readings[::2], 2 * self._interval
        del self._readings[: -POINTS - 1]
        self.due = self.run.world.now + self._interval

    def results(self) -> LiveResults:
        world, readings = self.run.world, self._readings
        counters = counter_cells(world)
        if not readings or not self._very_first:
            return LiveResults(None, [], [], counters)
        if readings[-1].tick < world.now:
            readings = [*readings, self._take()]
        half = (len(readings) - 1) // 2
        flow, gauges, despawned = None, [], 0
        if world.now - readings[half].tick >= WINDOW_TICKS_MIN:
            flow = self._judge(readings, half, counters)
            quarter = 3 * (len(readings) - 1) // 4
            if flow["too_short"] and world.now - readings[quarter].tick >= WINDOW_TICKS_MIN:
                flow = max(flow, self._judge(readings, quarter, counters), key=rates_given)
            start = next(at for at, one in enumerate(readings) if one.tick == flow["window"][0])
            gauges = gauge_rates(readings[start:], self.run.total_incomplete)
            despawned = readings[-1].ledger["despawned"] - readings[start].ledger["despawned"]
        backed_up = backed_up_hoppers(world, self._very_first, readings[half:], flow)
        return LiveResults(flow, gauges, backed_up, counters, despawned)

    def _judge(self, readings: list[Reading], start: int, counters: dict[str, list[Cell]]) -> Flow:
        last = len(readings) - 1
        with_items = (start, last - STILL_POINTS, last)
        readings = [
            one if at in with_items else replace(one, items=None) for at, one in enumerate(readings)
        ]
        flow, imported = judge(self.run, readings, start, counters), self.run.scenario.imported
        if imported and not imported.is_build:
            allow_for_old_piles(flow, readings, self._first_new_id)
        return flow

    def _take(self) -> Reading:
        world, previous = self.run.world, self._readings[-1] if self._readings else None
        items = world.visible_items()
        if len(items) > CLUMPS_MAX:
            items = items[np.argpartition(items["count"], -CLUMPS_MAX)[-CLUMPS_MAX:]]
        return replace(take_reading(world, previous, self._supplies, with_items=False), items=items)
