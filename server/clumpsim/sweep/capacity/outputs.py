"""A sweep of rates and places as text, as results.csv and as JSON."""

from collections.abc import Callable, Iterable, Iterator
from statistics import fmean
from typing import Any

from clumpsim.core.text import spell_place
from clumpsim.measuring import TOTAL
from clumpsim.rules import spell
from clumpsim.sweep.capacity.axes import spell_rate
from clumpsim.sweep.capacity.conclusion import (
    conclude,
    list_warnings,
    options_to_repeat,
    place_finding,
    remark,
)
from clumpsim.sweep.capacity.levels import Capacity, Ladder, TestedPoint, TestedRate
from clumpsim.sweep.results import amount
from clumpsim.sweep.table import gauge_columns, rate_column
from clumpsim.sweep.terminal import align, paragraph


def capacity_paragraphs(capacity: Capacity, replay: str) -> Iterator[str]:
    """`replay` is the command that all runs have in common."""
    grid = capacity.grid
    conclusions = [conclude(capacity, ladder) for ladder in capacity.ladders]
    if grid.compares_servers:
        yield align(list(zip(*table_of_servers(capacity), strict=True)))
    for one in conclusions:
        yield paragraph(f"{one.headline}. {one.reason}", one.next_options)
    for finding in filter(None, (place_finding(capacity), *list_warnings(capacity))):
        yield paragraph(f"{finding.title}. {finding.text}", finding.options)
    for ladder in capacity.ladders:
        yield _rate_table(capacity, ladder)
        if capacity.split_by_place():
            yield _place_table(capacity, ladder)
    if point := next(filter(None, (one.to_repeat for one in conclusions)), None):
        command = f"{replay} {options_to_repeat(grid, point)}"
        yield paragraph("To repeat the run that falls short:", command)


def capacity_rows(capacity: Capacity) -> list[dict[str, object]]:
    """They hold numbers and words of our own only, so that none is a formula to a spreadsheet."""
    names = dict.fromkeys(name for rules in capacity.grid.settings for name, _ in rules)
    return [_row(capacity, run, names) for run in capacity.runs]


def capacity_data(capacity: Capacity) -> dict[str, Any]:
    grid, several = capacity.grid, len(capacity.grid.places) > 1
    findings = filter(None, (place_finding(capacity), *list_warnings(capacity)))
    runs = zip(capacity_rows(capacity), capacity.runs, strict=True)
    return {
        "limits": [_limit(capacity, ladder) for ladder in capacity.ladders],
        "depends_on_place": bool(capacity.split_by_place()) if several else None,
        "differs_by_place": bool(capacity.ends_apart()) if several else None,
        "incomplete": capacity.incomplete,
        "warnings": [finding._asdict() for finding in findings],
        "runs": [
            row
            | dict(run.point.rules)
            | {"per_hour": run.point.per_hour, "incomplete": run.test.incomplete}
            | {"account": run.test.account, "gauges": run.test.gauges}
            | {"faults": run.test.faults, "replay": options_to_repeat(grid, run.point)}
            for row, run in runs
        ],
    }


def table_of_servers(capacity: Capacity) -> list[list[str]]:
    """Its head, with a column for each server and the guide, and then a row for each rate."""
    ladders = capacity.ladders
    rows = [
        [
            "offered/h" * capacity.has_inflow,
            *(capacity.grid.column_title(one.rules) for one in ladders),
        ]
    ]
    for levels in zip(*(ladder.levels for ladder in ladders), strict=True):
        rate = f"{levels[0].per_hour:,.10g}" * capacity.has_inflow
        rows.append([rate, *(one.status + "?" * bool(one.incomplete) for one in levels)])
    return rows


def describe_held(level: TestedRate) -> str:
    return f"{level.held} of {len(level.runs)}{'?' * bool(level.incomplete)}"


def _rate_table(capacity: Capacity, ladder: Ladder) -> str:
    def column(title: str, values: Callable[[TestedRate], list[float]]) -> list[str]:
        return [title, *(amount(fmean(one)) if one else "-" for one in map(values, levels))]

    levels = ladder.levels
    rates = [f"{level.per_hour:,.10g}" for level in levels]
    columns = [
        ["offered/h", *rates],
        ["runs that hold", *map(describe_held, levels)],
        column("delivered/h", lambda level: level.delivered(TOTAL)),
        column("refused", lambda level: [run.test.refused for run in level.runs]),
        column("lost", lambda level: [run.test.lost for run in level.runs]),
    ]
    remarks = [
        f"{rate}: {text}"
        for rate, level in zip(rates, levels, strict=True)
        if len(levels) > 1 and (text := remark(capacity.grid, level))
    ]
    table = align(columns if capacity.has_inflow else [columns[1], columns[4]], labelled=False)
    title = f"{ladder.label}\n" * bool(ladder.label)
    return "\n\n".join(filter(None, [title + table, "\n".join(remarks)]))


def _place_table(capacity: Capacity, ladder: Ladder) -> str:
    places = capacity.grid.places
    columns = [["place", *map(spell_place, places)]]
    for level in ladder.levels:
        title = f"{level.per_hour:,.10g}" if capacity.has_inflow else "runs that hold"
        columns.append([title, *(describe_held(level.at(place)) for place in places)])
    return align(columns)


def _row(capacity: Capacity, run: TestedPoint, rules: Iterable[str]) -> dict[str, object]:
    point, test = run
    first = test.faults[0] if test.faults else None
    x, y, z = (first and first["pos"]) or (None, None, None)
    return {
        **{name: spell(dict(point.rules).get(name, test.rules[name])) for name in rules},
        "per_hour": spell_rate(point.per_hour),
        **dict(zip(("place_x", "place_y", "place_z"), point.place, strict=True)),
        "seed": point.seed,
        "ticks": point.ticks,
        "digest": test.digest,
        "status": test.status,
        "fault": first["kind"] if first else None,
        **{"fault_x": x, "fault_y": y, "fault_z": z},
        "incomplete": spell(bool(test.incomplete)),
        "refused": test.refused,
        "lost": test.lost,
        **{rate_column(where): test.per_hour(where) for where in (TOTAL, *capacity.counters)},
        **gauge_columns(test),
    }


def _limit(capacity: Capacity, ladder: Ladder) -> dict[str, Any]:
    def highest(ladder: Ladder) -> float | None:
        return ladder.highest.per_hour if ladder.highest else None

    conclusion, next_up = conclude(capacity, ladder), ladder.next_up
    return {
        "rules": dict(ladder.rules),
        "headline": conclusion.headline,
        "reason": conclusion.reason,
        "next_options": conclusion.next_options,
        "highest_per_hour": highest(ladder),
        "next": next_up
        and {
            "per_hour": next_up.per_hour,
            "status": next_up.status,
            "faults": next_up.worst.test.faults,
        },
        "fails_below": [level.per_hour for level in ladder.lapses],
        "places": [
            {"place": list(place), "highest_per_hour": highest(ladder.at(place))}
            for place in capacity.grid.places
        ],
    }
