"""Searching a source, or a world that is loaded, for farms."""

from pathlib import Path

from clumpsim.engine.world import World
from clumpsim.importers.reading import SourceContents, read_area
from clumpsim.importers.request import Progress, Request, no_progress
from clumpsim.importers.survey import read_world
from clumpsim.inspection.farms.found import FarmSearch
from clumpsim.inspection.farms.systems import farms_among


def find_farms(
    source: Path, request: Request | None = None, progress: Progress = no_progress
) -> FarmSearch:
    """In a save, a server's folder, a .zip or a build. The request may narrow the search."""
    request = request or Request()
    contents = read_area(source, request, progress)
    return _search(
        contents, None if contents.is_build else request.dimension or "minecraft:overworld"
    )


def find_farms_in_world(world: World) -> FarmSearch:
    return _search(read_world(world), None)


def _search(contents: SourceContents, dimension: str | None) -> FarmSearch:
    farms = farms_among(contents.loaded, contents.bounds, dimension) if contents.bounds else []
    return FarmSearch(tuple(farms), len(farms))
