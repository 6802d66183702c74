"""The farms that were found: as figures for JSON, and in words."""

import shlex
from collections.abc import Iterator, Mapping, Sequence, Sized
from pathlib import Path
from typing import Any

from clumpsim.core.geometry import Cell
from clumpsim.core.text import counted, spell_place
from clumpsim.importers.anvil.dimensions import OVERWORLD
from clumpsim.inspection.farms.found import FarmSearch, FoundFarm
from clumpsim.inspection.farms.wording import spell_site

_SHOWN = 10
_LIGHT_INFLOW = 3000  # items an hour, which one hopper takes with ease


def survey_farms(search: FarmSearch) -> dict[str, Any]:
    return {
        "farms": list(map(_as_json, search.farms)),
        "farms_found": search.total,
        "farm_notes": list(search.notes),
    }


def name_other_worlds(source: Path, worlds: Sequence[Path]) -> Iterator[str]:
    """`worlds` are folders in the server's, which may be in an archive."""
    for world in worlds[:_SHOWN]:
        if source.is_dir():
            remedy = f"see {shlex.join(['clumpsim', 'inspect', str(source / world)])}"
        else:
            remedy = "unpack the archive, and inspect that folder"
        yield f"not searched: the server's other world {world.as_posix()}/; {remedy}"
    if more := len(worlds[_SHOWN:]):
        yield f"not searched: {counted(more, 'more world')} beside those"


def describe_farms(figures: Mapping[str, Any], source: str) -> Iterator[str]:
    farms, total = figures["farms"], figures["farms_found"]
    is_save = figures["digest"] is None
    if farms or is_save or figures["farm_notes"]:
        yield f"\nfarms: {total:,}" if farms else "\nfarms: none found"
    for farm in farms[:_SHOWN]:
        yield f"  {spell_site(farm['pos'], farm['dimension'])}: {farm['description']}"
        entry, end = _places(farm["pos"], farm["entries"]), _places(farm["ends"][0], farm["ends"])
        yield f"    {', '.join(farm['items'])} from {entry} to {end}"
    if more := total - len(farms[:_SHOWN]):
        yield f"  and {more:,} more; --json lists the {len(farms):,} largest"
    yield from (f"  {note}" for note in figures["farm_notes"])
    if farms and is_save:
        words = ["clumpsim", "replay", source, *farms[0]["options"]]
        yield f"to run the first alone:\n  {shlex.join(words)}"


def _places(first: Cell, every: Sized) -> str:
    return spell_place(first) + (f" and {len(every) - 1} more" if len(every) > 1 else "")


def _as_json(farm: FoundFarm) -> dict[str, Any]:
    return {
        "dimension": farm.dimension,
        "pos": farm.place,
        "description": farm.description,
        "bounds": farm.bounds,
        "area": farm.area,
        "entries": farm.entries,
        "ends": farm.ends,
        "items": farm.items,
        "items_from": farm.items_from,
        "parts": {kind: len(cells) for kind, cells in farm.parts.items()},
        "assumptions": farm.assumptions,
        "options": list(replay_options(farm)),
    }


def replay_options(farm: FoundFarm) -> Iterator[str]:
    """The words after the source that run it under a light inflow of its first item."""
    if farm.dimension:
        yield from ("--area", *map(str, farm.area))
    if farm.dimension not in (None, OVERWORLD):
        yield from ("--dimension", farm.dimension.removeprefix("minecraft:"))
    for command in farm.setup:
        yield from ("--run", command)
    for box in farm.entries:
        yield from ("--drop", farm.items[0], str(_LIGHT_INFLOW // len(farm.entries)))
        yield from f"{spell_place(box[:3])} {spell_place(box[3:])}".split()
    for cell in farm.ends:
        yield from ("--counter", *spell_place(cell).split())
