"""The settings of Spigot and Paper for one world."""

from collections.abc import Sequence
from math import inf
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.gamedata.items import item_id
from clumpsim.importers.anvil.folders import find
from clumpsim.importers.installation.config_files import (
    ConfigEntry,
    first_set,
    read_yaml,
    relative_name,
)
from clumpsim.importers.installation.findings import Findings
from clumpsim.importers.installation.layout import Layout
from clumpsim.importers.installation.software import Software
from clumpsim.rules import RULES

_SPIGOT_KEYS = {
    "merge_radius": "merge-radius.item",
    "despawn_ticks": "item-despawn-rate",
    "hopper_transfer": "ticks-per.hopper-transfer",
    "hopper_check": "ticks-per.hopper-check",
    "hopper_amount": "hopper-amount",
}
# Each as it is since 1.19, and as it was in paper.yml.
_THROUGH_WALLS = ("fixes.fix-items-merging-through-walls", "fix-items-merging-through-walls")
_DESPAWN_RATES = ("entities.spawning.alt-item-despawn-rate", "alt-item-despawn-rate")
_REDSTONE = ("misc.redstone-implementation", "redstone-implementation")
_OTHER_REDSTONE = ("eigencraft", "alternate_current")
_OLD_RADIUS = 2.5  # the default before 1.21
_ACTIVATION_RANGE = 16
# Values of `config-version` in paper.yml. The key for walls came late in 1.16.5, which has 20.
_FIRST_WITH_COOLDOWN, _ALWAYS_WITH_WALLS = 13, 21


def read_spigot(found: Findings, layout: Layout, software: Software) -> None:
    sections = _world_sections(read_yaml(layout.root, "spigot.yml"), layout)
    if software.is_before(1, 21) or _has_old_paper_yml(layout):
        found.rules["merge_radius"] = _OLD_RADIUS
    for name, path in _SPIGOT_KEYS.items():
        found.read(name, _look_up(sections, path))
    if not find(layout.root, "spigot.yml").is_file():
        found.notes.append(
            "there is no spigot.yml, so its defaults are assumed; give the server's whole folder"
        )
    entry = _look_up(sections, "entity-activation-range.misc")
    if (blocks := entry.number() if entry else _ACTIVATION_RANGE) > 0:
        found.cannot_honour(
            f"entity-activation-range.misc is {blocks:g} in spigot.yml; the run assumes a player "
            "that near, without whom items may tick only one time in four"
        )


def read_paper(found: Findings, layout: Layout, software: Software) -> None:
    is_old = _has_old_paper_yml(layout) or (software.is_before(1, 19) and not _has_defaults(layout))
    top = read_yaml(layout.root, "paper.yml") if is_old else ConfigEntry("")
    sections = _world_sections(top, layout) if is_old else _paper_sections(layout)
    stated = top.at("config-version")
    config_version = float(stated.text()) if stated and stated.text().isdecimal() else inf
    _read_hoppers(found, sections, config_version)
    horizontally = _look_up(sections, "entities.behavior.only-merge-items-horizontally")
    if horizontally or not (is_old or software.is_before(1, 20)):
        found.read("merge_horizontally_only", horizontally)
    walls = _look_up(sections, _THROUGH_WALLS[is_old])
    if walls or not (config_version < _ALWAYS_WITH_WALLS or software.is_before(1, 17)):
        found.origins["merge_through_walls"] = walls.origin
    if walls:
        found.rules["merge_through_walls"] = not walls.flag()
    _read_despawn_rates(found, [one.at(*_DESPAWN_RATES[is_old].split(".")) for one in sections])
    _note_other_redstone(found, sections, is_old)
    if is_old or software.is_before(1, 21, 5):
        found.rules["merge_survivor"] = "seeker"
    elif software.version is None:
        found.notes.append(
            "no file shows Paper's version, so it is taken as 1.21.5 or later, where the larger "
            "of two items survives a merge"
        )


def _world_sections(top: ConfigEntry, layout: Layout) -> list[ConfigEntry]:
    return [top.at("world-settings", name) for name in (*layout.world_names, "default")]


def _has_defaults(layout: Layout) -> bool:
    return find(layout.root, "config", "paper-world-defaults.yml").is_file()


def _has_old_paper_yml(layout: Layout) -> bool:
    """Which shows a version before 1.19."""
    return find(layout.root, "paper.yml").is_file() and not _has_defaults(layout)


def _paper_sections(layout: Layout) -> list[ConfigEntry]:
    root = layout.root
    files = [Path(relative_name(folder, root), "paper-world.yml") for folder in layout.own_folders]
    files.append(Path("config", "paper-world-defaults.yml"))
    return [read_yaml(root, *file.parts, reads_quoted=True) for file in files]


def _look_up(sections: Sequence[ConfigEntry], path: str) -> ConfigEntry:
    return first_set([section.at(*path.split(".")) for section in sections])


def _read_hoppers(found: Findings, sections: Sequence[ConfigEntry], config_version: float) -> None:
    cooldown = _look_up(sections, "hopper.cooldown-when-full")
    if cooldown or config_version >= _FIRST_WITH_COOLDOWN:
        found.read("hopper_cooldown_when_full", cooldown)
    else:
        found.rules["hopper_cooldown_when_full"] = False
    if (checks := _look_up(sections, "use-hopper-check")) and not checks.flag():
        found.rules.pop("hopper_check", None)  # 1.8 then ignores it in spigot.yml
        del found.origins["hopper_check"]
    if (blind := _look_up(sections, "hopper.ignore-occluding-blocks")) and blind.flag():
        found.cannot_honour(
            f"{blind.place} is true; here a hopper also finds a minecart inside a full block"
        )


def _read_despawn_rates(found: Findings, sections: Sequence[ConfigEntry]) -> None:
    name, enabled = "despawn_ticks_by_item", _look_up(sections, "enabled")
    found.origins[name] = _look_up(sections, "items").origin
    if not (enabled and enabled.flag()):
        return
    table, unknown = {}, []
    for section in reversed(sections):  # a world's items are added to the defaults
        for key, entry in section.at("items").children():
            try:
                item = item_id(key)
            except InputError:
                unknown.append(f"{entry.file}:{entry.line}")
                continue
            if entry:
                table[item] = found.in_range(name, entry.number(), entry.place)
    found.rules[name] = RULES[name].check(table)
    if unknown:
        found.cannot_honour(f"the despawn rate of an unknown item, at {', '.join(unknown[:10])}")


def _note_other_redstone(found: Findings, sections: Sequence[ConfigEntry], is_old: bool) -> None:
    entry, verb = _look_up(sections, _REDSTONE[is_old]), "is"
    kind = entry.text().lower().replace("-", "_") if entry else "vanilla"
    if not entry and (entry := _look_up(sections, "use-faster-eigencraft-redstone")):
        kind, verb = "eigencraft" if entry.flag() else kind, "selects"
    if kind != "vanilla":
        value = kind.upper() if kind in _OTHER_REDSTONE else "not VANILLA"
        found.cannot_honour(
            f"{entry.place} {verb} {value}; dust updates in the game's own order here"
        )
