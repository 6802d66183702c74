"""From a server's folder, or from a save alone, to the server and the rules that it runs with."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.importers.anvil.folders import find
from clumpsim.importers.installation import bukkit, mods, plugins
from clumpsim.importers.installation.config_files import relative_name
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.installation.findings import Findings
from clumpsim.importers.installation.layout import Layout
from clumpsim.importers.installation.software import Software, jars_in, read_software
from clumpsim.nbt import binary
from clumpsim.nbt.values import Compound

_STACKERS = {"RoseStacker": plugins.read_rosestacker, "WildStacker": plugins.read_wildstacker}
_NAMED_MAX = 12
# Plugins and mods with such a word in their name are likely to act on items, and are named first.
_TELLING_WORDS = ("stack", "hopper", "lag", "item", "drop", "chest", "clear", "merge", "lithium")


def detect_server(layout: Layout, has_world: bool = True) -> DetectedServer:
    level = _read_compound(find(layout.world, "level.dat"), "Data")
    software = read_software(layout, level)
    jars = jars_in(find(layout.root, "plugins" if software.is_bukkit else "mods"))
    release, modelled = None, list[str]()
    if not (software.name or jars) and _stacker_folders(layout):
        software = Software("Paper", software.version)
    if software.is_bukkit:
        # A copy of the settings alone has the plugins' folders, and none of their files.
        jars = jars or dict.fromkeys(_stacker_folders(layout), "")
        found = Findings("paper" if software.is_paper else "spigot")
        bukkit.read_spigot(found, layout, software)
        if software.is_paper:
            bukkit.read_paper(found, layout, software)
        modelled = _read_stackers(found, layout, jars)
    else:
        modelled = [name for name in jars if mods.squeezed(name).startswith(mods.MOD)]
        file, game_rules = _read_game_rules(layout, level)
        found = Findings("vanilla")
        # A copy of the settings alone has the mod's own file, and no mods.
        has_defaults = not jars and find(layout.root, *mods.DEFAULTS_FILE.split("/")).is_file()
        if modelled or has_defaults or mods.own_game_rules(game_rules):
            found = Findings("item_clumps")
            release = mods.release_in(jars[modelled[0]]) if modelled else None
            defaults = mods.read_defaults(layout.root)
            mods.read_mod(found, release, game_rules, relative_name(file, layout.root), defaults)
            mods.note_stack_size_adjuster(found, jars)
    if others := [name for name in jars if name not in modelled]:
        found.cannot_honour(_describe_others(others, "plugins" if software.is_bukkit else "mods"))
    if not has_world:
        folder = relative_name(layout.world, layout.root)[:100]
        found.notes.append(f"there are no chunks in {folder}/, where the server keeps its world")
    return DetectedServer(
        found.server,
        software.version,
        software.name,
        found.rules,
        found.origins,
        tuple(jars),
        release,
        tuple(found.notes),
        has_world,
    )


def _read_stackers(found: Findings, layout: Layout, installed: Collection[str]) -> list[str]:
    """Returns those that were read. Of two that both stack items, only the first is."""
    read = []
    for plugin, read_plugin in _STACKERS.items():
        names = [name for name in installed if re.match(rf"{plugin}(\W|_|$)", name, re.IGNORECASE)]
        read += names
        if names and read_plugin(found, layout):
            break
    return read


def _stacker_folders(layout: Layout) -> list[str]:
    return [one for one in _STACKERS if find(layout.root, "plugins", one, "config.yml").is_file()]


def _read_game_rules(layout: Layout, level: Compound) -> tuple[Path, Compound]:
    """Since 26.1 they have a file of their own."""
    for folder in (layout.dimension_folder, layout.world):
        if (file := find(folder, "data", "minecraft", "game_rules.dat")).is_file():
            return file, _read_compound(file, "data")
    rules = level.get("game_rules", level.get("GameRules"))
    return find(layout.world, "level.dat"), rules if isinstance(rules, dict) else {}


def _read_compound(file: Path, key: str) -> Compound:
    with suppress(InputError):  # the save's own notes tell of damaged level data
        if file.is_file() and isinstance(data := binary.read_file(file).get(key), dict):
            return data
    return {}


def _describe_others(names: list[str], kind: str) -> str:
    names = sorted(names, key=lambda name: not any(one in name.lower() for one in _TELLING_WORDS))
    more = f" and {len(names) - _NAMED_MAX:,} more" if len(names) > _NAMED_MAX else ""
    return f"whatever these {kind} do to items and hoppers: {', '.join(names[:_NAMED_MAX])}{more}"
