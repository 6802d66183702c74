"""The setting to choose, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from clumpsim.rules import RULES, spell
from clumpsim.sweep import mod
from clumpsim.sweep.measuring import TOTAL
from clumpsim.sweep.results import TOLERANCE, Results, Shortfall, Trial, Verdict

NEARLY_ALL = 0.9
GAIN_SHARE_MIN = 0.05  # of the baseline's entities; less is not worth a wider radius
GAIN_ENTITIES_MIN = 5  # nor is this, unless it is a third of them

_SAFEST_BATCH = {
    "batch_hopper_siphoning": True,
    "hopper_batch_size": 64,
    "batch_siphon_min_threshold": 2,
}


@dataclass(frozen=True)
class Advice:
    tone: Literal["good", "bad", "neutral"]
    headline: str
    reason: str
    choice: Trial | None = None
    lines: Sequence[str] = ()  # to paste on the server
    next_options: str = ""  # to add to the next sweep


def advise(results: Results) -> Advice:
    candidates = [trial for trial in results.trials if is_candidate(results, trial)]
    if not candidates:
        return Advice(
            "neutral",
            "Nothing to recommend",
            "None of these settings is clumping as the Item Clumps mod can do it on a real server.",
        )
    verdicts = [(trial, results.shortfall(trial).verdict) for trial in candidates]
    if safe := [trial for trial, verdict in verdicts if verdict == Verdict.NO_LESS]:
        return _recommend(results, safe, candidates)
    if unsure := [trial for trial, verdict in verdicts if verdict == Verdict.UNSURE]:
        return _ask_for_more(results, unsure)
    return _offer_batches(results, candidates)


def is_candidate(results: Results, trial: Trial) -> bool:
    """Whether an admin could choose it. What all settings share is an assumption instead."""
    chosen = {*results.plan.varied, "max_clump_size"}
    return trial.setting.clumping and all(
        mod.is_realistic(name, trial.rules[name]) for name in chosen
    )


def describe(shortfall: Shortfall) -> str:
    """Such as `collects 12% less an hour at the red counter`."""
    place = "" if shortfall.where == TOTAL else f" at the {shortfall.where} counter"
    span = "in the end" if shortfall.lost else "an hour"
    return f"collects {shortfall.share:.0%} less {span}{place}"


def amount(value: float) -> str:
    """A figure with as many digits as a reader wants."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")


def _gain(results: Results, trial: Trial) -> float:
    return results.baseline(trial).mean("mean_entities") - trial.mean("mean_entities")


def _boldness(trial: Trial) -> tuple[float, ...]:
    """The radius, then the rules that differ from the mod's defaults, then the entities left."""
    changes = sum(value != RULES[name].default for name, value in trial.setting.values)
    return trial.rules["merge_radius"], changes, trial.mean("mean_entities")


def _recommend(results: Results, safe: list[Trial], candidates: list[Trial]) -> Advice:
    best = max(safe, key=lambda trial: _gain(results, trial))
    best_gain = _gain(results, best)
    crowd = results.baseline(best).mean("mean_entities")
    worthwhile = best_gain > max(GAIN_SHARE_MIN * crowd, min(GAIN_ENTITIES_MIN, crowd / 3))
    enough = [one for one in safe if _gain(results, one) >= NEARLY_ALL * best_gain]
    choice = min(enough if worthwhile else safe, key=_boldness)
    named = {"enable_clumping", "merge_radius", *results.plan.axes}
    lines = mod.gamerule_lines(choice.rules, named)
    radius = f"merge_radius {choice.rules['merge_radius']}"
    before = amount(results.baseline(choice).mean("mean_entities"))
    after = amount(choice.mean("mean_entities"))
    reason = f"It leaves {after} entities on average where the game's own merging leaves {before}"
    span = "an hour" if results.has_rate else "in the end"
    reason += (
        f", and collects no less {span}, to within {TOLERANCE:.0%}." if results.collects else "."
    )
    batches = " with batch siphoning" if choice.rules["batch_hopper_siphoning"] else ""
    warning = _warn_of(results, [trial for trial in candidates if trial not in safe])
    if not worthwhile:
        headline = f"Clumping gains little here; with the mod, use {radius}{batches}"
        return Advice("neutral", headline, reason + warning, choice, lines)
    if choice is not best:
        share = _gain(results, choice) / best_gain
        reason += f" That is {share:.0%} of the gain of the best safe setting ({best.label})."
    if choice.rules["merge_radius"] > min(trial.rules["merge_radius"] for trial in safe):
        reason += f" A smaller radius gets under {NEARLY_ALL:.0%} of the best gain."
    return Advice("good", f"Use {radius}{batches}", reason + warning, choice, lines)


def _warn_of(results: Results, harmful: list[Trial]) -> str:
    if not harmful:
        return ""
    first = min(harmful, key=_boldness)
    shortfall = results.shortfall(first)
    doubt = " on average, though the seeds disagree" * (shortfall.verdict == Verdict.UNSURE)
    return f" Avoid {first.label}: it {describe(shortfall)}{doubt}."


def _ask_for_more(results: Results, unsure: list[Trial]) -> Advice:
    nearest = min(unsure, key=lambda trial: results.shortfall(trial).share)
    return Advice(
        "bad",
        "Every setting collects less than the game's own merging, but it may be chance",
        f"The nearest, {nearest.label}, {describe(results.shortfall(nearest))} on average, but the "
        "seeds disagree: that is noise, or it fails only now and then. More seeds will tell.",
        next_options=f"--seeds {4 * len(results.plan.seeds)}",
    )


def _offer_batches(results: Results, candidates: list[Trial]) -> Advice:
    nearest = min(candidates, key=lambda trial: results.shortfall(trial).share)
    advice = Advice(
        "bad",
        "Every setting collects less than the game's own merging",
        f"The best of them ({nearest.label}) {describe(results.shortfall(nearest))}.",
        lines=mod.gamerule_lines(_SAFEST_BATCH, mod.BATCH_RULES),
    )
    if any(_SAFEST_BATCH.items() <= trial.rules.items() for trial in candidates):
        return replace(
            advice,
            reason=f"{advice.reason} Even the batch rules below do not close the gap, so leave "
            "the mod off this server, or rebuild the place where merges carry items astray.",
        )
    return replace(
        advice,
        reason=f"{advice.reason} Either merges carry items away from the hoppers, or the hoppers "
        "cannot keep up: with the mod each takes one item at a time, 9,000 an hour, where the "
        "game takes a stack. The batch rules below, from the mod's release 1.4.0, cure only the "
        "second. Sweep them before you paste them.",
        next_options=" ".join(
            f"--rule {name}={spell(value)}" for name, value in _SAFEST_BATCH.items()
        ),
    )
