"""An item entity's NBT keys, and the engine's name for each."""

import re
import struct
import uuid
from collections.abc import Mapping
from typing import Any

from clumpsim.core.limits import COUNT_MAX, SHORT_MAX, SHORT_MIN
from clumpsim.nbt import fields
from clumpsim.nbt.stacks import write_stack
from clumpsim.nbt.tags import Tag

# Each key's name in the engine, and a number's range.
NUMBERS = {
    "Age": ("age", SHORT_MIN, COUNT_MAX),
    "PickupDelay": ("pickup_delay", SHORT_MIN, SHORT_MAX),
    "Health": ("health", 1, SHORT_MAX),
    "Fire": ("fire", SHORT_MIN, SHORT_MAX),
}
FLAGS = {"NoGravity": "no_gravity", "Invulnerable": "invulnerable", "OnGround": "on_ground"}


def read_number(key: str, tag: Tag) -> int:
    _, low, high = NUMBERS[key]
    number = fields.integer(tag, key, low, high)
    return max(number, 0) if key == "Fire" else number  # the game's "not burning" is negative


def read_tags(tag: Tag) -> list[str]:
    return [fields.text(word, "a tag") for word in fields.elements(tag, "Tags")]


def read_owner(tag: Tag) -> str:
    """A player's name, or a UUID in its one usual spelling."""
    if tag.type == "string" and re.fullmatch(r"[A-Za-z0-9_]{1,16}", tag.value):
        return str(tag.value)
    try:
        if isinstance(tag.value, list):
            return str(uuid.UUID(bytes=struct.pack(">4i", *tag.plain())))
        return str(uuid.UUID(str(tag.value)))
    except (ValueError, struct.error):
        raise fields.mismatch(tag, "Owner", "a player's name or a UUID") from None


def write_entity(record: Mapping[str, Any]) -> Tag:
    """The NBT of one of the world's records. `summon` reads it back."""
    stack = write_stack(record["item"], record["components"], record["count"])
    data = {"Item": Tag("compound", stack)}
    for key in ("Pos", "Motion"):
        data[key] = Tag("list", [Tag("double", part) for part in record[key.lower()]])
    for key, (name, _, _) in NUMBERS.items():
        data[key] = Tag("short" if record[name] <= SHORT_MAX else "int", record[name])
    for key, name in FLAGS.items():
        data[key] = Tag("byte", int(record[name]))
    if record["target"] is not None:
        data["Owner"] = Tag("string", record["target"])
    if record["tags"]:
        data["Tags"] = Tag("list", [Tag("string", word) for word in sorted(record["tags"])])
    return Tag("compound", data)
