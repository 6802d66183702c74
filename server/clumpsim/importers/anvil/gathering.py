"""Putting together what was read of a save's chunks."""

from collections.abc import Iterable, Iterator, Set
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell, Chunk
from clumpsim.core.limits import BORDER, ENTITIES_MAX, Y_MAX, Y_MIN
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.loaded_chunks import ITEM, LoadedChunks
from clumpsim.importers.palettes import Palettes

WORLD_CHUNKS = range(-BORDER >> 4, BORDER >> 4)


class ChunkSet(Set[Chunk]):
    """A byte for each chunk of a region, where a set would take a hundred. It iterates in order."""

    def __init__(self) -> None:
        self._regions: dict[tuple[int, int], NDArray[np.bool_]] = {}

    def add(self, chunk: Chunk) -> None:
        self._region_of(*chunk)[chunk[0] & 31, chunk[1] & 31] = True

    def add_in_region(self, chunks: NDArray[np.int64]) -> None:
        """Rows of x and z, all of one region."""
        if len(chunks):
            self._region_of(*chunks[0].tolist())[chunks[:, 0] & 31, chunks[:, 1] & 31] = True

    def corners(self) -> tuple[Chunk, Chunk]:
        ends = []
        for region, marks in self._regions.items():
            found = np.argwhere(marks) + 32 * np.array(region)
            ends += [found.min(axis=0), found.max(axis=0)]
        return tuple(np.min(ends, axis=0).tolist()), tuple(np.max(ends, axis=0).tolist())

    def __contains__(self, chunk: object) -> bool:
        if not isinstance(chunk, tuple):
            return False
        marks = self._regions.get((chunk[0] >> 5, chunk[1] >> 5))
        return marks is not None and bool(marks[chunk[0] & 31, chunk[1] & 31])

    def __iter__(self) -> Iterator[Chunk]:
        for x, regions in groupby(sorted(self._regions), lambda region: region[0]):
            zs = [z for _, z in regions]
            for east in range(32):
                for z in zs:
                    for south in np.flatnonzero(self._regions[x, z][east]).tolist():
                        yield 32 * x + east, 32 * z + south

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(marks)) for marks in self._regions.values())

    def _region_of(self, x: int, z: int) -> NDArray[np.bool_]:
        return self._regions.setdefault((x >> 5, z >> 5), np.zeros((32, 32), bool))


class Gathering:
    def __init__(self, palettes: Palettes) -> None:
        self.loaded = LoadedChunks(palettes)
        self.chunks = ChunkSet()  # those with terrain
        self.heights: set[int] = set()  # of the sections with blocks

    def add(self, chunk: Chunk, part: LoadedChunks) -> None:
        if chunk[0] not in WORLD_CHUNKS or chunk[1] not in WORLD_CHUNKS:
            return
        if part.has_terrain:
            self.chunks.add(chunk)
        self.heights.update(place[1] for place in part.sections)
        self.keep(chunk, part)
        if len(self.loaded.item_rows) > ENTITIES_MAX * ITEM.itemsize:
            raise InputError(f"it has more than {ENTITIES_MAX:,} items; choose a part with --area")

    def keep(self, chunk: Chunk, part: LoadedChunks) -> None:
        self.loaded.update(part)

    def add_all(self, parts: Iterable[tuple[Region, Chunk, LoadedChunks]]) -> None:
        for _, chunk, part in parts:
            self.add(chunk, part)

    def bounds(self) -> tuple[Cell, Cell] | None:
        if not self.chunks:
            return None
        (west, north), (east, south) = self.chunks.corners()
        bottom, top = min(self.heights, default=Y_MIN >> 4), max(self.heights, default=Y_MAX >> 4)
        return (16 * west, 16 * bottom, 16 * north), (
            16 * east + 15,
            16 * top + 15,
            16 * south + 15,
        )
