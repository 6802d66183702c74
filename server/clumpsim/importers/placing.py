"""Putting a site into a new world."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from clumpsim.engine.blocks.behaviours.fluids.fluid_ticks import FluidTicks
from clumpsim.engine.items.columns import FLAGS
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import parse_state
from clumpsim.gamedata.items import Kind
from clumpsim.importers.loaded_chunks import unpack_section
from clumpsim.importers.palettes import UNTOUCHED
from clumpsim.importers.site import Site
from clumpsim.jit import Array


def place_site(world: World, site: Site) -> None:
    """Nothing is updated, as when the game loads a chunk: only the saved ticks are booked."""
    _place_blocks(world, site)
    kinds = [Kind(*fields) for fields in site.kinds]
    _place_containers(world, site, kinds)
    place_items(world, site.items, kinds, site.tag_sets)
    for due, what, *cell in site.ticks:
        if what == "column":
            world.tasks.restore_entry(due, "update_column", *cell)
        else:
            world.system(FluidTicks).restore_entry(due, what, cell)


def place_items(
    world: World,
    columns: Mapping[str, Array],
    kinds: Sequence[Kind],
    tag_sets: Sequence[Sequence[str]],
) -> None:
    """Like a `summon` of each, in one step."""
    entities = len(columns["count"])
    if not entities:
        return
    world.level.items.reserve(entities)
    numbers = _renumber(columns["kind"], lambda old: world.kinds.number(kinds[old]))
    tags = _renumber(columns["tags"], lambda old: world.tag_sets.number(frozenset(tag_sets[old])))
    rows = world.level.items.append(entities)
    for name, column in columns.items():
        if name in FLAGS:
            rows["flags"] |= column * np.uint8(FLAGS[name])
        else:
            rows[name] = column
    rows["id"], rows["kind"], rows["tags"] = world.next_id + np.arange(entities), numbers, tags
    world.level.items.ids.last += entities
    _book(world, numbers, columns["count"])


def _place_blocks(world: World, site: Site) -> None:
    states = np.array([parse_state(name) for name in site.palette], np.uint16)
    for (x, y, z), packed in zip(site.section_places.tolist(), site.sections, strict=True):
        numbers = unpack_section(packed)
        cube = states.take(numbers).transpose(2, 0, 1)
        if site.is_build:
            kept = (numbers == UNTOUCHED).transpose(2, 0, 1)
            cube[kept] = world.blocks.section(x, y, z)[kept]
        world.blocks.write((16 * x, 16 * y, 16 * z), cube)
    if site.area is not None:
        world.blocks.enclose((x, z) for x, z in site.area.tolist())


def _place_containers(world: World, site: Site, kinds: Sequence[Kind]) -> None:
    if not len(site.containers):
        return
    cells = site.containers[:, :3]
    holder, slot, kind, count = site.stacks.T
    numbers = _renumber(kind, lambda old: world.kinds.number(kinds[old]))
    states = np.array([world.blocks.get(*cell) for cell in cells.tolist()])
    rows = world.containers.add(cells, states)
    rows["cooldown"] = site.containers[:, 3]
    inventories = world.level.inventories
    places = inventories.rows["first_slot"][rows["inventory"][holder]] + slot
    inventories.slots["kind"][places], inventories.slots["count"][places] = numbers, count
    _book(world, numbers, count)


def _renumber(column: Array, number: Callable[[int], int]) -> Array:
    used, indexes = np.unique(column, return_inverse=True)
    return np.array([number(old) for old in used.tolist()], np.int32)[indexes]


def _book(world: World, numbers: Array, counts: Array) -> None:
    for item, count in world.kinds.totals_by_item(numbers, counts).items():
        world.level.ledger.book("spawned", item, count)
