"""The containers of a build that are set up to let only some items through."""

from dataclasses import dataclass

from clumpsim.core.geometry import DOWN, UP, Cell, beside
from clumpsim.gamedata import full_name
from clumpsim.gamedata.items import Kind
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.stacks import Stack
from clumpsim.nbt.text_components import name_of

_HOPPER_SLOTS = 5
_LISTED_MAX = 2  # of one item in a chest that lists what is to be sorted


@dataclass(frozen=True)
class ItemFilter:
    cell: Cell
    passed: list[Stack]  # none: its item is yet to be chosen
    fillers: list[Stack]

    def passes(self, item: str) -> bool:
        return any(kind.item == full_name(item) for kind, _ in self.passed)


def find_filters(paths: ItemPaths) -> dict[Cell, ItemFilter]:
    found = (
        _hopper_filter(paths, cell) if paths.lines.is_hopper(cell) else _chest_filter(paths, cell)
        for cell in paths.containers
    )
    return {one.cell: one for one in found if one}


def _hopper_filter(paths: ItemPaths, cell: Cell) -> ItemFilter | None:
    """Four slots are blocked, and the fifth takes one item. Its comparator unlocks the way out."""
    stacks = paths.stacks(cell)
    if len(stacks) >= _HOPPER_SLOTS - 1 and _is_blocked(stacks[-(_HOPPER_SLOTS - 1) :]):
        passed, fillers = stacks[: -(_HOPPER_SLOTS - 1)], stacks[-(_HOPPER_SLOTS - 1) :]
        if all(kind.stack_size > 1 for kind, _ in passed) and (passed or paths.is_read(cell)):
            return ItemFilter(cell, passed, fillers)
    elif not stacks and paths.is_open(cell) and beside(cell, UP) not in paths.box_places:
        is_wired = paths.lines.is_locked(beside(cell, DOWN)) and paths.is_read(cell)
        return ItemFilter(cell, [], []) if is_wired else None
    return None


def _is_blocked(stacks: list[Stack]) -> bool:
    """Unlike a supply, fillers are a few to a slot, or tools."""
    return all(count < kind.stack_size or _is_tool(kind) or name_of(kind) for kind, count in stacks)


def _is_tool(kind: Kind) -> bool:
    return kind.stack_size == 1 and not kind.item.endswith(("shulker_box", "minecart", "bucket"))


def _chest_filter(paths: ItemPaths, cell: Cell) -> ItemFilter | None:
    """A multi-item sorter's chest has a few of each item, and fillers, for a comparator to read."""
    if not paths.name(cell).endswith(("chest", "barrel")) or paths.whole(cell) != cell:
        return None
    halves, stacks = paths.lines.halves(cell), paths.stacks(cell)
    fillers = [(kind, count) for kind, count in stacks if _is_tool(kind) or name_of(kind)]
    passed = [stack for stack in stacks if stack not in fillers]
    is_list = all(count <= _LISTED_MAX < kind.stack_size for kind, count in passed)
    if passed and is_list and (fillers or len(passed) > 1) and any(map(paths.is_read, halves)):
        return ItemFilter(cell, passed, fillers)
    return None
