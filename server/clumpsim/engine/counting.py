"""Counters that are attached to containers, and the storage that they keep from filling."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from clumpsim.gamedata.traits import COLOURS
from clumpsim.hopper_lines import HopperLines
from clumpsim.kernels.records import Cell

if TYPE_CHECKING:
    from clumpsim.engine.world import World


def attach_counters(world: "World", colours: Mapping[Cell, str]) -> None:
    """A counter belongs to its cell: it counts at whatever container stands there."""
    world.counters.attached.update(colours)
    mark_containers(world)


def mark_containers(world: "World") -> None:
    """Works out the containers' `counter` and `never_fills`, after any was changed."""
    attached = world.counters.attached
    if not attached:
        return
    lines = HopperLines(lambda cell: world.blocks.get(*cell))
    counters: dict[Cell, int] = {}
    for cell in filter(lines.is_container, attached):
        for half in lines.halves(cell):
            counters.setdefault(half, 1 + COLOURS.index(attached[cell]))
    world.containers.mark(counters, list(filter(lines.is_end, lines.downstream(counters))))
