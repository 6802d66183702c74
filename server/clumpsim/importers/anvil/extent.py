"""The files and folders that make up a source, none of which may be written to."""

import os
from pathlib import Path

from clumpsim.importers.anvil.dimensions import sibling_worlds
from clumpsim.importers.anvil.folders import find

_FILES_OF_A_SAVE = (".mca", ".dat")
_CHUNK_FOLDERS = ("region", "entities")


def extent_of(source: Path) -> list[Path]:
    """Real paths. Any part of a save stands for all of it, and for what its links lead to."""
    if not source.is_dir() and source.suffix.lower() not in _FILES_OF_A_SAVE:
        return [source.resolve()]
    worlds = {
        _world_around(path)
        for path in (Path(os.path.normpath(source.absolute())), source.resolve())
    }
    worlds |= {other for world in worlds for other in sibling_worlds(world) if other.is_dir()}
    paths = sorted({source.resolve(), *(world.resolve() for world in worlds)})
    for path in paths:  # it grows while it is read
        for folder, folders, files in os.walk(path):
            for link in filter(Path.is_symlink, (Path(folder, name) for name in folders + files)):
                target = Path(os.path.realpath(link))
                leads_back_up = link.is_relative_to(target)
                if not leads_back_up and not any(map(target.is_relative_to, paths)):
                    paths.append(target)
    return paths


def _world_around(path: Path) -> Path:
    """The nearest folder with a level.dat; without one, the dimension's, or the path itself."""
    folder = path if path.is_dir() else path.parent
    for candidate in (folder, *folder.parents):
        if find(candidate, "level.dat").is_file():
            return candidate
    return folder.parent if folder.name.lower() in _CHUNK_FOLDERS else path
