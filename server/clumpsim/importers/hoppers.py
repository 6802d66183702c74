"""Where a source's hoppers lead out of the simulation, and which counters that affects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor

import numpy as np

from clumpsim.core.geometry import DOWN, UP, Cell, Vector, beside
from clumpsim.core.text import spell_place
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.registry import block_tables
from clumpsim.gamedata.traits import traits
from clumpsim.importers.area import chunk_of
from clumpsim.importers.loaded_chunks import LoadedChunks

REACH = 16  # a gap this near to a counter's line, or to a drop, is taken to affect its rate


@dataclass(frozen=True)
class ForeseenGap:
    """A place where, by the file alone, the game does more than the simulation."""

    cell: Cell
    text: str


def last_hoppers(loaded: LoadedChunks) -> list[Cell]:
    """Those that pass their items to no other hopper: the places to count at."""
    hoppers, unknown = set(loaded.hoppers), loaded.tallies.hoppers
    return [
        cell
        for cell in loaded.hoppers
        if not {(ahead := _faced(loaded, cell)), beside(cell, DOWN)} & hoppers
        and chunk_of(ahead) not in unknown
    ]


def find_gaps(loaded: LoadedChunks) -> list[ForeseenGap]:
    outside = {
        cell: entry.name for cell, entry in loaded.inventory_blocks.items() if not entry.slots
    }
    gaps = []
    for name, position in loaded.vehicles:
        outside.setdefault(cell_of(position), name)
    for cell in loaded.hoppers:
        ahead, above = _faced(loaded, cell), beside(cell, UP)
        hopper = f"the hopper at {spell_place(cell)}"
        if ahead in outside:
            gaps.append(ForeseenGap(cell, f"{hopper} feeds a {_short(outside[ahead])}"))
        if above in outside:
            gaps.append(ForeseenGap(cell, f"{hopper} draws from a {_short(outside[above])}"))
    return gaps


def wool_counters(loaded: LoadedChunks) -> dict[Cell, str]:
    """The hoppers that face wool, each with its colour."""
    lines = _lines(loaded)
    return {cell: colour for cell in loaded.hoppers if (colour := lines.wool_colour(cell))}


def incomplete_counters(
    loaded: LoadedChunks,
    counters: Sequence[tuple[str, Cell]],
    gaps: Sequence[ForeseenGap],
    drops: list[Vector],
) -> dict[str, str]:
    """For each counter's name whose rate may differ in the game, the first reason."""
    lines, places = _lines(loaded), np.array([gap.cell for gap in gaps]).reshape(-1, 3)

    def reasons(counter: Cell) -> Iterator[str]:
        line = [*lines.upstream([counter]), *lines.downstream([counter])]
        on_line = set(line)
        yield from (gap.text for gap in gaps if gap.cell in on_line)
        for place in (*line, *drops) if gaps else ():
            distances = abs(places - place).max(axis=1)
            if distances.min() <= REACH:
                yield gaps[distances.argmin()].text

    found: dict[str, str] = {}
    for name, cell in counters:
        if name not in found and (reason := next(reasons(cell), None)):
            found[name] = reason
    return found


def _lines(loaded: LoadedChunks) -> HopperLines:
    return HopperLines(block_tables().traits, lambda cell: loaded.block_at(cell).state)


def _faced(loaded: LoadedChunks, hopper: Cell) -> Cell:
    return beside(hopper, traits()["facing"][loaded.inventory_blocks[hopper].state])


def cell_of(position: Vector) -> Cell:
    return floor(position[0]), floor(position[1]), floor(position[2])


def _short(name: str) -> str:
    return name.removeprefix("minecraft:")
