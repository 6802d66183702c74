"""Takes the README's picture from the running demo: python -m scripts.make_browser_picture"""

import sys
from pathlib import Path

from scripts import browsing

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "browser.jpg"
WIDTH, HEIGHT, SHARPNESS = 1440, 810, 1.5
TARGET, CAMERA = (-0.6, 68, 0.8), (5, 12.5, 27.5)
LOOT = "diamond,gold_ingot,emerald,lapis_lazuli"
MOMENT = 1042
STAGING = {
    0: ["player Ada spawn at 4 66 4.5 facing 40 -15"],
    MOMENT - 200: [f"scatter {LOOT} 70 5 72 -8 11 74 -1 count=30"],
    MOMENT - 45: ["player Ada use ender_eye"],
    MOMENT - 16: [f"scatter {LOOT} 110 4 71 -8 11 79 -2 count=2 speed=0.06"],
}
# A software renderer needs seconds for the large picture, so the page is held at one instant.
HOLD = f"""() => new Promise((held) => clumpsim.mirror.changed.listen(() => {{
    if (clumpsim.mirror.status.tick < {MOMENT}) return;
    const now = performance.now();
    performance.now = () => now;
    clumpsim.mirror.apply = () => {{}};
    held();
}}))"""
LARGEST = """((items) => items.columns.id[
    items.columns.count.indexOf(Math.max(...items.columns.count.subarray(0, items.length)))
])(clumpsim.mirror.items)"""


def main() -> None:
    if reason := browsing.missing():
        sys.exit(f"No picture: {reason}")
    with browsing.server() as url, browsing.browser() as chromium:
        link = f"{url}#token={browsing.TOKEN}"
        tab = browsing.Tab(chromium, link, WIDTH // 8, HEIGHT // 8, device_scale_factor=SHARPNESS)
        tab.until("window.clumpsim?.connection.canQuery")
        tab.stop_drawing()
        tab.page.keyboard.press("Shift")  # which dismisses the opening hint
        tab.aim(TARGET, CAMERA)
        for tick, lines in STAGING.items():
            tab.until(f"clumpsim.mirror.status.tick >= {tick}")
            tab.run(*lines)
            tab.read(f"clumpsim.selection.choices = [{{ type: 'item', id: {LARGEST} }}]")
        tab.page.evaluate(HOLD)
        tab.page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
        tab.until(f"clumpsim.stage.canvas.width === {WIDTH * SHARPNESS}")
        tab.read("clumpsim.labels.update(Infinity, true)")
        tab.draw_once()
        tab.page.screenshot(path=PICTURE, quality=88)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
