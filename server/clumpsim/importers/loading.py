"""Making a site of what was read: what is left out is put in words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from math import floor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell, Vector
from clumpsim.core.limits import CONTAINERS_MAX, Y_MAX, Y_MIN
from clumpsim.core.text import counted, spell_place
from clumpsim.gamedata.blocks import state_name
from clumpsim.gamedata.traits import traits
from clumpsim.importers import hoppers
from clumpsim.importers.area import chunk_of
from clumpsim.importers.loaded_chunks import ITEM, Container, LoadedChunks
from clumpsim.importers.omissions import count_omissions, describe_omissions
from clumpsim.importers.reading import Reading, read_area
from clumpsim.importers.redstone import find_redstone_gaps
from clumpsim.importers.site import Progress, Request, Site, no_progress

_EXAMPLE_RATE = 10_000


def load_site(path: Path, request: Request | None = None, progress: Progress = no_progress) -> Site:
    request = request or Request()
    return make_site(read_area(path, request, progress), request)


def make_site(reading: Reading, request: Request) -> Site:
    loaded = reading.loaded
    _keep_to_ground(reading)
    for cell in request.counters:
        if reading.chunks is not None and chunk_of(cell) not in reading.chunks:
            raise InputError(f"a counter at {spell_place(cell)} is outside the loaded area")
    wool, gaps = hoppers.wool_counters(loaded), hoppers.find_gaps(loaded)
    notes = [f"loaded {_describe_extent(reading)}", *reading.notes, *_describe_wool(wool)]
    notes += describe_omissions(count_omissions(loaded), [gap.text for gap in gaps], reading.damage)
    gaps += find_redstone_gaps(loaded)
    drops: list[Vector] = [(x, y, z) for box in request.drops for x, y, z in (box[:3], box[3:])]
    counters = [(colour, cell) for cell, colour in wool.items()]
    counters += [(spell_place(cell), cell) for cell in request.counters if cell not in wool]
    incomplete = hoppers.incomplete_counters(loaded, counters, gaps, drops)

    containers, items, places = _all_containers(loaded), loaded.items, sorted(loaded.sections)
    stacks = [
        (row, slot, *stack)
        for row, container in enumerate(containers.values())
        for slot, stack in container.stacks.items()
    ]
    return Site(
        is_build=reading.is_build,
        seed=reading.seed,
        spawn=list(reading.spawn or _busiest_place(reading)[1]),
        area=None if reading.chunks is None else _table(sorted(reading.chunks), 2),
        palette=[state_name(entry.state) for entry in loaded.palettes.blocks],
        section_places=_table(places, 3),
        sections=[loaded.sections[place] for place in places],
        kinds=[list(astuple(kind)) for kind in loaded.palettes.kinds],
        tag_sets=[list(tags) for tags in loaded.palettes.tag_sets],
        items={name: items[name].copy() for name in ITEM.names or ()},
        containers=_table([(*cell, one.cooldown) for cell, one in containers.items()], 4),
        stacks=_table(stacks, 4),
        ticks=_due_ticks(reading),
        notes=notes,
        incomplete=incomplete,
        collection=gaps[0].text if gaps else None,
        drop_example=suggest_drop(reading),
    )


def suggest_drop(reading: Reading) -> str:
    item, (x, y, z) = _busiest_place(reading)
    box = spell_place((floor(x), floor(y) + 1, floor(z)))
    far = spell_place((floor(x) + 1, floor(y) + 1, floor(z) + 1))
    return f"--drop {item.removeprefix('minecraft:')} {_EXAMPLE_RATE} {box} {far}"


def _busiest_place(reading: Reading) -> tuple[str, Vector]:
    """The largest pile and its item; or a hopper that is open above; or the middle of it all."""
    loaded = reading.loaded
    if len(items := loaded.items[_over_terrain(reading)]):
        cells = np.floor([items["x"], items["y"], items["z"]]).T
        _, first, counts = np.unique(cells, axis=0, return_index=True, return_counts=True)
        top = items[first[counts.argmax()]]
        return list(loaded.palettes.kinds)[top["kind"]].item, top[["x", "y", "z"]].item()
    for x, y, z in loaded.hoppers:
        above = loaded.block_at((x, y + 1, z))
        if not traits()["boxes"][above.state]:
            return "bone", (x + 0.5, y + 0.5, z + 0.5)
    if reading.is_build or not reading.chunks:
        return "bone", reading.spawn or (0.5, 64.0, 0.5)
    x, z = (16 * axis + 8 for axis in sorted(reading.chunks)[len(reading.chunks) // 2])
    heights = range(Y_MAX, Y_MIN, -1)
    y = next((y for y in heights if not loaded.block_at((x, y, z)).is_air), 63)
    return "bone", (x + 0.5, y + 1.0, z + 0.5)


def _over_terrain(reading: Reading) -> NDArray[np.bool_]:
    """For each item, whether its chunk is there."""
    items, chunks = reading.loaded.items, reading.chunks
    if chunks is None:
        return np.ones(len(items), bool)
    return np.array([chunk_of(place) in chunks for place in items[["x", "y", "z"]].tolist()], bool)


def _keep_to_ground(reading: Reading) -> None:
    """An item over terrain that is not there would fall through ground that the game has."""
    loaded, items = reading.loaded, reading.loaded.items
    if reading.chunks is None:
        return
    kept = _over_terrain(reading)
    if loaded.exceeds_height:
        kept &= (items["y"] > Y_MIN) & (items["y"] <= Y_MAX + 1)
    kinds = list(loaded.palettes.kinds)
    for kind, count in items[["kind", "count"]][~kept].tolist():
        loaded.left_out["no_ground", kinds[kind].item] += count
    loaded.item_rows = bytearray(items[kept].tobytes())


def _all_containers(loaded: LoadedChunks) -> dict[tuple[int, int, int], Container]:
    """A file has no placing order. The game takes its own from the order of loading, as we do."""
    unlisted = {
        cell: Container(0, {})
        for cell, entry in loaded.inventory_blocks.items()
        if entry.slots and cell not in loaded.containers
    }
    if len(loaded.containers) + len(unlisted) > CONTAINERS_MAX:
        raise InputError(f"a world holds at most {CONTAINERS_MAX:,} containers")
    return loaded.containers | unlisted


def _due_ticks(reading: Reading) -> list[list[int | str]]:
    """Overdue ones come in the first tick, oldest first. A cell has one of a kind at most."""
    due: dict[tuple[str, int, int, int], int] = {}
    for tick in sorted(reading.loaded.ticks, key=lambda tick: tick[:2]):
        inside = reading.chunks is None or chunk_of(tick.cell) in reading.chunks
        if inside and Y_MIN <= tick.cell[1] <= Y_MAX:
            due.setdefault((tick.what, *tick.cell), max(tick.delay, 1))
    return [[tick, *task] for task, tick in due.items()]


def _describe_extent(reading: Reading) -> str:
    corners = " to ".join(map(spell_place, reading.bounds or ()))
    return f"{reading.title}, from {corners}"


def _describe_wool(colours: Mapping[Cell, str]) -> list[str]:
    first = {colour: cell for cell, colour in reversed(list(colours.items()))}
    return [
        f"the {colour} counter takes all items of {counted(number, 'hopper')} facing {colour} "
        f"wool, the first at {spell_place(first[colour])}"
        for colour, number in Counter(colours.values()).items()
    ]


def _table(rows: Sequence[Sequence[int]], width: int) -> NDArray[np.int32]:
    return np.array(rows, np.int32).reshape(-1, width)
