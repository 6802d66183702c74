"""The options that shape a world, shared by every subcommand that builds one."""

import argparse
import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from clumpsim.cli import log
from clumpsim.cli.places import FEED_SETTING
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell, Corners, box_corners
from clumpsim.core.limits import BORDER, SEED_MAX, SEED_MIN, Y_MAX, Y_MIN
from clumpsim.importers.request import PLACINGS
from clumpsim.rules import RULES, Value, find_rule, read_rule

if TYPE_CHECKING:
    from clumpsim.importers.request import Progress, Request
    from clumpsim.scenario import Scenario
    from clumpsim.scenario.model import Drop, Feed, Gauge

_XYZ = ("X", "Y", "Z")
_TIMED = re.compile(r"\s*([-+.\d]+[A-Za-z]?)\s*:(.*)", re.DOTALL)


class _AddToLastFeed(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if not namespace.feed:
            parser.error(f"{values} must follow a --feed")
        namespace.feed[-1].append(values)


def add_world_options(parser: argparse.ArgumentParser, *, source_required: bool = False) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        nargs=None if source_required else "?",
        help="a scenario (.toml), a .mcfunction, a recorded run (.clump), a server's folder, "
        "a save (its folder or an .mca), a .zip of either, or a build "
        "(.litematic, .schem, .nbt, .snbt)" + ("" if source_required else "; default: a demo"),
    )
    parser.add_argument("--seed", metavar="S", type=int, help="the world's seed")
    parser.add_argument(
        "--rule",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set a rule and pin it against the source's gamerule commands; may be repeated",
    )
    add_server_option(parser)
    parser.add_argument(
        "--ticks",
        metavar="N",
        help="the scenario's length, such as 200, 60s or 1d (default: its own, or 6000)",
    )
    _add_loading_options(parser)
    _add_measuring_options(parser)


def add_server_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        metavar="NAME",
        dest="rule",
        action="append",
        default=[],
        type="server={}".format,
        help=f"short for --rule server=NAME: {RULES['server'].accepts}",
    )


def _add_loading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("saves and builds")
    group.add_argument(
        "--area",
        nargs=4,
        metavar=("X", "Z", "X", "Z"),
        help="load the chunks between these two blocks (default: around items and hoppers)",
    )
    group.add_argument(
        "--dimension", metavar="NAME", help="overworld (the default), nether, end or a custom id"
    )
    group.add_argument(
        "--placing",
        metavar="MODE",
        type=str.lower,
        choices=PLACINGS,
        help="how a build is put down: saved (the default: it goes on as it was), quiet (block by "
        "block) or paste (as a structure block does, which makes observers pulse)",
    )


def _add_measuring_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("measuring, in any source")
    group.add_argument(
        "--place",
        nargs=3,
        metavar=_XYZ,
        help="run the build as if its lowest corner stood here in the game's world, which decides "
        "the order of dust's updates; all other coordinates stay the build's own",
    )
    group.add_argument(
        "--drop",
        nargs=8,
        metavar=("ITEM", "PER_HOUR", *_XYZ, *_XYZ),
        action="append",
        default=[],
        help="add a farm's output, dropped in a box; may be repeated",
    )
    group.add_argument(
        "--feed",
        nargs=5,
        metavar=("ITEMS", "PER_HOUR", *_XYZ),
        action="append",
        default=[],
        help="offer items to this container, as a hopper above it would. ITEMS is an item, "
        "a mix (75%%bone,25%%arrow) or a filled box (box=bone), and run=N, timing=random or "
        "limit=N may follow the place; may be repeated",
    )
    group.add_argument(FEED_SETTING, dest="feed", action=_AddToLastFeed, help=argparse.SUPPRESS)
    group.add_argument(
        "--gauge",
        nargs=6,
        metavar=(*_XYZ, *_XYZ),
        action="append",
        default=[],
        help="count the items that pass through a box, and take none; may be repeated",
    )
    group.add_argument(
        "--run",
        metavar='"[TIME:] COMMAND"',
        action="append",
        default=[],
        help='run a command at the start, or at that time, as in "use 0 67 0" or '
        '"5s: setblock 6 64 2 barrel"; may be repeated',
    )
    group.add_argument(
        "--rate",
        metavar="[ITEM=]PER_HOUR",
        help="scale all feeds and drops, or those of one item, to bring so many an hour together",
    )
    group.add_argument(
        "--counter",
        nargs=3,
        metavar=_XYZ,
        action="append",
        default=[],
        help="count what this hopper passes on, or what reaches this container; may be repeated",
    )


def load_scenario(
    arguments: argparse.Namespace, on_source: Callable[[Path], object] = lambda path: None
) -> "Scenario":
    from clumpsim.recording.sources import load_source
    from clumpsim.scenario.functions import with_commands

    seed, ticks, rules, drops = read_options(arguments)
    feeds = [read_feed(words) for words in arguments.feed]
    gauges = [read_gauge(words) for words in arguments.gauge]
    commands = [_read_run(text) for text in arguments.run]
    place = arguments.place and read_place(arguments.place)
    with progress_bar() as progress:
        request = read_request(arguments)
        scenario = load_source(
            arguments.source, request, drops=drops, progress=progress, on_source=on_source
        )
    scenario = with_commands(scenario, commands).feeding(feeds).gauging(gauges).moved_to(place)
    if arguments.rate is not None:
        scenario = _at_rate(scenario, arguments.rate)
    return scenario.override(seed=seed, ticks=ticks, rules=rules)


