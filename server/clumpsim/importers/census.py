"""Reading all of a source for `inspect`: first its entities, and then a count of its terrain."""

from collections.abc import Callable, Mapping, Set
from dataclasses import replace
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Chunk
from clumpsim.importers.anvil.counting import count_terrain
from clumpsim.importers.anvil.gathering import Gathering
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.anvil.save import Save
from clumpsim.importers.anvil.scanning import Scanner
from clumpsim.importers.area import Area
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.piles import worst_chunks
from clumpsim.importers.reading import (
    SourceContents,
    contents_of,
    describe_missing_terrain,
    read_source,
)
from clumpsim.importers.request import Progress, Request, no_progress
from clumpsim.importers.tallying import TallyingGathering
from clumpsim.rules import Value

SKIMMED_BYTES_MIN = 2**20  # less terrain is parsed sooner than the skimming is compiled


def read_whole(
    path: Path,
    request: Request,
    progress: Progress,
    rules: Mapping[str, Value],
    on_entities: Callable[[SourceContents], object] | None = None,
    on_counted: Callable[[Save, Set[Chunk]], object] | None = None,
) -> SourceContents:
    """All that lies in the request's area, or else everywhere. A save's terrain is only counted.

    If a save keeps its entities apart, `on_entities` sees them before the terrain is read, with
    that of the worst chunks alone. `on_counted` gets the save while it is still open, with the
    chunks that have hoppers or hopper minecarts. `rules` are those that the user named.
    """
    area = Area.around(request.area) if request.area else None

    def read_save(save: Save, server: DetectedServer) -> SourceContents:
        regions = [one for one in save.regions if not area or area.overlaps_region(one.x, one.z)]
        entities = [one for one in regions if one.file.parent.name.lower() == "entities"]
        terrain, scanner = regions[len(entities) :], Scanner(progress)
        gathering = TallyingGathering(scanner.palettes, server.rules_under(rules))
        gathering.expect(entities)
        gathering.add_all(scanner.read("reading entity", entities, area))
        if entities and terrain and on_entities:
            on_entities(contents_of(save, server, _with_worst_terrain(gathering, terrain), []))
        gathering.expect(terrain)
        if sum(region.file.stat().st_size for region in terrain) < SKIMMED_BYTES_MIN:
            gathering.add_all(scanner.read("reading", terrain, area))
        else:
            scanner.progress = no_progress
            count_terrain(gathering, scanner, terrain, area, progress)
        save.notes += gathering.notes()
        contents, loaded = contents_of(save, server, gathering, scanner.damage), gathering.loaded
        has_entities = loaded.item_entities or loaded.minecart_counts() or loaded.left_out
        if not (area or contents.chunks or has_entities):
            raise InputError(describe_missing_terrain(contents, request))
        if on_counted:
            on_counted(save, gathering.collecting)
        return contents

    return read_source(path, request, progress, read_save)


def _with_worst_terrain(entities: Gathering, terrain: list[Region]) -> Gathering:
    worst, scanner = set(worst_chunks(entities.loaded.items)), Scanner(no_progress)
    places = {(x >> 5, z >> 5) for x, z in worst}
    early = Gathering(scanner.palettes)
    early.add_all(scanner.read("", [one for one in terrain if (one.x, one.z) in places], worst))
    early.loaded = replace(entities.loaded, inventory_blocks=early.loaded.inventory_blocks)
    return early
