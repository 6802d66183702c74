"""The worlds of a save or a server: their farms, their settings, and small parts of them."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from clumpsim.core.errors import InputError
from clumpsim.importers.anvil import dimensions
from clumpsim.importers.installation.archive import unpacked
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.installation.layout import further_worlds
from clumpsim.importers.installation.opening import open_source
from clumpsim.importers.loading import import_world
from clumpsim.importers.request import ARCHIVE_SUFFIX, Request, no_progress
from clumpsim.inspection.farms.found import FoundFarm
from clumpsim.inspection.farms.search import find_farms
from clumpsim.scenario import Scenario, from_text
from clumpsim.sweep.save_source import SaveSource
from clumpsim.sweep.sources import is_a_server
from clumpsim.sweep.tuning.subject import SERVERS_OF_THE_MOD

_TITLES = {dimensions.OVERWORLD: "", dimensions.NETHER: "the Nether", dimensions.END: "the End"}


class WorldName(NamedTuple):
    folder: str  # of a further world on a server; empty for the main one
    dimension: str

    @property
    def title(self) -> str:
        """As a sentence names it after `in`. Empty for the main world's Overworld."""
        parts = _TITLES.get(self.dimension, self.dimension), self.folder and f"{self.folder}/"
        return " of ".join(filter(None, parts))


class Sighting(NamedTuple):
    world: WorldName
    farm: FoundFarm


class Sightings(NamedTuple):
    listed: list[Sighting]  # in each world the largest first
    total: int
    notes: list[str]


class Worlds:
    def __init__(self, source: SaveSource, root: Path) -> None:
        """`root` is the source's path, or the folder into which it was unpacked."""
        self._source, self._root = source, root
        with self._naming_errors(), open_source(root, source.request.dimension, no_progress) as one:
            save, self.server = one
        self.main = WorldName("", save.dimension if save else dimensions.OVERWORLD)
        self._servers = {self.main: self.server}
        self._folders = {"": root}
        if is_a_server(root) and self.server.name not in SERVERS_OF_THE_MOD and save:
            self._folders |= {folder.name: folder for folder in further_worlds(root)}

    def settings(self, world: WorldName) -> DetectedServer:
        if world not in self._servers:
            opening = open_source(self._folders[world.folder], world.dimension, no_progress)
            with self._naming_errors(), opening as (_, server):
                self._servers[world] = server
        return self._servers[world]

    def search(self, area: tuple[float, ...] | None = None) -> Sightings:
        """A world that cannot be searched is noted. A copy of a farm is listed once."""
        request = Request(area=area, dimension=self._source.request.dimension)
        listed: dict[object, Sighting] = {}
        total, notes = 0, []
        for name, folder in self._folders.items():
            try:
                with self._naming_errors(folder):
                    found = find_farms(folder, request, self._source.progress)
            except InputError as error:
                cause = str(error).removeprefix(f"{self._source.name}: ")
                notes.append(f"{f'{name}/' if name else 'the world'} was not searched: {cause}")
                continue
            before = len(listed)
            for farm in found.farms:
                world = WorldName(name, farm.dimension or self.main.dimension)
                listed.setdefault((farm.dimension, farm.place, farm.ends), Sighting(world, farm))
            total += found.total - len(found.farms) + len(listed) - before
            notes += (f"in {name}/, {note}" if name else note for note in found.notes)
        self._source.progress("searching", 1.0)
        return Sightings(list(listed.values()), total, notes)

    def load(self, world: WorldName, request: Request) -> Scenario:
        """A part of a world, with none of the server's settings."""
        folder = self._folders[world.folder]
        with self._naming_errors(folder):
            imported = import_world(folder, replace(request, dimension=world.dimension))
        # The notes on the whole save would be repeated for each part.
        notes = tuple(one for one in imported.report.notes if "--dimension" not in one)
        imported = replace(imported, server=None, report=replace(imported.report, notes=notes))
        scenario = from_text("", "import", self._source.name, imported=imported)
        return scenario.override(seed=self._source.seed)

    @contextmanager
    def _naming_errors(self, folder: Path | None = None) -> Iterator[None]:
        """By the source as the user named it, and with no path of this machine's beside that."""
        try:
            yield
        except InputError as error:
            cause = str(error).removeprefix(f"{folder or self._root}: ")
            cause = cause.replace(str(self._root.resolve()), self._source.path.name)
            raise InputError(f"{self._source.name}: {cause}") from None


@contextmanager
def open_worlds(source: SaveSource) -> Iterator[Worlds]:
    """An archive is unpacked once, for all that is read of it."""
    path = source.path
    is_archive = path.is_file() and path.suffix.lower() == ARCHIVE_SUFFIX
    opened = False
    try:
        with unpacked(path, source.progress) if is_archive else nullcontext(path) as root:
            opened = True
            source.progress("unpacking", 1.0)
            yield Worlds(source, root)
    except InputError as error:
        if opened:
            raise
        raise InputError(f"{path}: {error}") from None
