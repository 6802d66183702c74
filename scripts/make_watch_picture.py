"""Writes docs/images/watch.png: `clumpsim watch` on the demo. Needs the dev dependencies."""

import asyncio
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont
from rich.segment import Segment

from clumpsim.cli import log
from clumpsim.frontends.auth import Auth
from clumpsim.frontends.listening import listen
from clumpsim.frontends.server import serving
from clumpsim.kernels import warm_up
from clumpsim.scenario import load
from clumpsim_client.terminal.app import WatchApp

TARGET = Path(__file__).parents[1] / "docs" / "images" / "watch.png"
COLUMNS, ROWS = 168, 50
CELL_WIDTH, CELL_HEIGHT = 12, 24
HEAD_START_TICKS = 2400
WATCHED_SECONDS = 13  # long enough to fill the trends


async def screen() -> list[list[Segment]]:
    with listen("127.0.0.1", 0) as listener:
        address = str(listener.getsockname()[1])
        async with serving(load(), listener, Auth("localhost", "127.0.0.1", "picture")) as server:
            for line in ("tick freeze", f"tick step {HEAD_START_TICKS}", "tick unfreeze"):
                await (await server.host.submit(line))
            app = WatchApp(address, "picture")
            async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
                await asyncio.sleep(WATCHED_SECONDS)
                await pilot.press("plus")
                await pilot.pause(0.5)
                return [list(strip) for strip in app.screen._compositor.render_strips()]


def paint(lines: list[list[Segment]]) -> Image.Image:
    """Cell by cell, as a terminal does. Textual's own SVG leaves seams between half blocks."""
    folder = Path(get_data_path(), "fonts", "ttf")
    regular, bold, symbols = (
        ImageFont.truetype(folder / f"DejaVuSans{name}.ttf", 19)
        for name in ("Mono", "Mono-Bold", "")
    )
    image = Image.new("RGB", (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT))
    draw = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        cells = ((letter, segment.style) for segment in line for letter in segment.text)
        for column, (letter, style) in enumerate(cells):
            left, top = column * CELL_WIDTH, row * CELL_HEIGHT
            right, bottom = left + CELL_WIDTH - 1, top + CELL_HEIGHT - 1
            ink, paper = (
                (one or style.bgcolor).get_truecolor() for one in (style.color, style.bgcolor)
            )
            if style.reverse:
                ink, paper = paper, ink
            draw.rectangle((left, top, right, bottom), paper)
            if letter == "▀":
                draw.rectangle((left, top, right, top + CELL_HEIGHT // 2 - 1), ink)
            else:
                font = symbols if "⠀" <= letter <= "⣿" else bold if style.bold else regular
                draw.text((left + CELL_WIDTH / 2, top + CELL_HEIGHT / 2), letter, ink, font, "mm")
    return image


if __name__ == "__main__":
    warm_up(log)
    TARGET.parent.mkdir(exist_ok=True)
    paint(asyncio.run(screen())).save(TARGET, optimize=True)
    print(f"Wrote {TARGET}")
