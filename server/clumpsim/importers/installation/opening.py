"""Opening a save, a server's folder or a .zip of either."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from clumpsim.importers.anvil import dimensions
from clumpsim.importers.anvil.folders import list_folders
from clumpsim.importers.anvil.regions import is_blank
from clumpsim.importers.anvil.save import Save, open_save
from clumpsim.importers.installation.archive import unpacked
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.installation.detection import detect_server
from clumpsim.importers.installation.layout import (
    Layout,
    further_worlds,
    is_server_folder,
    is_world,
    main_world,
    root_around,
)
from clumpsim.importers.request import ARCHIVE_SUFFIX, Progress


@contextmanager
def open_source(
    path: Path, dimension: str | None, progress: Progress
) -> Iterator[tuple[Save | None, DetectedServer]]:
    is_archive = path.is_file() and path.suffix.lower() == ARCHIVE_SUFFIX
    with unpacked(path, progress) if is_archive else nullcontext(path.resolve()) as source:
        if source.is_dir() and not is_world(source) and is_server_folder(source):
            yield _open_server(source, dimension)
        elif path.is_symlink() and path.is_dir() and is_server_folder(path.parent):
            root = path.parent.resolve()
            yield _open_world(root, root / path.name, dimension)
        else:
            save = open_save(source, dimension)
            layout = Layout(root_around(save.world), save.world, save.dimension, save.folder)
            yield save, detect_server(layout)


def _open_world(root: Path, world: Path, dimension: str | None) -> tuple[Save, DetectedServer]:
    """The server knows a linked world by the link's name."""
    save = open_save(world, dimension)
    home = world if save.world == world.resolve() else save.world
    folder = home / save.folder.relative_to(save.world)
    return save, detect_server(Layout(root, home, save.dimension, folder))


def _open_server(root: Path, dimension: str | None) -> tuple[Save | None, DetectedServer]:
    world = main_world(root)
    listing = list_folders([world, *dimensions.sibling_worlds(world)])
    files = (file for files in listing.region_files.values() for file in files)
    if listing.unreadable or not all(map(is_blank, files)):
        save, server = _open_world(root, world, dimension)
        save.other_worlds = tuple(one.relative_to(root) for one in further_worlds(root))
        return save, server
    usual = (dimensions.OVERWORLD, dimensions.NETHER, dimensions.END)
    name = dimensions.choose(dict.fromkeys(usual, world), dimension)
    return None, detect_server(Layout(root, world, name, world), has_world=False)
