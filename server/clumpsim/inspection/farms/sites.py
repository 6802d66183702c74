"""Reading a save only where it has hoppers, and from there as far as items are carried."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import product

from clumpsim.core.geometry import UP, Cell, Chunk, beside
from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.core.text import spell_place
from clumpsim.importers.anvil.gathering import WORLD_CHUNKS, ChunkSet
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.anvil.save import Save
from clumpsim.importers.anvil.scanning import Scanner
from clumpsim.importers.area import Area, chunk_of
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.request import Progress, no_progress
from clumpsim.inspection.blueprint import takes_loose_items
from clumpsim.inspection.farms.found import FoundFarm, IdleSystem
from clumpsim.inspection.farms.generated import is_generated
from clumpsim.inspection.farms.systems import CollectionSystems
from clumpsim.inspection.item_paths import ItemPaths, find_hopper_carts
from clumpsim.inspection.overview import PARTS_MAX, count_parts

SITE_CHUNKS_MAX = 1024

_FIRST_CHUNKS_MAX = 64  # of those with hoppers that touch each other
_GAP = 8  # blocks: the longest dry stretch of a stream
_STRIDE_MAX = 16  # chunks
_SIDES = list(product((-1, 0, 1), repeat=2))


class _Site:
    """The chunks that have been read so far."""

    def __init__(self, regions: Mapping[tuple[int, int], list[Region]]) -> None:
        self._regions, self._scanner = regions, Scanner(no_progress)
        self.loaded, self.chunks = LoadedChunks(self._scanner.palettes), set[Chunk]()

    def read(self, chunks: set[Chunk]) -> None:
        places = sorted({(x >> 5, z >> 5) for x, z in chunks})
        regions = [region for place in places for region in self._regions.get(place, ())]
        for _, _, part in self._scanner.read("", regions, chunks):
            self.loaded.update(part)
        self.chunks |= chunks

    def collectors(self) -> list[Cell]:
        """The open hoppers that players placed, and the hopper minecarts."""
        loaded = self.loaded
        hoppers = (
            cell
            for cell in loaded.hoppers
            if takes_loose_items(loaded.block_at(cell), loaded.block_at(beside(cell, UP)))
        )
        placed = (cell for cell in hoppers if not is_generated(loaded, cell))
        return [*placed, *find_hopper_carts(loaded)]


class SiteSearch:
    """A site is some chunks with hoppers, and all that their collection systems run through.

    One site at a time is in memory. Its outer chunks may hold other systems, which wait for a
    site of their own, so that a whole town need not be read at once.
    """

    def __init__(self, save: Save, area: Area | None) -> None:
        self._dimension, self._area = save.dimension, area
        self._regions = defaultdict[tuple[int, int], list[Region]](list)
        for region in save.regions:
            self._regions[region.x, region.z].append(region)
        self._done = ChunkSet()
        self._followed = defaultdict[Chunk, set[Cell]](set)  # collectors in chunks not yet done
        self.generated = 0  # hoppers
        self.too_large: list[str] = []  # a place in each such site

    def systems(
        self, candidates: Set[Chunk], progress: Progress
    ) -> Iterator[FoundFarm | IdleSystem]:
        searched = 0
        for chunk in candidates:
            if chunk not in self._done:
                progress("finding farms", searched / len(candidates))
                first = self._touching(chunk, candidates)
                searched += len(first)
                yield from self._search(first)

    def _touching(self, first: Chunk, candidates: Set[Chunk]) -> list[Chunk]:
        found = [first]
        for x, z in found:
            near = ((x + i, z + k) for i, k in _SIDES if len(found) < _FIRST_CHUNKS_MAX)
            found += [
                one
                for one in near
                if one in candidates and one not in self._done and one not in found
            ]
        return found

    def _search(self, first: list[Chunk]) -> list[FoundFarm | IdleSystem]:
        site, found = _Site(self._regions), list[FoundFarm | IdleSystem]()
        site.read(set(first))
        hoppers = site.loaded.hoppers
        own = [at for at in site.collectors() if at not in self._followed.get(chunk_of(at), ())]
        if own and (systems := self._follow(site, own, may_split=len(first) > 1)) is not None:
            found = systems
        elif own and len(first) > 1:
            middle = len(first) // 2
            return self._search(first[:middle]) + self._search(first[middle:])
        elif own:
            self.too_large.append(spell_place(own[0]))
        self.generated += sum(is_generated(site.loaded, cell) for cell in hoppers)
        for chunk in first:
            self._done.add(chunk)
            self._followed.pop(chunk, None)
        return found

    def _follow(
        self, site: _Site, collectors: list[Cell], may_split: bool
    ) -> list[FoundFarm | IdleSystem] | None:
        """Reads on until the systems of these collectors are whole. None if that is too much."""
        stride, joined = 1, set(collectors)
        wanted = self._beyond(collectors, site.chunks, stride)
        while True:
            site.read(wanted)
            if len(site.chunks) > SITE_CHUNKS_MAX or count_parts(site.loaded) > PARTS_MAX:
                if not may_split:
                    self._mark_followed(site, joined)
                return None
            paths = ItemPaths(site.loaded, _bounds(site.chunks))
            systems = CollectionSystems(paths, self._dimension)
            nodes = (paths.tracks[at] if at in paths.hopper_carts else at for at in collectors)
            joined = set(systems.grouping.joined_to(nodes))
            joined.update([rail for node in joined for rail in paths.rails.get(node, ())])
            if not (wanted := self._beyond(joined, site.chunks, stride)):
                self._mark_followed(site, joined)
                return list(systems.among([one for one in systems.entries if one.node in joined]))
            stride = min(2 * stride, _STRIDE_MAX)  # a long road would otherwise take many rounds

    def _mark_followed(self, site: _Site, joined: Set[Cell]) -> None:
        for cell in site.collectors():
            if cell in joined and chunk_of(cell) not in self._done:
                self._followed[chunk_of(cell)].add(cell)

    def _beyond(self, cells: Iterable[Cell], chunks: Set[Chunk], stride: int) -> set[Chunk]:
        """The chunks that are near these cells and not yet read, and more in their direction."""
        steps = {
            (x >> 4, z >> 4, (x + _GAP * i >> 4) - (x >> 4), (z + _GAP * k >> 4) - (z >> 4))
            for x, z in {(x, z) for x, _, z in cells}
            for i, k in _SIDES
        }
        return {
            chunk
            for x, z, i, k in steps
            if (x + i, z + k) not in chunks and self._may_read((x + i, z + k))
            for far in range(1, stride + 1)
            if (chunk := (x + far * i, z + far * k)) not in chunks and self._may_read(chunk)
        }

    def _may_read(self, chunk: Chunk) -> bool:
        is_in_world = chunk[0] in WORLD_CHUNKS and chunk[1] in WORLD_CHUNKS
        return is_in_world and (self._area is None or chunk in self._area)


def _bounds(chunks: Set[Chunk]) -> tuple[Cell, Cell]:
    xs, zs = zip(*chunks, strict=True)
    return (16 * min(xs), Y_MIN, 16 * min(zs)), (16 * max(xs) + 15, Y_MAX + 1, 16 * max(zs) + 15)
