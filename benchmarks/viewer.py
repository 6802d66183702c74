"""The browser view's script time and draw calls, with many moving items and with a machine."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.timing import row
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

MACHINE_BLOCKS, WARM_UP_TICKS, CYCLE_TICKS, RUNNING_MS = 20_000, 60, 8, 6000
MACHINE_ROWS, ROWS_ABREAST, ROW_WIDTH, SLICES = 24, 6, 8, 48
BONES = ",".join(["{id:bone,count:64}"] * 9)
FILTER = ",".join(["{id:bone,count:41}", *["{id:stick}"] * 4])
# By x and y. An observer watches the dust, and fires a piston.
SLICE = [
    *((x, y, "smooth_stone") for x, y in ((3, 0), (2, 1), (4, 1), (1, 2), (2, 2), (3, 2))),
    (1, 1, "redstone_wall_torch[facing=west]"),
    (3, 1, "repeater[facing=east]"),
    *((x, y, "redstone_wire") for x, y in ((4, 2), (3, 3), (2, 3))),
    (1, 3, "comparator[facing=west]"),
    (0, 1, "barrel"),
    (0, 2, "hopper"),
    (0, 3, f"hopper[facing=east]{{Items:[{FILTER}]}}"),
    (0, 4, f"barrel{{Items:[{BONES}]}}"),
    (5, 2, "observer[facing=west]"),
    (6, 2, "piston[facing=up]"),
]
BLOCKS = """[...clumpsim.mirror.blocks.sections.values()].reduce(
    (sum, {at, cells}) => sum + (at[1] < 4 ? 0 : cells.filter(Boolean).length), 0)"""
CHANGED = """[...clumpsim.mirror.blocks.sections].reduce((sum, [key, {cells}]) =>
    sum + cells.filter((entry, index) => entry !== before.get(key).cells[index]).length, 0)"""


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


def _script_ms_a_frame(tab: browsing.Tab) -> float:
    """The CPU time of all script from one frame of the running world to the next."""
    session = tab.page.context.new_cdp_session(tab.page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds_and_frames() -> tuple[float, int]:
        metrics = session.send("Performance.getMetrics")["metrics"]
        seconds = next(one["value"] for one in metrics if one["name"] == "ScriptDuration")
        return seconds, tab.read("framesTaken")

    tab.read("{ window.framesTaken = 0; clumpsim.mirror.changed.listen(() => framesTaken++) }")
    tab.run("tick unfreeze")
    seconds_before, frames_before = seconds_and_frames()
    tab.page.wait_for_timeout(RUNNING_MS)
    seconds, frames = seconds_and_frames()
    return 1000 * (seconds - seconds_before) / (frames - frames_before)


def _changes_a_tick(tab: browsing.Tab) -> tuple[float, float]:
    """How many blocks change their state, and how many are moving."""
    changed, moving = [], []
    for _ in range(CYCLE_TICKS):
        tab.read("{ window.before = new Map(clumpsim.mirror.blocks.sections) }")
        tab.run("tick step")
        changed.append(tab.read(CHANGED))
        moving.append(tab.read("clumpsim.mirror.status.moving_blocks_in_view.length"))
    return mean(changed), mean(moving)


@contextmanager
def _tab(scenario: str) -> Iterator[browsing.Tab]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "load.toml")
        path.write_text(scenario, encoding="utf-8")
        with browsing.server(path) as url, browsing.browser() as chromium:
            link = f"{url}#token={browsing.TOKEN}"
            tab = browsing.Tab(chromium, link, 1280, 720, device_scale_factor=0.25)
            tab.stop_drawing()
            tab.settle()
            yield tab


def _moving_items() -> tuple[str, bool]:
    with _tab(SCENARIO) as tab:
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
    return measured, moving == MANY and ms < SCRIPT_MS_MAX and calls <= calls_for_few


def _machine_scenario() -> str:
    """Rows of sorter slices that switch for every item, built a tick apart to be out of step."""
    steps = []
    for number in range(MACHINE_ROWS):
        west, bottom = ROW_WIDTH * (number % ROWS_ABREAST), 64 + 6 * (number // ROWS_ABREAST)
        lines = [
            f"fill {west + x} {bottom + y} 0 {west + x} {bottom + y} {SLICES - 1} {block}"
            for x, y, block in SLICE
        ]
        commands = "\n".join(lines)
        steps.append(f'[[step]]\nat = {number}\nrun = """\n{commands}\n"""')
    return "\n".join(['[[step]]\nrun = "tick freeze"', *steps])


def _running_machine() -> tuple[str, bool]:
    with _tab(_machine_scenario()) as tab:
        tab.run(f"tick step {MACHINE_ROWS + WARM_UP_TICKS}")
        tab.look((ROW_WIDTH * ROWS_ABREAST / 2, 72, SLICES / 2), (30, 50, 60))
        blocks = tab.read(BLOCKS)
        changed, moving = _changes_a_tick(tab)
        ms = _script_ms_a_frame(tab)
    measured = (
        f"{ms:.1f} ms of script for each tick, without drawing; "
        f"{blocks:,} blocks, of which {changed:,.0f} change in a tick and {moving:,.0f} are moving"
    )
    return measured, blocks >= MACHINE_BLOCKS and moving > 0 and ms < SCRIPT_MS_MAX


def measure() -> list[dict[str, Any]]:
    target = f"under {SCRIPT_MS_MAX} ms of script a frame"
    loads = [
        (f"{MANY:,} moving items", f"{target}; draw calls do not grow", _moving_items),
        (f"a running machine of {MACHINE_BLOCKS:,} blocks", target, _running_machine),
    ]
    rows = []
    for load, aim, run in loads:
        reason = browsing.missing()
        measured, met = (f"not measured: {reason}", False) if reason else run()
        rows.append(row(f"browser view, {load}", measured, aim, met))
    return rows
