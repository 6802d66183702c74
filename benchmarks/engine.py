"""The engine's loads, with no viewer attached."""

import time
import tracemalloc
from functools import cache

import numpy as np
import psutil

from benchmarks import peer
from benchmarks.timing import (
    Ticks,
    back_free_memory,
    in_new_process,
    row,
    start,
    tick_ms,
    time_ticks,
)
from clumpsim.engine.merging.grid import CELL_LIFT
from clumpsim.engine.params import Params
from clumpsim.gamedata.items import Kind
from clumpsim.rules import Rules
from clumpsim.servers import DEFAULT_SERVER, SERVERS

TICK_MS = 50
PEER_ITEMS = 5000
EQUAL_RADIUS = 2
MILLIONS = (
    (1_000_000, 1_160_000, 2154, "p95 under 50 ms"),
    (1_500_000, 1_740_000, 2638, "an aim: p95 under 50 ms"),
)
PILES = {
    "singles": (1, {}),
    "singles, cap 64": (1, {"max_clump_size": 64}),
    "full clumps": (9999, {}),
    "stacks of 33, clumping off": (33, {"enable_clumping": False}),
}


@cache
def luanti_ms(items: int) -> float | None:
    return peer.luanti_ms(items) if peer.LUANTI.exists() else None


def slide(load: str, rules: dict | None = None, swap: dict | None = None) -> Ticks:
    run = start(load, swap, **(rules or {}))
    back_free_memory(512)
    return time_ticks(run, moving=True)


def sliding() -> list[dict]:
    first = in_new_process(slide, "sliding")
    floor_ns = 1e6 * peer.numpy_ms(300_000) / 300_000
    versus, met = "Luanti is not installed", None
    if (peer_ms := luanti_ms(PEER_ITEMS)) is not None:
        peer_ns = 1e6 * peer_ms / PEER_ITEMS
        versus = f"Luanti {peer_ns:,.0f} ns, {peer_ns / first.ns_per_entity:.0f} times as much"
        met = peer_ns >= 200 * first.ns_per_entity and first.percentile(95) < TICK_MS
    rows = [
        row(
            "300,000 items of 16 kinds sliding on blue ice, merging on",
            f"{first.ns_per_entity:.0f} ns an item ({versus}; bare numpy {floor_ns:.1f} ns); "
            f"median {first.median:.1f} ms, p95 {first.percentile(95):.1f} ms; {first.counts()}",
            "200 times cheaper than Luanti; p95 under 50 ms",
            met,
        )
    ]
    for name, ticks in (
        ("`merge_radius` 10", in_new_process(slide, "sliding", {"merge_radius": 10})),
        ("one kind", in_new_process(slide, "sliding_one_kind")),
    ):
        worst, median = ticks.ms.max() / first.median, ticks.median / first.median
        rows.append(
            row(
                f"the same with {name}",
                f"worst tick {ticks.ms.max():.0f} ms ({worst:.1f} times), "
                f"median {ticks.median:.1f} ms ({median:.2f} times); {ticks.counts()}",
                "worst at most 10 times, median 1.5 times the first row's median",
                worst <= 10 and median <= 1.5,
            )
        )
    beside = in_new_process(slide, "sliding_beside_farm")
    loss = beside.median / first.median - 1
    return [
        *rows,
        row(
            "the same beside a stream, 100 hoppers, a source and a walking player",
            f"median {beside.median:.1f} ms ({loss:+.0%}); {beside.counts()}",
            "at most 10% dearer",
            loss <= 0.1,
        ),
        *(million(*size) for size in MILLIONS),
    ]


def worst_height(rules: dict) -> int:
    """The floor, from 64 up, that is nearest to a border between layers of the merge grid."""
    scale = Params(0, Rules(rules)).cells_per_block_y
    return max(range(64, 84), key=lambda y: abs((y * scale + CELL_LIFT) % 1 - 0.5))


def sliding_on_servers() -> list[dict]:
    """Means, since most servers merge only in some ticks."""
    own = in_new_process(slide, "sliding", {"merge_radius": EQUAL_RADIUS})
    ratios = {}
    for name in SERVERS:
        if name != DEFAULT_SERVER:
            rules = {"server": name, "merge_radius": EQUAL_RADIUS}
            height = worst_height(rules)
            swap = {" 64 ": f" {height} ", " 63 ": f" {height - 1} "}
            ticks = in_new_process(slide, "sliding", rules, swap)
            ratios[name] = ticks.ns_per_entity / own.ns_per_entity
    measured = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items())
    return [
        row(
            f"300,000 sliding on each server, `merge_radius` {EQUAL_RADIUS}, at its worst height",
            f"times our own {own.ns_per_entity:.0f} ns an item: {measured}",
            "each at most 1.5 times",
            max(ratios.values()) <= 1.5,
        )
    ]


def million(live: int, scattered: int, side: int, target: str) -> dict:
    """As dense as the first row, with so many more that `live` are left after all merging."""
    rim, half = side + 39, side // 2
    swap = {"1000000": str(scattered), "2000": str(side), "2039": str(rim)}
    swap |= {" 999 ": f" {half - 1} ", " 1000 ": f" {half} "}
    ticks = in_new_process(slide, "sliding_million", None, swap)
    return row(
        f"at least {live:,} sliding, as dense",
        f"{ticks.ns_per_entity:.0f} ns an item; median {ticks.median:.0f} ms, "
        f"p95 {ticks.percentile(95):.0f} ms; {ticks.counts()}",
        target,
        ticks.percentile(95) < TICK_MS and ticks.awake.min() >= live,
    )


