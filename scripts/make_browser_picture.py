"""Takes the README's picture from the running demo: python -m scripts.make_browser_picture"""

import sys
from pathlib import Path

from scripts import browsing

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "browser.jpg"
TARGET, CAMERA = (-0.5, 67.4, 2.5), (6.5, 9.5, 23.5)
PLOTTED_STEPS, STEP_TICKS = 40, 30


def main() -> None:
    if reason := browsing.missing():
        sys.exit(f"No picture: {reason}")
    with browsing.server() as url, browsing.browser() as chromium:
        # Small while the world runs, since a software renderer is slow.
        link = f"{url}#token={browsing.TOKEN}"
        tab = browsing.Tab(
            chromium, link, 200, 150, device_scale_factor=1.5, reduced_motion="reduce"
        )
        tab.until("window.clumpsim?.link.canAsk")
        tab.run("tick freeze")
        tab.look(TARGET, CAMERA)
        for _ in range(PLOTTED_STEPS):
            tick = tab.run(f"tick step {STEP_TICKS}", "status")["tick"]
            tab.page.get_by_text(f"tick {tick:,}", exact=True).wait_for(state="attached")
        tab.run("player Ada spawn at 4 66 4 facing 20 0", "player Ada use ender_eye")
        tab.page.set_viewport_size({"width": 1280, "height": 720})
        tab.settle()
        tab.page.screenshot(path=PICTURE, quality=90)
    print(f"Wrote {PICTURE}")


if __name__ == "__main__":
    main()
