"""report.html for a sweep of rates and places."""

from collections.abc import Iterator

import numpy as np

from clumpsim.core.text import counted, spell_place
from clumpsim.measuring import TOTAL
from clumpsim.rules import spell
from clumpsim.scenario.rates import at_rate
from clumpsim.sweep import plots
from clumpsim.sweep.assumptions import (
    describe_length,
    describe_rules,
    describe_servers,
    describe_setup,
    shortened,
)
from clumpsim.sweep.capacity import conclusion
from clumpsim.sweep.capacity.faults import FAILS, HOLDS, UNSETTLED
from clumpsim.sweep.capacity.levels import Capacity, Ladder, TestedPoint, TestedRate
from clumpsim.sweep.capacity.outputs import describe_held, table_of_servers
from clumpsim.sweep.charts import Bar, Chart, Curve, bar_chart, line_chart
from clumpsim.sweep.guide import GUIDE_RULES
from clumpsim.sweep.plan import as_options
from clumpsim.sweep.report import render_page

_COLOURS = {HOLDS: plots.CHOSEN, UNSETTLED: plots.BASELINE, FAILS: plots.HARMFUL}


def render_capacity(capacity: Capacity) -> bytes:
    grid, first = capacity.grid, capacity.ladders[0]
    return render_page(
        "capacity.html.jinja",
        grid.scenario.name,
        capacity=capacity,
        grid=grid,
        words=conclusion,
        describe_held=describe_held,
        servers=table_of_servers(capacity) if grid.compares_servers else None,
        total=TOTAL,
        place_finding=conclusion.place_finding(capacity),
        warnings=list(conclusion.list_warnings(capacity)),
        charts={one.label: list(_charts(one)) for one in capacity.ladders if capacity.has_inflow},
        featured=list(_featured(capacity, first)),
        assumptions=_assumptions(capacity),
    )


def _around_the_limit(ladder: Ladder) -> list[TestedRate]:
    return [level for level in (ladder.highest, ladder.next_up) if level]


def _featured(capacity: Capacity, ladder: Ladder) -> Iterator[tuple[str, TestedPoint]]:
    """The runs whose items are accounted for, each with its title."""
    for level in _around_the_limit(ladder):
        parts = (
            ladder.label,
            conclusion.per_hour(level) * capacity.has_inflow,
            conclusion.describe_run(capacity.grid, level.worst.point),
        )
        yield ", ".join(filter(None, parts)), level.worst


def _charts(ladder: Ladder) -> Iterator[Chart]:
    bars = [
        Bar(
            [f"offered {conclusion.per_hour(level)}"],
            _COLOURS[level.status],
            level.delivered(TOTAL),
        )
        for level in ladder.levels
    ]
    yield bar_chart("Delivered an hour", bars)
    shown = _around_the_limit(ladder)
    ticks = shown[-1].worst.test.ticks
    curves = []
    for level in shown:  # a slower feed's runs may be longer
        runs = [np.interp(ticks, run.test.ticks, run.test.backlog) for run in level.runs]
        means, lows, highs = (one(runs, 0).tolist() for one in (np.mean, np.min, np.max))
        curves.append(Curve(_COLOURS[level.status], "bold", means, lows, highs))
    rates = " and ".join(f"{level.per_hour:,.10g}" for level in shown)
    seconds = [tick / plots.TICKS_PER_SECOND for tick in ticks]
    top = 1.12 * max(1, *(max(curve.highs) for curve in curves))
    yield line_chart(f"Items waiting, at {rates} an hour", seconds, curves, top)


def _assumptions(capacity: Capacity) -> dict[str, list[str]]:
    grid, level = capacity.grid, _around_the_limit(capacity.ladders[0])[0]
    scenario = at_rate(grid.scenario, grid.rates.inflows, level.per_hour)
    lengths = sorted(set(grid.ticks.values()))
    rates = [f"{', '.join(f'{rate:,.10g}' for rate in grid.rates.values)} an hour"]
    rates.append(f"the feeds and drops are shown at {conclusion.per_hour(level)}")
    setup = describe_setup(scenario, capacity.counters, capacity.notes)
    expectations = len(scenario.expectations)
    varied = [*grid.varied, *(GUIDE_RULES if grid.compares_servers else ())]
    return shortened(
        {
            "Server": describe_servers([run.test.rules for run in capacity.runs]),
            "Rates tried": rates if len(grid.rates.values) > 1 else [],
            **setup,
            "Places": ["; ".join(map(spell_place, grid.places))],
            "Runs": [describe_length(ticks, grid.seeds) for ticks in lengths],
            "Checked": [counted(expectations, "expectation")] if expectations else [],
            "Rules tried": [
                f"{name}={','.join(map(spell, grid.axes[name]))}" for name in grid.varied
            ],
            "Rules": [describe_rules([run.test.rules for run in capacity.runs], varied)],
            "Tuning guide": [as_options(GUIDE_RULES)] * grid.compares_servers,
            "Notes": [note for note in capacity.notes if note not in setup["Counters"]],
        }
    )
