"""Which runs a sweep of rates and places makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import counted
from clumpsim.engine.block_entities.feeds import PER_HOUR_MAX, PER_HOUR_MIN
from clumpsim.rules import Value, spell
from clumpsim.scenario import Scenario
from clumpsim.scenario.model import Drop, Feed
from clumpsim.scenario.rates import at_rate, inflows, total_rate
from clumpsim.sweep.capacity.axes import RateAxis
from clumpsim.sweep.capacity.load_test import LoadTest, run_load_test, ticks_needed
from clumpsim.sweep.guide import GUIDE, GUIDE_RULES
from clumpsim.sweep.plan import check_runs, check_settings, count_up_seeds

HOURS_MAX = 100  # that a sweep gives a slow feed by itself

RuleValues = tuple[tuple[str, Value], ...]

_GUIDE: RuleValues = tuple(GUIDE_RULES.items())


class Point(NamedTuple):
    """One run."""

    rules: RuleValues
    inflows: tuple[int, ...]  # those that the machine must keep up with
    per_hour: float
    ticks: int
    place: Cell
    seed: int

    @property
    def identity(self) -> object:
        return self._replace(rules=tuple(sorted(self.rules)))

    def perform(self, scenario: Scenario) -> LoadTest:
        scenario = at_rate(scenario, self.inflows, self.per_hour).moved_to(self.place)
        scenario = scenario.override(seed=self.seed, ticks=self.ticks, rules=dict(self.rules))
        return run_load_test(scenario, self.inflows)


@dataclass(frozen=True)
class Grid:
    scenario: Scenario
    axes: Mapping[str, Sequence[Value]]  # the rules named, with their values
    rates: RateAxis
    ticks: Mapping[float, int]  # for each rate
    places: tuple[Cell, ...]
    seeds: tuple[int, ...]

    @cached_property
    def settings(self) -> list[RuleValues]:
        named = [tuple(zip(self.axes, one, strict=True)) for one in product(*self.axes.values())]
        return list(dict.fromkeys([*named, *[_GUIDE] * self.compares_servers]))

    @property
    def compares_servers(self) -> bool:
        return "server" in self.varied

    @cached_property
    def jobs(self) -> list[Point]:
        combinations = product(self.settings, self.rates.values, self.places, self.seeds)
        return [
            Point(rules, self.rates.inflows, rate, self.ticks[rate], place, seed)
            for rules, rate, place, seed in combinations
        ]

    @property
    def varied(self) -> list[str]:
        return [name for name, values in self.axes.items() if len(values) > 1]

    def describe(self) -> str:
        counts = {"setting": self.settings, "rate": self.rates.values, "place": self.places}
        parts = [counted(len(each), name) for name, each in counts.items() if len(each) > 1]
        least, most = min(self.ticks.values()), max(self.ticks.values())
        length = f"{least:,} to " * (least < most) + counted(most, "tick")
        return ", ".join([*parts, counted(len(self.seeds), "seed"), f"{length} a run"])

    def label(self, rules: RuleValues) -> str:
        """What tells a setting from the others; nothing if it is the only one."""
        if self.compares_servers and rules == _GUIDE:
            return f"the {GUIDE}'s settings"
        return ", ".join(f"{name} {spell(value)}" for name, value in rules if name in self.varied)

    def column_title(self, rules: RuleValues) -> str:
        """In a table of servers."""
        return GUIDE if rules == _GUIDE else self.label(rules).replace("server ", "", 1)


def make_grid(
    scenario: Scenario,
    axes: Mapping[str, Sequence[Value]],
    rates: RateAxis | None,
    places: tuple[Cell, ...],
    seeds: int,
    *,
    keep_length: bool,
) -> Grid:
    """Without `rates`, the feeds and drops stay as they are, and the expectations are checked."""
    checked = tuple(one for one in scenario.expectations if not rates and one.figure != "digest")
    scenario = replace(scenario, expectations=checked)
    if rates is None:
        every = tuple(index for index, one in enumerate(inflows(scenario)) if not _stops(one))
        rates = RateAxis(every, (total_rate(scenario, every),), "")
    if any(_stops(inflows(scenario)[index]) for index in rates.inflows):
        raise InputError("a feed with a limit shows no rate that lasts, so its rate is not swept")
    for rate in (rates.values[0], rates.values[-1]):
        for feed in at_rate(scenario, rates.inflows, rate).feeds:
            if not PER_HOUR_MIN <= feed.per_hour <= PER_HOUR_MAX:  # known before any run is made
                limits = f"{PER_HOUR_MIN} to {PER_HOUR_MAX:,} items an hour"
                raise InputError(f"a feed offers {limits}, not {feed.per_hour:,.10g}")
    ticks = {
        rate: scenario.ticks if keep_length or checked else _length(scenario, rates, rate)
        for rate in rates.values
    }
    if min(ticks.values()) < 1:
        raise InputError(f"{scenario.name}: a sweep needs at least one tick; give --ticks")
    check_settings(axes)
    grid = Grid(scenario, axes, rates, ticks, places, ())
    for rules in grid.settings:  # each must suit its server
        scenario.override(rules=dict(rules))
    check_runs(len(grid.settings) * len(rates.values) * len(places) * seeds)
    return replace(grid, seeds=count_up_seeds(scenario, seeds))


def _stops(inflow: Feed | Drop) -> bool:
    return isinstance(inflow, Feed) and bool(inflow.supply.limit)


def _length(scenario: Scenario, rates: RateAxis, per_hour: float) -> int:
    """A box takes twelve minutes to fill, so a loader shows its pace only in about an hour."""
    if not per_hour:
        return scenario.ticks
    needed = ticks_needed(at_rate(scenario, rates.inflows, per_hour), rates.inflows)
    return max(scenario.ticks, TICKS_PER_HOUR, min(needed, HOURS_MAX * TICKS_PER_HOUR))
