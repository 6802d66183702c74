"""Tick time against moving items, beside the peers."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from benchmarks import peer
from benchmarks.engine import PEER_ITEMS, TICK_MS, luanti_ms, slide
from benchmarks.timing import in_new_process

SIZES = (1000, 3000, 10_000, 30_000, 100_000, 300_000)
PEER_SIZES = (1000, PEER_ITEMS, 15_000)


def sliding_points() -> list[tuple[float, float]]:
    """The sliding load at one density: live entities and milliseconds, both on average."""
    runs = [
        slide("sliding", swap={"300000": str(size), " 1100": f" {1100 * (size / 300_000) ** 0.5}"})
        for size in SIZES
    ]
    return [(ticks.entities.mean(), ticks.ms.mean()) for ticks in [*runs, slide("sliding_million")]]


def draw(path: Path) -> None:
    lines = {
        "Luanti, not merging": ([(size, luanti_ms(size)) for size in PEER_SIZES], "#d1603d"),
        "clumpsim, merging": (in_new_process(sliding_points), "#2a7f62"),
        "numpy, adding speed to position": (
            [(size, peer.numpy_ms(size)) for size in (*SIZES, 1_000_000)],
            "#8a8f98",
        ),
    }
    figure = Figure(figsize=(8, 4.8), layout="constrained")
    axes = figure.subplots()
    for name, (points, colour) in lines.items():
        if points[0][1] is not None:
            axes.loglog(*zip(*points, strict=True), "o-", color=colour, label=name)
    axes.axhline(TICK_MS, color="black", linestyle=":", label="20 ticks a second")
    axes.set(xlabel="moving items", ylabel="milliseconds a tick")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=110)
