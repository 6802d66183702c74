"""Which of a save's farms are tested, and what the options say of each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import floor

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Box, Cell
from clumpsim.core.text import spell_place
from clumpsim.importers.area import Area, chunk_of
from clumpsim.inspection.farms.found import FoundFarm, PartKind
from clumpsim.scenario.model import Drop, Feed, Gauge
from clumpsim.sweep.defaults import DEFAULT_FARMS
from clumpsim.sweep.save_source import SaveSource
from clumpsim.sweep.tuning.worlds import Sighting, WorldName, Worlds

CHOICE_REACH = 64  # blocks between a --farm and the farm that it means
NEIGHBOURS_MAX = 4  # of one farm
_SAME_FARM = 16  # blocks between drops that match no found farm, and yet are of one farm
_MARGIN = 32  # blocks that are loaded around those
_FALL_MAX, _ASIDE_MAX = 48, 2  # from a --drop down and across to the farm that it corrects
_UNDER_LOOSE_ITEMS: tuple[PartKind, ...] = ("stream", "track", "cart", "collector")

Points = NDArray[np.float64]


@dataclass(eq=False)
class Site:
    """A farm of the server's: one that was found, one that the options name, or both."""

    world: WorldName
    place: Cell
    found: FoundFarm | None = None
    drops: list[Drop] = field(default_factory=list)  # these four are as the options name them
    feeds: list[Feed] = field(default_factory=list)
    counters: list[Cell] = field(default_factory=list)
    gauges: list[Gauge] = field(default_factory=list)
    also_loaded: list[Sequence[float]] = field(default_factory=list)  # areas, each as X Z X Z

    @property
    def where(self) -> str:
        return spell_place(self.place) + f" in {self.world.title}" * bool(self.world.title)

    @property
    def name(self) -> str:
        return f"your farm at {self.where}"

    @property
    def has_named_inflow(self) -> bool:
        return bool(self.drops or self.feeds)

    @property
    def ends(self) -> tuple[Cell, ...]:
        return tuple(self.counters or (self.found.ends if self.found else ()))

    @property
    def counts_as_one(self) -> bool:
        """Whether it is all one to its owner at which of its ends an item arrives."""
        return self.found is not None and set(self.ends) == set(self.found.ends)

    @property
    def named_boxes(self) -> list[Box]:
        boxes = [(*drop.low, *drop.high) for drop in self.drops]
        return boxes + [_box_of(feed.cell) for feed in self.feeds]

    @property
    def area(self) -> tuple[int, int, int, int]:
        boxes = [*self.named_boxes, *map(_box_of, self.counters)]
        areas = [*self.also_loaded, *((box[0], box[2], box[3], box[5]) for box in boxes)]
        return hull([*areas, self.found.area] if self.found else areas)

    @cached_property
    def loose_places(self) -> Points:
        """The middles of the cells in or over which its loose items are."""
        parts = self.found.parts if self.found else {}
        cells = [cell for kind in _UNDER_LOOSE_ITEMS for cell in parts.get(kind, ())]
        boxes = self.found.entries if self.found else self.named_boxes
        cells += (_middle(box) for box in boxes)
        return np.asarray(np.add([*cells, *(() if self.found else self.counters)], 0.5))

    def gap_to(self, other: "Site") -> float:
        """The least distance between loose items of the two, on the axis where it is largest."""
        if self.world != other.world or not _overlap(self.area, other.area, _SAME_FARM):
            return np.inf
        gaps = (abs(other.loose_places - one).max(axis=1).min() for one in self.loose_places)
        return float(min(gaps))


@dataclass(frozen=True)
class Selection:
    sites: list[Site]  # to be tested
    others: list[Site]  # found, and not tested; the worthiest first
    spares: int  # so many of those may take the place of farms that fail in the plain game
    total: int  # found, with those that the search does not list
    notes: list[str]
    searched: bool


