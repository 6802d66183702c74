"""What a reader must know before trusting the figures, of a sweep or of a single run."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from clumpsim.core.text import counted
from clumpsim.measuring import TOTAL, Flow, headline, warnings_about
from clumpsim.rules import Rules, spell
from clumpsim.scenario import Scenario
from clumpsim.servers import DEFAULT_SERVER
from clumpsim.sweep import mod
from clumpsim.sweep.plan import PLAIN_GAME, RADII_OPTION, RULES_WITHOUT_CLUMPING, as_options
from clumpsim.sweep.results import Results, Trial, amount, backup_per_hour

DELIVERED_SHARE_MIN = 0.9  # of the inflow, for a farm to count as working

_AIM = (
    "Check that each drop's box lies over the farm, and that the items' way ends in a hopper. "
    "The inspect command lists the hoppers."
)


class Finding(NamedTuple):
    title: str
    text: str  # the cause, and then what to do
    options: str = ""  # to add to the command


def find_problems(results: Results) -> list[Finding]:
    """Why the runs show no working farm, the root cause first. Any of them rules out advice."""
    flow_problems = (_flow_problem(results, trial) for trial in results.references)
    flow_problem, not_simulated = next(filter(None, flow_problems), None), _not_simulated(results)
    if not_simulated and results.collects:
        flow_problem = None  # a jam behind a part that never works here says nothing of the farm
    found = _failed_steps(results), not_simulated, flow_problem, _changing_rules(results)
    return list(filter(None, found))


def find_warnings(results: Results, featured: Trial | None) -> Iterator[Finding]:
    """What qualifies the figures. `featured` is the single run, or the recommended setting."""
    if not _not_simulated(results) and TOTAL in results.incomplete:
        reason = results.incomplete[TOTAL]
        yield Finding("The total is incomplete", f"Away from the counters, {reason}.")
    if strays := max(outcome.figures["reached_edge"] for outcome in results.outcomes):
        held = f"Up to {counted(int(strays), 'entity', 'entities')} reached the edge of the area"
        yield Finding("Items at the edge", f"{held}, and stayed there. Widen --area.")
    for sentence in warnings_about((featured or results.references[0]).outcomes[0].flow):
        yield Finding("Note", sentence)
    plan = results.plan
    if len(plan.settings) == 1:
        yield from _unlike_a_server(results.trials[0])
    elif featured and len(plan.axes.get("merge_radius", ())) < 2:
        text = "These runs cannot show whether another radius does better. To compare, add:"
        yield Finding("Only one radius", text, RADII_OPTION)


def _failed_steps(results: Results) -> Finding | None:
    if not (failed := [outcome for outcome in results.outcomes if outcome.failures]):
        return None
    first = failed[0].failures[0].replace("\n  ", ", in: ")
    return Finding(f"The scenario failed in {counted(len(failed), 'run')}", f"First at {first}")


def _not_simulated(results: Results) -> Finding | None:
    """A build is one machine. In a save, the counters say which part of it is the farm."""
    imported = results.plan.scenario.imported
    in_a_save = imported is not None and not imported.is_build
    places = results.counters if in_a_save and results.counters else [*results.counters, TOTAL]
    reasons = [results.incomplete[where] for where in places if where in results.incomplete]
    if not reasons:
        return None
    text = (
        f"Here {reasons[0]}. So the figures are incomplete, and not those of the game. Test the "
        "farm there, or run a copy without that part."
    )
    if in_a_save and not results.counters:
        text += " If that is no part of the farm, name the farm's last hopper with --counter."
    return Finding("A part of this farm is not simulated", text)


def _flow_problem(results: Results, trial: Trial) -> Finding | None:
    """Each cause here explains those after it, so only the first is named."""
    scenario = results.plan.scenario
    context = "With the game's own merging," if len(results.trials) > 1 else "In this run,"
    if trial.setting == PLAIN_GAME:
        context = "In the plain game,"
    if not results.has_inflow:
        return Finding(
            "No new items arrive",
            "The figures cover only the items that were there at the start, so there is no rate "
            "and no farm at work. Add a farm's output, with your own item, rate and box:",
            _suggested_drop(scenario),
        )
    flows = (outcome.flow for outcome in sorted(trial.outcomes, key=backup_per_hour, reverse=True))
    if flow := next((one for one in flows if one["backups"] and not one["only_spills"]), None):
        return _backed_up(flow, context, collects=any(trial.values("collected")))
    rates = (rate for outcome in trial.outcomes for rate in outcome.flow["rates"].values())
    if why_none := next(filter(None, (rate["why_none"] for rate in rates)), None):
        return Finding("There is no rate", why_none)
    rate, inflow = fmean(trial.rates()), fmean(trial.inflows())
    if not rate or rate < DELIVERED_SHARE_MIN * inflow:
        return Finding(
            "Many items never reach storage" if rate else "Nothing reaches storage",
            f"{context} {amount(rate)} of {amount(inflow)} items an hour are delivered. {_AIM}",
        )
    idle = [colour for colour in results.counters if not all(trial.rates(colour))]
    if idle and scenario.counters:  # a save's wool counters alone need not belong to the farm
        return Finding(
            f"Nothing reaches the {idle[0]} counter",
            f"{context} the items go elsewhere. Check its place, and that its farm has a drop.",
        )
    return None


def _backed_up(flow: Flow, context: str, *, collects: bool) -> Finding:
    growth = f"{context} {headline(flow).partition(': ')[2]}"
    if not collects:
        return Finding("Nothing is collected", f"{growth} {_AIM}")
    full, stopped = flow["full_storage"], not flow["rates"][TOTAL]["per_hour"]
    if stopped and full and "player" not in full and full["tick"] <= flow["window"][1]:
        place = "{} {} {}".format(*full["pos"])
        text = f"{growth} To measure the farm as if it were emptied in time, add:"
        return Finding(f"The {full['block']} at {place} is full", text, f"--counter {place}")
    worst = flow["backups"][0]
    remedy = (
        "If the hoppers cannot keep up, or their storage is full, add to them or lower the drop's "
        "rate. If the items miss the hoppers, narrow the drop's box to the part that reaches them."
        if worst["place"] == "ground"
        else "A hopper passes on 9,000 items an hour at most, and only to storage with room. Add "
        "a line of hoppers, or lower the drop's rate."
    )
    where = " at {} {} {}".format(*worst["pos"]) if worst["pos"] else ""
    return Finding(f"The line backs up{where}", f"{growth} {remedy}")


def _changing_rules(results: Results) -> Finding | None:
    scenario, trial = results.plan.scenario, results.trials[-1]
    start = Rules(scenario.override(rules=trial.setting.rules).start_rules)
    changed = {
        name: value
        for name, value in trial.rules.items()
        if value != start[name] and name not in mod.LABEL_RULES
    }
    if not changed:
        return None
    return Finding(
        "Rules change during the run",
        "The source's commands change them, so the figures mix settings. To hold them still, add:",
        as_options(changed),
    )


def _unlike_a_server(trial: Trial) -> Iterator[Finding]:
    if trial.rules["server"] != DEFAULT_SERVER:
        return
    wrong, clumping = mod.corrections(trial.rules), trial.rules["enable_clumping"]
    if not clumping:
        wrong = {name: wrong[name] for name in wrong if name in RULES_WITHOUT_CLUMPING}
    if wrong:
        assumed = ", ".join(f"{name} {spell(trial.rules[name])}" for name in wrong)
        server = f"a well-set {mod.RELEASE}" if clumping else "the game"
        text = f"This run has {assumed}. To model {server}, use:"
        yield Finding("Not as on a real server", text, as_options(wrong))


def _suggested_drop(scenario: Scenario) -> str:
    if scenario.imported is not None:
        return scenario.imported.report.suggested_drop
    x, y, z = (round(part) for part in scenario.world.get("spawn") or (0, 64, 0))
    return f"--drop bone 20000 {x} {y + 2} {z} {x + 4} {y + 2} {z + 4}"
