"""What a reader must know before trusting the figures."""

from collections.abc import Iterator
from typing import NamedTuple

from clumpsim.core.text import counted
from clumpsim.rules import RULES, spell
from clumpsim.scenario import Scenario
from clumpsim.sweep import mod
from clumpsim.sweep.measuring import TOTAL
from clumpsim.sweep.plan import RADII_OPTION
from clumpsim.sweep.results import Results

CADENCE_NOTE = (
    "vanilla_cadence is on, so that items look for partners as often as on a real server; "
    "--rule vanilla_cadence=false turns it off"
)
SHORT_RUN_TICKS = 2400


class Caution(NamedTuple):
    title: str
    text: str
    code: str = ""


def about_figures(results: Results) -> Iterator[Caution]:
    if not results.has_inflow:
        yield Caution(
            "No inflow",
            "No new items arrive, so there is no rate, and the figures cover only the items that "
            "were there at the start. Add a farm's output, with your own item, rate and box:",
            _suggested_drop(results.plan.scenario),
        )
    elif not results.has_rate:
        yield Caution("No rate", "No new items arrive in the second half, where rates are taken.")
    for where, reason in results.incomplete.items():
        rate = "The rate of all hoppers" if where == TOTAL else f"The {where} counter's rate"
        yield Caution(f"{rate} is incomplete", reason)
    if strays := max(outcome.figures["reached_edge"] for outcome in results.outcomes):
        held = f"Up to {counted(int(strays), 'entity', 'entities')} reached the edge of the area"
        yield Caution("Items at the edge", f"{held}, and stayed there. Widen --area.")
    if failed := [outcome for outcome in results.outcomes if outcome.failures]:
        runs = counted(len(failed), "run")
        yield Caution(f"The scenario failed in {runs}", "First at", failed[0].failures[0])


def about_advice(results: Results) -> Iterator[Caution]:
    plan, rules = results.plan, results.trials[-1].rules
    if not results.collects:
        yield Caution(
            "Nothing is collected",
            "No hopper or player takes an item in any run, so these runs cannot show whether a "
            "setting harms a farm.",
        )
    elif results.has_rate and plan.scenario.ticks < SHORT_RUN_TICKS:
        yield Caution(
            "Short runs",
            "Streams may still be filling, which passes for a lower rate. For advice to act on:",
            "--ticks 6000",
        )
    if plan.settings[-1].clumping and "merge_radius" not in plan.axes:
        yield Caution(
            "Only one radius",
            "These runs cannot show whether another radius does better. To compare, add:",
            RADII_OPTION,
        )
    start = {**plan.scenario.rules, **plan.settings[-1].rules}
    if changed := [name for name in rules if rules[name] != start.get(name, RULES[name].default)]:
        yield Caution(
            "Rules change during the runs",
            "The source's commands change them, so the figures mix settings. To hold them still:",
            " ".join(f"--rule {name}={spell(rules[name])}" for name in changed),
        )
    unreal = [
        f"{name}={spell(value)}"
        for name, value in rules.items()
        if name not in plan.varied and not mod.is_realistic(name, value)
    ]
    if unreal:
        yield Caution(
            "Not as on a real server",
            "The mod cannot be set to this, which these runs assume:",
            " ".join(unreal),
        )


def _suggested_drop(scenario: Scenario) -> str:
    if scenario.site is not None:
        return scenario.site.suggested_drop()
    x, y, z = (round(part) for part in scenario.world.get("spawn") or (0, 64, 0))
    return f"--drop bone 20000 {x} {y + 2} {z} {x + 4} {y + 2} {z + 4}"
