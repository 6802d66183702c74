"""A scenario as a run file's start: with its options, as names, numbers, bytes and arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.core.schema import Schema, keys, list_of, number, one_of, require, row
from clumpsim.engine.block_entities.supply import SUPPLY, Supply
from clumpsim.engine.snapshot import check_parts, import_parts
from clumpsim.engine.stored_types import (
    CELL,
    COUNT,
    FINITE,
    ITEM_KIND,
    PLACE,
    RULE_VALUES,
    SEED,
    TICK,
    TOTAL,
)
from clumpsim.engine.system import System
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from clumpsim.importers.imported_world import ImportedWorld, import_schema
from clumpsim.scenario.files import from_text
from clumpsim.scenario.functions import with_commands
from clumpsim.scenario.model import Drop, Feed, Gauge, Scenario, SourceFile


def start_schema(systems: Sequence[System]) -> Schema:
    return keys(
        {
            "text": row(str, one_of("toml", "mcfunction", "import"), str),
            "imported": import_schema(systems) | None,
            "function": str | None,
            "seed": SEED,
            "ticks": TICK,
            "rules": RULE_VALUES,
            "drops": list_of(row(TOTAL, ITEM_KIND, number(0, 2.0**63), PLACE, PLACE, COUNT)),
            "counters": list_of(CELL),
        },
        {
            "feeds": list_of(row(TOTAL, ITEM_KIND | SUPPLY, number(0, 2.0**63), CELL)),
            "gauges": list_of(row(TOTAL, PLACE, PLACE)),
            "commands": list_of(row(TICK, str)),
            "place": CELL,
            "source_file": keys(
                {"name": str, "area": row(*[FINITE] * 4) | None, "dimension": str | None}
            ),
        },
    )


def to_plain(scenario: Scenario) -> dict[str, Any]:
    if scenario.world.get("merge") is not None:
        raise InputError("a scenario with a merge function cannot be stored, as no file holds code")
    feeds = [(feed.line, feed.supply.state(), feed.per_hour, feed.cell) for feed in scenario.feeds]
    return {
        "text": [scenario.text, scenario.format, scenario.name],
        "imported": scenario.imported and scenario.imported.state(),
        "function": scenario.function,
        "seed": scenario.seed,
        "ticks": scenario.ticks,
        "rules": {name: scenario.rules[name] for name in sorted(scenario.pinned)},
        "drops": [astuple(drop) for drop in scenario.drops],
        "counters": [list(cell) for cell in scenario.counters],
        **({"feeds": feeds} if feeds else {}),
        **({"gauges": list(map(astuple, scenario.gauges))} if scenario.gauges else {}),
        **({"commands": list(scenario.added_commands)} if scenario.added_commands else {}),
        **({"place": list(scenario.place)} if scenario.place else {}),
        **_source_to_plain(scenario.source_file),
    }


def _source_to_plain(source: SourceFile | None) -> dict[str, Any]:
    """Only the name of a save or a build, since a shared file must not reveal any folder."""
    if source is None or source.imported is None:
        return {}
    area = source.area and list(map(float, source.area))
    return {
        "source_file": {"name": source.imported.name, "area": area, "dimension": source.dimension}
    }


def check_start(plain: Mapping[str, Any]) -> None:
    """Raises DamageError unless a start that fits its schema is also consistent."""
    require(plain["imported"] or plain["text"][1] != "import", "its save or build is missing")
    if plain["imported"]:
        parts, trial = plain["imported"]["parts"], World(kind="void")
        check_parts(parts)
        require(parts.get("blocks") or "placing" not in plain["imported"], "it pastes no blocks")
        states = {system.name: parts.get(system.name) for system in trial.systems}
        import_parts(states, trial.level, trial.systems)  # a system checks what it restores


def from_plain(plain: Mapping[str, Any]) -> Scenario:
    imported = plain["imported"] and ImportedWorld.restore(plain["imported"])
    drops = tuple(
        Drop(line, Kind(*kind), per_hour, tuple(low), tuple(high), count)
        for line, kind, per_hour, low, high, count in plain["drops"]
    )
    counters = tuple((x, y, z) for x, y, z in plain["counters"])
    feeds = tuple(
        Feed(line, _supply_from(supply), per_hour, (x, y, z))
        for line, supply, per_hour, (x, y, z) in plain.get("feeds") or ()
    )
    gauges = tuple(
        Gauge(line, tuple(low), tuple(high)) for line, low, high in plain.get("gauges") or ()
    )
    scenario = from_text(*plain["text"], imported=imported, function=plain["function"])
    scenario = replace(scenario, drops=drops, counters=counters, feeds=feeds, gauges=gauges)
    scenario = with_commands(scenario, plain.get("commands") or ())
    if stored := plain.get("source_file"):
        own, area = Path(Path(scenario.name).name), stored["area"] and tuple(stored["area"])
        source = SourceFile(own, Path(Path(stored["name"]).name), area, stored["dimension"])
        scenario = replace(scenario, source_file=source)
    if "place" in plain:
        scenario = scenario.moved_to(tuple(plain["place"]))
    return scenario.override(seed=plain["seed"], ticks=plain["ticks"], rules=plain["rules"])


def _supply_from(stored: Any) -> Supply:
    """A feed of one item may be stored as its kind alone."""
    return Supply.restore(stored) if isinstance(stored, Mapping) else Supply.of(Kind(*stored))
