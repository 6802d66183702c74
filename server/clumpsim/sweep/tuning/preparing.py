"""A farm's place as a small world of its own, made ready for an inflow of our own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import floor
from typing import NamedTuple

from clumpsim.core.geometry import DOWN, Box, Cell, Vector, beside
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.importers.request import Request
from clumpsim.inspection.farms.found import FoundFarm
from clumpsim.scenario import Run, Scenario
from clumpsim.scenario.functions import with_commands
from clumpsim.sweep.tuning.inflows import drops_for, first_setup
from clumpsim.sweep.tuning.sites import Site, hull
from clumpsim.sweep.tuning.worlds import Worlds

_HOP = 2  # cells; a drop lands no further from its box
_AIR = ("air", "cave_air")


class PreparedPlace(NamedTuple):
    scenario: Scenario  # with no inflow yet
    litter: Sequence[Vector]  # where item entities lay, which are left out
    changes: tuple[str, ...]  # how it differs from the save, in whole sentences


def prepare_place(worlds: Worlds, sites: Sequence[Site], counters: Sequence[Cell]) -> PreparedPlace:
    boxes = tuple(box for site in sites for box in _drop_boxes(site))
    request = Request(area=hull(site.area for site in sites), counters=tuple(counters), drops=boxes)
    place, litter = _without_litter(worlds.load(sites[0].world, request).adding((), counters))
    lines = Run(place, threads=1).world.hopper_lines()
    barrels = _barrels_for_boxes(lines, counters)
    commands, walls = list[str](), dict[Cell, str]()
    for site in sites:
        # A box that the options have moved is the farm's real one, and so is what spills from it.
        if site.found and (ours := [box for box in _drop_boxes(site) if box in site.found.entries]):
            commands += site.found.setup
            walls |= {cell: "glass" for box in ours for cell in _walls(lines, site.found, box)}
    commands += (
        f"setblock {spell_place(at)} {name} strict" for at, name in (walls | barrels).items()
    )
    entities = counted(len(litter), "item entity", "item entities")
    changes = {
        f"What lay on the ground is left out: {entities}.": litter,
        "Glass is put around its entry, so that our drops do not hop off it.": walls,
        "Barrels stand in for its loaders' boxes, so changing a box is not tested.": barrels,
    }
    scenario = with_commands(place, [(0, command) for command in commands])
    return PreparedPlace(scenario, litter, tuple(filter(changes.get, changes)))


def _drop_boxes(site: Site) -> list[Box]:
    return [(*drop.low, *drop.high) for drop in drops_for(site, first_setup(site))]


def _without_litter(place: Scenario) -> tuple[Scenario, list[Vector]]:
    """A pile takes items only until it is full, so it would blur the rate that lasts."""
    assert place.imported
    parts = dict(place.imported.parts)
    columns = parts.pop("items")["columns"]
    lying = list(zip(*(columns[axis].tolist() for axis in "xyz"), strict=True))
    return replace(place, imported=replace(place.imported, parts=parts)), lying


def _barrels_for_boxes(lines: HopperLines, ends: Sequence[Cell]) -> dict[Cell, str]:
    """A loader has a rate only after several boxes, each of which takes a quarter of an hour."""
    boxes = list(filter(lines.is_box_site, ends))
    below = filter(lines.is_hopper, (beside(cell, DOWN) for cell in boxes))  # they take the boxes
    return dict.fromkeys(boxes, "barrel") | dict.fromkeys(below, "glass")


def _walls(lines: HopperLines, farm: FoundFarm, entry: Box) -> Iterator[Cell]:
    """The open cells beside an entry's hoppers or track, or on the banks of its water.

    Drops that hopped there would lie beside the farm, and a setting would get the blame.
    """
    west, y, north, east, _, south = map(floor, entry)
    parts = farm.parts
    is_wet = lines.name((west, y, north)) == "water" or (west, y, north) in parts.get("stream", ())
    if is_wet and farm.setup:  # it has a lid
        return
    ways = (cell for kind in ("collector", "filter", "stream") for cell in parts.get(kind, ()))
    caught = {(x, z) for x, level, z in ways if y - 1 <= level <= y}
    caught |= {(x, z) for x, level, z in parts.get("track", ()) if y - 2 <= level <= y}
    caught |= set(product(range(west, east + 1), range(north, south + 1)))
    # Water, a slab or a carpet raises the hop.
    levels = (y + 1,) if is_wet else (y,) if entry[1] == y else (y, y + 1)
    xs, zs = range(west - _HOP, east + _HOP + 1), range(north - _HOP, south + _HOP + 1)
    for x, z in product(xs, zs):
        around = product((x - 1, x, x + 1), (z - 1, z, z + 1))
        if (x, z) not in caught and not caught.isdisjoint(around):
            yield from ((x, level, z) for level in levels if lines.name((x, level, z)) in _AIR)
