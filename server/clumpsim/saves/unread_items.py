"""Counting the item stacks in data that is not loaded, whatever key they lie under."""

from collections.abc import Collection
from typing import Any

from clumpsim.saves import nbt

# The game may leave out a count of 1, so under these keys an id alone makes a stack.
_STACK_KEYS = {"item", "items", "recorditem", "book", "inventory"}
# These describe what may be traded, spawned or shown, so they hold no items that exist.
_TEMPLATE_KEYS = {
    *("Offers", "SpawnData", "SpawnPotentials", "spawn_data", "normal_config", "ominous_config"),
    *("config", "shared_data", "attributes", "Attributes"),
}


def count_items(data: nbt.Compound, read: Collection[str] = ()) -> int:
    """The items under all keys but those that were `read`. A full shulker box counts as one."""
    return sum(
        _count(value, key.lower() in _STACK_KEYS)
        for key, value in data.items()
        if isinstance(value, dict | list) and key not in read and key not in _TEMPLATE_KEYS
    )


def _count(value: Any, holds_stacks: bool) -> int:
    if isinstance(value, list):
        return sum(_count(one, holds_stacks) for one in value if isinstance(one, dict | list))
    if not isinstance(value.get("id"), str):
        return count_items(value)
    count = value.get("count", value.get("Count", 1 if holds_stacks else None))
    if not isinstance(count, int):
        return count_items(value)
    return 0 if value["id"].removeprefix("minecraft:") == "air" else max(int(count), 0)
