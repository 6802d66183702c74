"""Whether merging can help a source at all, by the share of its entities that it would remove."""

from collections import Counter
from typing import Any

from clumpsim.core.text import counted
from clumpsim.importers.falling_blocks import FALLING_TYPE
from clumpsim.importers.omissions import commonest_first, describe_counts
from clumpsim.importers.reading import SourceContents

# Merging counts as a help if it can remove both so many entities and this share of them all.
REMOVED_MIN, SHARE_MIN = 100, 0.2

_KINDS_NAMED = 3


def judge(contents: SourceContents, items_left: int) -> dict[str, Any]:
    """`items_left` is how many item entities the widest radius would leave."""
    others, items = _count_others(contents), contents.loaded.item_entities
    total, removed = items + others.total(), items - items_left
    can_help = removed >= max(REMOVED_MIN, SHARE_MIN * total)
    text = "it holds no entities" if contents.server.has_world else "there is no world to judge"
    if total:
        share = f"{items:,} of {counted(total, 'entity', 'entities')}"
        are_items = "is an item" if 1 in (items, total) else "are items"
        text = f"{share} {are_items} ({items / total:.0%}). "
        text += _describe_gain(removed, total, can_help)
    if others and not can_help:
        text += f" The others: {describe_counts(commonest_first(others), _KINDS_NAMED)}."
    return {
        "entities": total,
        "item_entities": items,
        "removable": removed,
        "can_help": can_help,
        "text": text,
    }


def _describe_gain(removed: int, total: int, can_help: bool) -> str:
    if not removed:
        return "Merging would remove none."
    gain = f"it would remove up to {removed:,}, or {removed / total:.0%} of all entities."
    return f"Merging can help: {gain}" if can_help else f"Merging cannot help much: {gain}"


def _count_others(contents: SourceContents) -> Counter[str]:
    others = contents.loaded.minecart_counts()
    others.update(frame.type for frame in contents.frames)
    others[FALLING_TYPE] += len(contents.loaded.falling) + contents.loaded.tallies.falling
    for (heading, name), count in contents.loaded.left_out.items():
        if heading in ("entities", "riders"):
            others[name] += count
    return +others
