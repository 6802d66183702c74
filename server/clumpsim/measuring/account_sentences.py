"""An account in words."""

from collections import Counter
from collections.abc import Mapping, Sequence

from clumpsim.core.text import bare_id, counted, spell_place
from clumpsim.measuring.model import Account, Ending, FirstBackup, SortingFault, Timing, WentIn
from clumpsim.measuring.stock import PASSING_ITEMS

CONTAINERS_SHOWN, ITEMS_SHOWN, FAULTS_SHOWN = 10, 3, 10

_PLACES = {
    "minecarts": "in minecarts",
    "ground": "on the ground",
    "players": "with players",
    "consumed": "used up or placed by machines",
}
_LOSSES = {
    "despawned": "despawned",
    "lava": "lost to lava",
    "fire": "lost to fire",
    "cactus": "lost to cactus",
    "void": "lost in the void",
    "command": "killed by a command",
    "portal": "gone through a portal",
    "replaced": "lost with a container that was replaced",
}


def describe_account(account: Account) -> list[str]:
    """Nothing if no item has come or moved."""
    if not account["ended"] and not account["first_backup"]:
        return []
    ended = with_few_containers(account["ended"])
    width = max((len(f"{ending['items']:,}") for ending in ended), default=0)
    lines = describe_findings(account)
    for ending in ended:
        items = list_items(ending["by_item"])
        lines.append(f"  {ending['items']:{width},} {describe_ending(ending)}: {items}")
    return lines


def describe_findings(account: Account) -> list[str]:
    """All that comes before the list of places."""
    lines = describe_faults(account)
    if account["first_backup"]:
        lines.append(_describe_backup(account["first_backup"]))
    lines += [
        _describe_timing(*entry) for entry in account["timing"].items() if any(entry[1].values())
    ]
    lines.append(_describe_input(account["went_in"], account["lost"]))
    return lines


def describe_faults(account: Account) -> list[str]:
    """What the filters did wrong, or that they did nothing wrong."""
    faults = account["sorting_faults"]
    if not faults:
        filters = counted(account["filters"], "filter")
        return [f"Sorting: no fault at {filters}."] if account["filters"] else []
    more = len(faults) - FAULTS_SHOWN
    rest = [f"Sorting: {counted(more, 'more fault')}; --json lists them."] if more > 0 else []
    return [*map(_describe_fault, faults[:FAULTS_SHOWN]), *rest]


def _describe_fault(fault: SortingFault) -> str:
    items = f"{fault['items']:,} {bare_id(fault['item'])}"
    its_filter = f"filter for {bare_id(fault['filter_item'])} at {spell_place(fault['filter'])}"
    place = f"the {fault['block']} at {spell_place(fault['pos'])}"
    if fault["fault"] == "misrouted":
        return f"Misrouted: {items} reached {place}, behind the {its_filter}."
    if fault["fault"] == "passed_filter":
        return f"Overflow: {items} passed the {its_filter} and reached {place}."
    return f"Broken filter: the {its_filter} has lost {items}."


def _describe_backup(backup: FirstBackup) -> str:
    place = f"the {backup['block'] or 'ground'} at {spell_place(backup['pos'])}"
    if backup["refusing"]:
        return f"First to back up: {place}, which refused its feed in tick {backup['tick']:,}."
    return f"First to back up: {place}, between ticks {backup['after']:,} and {backup['tick']:,}."


def _describe_timing(colour: str, timing: Timing) -> str:
    text = f"The {colour} counter had its first item in tick {timing['first_arrival']:,}"
    if timing["typical_ticks"] is None:
        return f"{text}."
    ticks = counted(timing["typical_ticks"], "tick")
    return f"{text}; the median time from input is {ticks}, taken as first in, first out."


def _describe_input(went_in: WentIn, lost: int) -> str:
    parts = {
        "fed": went_in["fed"],
        "dropped": went_in["dropped"],
        "made by machines, broken blocks or commands": went_in["made"],
    }
    ways = ", ".join(f"{count:,} {way}" for way, count in parts.items() if count) or "none"
    return f"Items in: {ways}. Lost: {f'{lost:,}' if lost else 'none'}. Net change by place:"


def with_few_containers(ended: Sequence[Ending]) -> list[Ending]:
    """Those that items only pass through, and all but the first few, share one line."""
    containers = [ending for ending in ended if ending["place"] == "container"]
    large = sum(sum(map(abs, one["by_item"].values())) > PASSING_ITEMS for one in containers)
    others = containers[min(max(large, 1), CONTAINERS_SHOWN) :]
    if len(others) < 2:
        return list(ended)
    items, first = Counter[str](), ended.index(others[0])
    for ending in others:
        items.update(ending["by_item"])
    rest: Ending = {
        "place": "container",
        "containers": sum(ending.get("containers", 1) for ending in others),
        "items": items.total(),
        "by_item": {item: count for item, count in items.most_common() if count},
    }
    return [*ended[:first], rest, *ended[first + len(others) :]]


def describe_ending(ending: Ending) -> str:
    pos = spell_place(ending.get("pos", ()))
    if ending["place"] == "counter":
        return f"taken by the {ending['counter']} counter"
    if ending["place"] == "lost":
        return _LOSSES[ending["cause"]] + (f", the oldest at {pos}" if pos else "")
    if ending["place"] != "container":
        return _PLACES[ending["place"]] + (f", the largest clump at {pos}" if pos else "")
    if not pos:
        return f"in {counted(ending['containers'], 'other container')}"
    counter = f" ({ending['counter']} counter)" if "counter" in ending else ""
    return f"in the {ending['block']} at {pos}{counter}"


def list_items(by_item: Mapping[str, int]) -> str:
    if len(by_item) == 1:
        return bare_id(next(iter(by_item)))
    parts = [f"{count:,} {bare_id(item)}" for item, count in by_item.items()]
    if len(parts) > ITEMS_SHOWN + 1:
        parts[ITEMS_SHOWN:] = [f"and {len(parts) - ITEMS_SHOWN:,} other kinds"]
    return ", ".join(parts) or "no net change"
