"""The settings of RoseStacker and WildStacker, read after those of the server that they run on."""

from collections.abc import Iterable, Iterator

from clumpsim.core.limits import COUNT_MAX
from clumpsim.gamedata import current_name
from clumpsim.importers.installation.config_files import ConfigEntry, read_yaml
from clumpsim.importers.installation.findings import Findings
from clumpsim.importers.installation.layout import Layout
from clumpsim.importers.palettes import is_known_item
from clumpsim.rules import RULES, Value

_CAPS, _RADII = "max_clump_size_by_item", "merge_radius_by_item"
_LEFT_TO_SERVER = 0  # as a cap
_ALL = "all"  # items, to WildStacker, in any letter case
_ROSE_KEYS = {
    "merge_radius": "merge-radius",
    "max_clump_size": "max-stack-size",
    "stack_on_spawn": "instant-stack",
    "merge_resets_age": "reset-despawn-timer-on-merge",
}


def read_rosestacker(found: Findings, layout: Layout) -> bool:
    """Whether it stacks items in this world."""
    top = read_yaml(layout.root, "plugins", "RoseStacker", "config.yml")
    items = top.at("global-item-settings")
    if not _is_on(items.at("stacking-enabled")) or _lists_world(top, layout):
        return False
    _take_over(found, "rosestacker")
    for name, key in _ROSE_KEYS.items():
        found.read(name, items.at(key))
    found.read("stack_interval", top.at("item-stack-frequency"))
    if _is_on(items.at("merge-into-newest"), default=False):
        found.rules["merge_survivor"] = "newer"
    caps: dict[str, Value] = {}
    by_item = read_yaml(layout.root, "plugins", "RoseStacker", "item_settings.yml")
    for item, section in _by_item(by_item.children()):
        own = dict(section.children())
        if "enabled" in own and not _is_on(own["enabled"]):
            caps[item] = _LEFT_TO_SERVER
        elif (cap := own.get("max-stack-size")) and cap.number() != -1:
            caps[item] = found.in_range(_CAPS, cap.number(), cap.place)
    _set_table(found, _CAPS, caps, by_item)
    return True


def read_wildstacker(found: Findings, layout: Layout) -> bool:
    """Whether it stacks items in this world."""
    top = read_yaml(layout.root, "plugins", "WildStacker", "config.yml")
    items, task = top.at("items"), top.at("kill-task")
    kills_items = any(_is_on(task.at(key)) for key in ("stacked-items", "unstacked-items"))
    if (interval := task.at("interval")) and interval.number() > 0 and kills_items:
        found.cannot_honour(f"{interval.place} is above 0, so the plugin may remove items")
    if not _is_on(items.at("enabled")) or _lists_world(items, layout):
        return False
    _take_over(found, "wildstacker")
    radius = items.at("merge-radius")
    if radius.is_section or not radius:
        found.read("merge_radius", _for_all(radius))
    else:  # older releases have one number here
        found.read("merge_radius", radius)
    if radius.is_section:
        found.rules.setdefault("merge_radius", 0)  # the plugin does not put `all` back
    radii = {
        item: found.in_range(_RADII, entry.number(), entry.place)
        for item, entry in _by_item(radius.children())
    }
    _set_table(found, _RADII, radii, radius)
    _read_wild_limits(found, items)
    found.read("stack_interval", items.at("stack-interval"))
    if (limit := items.at("chunk-limit")) and limit.number() > 0:
        found.cannot_honour(f"{limit.place} is {limit.number():g}")
    if _is_on(delay := items.at("max-pickup-delay"), default=False):
        found.cannot_honour(f"{delay.place} is true")
    return True


def _read_wild_limits(found: Findings, items: ConfigEntry) -> None:
    def cap(entry: ConfigEntry) -> int:
        return min(int(entry.number()), COUNT_MAX) if entry and entry.number() >= 1 else COUNT_MAX

    def listed(key: str) -> list[str]:
        return [item for item, _ in _by_item((name, items) for name in items.at(key).texts())]

    def lists_all(key: str) -> bool:
        return _ALL in map(str.lower, items.at(key).texts())

    limits = items.at("limits")
    usual = cap(_for_all(limits))
    caps: dict[str, Value] = {item: cap(entry) for item, entry in _by_item(limits.children())}
    if lists_all("blacklist"):
        caps, usual = {}, _LEFT_TO_SERVER
    elif (whitelist := listed("whitelist")) and not lists_all("whitelist"):
        caps, usual = {item: caps.get(item, usual) for item in whitelist}, _LEFT_TO_SERVER
    else:
        found.origins["max_clump_size"] = _for_all(limits).origin
    found.rules["max_clump_size"] = usual
    _set_table(found, _CAPS, caps | dict.fromkeys(listed("blacklist"), _LEFT_TO_SERVER), limits)


def _for_all(section: ConfigEntry) -> ConfigEntry:
    entries = {key.lower(): entry for key, entry in section.children()}
    return entries.get(_ALL, section.at(_ALL))


def _take_over(found: Findings, plugin: str) -> None:
    """From here on, the radius and the survivor are the plugin's."""
    if found.server == "spigot":
        found.rules["hopper_cooldown_when_full"] = False
    if found.rules.pop("merge_survivor", None) or found.server == "spigot":
        found.cannot_honour(
            "where this server merges items by itself, the one whose turn it is survives; beside "
            "a plugin, the larger does here"
        )
    if "merge_radius" in found.rules:
        found.rules["server_merge_radius"] = found.rules.pop("merge_radius")
    found.origins["server_merge_radius"] = found.origins.pop("merge_radius")
    found.server = plugin


def _set_table(found: Findings, name: str, table: dict[str, Value], section: ConfigEntry) -> None:
    found.origins[name] = section.origin
    if table:
        found.rules[name] = RULES[name].check(table)


def _by_item(entries: Iterable[tuple[str, ConfigEntry]]) -> Iterator[tuple[str, ConfigEntry]]:
    """Like the plugins, it passes over other names, such as their own EXAMPLE_ITEM."""
    for name, entry in entries:
        item = current_name(name)
        if entry and is_known_item(item) and item != "minecraft:air":
            yield item, entry


def _is_on(entry: ConfigEntry, default: bool = True) -> bool:
    return entry.flag() if entry else default


def _lists_world(section: ConfigEntry, layout: Layout) -> bool:
    return layout.world_names[0] in section.at("disabled-worlds").texts()
