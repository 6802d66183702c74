"""What a sweep of rules yields: results.csv, with a row a run, and the advice as JSON.

The table holds numbers and words of our own only. No name from a user's file gets in, so that
nothing in it can be a formula to a spreadsheet.
"""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from clumpsim.measuring import TOTAL, Outcome
from clumpsim.rules import spell
from clumpsim.scenario.rates import place_of_inflow
from clumpsim.sweep.advice import Advice
from clumpsim.sweep.comparison import STATUS, Shortfall
from clumpsim.sweep.folder import ADVICE, REPORT, TABLE
from clumpsim.sweep.plan import Job
from clumpsim.sweep.results import Results, Trial, backup_per_hour


@dataclass(frozen=True)
class Comparison:
    rows: list[dict[str, Any]]  # a run each
    advice: dict[str, Any]
    page: bytes
    paragraphs: list[str]
    notes: list[str]
    has_failed: bool  # whether a step did

    def files(self) -> dict[str, bytes]:
        advice = (json.dumps(self.advice, indent=2) + "\n").encode()
        return {TABLE: render_table(self.rows), REPORT: self.page, ADVICE: advice}


def setting_rows(results: Results) -> list[dict[str, object]]:
    runs = zip(results.plan.jobs, results.outcomes, strict=True)
    names = ("enable_clumping", *results.plan.axes)
    return [
        {name: job.setting.rules.get(name) for name in names} | run_figures(results, job, outcome)
        for job, outcome in runs
    ]


def advice_data(results: Results, advice: Advice) -> dict[str, Any]:
    return {
        "headline": advice.headline,
        "reason": advice.reason,
        "next_options": advice.next_options,
        "recommended": advice.choice and {**results.plan.defaults, **advice.choice.setting.rules},
        "apply": list(advice.lines),
        "farms": [_farm_data(results, advice)],
        "warnings": [finding._asdict() for finding in advice.warnings],
        "notes": results.notes,
    }


def _farm_data(results: Results, advice: Advice) -> dict[str, Any]:
    return {
        "name": "your farm",
        "standard": False,
        "inflow": None,
        "place": place_of_inflow(results.plan.scenario),
        "untested": None if advice.shortfalls else advice.headline,
        "settings": [
            setting_data(trial, advice.shortfalls.get(trial.setting)) for trial in results.trials
        ],
    }


def setting_data(trial: Trial, found: Shortfall | None) -> dict[str, Any]:
    """How one farm does under one setting."""
    return {
        "name": trial.label,
        "rules": trial.setting.rules,
        "status": found and STATUS[found.verdict],
        "problem": (found and found.text) or None,
        "mean_entities": round(trial.mean("mean_entities"), 3),
        "items_per_hour": round(fmean(trial.rates()), 1) if trial.rates() else None,
    }


def render_table(rows: Sequence[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    names = dict.fromkeys(name for row in rows for name in row)
    writer = csv.DictWriter(text, list(names), lineterminator="\n")
    writer.writeheader()
    for row in rows:
        writer.writerow({name: None if one is None else spell(one) for name, one in row.items()})
    return text.getvalue().encode()


def run_figures(results: Results, job: Job, outcome: Outcome) -> dict[str, object]:
    """None makes an empty cell."""
    rate = outcome.per_hour
    row: dict[str, object] = {
        "seed": job.seed,
        "digest": outcome.digest,
        **{name: round(value, 3) for name, value in outcome.figures.items()},
        "collected_in_the_end": outcome.in_the_end[TOTAL],
        rate_column(TOTAL): rate(TOTAL),
    }
    for colour in results.counters:
        row |= {f"{colour}_items": outcome.curve(colour)[-1], rate_column(colour): rate(colour)}
    backups = outcome.flow["backups"]
    x, y, z = (backups and backups[0]["pos"]) or (None, None, None)
    return row | {
        "incomplete": " ".join(map(rate_column, results.incomplete)),
        "inflow_per_hour": outcome.inflow_per_hour(),
        "backup_per_hour": round(backup_per_hour(outcome), 1),
        **{"backup_x": x, "backup_y": y, "backup_z": z},
        **gauge_columns(outcome),
    }


def gauge_columns(outcome: Outcome) -> dict[str, object]:
    rates = enumerate(outcome.gauge_rates, 1)
    return {f"gauge_{number}_per_hour": rate["per_hour"] for number, rate in rates}


def rate_column(where: str) -> str:
    return "items_per_hour" if where == TOTAL else f"{where}_per_hour"