def read_options(
    arguments: argparse.Namespace,
) -> tuple[int | None, int | None, dict[str, Value], list["Drop"]]:
    """The seed, the ticks, the rules and the drops, checked."""
    from clumpsim.commands.reader import to_ticks

    if arguments.seed is not None and not SEED_MIN <= arguments.seed <= SEED_MAX:
        raise InputError(f"--seed must be from {SEED_MIN} to {SEED_MAX}")
    ticks = None if arguments.ticks is None else to_ticks(arguments.ticks, "--ticks")
    rules = dict(map(_read_rule, arguments.rule))
    return arguments.seed, ticks, rules, [_read_drop(words) for words in arguments.drop]


def read_request(arguments: argparse.Namespace) -> "Request":
    from clumpsim.importers.request import Request

    # The game's F3 screen shows a position with decimals; the block is the one that it lies in.
    cells = (map(math.floor, _read_coordinates("--counter", words)) for words in arguments.counter)
    return Request(
        area=arguments.area and _read_coordinates("--area", arguments.area),
        dimension=arguments.dimension,
        counters=tuple((x, y, z) for x, y, z in cells),
        placing=arguments.placing,
    )


def read_rate_option(text: str) -> tuple[str | None, str]:
    """The item that a --rate names, if any, and the rest."""
    item, _, rest = text.rpartition("=")
    return item.strip() or None, rest


def _at_rate(scenario: "Scenario", option: str) -> "Scenario":
    from clumpsim.scenario.rates import at_rate

    item, text = read_rate_option(option)
    if not 0 < (rate := _to_number(text)) < math.inf:
        raise InputError(f"--rate: PER_HOUR is a number above 0, such as 9000, not {text}")
    return at_rate(scenario, inflows_to_scale(scenario, item), rate)


def inflows_to_scale(scenario: "Scenario", item: str | None) -> tuple[int, ...]:
    """Those that a --rate means. Unless it names them, fuel and empty boxes keep their rates."""
    from clumpsim.kernels import start_compiler
    from clumpsim.measuring.supplies import find_supplies
    from clumpsim.scenario import Run
    from clumpsim.scenario.rates import choose_inflows

    chosen = choose_inflows(scenario, item)
    if item or len(chosen) == 1 or not scenario.feeds:
        return chosen
    start_compiler(log)
    cells = find_supplies(Run(scenario).world).fed_cells
    supplies = {index for index, feed in enumerate(scenario.feeds) if feed.cell in cells}
    return tuple(index for index in chosen if index not in supplies) or chosen


def read_place(words: Sequence[str], option: str = "--place") -> Cell:
    x, y, z = map(math.floor, _read_coordinates(option, words))
    if not Y_MIN <= y <= Y_MAX:
        raise InputError(f"{option}: the world spans y = {Y_MIN} to {Y_MAX}, not {y}")
    return x, y, z


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """Only on a terminal. It appears with a report, and goes with one that all is done."""
    if not sys.stderr.isatty():
        yield lambda task, share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    identity = bar.add_task("", total=1.0)

    def show(task: str, share: float) -> None:
        if share >= 1:
            if bar.live.is_started:
                bar.stop()
            return
        bar.start()
        bar.update(identity, description=task if " " in task else f"{task} chunks", completed=share)

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def counting_bar(unit: str, total: int) -> Iterator[Callable[[int], None]]:
    """Shows how many are done and the time left, only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (unit, MofNCompleteColumn(), BarColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=total)
        yield lambda done: progress.update(task, completed=done)


def _read_drop(words: Sequence[str]) -> "Drop":
    from clumpsim.scenario.model import Drop
    from clumpsim.scenario.schema import read_item

    try:
        kind = read_item(words[0])
    except InputError as error:
        raise InputError(f"--drop: {error}") from None
    return Drop(0, kind, _read_rate("--drop", words[1]), *_read_box("--drop", words[2:]), 1)


def read_feed(words: Sequence[str]) -> "Feed":
    from clumpsim.commands.supplies import supply_from_text, with_setting
    from clumpsim.scenario.model import Feed

    try:
        supply = supply_from_text(words[0])
        for name, _, value in (setting.partition("=") for setting in words[5:]):
            supply = with_setting(supply, name, value)
    except InputError as error:
        raise InputError(f"--feed: {error}") from None
    x, y, z = map(math.floor, _read_coordinates("--feed", words[2:5]))
    return Feed(0, supply, _read_rate("--feed", words[1]), (x, y, z))


def _read_run(text: str) -> tuple[int, str]:
    from clumpsim.commands.reader import to_ticks

    timed = _TIMED.fullmatch(text)
    return (to_ticks(timed[1], "the time of --run"), timed[2]) if timed else (0, text)


def read_gauge(words: Sequence[str]) -> "Gauge":
    from clumpsim.scenario.model import Gauge

    return Gauge(0, *_read_box("--gauge", words))


def _read_box(option: str, words: Sequence[str]) -> Corners:
    x, y, z, other_x, other_y, other_z = _read_coordinates(option, words)
    return box_corners((x, y, z), (other_x, other_y, other_z))


def _read_rate(option: str, per_hour: str) -> float:
    if not 0 < (rate := _to_number(per_hour)) < math.inf:
        raise InputError(f"{option}: PER_HOUR is a number above 0, such as 20000, not {per_hour}")
    return rate


def _read_coordinates(option: str, words: Sequence[str]) -> tuple[float, ...]:
    for word in words:
        if not abs(_to_number(word)) <= BORDER:
            raise InputError(f"{option}: a coordinate is a number within {BORDER:,}, not {word}")
    return tuple(map(float, words))


def _to_number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return math.nan


def _read_rule(option: str) -> tuple[str, Value]:
    name, equals, value = option.partition("=")
    try:
        rule = find_rule(name)
        if not equals:
            raise InputError(f"write {rule.name}=VALUE, with {rule.accepts}")
        return read_rule(name, value)
    except InputError as error:
        raise InputError(f"--rule {option}: {error}") from None
