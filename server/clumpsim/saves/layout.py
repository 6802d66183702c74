"""Where a save keeps a dimension's chunks, its seed and its spawn."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from clumpsim.commands.model import Position
from clumpsim.errors import InputError, suggestion
from clumpsim.gamedata import full_name
from clumpsim.saves import chunks, nbt
from clumpsim.saves.regions import Region
from clumpsim.saves.things import read_cell

OVERWORLD, NETHER, END = "minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"
BEDROCK = "this is from Bedrock Edition, and only Java Edition's files are read"

_TOO_OLD = (
    "this save is older than Minecraft 1.13; open a copy in a newer version, "
    "with Optimize World or --forceUpgrade"
)
_FOLDERS = ("entities", "region")
_SHORT_NAMES = {"minecraft:nether": NETHER, "minecraft:end": END}
# Before 26.1: each dimension's folder, and the ending of the world in which Paper kept it.
_OLD_PLACES = {NETHER: ("DIM-1", "_nether"), END: ("DIM1", "_the_end")}
_SETTINGS = Path("data", "minecraft", "world_gen_settings.dat")
_AGE_SAMPLE = 2048  # chunks


@dataclass
class Save:
    dimension: str
    regions: list[Region]  # those of entities first
    seed: int | None = None
    spawn: Position | None = None
    notes: list[str] = field(default_factory=list)


def open_save(path: Path, dimension: str | None = None) -> Save:
    """A world's folder, a folder in it, its level.dat, or one region file."""
    path = path.resolve()
    one_file = path.suffix.lower() == ".mca" and path.is_file()
    if path.is_file() and not one_file and path.name != "level.dat":
        raise InputError(_TOO_OLD if path.suffix == ".mcr" else "name the world's folder instead")
    folder = path.parent if path.is_file() else path
    if (folder / "db").is_dir() and not _has_chunks(folder) and not one_file:
        raise InputError(BEDROCK)
    if folder.name in _FOLDERS:
        folder = folder.parent
    name, home = _choose(_dimensions(folder) or {_own_name(folder): folder}, dimension)
    folders = [home / part for part in _FOLDERS] if _has_chunks(home) else [folder]
    if one_file:
        folders = folders if path.parent in folders else [path.parent]
        files = [other / path.name for other in folders if (other / path.name).is_file()]
        save = Save(name, [Region.named(file) or _locate(file) for file in files])
    else:
        files = [file for other in folders for file in sorted(other.glob("*.mca"))]
        save = Save(name, [region for region in map(Region.named, files) if region])
        if not (files or _has_chunks(home) or (folder / "level.dat").is_file()):
            raise InputError(_describe_stranger(folder))
    _check_formats(save, folders)
    _check_age(save)
    _read_level(save, home, folder)
    return save


def _has_chunks(folder: Path) -> bool:
    return any((folder / part).is_dir() for part in _FOLDERS)


def _own_name(folder: Path) -> str:
    """The dimension whose chunks lie right in this folder."""
    if folder.parent.parent.name == "dimensions":
        return f"{folder.parent.name}:{folder.name}"
    return next((name for name, (old, _) in _OLD_PLACES.items() if folder.name == old), OVERWORLD)


def _dimensions(world: Path) -> dict[str, Path]:
    """A later layout beats an earlier one, of which an upgrade may have left something."""
    places = [(_own_name(world), world)]
    for name, (old, ending) in _OLD_PLACES.items():
        places += [(name, world / old), (name, world.parent / (world.name + ending) / old)]
    places += [(_own_name(folder), folder) for folder in sorted(world.glob("dimensions/*/*"))]
    return {name: folder for name, folder in places if _has_chunks(folder)}


