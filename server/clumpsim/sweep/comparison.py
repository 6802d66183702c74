"""Whether a setting does worse than a baseline in which the farm works.

Runs are compared seed by seed, as both then see the very same drops.
"""

from collections.abc import Sequence
from enum import IntEnum
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.measuring import TOTAL, Outcome
from clumpsim.measuring.old_piles import SETTLED_TICKS
from clumpsim.sweep.results import Results, Trial, amount, backup_per_hour

TOLERANCE = 0.01  # of the baseline's rate or total
RATE_TOLERANCE_ITEMS = 3  # in the half of the run that is measured
# One-sided 95% points of Student's t, for 2, 3, 4... seeds; the last serves for all beyond.
_STUDENT = (6.31, 2.92, 2.35, 2.13, 2.02, 1.94, 1.89, 1.86, 1.83)


class Verdict(IntEnum):
    SAFE = 0
    NO_RATE = 1  # its runs are too short to tell
    UNSURE = 2  # worse on average, but the seeds disagree
    WORSE = 3


STATUS = dict(zip(Verdict, ("works", "unsettled", "doubtful", "breaks"), strict=True))


class Shortfall(NamedTuple):
    verdict: Verdict
    share: float = 0.0  # of what the baseline collects
    text: str = ""  # such as "collects 12% less an hour at the red counter"


_NONE = Shortfall(Verdict.SAFE)


def shortfall(results: Results, trial: Trial) -> Shortfall:
    """The surest way in which a setting falls short; of equally sure ones, the largest."""
    if pile := trial.old_pile:
        place = " ".join(map(str, pile))
        text = f"loses items to old piles until they are full, most at {place}"
        return Shortfall(Verdict.NO_RATE, 0, text)
    baseline = results.baseline(trial)
    loss = _loss_in_a_save if results.plan.scenario.imported else _loss
    effects = [
        test(baseline, trial, where) for where in results.places for test in (_lower_rate, loss)
    ]
    # Items that miss the hoppers count against a setting only by what it fails to collect.
    backup = _backup(baseline, trial)
    if trial.only_spills and (baseline.worst_backup or not any(one.verdict for one in effects)):
        backup = _NONE
    causes = [backup, _destruction(baseline, trial)]
    worst = max(causes + effects, key=lambda one: (one.verdict, one.share))
    # A cause tells more than its effect, and the total more than a counter that only repeats it.
    telling = causes + [one for one in effects if one.share >= worst.share - TOLERANCE]
    return worst._replace(text=next(one.text for one in telling if one.verdict == worst.verdict))


def items_measured(trial: Trial, where: str = TOTAL) -> float:
    """How many items arrive in the second half of a run, at the rate that lasts."""
    return fmean(trial.rates(where)) * _hours_measured(trial)


def rate_tolerance(baseline: Trial) -> float:
    """The share by which a safe setting's rate may be lower."""
    return max(TOLERANCE, RATE_TOLERANCE_ITEMS / items_measured(baseline))


def describe_backup(trial: Trial) -> str:
    """Where it backs up most, or nothing if no seed does."""
    if (flow := trial.worst_backup) is None:
        return ""
    backup, growth = flow["backups"][0], fmean(map(backup_per_hour, trial.outcomes))
    place = f"in the {backup['block']}" if backup["block"] else "on the ground"
    cell = " ".join(map(str, backup["pos"]))
    if not cell:  # the items despawn before they form a pile
        return f"leaves {amount(growth)} items an hour on the ground"
    if trial.only_spills:
        return f"leaves {amount(growth)} items an hour on the ground, most at {cell}"
    return f"backs up by {amount(growth)} items an hour, most {place} at {cell}"


def _backup(baseline: Trial, trial: Trial) -> Shortfall:
    if not (text := describe_backup(trial)):
        return _NONE
    growths = list(map(backup_per_hour, trial.outcomes))
    verdict = Verdict.WORSE if all(growths) else Verdict.UNSURE
    return Shortfall(verdict, fmean(growths) / fmean(baseline.rates()), text)


