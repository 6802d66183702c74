"""Opening a save: which of its files are read, and a report on every other that may hold chunks."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.core.text import counted
from clumpsim.importers.anvil import chunks, dimensions
from clumpsim.importers.anvil.folders import Listing, find, is_clutter, list_folders
from clumpsim.importers.anvil.level_dat import read_level
from clumpsim.importers.anvil.regions import Region, is_blank
from clumpsim.importers.palettes import FIRST_VERSION
from clumpsim.nbt import binary

BEDROCK = "this is from Bedrock Edition, and only Java Edition's files are read"

_TOO_OLD = (
    "this save is older than Minecraft 1.13; open a copy in a newer version, "
    "with Optimize World or --forceUpgrade"
)
_CHUNK_FOLDERS = ("entities", "region")
_EXTERNAL_CHUNK = re.compile(r"c\.(-?\d{1,9})\.(-?\d{1,9})\.mcc", re.IGNORECASE)
_UNREAD_FORMATS = {
    ".mcr": "it has the format from before Minecraft 1.2",
    ".linear": "convert a copy of it to .mca",
    ".mcc": "its region file is missing or empty",
    ".nbt": "old Paper's _oversized_ files are not supported",
}
_ENTITY_FILES_VERSION = 2681  # the snapshot of 1.17 that moved entities out of the terrain
_AGE_SAMPLE = 2048  # chunks


@dataclass
class Save:
    dimension: str
    folder: Path  # the dimension's
    regions: list[Region] = field(default_factory=list)  # those of entities first
    world: Path = Path()  # the folder with its level.dat
    seed: int | None = None
    spawn: Vector | None = None
    rain_ticks: int = 0
    notes: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files and folders, each with the reason
    opened_as: Path = Path()  # with which `open_save` also opens the other dimensions
    other_dimensions: tuple[str, ...] = ()
    other_worlds: tuple[Path, ...] = ()  # of its server, from that server's folder


def open_save(path: Path, dimension: str | None = None) -> Save:
    """A world's folder, a folder in it, its level.dat, or one region file."""
    path = path.resolve()
    named = path.parent if path.is_file() else path
    # A world may itself be called `region`.
    is_world = find(named, "level.dat").is_file() or find(named, "region").is_dir()
    given = named if is_world else _dimension_folder(named)
    if path.is_file() and path.suffix.lower() == ".mca":
        save = _open_region(path, given, dimension)
    elif path.is_file() and path.name.lower() != "level.dat":
        is_old = path.suffix.lower() == ".mcr"
        raise InputError(_TOO_OLD if is_old else "name the world's folder instead")
    else:
        whole = [given, *dimensions.sibling_worlds(given)]
        listing = list_folders(whole if named == given else _chunk_folders(given))
        save = _open_folder(given, listing, dimension)
    version, save.opened_as = _first_version(save), path
    save.world = dimensions.identify(save.folder, given)[1]
    level = read_level([save.world, given], save.folder)
    save.seed = level.seed
    if save.dimension == dimensions.OVERWORLD:
        save.spawn, save.rain_ticks = level.spawn, level.rain_ticks
    if save.rain_ticks:
        level.notes.append("it is raining, and without biomes that puts out items everywhere")
    save.notes += [*level.notes, *_describe_missing(save, version)]
    return save


def _dimension_folder(folder: Path) -> Path:
    return folder.parent if folder.name.lower() in _CHUNK_FOLDERS else folder


def _chunk_folders(folder: Path) -> list[Path]:
    return [find(folder, name) for name in _CHUNK_FOLDERS]


def _open_region(file: Path, given: Path, dimension: str | None) -> Save:
    name = dimensions.choose({dimensions.identify(given, given)[0]: given}, dimension)
    files = [file]
    if file.parent != given:
        files = [
            file if folder.name.lower() == file.parent.name.lower() else find(folder, file.name)
            for folder in _chunk_folders(given)
        ]
    return Save(name, given, [Region.named(one) or _locate(one) for one in files if one.is_file()])


