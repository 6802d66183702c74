"""Counting where a line of hoppers leaves a build, and a player would add a chest."""

from collections.abc import Iterable, Iterator

from clumpsim.core.geometry import STEPS, Cell, beside
from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.core.text import spell_place
from clumpsim.engine.base_world import BaseWorld
from clumpsim.engine.blocks.chunk_table import FLOOR_Y
from clumpsim.gamedata.blocks import AIR, parse_state


def close_open_ends(cells: Iterable[Cell], world: BaseWorld) -> Iterator[str]:
    """Puts a barrel in each of these cells that is free and that a hopper faces. Yields notes."""
    for cell in cells:
        lines = world.hopper_lines()
        near = (beside(cell, face) for face in range(len(STEPS)))
        is_end = any(lines.is_hopper(at) and lines.faced(at) == cell for at in near)
        if is_end and _is_free(world, cell) and not lines.is_box_site(cell):
            world.set_block(cell, parse_state("barrel"), mode="strict")
            yield f"a barrel was put at {spell_place(cell)}, where a line of hoppers ends"


def _is_free(world: BaseWorld, cell: Cell) -> bool:
    floor = parse_state(world.floor) if world.floor and cell[1] == FLOOR_Y else AIR
    return Y_MIN <= cell[1] <= Y_MAX and world.blocks.get(*cell) in (AIR, floor)
