"""The runs of farms under settings. They are made in rounds, and none is made twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from clumpsim.measuring import TOTAL, Flow, Outcome, Rate
from clumpsim.scenario import Scenario
from clumpsim.sweep.plan import PLAIN_GAME, Job, MakeRuns, Plan, Setting, count_up_seeds
from clumpsim.sweep.results import Results
from clumpsim.sweep.tuning.evidence import Evidence, FarmResults
from clumpsim.sweep.tuning.farms import Farm


class FarmJob(NamedTuple):
    scenario: int  # its number in the survey
    job: Job

    @property
    def identity(self) -> object:
        return self.job.identity

    def perform(self, scenario: Scenario) -> Outcome:
        return self.job.perform(scenario)


class Survey:
    def __init__(self, make_runs: MakeRuns) -> None:
        self._make_runs = make_runs
        self._scenarios: list[Scenario] = []
        self._numbers: dict[int, int] = {}  # by the id of each of those
        self._outcomes: dict[FarmJob, Outcome] = {}

    def run(
        self, pairs: Iterable[tuple[Farm, Setting]], stage: str, seeds: int | None = None
    ) -> bool:
        """On all of a farm's seeds, or on the first few. Returns whether any run was missing."""
        batches: dict[int, dict[FarmJob, None]] = {}
        for farm, setting in pairs:
            for job in self._jobs(farm, setting)[:seeds]:
                if job not in self._outcomes:
                    batches.setdefault(job.scenario, {})[job] = None
        if batches:
            listed = [(self._scenarios[number], list(jobs)) for number, jobs in batches.items()]
            self._outcomes |= self._make_runs(listed, stage=stage)
        return bool(batches)

    def results(self, farm: Farm, settings: Sequence[Setting] = ()) -> FarmResults:
        """Of the plain game, and of those settings that have been run."""
        results = {}
        plain = self._finished(farm, PLAIN_GAME)
        for setting in dict.fromkeys([PLAIN_GAME, *settings]):
            if own := self._finished(farm, setting):
                compared = tuple(dict.fromkeys([PLAIN_GAME, setting]))
                outcomes = {Job(PLAIN_GAME, seed): plain[seed] for seed in own}
                outcomes |= {Job(setting, seed): outcome for seed, outcome in own.items()}
                results[setting] = Results(Plan(farm.scenario, {}, compared, (*own,)), outcomes)
        return FarmResults(farm, results)

    def works(self, farm: Farm) -> bool:
        """In the plain game, which must have been run unless the farm is beside neighbours."""
        return bool(farm.neighbours) or not self.results(farm).problem

    def is_worth_running(self, farm: Farm) -> bool:
        """A farm of a save has been tried out, and is run no further if it failed."""
        return not farm.site or self.works(farm)

    def evidence(self, farms: Sequence[Farm], settings: Sequence[Setting]) -> Evidence:
        return Evidence(settings, [self.results(farm, settings) for farm in farms])

    def _jobs(self, farm: Farm, setting: Setting) -> list[FarmJob]:
        if farm.obstacle:
            return []
        number = self._numbers.setdefault(id(farm.scenario), len(self._scenarios))
        if number == len(self._scenarios):
            self._scenarios.append(farm.scenario)
        as_run, seeds = farm.as_run(setting), count_up_seeds(farm.scenario, farm.seeds)
        return [FarmJob(number, Job(as_run, seed)) for seed in seeds]

    def _finished(self, farm: Farm, setting: Setting) -> dict[int, Outcome]:
        jobs = (job for job in self._jobs(farm, setting) if job in self._outcomes)
        as_one = farm.site is not None and farm.site.counts_as_one and not farm.neighbours
        outcomes = {job.job.seed: self._outcomes[job] for job in jobs}
        return {seed: _pooled(one) if as_one else one for seed, one in outcomes.items()}


def _pooled(outcome: Outcome) -> Outcome:
    """With its counters as one, so that it does not matter which end an item reaches.

    Unlike the total's, their rates do not depend on other machines in the area.
    """
    counters = dict(outcome.flow["rates"])
    total = counters.pop(TOTAL)
    rates = [rate["per_hour"] for rate in counters.values() if rate["per_hour"] is not None]
    reasons = (rate["incomplete"] for rate in counters.values())
    pooled: Rate = {**total, "incomplete": next(filter(None, reasons), None)}
    if total["per_hour"] is None and counters and len(rates) == len(counters):
        pooled["per_hour"], pooled["why_none"] = sum(rates), None
    flow: Flow = {**outcome.flow, "rates": {TOTAL: pooled}}
    return replace(outcome, flow=flow)
