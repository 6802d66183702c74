"""The table of items that both ends of a stream keep."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


def locate(ids: NDArray[Any], wanted: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Where each wanted id is, or would go, among ascending ids, and whether it is there."""
    rows = np.searchsorted(ids, wanted)
    if not len(ids):
        return rows, np.zeros(len(wanted), bool)
    return rows, ids.take(rows, mode="clip") == wanted


@dataclass(frozen=True, eq=False)
class Items:
    """Columns in ascending order of id. A change makes a new table and leaves this one alone."""

    id: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    x: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    y: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    z: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    count: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    kind: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))

    def __len__(self) -> int:
        return len(self.id)

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        return dict(vars(self))

    def select(self, rows: NDArray[Any] | slice) -> Self:
        return type(self)(*(column[rows] for column in self.columns.values()))

    def without(self, ids: NDArray[Any]) -> Self:
        rows, found = locate(self.id, ids)
        if not found.any():
            return self
        kept = np.ones(len(self), bool)
        kept[rows[found]] = False
        return self.select(kept)

    def updated(self, put: Self) -> Self:
        """With these items added, each in place of the one with its id if there is one."""
        if not len(put) or not len(self):
            return put if len(put) else self
        rows, found = locate(self.id, put.id)
        fresh = ~found
        final_rows = rows + np.cumsum(fresh) - fresh
        inserted = rows[fresh]
        appends = not len(inserted) or inserted[0] == len(self)
        columns = []
        for old, new in zip(self.columns.values(), put.columns.values(), strict=True):
            column = np.append(old, new[fresh]) if appends else np.insert(old, inserted, 0)
            column[final_rows] = new
            columns.append(column)
        return type(self)(*columns)
