"""Reading a save only where it has hoppers, and from there as far as items are carried."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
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
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.found import FoundFarm
from clumpsim.inspection.farms.generated import is_generated
from clumpsim.inspection.farms.routes import spread
from clumpsim.inspection.farms.systems import CollectionSystems
from clumpsim.inspection.item_paths import ItemPaths, find_hopper_carts
from clumpsim.inspection.overview import PARTS_MAX, count_parts

SITE_CHUNKS_MAX = 1024

_FIRST_CHUNKS_MAX = 256  # of those with hoppers that touch each other
_GAP = 8  # blocks: the longest dry stretch of a stream
_STRIDE_MAX = 16  # chunks
_SIDES = list(product((-1, 0, 1), repeat=2))


class SiteSearch:
    """A site is some chunks that hold whole collection systems. One at a time is in memory."""

    def __init__(self, save: Save, area: Area | None) -> None:
        self._dimension, self._area = save.dimension, area
        self._regions = defaultdict[tuple[int, int], list[Region]](list)
        for region in save.regions:
            self._regions[region.x, region.z].append(region)
        self._done = ChunkSet()
        self.generated = 0  # hoppers
        self.too_large: list[str] = []  # a place in each such site

    def farms(self, candidates: Set[Chunk], progress: Progress) -> Iterator[FoundFarm]:
        total = len(candidates)
        for number, chunk in enumerate(candidates):
            if chunk not in self._done:
                progress("finding farms", number / total)
                yield from self._farms_around(self._touching(chunk, candidates))

    def _touching(self, first: Chunk, candidates: Set[Chunk]) -> set[Chunk]:
        found = [first]
        for x, z in found:
            near = ((x + i, z + k) for i, k in _SIDES if len(found) < _FIRST_CHUNKS_MAX)
            found += [
                one
                for one in near
                if one in candidates and one not in self._done and one not in found
            ]
        return set(found)

    def _farms_around(self, first: set[Chunk]) -> list[FoundFarm]:
        scanner, chunks = Scanner(no_progress), set[Chunk]()
        loaded, farms, stride = LoadedChunks(scanner.palettes), list[FoundFarm](), 1
        self._load(scanner, loaded, chunks, first)
        collectors = self._collectors(loaded)
        wanted = self._beyond(collectors, chunks, stride)
        while collectors:
            self._load(scanner, loaded, chunks, wanted)
            if len(chunks) > SITE_CHUNKS_MAX or count_parts(loaded) > PARTS_MAX:
                self.too_large.append(spell_place(collectors[0]))
                break
            systems = CollectionSystems(ItemPaths(loaded, _bounds(chunks)), self._dimension)
            entries = self._new_entries(systems)
            joined = spread((one.node for one in entries), systems.routes.linked)
            cells = [at for node in joined for at in (node, *systems.rails.get(node, ()))]
            if not (wanted := self._beyond(cells, chunks, stride)):
                farms = list(systems.farms(entries))
                break
            stride = min(2 * stride, _STRIDE_MAX)  # a long road would otherwise take many rounds
        self.generated += sum(is_generated(loaded, cell) for cell in self._new(loaded.hoppers))
        for chunk in chunks:
            self._done.add(chunk)
        return farms

    def _load(
        self, scanner: Scanner, loaded: LoadedChunks, chunks: set[Chunk], wanted: set[Chunk]
    ) -> None:
        places = sorted({(x >> 5, z >> 5) for x, z in wanted})
        regions = [region for place in places for region in self._regions.get(place, ())]
        for _, _, part in scanner.read("", regions, wanted):
            loaded.update(part)
        chunks |= wanted

    def _collectors(self, loaded: LoadedChunks) -> list[Cell]:
        hoppers = (
            cell
            for cell in loaded.hoppers
            if takes_loose_items(loaded.block_at(cell), loaded.block_at(beside(cell, UP)))
        )
        placed = (cell for cell in hoppers if not is_generated(loaded, cell))
        return [*placed, *find_hopper_carts(loaded)]

    def _new(self, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if chunk_of(cell) not in self._done]

    def _new_entries(self, systems: CollectionSystems) -> list[FarmEntry]:
        """Those that are joined to a collector which no earlier site had. A spring is not."""
        paths = systems.paths
        new = self._new(self._collectors(paths.loaded))
        nodes = [paths.tracks[cell] if cell in paths.hopper_carts else cell for cell in new]
        joined = set(spread(nodes, systems.routes.linked))
        return [one for one in systems.entries if one.node in joined]

    def _beyond(self, cells: Sequence[Cell], chunks: Set[Chunk], stride: int) -> set[Chunk]:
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
