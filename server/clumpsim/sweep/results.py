"""A sweep's outcomes by setting, and whether a setting collects less than the baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from clumpsim.limits import TICKS_PER_HOUR
from clumpsim.rules import Value
from clumpsim.sweep.measuring import TOTAL, Outcome
from clumpsim.sweep.plan import Job, Plan, Setting

TOLERANCE = 0.01  # of the baseline's rate or total
RATE_TOLERANCE_ITEMS = 3  # in the half of the run that is measured
# One-sided 95% points of Student's t, for 2, 3, 4... seeds; the last serves for all beyond.
_STUDENT = (6.31, 2.92, 2.35, 2.13, 2.02, 1.94, 1.89, 1.86, 1.83)


class Verdict(IntEnum):
    NO_LESS = 0
    UNSURE = 1  # less on average, but the seeds disagree
    LESS = 2


class Shortfall(NamedTuple):
    verdict: Verdict
    lost: bool = False  # whether the items never arrive; otherwise they queue up
    share: float = 0.0  # of the baseline's
    where: str = TOTAL


@dataclass(frozen=True)
class Trial:
    """One setting, with an outcome for each seed."""

    setting: Setting
    label: str
    outcomes: Sequence[Outcome]

    @property
    def rules(self) -> Mapping[str, Value]:
        return self.outcomes[0].rules

    def values(self, figure: str) -> list[float]:
        return [outcome.figures[figure] for outcome in self.outcomes]

    def mean(self, figure: str) -> float:
        return fmean(self.values(figure))

    def perished(self) -> list[float]:
        return [one.figures["despawned"] + one.figures["destroyed"] for one in self.outcomes]

    def rates(self, where: str = TOTAL) -> list[float]:
        return [outcome.per_hour(where) for outcome in self.outcomes]

    def at_last_tick(self, where: str) -> list[int]:
        return [outcome.curve(where)[-1] for outcome in self.outcomes]

    def in_the_end(self, where: str) -> list[int]:
        return [outcome.in_the_end.get(where, 0) for outcome in self.outcomes]


class Results:
    def __init__(self, plan: Plan, outcomes: Mapping[Job, Outcome]) -> None:
        self.plan = plan
        self.outcomes = [outcomes[job] for job in plan.jobs]
        self._trials = {
            setting: Trial(
                setting, plan.label(setting), [outcomes[Job(setting, seed)] for seed in plan.seeds]
            )
            for setting in plan.settings
        }
        self.trials = list(self._trials.values())
        self.counters = sorted({key for one in self.outcomes for key in one.in_the_end} - {TOTAL})
        self.has_inflow = any(outcome.last_arrival for outcome in self.outcomes)
        self.has_rate = any(outcome.has_rate for outcome in self.outcomes)
        self.collects = any(any(outcome.in_the_end.values()) for outcome in self.outcomes)

    @cached_property
    def incomplete(self) -> dict[str, str]:
        """Why a rate is incomplete, by TOTAL or a counter's colour."""
        omissions = self.plan.scenario.omissions
        total = {TOTAL: omissions.collection} if omissions.collection else {}
        return {**total, **omissions.incomplete}

    def baseline(self, trial: Trial) -> Trial:
        return self._trials[trial.setting.baseline]

    def shortfall(self, trial: Trial) -> Shortfall:
        """The worst way in which a setting falls short of the baseline, in all or at a counter.

        Runs are compared seed by seed, as both then see the very same drops.
        """
        baseline, found = self.baseline(trial), [Shortfall(Verdict.NO_LESS)]
        for where in (TOTAL, *self.counters):
            found.append(_loss(baseline, trial, where, self.has_rate))
            if self.has_rate:
                found.append(_backlog(baseline, trial, where))
        return max(found, key=lambda one: (one.verdict, round(one.share, 2), one.where == TOTAL))


def _loss(baseline: Trial, trial: Trial, where: str, steady: bool) -> Shortfall:
    """Items that never arrive, however long one waits."""
    wanted = fmean(baseline.in_the_end(where))
    gaps = _gaps(baseline.in_the_end(where), trial.in_the_end(where))
    if steady:
        # An overloaded line overflows under any setting, but the game first fills the hoppers'
        # slots. That head start is no loss: only items that perished on the way are.
        gaps = list(map(min, gaps, _gaps(trial.perished(), baseline.perished())))
    verdict = _judge(gaps, TOLERANCE * wanted)
    return Shortfall(verdict, True, fmean(gaps) / wanted, where) if verdict else Shortfall(verdict)


def _backlog(baseline: Trial, trial: Trial, where: str) -> Shortfall:
    """Hoppers that fall ever further behind. A constant delay is no shortfall."""
    hours = trial.outcomes[0].ticks[-1] / 2 / TICKS_PER_HOUR
    wanted = fmean(_lasting_share(one) * one.per_hour(where) for one in baseline.outcomes)
    tolerance = max(TOLERANCE * wanted, RATE_TOLERANCE_ITEMS / hours)
    pairs = zip(baseline.outcomes, trial.outcomes, strict=True)
    gaps = [_rate_gap(*pair, where, slack=0.9 * tolerance) for pair in pairs]
    verdict = _judge(gaps, tolerance) if wanted else Verdict.NO_LESS
    if not verdict:
        return Shortfall(verdict)
    # What is said should agree with the rates that are shown, where those tell.
    shown = 1 - fmean(trial.rates(where)) / wanted
    return Shortfall(verdict, False, shown if shown > TOLERANCE else fmean(gaps) / wanted, where)


def _rate_gap(baseline: Outcome, outcome: Outcome, where: str, slack: float) -> float:
    """The difference of the trends, as far as the smallest lead in each quarter bears it out.

    A few large harvests tilt a trend by when they fall. The lead that is left once a harvest has
    been cleared does not depend on that.
    """
    share, last = _lasting_share(baseline), len(outcome.ticks) - 1
    leads = _gaps([share * total for total in baseline.curve(where)], outcome.curve(where))
    middle = (last // 2 + last + 1) // 2
    growth = min(leads[middle:]) - min(leads[last // 2 : middle])
    lasting = growth * TICKS_PER_HOUR / (outcome.ticks[middle] - outcome.ticks[last // 2])
    trend = share * baseline.per_hour(where) - outcome.per_hour(where)
    return min(max(trend, lasting - slack), lasting + slack)


def _lasting_share(outcome: Outcome) -> float:
    """How much of a rate is not from an old pile, which another setting may have cleared sooner."""
    total, inflow = outcome.per_hour(), outcome.inflow_per_hour()
    return inflow / total if total > inflow else 1


def _gaps(wanted: Sequence[float], found: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(wanted, found, strict=True)]


def _judge(gaps: Sequence[float], tolerance: float) -> Verdict:
    if fmean(gaps) <= tolerance:
        return Verdict.NO_LESS
    if len(gaps) == 1:
        return Verdict.LESS
    noise = _STUDENT[min(len(gaps) - 2, len(_STUDENT) - 1)] * stdev(gaps) / sqrt(len(gaps))
    return Verdict.LESS if fmean(gaps) > noise or min(gaps) > tolerance else Verdict.UNSURE
