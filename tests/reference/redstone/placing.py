"""The game's ways of putting blocks down: its commands, and the pasting of a structure."""

from typing import NamedTuple

from clumpsim.gamedata.blocks import parse_properties
from tests.reference.arithmetic import plus
from tests.reference.blocks import AIR, Block, named
from tests.reference.geometry import (
    DOWN,
    EAST,
    NORTH,
    SOUTH,
    UP,
    WEST,
    X,
    Y,
    Z,
    cells_between,
    opposite,
)
from tests.reference.redstone.behaviour import FULL, SILENT, SOFT, STRICT

SWEEPS = (((X, Y, Z), (NORTH, SOUTH)), ((Z, X, Y), (DOWN, UP)), ((Y, Z, X), (WEST, EAST)))


class Piece(NamedTuple):
    """One block of a structure. `data` may have `contents` and a comparator's `level`."""

    cell: tuple
    block: Block
    data: dict | None = None


def fill(world, low, high, text):
    """The commands `fill` and, for one cell, `setblock`."""
    name, bracket, listed = text.partition("[")
    stated, replaced = parse_properties(name, bracket + listed), {}
    for cell in _sorted(cells_between(low, high), (Z, Y, X)):
        old, fitted = world.terrain[cell], world.fitted(cell, named(text))
        block = named(text) if fitted is AIR else fitted.having(**stated)
        if world.write(cell, block, SOFT, spills=False):
            replaced[cell] = old
    for cell, old in replaced.items():
        if old.name != world.terrain[cell].name:
            world.tell("removed", cell, old)
        world.update_neighbours(cell, old)


def paste(world, pieces, placing):
    """`placing` is "saved", "quiet" or "paste"."""
    pieces = sorted((piece for piece in pieces if not piece.block.tagged("air")), key=_rank)
    for cell, block, data in pieces:
        world.write(cell, block, STRICT if placing == "saved" else FULL)
        if data and world.terrain[cell].name == block.name:
            world.load(cell, **data)
    if placing == "saved":
        return
    if placing == "paste":
        _update_surface(world, {piece.cell for piece in pieces})
    for cell, _, data in pieces:
        if placing == "paste":
            block = world.fitted(cell, world.terrain[cell])
            world.write(cell, block, SILENT)
            world.updates.around(cell, block)
        if data is not None:
            world.updates.wake_comparators(cell)


def _rank(piece):
    x, y, z = piece.cell
    plain_cube = piece.block.full_cube and not piece.block.tagged("shulker_boxes")
    return 2 if piece.data is not None else 0 if plain_cube else 1, y, x, z


def _sorted(cells, axes):
    return sorted(cells, key=lambda cell: [cell[axis] for axis in axes])


def _update_surface(world, placed):
    for axes, sides in SWEEPS:
        for cell in _sorted(placed, axes):
            for side in sides:
                if plus(cell, side) not in placed:
                    _meet(world, cell, side)


def _meet(world, cell, side):
    near = plus(cell, side)
    inner, outer = world.terrain[cell], world.terrain[near]
    wanted = world.reshaped(cell, inner, side, outer)
    if wanted is not inner:
        world.write(cell, wanted, SOFT)
    answer = world.reshaped(near, outer, opposite(side), wanted)
    if answer is not outer:
        world.write(near, answer, SOFT)
