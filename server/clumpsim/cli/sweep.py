"""`clumpsim sweep`: compare settings and recommend one, or find the rate that a machine holds."""

import argparse
import json
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clumpsim.cli import log
from clumpsim.cli.options import (
    add_world_options,
    counting_bar,
    inflows_to_scale,
    load_scenario,
    progress_bar,
    read_feed,
    read_gauge,
    read_options,
    read_place,
    read_rate_option,
    read_request,
)
from clumpsim.core.cores import usable_cores
from clumpsim.core.errors import InputError
from clumpsim.sweep.defaults import DEFAULT_FARMS, DEFAULT_SEEDS, FARMS_MAX, STANDARD_SEEDS
from clumpsim_client.text import plain

if TYPE_CHECKING:
    from clumpsim.importers.request import Progress
    from clumpsim.scenario import Scenario
    from clumpsim.sweep.capacity.axes import RateAxis
    from clumpsim.sweep.folder import Folder
    from clumpsim.sweep.pool import Pool
    from clumpsim.sweep.running import SomeOutcome, SomeTask
    from clumpsim.sweep.save_source import SaveSource

HELP = (
    "Test a server's merge settings on farms and say what to change, or find the highest rate "
    "that a machine holds."
)

_UNSWEPT: dict[str, Any] = {"rule": [], "rate": None, "place": None}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser, source_required=True)
    # It has a --rule, a --rate and a --place of its own.
    group = parser.add_argument_group("the sweep", conflict_handler="resolve")
    group.add_argument(
        "--rule",
        metavar="NAME=V1,V2",
        action="append",
        default=[],
        help="the values to try for a rule; may be repeated (default, unless rates or places are "
        "swept: the merge settings that the server has). server=A,B shows where a build works",
    )
    group.add_argument(
        "--rate",
        metavar="[ITEM=]R1,R2",
        action="append",
        default=[],
        help="the rates to try for all feeds and drops together, or for those of one item; "
        "LOW..HIGH stands for round steps. The PER_HOUR of one --feed or --drop may be such a list",
    )
    group.add_argument(
        "--place",
        nargs=3,
        metavar=("X", "Y", "Z"),
        action="append",
        default=[],
        help="a place to try for the build's lowest corner; may be repeated",
    )
    group.add_argument(
        "--places", metavar="N", type=int, help="how many places to try, the build's own first"
    )
    group.add_argument(
        "--farm",
        nargs=3,
        metavar=("X", "Y", "Z"),
        action="append",
        default=[],
        help="of the farms in a save, test only the one nearest to this place, and its neighbours; "
        "may be repeated",
    )
    group.add_argument(
        "--max-farms",
        metavar="N",
        type=int,
        help=f"how many of the farms in a save to test (default: {DEFAULT_FARMS})",
    )
    group.add_argument(
        "--seeds",
        metavar="N",
        type=int,
        help="how many seeds to try, counting up from the world's (default: "
        f"{DEFAULT_SEEDS}, and {STANDARD_SEEDS} for farms that are standard or found)",
    )
    group.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        help="the folder for the report and results (default: sweeps/ and the source's name; "
        "from inside the source, clumpsim-sweeps/ in your home folder)",
    )
    group.add_argument("--json", action="store_true", help="print the results as JSON")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--jobs", metavar="N", type=int, help="runs at once (default: one a core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")


def main(arguments: argparse.Namespace) -> int:
    from clumpsim.sweep.pool import Pool

    if arguments.jobs is not None and arguments.jobs < 1:
        raise InputError(f"--jobs must be 1 or more, not {arguments.jobs}")
    if arguments.scheduler is not None and not arguments.scheduler.strip():
        raise InputError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
    if arguments.max_farms is not None and not 0 <= arguments.max_farms <= FARMS_MAX:
        raise InputError(f"--max-farms must be from 0 to {FARMS_MAX}, not {arguments.max_farms}")
    with closing(Pool((arguments.jobs or usable_cores()) - 1)) as pool:  # this process works too
        if arguments.scheduler is None:
            # The runs are not counted yet, but there is at least one for each seed.
            pool.import_ahead("clumpsim.sweep.workers", arguments.seeds or DEFAULT_SEEDS)
        from clumpsim.sweep.folder import Folder, choose_folder

        sweep = _Sweep(arguments, pool, Folder(choose_folder(arguments.source, arguments.out)))
        places = arguments.place or arguments.places is not None
        if arguments.rate or places or _listing_rates(arguments):
            return sweep.find_capacity()
        return sweep.compare_settings()


class _Sweep:
    def __init__(self, arguments: argparse.Namespace, pool: "Pool", folder: "Folder") -> None:
        self._arguments, self._pool, self._folder = arguments, pool, folder
        self._logged: set[str] = set()

    def compare_settings(self) -> int:
        from clumpsim.measuring import Outcome
        from clumpsim.sweep.comparing import compare
        from clumpsim.sweep.plan import read_axes

        arguments = self._arguments
        axes, make_runs = read_axes(arguments.rule), partial(self._carry_out, restore=Outcome)
        with progress_bar() as progress:
            source = _source_for_advice(arguments, progress)
            found = compare(source, axes, arguments.seeds, make_runs, log)
        self._write(found.notes, found.files())
        self._print(found.paragraphs, {**found.advice, "runs": found.rows})
        return int(found.has_failed)

    def find_capacity(self) -> int:
        from clumpsim.sweep.capacity.axes import choose_places
        from clumpsim.sweep.capacity.grid import make_grid
        from clumpsim.sweep.capacity.levels import Capacity
        from clumpsim.sweep.capacity.load_test import LoadTest
        from clumpsim.sweep.capacity.outputs import (
            capacity_data,
            capacity_paragraphs,
            capacity_rows,
        )
        from clumpsim.sweep.capacity.page import render_capacity
        from clumpsim.sweep.folder import REPORT, TABLE
        from clumpsim.sweep.plan import read_axes
        from clumpsim.sweep.table import render_table

        arguments = self._arguments
        axes, named = read_axes(arguments.rule), list(map(read_place, arguments.place))
        scenario, rates = _load_with_rates(arguments)
        places = choose_places(scenario.place or scenario.corner, named, arguments.places)
        keep_length = arguments.ticks is not None
        seeds = DEFAULT_SEEDS if arguments.seeds is None else arguments.seeds
        grid = make_grid(scenario, axes, rates, places, seeds, keep_length=keep_length)
        log(grid.describe())
        if rates and scenario.expectations:
            log("note: the scenario's expectations are for its own rates, and are not checked")
        capacity = Capacity(grid, self._carry_out([(grid.scenario, grid.jobs)], LoadTest))
        table = render_table(capacity_rows(capacity))
        self._write(capacity.notes, {TABLE: table, REPORT: render_capacity(capacity)})
        replay = _replay_command(arguments)
        self._print(capacity_paragraphs(capacity, replay), capacity_data(capacity))
        return 1 if any(run.test.failures for run in capacity.runs) else 0

    def _carry_out(
        self,
        batches: Sequence[tuple["Scenario", Sequence["SomeTask"]]],
        restore: Callable[..., "SomeOutcome"],
        stage: str = "",
    ) -> dict["SomeTask", "SomeOutcome"]:
        from clumpsim.sweep.running import carry_out

        try:
            with counting_bar(
                f"{stage}: run" if stage else "run", sum(len(jobs) for _, jobs in batches)
            ) as show:
                return carry_out(
                    batches,
                    restore,
                    self._folder,
                    pool=self._pool,
                    scheduler=self._arguments.scheduler,
                    log=self._log_once if stage else log,
                    on_progress=show,
                    stage=stage,
                )
        except KeyboardInterrupt:
            log("interrupted; the same command goes on from the runs that are finished")
            raise

    def _log_once(self, message: str) -> None:
        """Each round would repeat it."""
        if message not in self._logged:
            self._logged.add(message)
            log(message)

    def _write(self, notes: Iterable[str], files: Mapping[str, bytes]) -> None:
        for note in notes:
            log(f"note: {note}")
        self._folder.write(files)

    def _print(self, paragraphs: Iterable[str], data: Mapping[str, Any]) -> None:
        from clumpsim.sweep.folder import REPORT, TABLE

        report, table = self._folder.path / REPORT, self._folder.path / TABLE
        if self._arguments.json:
            print(json.dumps({**data, "report": str(report), "results": str(table)}))
        else:
            print(plain("\n\n".join([*paragraphs, f"report:  {report}\nresults: {table}"])))


def _load(arguments: argparse.Namespace, **changes: object) -> "Scenario":
    if arguments.farm or arguments.max_farms is not None:
        raise InputError(
            "--farm and --max-farms choose among the farms of a save or a server's folder, in a "
            "sweep of its settings with no --run"
        )
    return load_scenario(argparse.Namespace(**vars(arguments) | _UNSWEPT | changes))


def _source_for_advice(
    arguments: argparse.Namespace, progress: "Progress"
) -> "Scenario | SaveSource":
    """A command may touch any part of a save, which is then one world and is not searched."""
    from clumpsim.sweep.save_source import SaveSource, is_a_save

    if arguments.run or arguments.placing or not is_a_save(arguments.source):
        return _load(arguments)
    seed, ticks, _, drops = read_options(argparse.Namespace(**vars(arguments) | _UNSWEPT))
    return SaveSource(
        arguments.source,
        read_request(arguments),
        tuple(drops),
        tuple(map(read_feed, arguments.feed)),
        tuple(map(read_gauge, arguments.gauge)),
        tuple(read_place(words, "--farm") for words in arguments.farm),
        arguments.max_farms,
        seed,
        ticks,
        progress,
    )


def _listing_rates(arguments: argparse.Namespace) -> list[tuple[str, int]]:
    """Each --feed and --drop whose PER_HOUR is a list, by its name and its index."""
    return [
        (name, index)
        for name in ("feed", "drop")
        for index, words in enumerate(getattr(arguments, name))
        if "," in words[1] or ".." in words[1]
    ]


def _load_with_rates(arguments: argparse.Namespace) -> tuple["Scenario", "RateAxis | None"]:
    from clumpsim.sweep.capacity.axes import RateAxis, read_rates

    listing, given = _listing_rates(arguments), list(map(read_rate_option, arguments.rate))
    if len(listing) + len({item for item, _ in given}) > 1:
        raise InputError(
            "a sweep varies one rate: that of one --feed or --drop, or with --rate that of "
            "several together"
        )
    if not listing:
        scenario = _load(arguments)
        if not given:
            return scenario, None
        item = given[0][0]
        values = sorted({rate for _, text in given for rate in read_rates("--rate", text)})
        option = "--rate " + (shlex.quote(f"{item}=") if item else "") + "{}"
        return scenario, RateAxis(inflows_to_scale(scenario, item), tuple(values), option)
    name, index = listing[0]
    options = list(getattr(arguments, name))
    item, text, *place = options[index]
    rates = read_rates(f"--{name}", text)
    options[index] = [item, "1", *place]  # whatever the list, so that finished runs are reused
    scenario = _load(arguments, **{name: options})
    end = len(scenario.feeds) + len(scenario.drops) * (name == "drop")  # options come last
    option = f"--{name} {shlex.quote(item)} {{}} {' '.join(place)}"
    return scenario, RateAxis((end - len(options) + index,), rates, option)


def _replay_command(arguments: argparse.Namespace) -> str:
    """With the options that all runs have in common."""
    parser = argparse.ArgumentParser()
    add_world_options(parser)
    shared = [name for name in vars(parser.parse_args([])) if name not in _UNSWEPT]
    words, listing = ["clumpsim", "replay", str(arguments.source)], _listing_rates(arguments)
    for name in (name for name in shared if name not in ("source", "seed", "ticks")):
        value = getattr(arguments, name)
        repeats = value if parser.get_default(name) == [] else [value] * (value is not None)
        for index, one in enumerate(repeats):
            if (name, index) not in listing:
                words += [f"--{name}", *(one if isinstance(one, list) else [one])]
    return shlex.join(words)
