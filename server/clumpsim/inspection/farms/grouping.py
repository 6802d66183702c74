"""Which entries belong to one farm."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from clumpsim.core.geometry import Cell
from clumpsim.inspection.blueprint import moved
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.routes import Routes, spread

_AROUND = [(i, 0, k) for i, k in product((-1, 0, 1), repeat=2) if i or k]


def group_entries(routes: Routes, entries: Sequence[FarmEntry]) -> Iterator[list[FarmEntry]]:
    """Those whose ways to an end meet, or which lie side by side with no block between them."""
    useful = set(routes.upstream(sorted(routes.ends)))
    entries = [one for one in entries if one.node in useful]
    used = useful.intersection(routes.downstream(one.node for one in entries))
    by_node, by_cell = defaultdict[Cell, list[FarmEntry]](list), {one.cell: one for one in entries}
    for one in entries:
        by_node[one.node].append(one)

    def neighbours(node: Cell) -> Iterator[Cell]:
        yield from routes.linked(node) & used
        for one in by_node.get(node, ()):
            near = (moved(one.cell, step) for step in _AROUND)
            yield from (by_cell[cell].node for cell in near if cell in by_cell)
        if node in routes.paths.loose_ways:  # the lanes of a wide stream
            near = (moved(node, step) for step in _AROUND)
            yield from (cell for cell in near if cell in routes.paths.loose_ways and cell in used)

    grouped: set[Cell] = set()
    for node in by_node:
        if node not in grouped:
            members = spread([node], neighbours)
            grouped.update(members)
            yield [one for member in members for one in by_node.get(member, ())]
