"""The map as a widget that pans and zooms."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import ClassVar

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.canvas import MapCanvas


class MapView(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "pan(-1, 0)", "pan", key_display="←↑↓→"),
        Binding("right,l", "pan(1, 0)", show=False),
        Binding("up,k", "pan(0, -1)", show=False),
        Binding("down,j", "pan(0, 1)", show=False),
        Binding("plus,equals_sign", "zoom(1)", "zoom", key_display="+ -"),
        Binding("minus", "zoom(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.camera = Camera()
        self._canvas: MapCanvas | None = None
        self._dragging = False

    def show(self, canvas: MapCanvas) -> None:
        """Repaints only the rows that differ from the canvas before."""
        old, self._canvas = self._canvas, canvas
        if old is None or old.glyph.shape != canvas.glyph.shape:
            self.refresh()
            return
        differs = (old.glyph != canvas.glyph) | (old.foreground != canvas.foreground)
        differs |= old.background != canvas.background
        for row in np.flatnonzero(differs.any(axis=1)).tolist():
            first, last = np.flatnonzero(differs[row])[[0, -1]].tolist()
            self.refresh(Region(first, row, last - first + 1, 1))

    def render_line(self, y: int) -> Strip:
        canvas = self._canvas
        if canvas is None or y >= len(canvas.glyph):
            return Strip.blank(self.size.width, self.rich_style)
        text = "".join(map(chr, canvas.glyph[y].tolist()))
        pairs = canvas.foreground[y] << 24 | canvas.background[y]
        edges = [*np.flatnonzero(np.diff(pairs, prepend=-1)).tolist(), len(text)]
        styles = pairs.tolist()
        segments = [
            Segment(text[start:end], _style(styles[start])) for start, end in pairwise(edges)
        ]
        return Strip(segments, len(text))

    def action_pan(self, across: int, down: int) -> None:
        self.camera = self.camera.panned(8 * across, 4 * down)

    def action_zoom(self, steps: int) -> None:
        self.camera = self.camera.zoomed(steps)

    def on_resize(self) -> None:
        self.camera = replace(self.camera, columns=self.size.width, rows=self.size.height)

    def on_mouse_down(self) -> None:
        self._dragging = True
        self.capture_mouse()

    def on_mouse_up(self) -> None:
        self._dragging = False
        self.release_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._dragging:
            self.camera = self.camera.panned(-event.delta_x, -event.delta_y)

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(-1)


@lru_cache(maxsize=2**14)
def _style(pair: int) -> Style:
    return Style(color=f"#{pair >> 24:06x}", bgcolor=f"#{pair & 0xFFFFFF:06x}")
