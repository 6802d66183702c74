"""Which runs a sweep makes."""

import pickle
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any, NamedTuple, Protocol

from clumpsim.core.errors import InputError
from clumpsim.core.limits import SEED_MIN
from clumpsim.idle_rules import idle_rules
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.measuring import Outcome, measure
from clumpsim.rules import RULES, Rule, Rules, Value, find_rule, read_rule, spell
from clumpsim.scenario import Scenario
from clumpsim.servers.clumping import VANILLA
from clumpsim.sweep import mod

RADII_OPTION = "--rule merge_radius=1,2,3,4,6"  # what a sweep with no --rule tries
SETTINGS_MAX = 200
RUNS_MAX = 10_000
BASELINE_LABEL = "the game's own"
_LISTED_VALUE = re.compile(r"\s*\{[^{}]*\}|[^,]+")  # a table has commas of its own

# With clumping off, no other rule changes what happens.
RULES_WITHOUT_CLUMPING = frozenset(RULES).difference(
    ["enable_clumping"], idle_rules(Rules({"enable_clumping": False})), mod.LABEL_RULES
)

Axes = Mapping[str, Sequence[Value]]  # the values to try for each rule
Log = Callable[[str], None]


class MakeRuns(Protocol):
    def __call__(
        self, batches: Sequence[tuple[Scenario, Sequence[Any]]], *, stage: str = ""
    ) -> Mapping[Any, Outcome]:
        """A batch is a scenario with its jobs. `stage` names one round of several."""


@dataclass(frozen=True)
class Setting:
    """The rules of some runs. They are compared with the plain game."""

    values: tuple[tuple[str, Value], ...] = ()
    name: str = ""
    merge: bytes = field(default=b"", repr=False)  # a pickled function for World(merge=…)

    @property
    def rules(self) -> dict[str, Value]:
        return dict(self.values)

    @property
    def baseline(self) -> "Setting":
        return PLAIN_GAME

    @property
    def is_baseline(self) -> bool:
        return self == self.baseline


PLAIN_GAME = Setting((("server", VANILLA.name),), "the plain game")


@dataclass(frozen=True)
class ModSetting(Setting):
    """It is compared with the same rules without clumping."""

    clumping: bool = True

    @property
    def rules(self) -> dict[str, Value]:
        return {"enable_clumping": self.clumping, **dict(self.values)}

    @property
    def baseline(self) -> Setting:
        kept = (pair for pair in self.values if pair[0] in RULES_WITHOUT_CLUMPING)
        return ModSetting(tuple(kept), clumping=False)


class Job(NamedTuple):
    setting: Setting
    seed: int

    @property
    def identity(self) -> object:
        """None with a merge function: nothing shows all that its code depends on."""
        return None if self.setting.merge else (self.setting.rules, self.seed)

    def perform(self, scenario: Scenario) -> Outcome:
        if self.setting.merge:  # each run gets a fresh copy
            world = {**scenario.world, "merge": pickle.loads(self.setting.merge)}
            scenario = replace(scenario, world=world)
        return measure(scenario.override(seed=self.seed, rules=self.setting.rules))


@dataclass(frozen=True)
class Plan:
    scenario: Scenario
    axes: Mapping[str, Sequence[Value]]  # the rules named, but enable_clumping, with their values
    settings: tuple[Setting, ...]  # the baselines first
    seeds: tuple[int, ...]
    defaults: Mapping[str, Value] = field(default_factory=dict)  # the rules that the sweep chose

    @property
    def jobs(self) -> list[Job]:
        return [Job(setting, seed) for setting in self.settings for seed in self.seeds]

    @property
    def varied(self) -> list[str]:
        return [name for name, values in self.axes.items() if len(values) > 1]

    def label(self, setting: Setting) -> str:
        """What tells a setting from the others."""
        if setting.name:
            return setting.name
        shown = self.varied
        parts = [f"{name} {spell(value)}" for name, value in setting.values if name in shown]
        if setting.is_baseline:
            return ", ".join([BASELINE_LABEL, *parts])
        return ", ".join(parts) or "clumping"


def read_axes(options: Iterable[str]) -> dict[str, list[Value]]:
    """The values of each `--rule NAME=V1,V2`. A rule named twice takes the values of both."""
    axes: dict[str, list[Value]] = {}
    for option in options:
        name, _, listed = option.partition("=")
        try:
            rule = find_rule(name)
            words = _LISTED_VALUE.findall(listed)
            values = [read_rule(name, word)[1] for word in words if word.strip()]
            if not values:
                raise InputError(f"write {rule.name}=V1,V2, each {rule.accepts}")
        except InputError as error:
            raise InputError(f"--rule {option}: {error}") from None
        axes[rule.name] = in_order(rule, [*axes.get(rule.name, ()), *values])
    return axes


def in_order(rule: Rule, values: Iterable[Value]) -> list[Value]:
    """Each once. Names stay as they were listed."""
    return list(dict.fromkeys(values)) if rule.type == "choice" else sorted(set(values))


def as_options(rules: Mapping[str, Value]) -> str:
    return " ".join(f"--rule {name}={spell(value)}" for name, value in rules.items())


def check_settings(axes: Mapping[str, Sequence[Value]]) -> None:
    if (count := prod(map(len, axes.values()))) > SETTINGS_MAX:
        raise InputError(f"--rule makes {count:,} settings; a sweep takes {SETTINGS_MAX} at most")


def check_runs(runs: int) -> None:
    if runs > RUNS_MAX:
        raise InputError(f"that makes {runs:,} runs; a sweep takes {RUNS_MAX:,} at most")


def count_up_seeds(scenario: Scenario, seeds: int) -> tuple[int, ...]:
    if seeds < 1:
        raise InputError(f"--seeds is how many seeds to try, 1 or more, not {seeds}")
    return tuple((scenario.seed + step - SEED_MIN) % 2**64 + SEED_MIN for step in range(seeds))


def check_length(scenario: Scenario) -> None:
    if scenario.ticks < 1:
        raise InputError(f"{scenario.name}: a sweep needs at least one tick; give --ticks")


def without_server_files(scenario: Scenario, notes: tuple[str, ...] = ()) -> Scenario:
    """So that only the rules that are named count. Its runs repeat the `notes`."""
    if scenario.imported is None:
        return scenario
    server = DetectedServer(notes=notes) if notes else None
    return replace(scenario, imported=replace(scenario.imported, server=server))


def make_plan(scenario: Scenario, axes: Mapping[str, Sequence[Value]], seeds: int) -> Plan:
    """For the mod's rules."""
    check_length(scenario)
    notes = scenario.server_notes
    if scenario.server and scenario.server.rules:
        notes += (f"the settings in its files, for {scenario.server.name}, are left out",)
    scenario = without_server_files(scenario, notes)
    for name, values in axes.items():
        for value in values:
            RULES[name].check(value)
    axes = dict(axes or read_axes(RADII_OPTION.split()[1:]))
    clumping = True in axes.pop("enable_clumping", [True])
    check_settings(axes)
    combinations = [
        ModSetting(tuple(zip(axes, values, strict=True))) for values in product(*axes.values())
    ]
    baselines = dict.fromkeys(setting.baseline for setting in combinations)
    settings = (*baselines, *(combinations if clumping else ()))
    check_runs(len(settings) * seeds)
    named = {*axes, *scenario.rules}
    defaults = {name: value for name, value in mod.SWEEP_DEFAULTS.items() if name not in named}
    scenario = scenario.override(rules=defaults)
    numbers = count_up_seeds(scenario, seeds)
    return Plan(replace(scenario, expectations=()), axes, settings, numbers, defaults)
