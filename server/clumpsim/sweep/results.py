"""A sweep's outcomes by setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from clumpsim.measuring import TOTAL, Flow, Outcome
from clumpsim.sweep.plan import Job, Plan, Setting


@dataclass(frozen=True)
class Trial:
    """One setting, with an outcome for each seed."""

    setting: Setting
    label: str
    outcomes: Sequence[Outcome]

    @property
    def rules(self) -> Mapping[str, Any]:
        return self.outcomes[0].rules

    @property
    def worst_backup(self) -> Flow | None:
        """The flow of the seed that backs up fastest, if any does."""
        worst = max(self.outcomes, key=backup_per_hour).flow
        return worst if worst["backups"] else None

    @property
    def only_spills(self) -> bool:
        """Whether all that builds up, in any seed, is a small share that misses the hoppers."""
        return all(one.flow["only_spills"] for one in self.outcomes if one.flow["backups"])

    @property
    def old_pile(self) -> list[int] | None:
        """Where old piles swallow items, if that leaves a seed without a rate."""
        return next(filter(None, (one.flow.get("old_pile") for one in self.outcomes)), None)

    def values(self, figure: str) -> list[float]:
        return [outcome.figures[figure] for outcome in self.outcomes]

    def mean(self, figure: str) -> float:
        return fmean(self.values(figure))

    def rates(self, where: str = TOTAL) -> list[float]:
        """The rate that lasts, for each seed. Empty unless all seeds have one."""
        return _all_or_none([outcome.per_hour(where) for outcome in self.outcomes])

    def inflows(self) -> list[float]:
        return _all_or_none([outcome.inflow_per_hour() for outcome in self.outcomes])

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
        self.counters = sorted(
            {key for one in self.outcomes for key in one.flow["rates"]} - {TOTAL}
        )
        self.has_inflow = any(one.last_arrival or one.inflow_per_hour() for one in self.outcomes)
        self.collects = any(any(outcome.in_the_end.values()) for outcome in self.outcomes)

    @property
    def places(self) -> list[str]:
        return [TOTAL, *self.counters]

    @property
    def references(self) -> list[Trial]:
        """The runs that show whether the farm works: the baselines, or a single run itself."""
        return [trial for trial in self.trials if trial.setting.is_baseline] or self.trials

    @cached_property
    def notes(self) -> list[str]:
        """A baseline's would only add that the mod's rules do nothing in it."""
        trials = [trial for trial in self.trials if not trial.setting.is_baseline] or self.trials
        notes = (note for trial in trials for one in trial.outcomes for note in one.notes)
        return list(dict.fromkeys(notes))

    @cached_property
    def incomplete(self) -> dict[str, str]:
        """Why a rate would differ in the game, by TOTAL or a counter's colour."""
        rates = (pair for one in reversed(self.outcomes) for pair in one.flow["rates"].items())
        return {where: reason for where, rate in rates if (reason := rate["incomplete"])}

    def has_rate(self, where: str = TOTAL) -> bool:
        return any(trial.rates(where) for trial in self.trials)

    def baseline(self, trial: Trial) -> Trial:
        return self._trials[trial.setting.baseline]


def backup_per_hour(outcome: Outcome) -> float:
    return sum(backup["per_hour"] for backup in outcome.flow["backups"])


def amount(value: float) -> str:
    """A figure with as many digits as a reader wants."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")


def _all_or_none(values: Sequence[float | None]) -> list[float]:
    known = [value for value in values if value is not None]
    return known if len(known) == len(values) else []