def select_sites(source: SaveSource, worlds: Worlds, reach: float) -> Selection:
    """Farms within `reach` blocks of each other are neighbours, and are chosen together."""
    limit = DEFAULT_FARMS if source.farms_max is None else source.farms_max
    listed, total, notes = list[Sighting](), 0, list[str]()
    if searched := bool(limit or source.chosen) and worlds.server.has_world:
        listed, total, notes = worlds.search(source.request.area)
        if total > len(listed):
            listed += _unlisted_near_options(source, worlds, listed)
    sites = [Site(world, farm.place, farm) for world, farm in listed]
    _assign_inflows(source, worlds.main, sites)
    _assign_counters_and_gauges(source, sites)
    named = [one for one in sites if one.has_named_inflow or one.counters or one.gauges]
    chosen = dict.fromkeys([*named, *(_nearest_to(place, sites) for place in source.chosen)])
    for site in list(chosen):
        chosen |= dict.fromkeys(neighbours(site, sites, reach))
    ranked = _by_merit([one for one in sites if one.found])
    for site in () if source.chosen else ranked:
        for one in (site, *neighbours(site, sites, reach)) if len(chosen) < limit else ():
            if len(chosen) < limit:
                chosen[one] = None
    others = [one for one in ranked if one not in chosen]
    return Selection(list(chosen), others, 0 if source.chosen else limit, total, notes, searched)


def neighbours(site: Site, among: Iterable[Site], reach: float) -> list[Site]:
    gaps = {other: site.gap_to(other) for other in among if other is not site}
    near = (one for one in gaps if gaps[one] <= reach)
    return sorted(near, key=gaps.__getitem__)[:NEIGHBOURS_MAX]


def hull(areas: Iterable[Sequence[float]]) -> tuple[int, int, int, int]:
    corners = np.floor(np.array(list(areas), float)).reshape(-1, 2)
    west, north, east, south = map(int, (*corners.min(axis=0), *corners.max(axis=0)))
    return west, north, east, south


def _by_merit(sites: Sequence[Site]) -> list[Site]:
    """Those that show use first. Then the largest of each kind in each world, the second, ..."""
    seen: Counter[object] = Counter()
    ranks = {}
    for site in sites:
        assert site.found
        unused = site.found.items_from == "default"
        kind = unused, site.world, re.sub(r"[\d,]+|s\b", "", site.found.description)
        ranks[site] = unused, seen[kind]
        seen[kind] += 1
    return sorted(sites, key=ranks.__getitem__)


def _unlisted_near_options(
    source: SaveSource, worlds: Worlds, listed: Sequence[Sighting]
) -> list[Sighting]:
    """A search lists only the largest farms, and an option may mean another."""
    places = [*source.chosen, *(_middle((*drop.low, *drop.high)) for drop in source.drops)]
    known = {(one.world, one.farm.ends) for one in listed}
    found: dict[object, Sighting] = {}
    for x, _, z in dict.fromkeys([*places, *(feed.cell for feed in source.feeds)]):
        for one in worlds.search(_around((x, z, x, z), 2 * CHOICE_REACH)).listed:
            if (key := (one.world, one.farm.ends)) not in known:
                found.setdefault(key, one)
    return list(found.values())


def _assign_inflows(source: SaveSource, main: WorldName, sites: list[Site]) -> None:
    """Each corrects the farm that it falls into, or else is a farm of its own."""
    found = list(sites)

    def site_for(box: Box, fitting: Site | None) -> Site:
        if fitting:
            return fitting
        place = _middle(box)
        own = (one for one in sites if not one.found)
        near = (one for one in own if any(_gap(box, b) <= _SAME_FARM for b in one.named_boxes))
        if (site := next(near, None)) is None:
            sites.append(site := Site(main, place))
        area = source.request.area or _around((box[0], box[2], box[3], box[5]), _MARGIN)
        # Its items may well flow into a farm whose own entry was found elsewhere.
        reached = (one.area for one in found if one.world == main and _overlap(one.area, area))
        site.also_loaded += [area, *(() if source.request.area else reached)]
        return site

    for drop in source.drops:
        box = (*drop.low, *drop.high)
        site_for(box, _falls_into(box, found)).drops.append(drop)
    for feed in source.feeds:
        site_for(_box_of(feed.cell), _having(feed.cell, found)).feeds.append(feed)