def _choose(dimensions: dict[str, Path], wanted: str | None) -> tuple[str, Path]:
    if wanted is None:
        name = OVERWORLD if OVERWORLD in dimensions else next(iter(dimensions))
    else:
        name = _SHORT_NAMES.get(full_name(wanted), full_name(wanted))
    if name not in dimensions:
        known = [other.removeprefix("minecraft:") for other in dimensions]
        hint = suggestion(name.removeprefix("minecraft:"), known) or f"; it has {', '.join(known)}"
        raise InputError(f"this save has no dimension {wanted}{hint}")
    return name, dimensions[name]


def _describe_stranger(folder: Path) -> str:
    inside = sorted(level.parent.name for level in folder.glob("*/level.dat"))
    hint = f"; name a world inside it: {', '.join(inside[:10])}" if inside else ""
    return f"this folder is no save: it has neither level.dat nor region files{hint}"


def _locate(file: Path) -> Region:
    """A region file that was renamed still has chunks that know their place."""
    for _, read in Region(file, 0, 0).chunks():
        with suppress(InputError):
            x, z = chunks.stated_place(nbt.parse(read()))
            return Region(file, x >> 5, z >> 5)
    return Region(file, 0, 0)


def _check_formats(save: Save, folders: list[Path]) -> None:
    for folder in folders:
        if not save.regions and any(folder.glob("*.mcr")):
            raise InputError(_TOO_OLD)
        if not save.regions and any(folder.glob("*.linear")):
            raise InputError("this save has .linear region files; convert a copy to .mca")
        if extra := len(list(folder.glob("*_oversized_*.nbt"))):
            save.notes.append(f"{extra:,} of old Paper's _oversized_ files were not read")


def _check_age(save: Save) -> None:
    """An upgraded world keeps old chunks where no one has been since; an old one has no others."""
    ages = (age for region in save.regions for age in _ages(region))
    old = 0
    for too_old in islice(ages, _AGE_SAMPLE):
        if not too_old:
            return
        old += 1
    if old:
        raise InputError(_TOO_OLD)


def _ages(region: Region) -> Iterator[bool]:
    with suppress(InputError):  # damage is reported when the chunks are read
        for _, read in region.chunks():
            with suppress(InputError):
                yield chunks.is_too_old(nbt.parse(read()))


def _read_level(save: Save, home: Path, given: Path) -> None:
    """Fills in the seed and the spawn."""
    if home.parent.parent.name == "dimensions":
        world = home.parents[2]
    else:
        world = home if _own_name(home) == OVERWORLD else home.parent
    file = next(filter(Path.is_file, (world / "level.dat", given / "level.dat")), None)
    if file is None:
        save.notes.append("there is no level.dat, so the save's seed is unknown")
        return
    try:
        with nbt.expecting("level data"):
            level = nbt.read_file(file)["Data"]
            save.spawn = _read_spawn(level) if save.dimension == OVERWORLD else None
            save.seed = _read_seed(level, home, file.parent)
    except InputError as error:
        save.notes.append(f"the level data is damaged, so the seed is unknown: {error}")
        return
    if save.seed is None:
        save.notes.append(f"{_SETTINGS.name} is missing, so the save's seed is unknown")


def _read_spawn(level: nbt.Compound) -> Position | None:
    if "spawn" in level:  # since 1.21.9
        x, y, z = read_cell(level["spawn"]["pos"])
    elif "SpawnX" in level:
        x, y, z = read_cell([level[f"Spawn{axis}"] for axis in "XYZ"])
    else:
        return None
    return x + 0.5, float(y), z + 0.5


def _read_seed(level: nbt.Compound, home: Path, world: Path) -> int | None:
    # Since 26.1 it has a file of its own, which Paper keeps with each dimension.
    for folder in (home, world, world / "dimensions" / "minecraft" / "overworld"):
        if (folder / _SETTINGS).is_file():
            return int(nbt.read_file(folder / _SETTINGS)["data"]["seed"])
    seed = level.get("WorldGenSettings", {}).get("seed", level.get("RandomSeed"))
    return None if seed is None else int(seed)
