"""Takes the pictures of the browser view: python -m scripts.make_browser_picture [NAME ...]"""

import sys
from pathlib import Path

from playwright.sync_api import Browser

from scripts import browsing

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs" / "images"
WIDTH, HEIGHT, SHARPNESS = 1440, 810, 1.5
TARGET, CAMERA = (-0.6, 68, 0.8), (5, 12.5, 27.5)
LOOT = "diamond,gold_ingot,emerald,lapis_lazuli"
MOMENT = 1042
STAGING = {
    0: ["player Ada spawn at 7.5 66 4.5 facing 40 -15"],
    MOMENT - 200: [f"scatter {LOOT} 70 5 72 -8 11 74 -1 count=30"],
    MOMENT - 45: ["player Ada use ender_eye"],
    MOMENT - 16: [f"scatter {LOOT} 110 4 71 -8 11 79 -2 count=2 speed=0.06"],
}
SORTER_TARGET, SORTER_CAMERA = (1.4, 67, 1.2), (6, 5, 9.4)
SORTER_TICKS = 12_000  # long enough for rates that last
SORTER_FILTER = (0, 67, 2)
# A software renderer needs seconds for the large picture, so the page is held at one instant.
HOLD = """(tick) => new Promise((held) => clumpsim.mirror.changed.listen(() => {
    if (clumpsim.mirror.status.tick < tick) return;
    const now = performance.now();
    performance.now = () => now;
    clumpsim.mirror.apply = () => {};
    held();
}))"""
LARGEST = """((items) => items.columns.id[
    items.columns.count.indexOf(Math.max(...items.columns.count.subarray(0, items.length)))
])(clumpsim.mirror.items)"""


def open_small(chromium: Browser, url: str) -> browsing.Tab:
    link = f"{url}#token={browsing.TOKEN}"
    tab = browsing.Tab(chromium, link, WIDTH // 8, HEIGHT // 8, device_scale_factor=SHARPNESS)
    tab.until("window.clumpsim?.connection.canQuery")
    tab.stop_drawing()
    tab.page.keyboard.press("Shift")  # which dismisses the opening hint
    return tab


def enlarge(tab: browsing.Tab) -> None:
    tab.page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    tab.until(f"clumpsim.stage.canvas.width === {WIDTH * SHARPNESS}")


def save(tab: browsing.Tab, path: Path) -> None:
    tab.read("clumpsim.labels.update(Infinity, true)")
    tab.draw_once()
    tab.page.screenshot(path=path, quality=88)
    tab.page.close()
    print(f"Wrote {path}")


def demo(chromium: Browser, path: Path) -> None:
    """The island, with a player, a burst of loot and the largest clump's card."""
    with browsing.server() as url:
        tab = open_small(chromium, url)
        tab.aim(TARGET, CAMERA)
        for tick, lines in STAGING.items():
            tab.until(f"clumpsim.mirror.status.tick >= {tick}")
            tab.run(*lines)
            tab.read(f"clumpsim.selection.choices = [{{ type: 'item', id: {LARGEST} }}]")
        tab.page.evaluate(HOLD, MOMENT)
        enlarge(tab)
        save(tab, path)


def workbench(chromium: Browser, path: Path) -> None:
    """The example sorter, with its rates and the card of one filter."""
    with browsing.server(ROOT / "configs" / "sorter.toml", "--frozen") as url:
        tab = open_small(chromium, url)
        enlarge(tab)
        tab.run(f"tick step {SORTER_TICKS}", "tick unfreeze")
        tab.page.keyboard.press("n")
        tab.read(f"clumpsim.selection.choices = [{{ type: 'block', cell: {list(SORTER_FILTER)} }}]")
        tab.aim(SORTER_TARGET, SORTER_CAMERA)
        tab.until("clumpsim.settled")
        tab.page.evaluate(HOLD, tab.read("clumpsim.mirror.status.tick") + 100)
        save(tab, path)


PICTURES = {"browser": demo, "workbench": workbench}


def main() -> None:
    if reason := browsing.missing():
        sys.exit(f"No picture: {reason}")
    names = sys.argv[1:] or list(PICTURES)
    if unknown := set(names) - set(PICTURES):
        sys.exit(f"No picture is called {min(unknown)}; there are {' and '.join(PICTURES)}")
    with browsing.browser() as chromium:
        for name in names:
            PICTURES[name](chromium, IMAGES / f"{name}.jpg")


if __name__ == "__main__":
    main()
