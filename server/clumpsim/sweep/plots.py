"""The report's plots, as SVG. No text of the user's enters them."""

import base64
import io
from collections.abc import Callable, Sequence
from statistics import fmean

import matplotlib.style
import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from clumpsim.sweep.advice import amount
from clumpsim.sweep.measuring import TOTAL, Outcome
from clumpsim.sweep.results import Results, Trial

INK, MUTED, GRID = "#1d2733", "#5b6775", "#e6eaee"
BASELINE, CHOSEN, HARMFUL, PLAIN = "#6b7683", "#15804d", "#c8502e", "#3f76b5"
WIDTH_INCHES = 10.4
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


@_styled
def compare(results: Results, colours: Sequence[str]) -> str:
    """A bar for each setting's mean, and a dot for each seed."""
    trials = results.trials
    panels = {"Entities, on average": [trial.values("mean_entities") for trial in trials]}
    if results.collects:
        mark = " (incomplete)" if TOTAL in results.incomplete else ""
        if results.has_rate:
            panels[f"Collected an hour{mark}"] = [trial.rates() for trial in trials]
        else:
            totals = [[*map(float, trial.in_the_end(TOTAL))] for trial in trials]
            panels[f"Collected in the end{mark}"] = totals
    panels["Mean move, in blocks"] = [trial.values("mean_merge_distance") for trial in trials]
    labels = [trial.label.replace(", ", "\n") for trial in trials]
    row_inches = 0.2 + 0.15 * max(label.count("\n") + 1 for label in labels)
    figure = Figure((WIDTH_INCHES, 0.7 + row_inches * len(trials)), layout="constrained")
    all_axes = figure.subplots(1, len(panels), sharey=True)
    for axes, (title, rows) in zip(all_axes, panels.items(), strict=True):
        _draw_bars(axes, rows, colours)
        axes.set_title(title)
    all_axes[0].set_yticks(range(len(trials)), labels, color=INK)
    all_axes[0].set_ylim(len(trials) - 0.4, -0.6)
    return _as_address(figure)


@_styled
def over_time(results: Results, choice: Trial | None) -> str:
    """A line for each setting's mean, in a band from its lowest seed to its highest."""
    panels: dict[str, Callable[[Outcome], list[int]]] = {"Entities": lambda one: one.entities}
    if results.collects:
        panels["Items collected"] = lambda one: one.curve(TOTAL)
    trials = _thin_out(results.trials, choice)
    seconds = np.array(results.outcomes[0].ticks) / TICKS_PER_SECOND
    figure = Figure((WIDTH_INCHES, 3.6), layout="constrained")
    all_axes = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (title, curve) in zip(all_axes, panels.items(), strict=True):
        top = 1
        for trial, colour in zip(trials, _line_colours(trials, choice), strict=True):
            curves = np.array([curve(outcome) for outcome in trial.outcomes])
            top = max(top, curves[:, seconds >= min(SETTLING_SECONDS, seconds[-1] / 4)].max())
            axes.fill_between(seconds, curves.min(0), curves.max(0), color=colour, alpha=0.15, lw=0)
            (line,) = axes.plot(seconds, curves.mean(0), color=colour, label=trial.label, lw=1.3)
            if trial is choice:
                line.set(linewidth=2.4, zorder=3)
            elif colour == BASELINE:
                line.set(linestyle="--", zorder=4)
        axes.set(title=title, xlabel="seconds of game time", xmargin=0)
        axes.set_ylim(0, 1.12 * top)  # a pile that merges at the start would flatten all else
        axes.yaxis.set_major_formatter(FuncFormatter(_spell_tick))
        axes.grid(axis="y")
    if len(trials) > 1:
        columns = max(1, 130 // (6 + max(len(trial.label) for trial in trials)))
        handles = all_axes[0].get_lines()
        figure.legend(handles=handles, loc="outside lower center", ncols=columns)
    return _as_address(figure)


def _draw_bars(axes: Axes, rows: Sequence[Sequence[float]], colours: Sequence[str]) -> None:
    axes.barh(range(len(rows)), [*map(fmean, rows)], 0.62, color=colours, alpha=0.3)
    widest = max(map(max, rows)) or 1
    for place, (values, colour) in enumerate(zip(rows, colours, strict=True)):
        fan = np.linspace(-0.27, 0.27, len(values) + 2)[1:-1]  # equal values stay apart
        axes.plot(values, place + fan, "o", color=colour, markersize=3, clip_on=False)
        axes.text(max(values) + 0.03 * widest, place, amount(fmean(values)), va="center")
    axes.set_xlim(0, 1.25 * widest)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(_spell_tick))
    axes.tick_params(axis="y", length=0)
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
