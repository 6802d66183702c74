"""Advancing a run, with a pause for each reading."""

from collections.abc import Callable

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.measuring.account import Accountant
from clumpsim.measuring.gauge_rates import gauge_rates
from clumpsim.measuring.judging import WINDOW_TICKS_MIN, judge
from clumpsim.measuring.model import Account, Flow, Rate
from clumpsim.measuring.old_piles import allow_for_old_piles
from clumpsim.measuring.readings import Reading, take_reading
from clumpsim.measuring.supplies import find_supplies
from clumpsim.scenario import Run

POINTS = 120
STILL_POINTS = 4  # an item that stays put through this many at the end is in a pile


class Sampler:
    """Advances a run from its start, by `advance` if that is given, and reads it on the way."""

    def __init__(self, run: Run, advance: Callable[[int], None] | None = None) -> None:
        self._run, self._advance = run, advance or run.advance
        end = run.scenario.ticks
        self._accountant = Accountant(run.world)
        self._supplies = find_supplies(run.world)
        self.ticks = sorted({end * point // POINTS for point in range(POINTS + 1)})
        last = len(self.ticks) - 1
        self._window_starts = last // 2, 3 * last // 4
        self._with_items = {*self._window_starts, last - STILL_POINTS, last}
        self.readings: list[Reading] = []
        self._first_new_id = run.world.next_id
        self._read()

    def advance(self, ticks: int) -> None:
        """Up to the scenario's end at most."""
        world = self._run.world
        end = min(world.now + ticks, self.ticks[-1])
        while world.now < end:
            point = self.ticks[len(self.readings)]
            self._advance(min(point, end) - world.now)
            if world.now == point:
                self._read()

    def has_line_to_measure(self) -> bool:
        """Whether there is a counter, or new items came and something could collect them."""
        world, first, last = self._run.world, self.readings[0], self.readings[-1]
        if last.counted or world.counters.attached:
            return True
        collects = last.collected or world.containers.stock()["is_hopper"].any()
        supplied = world.sources.count or len(world.feeds)
        return bool(collects and (last.arrived > first.arrived or supplied))

    def flow(self) -> Flow:
        """Call it at the scenario's end, before the world moves on.

        It judges the second half of the run or, if only that has settled, the last quarter.
        """
        half, quarter = self._window_starts
        counters = counter_cells(self._run.world)
        flow = judge(self._run, self.readings, half, counters)
        if flow["too_short"] and self.ticks[-1] - self.ticks[quarter] >= WINDOW_TICKS_MIN:
            flow = max(flow, judge(self._run, self.readings, quarter, counters), key=rates_given)
        if self._run.scenario.imported:
            allow_for_old_piles(flow, self.readings, self._first_new_id)
        return flow

    def account(self, flow: Flow | None) -> Account:
        """Call it before the world moves on. Without a flow it looks for no growing stock."""
        return self._accountant.account(self.readings, flow)

    def gauge_rates(self) -> list[Rate]:
        """The rate that lasts through each gauge, over the second half of the run."""
        return gauge_rates(self.readings[self._window_starts[0] :], self._run.total_incomplete)

    def _read(self) -> None:
        previous = self.readings[-1] if self.readings else None
        with_items = len(self.readings) in self._with_items
        self.readings.append(
            take_reading(self._run.world, previous, self._supplies, with_items=with_items)
        )


def rates_given(flow: Flow) -> int:
    return sum(rate["per_hour"] is not None for rate in flow["rates"].values())
