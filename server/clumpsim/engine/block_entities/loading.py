"""Giving a block entity that has just been placed what it has beside its items."""

from collections.abc import Sequence

from clumpsim.core.geometry import Cell
from clumpsim.engine.block_entities.store import wake_around
from clumpsim.engine.blocks.updates import wake_comparators
from clumpsim.engine.level import Level


def load_block_data(level: Level, cell: Cell, data: Sequence[int], label: str, tell: bool) -> None:
    """`data` is its first numbers, and `label` a box's name. With `tell`, comparators notice."""
    entities, row = level.block_entities, level.block_entities.row_at(cell)
    if row is None:
        return
    entities.rows["data"][row, : len(data)] = data
    if label:
        level.packing.labels[cell] = label
    wake_around(entities, row)
    if tell and data:
        wake_comparators(level, *cell)
