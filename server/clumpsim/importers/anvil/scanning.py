"""Walking through a save's chunks. A damaged chunk is reported, and the rest are still read."""

from collections.abc import Callable, Iterator, Sequence

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Chunk
from clumpsim.importers.anvil.chunks import read_chunk
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.area import Area
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.palettes import Palettes
from clumpsim.importers.request import Progress
from clumpsim.nbt import binary

_FEW_CHUNKS = 64


class Scanner:
    """Reads each chunk of each file once at most."""

    def __init__(self, progress: Progress) -> None:
        self.palettes = Palettes()
        self.damage: list[str] = []
        self.progress = progress
        self._done: set[tuple[Region, Chunk | None]] = set()

    def read(
        self,
        task: str,
        regions: Sequence[Region],
        chunks: set[Chunk] | Area | None = None,
        mentioning: Sequence[str] = (),
    ) -> Iterator[tuple[Region, Chunk, LoadedChunks]]:
        """With `mentioning`, parses only the chunks whose bytes hold one of these ids."""
        patterns = [len(name).to_bytes(2, "big") + name.encode() for name in mentioning]
        for number, region in enumerate(regions):
            for chunk, read in self._chunks(region, _rows_with(region, chunks)):
                if (region, chunk) in self._done or not (chunks is None or chunk in chunks):
                    continue
                self.progress(task, (number + chunk[1] % 32 / 32) / len(regions))
                try:
                    data = read()
                    if patterns and not any(pattern in data for pattern in patterns):
                        continue
                    loaded = read_chunk(binary.parse(data), chunk, self.palettes)
                except InputError as error:
                    self._note(region, chunk, str(error))
                    continue
                if patterns:
                    self._done.add((region, chunk))
                yield region, chunk, loaded

    def forget(self, region: Region, chunk: Chunk) -> None:
        """Lets a chunk that a search turned up be read again."""
        self._done.discard((region, chunk))

    def _chunks(self, region: Region, rows: range) -> Iterator[tuple[Chunk, Callable[[], bytes]]]:
        try:
            if (region, None) not in self._done:
                yield from region.chunks(rows)
        except InputError as error:
            self._note(region, None, str(error))

    def _note(self, region: Region, chunk: Chunk | None, cause: str) -> None:
        self._done.add((region, chunk))
        place = f", at x {16 * chunk[0]}, z {16 * chunk[1]}" if chunk else ""
        self.damage.append(f"{region.file.parent.name}/{region.file.name}{place}: {cause}")


def _rows_with(region: Region, chunks: set[Chunk] | Area | None) -> range:
    """The rows of a region's table to go through. For a few chunks, that need not be all."""
    if not isinstance(chunks, set) or len(chunks) > _FEW_CHUNKS:
        return range(32)
    rows = [z & 31 for x, z in chunks if (x >> 5, z >> 5) == (region.x, region.z)]
    return range(min(rows), max(rows) + 1) if rows else range(0)
