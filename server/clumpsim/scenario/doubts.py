"""Drops that are allowed, but probably not where they were meant to be."""

from collections.abc import Iterator
from itertools import product
from math import floor
from typing import TYPE_CHECKING

from clumpsim.core.geometry import Position
from clumpsim.gamedata.traits import traits
from clumpsim.limits import Y_MAX, Y_MIN
from clumpsim.scenario.model import Scenario

if TYPE_CHECKING:
    from clumpsim.engine.world import World


def doubts_about_drops(scenario: Scenario, world: "World") -> Iterator[str]:
    """A box at the wrong height, such as a schematic's own, would give a wrong rate in silence."""
    for drop in scenario.drops:
        if doubt := _doubt_about_box(world, *scenario.drop_box(drop)):
            name = f"line {drop.line}: the drop" if drop.line else "the --drop"
            yield f"{name} of {drop.kind.item.removeprefix('minecraft:')} {doubt}; check its box"


def _doubt_about_box(world: "World", low: Position, high: Position) -> str | None:
    """Judges by its corners and middles, as a box may be huge."""
    xs, ys, zs = ({floor(a), floor((a + b) / 2), floor(b)} for a, b in zip(low, high, strict=True))
    if all(traits()["full_cube"][world.blocks.get(*cell)] for cell in product(xs, ys, zs)):
        return "starts inside solid blocks"
    top = min(max(*ys, Y_MIN), Y_MAX)
    if not any(world.blocks.read((x, Y_MIN, z), (x, top, z)).any() for x, z in product(xs, zs)):
        return "has only the void under it"
    return None
