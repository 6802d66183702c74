"""Finding cells in a table of them. A save has too many containers for a dictionary of all."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clumpsim.core.geometry import Cell


def cell_keys(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> NDArray[np.int64]:
    """A number for each cell."""
    east, up, south = (np.asarray(part, np.int64) for part in (x, y, z))
    return (east * 2**26 + south) * 2**12 + up


class RowsByCell:
    """Tables have a row of x, y and z for each cell."""

    def __init__(self, cells: NDArray[Any]) -> None:
        keys = cell_keys(*cells.T)
        self._rows = np.argsort(keys)
        self._keys = keys[self._rows]

    def __getitem__(self, cell: Cell) -> int:
        key = cell_keys(*cell)
        at = int(self._keys.searchsorted(key))
        if at == len(self._keys) or self._keys[at] != key:
            raise KeyError(cell)
        return int(self._rows[at])

    def unknown_among(self, cells: NDArray[Any]) -> list[Cell]:
        unknown = cells[~np.isin(cell_keys(*cells.T), self._keys)]
        return [(x, y, z) for x, y, z in unknown.tolist()]
