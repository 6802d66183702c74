"""What a setting does to a farm that works in the plain game, and where."""

import re
from collections import Counter
from statistics import fmean

from clumpsim.core.text import list_names, spell_place
from clumpsim.measuring.model import TOTAL, Ending
from clumpsim.sweep.comparison import (
    RATE_TOLERANCE_ITEMS,
    TOLERANCE,
    Shortfall,
    Verdict,
    judge,
    shortfall,
)
from clumpsim.sweep.results import Results, Trial
from clumpsim.sweep.tuning.farms import Farm

_COUNTER_NOTE = re.compile(r"(?P<name>the \w+ counter) .*?(?P<place>-?\d+ -?\d+ -?\d+)")
_SORTING = {
    "misrouted": "sends {item} to the wrong storage, behind the filter at {filter}",
    "passed_filter": "lets {item} pass its filter at {filter}",
    "filter_item_lost": "breaks the filter at {filter}",
}


def find_harm(farm: Farm, results: Results, trial: Trial) -> Shortfall:
    baseline = results.baseline(trial)
    if trial is baseline:
        return Shortfall(Verdict.SAFE)
    if farm.neighbours:
        return _exchange(farm, baseline, trial)
    found = shortfall(results, trial)
    if found.verdict:
        found = found._replace(text=_in_full(found, farm, baseline, trial))
    return max(found, _missorting(baseline, trial), key=lambda one: one.verdict)


def _exchange(farm: Farm, baseline: Trial, trial: Trial) -> Shortfall:
    """Items that merge across a wall or a floor, and so end in another farm's storage."""

    def stored(of: Trial) -> list[int]:
        return [sum(run.in_the_end.get(one, 0) for one in farm.counters) for run in of.outcomes]

    def lacking(wanted: list[int], found: list[int]) -> list[float]:
        return [one - other for one, other in zip(wanted, found, strict=True)]

    wanted = max(fmean(stored(baseline)), 1)
    gaps = lacking(stored(baseline), stored(trial))
    tolerance = max(TOLERANCE * wanted, RATE_TOLERANCE_ITEMS)
    places = [site.where for site in farm.neighbours]
    others = f"your farm{'s' * (len(places) > 1)} at {list_names(places)}"
    lost = lacking(baseline.in_the_end(TOTAL), trial.in_the_end(TOTAL))
    # With the same drops and as many items collected, a difference either way is no chance.
    moved = fmean(max(abs(gap) - abs(loss), 0) for gap, loss in zip(gaps, lost, strict=True))
    share = fmean(gaps) / wanted
    if moved > tolerance:
        text = f"swaps items with {others}"
        if abs(share) > TOLERANCE:
            loses = f"loses {share:.0%} of its items to {others}"
            text = loses if share > 0 else f"takes items from {others}, {-share:.0%} of its own"
        return Shortfall(Verdict.WORSE, moved / wanted, text)
    if verdict := judge(gaps, tolerance):
        return Shortfall(verdict, share, f"stores {share:.0%} less beside {others}")
    return Shortfall(verdict)


def _in_full(found: Shortfall, farm: Farm, baseline: Trial, trial: Trial) -> str:
    text = found.text
    if text.startswith("destroys"):
        text = f"loses {found.share:.0%} of its items"
    if farm.is_standard:  # its coordinates would mean nothing to the reader
        for colour in trial.outcomes[0].flow["rates"]:
            text = text.replace(f"at the {colour} counter", farm.counters.get(colour, ""))
        return text.partition(", most ")[0].strip()
    for note in baseline.outcomes[0].notes:
        if (counter := _COUNTER_NOTE.match(note)) and text.endswith(counter["name"]):
            text += f" ({counter['place']})"
    if ", most " not in text and (astray := _gone_astray(baseline, trial)):
        text += f"; {astray}"
    return text


def _gone_astray(baseline: Trial, trial: Trial) -> str:
    """Where most of the items are that the plain game delivers and this setting does not."""
    excess: Counter[str] = Counter()
    places: dict[str, Ending] = {}
    for sign, one in ((-1, baseline), (1, trial)):
        for ending in (end for outcome in one.outcomes for end in outcome.account["ended"]):
            if ending["place"] in ("ground", "lost") and "pos" in ending:
                fate = ending.get("cause", "ground")
                excess[fate] += sign * ending["items"]
                places[fate] = ending
    for fate, items in excess.most_common(1):
        if items > TOLERANCE * _went_in(baseline) * len(baseline.outcomes):
            verbs = {"ground": "lie on the ground", "despawned": "despawn"}
            verb = verbs.get(fate, f"are lost ({fate})")
            return f"items {verb} at {spell_place(places[fate]['pos'])}"
    return ""


def _missorting(baseline: Trial, trial: Trial) -> Shortfall:
    """The total may hold up while items end in the wrong chest."""

    def missorted(of: Trial) -> list[int]:
        return [sum(one["items"] for one in run.account["sorting_faults"]) for run in of.outcomes]

    before, went_in = missorted(baseline), max(_went_in(baseline), 1)
    gaps = [after - usual for after, usual in zip(missorted(trial), before, strict=True)]
    if not (verdict := judge(gaps, TOLERANCE * went_in if any(before) else 0)):
        return Shortfall(verdict)
    faults = (fault for outcome in trial.outcomes for fault in outcome.account["sorting_faults"])
    worst = max(faults, key=lambda fault: fault["items"])
    item, place = worst["item"].removeprefix("minecraft:"), spell_place(worst["filter"])
    text = _SORTING[worst["fault"]].format(item=item, filter=place)
    return Shortfall(verdict, fmean(gaps) / went_in, text)


def _went_in(trial: Trial) -> float:
    return fmean(outcome.account["went_in"]["items"] for outcome in trial.outcomes)
