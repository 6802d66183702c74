"""The counters whose rates depend on a gap that a run has met."""

import numpy as np

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.commands.reports import describe_gap
from clumpsim.engine.world import World
from clumpsim.importers.hoppers import REACH


def gaps_near_counters(world: World) -> dict[str, str]:
    """By colour, the first gap within reach of the counter's line or of a drop."""
    gaps = list(world.level.gaps.found.values())
    if not gaps:
        return {}
    lines = world.hopper_lines()
    places = np.array([gap.cell for gap in gaps])
    sources = world.sources.rows[: world.sources.count]
    drops = [*sources["low"], *sources["high"]]
    found = {}
    for colour, cells in counter_cells(world).items():
        ends, near = list(filter(lines.is_container, cells)), np.zeros(len(gaps), bool)
        for place in (*lines.upstream(ends), *lines.downstream(ends), *drops):
            near |= abs(places - place).max(axis=1) <= REACH
        if near.any():
            first = gaps[near.argmax()]
            found[colour] = describe_gap(first.text, first.cell)
    return found
