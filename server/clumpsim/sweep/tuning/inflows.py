"""The inflow that a farm of the server's gets, and how long it is run."""

from dataclasses import dataclass
from itertools import cycle, islice
from math import ceil

from clumpsim.core.geometry import Box, Cell
from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.core.text import spell_place
from clumpsim.inspection.farms.found import FoundFarm, PartKind
from clumpsim.scenario import Scenario
from clumpsim.scenario.functions import with_commands
from clumpsim.scenario.model import DEFAULT_TICKS, Drop
from clumpsim.scenario.schema import read_item
from clumpsim.sweep.advice import ITEMS_MEASURED_MIN
from clumpsim.sweep.tuning.sites import Site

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
    avoided: tuple[Box, ...] = ()  # entries from which our drops do not reach its hoppers


def first_setup(site: Site) -> Setup:
    if site.has_named_inflow or not site.found:
        return Setup(None)
    parts = site.found.parts
    intakes = len(site.found.items) if "filter" in parts else len(parts.get("collector", ()))
    lines = min(intakes, len(site.ends), _LINES_MAX)
    return Setup(LINE_PER_HOUR * max(lines, 1))


def entries_for(farm: FoundFarm, setup: Setup) -> list[Box]:
    return [box for box in farm.entries if box not in setup.avoided]


def drops_for(site: Site, setup: Setup) -> list[Drop]:
    if setup.per_hour is None or not site.found:
        return site.drops
    entries, items = entries_for(site.found, setup), site.found.items
    number = 1 if setup.only_main_entry else max(len(entries), len(items))
    return [
        Drop(0, read_item(item), round(setup.per_hour / number), box[:3], box[3:], 1)
        for box, item in islice(zip(cycle(entries), cycle(items)), number)
    ]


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
