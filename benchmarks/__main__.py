"""Run the benchmarks: python -m benchmarks [--write] [PART…]"""

import argparse
import importlib
import platform
import re
from importlib.metadata import version
from pathlib import Path

import llvmlite.binding
import psutil

from benchmarks import plot
from benchmarks.timing import in_new_process
from clumpsim.core.cores import usable_cores

PARTS = ("engine", "everyday", "stream", "viewer", "recording", "loading", "sweeping")
DOCS = Path(__file__).parents[1] / "docs"
VERDICTS = {True: "yes", False: "**no**", None: ""}


def hardware() -> str:
    return (
        f"{usable_cores()} {platform.machine()} cores ({llvmlite.binding.get_host_cpu_name()}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}, "
        f"Python {platform.python_version()}, numba {version('numba')}, numpy {version('numpy')}."
    )


def table(rows: list[dict]) -> str:
    cells = [("load", "measured", "target", "met"), ("---",) * 4]
    cells += [(row["load"], row["measured"], row["target"], VERDICTS[row["met"]]) for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def publish(name: str, text: str, write: bool) -> None:
    print(text, end="\n\n", flush=True)
    if write:
        page = DOCS / "performance.md"
        place = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        before, after = place.split(page.read_text("utf-8"), maxsplit=1)
        page.write_text(f"{before}\n{text}\n\n{after}", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--write", action="store_true", help="update docs/performance.md")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")

    publish("hardware", hardware(), arguments.write)
    for part in arguments.parts or PARTS:
        measure = importlib.import_module(f"benchmarks.{part}").measure
        # The engine's loads each start a process themselves, and the plot shares their peer.
        rows = measure() if part == "engine" else in_new_process(measure)
        publish(part, table(rows), arguments.write)
        if part == "engine" and arguments.write:
            plot.draw(DOCS / "images" / "performance.png")


if __name__ == "__main__":
    main()
