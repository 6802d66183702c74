"""Counting the item stacks in data that is not loaded, whatever key they lie under."""

from collections.abc import Collection
from typing import Any

from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.nbt.values import Compound

# The game may leave out a count of 1, so under these keys an id alone makes a stack.
_STACK_KEYS = {"item", "items", "recorditem", "book", "inventory"}
# These describe what may be traded, spawned or shown, so they hold no items that exist.
_TEMPLATE_KEYS = {
    *("Offers", "SpawnData", "SpawnPotentials", "spawn_data", "normal_config", "ominous_config"),
    *("config", "shared_data", "attributes", "Attributes"),
}


def add_unread(loaded: LoadedChunks, owner: str, data: Compound, read: Collection[str]) -> None:
    """Counts the items under each key of `data` that was not `read`."""
    for key, value in data.items():
        if key in read or not isinstance(value, dict | list):
            continue
        if held := count_items({key: value}):
            loaded.left_out["unknown_keys", f"{key} of {owner.removeprefix('minecraft:')}"] += held


def count_items(data: Compound, read: Collection[str] = ()) -> int:
    """The items under all keys but those that were `read`. A full shulker box counts as one."""
    total = 0
    pending: list[tuple[str, Any]] = [(key, data[key]) for key in data if key not in read]
    while pending:  # not recursive, as NBT may be nested deeper than Python's stack allows
        key, value = pending.pop()
        if key in _TEMPLATE_KEYS:
            continue
        if isinstance(value, list):
            pending += [(key, element) for element in value]
        elif isinstance(value, dict):
            count = _stack_count(key, value)
            if count is None:
                pending += value.items()
            else:
                total += count
    return total


def _stack_count(key: str, data: Compound) -> int | None:
    """None if this compound is not an item stack."""
    count = data.get("count", data.get("Count", 1 if key.lower() in _STACK_KEYS else None))
    if not (isinstance(data.get("id"), str) and isinstance(count, int)):
        return None
    return 0 if data["id"].removeprefix("minecraft:") == "air" else max(int(count), 0)
