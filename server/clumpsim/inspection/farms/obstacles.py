"""What keeps items out of a collection system as it was saved."""

from collections.abc import Iterator, Sequence, Set

from clumpsim.core.geometry import Cell
from clumpsim.inspection.filters import HOPPER_SLOTS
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
        elif paths.lines.is_hopper(cell) and _is_full_of_machine_parts(paths, cell):
            yield cell, NO_PLAIN_ITEM
        elif paths.lines.is_locked(cell) and paths.takes_from_stream(cell):
            yield cell, _LOCKED


def _is_full_of_machine_parts(paths: ItemPaths, hopper: Cell) -> bool:
    """Such a hopper is there to gather minecarts or boxes. One that is full of loot can drain."""
    items = (kind.item for kind, _ in paths.stacks(hopper))
    return sum(item.endswith(("minecart", "shulker_box")) for item in items) == HOPPER_SLOTS
