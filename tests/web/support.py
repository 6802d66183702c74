import asyncio
import io
import queue
import threading
from contextlib import contextmanager

import numpy as np
from matplotlib.image import imread

from scripts.browsing import Tab

SCALE = 0.5  # of the window's pixels, which a software renderer has to fill
_NO_DRAWING = """Object.defineProperty(window, "clumpsim", {configurable: true, set(viewer) {
    viewer.stage.draw = () => {};
    Object.defineProperty(window, "clumpsim", {value: viewer});
}})"""


def open_tab(chromium, url, width=900, height=600, **options):
    """It draws nothing, since a page's first picture takes seconds: see the fixture `drawn`."""
    options |= {"device_scale_factor": SCALE, "reduced_motion": "reduce"}
    tab = Tab(chromium, "about:blank", width, height, **options)
    tab.page.add_init_script(_NO_DRAWING)
    tab.page.goto(url)
    return tab


def summon(x, z, item, count=1, more="", y=64):
    return f'summon item {x:.3f} {y} {z:.3f} {{Item:{{id:"{item}",count:{count}}},{more}}}'


def is_in_the_clear(tab, place):
    x, y = tab.pixel_of(place)
    return tab.read(f"document.elementFromPoint({x}, {y})?.tagName") == "CANVAS"


def picture(tab):
    """Red, green and blue from 0 to 1, of the part of the window that no panel covers."""
    assert not tab.read("Object.hasOwn(clumpsim.stage, 'draw')"), "it needs the fixture `drawn`"
    tab.settle()
    clip = {"x": 290, "y": 120, "width": 320, "height": 340}
    return imread(io.BytesIO(tab.page.screenshot(clip=clip)))[..., :3]


def red_in(pixels):
    return pixels[..., 0] > 2 * np.maximum(pixels[..., 1], pixels[..., 2])


@contextmanager
def in_background(manager):
    """Holds an asynchronous context open on a thread, since Playwright has this one's loop."""
    entered, done = queue.Queue(), threading.Event()

    async def hold():
        async with manager as value:
            entered.put(value)
            await asyncio.to_thread(done.wait)

    thread = threading.Thread(target=asyncio.run, args=(hold(),), daemon=True)
    thread.start()
    try:
        yield entered.get(timeout=300)
    finally:
        done.set()
        thread.join()
