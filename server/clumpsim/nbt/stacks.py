"""Item stacks, between their NBT and the engine's kinds."""

import re
from collections.abc import Iterable

from clumpsim.core.errors import InputError
from clumpsim.core.limits import COUNT_MAX
from clumpsim.gamedata import full_name
from clumpsim.gamedata.items import Kind, item_id
from clumpsim.nbt import fields, snbt
from clumpsim.nbt.tags import Tag, TextError

STACK_KEYS = ("id", "count", "components", "Count", "tag")
# Every component's name has a namespace, so this key of `Kind.components` clashes with none.
OLD_TAG = "tag"

_STACK_SIZE = "minecraft:max_stack_size"
_STACK_SIZE_MAX = 99
_COMPONENT = re.compile(r"[a-z0-9_.-]+:[a-z0-9_./-]+")


def named_components(components: Iterable[tuple[str, Tag]]) -> dict[str, Tag]:
    """Components under their full names. A leading ! removes one of the item's defaults."""
    named: dict[str, Tag] = {}
    for key, tag in components:
        name = full_name(key.removeprefix("!"))
        if not _COMPONENT.fullmatch(name):
            raise TextError(f"{key[:100]!r} is not a valid component name", tag.key_offset)
        if named.setdefault(f"!{name}" if key.startswith("!") else name, tag) != tag:
            raise TextError(f"{name} is given twice", tag.key_offset)
    return named


def item_kind(item: str, components: Iterable[tuple[str, Tag]], old_tag: Tag | None) -> Kind:
    named = named_components(components)
    if old_tag is not None and fields.entries(old_tag, OLD_TAG):
        named[OLD_TAG] = old_tag
    stack_size = 1 if f"!{_STACK_SIZE}" in named else None
    if _STACK_SIZE in named:
        stack_size = fields.integer(named[_STACK_SIZE], "max_stack_size", 1, _STACK_SIZE_MAX)
    return Kind.of(item, snbt.canonical_compound(named) if named else "", None, stack_size)


def read_item_id(tag: Tag) -> str:
    try:
        return item_id(fields.text(tag, "id"))
    except InputError as error:
        raise TextError(str(error), tag.offset) from None


def read_count(stack: dict[str, Tag]) -> int | None:
    counts = {
        fields.integer(stack[key], key, 1, COUNT_MAX) for key in ("count", "Count") if key in stack
    }
    if len(counts) > 1:
        raise TextError("count and Count differ; give one of them", stack["Count"].key_offset)
    return counts.pop() if counts else None


def read_stack(tag: Tag, what: str, other_keys: tuple[str, ...] = ()) -> tuple[Kind, int]:
    """The kind and count of `{id:"stone",count:3}`, in today's form or the one before 1.20.5."""
    stack = fields.entries(tag, what, STACK_KEYS + other_keys)
    if "id" not in stack:
        raise TextError(f'{what} needs an id, as in {{id:"stone"}}', tag.offset)
    components = fields.entries(stack["components"], "components") if "components" in stack else {}
    kind = item_kind(read_item_id(stack["id"]), components.items(), stack.get(OLD_TAG))
    return kind, read_count(stack) or 1


def write_stack(item: str, components: str, count: int) -> dict[str, Tag]:
    stack = {"id": Tag("string", item), "count": Tag("int", count)}
    named = snbt.read(components).value if components else {}
    if OLD_TAG in named:
        stack[OLD_TAG] = named.pop(OLD_TAG)
    if named:
        stack["components"] = Tag("compound", named)
    return stack
