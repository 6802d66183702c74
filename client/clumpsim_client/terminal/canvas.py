"""Draws the map: the ground in half blocks, and over it parts, entities and labels."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from clumpsim_client.mirror import Mirror
from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.colours import block_colour, item_colour
from clumpsim_client.terminal.ground import Surface, channels
from clumpsim_client.text import plain

ITEM, CLUMP, EYE = "•", "●", "◉"
MINECART_COLOUR, PLAYER_COLOUR, EYE_COLOUR = 0xC8CCD8, 0xFFE066, 0x50F0C0
MINECART, LOADED_MINECART, LOOSE_BLOCK = "□", "■", "▪"
MINECART_COLOURS = {
    "minecraft:hopper_minecart": 0x78D0FF,
    "minecraft:chest_minecart": 0xF0B050,
    "minecraft:furnace_minecart": 0xFF8060,
}
LARGEST_MAX = 8
_HEADINGS = "↓↙←↖↑↗→↘"  # by yaw, from south
_BRAILLE = 0x2800
_DOT_BITS = np.array([0x01, 0x08, 0x02, 0x10, 0x04, 0x20, 0x40, 0x80])  # two across, four down
_LABEL_BACKGROUND, _HEAT = 0x12161F, 0xE0502A
_BEHIND_PARTS = 0.3  # the brightness of the ground there
_LABELS_MAX = 6
_LABEL_LENGTH_MAX = 32


class MapCanvas:
    """A character and two colours for each cell, as arrays [row, column]."""

    def __init__(self, camera: Camera, surface: Surface, mirror: Mirror) -> None:
        self._camera = camera
        self._mirror = mirror
        upper, lower = surface.colour[::2], surface.colour[1::2]
        self._blend = (upper + lower) / 2
        self.foreground, self.background = _packed(upper), _packed(lower)
        self.glyph = np.where(self.foreground == self.background, ord(" "), ord("▀"))
        self._taken = np.zeros(self.glyph.shape, bool)  # by something that no label may cover
        self.largest: list[int] = []  # rows of the mirror's items: the largest clumps on the map

        self._draw_parts(surface)
        self._draw_items()
        self._draw_minecarts_and_loose_blocks()
        self._draw_actors_and_labels()

    def _draw_parts(self, surface: Surface) -> None:
        marked = surface.part_glyphs > 0
        self.glyph[marked] = surface.part_glyphs[marked]
        self.foreground[marked] = surface.part_colours[marked]
        self.background[marked] = _packed(self._blend[marked] * _BEHIND_PARTS)
        self._taken |= marked

    def _draw_items(self) -> None:
        items, (rows, columns) = self._mirror.items, self.glyph.shape
        across, down = self._camera.cell(items.x, items.z)
        shown = np.flatnonzero((across >= 0) & (across < columns) & (down >= 0) & (down < rows))
        if not len(shown):
            return
        dot_x, dot_y = (across[shown] * 2).astype(np.intp), (down[shown] * 4).astype(np.intp)
        cells = (dot_y >> 2) * columns + (dot_x >> 1)
        dots = np.bincount(8 * cells + 2 * (dot_y & 3) + (dot_x & 1), minlength=8 * rows * columns)
        dots = dots.reshape(rows, columns, 8)
        crowd = dots.sum(axis=2)

        # Each cell shows its largest clump. The key has the count in the high bits, then the row.
        ranks = items.count[shown].astype(np.int64) << 32 | shown
        best = np.zeros(rows * columns, np.int64)
        np.maximum.at(best, cells, ranks)
        filled = crowd > 0
        leaders = best.reshape(rows, columns)[filled] & 0xFFFFFFFF
        numbers, kind_of = np.unique(items.kind[leaders], return_inverse=True)
        kinds = [self._mirror.kinds[number] for number in numbers]
        oversized = items.count[leaders] > np.array([kind["stack_size"] for kind in kinds])[kind_of]
        pattern = np.where(crowd == 1, ord(ITEM), _BRAILLE + (dots > 0) @ _DOT_BITS)[filled]
        heat = np.clip(np.log2(crowd[filled] / 4) / 10, 0, 0.9)[:, None]
        if np.count_nonzero(filled) < filled.size / 10:  # on a crowded map, labels must cover some
            self._taken[filled] |= oversized
        self.glyph[filled] = np.where(oversized, ord(CLUMP), pattern)
        self.foreground[filled] = np.array([item_colour(kind["item"]) for kind in kinds])[kind_of]
        self.background[filled] = _packed(self._blend[filled] * (1 - heat) + channels(_HEAT) * heat)

        top = (
            np.partition(ranks, -LARGEST_MAX)[-LARGEST_MAX:] if len(ranks) > LARGEST_MAX else ranks
        )
        self.largest = (np.sort(top)[::-1] & 0xFFFFFFFF).tolist()

    def _draw_minecarts_and_loose_blocks(self) -> None:
        for cart in self._mirror.minecarts:
            (x, _, z), colour = cart["pos"], MINECART_COLOURS.get(cart["type"], MINECART_COLOUR)
            glyph = LOADED_MINECART if cart["items"] else MINECART
            self._mark(x, z, glyph, colour, _LABEL_BACKGROUND)
        for loose in self._mirror.falling_blocks + self._mirror.moving_blocks:
            (x, _, z), block = loose["pos"], self._mirror.palette[loose["block"]]["block"]
            self._mark(x, z, LOOSE_BLOCK, block_colour(block), _LABEL_BACKGROUND)

    def _draw_actors_and_labels(self) -> None:
        mirror, items = self._mirror, self._mirror.items
        labels: list[tuple[float, float, str, int]] = []
        for row in reversed(self.largest[:_LABELS_MAX]):
            if text := mirror.label(row):
                colour = item_colour(mirror.kinds[items.kind[row]]["item"])
                self._mark(items.x[row], items.z[row], CLUMP, colour)
                labels.append((items.x[row], items.z[row], text, colour))
        for eye in mirror.status["eyes"]:
            self._mark(eye["pos"][0], eye["pos"][2], EYE, EYE_COLOUR)
        for player in mirror.status["players"]:
            x, _, z = player["pos"]
            self._mark(
                x, z, _HEADINGS[round(player["yaw"] / 45) % 8], _LABEL_BACKGROUND, PLAYER_COLOUR
            )
            labels.append((x, z, player["name"], PLAYER_COLOUR))
        for label in reversed(labels):
            self._label(*label)

    def _cell(self, x: float, z: float) -> tuple[int, int] | None:
        column, row = map(math.floor, self._camera.cell(x, z))
        inside = 0 <= column < self._camera.columns and 0 <= row < self._camera.rows
        return (row, column) if inside else None

    def _mark(self, x: float, z: float, glyph: str, colour: int, behind: int | None = None) -> None:
        if cell := self._cell(x, z):
            self.glyph[cell], self.foreground[cell], self._taken[cell] = ord(glyph), colour, True
            self.background[cell] = _packed(self._blend[cell]) if behind is None else behind

    def _label(self, x: float, z: float, text: str, colour: int) -> None:
        """Writes beside a place, on the first side that is free."""
        if not (cell := self._cell(x, z)):
            return
        row, column = cell
        # One character fills one cell here, so a wide one would shift the rest of its row.
        letters = [ord(one if cell_len(one) == 1 else "?") for one in plain(text)]
        letters = [ord(" "), *letters[-_LABEL_LENGTH_MAX:], ord(" ")]
        right, left = column + 2, column - 1 - len(letters)
        for line, first in ((row + down, side) for down in (0, -1, 1) for side in (right, left)):
            fits = 0 <= line < self._camera.rows and 0 <= first <= self._camera.columns - len(
                letters
            )
            span = line, slice(first, first + len(letters))
            if fits and not self._taken[span].any():
                self.glyph[span], self._taken[span] = letters, True
                self.foreground[span], self.background[span] = colour, _LABEL_BACKGROUND
                return


def _packed(colours: NDArray[Any]) -> NDArray[np.int64]:
    # Two bits fewer a channel make longer runs of one style, which are cheaper to print.
    parts = np.clip(colours, 0, 255).astype(np.int64) & 0xFC
    packed: NDArray[np.int64] = parts[..., 0] << 16 | parts[..., 1] << 8 | parts[..., 2]
    return packed
