"""A scenario as the text of a file, and as the options of a command line."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from clumpsim.commands.spelling import settings_of, spell_item, spell_mix, spell_number
from clumpsim.rules import spell
from clumpsim.scenario.edits import role_of
from clumpsim.scenario.files import from_text
from clumpsim.scenario.model import Drop, Feed, Scenario, Step


def imported_file(scenario: Scenario) -> str:
    """The path of its save or build. Older run files do not have that name."""
    source = scenario.source_file
    return source.imported.as_posix() if source and source.imported else "NAME-OF-THE-SOURCE"


def as_toml(scenario: Scenario) -> str:
    """Without its expectations. A function that it names as its source is among the steps."""
    tables: list[tuple[str, Mapping[str, Any]]] = [
        ("", {"seed": scenario.seed, "ticks": scenario.ticks}),
        ("[world]", _world_keys(scenario)),
        ("[rules]", scenario.rules),
        *(("[[step]]", _step_keys(step)) for step in scenario.steps),
        *(("[[drop]]", _drop_keys(drop)) for drop in scenario.drops),
        *(("[[feed]]", _feed_keys(feed)) for feed in scenario.feeds),
        *(("[[gauge]]", {"box": [*gauge.low, *gauge.high]}) for gauge in scenario.gauges),
    ]
    paragraphs = (
        "\n".join([heading, *(f"{key} = {_toml(value)}" for key, value in keys.items())]).strip()
        for heading, keys in tables
        if keys
    )
    return "\n\n".join(paragraphs) + "\n"


def as_options(scenario: Scenario, *, with_rules: bool) -> list[str] | None:
    """Its source and the options that make this scenario of it, or None if no options can."""
    source = scenario.source_file
    if source is None or not source.path.is_absolute():
        return None
    own = from_text(
        scenario.text, scenario.format, imported=scenario.imported, function=scenario.function
    )
    if not _only_adds(own, scenario):
        return None
    words = [str(source.path), "--seed", str(scenario.seed), *_site_options(scenario)]
    for name, value in scenario.rules.items() if with_rules else ():
        words += ["--rule", f"{name}={spell(value)}"]
    for tick, text in scenario.added_commands:
        words += ["--run", f"{tick}: {text}" if tick else text]
    for drop in scenario.drops[len(own.drops) :]:
        words += ["--drop", spell_item(drop.kind), *_numbers(drop.per_hour, *drop.low, *drop.high)]
    for feed in scenario.feeds[len(own.feeds) :]:
        words += ["--feed", spell_mix(feed.supply), *_numbers(feed.per_hour, *feed.cell)]
        words += [f"{name}={value}" for name, value in settings_of(feed.supply).items()]
    for cell in (cell for cell in scenario.counters if cell not in own.counters):
        words += ["--counter", *_numbers(*cell)]
    for gauge in scenario.gauges[len(own.gauges) :]:
        words += ["--gauge", *_numbers(*gauge.low, *gauge.high)]
    return words


def _only_adds(own: Scenario, scenario: Scenario) -> bool:
    """Whether it has all that its source's file sets up, and options can say the rest."""
    pairs = zip(_set_up(own), _set_up(scenario), strict=True)
    return (
        all(its == wanted[: len(its)] for its, wanted in pairs)
        and len(_set_up_commands(own)) == len(_set_up_commands(scenario))
        and set(own.counters) <= set(scenario.counters)
        and all(drop.count == 1 for drop in scenario.drops[len(own.drops) :])
    )


def _set_up(scenario: Scenario) -> list[list[Any]]:
    """Its drops, feeds and gauges, in a form that is equal if they act the same."""
    drops = [
        (drop.kind, drop.per_hour, drop.count, np.round(scenario.drop_box(drop), 6).tolist())
        for drop in scenario.drops
    ]
    feeds = [(feed.supply.state(), feed.per_hour, feed.cell) for feed in scenario.feeds]
    gauges = [
        (
            gauge.low,
            [
                high + (low == high and low % 1 == 0)
                for low, high in zip(gauge.low, gauge.high, strict=True)
            ],
        )
        for gauge in scenario.gauges
    ]
    return [drops, feeds, gauges]


def _set_up_commands(scenario: Scenario) -> list[str]:
    """Those among the steps of its file."""
    pairs = (pair for step in scenario.steps for pair in step.commands)
    texts = (command.text for line, command in pairs if line and command.category == "world")
    return [text for text in texts if role_of(text) == "set-up"]


def _site_options(scenario: Scenario) -> Iterator[str]:
    keys = _world_keys(scenario)
    for name in filter(keys.__contains__, ("area", "dimension", "placing", "place")):
        yield f"--{name}"
        yield from [keys[name]] if isinstance(keys[name], str) else _numbers(*keys[name])


def _world_keys(scenario: Scenario) -> dict[str, Any]:
    keys, imported, source = dict(scenario.world), scenario.imported, scenario.source_file
    if imported:
        if keys["spawn"] == tuple(imported.spawn):
            del keys["spawn"]
        if not imported.is_build:
            del keys["kind"]
        keys |= {
            "source": imported_file(scenario),
            "at": None if scenario.corner == Scenario.corner else scenario.corner,
            "area": source and source.area,
            "dimension": source and source.dimension,
            "placing": imported.placing if imported.is_build else None,
        }
    keys |= {"place": scenario.place, "counters": scenario.counters}
    return {name: value for name, value in keys.items() if value}


def _step_keys(step: Step) -> dict[str, Any]:
    times = {"at": step.at or None, "every": step.every, "until": step.until}
    run = [command.text for _, command in step.commands]
    given = {name: tick for name, tick in times.items() if tick is not None}
    return given | {"run": run if len(run) > 1 else run[0]}


def _drop_keys(drop: Drop) -> dict[str, Any]:
    keys = {
        "item": spell_item(drop.kind),
        "per_hour": drop.per_hour,
        "box": [*drop.low, *drop.high],
    }
    return keys | ({"count": drop.count} if drop.count > 1 else {})


def _feed_keys(feed: Feed) -> dict[str, Any]:
    keys = {"item": spell_mix(feed.supply), "per_hour": feed.per_hour, "at": feed.cell}
    return keys | settings_of(feed.supply)


def _toml(value: object) -> str:
    if isinstance(value, float):
        return spell_number(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(value[key])}" for key in value) + "}"
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], str):
            return "[\n" + "".join(f"  {_toml(line)},\n" for line in value) + "]"
        return f"[{', '.join(map(_toml, value))}]"
    # TOML writes texts, whole numbers and switches as JSON does, but for this one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _numbers(*numbers: float) -> list[str]:
    return list(map(spell_number, numbers))
