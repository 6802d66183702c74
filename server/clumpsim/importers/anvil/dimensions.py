"""Which folder of a world holds which dimension, in each layout that the game and Paper use."""

from collections.abc import Iterable
from pathlib import Path

from clumpsim.core.errors import InputError, suggestion
from clumpsim.gamedata import full_name
from clumpsim.importers.anvil.folders import find

OVERWORLD, NETHER, END = "minecraft:overworld", "minecraft:the_nether", "minecraft:the_end"

_SHORT_NAMES = {"minecraft:nether": NETHER, "minecraft:end": END}
# Before 26.1: each dimension's folder, and the ending of the world in which Paper kept it.
_OLD_FOLDERS = {"dim-1": NETHER, "dim1": END}
_PAPER_ENDINGS = ("_nether", "_the_end")
_NAMED_MAX = 20


def sibling_worlds(world: Path) -> list[Path]:
    """Where Paper kept this world's Nether and End before 26.1."""
    return [find(world.parent, world.name + ending) for ending in _PAPER_ENDINGS]


def identify(folder: Path, given: Path) -> tuple[str, Path]:
    """The dimension whose chunks lie in `folder`, and the folder of its world.

    `given` is the folder that the user named, which counts as a world even without a level.dat.
    """
    for depth, parent in enumerate(folder.parents):
        if depth and parent.name.lower() == "dimensions":
            world = parent.parent
            has_level = find(world, "level.dat").is_file()
            if depth == 1 or world == given or has_level:
                namespace, *path = folder.relative_to(parent).parts
                return f"{namespace}:{'/'.join(path)}".lower(), world
    if folder.name.lower() in _OLD_FOLDERS:
        return _OLD_FOLDERS[folder.name.lower()], folder.parent
    return OVERWORLD, folder


def find_dimensions(given: Path, folders: Iterable[Path]) -> dict[str, Path]:
    """Those of the `folders` with chunks that belong to the world `given`, by dimension.

    A later layout beats an earlier one, of which an upgrade may have left something.
    """
    siblings, ranked = sibling_worlds(given), []
    for folder in folders:
        name, world = identify(folder, given)
        if given in (folder, world) or (world in siblings and name != OVERWORLD):
            is_current = world not in (folder, folder.parent)
            ranked.append((is_current, world != given, folder, name))
    return {name: folder for _, _, folder, name in sorted(ranked)}


def choose(dimensions: dict[str, Path], wanted: str | None) -> str:
    if wanted is None:
        return OVERWORLD if OVERWORLD in dimensions else next(iter(dimensions))
    name = _SHORT_NAMES.get(full_name(wanted), full_name(wanted))
    if name not in dimensions:
        known = [other.removeprefix("minecraft:") for other in dimensions]
        hint = suggestion(name.removeprefix("minecraft:"), known)
        raise InputError(
            f"this save has no dimension {wanted}{hint or f'; it has {list_names(dimensions)}'}"
        )
    return name


def list_names(dimensions: Iterable[str]) -> str:
    names = [name.removeprefix("minecraft:") for name in dimensions]
    more = f" and {len(names) - _NAMED_MAX:,} more" if len(names) > _NAMED_MAX else ""
    return ", ".join(names[:_NAMED_MAX]) + more
