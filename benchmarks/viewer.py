"""The browser view's script time and draw calls, with a hundred thousand moving items."""

import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from scripts import browsing

FEW, MANY = 100, 100_000
SIDE = 600
FRAMES = 60
SCRIPT_MS_MAX = 8
# On ice the items keep sliding, and with a cap of 1 none merge.
SCENARIO = """
world.floor = "blue_ice"
rules.max_clump_size = 1
step = [{run = "tick freeze"}]
"""
KINDS = "bone,apple,string,arrow,coal,wheat,carrot,potato"
MOVING = """((items) => items.columns.id.subarray(0, items.length).filter(
    (_, row) => items.columns.lag[3 * row] || items.columns.lag[3 * row + 2]
).length)(clumpsim.mirror.items)"""
TAKE_SAMPLES = (
    "[clumpsim.connection.decoding, clumpsim.updating].map((one) => one.samplesMs.splice(0))"
)


def _scatter(tab: browsing.Tab, entities: int) -> None:
    scatter = f"scatter {KINDS} {entities} 0 64 0 {SIDE} 64 {SIDE} speed=0.3"
    tab.run("kill @e[type=item]", scatter, "tick step")
    tab.settle()


def _frame_ms(tab: browsing.Tab) -> float:
    """Decoding one tick's frame, plus the dearest update of the scene that follows it."""
    tab.read(TAKE_SAMPLES)
    tab.run("tick step")
    tab.settle()
    return float(sum(map(max, tab.read(TAKE_SAMPLES))))


def measure() -> list[dict[str, Any]]:
    row = {
        "load": f"browser view, {MANY:,} moving items",
        "target": f"under {SCRIPT_MS_MAX} ms of script a frame; draw calls do not grow",
    }
    if reason := browsing.missing():
        return [row | {"measured": f"not measured: {reason}", "met": False}]
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "ice.toml")
        scenario.write_text(SCENARIO, encoding="utf-8")
        with browsing.server(scenario) as url, browsing.browser() as chromium:
            link = f"{url}#token={browsing.TOKEN}"
            tab = browsing.Tab(chromium, link, 1280, 720, device_scale_factor=0.25)
            tab.stop_drawing()
            tab.settle()
            tab.look((SIDE / 2, 64, SIDE / 2), (0, 1.4 * SIDE, 0.4 * SIDE))
            _scatter(tab, MANY)
            ms = mean(_frame_ms(tab) for _ in range(FRAMES))
            moving, calls = tab.read(MOVING), tab.draw_once()
            _scatter(tab, FEW)
            tab.until("!clumpsim.effects.ghosts.mesh.count")
            calls_for_few = tab.draw_once()
    measured = (
        f"{ms:.1f} ms to decode and update {moving:,} moving items, without drawing; "
        f"{calls} draw calls, and {calls_for_few} with {FEW} items"
    )
    met = moving == MANY and ms < SCRIPT_MS_MAX and calls <= calls_for_few
    return [row | {"measured": measured, "met": met}]
