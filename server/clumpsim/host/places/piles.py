"""The worst piles of a whole world, from a copy of its items."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.items import Kind
from clumpsim.host.views.view_state import NAME_LENGTH_MAX
from clumpsim_client.wire import Message

PILES_MAX = 8
_CUBE = 8  # items are counted in cubes of so many blocks; a pile is a cube and those around it
_CANDIDATES = 32 * PILES_MAX
_SAMPLE = 2000
# A cube's key has its x, z and y in one number. Heights beyond the last bits count as equal.
_HEIGHT_BITS, _ACROSS_BITS = 12, 24
_AROUND = [
    ((x << _ACROSS_BITS) + z << _HEIGHT_BITS) + y for x, y, z in product((-1, 0, 1), repeat=3)
]


def worst_piles(items: NDArray[Any], kinds: Mapping[int, Kind]) -> list[Message]:
    """Those of the most entities, which are what costs time, and then of the most items."""
    keys = _cube_keys(items)
    order = np.argsort(keys)
    cubes, starts, entities = np.unique(keys[order], return_index=True, return_counts=True)
    if not len(cubes):
        return []
    totals = np.add.reduceat(items["count"][order], starts, dtype=np.int64)
    taken = np.zeros(len(cubes), bool)
    piles = []
    for cube in np.lexsort((-totals, -entities))[:_CANDIDATES].tolist():
        if not taken[cube]:
            wanted = cubes[cube] + _AROUND
            near = np.searchsorted(cubes, wanted).clip(max=len(cubes) - 1)
            near = near[(cubes[near] == wanted) & ~taken[near]]
            taken[near] = True
            piles.append(near)
    piles.sort(key=lambda near: (-entities[near].sum(), -totals[near].sum()))
    rows = (
        np.concatenate([order[starts[cube] :][: entities[cube]] for cube in near])
        for near in piles[:PILES_MAX]
    )
    return [_describe(items, own, kinds) for own in rows]


def _cube_keys(items: NDArray[Any]) -> NDArray[np.int64]:
    def cubes_along(axis: str, bits: int) -> NDArray[np.int64]:
        reach = 2 ** (bits - 1) - 2
        cubes: NDArray[np.int64] = np.floor(items[axis] / _CUBE).clip(-reach, reach).astype(int)
        return cubes

    across = (cubes_along("x", _ACROSS_BITS) << _ACROSS_BITS) + cubes_along("z", _ACROSS_BITS)
    return (across << _HEIGHT_BITS) + cubes_along("y", _HEIGHT_BITS)


def _describe(items: NDArray[Any], rows: NDArray[Any], kinds: Mapping[int, Kind]) -> Message:
    counts, sample = items["count"][rows], items[rows[:: len(rows) // _SAMPLE + 1]]
    commonest = kinds[int(np.bincount(items["kind"][rows], counts).argmax())]
    places = np.column_stack([sample[axis] for axis in "xyz"])
    # An item's own place is in the open, where a mean of places may be inside a wall.
    middle = places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()]
    return {
        "pos": np.floor(middle).astype(int).tolist(),
        "box": [*places.min(axis=0).tolist(), *places.max(axis=0).tolist()],
        "entities": len(rows),
        "items": int(counts.sum(dtype=np.int64)),
        "item": commonest.item[:NAME_LENGTH_MAX],
        "name": commonest.display_name[:NAME_LENGTH_MAX],
    }
