"""What each block on the way of a farm's items is to that farm."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from clumpsim.core.geometry import Cell
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.found import PartKind
from clumpsim.inspection.farms.routes import STORAGE, Routes


def sort_parts(
    routes: Routes, entries: Sequence[FarmEntry], reach: Iterable[Cell]
) -> dict[PartKind, tuple[Cell, ...]]:
    paths, parts = routes.paths, defaultdict[PartKind, list[Cell]](list)
    entered = {one.node for one in entries}
    for cell in reach:
        for rail in paths.rails.get(cell, ()):
            if paths.name(rail).endswith("rail"):
                parts["track"].append(rail)
            if rail in paths.hopper_carts:
                parts["cart"].append(rail)
        if cell in paths.loose_ways or cell not in paths.rails:
            parts[_kind_of(routes, cell, cell in entered)] += paths.lines.halves(cell)
    return {kind: tuple(sorted(cells)) for kind, cells in parts.items()}


def _kind_of(routes: Routes, cell: Cell, is_entry: bool) -> PartKind:
    paths = routes.paths
    if cell in routes.filters:
        return "filter"
    if paths.lines.is_hopper(cell):
        return "collector" if is_entry or paths.takes_from_stream(cell) else "hopper"
    if paths.name(cell) == "dropper":
        return "dropper"
    if paths.name(cell).endswith(STORAGE) or cell in paths.box_places:
        return "storage"
    return "machine" if paths.block(cell).slots else "stream"