def _destruction(baseline: Trial, trial: Trial) -> Shortfall:
    """Where the game destroys some items too, their number varies by chance."""
    wanted = fmean(baseline.in_the_end(TOTAL))
    gaps = _gaps(trial.values("destroyed"), baseline.values("destroyed"))
    if not (verdict := judge(gaps, TOLERANCE * wanted if baseline.mean("destroyed") else 0)):
        return _NONE
    text = f"destroys {amount(fmean(gaps))} more items in a run"
    return Shortfall(verdict, fmean(gaps) / max(wanted, 1), text)


def _loss(baseline: Trial, trial: Trial, where: str) -> Shortfall:
    """Items that never arrive, however long one waits."""
    wanted = fmean(baseline.in_the_end(where))
    gaps = _gaps(baseline.in_the_end(where), trial.in_the_end(where))
    if not (verdict := judge(gaps, TOLERANCE * wanted)):
        return _NONE
    share = fmean(gaps) / wanted
    return Shortfall(verdict, share, f"collects {share:.0%} less in the end{_at(where)}")


def _loss_in_a_save(baseline: Trial, trial: Trial, where: str) -> Shortfall:
    """What old piles took early in a long run is lost only once, so a longer run must judge it."""

    def late(of: Trial) -> list[float]:
        early = [one.curve(where)[len(one.ticks) // 2] for one in of.outcomes]
        return _gaps(of.in_the_end(where), early)

    found = _loss(baseline, trial, where)
    if not found.verdict or trial.outcomes[0].ticks[-1] < SETTLED_TICKS:
        return found
    if judge(_gaps(late(baseline), late(trial)), TOLERANCE * fmean(late(baseline))):
        return found
    return Shortfall(Verdict.NO_RATE, found.share, f"{found.text}, but only early in the run")


def _lower_rate(baseline: Trial, trial: Trial, where: str) -> Shortfall:
    """Hoppers that fall ever further behind. A constant delay is no shortfall."""
    if not trial.rates(where):
        return Shortfall(Verdict.NO_RATE, 0, f"reaches no rate that lasts{_at(where)}")
    wanted = fmean(baseline.rates(where))
    tolerance = max(TOLERANCE * wanted, RATE_TOLERANCE_ITEMS / _hours_measured(trial))
    pairs = zip(baseline.outcomes, trial.outcomes, strict=True)
    gaps = [_rate_gap(*pair, where, slack=0.9 * tolerance) for pair in pairs]
    if not wanted or not (verdict := judge(gaps, tolerance)):
        return _NONE
    # What is said should agree with the rates that are shown, where those tell.
    shown = 1 - fmean(trial.rates(where)) / wanted
    share = shown if shown > TOLERANCE else fmean(gaps) / wanted
    return Shortfall(verdict, share, f"collects {share:.0%} less an hour{_at(where)}")


def _rate_gap(baseline: Outcome, outcome: Outcome, where: str, slack: float) -> float:
    """The difference of the rates, as far as the smallest lead in each quarter bears it out.

    A few large clumps tilt a rate by when they arrive. The lead that is left once a clump has
    been cleared does not depend on that.
    """
    last = len(outcome.ticks) - 1
    leads = _gaps(baseline.curve(where), outcome.curve(where))
    middle = (last // 2 + last + 1) // 2
    growth = min(leads[middle:]) - min(leads[last // 2 : middle])
    lasting = growth * TICKS_PER_HOUR / (outcome.ticks[middle] - outcome.ticks[last // 2])
    gap = (baseline.per_hour(where) or 0) - (outcome.per_hour(where) or 0)
    return min(max(gap, lasting - slack), lasting + slack)


def _hours_measured(trial: Trial) -> float:
    return trial.outcomes[0].ticks[-1] / 2 / TICKS_PER_HOUR


def _at(where: str) -> str:
    return "" if where == TOTAL else f" at the {where} counter"


def _gaps(wanted: Sequence[float], found: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(wanted, found, strict=True)]


def judge(gaps: Sequence[float], tolerance: float) -> Verdict:
    if fmean(gaps) <= tolerance:
        return Verdict.SAFE
    if len(gaps) == 1:
        return Verdict.WORSE
    noise = _STUDENT[min(len(gaps) - 2, len(_STUDENT) - 1)] * stdev(gaps) / sqrt(len(gaps))
    return Verdict.WORSE if fmean(gaps) > noise or min(gaps) > tolerance else Verdict.UNSURE
