"""The keys of a scenario file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clumpsim.commands import Reader
from clumpsim.commands.supplies import SETTINGS, supply_from_text, with_setting
from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.geometry import Cell, box_corners
from clumpsim.core.limits import BORDER, COUNT_MAX, SEED_MAX, SEED_MIN, Y_MAX, Y_MIN
from clumpsim.gamedata.blocks import parse_state
from clumpsim.gamedata.items import Kind
from clumpsim.importers.imported_world import ImportedWorld
from clumpsim.importers.request import PLACINGS, Request
from clumpsim.rules import Value, find_rule, rules_on
from clumpsim.scenario.document import Node
from clumpsim.scenario.expectations import read_expect
from clumpsim.scenario.functions import read_commands
from clumpsim.scenario.model import DEFAULT_TICKS, Drop, Feed, Gauge, Scenario, Step
from clumpsim.servers import DEFAULT_SERVER

_WORLD_KINDS = ("flat", "void", "island")
_FIGURE_MAX = 2**63

_SOURCE_KEYS = ("source", "at", "area", "dimension", "placing")

# Gives what `source` names: an imported world, or the text of a function.
Fetch = Callable[[str, Request], ImportedWorld | str]


def read_scenario(text: str, name: str, fetch: Fetch) -> Scenario:
    top = Node.parse(text, name).table(
        ("seed", "ticks", "world", "rules", "step", "drop", "feed", "gauge", "expect")
    )

    _refuse_misplaced(top)

    def each(key: str) -> list[Node]:
        return top[key].elements() if key in top else []

    seed = top["seed"].integer(SEED_MIN, SEED_MAX) if "seed" in top else None
    ticks = top["ticks"].ticks() if "ticks" in top else None
    end = DEFAULT_TICKS if ticks is None else ticks
    scenario = Scenario(
        name,
        "toml",
        text,
        ticks=end,
        world=_read_world(top["world"]) if "world" in top else {},
        steps=tuple(map(_read_step, each("step"))),
        drops=tuple(map(_read_drop, each("drop"))),
        feeds=tuple(map(_read_feed, each("feed"))),
        gauges=tuple(map(_read_gauge, each("gauge"))),
        expectations=tuple(one for node in each("expect") for one in read_expect(node, ticks, end)),
    )
    keys = top["world"].table() if "world" in top else {}
    if "counters" in keys:
        scenario = replace(scenario, counters=_read_counters(keys["counters"]))
    if "source" in keys:
        scenario = _add_source(scenario, keys, fetch)
    if "place" in keys:
        scenario = scenario.moved_to(_read_place(keys["place"]))
    if "rules" in top:
        shown = scenario.server.name if scenario.server else DEFAULT_SERVER
        scenario = replace(scenario, rules=_read_rules(top["rules"], shown))
    return scenario.override(seed=seed)  # it beats a save's


def with_import(scenario: Scenario, imported: ImportedWorld) -> Scenario:
    world = {"spawn": tuple(imported.spawn), **scenario.world}
    if not imported.is_build:
        world["kind"] = "void"
    return replace(scenario, imported=imported, world=world, seed=imported.seed or 0)


def read_item(text: str) -> Kind:
    reader = Reader(text)
    kind = reader.item()
    if not reader.at_end:
        raise InputError("item names one item, such as rotten_flesh")
    return kind


def _add_source(scenario: Scenario, keys: dict[str, Node], fetch: Fetch) -> Scenario:
    request = Request(
        at=keys["at"].cell() if "at" in keys else None,
        area=tuple(keys["area"].numbers(4, BORDER)) if "area" in keys else None,
        dimension=keys["dimension"].text() if "dimension" in keys else None,
        counters=scenario.counters,
        drops=tuple((*drop.low, *drop.high) for drop in scenario.drops),
        placing=_read_placing(keys["placing"]) if "placing" in keys else None,
    )
    source = keys["source"]
    path = source.text()
    with source.locating_errors():
        found = fetch(path, request)
        if isinstance(found, str):
            commands = tuple((source.line, one) for _, one in read_commands(found, path))
            return replace(scenario, function=found, steps=(Step(commands), *scenario.steps))
    for key in ("kind", "floor"):
        if key in keys and not found.is_build:
            raise keys[key].error(f"a save brings its own ground; leave out {key}")
    return with_import(replace(scenario, corner=request.at or scenario.corner), found)


def _read_placing(node: Node) -> str:
    placing = node.text().strip().lower()
    if placing not in PLACINGS:
        raise node.mismatch("saved, quiet or paste")
    return placing


def _read_place(node: Node) -> Cell:
    place = node.cell()
    if not Y_MIN <= place[1] <= Y_MAX:
        raise node.error(f"the world spans y = {Y_MIN} to {Y_MAX}, not {place[1]}")
    return place


def _read_counters(node: Node) -> tuple[Cell, ...]:
    cells = node.elements()
    if cells and not isinstance(cells[0].value, list):  # one, without its own brackets
        cells = [node]
    return tuple(cell.cell() for cell in cells)


def _refuse_misplaced(top: dict[str, Node]) -> None:
    """A key written under a [heading] belongs to it, which catches many people out."""
    for table in (table for node in top.values() for table in node.elements()):
        for key in ("seed", "ticks"):
            if isinstance(table.value, dict) and key in table.value:
                cause = f"{key} belongs at the top of the file, before the first [heading]"
                raise table.table()[key].error(cause)


def _read_world(node: Node) -> dict[str, Any]:
    keys = node.table(("kind", "floor", "size", "spawn", "counters", "place", *_SOURCE_KEYS))
    for key in _SOURCE_KEYS:
        if key in keys and "source" not in keys:
            raise keys[key].error(f"{key} needs a source, which is a save or a build")
    kind = keys["kind"].text().strip().lower() if "kind" in keys else "flat"
    if kind not in _WORLD_KINDS:
        hint = suggestion(kind, _WORLD_KINDS)
        raise keys["kind"].error(f"kind is flat, void or island, not {kind[:40]}{hint}")
    for key, owner in (("floor", "flat"), ("size", "island")):
        if key in keys and kind != owner:
            raise keys[key].error(f'{key} is for kind = "{owner}", and this world is {kind}')
    world: dict[str, Any] = {"kind": kind}
    if "floor" in keys:
        world["floor"] = keys["floor"].text()
        with keys["floor"].locating_errors():
            parse_state(world["floor"])
    if "size" in keys:
        world["size"] = keys["size"].integer(1, BORDER)
    if "spawn" in keys:
        world["spawn"] = tuple(keys["spawn"].numbers(3, BORDER))
    return world


def _read_rules(node: Node, server: str) -> dict[str, Value]:
    rules: dict[str, Value] = {}
    # The server comes first, since it decides what the others take.
    for name, child in sorted(node.table().items(), key=lambda pair: pair[0].lower() != "server"):
        with child.locating_errors():
            rule = rules_on(str(rules.get("server", server)))[find_rule(name).name]
            if rule.name in rules:
                raise InputError(f"{rule.name} is given twice")
            rules[rule.name] = rule.check(child.value)
    return rules


def _read_step(node: Node) -> Step:
    keys = node.table(("at", "every", "until", "run"), required=("run",))
    at = keys["at"].ticks() if "at" in keys else 0
    every = keys["every"].ticks(low=1) if "every" in keys else None
    if "until" in keys and every is None:
        raise keys["until"].error("until needs every, the ticks between repeats")
    until = keys["until"].ticks(low=at) if "until" in keys else None
    if not keys["run"].value:
        raise keys["run"].error("run is empty; give it a command")
    commands = tuple(
        command
        for element in keys["run"].elements()
        for command in read_commands(element.text(), node.file, element.line)
    )
    return Step(commands, at, every, until)


def _read_drop(node: Node) -> Drop:
    required = ("item", "per_hour", "box")
    keys = node.table((*required, "count"), required)
    item = keys["item"].text()
    with keys["item"].locating_errors():
        kind = read_item(item)
    x0, y0, z0, x1, y1, z1 = keys["box"].numbers(6, BORDER)
    low, high = box_corners((x0, y0, z0), (x1, y1, z1))
    count = keys["count"].integer(1, COUNT_MAX) if "count" in keys else 1
    return Drop(node.line, kind, keys["per_hour"].number(0, _FIGURE_MAX), low, high, count)


def _read_feed(node: Node) -> Feed:
    required = ("item", "per_hour", "at")
    keys = node.table((*required, *SETTINGS), required)
    items = ",".join(element.text() for element in keys["item"].elements())
    with keys["item"].locating_errors():
        supply = supply_from_text(items)
    for name in filter(keys.__contains__, SETTINGS):
        value = keys[name].text() if name == "timing" else str(keys[name].integer(1, COUNT_MAX))
        with keys[name].locating_errors():
            supply = with_setting(supply, name, value)
    return Feed(node.line, supply, keys["per_hour"].number(0, _FIGURE_MAX), keys["at"].cell())


def _read_gauge(node: Node) -> Gauge:
    x0, y0, z0, x1, y1, z1 = node.table(("box",), ("box",))["box"].numbers(6, BORDER)
    return Gauge(node.line, *box_corners((x0, y0, z0), (x1, y1, z1)))
