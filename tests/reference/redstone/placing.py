"""The game's ways of putting blocks down: its commands, and the pasting of a structure."""

from typing import NamedTuple

from tests.reference.arithmetic import plus
from tests.reference.blocks import AIR, Block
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
    opposite,
)
from tests.reference.redstone.behaviour import FULL, SILENT, SOFT, STRICT

SWEEPS = (((X, Y, Z), (NORTH, SOUTH)), ((Z, X, Y), (DOWN, UP)), ((Y, Z, X), (WEST, EAST)))


class Piece(NamedTuple):
    """One block of a structure. `data` may have `contents` and a comparator's `output_level`."""

    cell: tuple
    block: Block
    data: dict | None = None


def announce_command(world, replaced, stated):
    """Soft writes first, then the rest of full ones. `replaced` has each cell's old block."""
    for cell, old in replaced.items():
        block = world.terrain[cell]
        if stated is not None and (fitted := world.fitted(cell, block)) is not AIR:
            kept = block.properties.keys() & stated
            block = fitted.having(**{name: block[name] for name in kept})
            world.write(cell, block, STRICT)
        world.tell("placed", cell, block, old)
        if world.terrain[cell] is block:
            world.update_shapes(cell, old, to_fluids=False)
    for cell, old in replaced.items():
        if old.name != world.terrain[cell].name or old.tagged("rails"):
            world.tell("removed", cell, old)
        world.spreading.react(cell)
        world.update_neighbours(cell, old)


def paste(world, pieces, placing):
    """`placing` is "saved", "quiet" or "paste"."""
    pieces = [piece for piece in pieces if not piece.block.tagged("air")]
    if placing != "saved":
        pieces.sort(key=_rank)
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
