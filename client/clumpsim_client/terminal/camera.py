"""What part of the world the map shows. North is up, and a cell is twice as tall as wide."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clumpsim_client.wire import COORDINATE_MAX, Region

_SCALE_MIN, _SCALE_MAX = 1 / 16, 2.0**20
_REACH = 30_000_000


@dataclass(frozen=True)
class Camera:
    x: float = 0.0
    z: float = 0.0
    scale: float = 1.0  # blocks a column
    columns: int = 0
    rows: int = 0

    @property
    def west(self) -> float:
        return (round(self.x / self.scale) - self.columns // 2) * self.scale

    @property
    def north(self) -> float:
        # By whole rows, so that the sign of a part lies on its block.
        return (round(self.z / self.scale) - self.rows) // 2 * 2 * self.scale

    def cell(self, x: Any, z: Any) -> tuple[Any, Any]:
        """The column and row of places, with their fractions."""
        return (x - self.west) * (1 / self.scale), (z - self.north) * (0.5 / self.scale)

    def blocks(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The x of the block under each column, and the z under each half of a row."""
        xs = self.west + (np.arange(self.columns) + 0.5) * self.scale
        zs = self.north + (np.arange(2 * self.rows) + 0.5) * self.scale
        return np.floor(xs).astype(np.int64), np.floor(zs).astype(np.int64)

    def panned(self, columns: float, rows: float) -> Self:
        x, z = self.x + columns * self.scale, self.z + 2 * rows * self.scale
        return replace(self, x=_clamp(x, -_REACH, _REACH), z=_clamp(z, -_REACH, _REACH))

    def zoomed(self, steps: int) -> Self:
        """Close up, a block is a whole number of columns; from afar, the scale doubles."""
        if self.scale < 1 or (self.scale == 1 and steps > 0):
            scale = 1 / max(1, round(1 / self.scale) + steps)
        else:
            scale = 2.0 ** (round(math.log2(self.scale)) - steps)
        return replace(self, scale=_clamp(scale, _SCALE_MIN, _SCALE_MAX))

    def framing(self, box: Region) -> Self:
        west, _, north, east, _, south = box
        needed = max((east - west) / max(1, self.columns), (south - north) / max(1, 2 * self.rows))
        scale = math.ceil(needed) if needed > 1 else 1 / min(4, int(1 / needed))
        return replace(self, x=(west + east) / 2, z=(north + south) / 2, scale=scale)

    def surroundings(self) -> Region:
        """The map's area and a margin, rounded so that a small pan leaves it the same."""
        half_width, half_height = self.columns * self.scale / 2, self.rows * self.scale
        grid = 2.0 ** math.ceil(math.log2(max(16, half_width / 2)))
        west, north = ((self.x - half_width) // grid, (self.z - half_height) // grid)
        east, south = ((self.x + half_width) // grid, (self.z + half_height) // grid)
        west, north, east, south = (
            _clamp(grid * edge, -COORDINATE_MAX, COORDINATE_MAX)
            for edge in (west - 1, north - 1, east + 2, south + 2)
        )
        return west, -COORDINATE_MAX, north, east, COORDINATE_MAX, south


def _clamp(value: float, low: float, high: float) -> float:
    return max(low, min(high, value))
