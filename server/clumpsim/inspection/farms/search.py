"""Searching a source, or a world that is loaded, for farms."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import replace
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Chunk
from clumpsim.core.text import counted
from clumpsim.engine.world import World
from clumpsim.importers.anvil.save import Save, open_save
from clumpsim.importers.anvil.searching import chunks_mentioning
from clumpsim.importers.area import Area
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.reading import SourceContents, read_source
from clumpsim.importers.request import Progress, Request, no_progress
from clumpsim.importers.running_world import WorldCopy
from clumpsim.inspection.farms.found import FarmSearch, FoundFarm, IdleSystem
from clumpsim.inspection.farms.sites import SITE_CHUNKS_MAX, SiteSearch
from clumpsim.inspection.farms.systems import CollectionSystems
from clumpsim.inspection.farms.wording import spell_site
from clumpsim.inspection.item_paths import ItemPaths, find_hopper_carts
from clumpsim.inspection.overview import PARTS_MAX, count_parts
from clumpsim.inspection.stacks import short

FARMS_MAX = 100

_NAMED_MAX = 5  # of the systems that do not work
_COPIED_ITEMS_MAX = 2**13  # they only hint at what a farm collects
_HOPPER = "minecraft:hopper"  # the id of a hopper minecart begins with it too
_TOO_LARGE = f"more than {PARTS_MAX:,} parts that move items"


def find_farms(
    source: Path, request: Request | None = None, progress: Progress = no_progress
) -> FarmSearch:
    """In a save, a server's folder, a .zip or a build. The request may narrow the search."""
    wanted = request or Request()

    def search_save(save: Save, _: DetectedServer) -> FarmSearch:
        return find_farms_in_save(save, wanted, progress)

    found = read_source(source, wanted, progress, search_save)
    return found if isinstance(found, FarmSearch) else find_farms_in_contents(found)


def prepare_search(world: World) -> Callable[[], FarmSearch]:
    """Takes a quick copy of a world. Another thread can then search it."""
    copy = WorldCopy(world, _COPIED_ITEMS_MAX)
    return lambda: find_farms_in_contents(copy.read())


def find_farms_in_contents(contents: SourceContents) -> FarmSearch:
    """In a build, or in anything else whose blocks have all been read."""
    loaded = contents.loaded
    if contents.bounds is None or not (loaded.hoppers or find_hopper_carts(loaded)):
        return FarmSearch((), 0)
    if count_parts(loaded) > PARTS_MAX:
        return FarmSearch((), 0, (f"no farms were looked for, since it has {_TOO_LARGE}",))
    systems = CollectionSystems(ItemPaths(loaded, contents.bounds), None)
    return _sum_up(systems.among(systems.entries))


def find_farms_in_save(
    save: Save, request: Request, progress: Progress, candidates: Set[Chunk] | None = None
) -> FarmSearch:
    """In every dimension, unless the request names one or an area.

    `candidates` are the chunks with hoppers in the save's own dimension, if those are known.
    """
    area, notes, generated = Area.around(request.area) if request.area else None, [], 0

    def saves() -> Iterator[Save]:
        yield save
        for name in () if area or request.dimension else save.other_dimensions:
            try:
                yield open_save(save.opened_as, name)
            except InputError as error:
                notes.append(f"no farms were looked for in {short(name)}: {error}")

    def systems() -> Iterator[FoundFarm | IdleSystem]:
        nonlocal generated
        for one in saves():
            known, sites = candidates if one is save else None, SiteSearch(one, area)
            if known is None:
                known = chunks_mentioning(_HOPPER, one.regions, area, progress)
            yield from sites.systems(known, progress)
            generated += sites.generated
            notes.extend(
                f"the hoppers around {place} in {short(one.dimension)} were passed over: they are "
                f"joined to over {SITE_CHUNKS_MAX:,} chunks or {_TOO_LARGE}; "
                "choose a part with --area"
                for place in sites.too_large
            )

    found = _sum_up(systems())
    if generated:
        notes.append(f"not taken for farms: {counted(generated, 'hopper')} of trial chambers")
    return replace(found, notes=(*found.notes, *notes))


def _sum_up(systems: Iterable[FoundFarm | IdleSystem]) -> FarmSearch:
    """It holds only the largest of each sort."""
    farms, idle, totals = list[FoundFarm](), list[IdleSystem](), Counter[type]()
    for one in systems:
        totals[type(one)] += 1
        if isinstance(one, FoundFarm):
            insort(farms, one, key=lambda farm: -farm.size)
        else:
            insort(idle, one, key=lambda system: -system.size)
        del farms[FARMS_MAX:], idle[_NAMED_MAX:]
    notes = [
        f"not working as saved: {one.description} at {spell_site(one.place, one.dimension)}; "
        + one.reason
        for one in idle
    ]
    if more := totals[IdleSystem] - len(idle):
        notes.append(f"not working as saved: {counted(more, 'smaller collection system')}")
    return FarmSearch(tuple(farms), totals[FoundFarm], tuple(notes))
