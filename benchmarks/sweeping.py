"""Sweeps from start-up to the report: the gain from a second core, and advice for a server."""

import csv
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from benchmarks.ten_farms import write_ten_farms

SOURCE = Path(__file__).parents[1] / "configs" / "mob_farm.toml"
OPTIONS = ("--rule", "merge_radius=1,2,3,4", "--seeds", "8")  # with the baseline, 40 runs
RATIO_MAX = 0.65
SERVER_SECONDS_MAX = 60
FARMS = 10


def _sweep(source: Path, *options: str) -> tuple[float, list[dict[str, str]]]:
    with TemporaryDirectory() as out:
        command = ["clumpsim", "sweep", str(source), *options, f"--out={out}"]
        started = perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
        seconds = perf_counter() - started
        with Path(out, "results.csv").open(encoding="utf-8", newline="") as file:
            return seconds, list(csv.DictReader(file))


def _advise_a_server() -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        seconds, rows = _sweep(write_ten_farms(Path(folder)))
    tested = {row["farm"] for row in rows if row["status"] != "untested"}
    own = sum(farm.startswith("own") for farm in tested)
    return {
        "load": f"a sweep of a Paper server with {FARMS} farms far apart, and the standard ones",
        "measured": f"{seconds:.0f} s for {len(rows):,} runs; {own} of its farms found and tested",
        "target": f"under {SERVER_SECONDS_MAX} s",
        "met": seconds < SERVER_SECONDS_MAX and own == FARMS,
    }


def measure() -> list[dict[str, Any]]:
    from clumpsim.cli import log
    from clumpsim.kernels import warm_up

    warm_up(log)
    (one, rows), (two, rows_of_two) = (
        _sweep(SOURCE, *OPTIONS, f"--jobs={jobs}") for jobs in (1, 2)
    )
    same = [row["digest"] for row in rows] == [row["digest"] for row in rows_of_two]
    return [
        {
            "load": f"a sweep of {len(rows)} runs of {SOURCE.name}",
            "measured": f"{one:.1f} s on one core, {two:.1f} s on two: {two / one:.2f} of the "
            f"time; digests {'equal' if same else 'DIFFERENT'}",
            "target": f"at most {RATIO_MAX} of the time",
            "met": same and two / one <= RATIO_MAX,
        },
        _advise_a_server(),
    ]
