"""The report's plots, as SVG. No text of the user's enters them."""

import base64
import io
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import matplotlib.style
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from clumpsim.measuring import TOTAL, Outcome
from clumpsim.sweep.results import Results, Trial, amount

INK, MUTED, GRID = "#1d2733", "#5b6775", "#e6eaee"
BASELINE, CHOSEN, HARMFUL, PLAIN = "#6b7683", "#15804d", "#c8502e", "#3f76b5"
# Each chart is an image of its own and about as wide as a phone, where they stand in one column.
BARS_WIDTH_INCHES, BAR_ROW_INCHES, LINE_INCHES = 3.4, 0.28, 0.15
LINES_INCHES = 4.1, 2.8
CURVES_MAX = 8
TICKS_PER_SECOND = 20
SETTLING_SECONDS = 3

_STYLE = {
    "svg.hashsalt": "clumpsim",  # the same results give the same bytes
    "font.size": 9.5,
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#c5ccd4",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.axisbelow": True,
    "grid.color": GRID,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}
_styled = matplotlib.style.context(_STYLE, after_reset=True)


class Chart(NamedTuple):
    title: str
    address: str


@_styled
def compare(results: Results, colours: Sequence[str]) -> list[Chart]:
    """A bar for each setting's mean, and a dot for each seed."""
    trials = results.trials
    panels = {"Entities, on average": [trial.values("mean_entities") for trial in trials]}
    if results.collects:
        mark = " (incomplete)" if TOTAL in results.incomplete else ""
        if results.has_rate():
            panels[f"Delivered an hour{mark}"] = [trial.rates() for trial in trials]
        else:
            panels[f"Items collected{mark}"] = [trial.values("collected") for trial in trials]
    panels["Mean move, in blocks"] = [trial.values("mean_merge_distance") for trial in trials]
    labels = [trial.label.replace(", ", "\n") for trial in trials]
    label_inches = LINE_INCHES * max(label.count("\n") + 1 for label in labels)
    height = 0.6 + (label_inches + BAR_ROW_INCHES) * len(trials)
    charts = []
    for title, rows in panels.items():
        figure = Figure((BARS_WIDTH_INCHES, height), layout="constrained")
        axes = figure.subplots()
        _draw_bars(axes, rows, colours, labels, BAR_ROW_INCHES / (label_inches + BAR_ROW_INCHES))
        axes.set_title(title)
        charts.append(Chart(title, _as_address(figure)))
    return charts


@_styled
def over_time(results: Results, lines: Sequence[tuple[Trial, str]]) -> list[Chart]:
    """A line for each setting's mean, in a band from its lowest seed to its highest."""
    panels: dict[str, Callable[[Outcome], list[int]]] = {"Entities": lambda one: one.entities}
    if results.collects:
        panels["Items collected"] = lambda one: one.curve(TOTAL)
    seconds = np.array(results.outcomes[0].ticks) / TICKS_PER_SECOND
    charts = []
    for title, curve in panels.items():
        figure = Figure(LINES_INCHES, layout="constrained")
        axes, top = figure.subplots(), 1
        for trial, colour in lines:
            curves = np.array([curve(outcome) for outcome in trial.outcomes])
            top = max(top, curves[:, seconds >= min(SETTLING_SECONDS, seconds[-1] / 4)].max())
            axes.fill_between(seconds, curves.min(0), curves.max(0), color=colour, alpha=0.15, lw=0)
            (line,) = axes.plot(seconds, curves.mean(0), color=colour, lw=1.1)
            if colour == CHOSEN:
                line.set(linewidth=2, zorder=3)
            elif colour == BASELINE:
                line.set(linestyle="--", zorder=4)
        axes.set(title=title, xlabel="seconds of game time", xmargin=0)
        axes.set_ylim(0, 1.12 * top)  # a pile that merges at the start would flatten all else
        axes.yaxis.set_major_formatter(FuncFormatter(_spell_tick))
        axes.grid(axis="y")
        charts.append(Chart(title, _as_address(figure)))
    return charts


def choose_lines(trials: Sequence[Trial], choice: Trial | None) -> list[tuple[Trial, str]]:
    """The settings to draw over time, each with its colour."""
    shown = _thin_out(trials, choice)
    return list(zip(shown, _line_colours(shown, choice), strict=True))


def _draw_bars(
    axes: Axes,
    rows: Sequence[Sequence[float]],
    colours: Sequence[str],
    labels: Sequence[str],
    bar_share: float,
) -> None:
    """Each label stands above its bar, so that a narrow chart has room for both."""
    thickness = 0.7 * bar_share
    widest = max(max(values, default=0) for values in rows) or 1
    for place, (values, colour, label) in enumerate(zip(rows, colours, labels, strict=True)):
        axes.text(0.015 * widest, place - 0.55 * thickness, label, va="bottom", size=8.5)
        if not values:
            axes.text(0.015 * widest, place, "no rate that lasts", va="center", color=MUTED)
            continue
        axes.barh(place, fmean(values), thickness, color=colour, alpha=0.3)
        fan = np.linspace(-0.45, 0.45, len(values) + 2)[1:-1]  # equal values stay apart
        axes.plot(values, place + thickness * fan, "o", color=colour, markersize=3, clip_on=False)
        axes.text(max(values) + 0.03 * widest, place, amount(fmean(values)), va="center")
    axes.set(xlim=(0, 1.25 * widest), yticks=[])
    axes.set_ylim(len(rows) - 1 + 0.6 * bar_share, 0.5 * bar_share - 1)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(_spell_tick))
    axes.grid(axis="x")


def _thin_out(trials: Sequence[Trial], choice: Trial | None) -> list[Trial]:
    kept = set(np.linspace(0, len(trials) - 1, CURVES_MAX).round())
    return [trial for place, trial in enumerate(trials) if place in kept or trial is choice]


def _line_colours(trials: Sequence[Trial], choice: Trial | None) -> list[str]:
    if len(trials) == 1:
        return [PLAIN]
    others = map(matplotlib.colors.to_hex, colormaps["plasma"](np.linspace(0, 0.8, len(trials))))
    return [
        CHOSEN if trial is choice else colour if trial.setting.clumping else BASELINE
        for trial, colour in zip(trials, others, strict=True)
    ]


def _spell_tick(value: float, _position: object) -> str:
    return f"{value:,.10g}"


def _as_address(figure: Figure) -> str:
    image = io.BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()
