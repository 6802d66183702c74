"""Where on the ground items pile up."""

from typing import NamedTuple

import numpy as np

from clumpsim.measuring.readings import Table

_STILL_BLOCKS = 1.5  # an item that bobs, or is pushed along a wall, stays within this


class Piles(NamedTuple):
    growth: int  # the items that lie still at the end, beyond what their blocks had at the start
    pos: list[int]  # of the pile that grew most or, if none did, of the largest


def find_piles(start: Table, recent: Table, end: Table) -> Piles:
    """From the items at a window's start, shortly before its end, and at its end."""
    _, before, after = np.intersect1d(recent["id"], end["id"], return_indices=True)
    moved = abs(_positions(end[after]) - _positions(recent[before])).max(axis=1, initial=0)
    still = end[after[moved <= _STILL_BLOCKS]]
    parts = start, still, end
    blocks = np.floor(np.concatenate([_positions(part) for part in parts])).astype(np.int64)
    if not len(blocks):
        return Piles(0, [])
    cells, indexes = np.unique(blocks, axis=0, return_inverse=True)
    own = np.split(indexes.reshape(-1), np.cumsum([len(start), len(still)]))
    at_start, lying, at_end = (
        np.bincount(index, part["count"], len(cells))
        for index, part in zip(own, parts, strict=True)
    )
    growth = np.maximum(lying - at_start, 0)
    worst = next((each for each in (growth, lying, at_end) if each.any()), at_start).argmax()
    return Piles(int(growth.sum()), cells[worst].tolist())


def _positions(items: Table) -> Table:
    return np.stack([items["x"], items["y"], items["z"]], axis=1)
