"""Finding the chunks whose bytes hold some text, on every core and without parsing any."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from clumpsim.core.cores import usable_cores
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Chunk
from clumpsim.importers.anvil.gathering import ChunkSet
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.area import Area
from clumpsim.importers.request import Progress


def chunks_mentioning(
    text: str, regions: Sequence[Region], area: Area | None, progress: Progress
) -> ChunkSet:
    """What is damaged is passed over."""
    pattern, found = text.encode(), ChunkSet()
    regions = [one for one in regions if area is None or area.overlaps_region(one.x, one.z)]

    def search(region: Region) -> list[Chunk]:
        chunks = []
        with suppress(InputError):
            for chunk, read in region.chunks():
                with suppress(InputError):
                    if (area is None or chunk in area) and pattern in read():
                        chunks.append(chunk)
        return chunks

    with ThreadPoolExecutor(usable_cores()) as pool:
        for number, chunks in enumerate(pool.map(search, regions)):
            progress("searching", number / len(regions))
            for chunk in chunks:
                found.add(chunk)
    return found
