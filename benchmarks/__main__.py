"""Run the benchmarks: python -m benchmarks [--write] [PART…]"""

import argparse
import importlib
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import llvmlite.binding
import psutil

from benchmarks import plot

PARTS = ("engine", "stream", "viewer", "recording", "loading", "sweeping")
DOCS = Path(__file__).parents[1] / "docs"
VERDICTS = {True: "yes", False: "**no**", None: "not judged"}


def hardware() -> str:
    return (
        f"{os.cpu_count()} {platform.machine()} cores ({llvmlite.binding.get_host_cpu_name()}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, numba {version('numba')}, numpy {version('numpy')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(PARTS) or (arguments.write and arguments.parts):
        parser.error(f"give --write, which runs all, or parts out of {', '.join(PARTS)}")

    lines = [
        f"Measured on {hardware()}.",
        "",
        "| load | measured | target | met |",
        "|---" * 4 + "|",
    ]
    print(*lines, sep="\n", flush=True)
    for part in arguments.parts or PARTS:
        for row in importlib.import_module(f"benchmarks.{part}").measure():
            cells = row["load"], row["measured"], row["target"], VERDICTS[row["met"]]
            lines.append(f"| {' | '.join(cells)} |")
            print(lines[-1], flush=True)
    if arguments.write:
        page = DOCS / "performance.md"
        table = re.compile(r"(?<=<!-- table -->\n).*(?=\n<!-- end -->)", re.DOTALL)
        page.write_text(table.sub(lambda _: "\n".join(lines), page.read_text("utf-8")), "utf-8")
        plot.draw(DOCS / "images" / "performance.png")


if __name__ == "__main__":
    main()
