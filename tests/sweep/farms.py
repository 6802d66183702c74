"""Small farms whose right answers are known."""

import csv

from clumpsim.measuring import measure
from clumpsim.scenario import from_text
from clumpsim.sweep.plan import make_plan, read_axes
from clumpsim.sweep.results import Results

# Four pairs of piles, 1, 2, 3 and 3 blocks apart, and far from all else.
LITTER = "[[step]]\nrun = '''\n{}\n'''\n".format(
    "\n".join(
        f'summon item {x} 64 {50 + 20 * row}.5 {{Item:{{id:"stick"}}}}'
        for row, apart in enumerate((1, 2, 3, 3))
        for x in (0.5, 0.5 + apart)
    )
)


def chute(per_hour, target="lime_wool", ticks=2400, count=1):
    """Drops fall on one hopper. Clumping limits it to 9,000 an hour."""
    return f"""
        ticks = {ticks}
        [[step]]
        run = [
          "fill -1 65 -1 1 68 1 glass",
          "fill 0 65 0 0 68 0 air",
          "setblock 0 64 0 hopper[facing=east]",
          "setblock 1 64 0 {target}",
        ]
        [[drop]]
        item = "bone"
        per_hour = {per_hour}
        count = {count}
        box = [0.3, 67, 0.3, 0.7, 67, 0.7]
    """


def sweep(text, *rules, seeds=2):
    """A sweep in this process, with no folder."""
    plan = make_plan(from_text(text), read_axes(rules), seeds)
    outcomes = {
        job: measure(plan.scenario.override(seed=job.seed, rules=job.setting.rules))
        for job in plan.jobs
    }
    return Results(plan, outcomes)


def read_rows(folder):
    with (folder / "results.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
