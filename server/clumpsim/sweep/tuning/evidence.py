"""What each setting does to each farm, as far as the runs show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from clumpsim.measuring import Outcome
from clumpsim.scenario.rates import inflows
from clumpsim.sweep.advice import too_short_to_compare
from clumpsim.sweep.comparison import STATUS, Shortfall, Verdict
from clumpsim.sweep.plan import PLAIN_GAME, Setting
from clumpsim.sweep.results import Results, Trial, amount
from clumpsim.sweep.tuning.farms import INFLOWS, Farm
from clumpsim.sweep.tuning.harm import find_harm
from clumpsim.sweep.warnings import Finding, find_problems


class FarmResults:
    """One farm under one inflow. It tests a setting only if it works in the plain game."""

    def __init__(self, farm: Farm, results: Mapping[Setting, Results]) -> None:
        """Each setting that was run has its results, with the plain game on the same seeds."""
        self.farm, self.results = farm, results
        self.trials: Mapping[Setting, Trial] = {key: one.trials[-1] for key, one in results.items()}
        self.problem = farm.obstacle or _find_problem(farm, results[PLAIN_GAME])
        self.shortfalls: Mapping[Setting, Shortfall] = {
            setting: find_harm(farm, results[setting], trial)
            for setting, trial in self.trials.items()
            if not self.problem
        }

    def status(self, setting: Setting) -> str:
        return "untested" if self.problem else STATUS[self.shortfalls[setting].verdict]

    @property
    def notes(self) -> list[str]:
        """The plain game's would only add that the mod's rules do nothing in it."""
        results = list(self.results.values())
        return list(dict.fromkeys(note for one in results[1:] or results for note in one.notes))


def _find_problem(farm: Farm, plain: Results) -> Finding | None:
    if farm.neighbours:  # each of them is known to work
        return None
    return next(iter(find_problems(plain) or too_short_to_compare(plain)), None)


@dataclass(frozen=True)
class Harm:
    farm: Farm
    found: Shortfall

    @property
    def is_certain(self) -> bool:
        return self.found.verdict == Verdict.WORSE

    def describe(self) -> str:
        """It follows the farm's name."""
        per_hour = amount(sum(one.per_hour for one in inflows(self.farm.scenario)))
        inflow = f"under a {self.farm.case} ({per_hour} an hour) " * (self.farm.inflow in INFLOWS)
        caveat = ", though the seeds disagree" * (self.found.verdict == Verdict.UNSURE)
        return f"{inflow}it {self.found.text}{caveat}"


class Evidence:
    def __init__(self, settings: Sequence[Setting], farms: Sequence[FarmResults]) -> None:
        """The plain game is the first setting."""
        self.settings, self.farms = settings, farms
        self.tested = [one for one in farms if not one.problem]
        self.own = [one for one in farms if not one.farm.is_standard]
        self.untested = [one for one in farms if one.problem]
        self.by_name: dict[str, list[FarmResults]] = {}
        for one in farms:
            self.by_name.setdefault(one.farm.name, []).append(one)
        self.entities, self.harms = cache(self._entities), cache(self._harms)

    @property
    def outcomes(self) -> Iterator[Outcome]:
        trials = (trial for one in self.farms for trial in one.trials.values())
        return (outcome for trial in trials for outcome in trial.outcomes)

    def harm_to(self, name: str, setting: Setting) -> Harm | None:
        return next((harm for harm in self.harms(setting) if harm.farm.name == name), None)

    def status(self, name: str, setting: Setting) -> str:
        """Of a farm that is tested, under its worst inflow."""
        harm = self.harm_to(name, setting)
        return STATUS[harm.found.verdict if harm else Verdict.SAFE]

    @property
    def is_screened(self) -> bool:
        """Whether some settings were run on only some of the seeds."""
        trials = ((one.farm, trial) for one in self.tested for trial in one.trials.values())
        return any(len(trial.outcomes) < farm.seeds for farm, trial in trials)

    def _entities(self, setting: Setting) -> float:
        """The mean of each farm that is tested, over its inflows, added up.

        Only the seeds that all settings have count, so that each is judged on the same drops.
        """
        means: dict[str, list[float]] = {}
        for one in self.tested:
            if not one.farm.neighbours:
                seeds = min(len(trial.outcomes) for trial in one.trials.values())
                mean = fmean(one.trials[setting].values("mean_entities")[:seeds])
                means.setdefault(one.farm.name, []).append(mean)
        return sum(map(fmean, means.values()))

    def _harms(self, setting: Setting) -> list[Harm]:
        """The worst for each farm. The surest come first, and of those the server's own."""
        harms = [Harm(one.farm, one.shortfalls[setting]) for one in self.tested]
        harms.sort(key=lambda one: (-one.found.verdict, one.farm.is_standard, -one.found.share))
        worst: dict[str, Harm] = {}
        for harm in harms:
            if harm.found.verdict:
                worst.setdefault(harm.farm.name, harm)
        return list(worst.values())
