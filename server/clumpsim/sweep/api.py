"""A sweep of rules from Python."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from clumpsim.core.errors import InputError
from clumpsim.measuring import Outcome
from clumpsim.recording.sources import load_source
from clumpsim.rules import Rules, Value, find_rule, read_rule
from clumpsim.scenario import Scenario
from clumpsim.sweep.comparing import compare
from clumpsim.sweep.folder import Folder, choose_folder
from clumpsim.sweep.merge_functions import MergeFunctions, function_settings
from clumpsim.sweep.plan import Setting, in_order
from clumpsim.sweep.pool import Pool
from clumpsim.sweep.running import carry_out
from clumpsim.sweep.save_source import SaveSource, is_a_save
from clumpsim.sweep.sources import load_settings


class SweepResult(NamedTuple):
    rows: list[dict[str, Any]]  # a run each, as `runs` of --json
    advice: dict[str, Any]  # as in advice.json


def run(
    source: str | os.PathLike[str] | Scenario,
    rules: Mapping[str, object] | None = None,
    seeds: int | None = None,
    *,
    ticks: int | None = None,
    merge: MergeFunctions | None = None,
    merge_rules: Mapping[str, object] | None = None,
    jobs: int = 1,
    out: str | os.PathLike[str] | None = None,
) -> SweepResult:
    """Does what `clumpsim sweep` does. `rules` has a value or a list of them for each rule.

    `merge` is a function for `World`, or a dict of names and functions, to compare with the servers
    in `rules`. It runs under the source's rules, beaten by `rules` and then by `merge_rules`.

    Files are written, and finished runs kept, only with `out`. With more than one job, call it
    under `if __name__ == "__main__":`, because each worker imports the program.
    """
    for name, number in {"seeds": seeds, "ticks": ticks, "jobs": jobs}.items():
        if number is not None and (not isinstance(number, int) or number < 1):
            raise InputError(f"{name} is a whole number, 1 or more, not {number!r}")
    axes = {find_rule(name).name: _read_values(name, one) for name, one in (rules or {}).items()}
    scenario = _load(source).override(ticks=ticks)
    added: list[Setting] = []
    if merge is not None:
        start = scenario if isinstance(scenario, Scenario) else load_settings(scenario.path)
        own_rules = dict(starmap(read_rule, (merge_rules or {}).items()))
        if isinstance((rules or {}).get("server"), str):  # like any single value, it holds for all
            own_rules.setdefault("server", axes["server"][0])
        added += function_settings(merge, start, axes, own_rules)
        axes.setdefault("server", [Rules(start.start_rules)["server"]])
    elif merge_rules:
        raise InputError("merge_rules are the rules of a merge function; give one as merge")
    folder = None if out is None else Folder(choose_folder(Path(scenario.name), Path(out)))
    with closing(Pool(jobs - 1)) as pool:
        make_runs = partial(
            carry_out,
            restore=Outcome,
            folder=folder,
            pool=pool,
            scheduler=None,
            log=_ignore,
            on_progress=_ignore,
        )
        found = compare(scenario, axes, seeds, make_runs, _ignore, added)
    if folder:
        folder.write(found.files())
    return SweepResult(found.rows, found.advice)


def _load(source: str | os.PathLike[str] | Scenario) -> Scenario | SaveSource:
    if isinstance(source, Scenario):
        if "merge" in source.world:
            raise InputError("give the merge function as the argument merge, not in the scenario")
        return source
    path = Path(source)
    return SaveSource(path) if is_a_save(path) else load_source(path)


def _read_values(name: str, given: object) -> list[Value]:
    is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    listed: Any = given if is_list else [given]
    if not (values := [read_rule(name, value)[1] for value in listed]):
        raise InputError(f"{name} needs at least one value")
    return in_order(find_rule(name), values)


def _ignore(message: object) -> None:
    pass