def _assign_counters_and_gauges(source: SaveSource, sites: Sequence[Site]) -> None:
    own = [site for site in sites if not site.found]
    for cell in source.request.counters:
        site = _having(cell, sites)
        if site is None or not site.has_named_inflow:
            site = _nearest(cell, _loading(cell, own)) or site
        site = site or _nearest(cell, _loading(cell, sites)) or _nearest(cell, own)
        if site is None:
            raise InputError(f"--counter {spell_place(cell)}: {_NO_FARM_THERE}")
        site.counters.append(cell)
    for gauge in source.gauges:
        middle = _middle((*gauge.low, *gauge.high))
        if (site := _nearest(middle, _loading(middle, sites))) is None:
            raise InputError(f"--gauge {spell_place(gauge.low)} …: {_NO_FARM_THERE}")
        site.gauges.append(gauge)


_NO_FARM_THERE = "no farm was found there; add the --drop of the farm that it belongs to"


def _falls_into(box: Box, sites: Iterable[Site]) -> Site | None:
    """The farm with the nearest stream or hopper under a box. On a tie, the first."""
    low, high = np.array(box[:3]), np.array(box[3:])
    distances = {}
    for site in sites:
        places = site.loose_places
        outside = np.maximum(np.maximum(low - places, places - high), 0)
        under = (places[:, 1] <= high[1] + 1) & (outside[:, 1] <= _FALL_MAX)
        fits = under & (outside[:, ::2].max(axis=1) <= _ASIDE_MAX)
        if fits.any():  # a step aside weighs more than a step down, since items fall straight
            distances[site] = (abs(places[fits] - (low + high) / 2) @ (4, 1, 4)).min()
    return min(distances, key=distances.__getitem__, default=None)


def _having(cell: Cell, sites: Iterable[Site]) -> Site | None:
    def has(farm: FoundFarm) -> bool:
        return cell in farm.ends or any(cell in cells for cells in farm.parts.values())

    return next((site for site in sites if site.found and has(site.found)), None)


def _loading(cell: Cell, sites: Iterable[Site]) -> Iterator[Site]:
    return (site for site in sites if chunk_of(cell) in Area.around(site.area))


def _distance(cell: Cell, site: Site) -> float:
    places = np.array([*site.loose_places - 0.5, *site.ends])
    return float(np.linalg.norm(places - cell, axis=1).min())


def _nearest(cell: Cell, sites: Iterable[Site]) -> Site | None:
    return min(sites, key=lambda site: _distance(cell, site), default=None)


def _nearest_to(place: Cell, sites: Sequence[Site]) -> Site:
    site = _nearest(place, sites)
    if site is None or _distance(place, site) > CHOICE_REACH:
        hint = f"the nearest is at {site.where}" if site else "name it with --drop"
        raise InputError(
            f"--farm {spell_place(place)}: no farm was found within {CHOICE_REACH} blocks; {hint}"
        )
    return site


def _box_of(cell: Cell) -> Box:
    return *cell, *cell


def _middle(box: Box) -> Cell:
    x, y, z = (floor((low + high) / 2) for low, high in zip(box[:3], box[3:], strict=True))
    return x, y, z


def _gap(box: Box, other: Box) -> float:
    return max(max(box[at] - other[at + 3], other[at] - box[at + 3]) for at in range(3))


def _around(area: Sequence[float], margin: int) -> tuple[int, int, int, int]:
    west, north, east, south = hull([area])
    return west - margin, north - margin, east + margin, south + margin


def _overlap(area: Sequence[float], other: Sequence[float], margin: int = 0) -> bool:
    (west, north, east, south), its = _around(area, margin), hull([other])
    return west <= its[2] and its[0] <= east and north <= its[3] and its[1] <= south
