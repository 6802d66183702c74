"""Which entries belong to one farm."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from clumpsim.core.geometry import Cell
from clumpsim.inspection.blueprint import moved
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.routes import Routes
from clumpsim.inspection.spreading import spread

_AROUND = [(i, 0, k) for i, k in product((-1, 0, 1), repeat=2) if i or k]


class Grouping:
    """Entries belong together if their ways meet, or if they lie side by side."""

    def __init__(self, routes: Routes, entries: Sequence[FarmEntry]) -> None:
        self._routes = routes
        self._by_cell = {one.cell: one for one in entries}
        self._by_node = defaultdict[Cell, list[FarmEntry]](list)
        for one in entries:
            self._by_node[one.node].append(one)

    def joined_to(self, nodes: Iterable[Cell]) -> list[Cell]:
        """All that could be of one farm with any of these."""
        return spread(nodes, self._neighbours)

    def groups(self, entries: Iterable[FarmEntry], cells: set[Cell]) -> Iterator[list[FarmEntry]]:
        """Of those entries that are among the cells, as far as these cells join them."""
        grouped: set[Cell] = set()
        for node in (one.node for one in entries):
            if node in cells and node not in grouped:
                members = spread([node], lambda at: cells.intersection(self._neighbours(at)))
                grouped.update(members)
                yield [one for member in members for one in self._by_node.get(member, ())]

    def _neighbours(self, node: Cell) -> Iterator[Cell]:
        paths = self._routes.paths
        yield from paths.onward.get(node, ())
        yield from paths.back.get(node, ())
        for one in self._by_node.get(node, ()):
            near = (moved(one.cell, step) for step in _AROUND)
            yield from (self._by_cell[cell].node for cell in near if cell in self._by_cell)
        if node in paths.loose_ways:  # the lanes of a wide stream
            yield from paths.loose_ways.intersection(moved(node, step) for step in _AROUND)
