"""A sweep of rules from start to finish, for the command and for Python."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.text import counted
from clumpsim.scenario import Scenario
from clumpsim.servers import DEFAULT_SERVER, clumping, item_clumps
from clumpsim.sweep.advice import advise
from clumpsim.sweep.assumptions import describe_defaults
from clumpsim.sweep.defaults import DEFAULT_SEEDS
from clumpsim.sweep.plan import Axes, Log, MakeRuns, Setting, make_plan
from clumpsim.sweep.report import render_report
from clumpsim.sweep.results import Results
from clumpsim.sweep.save_source import SaveSource
from clumpsim.sweep.sources import is_a_server, load_settings
from clumpsim.sweep.table import Comparison, advice_data, setting_rows
from clumpsim.sweep.terminal import paragraphs

_NOT_SEARCHED = (
    "note: only the farm that the options name is run; to test the save's other farms and the "
    "standard ones too, add --server {}"
)


def compare(
    source: Scenario | SaveSource,
    axes: Axes,
    seeds: int | None,
    make_runs: MakeRuns,
    log: Log,
    added: Sequence[Setting] = (),
) -> Comparison:
    """The `added` settings get columns of their own, beside those of the servers in `axes`."""
    if seeds is not None and seeds < 1:
        raise InputError(f"--seeds is how many seeds to try, 1 or more, not {seeds}")
    if not added and (scenario := _for_the_mod(source, axes)):
        if isinstance(source, SaveSource) and "server" not in axes:
            log(_NOT_SEARCHED.format(scenario.server.name if scenario.server else "vanilla"))
        axes = {name: values for name, values in axes.items() if name != "server"}
        named = {name: value for name, value in scenario.rules.items() if name != "server"}
        return _compare_mod_rules(replace(scenario, rules=named), axes, seeds, make_runs, log)
    # A small sweep of the mod's rules would notice the time that this takes to import.
    from clumpsim.sweep.tuning.advising import compare_on_servers

    return compare_on_servers(source, axes, seeds, make_runs, log, added)


def _for_the_mod(source: Scenario | SaveSource, axes: Axes) -> Scenario | None:
    """The one world to run, if there are no settings of a real server to compare with."""
    if isinstance(source, Scenario):
        return source if _asks_about_the_mod(source, axes) else None
    if "server" in axes:
        return source.load_as_one_world() if list(axes["server"]) == [DEFAULT_SERVER] else None
    searches = source.chosen or source.farms_max is not None or not source.names_an_inflow
    if searches or is_a_server(source.path):
        return None
    if source.request.area:  # it loads quickly, and need not be opened twice
        return _for_the_mod(source.load_as_one_world(), axes)
    settings = load_settings(source.path, source.request.dimension)
    return source.load_as_one_world() if _asks_about_the_mod(settings, axes) else None


def _asks_about_the_mod(scenario: Scenario, axes: Axes) -> bool:
    if "server" in axes:
        return list(axes["server"]) == [DEFAULT_SERVER]
    shown = scenario.server.name if scenario.server else DEFAULT_SERVER
    of_a_server = scenario.format == "import" and is_a_server(Path(scenario.name))
    if "server" in scenario.rules or of_a_server:
        return scenario.rules.get("server", shown) == DEFAULT_SERVER
    if shown == item_clumps.SERVER.name:
        return bool(axes)
    return shown in (DEFAULT_SERVER, clumping.VANILLA.name)


def _compare_mod_rules(
    scenario: Scenario, axes: Axes, seeds: int | None, make_runs: MakeRuns, log: Log
) -> Comparison:
    plan = make_plan(scenario, axes, DEFAULT_SEEDS if seeds is None else seeds)
    log(
        f"{counted(len(plan.settings), 'setting')} with the baseline, "
        f"{counted(len(plan.seeds), 'seed')}, {counted(scenario.ticks, 'tick')} a run"
    )
    if plan.defaults:
        log(f"note: {describe_defaults(plan)}")
    results = Results(plan, make_runs([(plan.scenario, plan.jobs)]))
    advice, rows = advise(results), setting_rows(results)
    return Comparison(
        rows,
        advice_data(results, advice),
        render_report(results, advice),
        list(paragraphs(results, advice)),
        results.notes,
        any(outcome.failures for outcome in results.outcomes),
    )
