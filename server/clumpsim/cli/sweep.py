"""`clumpsim sweep`: compare settings over several seeds, and recommend one."""

import argparse
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from clumpsim.cli import log
from clumpsim.cli.options import add_world_options, counting_bar, load_scenario
from clumpsim.cores import usable_cores
from clumpsim.errors import InputError
from clumpsim_client.text import plain

if TYPE_CHECKING:
    from clumpsim.sweep.advice import Advice
    from clumpsim.sweep.results import Results

HELP = "Compare merge settings over several seeds, and recommend one in a report."

DEFAULT_SEEDS = 5
_TEXT_WIDTH = 80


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
    from clumpsim.core.text import counted
    from clumpsim.sweep.advice import advise
    from clumpsim.sweep.cautions import CADENCE_NOTE
    from clumpsim.sweep.folder import REPORT, TABLE, Folder
    from clumpsim.sweep.plan import make_plan, read_axes
    from clumpsim.sweep.running import carry_out
    from clumpsim.sweep.table import render_table

    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {arguments.jobs}")
    if arguments.scheduler is not None and not arguments.scheduler.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    axes = read_axes(arguments.rule)
    folder = Folder(_choose_folder(arguments.source, arguments.out))
    scenario = load_scenario(argparse.Namespace(**vars(arguments) | {"rule": []}))
    plan = make_plan(scenario, axes, arguments.seeds)
    log(
        f"{counted(len(plan.settings), 'setting')} with the baseline, "
        f"{counted(len(plan.seeds), 'seed')}, {counted(scenario.ticks, 'tick')} a run"
    )
    if plan.sets_cadence:
        log(f"note: {CADENCE_NOTE}")
    try:
        with counting_bar("run", len(plan.jobs)) as show:
            results = carry_out(
                plan,
                folder,
                processes=arguments.jobs or usable_cores(),
                scheduler=arguments.scheduler,
                log=log,
                on_progress=show,
            )
    except KeyboardInterrupt:
        log("interrupted; the same command goes on from the runs that are finished")
        raise

    from clumpsim.sweep.report import render_report

    for note in results.outcomes[-1].notes:
        log(f"note: {note}")
    advice = advise(results)
    folder.write({TABLE: render_table(results), REPORT: render_report(results, advice)})
    files = f"report:  {folder.path / REPORT}\nresults: {folder.path / TABLE}"
    print(plain("\n\n".join([_as_table(results), *_as_paragraphs(results, advice), files])))
    return 1 if any(outcome.failures for outcome in results.outcomes) else 0


def _choose_folder(source: Path, out: Path | None) -> Path:
    source = source.resolve()
    out = out or Path("sweeps", source.name if source.is_dir() else source.stem)
    if out.resolve().is_relative_to(source):
        raise InputError(f"{out} is inside the source, which is only read; choose another --out")
    return out


def _as_table(results: "Results") -> str:
    from statistics import fmean

    from clumpsim.sweep.advice import amount
    from clumpsim.sweep.measuring import TOTAL

    figures = {"entities": "mean_entities", "peak": "peak_entities", "collected": "collected"}
    figures |= {"despawned": "despawned", "destroyed": "destroyed", "move": "mean_merge_distance"}
    trials = results.trials
    columns = [
        [title, *(amount(trial.mean(name)) for trial in trials)] for title, name in figures.items()
    ]
    for where in (TOTAL, *results.counters) if results.has_rate else ():
        title = "an hour" if where == TOTAL else f"{where}/h"
        mark = "?" if where in results.incomplete else ""
        columns.append([title, *(amount(fmean(trial.rates(where))) + mark for trial in trials)])
    labels = ["", *(trial.label for trial in trials)]
    padded = [[label.ljust(max(map(len, labels))) for label in labels]]
    padded += [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(row) for row in zip(*padded, strict=True))


def _as_paragraphs(results: "Results", advice: "Advice") -> Iterator[str]:
    from clumpsim.sweep.cautions import about_advice, about_figures

    def paragraph(text: str, *code: str) -> str:
        lines = textwrap.wrap(text, _TEXT_WIDTH, break_on_hyphens=False)
        return "\n".join([*lines, *(f"  {line}" for line in code if line)])

    yield paragraph(f"{advice.headline}. {advice.reason}", *advice.lines)
    if advice.next_options:
        yield paragraph("Sweep again, adding:", advice.next_options)
    for caution in (*about_figures(results), *about_advice(results)):
        yield paragraph(f"{caution.title}. {caution.text}", caution.code)
