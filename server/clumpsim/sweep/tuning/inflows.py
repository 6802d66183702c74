"""A farm of the server's as a small world of its own, with an inflow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from math import ceil

from clumpsim.core.geometry import DOWN, Cell, beside
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import spell_place
from clumpsim.importers.request import Request
from clumpsim.inspection.farms.found import FoundFarm, PartKind
from clumpsim.scenario import Run, Scenario
from clumpsim.scenario.functions import with_commands
from clumpsim.scenario.model import DEFAULT_TICKS, Drop
from clumpsim.scenario.schema import read_item
from clumpsim.sweep.advice import ITEMS_MEASURED_MIN
from clumpsim.sweep.tuning.sites import Site, hull
from clumpsim.sweep.tuning.worlds import Worlds

LINE_PER_HOUR = 7200  # four fifths of what a line of hoppers carries
HEAVY_MIN = LINE_PER_HOUR // 4
LONGER = 4  # times, for a farm that has not settled
_LINES_MAX = 2  # few farms yield more, however many hoppers they have
_EMPTIED: tuple[PartKind, ...] = ("collector", "hopper", "storage")
_EMPTIED_MAX = 2000


@dataclass(frozen=True)
class Setup:
    """How a farm is run."""

    per_hour: float | None  # None: as the options say
    only_main_entry: bool = False  # and only the likeliest item
    emptied: bool = False  # its hoppers and storage
    longer: bool = False


def first_setup(site: Site) -> Setup:
    if site.has_named_inflow or not site.found:
        return Setup(None)
    parts = site.found.parts
    intakes = len(site.found.items) if "filter" in parts else len(parts.get("collector", ()))
    lines = min(intakes, len(site.ends), _LINES_MAX)
    return Setup(LINE_PER_HOUR * max(lines, 1))


def drops_for(site: Site, setup: Setup) -> list[Drop]:
    if setup.per_hour is None or not site.found:
        return site.drops
    entries, items = site.found.entries, site.found.items
    number = 1 if setup.only_main_entry else max(len(entries), len(items))
    return [
        Drop(0, read_item(item), round(setup.per_hour / number), box[:3], box[3:], 1)
        for box, item in islice(zip(cycle(entries), cycle(items)), number)
    ]


def load_place(worlds: Worlds, sites: Sequence[Site], counters: Sequence[Cell]) -> Scenario:
    """The chunks of these farms, with no inflow yet."""
    boxes = [(*one.low, *one.high) for site in sites for one in drops_for(site, first_setup(site))]
    request = Request(
        area=hull(site.area for site in sites), counters=tuple(counters), drops=tuple(boxes)
    )
    return worlds.load(sites[0].world, request).adding((), counters)


def without_litter(place: Scenario) -> tuple[Scenario, int]:
    """With the number of item entities that lay there. They would blur what the inflow does."""
    assert place.imported
    parts = dict(place.imported.parts)
    lying = len(parts.pop("items")["columns"]["count"])
    return replace(place, imported=replace(place.imported, parts=parts)), lying


def with_barrels_for_boxes(place: Scenario) -> Scenario:
    """A loader has a rate only after several boxes, each of which takes a quarter of an hour."""
    lines = Run(place, threads=1).world.hopper_lines()
    boxes = list(filter(lines.is_box_site, place.counters))
    below = filter(lines.is_hopper, (beside(cell, DOWN) for cell in boxes))  # they take the boxes
    blocks = dict.fromkeys(boxes, "barrel") | dict.fromkeys(below, "glass")
    commands = [(0, f"setblock {spell_place(at)} {block} strict") for at, block in blocks.items()]
    return with_commands(place, commands)


def set_up(place: Scenario, site: Site, setup: Setup, ticks: int | None) -> Scenario:
    """Adds a farm's inflow. Unless `ticks` says otherwise, a run is long enough to compare."""
    scenario = place.adding(drops_for(site, setup), ()).feeding(site.feeds)
    if setup.emptied and site.found:
        cells = map(spell_place, stocked_cells(place, site.found))
        scenario = with_commands(
            scenario, [(0, f"data merge block {c} {{Items:[]}}") for c in cells]
        )
    named = sum(one.per_hour for one in site.drops) + sum(one.per_hour for one in site.feeds)
    per_hour = setup.per_hour or named
    needed = 2.2 * ITEMS_MEASURED_MIN * TICKS_PER_HOUR / per_hour  # the second half is measured
    length = min(max(DEFAULT_TICKS, 1000 * ceil(needed / 1000)), TICKS_PER_HOUR)
    return scenario.override(
        ticks=length * (LONGER if setup.longer else 1) if ticks is None else ticks
    )


def stocked_cells(place: Scenario, farm: FoundFarm) -> list[Cell]:
    """Its plain hoppers and its storage, as far as they hold items."""
    assert place.imported
    if not (containers := place.imported.parts["containers"]):
        return []
    stocked = set(map(tuple, containers["cells"][containers["counts"].any(axis=1)].tolist()))
    stocked -= set(farm.parts.get("filter", ()))
    cells = dict.fromkeys(cell for kind in _EMPTIED for cell in farm.parts.get(kind, ()))
    return [cell for cell in cells if cell in stocked][:_EMPTIED_MAX]
