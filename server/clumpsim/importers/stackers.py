"""What item stackers leave on a saved item entity: its true count, or only its label."""

import re
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from clumpsim.core.limits import COUNT_MAX
from clumpsim.nbt.values import Compound

_PLUGIN_DATA = "BukkitValues"
_ROSE_KEY = "rosestacker:stacked_item_data"
# A Java object stream with one block of 8 bytes: the version 1, and then the amount.
_ROSE_HEADER = bytes.fromhex("aced0005 7708 00000001")
_ROSE_DATA = struct.Struct(f">{len(_ROSE_HEADER)}si")
_WILD_KEY = "wildstacker:stackamount"
_WILD_TAG = re.compile(r"(ws:stack-amount)=(.*)")
_COUNT_KEY = re.compile("count|amount|stack", re.IGNORECASE)
_LABEL_COUNT = re.compile(r"(?<![A-Za-z])x(\d{1,10})\b")


def read_amount(entity: Compound) -> tuple[int | None, list[str]]:
    """The count that RoseStacker or WildStacker keeps, and the keys of any others beside it."""
    amount, unread = None, []
    for key, value in _amounts(entity):
        if value is not None and 0 < value <= COUNT_MAX and amount in (None, value):
            amount = value
        else:
            unread.append(key)
    return amount, unread


def read_label_count(entity: Compound) -> int | None:
    """The number in a label such as `Bone x450`, which may be plain text, JSON or NBT."""
    counts = _LABEL_COUNT.findall("".join(_texts(entity.get("CustomName"))))
    return int(counts[-1]) if counts else None


def _amounts(entity: Compound) -> Iterator[tuple[str, int | None]]:
    """Each key that may hold a count, with that count if its format is known."""
    for key, value in entity.items():
        if isinstance(value, dict):
            if key != "Item":
                yield from _nested_amounts(value, key == _PLUGIN_DATA)
        elif _COUNT_KEY.search(key):
            yield key, None
    for tag in entity.get("Tags", ()):
        if match := _WILD_TAG.fullmatch(str(tag)):
            yield match[1], int(match[2]) if match[2].isdecimal() else None


def _nested_amounts(data: Compound, of_plugins: bool) -> Iterator[tuple[str, int | None]]:
    for key, value in data.items():
        if of_plugins and key == _ROSE_KEY:
            yield key, _read_rose(value)
        elif of_plugins and key == _WILD_KEY:
            yield key, int(value) if isinstance(value, int) else None
        elif key in ("count", "Count") and "id" in data:
            continue  # another stack, whose items are counted as unread
        elif _COUNT_KEY.search(key):
            yield key, None
        elif isinstance(value, dict):
            yield from _nested_amounts(value, False)


def _read_rose(value: Any) -> int | None:
    if not isinstance(value, np.ndarray) or value.nbytes != _ROSE_DATA.size:
        return None
    header, amount = _ROSE_DATA.unpack(value.tobytes())
    return int(amount) if header == _ROSE_HEADER else None


def _texts(component: Any) -> Iterator[str]:
    if isinstance(component, str):
        # A part that starts with the count must not run into the item's name before it.
        yield f" {component}" if component.startswith("x") else component
    elif isinstance(component, dict):
        yield from _texts([component.get(key) for key in ("text", "with", "extra")])
    elif isinstance(component, list):
        for part in component:
            yield from _texts(part)
