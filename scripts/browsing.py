"""A real server and a real Chromium, for the viewer's tests, its benchmark and its picture."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from clumpsim.frontends.http.pages import VIEWER

TOKEN = "browsing"
PATIENCE_MS = 120_000  # without a GPU, on a busy machine, one picture can take seconds
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")

Triple = tuple[float, float, float]


def _chromium() -> str | None:
    return next(filter(None, map(shutil.which, _CHROMIUM_NAMES)), None)


def missing() -> str | None:
    """Why the viewer cannot be opened here, if it cannot."""
    if not (VIEWER / "index.html").exists():
        return "the viewer is not bundled, which needs npm"
    return None if _chromium() else "Chromium is not on PATH"


@contextmanager
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-quic"]  # WebGL without a GPU
        with playwright.chromium.launch(executable_path=_chromium(), args=flags) as launched:
            yield launched


@contextmanager
def server(*arguments: object, port: int = 0) -> Iterator[str]:
    """Runs `clumpsim serve` with these arguments, and gives the address of its page."""
    line = [sys.executable, "-m", "clumpsim", "serve", "--no-record", "--port", port, *arguments]
    with subprocess.Popen(
        [str(word) for word in line],
        env=os.environ | {"CLUMPSIM_TOKEN": TOKEN},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = re.search(r"ws://(\S+)", process.stdout.readline() if process.stdout else "")
            if address is None:
                raise RuntimeError("clumpsim serve did not start")
            yield f"http://{address[1]}/"
        finally:
            process.terminate()


class Tab:
    """The viewer in one page."""

    def __init__(self, chromium: Browser, url: str, width: int, height: int, **options: Any):
        self.page: Page = chromium.new_page(viewport={"width": width, "height": height}, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors: list[str] = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        self.page.goto(url)

    def read(self, expression: str) -> Any:
        return self.page.evaluate(f"() => {expression}")

    def until(self, condition: str) -> None:
        self.page.wait_for_function(f"() => {condition}")

    def settle(self) -> None:
        """Waits until all that is in view has arrived and is drawn."""
        self.until("window.clumpsim?.settled && !clumpsim.mirror.items.interpolation.remaining")
        self.read("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def run(self, *lines: str) -> dict[str, Any]:
        """Sends commands, waits for the frame that shows them, and gives the last one's data."""
        for line in lines:
            reply = self.page.evaluate("(line) => clumpsim.connection.command(line)", line)
            if not reply["ok"]:
                raise RuntimeError(reply["message"])
        self.until(f"clumpsim.mirror.status.revision >= {reply['revision']}")
        return dict(reply["data"])

    def aim(self, target: Triple, offset: Triple) -> None:
        """Puts the camera at `target` plus `offset`."""
        point = "clumpsim.rig.target.clone().fromArray"
        self.read(f"clumpsim.rig.place({point}({list(target)}), {point}({list(offset)}))")

    def look(self, target: Triple, offset: Triple) -> None:
        self.aim(target, offset)
        self.settle()

    def stop_drawing(self) -> None:
        """All else goes on. Without a GPU, drawing takes every core and seconds a picture."""
        self.read("{ clumpsim.stage.draw = () => {} }")

    def draw_once(self) -> int:
        """Gives the number of draw calls."""
        self.read("clumpsim.stage.constructor.prototype.draw.call(clumpsim.stage, clumpsim.rig)")
        return int(self.read("clumpsim.stage.renderer.info.render.calls"))

    def pixel_of(self, place: Triple) -> tuple[float, float]:
        point = f"clumpsim.rig.target.clone().fromArray({list(place)})"
        x, y, _ = self.read(f"{point}.project(clumpsim.rig.camera).toArray()")
        width, height = self.read("[innerWidth, innerHeight]")
        return (1 + x) * width / 2, (1 - y) * height / 2

    def click(self, place: Triple) -> None:
        self.page.mouse.click(*self.pixel_of(place))
