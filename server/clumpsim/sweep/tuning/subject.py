"""The server that is advised: what it runs with today, and what its admin can set."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clumpsim.importers.installation.detected import DetectedServer, Origin
from clumpsim.rules import NAMESPACE, RULES, Rules, Value
from clumpsim.servers import SERVERS, clumping, item_clumps

MOD = item_clumps.SERVER.name
SERVERS_OF_THE_MOD = (clumping.VANILLA.name, MOD)  # it has the mod, or could get it


def _in_file(file: str, section: str, paths: Mapping[str, str]) -> dict[str, Origin]:
    return {name: Origin(file, (*(section + path).split("."),)) for name, path in paths.items()}


_SPIGOT = _in_file(
    "spigot.yml",
    "world-settings.default.",
    {
        "merge_radius": "merge-radius.item",
        "despawn_ticks": "item-despawn-rate",
        "hopper_transfer": "ticks-per.hopper-transfer",
        "hopper_check": "ticks-per.hopper-check",
        "hopper_amount": "hopper-amount",
    },
)
_PAPER = _SPIGOT | _in_file(
    "config/paper-world-defaults.yml",
    "",
    {
        "merge_horizontally_only": "entities.behavior.only-merge-items-horizontally",
        "merge_through_walls": "fixes.fix-items-merging-through-walls",
        "hopper_cooldown_when_full": "hopper.cooldown-when-full",
    },
)
_UNDER_A_PLUGIN = _PAPER | {"server_merge_radius": _SPIGOT["merge_radius"]}
_GAME_RULES = ("enable_clumping", "merge_radius", "max_clump_size")
# Where the rules stand on a server whose files we do not have.
_USUAL_KEYS = {
    "spigot": _SPIGOT,
    "paper": _PAPER,
    "rosestacker": _UNDER_A_PLUGIN
    | _in_file(
        "plugins/RoseStacker/config.yml",
        "global-item-settings.",
        {"merge_radius": "merge-radius", "max_clump_size": "max-stack-size"},
    ),
    "wildstacker": _UNDER_A_PLUGIN
    | _in_file("plugins/WildStacker/config.yml", "items.", {"merge_radius": "merge-radius.all"}),
    MOD: {name: Origin("level.dat", (NAMESPACE + name,)) for name in _GAME_RULES},
}


@dataclass(frozen=True)
class Subject:
    name: str  # of the source
    files: DetectedServer | None  # what the source shows, whichever server is asked for
    named: Mapping[str, Value] = field(default_factory=dict)  # the rules that beat the files
    only_keys: frozenset[str] | None = None  # for a world that shares its other keys

    def rules_with(self, changes: Mapping[str, Value]) -> dict[str, Value]:
        named = {**self.named, **changes}
        return self.files.rules_under({"server": self.files.name, **named}) if self.files else named

    @property
    def today(self) -> Rules:
        return Rules(self.rules_with({}))

    @property
    def server(self) -> str:
        return str(self.today["server"])

    @property
    def own_files(self) -> DetectedServer | None:
        return self.files if self.files and self.files.name == self.server else None

    @property
    def advised_server(self) -> str:
        """The plain game has nothing to set, so for it the question is what the mod would do."""
        return MOD if self.server == clumping.VANILLA.name else self.server

    @property
    def keys(self) -> dict[str, Origin]:
        """The rules that one line can set, and where."""
        files = self.own_files
        keys = files.origins if files and files.origins else _USUAL_KEYS[self.advised_server]
        names = keys.keys() if self.only_keys is None else self.only_keys
        return {name: keys[name] for name in keys if name in names and RULES[name].type != "table"}

    @property
    def title(self) -> str:
        files, title = self.own_files, SERVERS[self.server].title
        if files is None:
            return title
        if files.mod_release:
            title = f"Item Clumps {files.mod_release}"
        software = " ".join(filter(None, (files.software, files.version)))
        if not files.software:
            return f"{title}, on Minecraft {files.version}" if files.version else title
        if self.server == "spigot":
            return software
        return title.replace("Paper", software) if "Paper" in title else f"{title}, on {software}"

    @property
    def notes(self) -> list[str]:
        """What is assumed of its files, and what was read and cannot be honoured."""
        return list(self.files.notes_under(self.named)) if self.files else []
