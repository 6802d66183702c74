"""What keeps items out of a collection system as it was saved."""

from collections.abc import Iterator, Sequence, Set

from clumpsim.core.geometry import Cell
from clumpsim.inspection.item_paths import ItemPaths

NO_STORAGE = "its hoppers lead to no storage"
NO_PLAIN_ITEM = "it takes no plain item that stacks"
_LOCKED = "the hoppers that would collect are locked, so it seems to be switched off"
_STRANDED = "its hopper minecart has stopped where no hopper unloads it"


def find_obstacles(
    paths: ItemPaths, cells: Sequence[Cell], stranded: Set[Cell]
) -> Iterator[tuple[Cell, str]]:
    """Those of the cells that no item gets through, each with the reason."""
    for cell in cells:
        if cell in stranded:
            yield cell, _STRANDED
        elif paths.is_container(cell) and _is_full_of_machine_parts(paths, cell):
            yield cell, NO_PLAIN_ITEM
        elif paths.lines.is_locked(cell) and paths.takes_from_stream(cell):
            yield cell, _LOCKED


def _is_full_of_machine_parts(paths: ItemPaths, container: Cell) -> bool:
    """It is there to keep minecarts or boxes. One that is full of loot may be emptied."""
    items = (kind.item for kind, _ in paths.stacks(container))
    slots = sum(paths.block(half).slots for half in paths.lines.halves(container))
    return sum(item.endswith(("minecart", "shulker_box")) for item in items) == slots