def resting_beside() -> list[dict]:
    runs = start("resting_beside"), start("resting_beside", {"at = 0": "at = 999"})
    for run in runs:
        run.advance(10)
    resting = runs[0].world.entities - runs[0].world.awake
    crowded, alone = (time_ticks(run) for run in runs)
    ratio = crowded.median / alone.median
    measured = (
        f"{crowded.median:.2f} ms against {alone.median:.2f} ms ({ratio:.2f} times); "
        f"{resting:,} asleep, {crowded.awake.mean():,.0f} awake on average"
    )
    return [row("1,000,000 resting beside 20,000 moving", measured, "1.5 times", ratio <= 1.5)]


def full_clumps() -> list[dict]:
    run, before = start("full_clumps"), _resident_bytes()
    world = run.world
    scatter_seconds = _seconds(run.advance)
    back_free_memory(1536)
    entities, landing_ms = world.entities, tick_ms(run)
    item_bytes = (_resident_bytes() - before) / entities
    at_rest_ms = time_ticks(run, 100).ms.max()
    change_ms = 1000 * _seconds(lambda: (world.run("gamerule merge_radius 2"), run.advance()))
    tracemalloc.start()
    digest_seconds = _seconds(world.digest)
    digest_bytes = tracemalloc.get_traced_memory()[1] / entities
    tracemalloc.stop()
    run.advance(6000 - world.now)
    despawn_ms = tick_ms(run)
    assert world.entities == 0
    return [
        row(
            "5,000,000 full clumps at rest",
            f"at most {at_rest_ms:.3f} ms a tick; {item_bytes:.0f} bytes an item; `scatter` "
            f"{scatter_seconds:.1f} s; the tick in which they land {landing_ms:.0f} ms, a rule "
            f"change with its tick {change_ms:.0f} ms, all despawning {despawn_ms:.0f} ms",
            "under 1 ms; 200 bytes; `scatter` under 5 s",
            at_rest_ms < 1 and item_bytes <= 200 and scatter_seconds < 5,
        ),
        row(
            "their digest",
            f"{digest_bytes:.0f} bytes an item more at its peak; {digest_seconds:.1f} s",
            "at most 50 bytes",
            digest_bytes <= 50,
        ),
    ]


def piles() -> list[dict]:
    def total_ms(entities: int, count: int, rules: dict) -> float:
        swap = {"200000": str(entities), "count=1": f"count={count}"}
        return np.median([time_ticks(start("pile", swap, **rules)).ms.sum() for _ in range(3)])

    rows = []
    for name, pile in PILES.items():
        small, large = total_ms(20_000, *pile), total_ms(200_000, *pile)
        measured = f"{large:.0f} ms for 40 ticks, {large / small:.1f} times the cost of 20,000"
        rows.append(row(f"200,000 in one block: {name}", measured, "20 times", large <= 20 * small))
    return rows


def hundred() -> list[dict]:
    sample = time_ticks(start("hundred"), 2000)
    run = start("hundred")
    seconds = _seconds(lambda: run.advance(run.scenario.ticks))
    rate = run.scenario.ticks / seconds
    measured = f"{rate:,.0f} ticks a second, an hour in {seconds:.1f} s; {sample.counts()}"
    return [row("100 items that never rest, replayed", measured, "20,000 a second", rate >= 20_000)]


def churn(new_components: bool) -> list[dict]:
    run = start("churn")
    ms, resident = np.ones(run.scenario.ticks), []
    for tick in range(len(ms)):
        if new_components:
            run.world.summon(Kind.of("paper", f'{{custom_name:"{tick}"}}'), (0.5, 66, 0.5))
        ms[tick] = tick_ms(run)
        if tick + 1 in (len(ms) // 10, len(ms)):
            resident.append(_resident_bytes() / 2**20)
    median, p99 = np.percentile(ms, [50, 99])
    return [
        row(
            "spawning and despawning for 100,000 ticks" + new_components * ", ever new components",
            f"{resident[0]:.1f} MiB after 10,000 ticks, {resident[1]:.1f} at the end; median "
            f"{median:.2f} ms, p99 {p99 / median:.1f} times that; {run.world.entities:,} live",
            "flat memory; p99 at most 3 times the median",
            resident[1] - resident[0] < 2 and p99 <= 3 * median,
        )
    ]


def surroundings() -> list[dict]:
    water = time_ticks(start("streams"), moving=True)
    run = start("hoppers")
    run.advance(40)
    collected, hoppers = run.world.collected, time_ticks(run)
    working = (run.world.collected - collected) * 8 / len(hoppers.ms)
    run = start("idle")
    run.advance(60)
    idle = time_ticks(run)
    return [
        row(
            "100,000 items in flowing water",
            f"median {water.median:.0f} ms, p95 {water.percentile(95):.0f} ms; {water.counts()}",
            "under 50 ms",
            water.percentile(95) < TICK_MS,
        ),
        row(
            "10,000 working hoppers, all in step",
            f"mean {hoppers.ms.mean():.1f} ms, p95 {hoppers.percentile(95):.0f} ms; "
            f"{working:,.0f} working",
            "under 50 ms",
            hoppers.percentile(95) < TICK_MS,
        ),
        row(
            "10,000 idle hoppers, a still lake, 50,000 items on 10,000 full hoppers",
            f"mean {idle.ms.mean():.3f} ms; {idle.counts()}",
            "next to nothing: under 0.1 ms",
            idle.ms.mean() < 0.1,
        ),
    ]


def measure() -> list[dict]:
    jobs = [(resting_beside,), (full_clumps,), (piles,), (hundred,), (churn, False), (churn, True)]
    rest = (found for job in [*jobs, (surroundings,)] for found in in_new_process(*job))
    return [*sliding(), *sliding_on_servers(), *rest]


def _seconds(action) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def _resident_bytes() -> int:
    return psutil.Process().memory_info().rss
