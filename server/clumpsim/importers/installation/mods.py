"""The Item Clumps mod: its release, its game rules, and their defaults."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.importers.anvil.folders import find
from clumpsim.importers.installation.config_files import read_text
from clumpsim.importers.installation.detected import MOD_RULES, Origin
from clumpsim.importers.installation.findings import Findings
from clumpsim.rules import NAMESPACE, RULES, spell

MOD = "itemclumps"
DEFAULTS_FILE = "config/item-clumps.json"

_GAME_RULES = sorted(MOD_RULES - {"merge_height", "partial_merge_timers"})
_BATCH_RULES = ("batch_hopper_siphoning", "hopper_batch_size", "batch_siphon_min_threshold")
# A file's name may also hold the game's version, whose numbers are higher.
_RELEASE = re.compile(r"(?<![\d.])\d\.\d\.\d{1,3}(?!\d)")


def squeezed(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def release_in(file_name: str) -> str | None:
    return match[0] if (match := _RELEASE.search(file_name)) else None


def own_game_rules(game_rules: Mapping[str, Any]) -> dict[str, str]:
    """For each of the mod's rules that a save has, the name under which it stands there."""
    names = {MOD + squeezed(rule): rule for rule in _GAME_RULES}
    return {names[squeezed(key)]: key for key in game_rules if squeezed(key) in names}


def read_defaults(root: Path) -> dict[str, Any]:
    """What the mod gives the game rules that a save does not have yet."""
    try:
        written = json.loads(read_text(find(root, *DEFAULTS_FILE.split("/")), root).strip() or "{}")
    except json.JSONDecodeError as error:
        cause = "this is not valid JSON; check its commas and quotes"
        raise InputError(f"{DEFAULTS_FILE}:{error.lineno}: {cause}") from None
    except (RecursionError, ValueError):
        written = None
    if not isinstance(written, dict):
        raise InputError(f'{DEFAULTS_FILE}: it must hold keys, as in {{"mergeRadius": 1}}')
    return {rule: written[key] for rule in _GAME_RULES if (key := _json_key(rule)) in written}


def note_stack_size_adjuster(found: Findings, installed: Iterable[str]) -> None:
    if any(squeezed(name).startswith("stacksizeadjuster") for name in installed):
        del found.origins["max_clump_size"]
        found.cannot_honour(
            "beside Stack Size Adjuster, Item Clumps has no max_clump_size and fills a clump to "
            "that mod's stack size; set max_clump_size to it"
        )


def read_mod(
    found: Findings,
    release: str | None,
    game_rules: Mapping[str, Any],
    file: str,
    defaults: Mapping[str, Any],
) -> None:
    numbers = tuple(map(int, release.split("."))) if release else None
    saved = own_game_rules(game_rules)
    for name in _GAME_RULES:
        if name in saved:
            place = f"{file}: the game rule {NAMESPACE}{name}"
            text = _read_value(found, name, game_rules[saved[name]], place)
            found.origins[name] = Origin(file, (saved[name],), text)
        elif name in defaults:
            text = _read_value(found, name, defaults[name], f"{DEFAULTS_FILE}: {_json_key(name)}")
            found.origins[name] = Origin(file, (NAMESPACE + name,), text)
        elif name not in _BATCH_RULES or (numbers and numbers >= (1, 4, 0)):
            found.origins[name] = Origin(file, (NAMESPACE + name,))
    if numbers is None:
        found.notes.append("no file shows the release of Item Clumps, so the newest is assumed")
        return
    if numbers < (1, 0, 2):
        found.cannot_honour(f"Item Clumps {release} keeps its counts otherwise; it runs as 1.0.2")
    if numbers < (1, 0, 21):
        found.rules["partial_merge_timers"] = False
    if numbers < (1, 0, 26):
        found.rules["merge_height"] = 0.0


def _json_key(rule: str) -> str:
    return re.sub("_(.)", lambda letter: letter[1].upper(), rule)


def _read_value(found: Findings, name: str, saved: Any, place: str) -> str:
    """Returns it as a command would write it. Older saves keep text, and newer ones numbers."""
    text = str(saved).strip().lower().removesuffix(".0")
    if isinstance(saved, int):
        text = str(int(saved))
    if RULES[name].type == "bool" and text in ("true", "false", "0", "1"):
        found.rules[name] = text in ("true", "1")
        text = spell(found.rules[name])
    elif RULES[name].type != "bool" and re.fullmatch(r"-?\d{1,10}", text):
        found.rules[name] = found.in_range(name, int(text), place)
    else:
        raise InputError(f"{place} must be {RULES[name].accepts}")
    return text
