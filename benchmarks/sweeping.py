"""How a sweep gains from a second core: the whole command, from start-up to the report."""

import csv
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

SOURCE = Path(__file__).parents[1] / "configs" / "mob_farm.toml"
OPTIONS = ("--rule", "merge_radius=1,2,3,4", "--seeds", "8")  # with the baseline, 40 runs
RATIO_MAX = 0.65


def _sweep(jobs: int) -> tuple[float, list[str]]:
    with TemporaryDirectory() as out:
        command = ["clumpsim", "sweep", str(SOURCE), *OPTIONS, f"--jobs={jobs}", f"--out={out}"]
        started = perf_counter()
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
        seconds = perf_counter() - started
        with Path(out, "results.csv").open(encoding="utf-8", newline="") as file:
            return seconds, [row["digest"] for row in csv.DictReader(file)]


def measure() -> list[dict[str, Any]]:
    from clumpsim.cli import log
    from clumpsim.kernels import warm_up

    warm_up(log)
    (one, digests), (two, digests_of_two) = _sweep(1), _sweep(2)
    same = digests == digests_of_two
    return [
        {
            "load": f"a sweep of {len(digests)} runs of {SOURCE.name}",
            "measured": f"{one:.1f} s on one core, {two:.1f} s on two: {two / one:.2f} of the "
            f"time; digests {'equal' if same else 'DIFFERENT'}",
            "target": f"at most {RATIO_MAX} of the time",
            "met": same and two / one <= RATIO_MAX,
        }
    ]
