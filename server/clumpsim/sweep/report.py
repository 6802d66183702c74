"""report.html: one page that needs no other file and runs no script."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import jinja2

from clumpsim.core.text import counted
from clumpsim.rules import RULES, spell
from clumpsim.sweep import cautions, plots
from clumpsim.sweep.advice import NEARLY_ALL, Advice, amount, describe, is_candidate
from clumpsim.sweep.measuring import TOTAL
from clumpsim.sweep.results import TOLERANCE, Results, Trial, Verdict
from clumpsim_client.text import plain

NOTES_MAX = 100
_COLOURS = {"baseline": plots.BASELINE, "chosen": plots.CHOSEN, "harmful": plots.HARMFUL}


class Column(NamedTuple):
    title: str
    values: Callable[[Trial], Sequence[float]]
    incomplete: bool = False
    tile: str = ""  # its title at the head of the page, if it stands there


class Row(NamedTuple):
    trial: Trial
    standing: str
    remark: str


def render_report(results: Results, advice: Advice | None) -> bytes:
    """Without advice, it is the page of a single run."""
    choice = advice.choice if advice else None
    featured = choice if advice else results.trials[0]
    rows = [_row(results, trial, advice) for trial in results.trials]
    colours = [_COLOURS.get(row.standing, plots.PLAIN) for row in rows]
    notes = dict.fromkeys(note for outcome in results.outcomes for note in outcome.notes)
    page = _template().render(
        name=Path(results.plan.scenario.name).absolute().name,
        plan=results.plan,
        results=results,
        advice=advice,
        featured=featured,
        baseline=results.baseline(choice) if choice else None,
        cautions=[
            *cautions.about_figures(results),
            *(cautions.about_advice(results) if advice else ()),
        ],
        comparison=plots.compare(results, colours) if advice else None,
        over_time=plots.over_time(results, choice),
        columns=list(_columns(results)),
        counter_columns=list(_counter_columns(results)),
        rows=rows,
        shared_rules=_shared_rules(results),
        cadence_note=cautions.CADENCE_NOTE,
        notes=list(notes)[:NOTES_MAX],
        nearly_all=NEARLY_ALL,
        tolerance=TOLERANCE,
    )
    return page.encode("utf-8", "backslashreplace")


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        amount=amount, mean=fmean, counted=counted, plain=plain, percent="{:.0%}".format
    )
    return environment.get_template("report.html.jinja")


def _row(results: Results, trial: Trial, advice: Advice | None) -> Row:
    if advice is None:
        return Row(trial, "plain", "")
    if not trial.setting.clumping:
        return Row(trial, "baseline", "baseline")
    if trial is advice.choice:
        return Row(trial, "chosen", "recommended")
    shortfall = results.shortfall(trial)
    remarks = [describe(shortfall)] if shortfall.verdict else []
    if shortfall.verdict == Verdict.UNSURE:
        remarks.append("the seeds disagree")
    if not is_candidate(results, trial):
        remarks.append("the mod cannot be set so")
    remark = "; ".join(remarks) or ("collects no less" if results.collects else "")
    return Row(trial, "harmful" if shortfall.verdict else "plain", remark)


def _columns(results: Results) -> Iterator[Column]:
    def figure(title: str, name: str, tile: str = "", incomplete: bool = False) -> Column:
        return Column(title, lambda trial: trial.values(name), incomplete, tile)

    incomplete = TOTAL in results.incomplete
    rated = results.has_rate and results.collects
    yield figure("Mean entities", "mean_entities", "Entities, on average")
    yield figure("Peak entities", "peak_entities", "Entities at the peak")
    if rated:
        yield Column("Items an hour", Trial.rates, incomplete, "Items collected an hour")
    yield figure("Collected", "collected", "" if rated else "Items collected", incomplete)
    yield figure("Despawned", "despawned")
    yield figure("Destroyed", "destroyed")
    yield figure("Left on the ground", "left_on_ground")
    yield figure("Mean move", "mean_merge_distance", "Mean move, in blocks")
    yield figure("Longest move", "max_merge_distance")


def _counter_columns(results: Results) -> Iterator[Column]:
    def of(colour: str) -> Iterator[Column]:
        incomplete = colour in results.incomplete
        if results.has_rate:
            yield Column(f"{colour}, an hour", lambda trial: trial.rates(colour), incomplete)
        yield Column(f"{colour}, items", lambda trial: trial.at_last_tick(colour), incomplete)

    for colour in results.counters:
        yield from of(colour)


def _shared_rules(results: Results) -> list[str]:
    """The rules that are neither varied nor at their defaults."""
    return [
        f"{name}={spell(value)}"
        for name, value in results.trials[-1].rules.items()
        if value != RULES[name].default and name not in results.plan.varied
    ]
