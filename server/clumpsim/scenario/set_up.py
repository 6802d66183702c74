"""A running world's set-up, read back into a scenario that starts with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from clumpsim.commands import Command, parse
from clumpsim.commands.skipped import SkippedCommand
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.engine.world import World
from clumpsim.rules import Value
from clumpsim.scenario.edits import EDITS_MAX, name_of, role_of
from clumpsim.scenario.model import (
    DEFAULT_TICKS,
    ITEM_HALF_WIDTH,
    Drop,
    Feed,
    Gauge,
    Scenario,
    Step,
)
from clumpsim.scenario.run import Run

PAUSE_TICKS_MAX = 100  # between two edits: enough for a circuit to settle
_BUILDING = ("setblock", "fill")
_DECIMALS = 9


def set_up_of(run: Run, measured_ticks: int) -> Scenario:
    """Its drops, feeds, counters, gauges and rules are there from tick 0, as they are now.

    `added_commands` has those of --run and the edits. It is long enough to measure as much again.
    """
    scenario, world, edits = run.scenario, run.world, run.edits()
    if edits.too_many:
        raise InputError(
            f"too much was changed by commands to copy (at most {EDITS_MAX:,} short ones are); "
            "replay and sweep take the run's own file instead"
        )
    steps = [kept for step in scenario.steps if (kept := _still_needed(step, run)).commands]
    steps += [Step(((0, parse(text)),), tick) for tick, text in _without_idle_time(edits.kept)]
    added = [(step.at, one.text) for step in steps for line, one in step.commands if not line]
    start = max((tick for tick, _ in added), default=0)
    return replace(
        scenario,
        ticks=max(DEFAULT_TICKS, start + measured_ticks),
        rules=_rules(run),
        steps=tuple(steps),
        added_commands=tuple(added),
        drops=tuple(_drops(world, ITEM_HALF_WIDTH if scenario.imported else 0.0)),
        feeds=tuple(_feeds(world)),
        counters=tuple(world.counters.attached),
        gauges=tuple(
            Gauge(0, _point(one["low"]), _point(one["high"])) for one in world.gauges.rows
        ),
        expectations=(),
        past=None,
    )


def _still_needed(step: Step, run: Run) -> Step:
    """Without the commands whose result is read off the world, and those that do nothing."""
    is_over = step.next_after(run.world.now) is None

    def is_needed(command: Command) -> bool:
        if isinstance(command, SkippedCommand) or command.category != "world":
            return False
        if command.sets_rule in run.scenario.pinned:
            return False
        return not (is_over and role_of(command.text) in ("set-up", "rule"))

    return replace(step, commands=tuple(pair for pair in step.commands if is_needed(pair[1])))


def _without_idle_time(edits: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Feeds and counters need their containers at tick 0, so all building is done by then."""
    building = [index for index, (_, text) in enumerate(edits) if name_of(text) in _BUILDING]
    built, now = max(building, default=0), 0
    for index, (tick, text) in enumerate(edits):
        if index > built:
            now += min(tick - edits[index - 1][0], PAUSE_TICKS_MAX)
        yield now, text


def _rules(run: Run) -> dict[str, Value]:
    """A rule of the source's files is named too if it has gone back to its default."""
    rules = run.world.rules
    return {name: rules[name] for name in ("server", *run.scenario.start_rules, *rules.given())}


def _drops(world: World, margin: float) -> Iterator[Drop]:
    """`margin` undoes what `Scenario.drop_box` takes off the sides."""
    for source in world.sources.rows[: world.sources.count]:
        low, high = source["low"], source["high"]
        if margin:
            sides = (margin, 0, margin)
            low, high = (low - sides).round(_DECIMALS), (high + sides).round(_DECIMALS)
        kind, per_hour = world.kinds[int(source["kind"])], float(source["per_hour"])
        yield Drop(0, kind, per_hour, _point(low), _point(high), int(source["count"]))


def _feeds(world: World) -> Iterator[Feed]:
    places = world.feeds.rows[["per_hour", "x", "y", "z"]].tolist()
    for supply, (per_hour, x, y, z) in zip(world.feeds.supplies, places, strict=True):
        yield Feed(0, supply, per_hour, (x, y, z))


def _point(coordinates: Sequence[float]) -> Vector:
    x, y, z = map(float, coordinates)
    return x, y, z
