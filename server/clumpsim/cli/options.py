"""The options that shape a world, shared by every subcommand that builds one."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from clumpsim.errors import InputError
from clumpsim.rules import Value, find_rule

if TYPE_CHECKING:
    from clumpsim.scenario import Scenario


def add_world_options(parser: argparse.ArgumentParser, *, source_required: bool = False) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        nargs=None if source_required else "?",
        help="a scenario (.toml) or a .mcfunction"
        + ("" if source_required else "; default: a demo"),
    )
    parser.add_argument("--seed", metavar="S", type=int, help="the world's seed")
    parser.add_argument(
        "--rule",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="set a rule and pin it against gamerule commands; may be repeated",
    )
    parser.add_argument(
        "--ticks",
        metavar="N",
        help="the scenario's length, such as 200, 60s or 1d (default: its own, or 6000)",
    )


def load_scenario(arguments: argparse.Namespace) -> "Scenario":
    from clumpsim.commands.reader import to_ticks
    from clumpsim.scenario import load
    from clumpsim.scenario.model import SEED_MAX, SEED_MIN

    if arguments.seed is not None and not SEED_MIN <= arguments.seed <= SEED_MAX:
        raise InputError(f"--seed must be from {SEED_MIN} to {SEED_MAX}")
    ticks = None if arguments.ticks is None else to_ticks(arguments.ticks, "--ticks")
    rules = dict(map(_read_rule, arguments.rule))
    return load(arguments.source).override(seed=arguments.seed, ticks=ticks, rules=rules)


def _read_rule(option: str) -> tuple[str, Value]:
    name, equals, value = option.partition("=")
    try:
        rule = find_rule(name)
        if not equals:
            raise InputError(f"write {rule.name}=VALUE, with {rule.accepts}")
        return rule.name, rule.check(value)
    except InputError as error:
        raise InputError(f"--rule {option}: {error}") from None
