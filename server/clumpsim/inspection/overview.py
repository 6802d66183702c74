"""A build's ports, filters, switches and labels: as figures for JSON, and in words."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from clumpsim.core.geometry import Cell
from clumpsim.core.text import spell_place
from clumpsim.gamedata.blocks import properties_of
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.palettes import PaletteEntry
from clumpsim.inspection.filters import find_filters
from clumpsim.inspection.first_run import suggest_run
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.ports import find_inputs, find_outputs, label_near
from clumpsim.inspection.stacks import Stack, list_counts, short
from clumpsim.inspection.streams import flows_sideways
from clumpsim.nbt.text_components import name_of

Entry = Mapping[str, Any]

PARTS_MAX = 2**17  # containers, rails, switches and blocks of flowing water

_SHOWN = 10  # entries under one heading; JSON has them all


def survey_ports(loaded: LoadedChunks, bounds: tuple[Cell, Cell]) -> dict[str, Any]:
    if (parts := count_parts(loaded)) > PARTS_MAX:
        cause = f"it has {parts:,} parts that move items, and at most {PARTS_MAX:,} are followed"
        return {"ports_skipped": f"{cause}; choose a part with --area"}
    paths = ItemPaths(loaded, bounds)
    filters = find_filters(paths)
    inputs, outputs = find_inputs(paths, filters), find_outputs(paths)
    options, needs = suggest_run(paths, inputs, outputs, filters)
    switches = loaded.find_blocks(_is_switch)

    def entry(cell: Cell, **details: object) -> dict[str, Any]:
        return {"pos": list(cell), "block": paths.block(cell).name, **details}

    return {
        "inputs": [
            entry(one.cell, takes=one.takes, way=one.way, label=one.label) for one in inputs
        ],
        "outputs": [entry(one.cell, way=one.way, label=one.label) for one in outputs],
        "filters": [
            entry(cell, items=_totals(one.passed), fillers=_totals(one.fillers))
            for cell, one in filters.items()
        ],
        "switches": [
            entry(cell, on=_is_on(block.state), label=label_near(paths, cell))
            for cell, block in sorted(switches, key=lambda found: found[0])
        ],
        "labels": [entry(cell, text=text) for cell, text in sorted(loaded.labels.items())],
        "named_items": list(_named_items(paths)),
        "suggested_options": options,
        "may_need": needs,
    }


def describe_ports(figures: Mapping[str, Any]) -> Iterator[str]:
    if "ports_skipped" in figures:
        yield f"\nno inputs and outputs are listed: {figures['ports_skipped']}"
    if "inputs" not in figures:
        return
    yield from _section("likely inputs", figures["inputs"], _describe_input)
    yield from _section("likely outputs", figures["outputs"], _describe_output)
    yield from _section("filters", figures["filters"], _describe_filter)
    yield from _section("levers and buttons", figures["switches"], _describe_switch)
    yield from _section(
        "signs, names and commands", figures["labels"], lambda one: f'"{one["text"]}"'
    )
    yield from _section("named items", figures["named_items"], _describe_named)


def count_parts(loaded: LoadedChunks) -> int:
    counts = ((loaded.palettes.blocks[number], count) for number, count in loaded.blocks.items())
    return sum(
        count
        for entry, count in counts
        if entry.slots or flows_sideways(entry) or _is_switch(entry) or entry.name.endswith("rail")
    )


def _is_switch(entry: PaletteEntry) -> bool:
    return entry.known and entry.name.endswith((":lever", "_button"))


def _is_on(state: int) -> bool:
    return properties_of(state).get("powered") == "true"


def _totals(stacks: Sequence[Stack]) -> dict[str, int]:
    totals: dict[str, int] = defaultdict(int)
    for kind, count in stacks:
        totals[kind.item] += count
    return dict(totals)


def _named_items(paths: ItemPaths) -> Iterator[dict[str, Any]]:
    """Each name once, with the first container that holds it."""
    cells: dict[tuple[str, str], dict[Cell, None]] = defaultdict(dict)
    for cell in paths.containers:
        for kind, _ in paths.slots.get(cell, {}).values():
            if name := name_of(kind):
                cells[kind.item, name][cell] = None
    for (item, name), found in cells.items():
        yield {"pos": list(next(iter(found))), "item": item, "name": name, "containers": len(found)}


def _section(
    heading: str, entries: Sequence[Entry], describe: Callable[[Entry], str]
) -> Iterator[str]:
    if not entries:
        return
    yield f"\n{heading}"
    places = [spell_place(entry["pos"]) for entry in entries[:_SHOWN]]
    width = max(map(len, places))
    for place, entry in zip(places, entries, strict=False):
        label = f' "{entry["label"]}"' if entry.get("label") else ""
        yield f"  {place:<{width}}  {describe(entry)}{label}"
    if len(entries) > _SHOWN:
        yield f"  and {len(entries) - _SHOWN:,} more; --json lists all"


def _describe_input(entry: Entry) -> str:
    block = short(entry["block"])
    way = {"stream": "head of a stream", "open": f"open {block}", "idle": f"unwired {block}"}
    return f"{way.get(entry['way'], block)}, for {entry['takes']}"


def _describe_output(entry: Entry) -> str:
    ways = {"open end": "hopper at the end of a line", "loose": "loose items stop or leave here"}
    return ways.get(entry["way"], short(entry["block"]))


def _describe_filter(entry: Entry) -> str:
    items, fillers = (
        list_counts({short(item): count for item, count in entry[key].items()})
        for key in ("items", "fillers")
    )
    if not fillers:
        return f"{short(entry['block'])}: {items or 'empty, so it is not set up'}"
    return f"{short(entry['block'])}: {items or 'no item yet'}; filled up with {fillers}"


def _describe_switch(entry: Entry) -> str:
    states = ("off", "on") if entry["block"].endswith("lever") else ("not pressed", "pressed")
    return f"{short(entry['block'])}, {states[entry['on']]}"


def _describe_named(entry: Entry) -> str:
    more = f", here and in {entry['containers'] - 1:,} more" if entry["containers"] > 1 else ""
    return f'{short(entry["item"])} "{entry["name"]}"{more}'
