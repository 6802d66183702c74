"""`clumpsim sweep`: compare settings over several seeds, and recommend one."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from clumpsim.cli import log
from clumpsim.cli.options import add_world_options, counting_bar, load_scenario
from clumpsim.core.cores import usable_cores
from clumpsim.core.errors import InputError
from clumpsim.core.text import counted
from clumpsim_client.text import plain

if TYPE_CHECKING:
    from clumpsim.sweep.pool import Pool

HELP = "Compare merge settings over several seeds, and recommend one in a report."

DEFAULT_SEEDS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser, source_required=True)
    group = parser.add_argument_group("the sweep", conflict_handler="resolve")  # its own --rule
    group.add_argument(
        "--rule",
        metavar="NAME=V1,V2",
        action="append",
        default=[],
        help="the values to try for a rule; may be repeated (default: merge_radius=1,2,3,4,6)",
    )
    group.add_argument(
        "--seeds",
        metavar="N",
        type=int,
        default=DEFAULT_SEEDS,
        help="how many seeds to try, counting up from the world's (default: %(default)s)",
    )
    group.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="the folder for results.csv and report.html (default: sweeps/ and the source's name)",
    )
    where = group.add_mutually_exclusive_group()
    where.add_argument("--jobs", metavar="N", type=int, help="runs at once (default: one a core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")


def main(arguments: argparse.Namespace) -> int:
    from clumpsim.sweep.pool import Pool

    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {arguments.jobs}")
    if arguments.scheduler is not None and not arguments.scheduler.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    with closing(Pool((arguments.jobs or usable_cores()) - 1)) as pool:  # this process works too
        if arguments.scheduler is None:
            # The runs are not counted yet, but there is at least one for each seed.
            pool.import_ahead("clumpsim.sweep.workers", arguments.seeds)
        return _sweep(arguments, pool)


def _sweep(arguments: argparse.Namespace, pool: "Pool") -> int:
    from clumpsim.sweep.advice import advise
    from clumpsim.sweep.assumptions import describe_defaults
    from clumpsim.sweep.folder import REPORT, TABLE, Folder, choose_folder
    from clumpsim.sweep.plan import make_plan, read_axes
    from clumpsim.sweep.report import render_report
    from clumpsim.sweep.running import carry_out
    from clumpsim.sweep.table import render_table
    from clumpsim.sweep.terminal import paragraphs

    axes = read_axes(arguments.rule)
    folder = Folder(choose_folder(arguments.source, arguments.out))
    scenario = load_scenario(argparse.Namespace(**vars(arguments) | {"rule": []}))
    plan = make_plan(scenario, axes, arguments.seeds)
    log(
        f"{counted(len(plan.settings), 'setting')} with the baseline, "
        f"{counted(len(plan.seeds), 'seed')}, {counted(scenario.ticks, 'tick')} a run"
    )
    if plan.defaults:
        log(f"note: {describe_defaults(plan)}")
    try:
        with counting_bar("run", len(plan.jobs)) as show:
            results = carry_out(
                plan,
                folder,
                pool=pool,
                scheduler=arguments.scheduler,
                log=log,
                on_progress=show,
            )
    except KeyboardInterrupt:
        log("interrupted; the same command goes on from the runs that are finished")
        raise

    for note in results.notes:
        log(f"note: {note}")
    advice = advise(results)
    folder.write({TABLE: render_table(results), REPORT: render_report(results, advice)})
    files = f"report:  {folder.path / REPORT}\nresults: {folder.path / TABLE}"
    print(plain("\n\n".join([*paragraphs(results, advice), files])))
    return 1 if any(outcome.failures for outcome in results.outcomes) else 0
