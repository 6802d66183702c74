"""Says for how many found farms a drop at the entry arrives at the end, in the plain game.

    python -m scripts.judge_farms FOLDER

It runs the two largest farms of each litematic in the folder, at any depth.
"""

import argparse
import io
import json
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path

from clumpsim.cli import main
from clumpsim.inspection.farms.listing import replay_options
from clumpsim.inspection.farms.search import find_farms

TICKS = 6000
SHARE_MIN = 0.6  # an empty filter keeps the first 45 items, and some are still on their way


def counted_and_dropped(build, farm):
    words = ["replay", str(build), *replay_options(farm), f"--ticks={TICKS}", "--json"]
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as errors:
        assert main(words) == 0, errors.getvalue()
    summary = json.loads(printed.getvalue())
    counted = sum(counter["items"] for counter in summary["counters"].values())
    return counted, summary["account"]["went_in"]["dropped"]


def share_delivered(build, farm):
    """Without what the build's own stock brings to the same ends."""
    counted, dropped = counted_and_dropped(build, farm)
    stock = counted_and_dropped(build, replace(farm, entries=()))[0] if counted else 0
    return (counted - stock) / dropped


def kind_of(farm):
    return "with a stream or a cart" if farm.parts.keys() & {"stream", "cart"} else "open hoppers"


def judge(folder):
    tried, working = Counter(), Counter()
    for build in sorted(folder.rglob("*.litematic")):
        found = find_farms(build)
        for note in found.notes:
            print(f"{'':5}  {build.name}: {note}")
        for farm in found.farms[:2]:
            share = share_delivered(build, farm)
            print(f"{share:5.0%}  {build.name}: {farm.description}", flush=True)
            tried[kind_of(farm)] += 1
            working[kind_of(farm)] += share >= SHARE_MIN
    for kind, number in tried.items():
        print(f"{kind}: {working[kind]} of {number} deliver")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    judge(parser.parse_args().folder)