def _open_folder(given: Path, listing: Listing, dimension: str | None) -> Save:
    filled = {
        folder: kept
        for folder, files in listing.region_files.items()
        if (kept := [file for file in files if not is_blank(file)])
    }
    found = dimensions.find_dimensions(given, set(map(_dimension_folder, filled)))
    name = dimensions.choose(found, dimension) if found else dimensions.OVERWORLD
    save = Save(name, found.pop(name, given))

    def folders_of(home: Path) -> list[Path]:
        """Region files may also lie loose in the dimension's own folder."""
        inside = (folder for folder in filled if folder.parent == home)
        named = {one.name.lower(): one for one in inside if _dimension_folder(one) == home}
        return [named[name] for name in _CHUNK_FOLDERS if name in named] or [home]

    def report(path: Path, reason: str) -> None:
        save.unread.append(f"{Path(os.path.relpath(path, given)).as_posix()}: {reason}")

    own = folders_of(save.folder)
    for folder in dict.fromkeys([*own, *filter(Path.is_dir, _chunk_folders(save.folder))]):
        files = filled.get(folder, []) if folder == save.folder else sorted(folder.iterdir())
        regions, unread = _sort_files(files)
        save.regions += regions
        for file, reason in unread.items():
            report(file, reason)
    elsewhere = {folder for home in found.values() for folder in folders_of(home)}
    for folder in sorted(filled.keys() - elsewhere - set(own)):
        files_there = counted(len(filled[folder]), "region file")
        report(folder, f"it holds {files_there} outside this save's dimensions; name it by itself")
    for folder, reason in listing.unreadable.items():
        report(folder, reason)
    if not save.regions:
        raise InputError(_describe_empty(save, given, listing))
    if found:
        save.other_dimensions = tuple(found)
        others = dimensions.list_names(found)
        save.notes.append(f"this save also has {others}; choose one with --dimension")
    return save


def _sort_files(files: list[Path]) -> tuple[list[Region], dict[Path, str]]:
    """The regions among one folder's files, and why each of the other files is not read."""
    regions: dict[tuple[int, int], Region] = {}
    unread = {}
    # Of two spellings of one name, the game reads the one in lower case.
    for file in sorted(files, key=lambda file: (file.name.lower(), not file.name.islower())):
        if is_clutter(file.name) or file.is_dir() or is_blank(file):
            continue
        if (region := Region.named(file)) is None:
            unread[file] = _UNREAD_FORMATS.get(file.suffix.lower(), "its name is not r.X.Z.mca")
        elif not file.is_file():
            unread[file] = "it is a broken link, or not a regular file"
        elif (first := regions.setdefault((region.x, region.z), region)) != region:
            unread[file] = f"{first.file.name} holds the same region"
    for file in list(unread):
        chunk = _EXTERNAL_CHUNK.fullmatch(file.name)
        if chunk and (int(chunk[1]) >> 5, int(chunk[2]) >> 5) in regions:
            del unread[file]
    return list(regions.values()), unread


def _describe_empty(save: Save, given: Path, listing: Listing) -> str:
    """Why no region file was found."""
    own = (save.folder, *_chunk_folders(save.folder))
    suffixes = {file.suffix.lower() for one in own for file in listing.region_files.get(one, ())}
    inside = [one for one in listing.worlds if given in one.parents]
    if ".mcr" in suffixes:
        return _TOO_OLD
    if ".linear" in suffixes:
        return "this save has .linear region files; convert a copy to .mca"
    if find(given, "db").is_dir():
        return BEDROCK
    if inside:
        names = ", ".join(world.relative_to(given).as_posix() for world in inside[:10])
        return f"this folder has no region files of its own; name a world inside it: {names}"
    if save.unread:
        return f"none of its files could be read as a region; the first is {save.unread[0]}"
    if given in listing.worlds or suffixes:
        return "it has no terrain and no entities: its region files are missing or empty"
    return "this folder is not a save: it has neither level.dat nor region files"


def _describe_missing(save: Save, version: int) -> Iterator[str]:
    """Without these notes, a save that was copied in part would pass for a clean one."""
    folders = {region.file.parent.name.lower() for region in save.regions}
    if folders == {"entities"}:
        yield "the region files are missing, so blocks, hoppers and containers are unknown"
    elif version >= _ENTITY_FILES_VERSION and not find(save.folder, "entities").is_dir():
        yield "there is no entities folder, in which the game keeps dropped items"


def _locate(file: Path) -> Region:
    """A region file that was renamed still has chunks that know their place."""
    for _, read in Region(file, 0, 0).chunks():
        with suppress(InputError):
            x, z = chunks.stated_place(binary.parse(read()))
            return Region(file, x >> 5, z >> 5)
    return Region(file, 0, 0)


def _first_version(save: Save) -> int:
    """The data version of the first chunk that is new enough to read, or 0 if all are damaged.

    An upgraded world keeps old chunks where no one has been since, so a save is refused only if
    all of the sampled chunks are old.
    """
    versions = (version for region in save.regions for version in _versions(region))
    is_old = False
    for version in islice(versions, _AGE_SAMPLE):
        if version >= FIRST_VERSION:
            return version
        is_old = True
    if is_old:
        raise InputError(_TOO_OLD)
    return 0


def _versions(region: Region) -> Iterator[int]:
    with suppress(InputError):  # damage is reported when the chunks are read
        for _, read in region.chunks():
            with suppress(InputError):
                yield chunks.data_version(binary.parse(read()))
