"""Which folder is the server's, where its world is, and what the server calls each dimension."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.importers.anvil import dimensions
from clumpsim.importers.anvil.folders import find
from clumpsim.importers.installation.config_files import read_property, read_yaml

_MARKS = (
    *("server.properties", "version_history.json", "bukkit.yml", "spigot.yml", "paper.yml"),
    *("purpur.yml", "config/paper-world-defaults.yml", "config/paper-global.yml"),
    *("plugins/RoseStacker/config.yml", "plugins/WildStacker/config.yml"),
)
_DEFAULT_WORLD = "world"
_ENDINGS = {dimensions.OVERWORLD: "", dimensions.NETHER: "_nether", dimensions.END: "_the_end"}


@dataclass(frozen=True)
class Layout:
    root: Path  # the server's folder or the game's, or else the world's
    world: Path  # it need not exist
    dimension: str
    dimension_folder: Path

    @property
    def world_names(self) -> tuple[str, ...]:
        """The names under which the server's files may have settings for this dimension."""
        name = self.world.name
        # Before 26.1, Bukkit kept each dimension as a world of its own.
        is_alone = self.dimension_folder.parent == self.world
        if not is_alone or find(self.world, "region").is_dir():
            custom = "_" + self.dimension.replace(":", "_").replace("/", "_")
            name += _ENDINGS.get(self.dimension, custom)
        return name, self.dimension

    @property
    def own_folders(self) -> tuple[Path, ...]:
        """Where this dimension's own settings may be, the nearest first."""
        named = find(self.world.parent, self.world_names[0])
        if self.dimension_folder == self.world:  # also when the world is missing
            return (named,)
        return self.dimension_folder, named


def is_server_folder(folder: Path) -> bool:
    return any(find(folder, *mark.split("/")).is_file() for mark in _MARKS)


def root_around(world: Path) -> Path:
    """The folder of the server or the game that a world belongs to, or else the world's own."""
    parent = world.parent
    if is_server_folder(parent):
        return parent
    if parent.name.lower() == "saves" and find(parent.parent, "mods").is_dir():
        return parent.parent
    with suppress(InputError):  # that server may have nothing to do with this world
        if is_server_folder(parent.parent) and main_world(parent.parent).parent == parent:
            return parent.parent
    return world


def main_world(root: Path) -> Path:
    """The folder that the server would load, whether or not it is there."""
    container = read_yaml(root, "bukkit.yml").at("settings", "world-container")
    name = read_property(root, "level-name")
    path = f"{container.text() if container else '.'}/{name or _DEFAULT_WORLD}".replace("\\", "/")
    relative = Path(os.path.normpath(path))
    if relative.anchor or ".." in relative.parts or "\0" in path:
        raise InputError("its world lies outside it; name the world's own folder")
    world = find(root, *relative.parts)
    return world if name or world.is_dir() else only_world(root) or world


def further_worlds(root: Path) -> list[Path]:
    """Those that a plugin may load beside a server's main one."""
    main = main_world(root)
    folders = [one for one in sorted(main.parent.iterdir()) if _is_readable_world(one)]
    parts = {other for folder in (main, *folders) for other in dimensions.sibling_worlds(folder)}
    return [folder for folder in folders if folder != main and folder not in parts]


def _is_readable_world(folder: Path) -> bool:
    return os.access(folder, os.R_OK | os.X_OK) and folder.is_dir() and is_world(folder)


def only_world(folder: Path) -> Path | None:
    """The one world in a folder, not counting the Nether and the End that Bukkit keeps apart."""
    worlds = {one for one in folder.iterdir() if _is_readable_world(one)}
    worlds -= {other for world in worlds for other in dimensions.sibling_worlds(world)}
    return worlds.pop() if len(worlds) == 1 else None


def is_world(folder: Path) -> bool:
    return find(folder, "level.dat").is_file() or find(folder, "region").is_dir()
