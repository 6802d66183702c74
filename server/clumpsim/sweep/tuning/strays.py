"""Drops of ours that never reach a farm's hoppers, even in the plain game.

They form a pile, and any wider radius then loses items to it. That says something of the farm only
if the save has such a pile too. Otherwise it is our entry that is wrong.
"""

from collections.abc import Sequence
from math import dist
from statistics import fmean
from typing import NamedTuple

from clumpsim.core.geometry import Box, Vector
from clumpsim.core.text import spell_place
from clumpsim.measuring import TOTAL
from clumpsim.sweep.comparison import RATE_TOLERANCE_ITEMS, TOLERANCE
from clumpsim.sweep.results import Trial
from clumpsim.sweep.warnings import Finding

_SAME_PILE = 3  # blocks


class Strays(NamedTuple):
    share: float  # of the inflow
    pile: Vector

    @property
    def finding(self) -> Finding:
        return Finding(
            "Our drops miss a part of it",
            f"In the plain game {self.share:.0%} of them stay on the ground, most at "
            f"{spell_place(self.pile)}, where the save has no items. Move the box of its --drop.",
        )

    def nearest(self, entries: Sequence[Box]) -> Box:
        return min(entries, key=lambda box: dist(box[:3], self.pile))


def find_strays(plain: Trial, litter: Sequence[Vector]) -> Strays | None:
    """`litter` is where items lie in the save."""
    dropped = fmean(run.account["went_in"]["items"] for run in plain.outcomes)
    stranded = dropped - fmean(plain.in_the_end(TOTAL)) - plain.mean("destroyed")
    endings = (one for run in plain.outcomes for one in run.account["ended"] if "pos" in one)
    piles = [one for one in endings if one["place"] == "ground" or one.get("cause") == "despawned"]
    if not piles or stranded <= max(TOLERANCE * dropped, RATE_TOLERANCE_ITEMS):
        return None
    x, y, z = max(piles, key=lambda one: one["items"])["pos"]
    is_real = any(dist(place, (x, y, z)) <= _SAME_PILE for place in litter)
    return None if is_real else Strays(stranded / dropped, (x, y, z))
