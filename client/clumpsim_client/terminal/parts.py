"""Lays the signs of a map's parts out on the terminal's cells."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim_client.terminal import signs
from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.signs import Sign

# The highest part of a column of blocks. `entry` is its index in the palette.
PART = np.dtype([("x", "i8"), ("y", "i8"), ("z", "i8"), ("entry", "u2"), ("covered", "?")])
_ALL_PARTS_SCALE_MAX = 2  # from further off, only hoppers are drawn
_LEVEL_COLUMNS_MIN = 4  # with fewer to a block, a number would break the line of dust


def lay_out(
    parts: NDArray[Any], sign_by_entry: Sequence[Sign | None], camera: Camera
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The character of each cell, or 0, and its colour."""
    glyphs = np.zeros((camera.rows, camera.columns), np.int64)
    colours = np.zeros_like(glyphs)
    parts = parts[np.argsort(parts["y"], kind="stable")]  # where two share a cell, the higher wins
    entries, kind_of = np.unique(parts["entry"], return_inverse=True)
    used = [sign for entry in entries.tolist() if (sign := sign_by_entry[entry])]
    colour = np.array([[sign.colour, signs.dimmed(sign.colour)] for sign in used], np.int64)
    colour = colour.reshape(-1, 2)[kind_of, parts["covered"].astype(np.intp)]
    width = max(1, round(1 / camera.scale))
    middle = ((width - 1) // 2 + 0.5) / width
    across, down = camera.cell(parts["x"] + middle, parts["z"] + 0.5)
    columns, rows = np.floor(across).astype(np.intp), np.floor(down).astype(np.intp)
    far = camera.scale > _ALL_PARTS_SCALE_MAX
    for right, below in _offsets(width):
        letters = [
            "" if far and sign.glyph != signs.HOPPER else _letter(sign, right, below, width)
            for sign in used
        ]
        codes = np.array([ord(letter or "\0") for letter in letters], np.int64)[kind_of]
        row, column = rows + below, columns + right
        shown = (codes > 0) & (row >= 0) & (row < camera.rows)
        shown &= (column >= 0) & (column < camera.columns)
        glyphs[row[shown], column[shown]] = codes[shown]
        colours[row[shown], column[shown]] = colour[shown]
    return glyphs, colours


def _offsets(width: int) -> Iterator[tuple[int, int]]:
    """The cells of a cross through a block that is so many columns wide, its middle row last."""
    reach = (width + 1) // 4
    yield from ((0, below) for below in range(-reach, reach + 1) if below)
    yield from ((right, 0) for right in range(-((width - 1) // 2), width // 2 + 1))


def _letter(sign: Sign, right: int, below: int, width: int) -> str:
    if not (right or below):
        return sign.glyph
    if 0 < right <= len(sign.detail) and (not sign.lines or width >= _LEVEL_COLUMNS_MIN):
        return sign.detail[right - 1]
    if below:
        side, line = signs.SOUTH if below > 0 else signs.NORTH, signs.NORTH + signs.SOUTH
    else:
        side, line = signs.EAST if right > 0 else signs.WEST, signs.EAST + signs.WEST
    return sign.lines[line] if sign.links & side else ""
