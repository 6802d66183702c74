"""The browser view's script time and draw calls, with a hundred thousand moving items."""

import sys
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

from scripts import browsing

FEW, MANY = 100, 100_000
SIDE = 600
FRAMES = 30
SCRIPT_MS_MAX = 8
# On ice the items keep sliding, and with a cap of 1 none merge.
SCENARIO = """
world.floor = "blue_ice"
rules.max_clump_size = 1
step = [{run = "tick freeze"}]
"""
KINDS = "bone,apple,string,arrow,coal,wheat,carrot,potato"


def _load(tab: browsing.Tab, entities: int) -> dict[str, Any]:
    """A frame a tick, each drawn before the next, so that every picture has all items to move."""
    scatter = f"scatter {KINDS} {entities} 0 64 0 {SIDE} 64 {SIDE} speed=0.3"
    tab.run("kill @e[type=item]", scatter)
    tab.settle()
    costs = []
    for _ in range(FRAMES):
        tab.read(
            "[clumpsim.link.decoding, clumpsim.updating].map((meter) => meter.samplesMs.splice(0))"
        )
        tab.run("tick step")
        tab.settle()
        decoding, updating = tab.read(
            "[clumpsim.link.decoding.samplesMs, clumpsim.updating.samplesMs]"
        )
        costs.append(max(decoding) + max(updating))
    lags = "clumpsim.mirror.items.columns.lag.subarray(0, 3 * clumpsim.mirror.items.length)"
    return {
        "ms": mean(costs),
        "moving": tab.read(
            f"{lags}.filter((lag, at, all) => at % 3 === 0 && (lag || all[at + 2])).length"
        ),
        "calls": tab.read("clumpsim.stage.renderer.info.render.calls"),
    }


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
            # Few pixels: a software renderer would take the cores from the script.
            tab = browsing.Tab(
                chromium, f"{url}#token={browsing.TOKEN}", 1280, 720, device_scale_factor=0.25
            )
            tab.settle()
            tab.look((SIDE / 2, 64, SIDE / 2), (0, 1.4 * SIDE, 0.4 * SIDE))
            few, many = _load(tab, FEW), _load(tab, MANY)
    measured = (
        f"{many['ms']:.1f} ms to decode and update {many['moving']:,} moving items; "
        f"{many['calls']} draw calls, and {few['calls']} with {FEW} items"
    )
    met = many["moving"] == MANY and many["ms"] < SCRIPT_MS_MAX and many["calls"] <= few["calls"]
    return [row | {"measured": measured, "met": met}]


if __name__ == "__main__":
    rows = measure()
    for row in rows:
        print(f"{row['load']}: {row['measured']} (target: {row['target']})")
    sys.exit(not all(row["met"] for row in rows))
