"""The figures of one run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import linear_regression
from typing import TYPE_CHECKING

from clumpsim.limits import TICKS_PER_HOUR
from clumpsim.rules import Value
from clumpsim.scenario import Run, Scenario, describe_failure

if TYPE_CHECKING:
    from clumpsim.engine.world import World

CURVE_POINTS = 120
ITEMS_LISTED_MAX = 12
RUN_OUT_TICKS_MAX = 6000  # by then the game has despawned whatever is left
RUN_OUT_QUIET_TICKS = 600
TOTAL = "total"  # the key, beside the counters' colours, for all that is collected


@dataclass(frozen=True)
class Outcome:
    """Plain data, so that it can be sent and kept as JSON."""

    digest: str
    rules: dict[str, Value]  # in force at the end
    figures: dict[str, float]
    ticks: list[int]  # the points of the curves
    entities: list[int]
    collected: dict[str, list[int]]  # running totals: TOTAL, and each counter that saw an item
    in_the_end: dict[str, int]  # the same totals after the run-out
    arrived: list[int]  # the running total of items that have come onto the ground
    last_arrival: int  # the last tick with new items; 0 if there is none
    by_item: dict[str, dict[str, int]]
    notes: list[str]
    failures: list[str]

    @property
    def has_rate(self) -> bool:
        return 2 * self.last_arrival > self.ticks[-1] > 1

    def curve(self, where: str) -> list[int]:
        return self.collected.get(where) or [0] * len(self.ticks)

    def per_hour(self, where: str = TOTAL) -> float:
        return self._trend(self.curve(where))

    def inflow_per_hour(self) -> float:
        return self._trend(self.arrived)

    def _trend(self, totals: list[int]) -> float:
        """Items an hour over the second half, when the lines have filled.

        Unlike a difference of two readings, it barely moves with the clump that happens to
        arrive just before or just after the end.
        """
        half = (len(self.ticks) - 1) // 2
        slope = linear_regression(self.ticks[half:], totals[half:]).slope
        return max(0.0, slope) * TICKS_PER_HOUR  # rounding can leave a flat line falling


class Meter:
    """Advances a run from its start, and takes readings on the way."""

    def __init__(self, run: Run, advance: Callable[[int], None] | None = None) -> None:
        self._run, self._world, self._advance = run, run.world, advance or run.advance
        end = run.scenario.ticks
        self._ticks = sorted({end * point // CURVE_POINTS for point in range(CURVE_POINTS + 1)})
        self._entity_ticks = self._peak = self._last_arrival = 0
        self._next_id = self._world.next_id
        self._entities: list[int] = []
        self._arrived: list[int] = []
        self._totals: list[dict[str, int]] = []
        self._shown: dict[str, int] = {}
        self._add_point()

    def advance(self, ticks: int) -> None:
        world = self._world
        now = world.now
        end = now + ticks
        while now < end:
            point = self._ticks[len(self._entities)]
            step = min(self._run.quiet_ticks() or 1, point - now, end - now)
            self._advance(step)
            now += step
            entities = world.entities
            self._entity_ticks += entities * step
            self._peak = max(self._peak, entities)
            if world.next_id != self._next_id:
                self._next_id, self._last_arrival = world.next_id, now
            if now == point:
                self._add_point()

    def outcome(self) -> Outcome:
        world, run = self._world, self._run
        summary, distances = world.summary(), world.merge_distances()
        figures = {
            "mean_entities": self._entity_ticks / world.now if world.now else world.entities,
            "peak_entities": self._peak if world.now else world.entities,
            "collected": world.collected,
            "despawned": summary["ledger"]["despawned"],
            "destroyed": summary["ledger"]["destroyed"],
            "left_on_ground": summary["items"],
            "merges": summary["merges"],
            "mean_merge_distance": distances["mean"],
            "max_merge_distance": distances["max"],
            "reached_edge": summary.get("reached_edge", 0),
        }
        accounts = sorted(world.accounts().items(), key=lambda pair: -pair[1]["spawned"])
        last = self._totals[-1]
        return Outcome(
            digest=summary["digest"],
            rules=dict(world.rules),
            figures=figures,
            ticks=self._ticks,
            entities=self._entities,
            collected={where: [totals.get(where, 0) for totals in self._totals] for where in last},
            in_the_end=last,
            arrived=self._arrived,
            last_arrival=self._last_arrival,
            by_item=dict(accounts[:ITEMS_LISTED_MAX]),
            notes=list(run.notes),
            failures=[describe_failure(failure) for failure in run.failures],
        )

    def read_totals(self) -> dict[str, int]:
        """All that has been collected, and each counter's share, carried across its resets."""
        totals = dict(self._totals[-1] if self._totals else {})
        totals[TOTAL] = self._world.collected
        shown = {colour: one["items"] for colour, one in self._world.counters.read().items()}
        for colour, items in shown.items():
            gained = items - self._shown.get(colour, 0)
            totals[colour] = totals.get(colour, 0) + (gained if gained >= 0 else items)
        self._shown = shown
        return totals

    def _add_point(self) -> None:
        summary = self._world.summary(digest=False)
        perished = summary["ledger"]["despawned"] + summary["ledger"]["destroyed"]
        self._entities.append(summary["entities"])
        self._arrived.append(summary["items"] + self._world.collected + perished)
        self._totals.append(self.read_totals())


def measure(scenario: Scenario) -> Outcome:
    run = Run(scenario, threads=1)
    meter = Meter(run)
    meter.advance(scenario.ticks)
    outcome = meter.outcome()
    _run_out(run.world)
    return replace(outcome, in_the_end=meter.read_totals())


def _run_out(world: "World") -> None:
    """Stops the inflow and lets the items that are on their way arrive."""
    if not len(world.containers) and not list(world.players):
        return
    world.sources.restore([])
    for _ in range(RUN_OUT_TICKS_MAX // RUN_OUT_QUIET_TICKS):
        before = world.collected, world.counters.total()
        world.tick(RUN_OUT_QUIET_TICKS)
        if before == (world.collected, world.counters.total()):
            return
