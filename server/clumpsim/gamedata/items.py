"""Item ids, and the kinds that decide which items merge."""

import re
from dataclasses import dataclass, replace

from clumpsim.core.errors import InputError, suggestion
from clumpsim.gamedata import current_name, tables

MODDED_STACK_SIZE = 64
_IDENTIFIER = re.compile(r"[a-z0-9_.-]+:[a-z0-9_./-]+")


@dataclass(frozen=True, slots=True)
class Kind:
    """Everything that two items must share to merge."""

    item: str
    components: str = ""  # canonical SNBT, so that equal components are equal text
    target: str | None = None
    stack_size: int = MODDED_STACK_SIZE

    @classmethod
    def of(
        cls,
        item: str,
        components: str = "",
        target: str | None = None,
        stack_size: int | None = None,
    ) -> "Kind":
        """A checked kind. `stack_size` is the `max_stack_size` component, if there is one."""
        name = item_id(item)
        return cls(name, components, target, stack_size or _facts(name)[1])

    @property
    def untargeted(self) -> "Kind":
        """The kind as it lies in a slot."""
        return replace(self, target=None)

    @property
    def display_name(self) -> str:
        return _facts(self.item)[0]

    @property
    def fireproof(self) -> bool:
        return (
            self.item.startswith("minecraft:netherite_") and not self.item.endswith("_template")
        ) or self.item == "minecraft:ancient_debris"


def item_id(name: str) -> str:
    """The full id of an item of the game or of a mod."""
    full = current_name(name)
    if not _IDENTIFIER.fullmatch(full):
        raise InputError(
            f"{name!r} is not a valid item id: use letters, digits and _, as in oak_log"
        )
    bare = full.removeprefix("minecraft:")
    if bare == "air":
        raise InputError("air cannot be an item")
    if bare != full and bare not in tables()["items"]:
        raise InputError(f"unknown item {name}{suggestion(bare, tables()['items'])}")
    return full


def describe_modded(item: str) -> str | None:
    """A note on an id outside `minecraft:`, which may as well be a typing mistake."""
    namespace, _, path = item.partition(":")
    if namespace == "minecraft":
        return None
    hint = f"; the game's own is minecraft:{path}" if path in tables()["items"] else ""
    return f"{item[:100]} is taken as a mod's item{hint}"


def _facts(item: str) -> tuple[str, int]:
    known = tables()["items"].get(item.removeprefix("minecraft:"))
    if known is None:
        return item.partition(":")[2].replace("_", " ").title(), MODDED_STACK_SIZE
    return known[0], known[1]
