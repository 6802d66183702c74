"""Where a world's counters are, and what one would count in a cell."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from clumpsim.core.geometry import DOWN, STEPS, Cell, beside
from clumpsim.core.text import spell_place
from clumpsim.engine.base_world import BaseWorld
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.gamedata.traits import COLOURS
from clumpsim.jit import Array

ALL_TAKEN = f"there are {len(COLOURS)} counters, one for each colour of wool"


def counter_cells(world: BaseWorld) -> dict[str, list[Cell]]:
    """For each colour, the hoppers that face its wool, and last the cell that it is attached to."""
    rows, traits, cells = world.containers.copy(), world.blocks.traits, defaultdict(list)
    hoppers = rows[traits["hopper"][rows["state"]]]
    places = np.stack([hoppers[axis] for axis in "xyz"], axis=1)
    faced = places + np.array(STEPS)[traits["facing"][hoppers["state"]]]
    wool = traits["wool"][_states_at(world, faced)]
    for (x, y, z), number in zip(places[wool > 0].tolist(), wool[wool > 0].tolist(), strict=True):
        cells[COLOURS[number - 1]].append((x, y, z))
    for cell, colour in world.counters.attached.items():
        cells[colour].append(cell)
    return dict(cells)


def _states_at(world: BaseWorld, cells: Array) -> Array:
    """It reads each section once, since a save may have very many hoppers."""
    states, order = np.zeros(len(cells), np.int64), np.lexsort((cells >> 4).T)
    starts = np.flatnonzero(np.diff(cells[order] >> 4, axis=0).any(axis=1)) + 1
    for chosen in np.split(order, starts) if len(cells) else ():
        cube = world.blocks.section(*(cells[chosen[0]] >> 4).tolist())
        states[chosen] = cube[tuple((cells[chosen] & 15).T)]
    return states


def describe_counter(lines: HopperLines, cell: Cell, colour: str) -> Iterator[str]:
    """What it counts, and why that stays at 0 if it does."""
    name = name_block(lines, cell) if lines.is_container(cell) else f"a box at {spell_place(cell)}"
    counts = "passes on" if lines.is_hopper(cell) else "receives"
    yield f"the {colour} counter counts what {name} {counts}"
    if causes := list(why_nothing_passes(lines, cell)):
        yield f"the {colour} counter stays at 0 while {' and '.join(causes)}"


def why_nothing_passes(lines: HopperLines, cell: Cell) -> Iterator[str]:
    below, faced = beside(cell, DOWN), lines.faced(cell)
    pulled = lines.is_hopper(below) and not lines.is_locked(below)
    pushes = (lines.is_container(faced) or lines.is_box_site(faced)) and not lines.is_locked(cell)
    by_minecarts = lines.cart_cells(cell)
    if not lines.is_hopper(cell) or pulled or pushes or by_minecarts:
        return
    if lines.is_locked(cell):
        yield "its hopper is locked"
    else:
        yield f"its hopper faces no container but {name_block(lines, faced)}"
    if lines.is_hopper(below):
        yield "the hopper below it is locked"


def name_block(lines: HopperLines, cell: Cell) -> str:
    return f"the {lines.name(cell)} at {spell_place(cell)}"
