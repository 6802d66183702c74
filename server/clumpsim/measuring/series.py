"""Trends in a run's readings. A series has a value for each tick of a window."""

from math import sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.limits import TICKS_PER_HOUR

Series = NDArray[Any]

_WOBBLE_SHARE = 0.05  # of its gain: how far a steady total may stray from a straight line
BATCHES_MIN = 2.5  # in a window, for a total that rises in steps
_PARTS = 8  # of a window, to see how much a share varies
_T_95 = 2.36  # Student's t for that many, two-sided
_RECURRING_SHARE = 0.6  # of a series' wobble, to be seen in each third of it


def trend(ticks: Series, totals: Series) -> float:
    """Items an hour, by least squares. It barely moves with a clump that just misses the end."""
    centred = ticks - ticks.mean()
    return float(centred @ (totals - totals[0]) / (centred @ centred)) * TICKS_PER_HOUR


def steady_rate(ticks: Series, totals: Series) -> float | None:
    """Items an hour, or None if the total's pace changes, or it rises in too few steps."""
    ticks, totals = ticks - ticks[0], totals - totals[0]
    gain, rate = max(float(totals[-1]), 0.0), trend(ticks, totals)
    if np.ptp(totals - rate * ticks / TICKS_PER_HOUR) <= max(2 * sqrt(gain), _WOBBLE_SHARE * gain):
        return max(rate, 0.0)
    # Harvests make a staircase, which tilts a least-squares line by where the window cuts it.
    # The narrowest band that holds it has its true slope.
    first, second = np.triu_indices(len(ticks), 1)
    slopes = (totals[second] - totals[first]) / (ticks[second] - ticks[first])
    slope = slopes[np.ptp(totals - np.outer(slopes, ticks), axis=1).argmin()]
    offsets = totals - slope * ticks
    recurs = min(map(np.ptp, np.array_split(offsets, 3))) >= _RECURRING_SHARE * np.ptp(offsets)
    enough = BATCHES_MIN * np.ptp(offsets) <= gain
    return float(slope) * TICKS_PER_HOUR if recurs and enough else None


def lasting_change(stock: Series) -> Series:
    """How far both the lows and the highs move from the first half to the second.

    Stock that rises with each harvest and is cleared again has none. It works on each column.
    """
    early, late = np.array_split(stock.astype(np.int64), 2)
    lows, highs = late.min(axis=0) - early.min(axis=0), late.max(axis=0) - early.max(axis=0)
    return np.where(np.sign(lows) == np.sign(highs), lows, 0)


def rises_throughout(stock: Series, step: int) -> bool:
    """Whether its lows rise by more than `step` from each quarter to the next."""
    return bool((np.diff([part.min() for part in np.array_split(stock, 4)]) > step).all())


def share_margin(part: Series, whole: Series) -> float:
    """The 95% margin of one running total's share of another, relative to that share."""
    points = np.linspace(0, len(part) - 1, _PARTS + 1).astype(int)
    own, of_all = np.diff(part[points]), np.diff(whole[points])
    if own.sum() <= 0 or of_all.sum() <= 0:
        return 0.0
    residuals = own - of_all * own.sum() / of_all.sum()
    return float(_T_95 * residuals.std(ddof=1) * sqrt(_PARTS) / own.sum())
