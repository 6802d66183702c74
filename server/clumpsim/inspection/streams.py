"""The way of a loose item from block to block: a rough guess, without any physics."""

from collections.abc import Iterator
from functools import cache

from clumpsim.core.geometry import DOWN, UP, Cell, beside
from clumpsim.gamedata.blocks import properties_of
from clumpsim.gamedata.traits import WATER, traits
from clumpsim.importers.palettes import PaletteEntry
from clumpsim.inspection.blueprint import SIDES, Blueprint, boxes_of
from clumpsim.inspection.spreading import spread

_COASTING_MAX = 4  # dry blocks that an item slides over between two stretches of water
_ITEM_HEIGHT = 0.25
_SLOWING_ON_ICE = 0.5  # a block of ice counts as so many


def follow_item(
    build: Blueprint, cell: Cell, heading: int | None
) -> Iterator[tuple[Cell, int | None]]:
    """Each cell that it is in, with the side that it heads for. A ring of water has no end.

    The way ends in lava or fire.

    Pushed against a narrow block, such as a chest or honey, it then overhangs the next row.
    """
    dry, rising, overhang = 0.0, False, None
    while True:
        if overhang is not None and _is_dry_beside_water(build, cell, overhang):
            cell, overhang = beside(cell, overhang), overhang ^ 1
        yield cell, heading
        if build.destroys_items(cell):
            return
        below, level = beside(cell, DOWN), build.water_level(cell)
        dry = dry + _slowing(build, below) if level is None else 0
        rising = _lifts(build, cell) or (rising and level == 0)
        if rising and build.water_level(beside(cell, UP)) is not None:
            step: int | None = UP
        elif _sinks(build, cell) and build.is_inside(below) and not build.has_shape(below):
            step = DOWN
        else:
            pull = _pull(build, cell)
            pushed = (side for side in SIDES if side == heading or pull[side] > 0)
            overhang = next(
                (side for side in pushed if is_narrow(build, beside(cell, side))), overhang
            )
            free = [side for side in SIDES if pull[side] > 0 and _can_leave(build, cell, side)]
            heading = (
                heading if heading in free else max(free, key=pull.__getitem__, default=heading)
            )
            step = heading if dry <= _COASTING_MAX else None
        if step is None or not _can_leave(build, cell, step):
            return
        if overhang is not None and step in (overhang, overhang ^ 1):
            overhang = None
        cell = beside(cell, step)


def flows_sideways(entry: PaletteEntry) -> bool:
    trait = traits()[entry.state]
    return bool(trait["fluid"] == WATER and trait["amount"] < 8)


def find_flow_starts(build: Blueprint) -> list[Cell]:
    """The first flowing block of each stretch of water."""
    found = []
    for cell, _ in build.loaded.find_blocks(flows_sideways):
        own, *levels = (build.water_level(at) or 0 for at in (cell, *_around(cell)))
        if not any(0 < level < own for level in levels):
            found.append(cell)
    return sorted(found)


def middle_lanes(heads: set[Cell]) -> Iterator[Cell]:
    """One for each wide stream. What is dropped at its edge may hop onto the bank."""
    unseen = set(heads)
    for first in sorted(heads):
        if first in unseen:
            lanes = spread([first], lambda lane: heads.intersection(_around(lane)))
            unseen.difference_update(lanes)
            yield sorted(lanes)[len(lanes) // 2]


def _around(cell: Cell) -> Iterator[Cell]:
    return (beside(cell, side) for side in SIDES)


def _pull(build: Blueprint, cell: Cell) -> dict[int, int]:
    """How strongly the water there pushes towards each side."""
    pull, own = dict.fromkeys(SIDES, 0), build.water_level(cell)
    for side in SIDES:
        if own is not None and (level := build.water_level(beside(cell, side))) is not None:
            pull[side] += level - own
            pull[side ^ 1] -= level - own
    return pull


def _is_dry_beside_water(build: Blueprint, cell: Cell, side: int) -> bool:
    other = beside(cell, side)
    is_water = build.water_level(other) is not None and not build.has_shape(other)
    return is_water and build.water_level(cell) is None


def is_narrow(build: Blueprint, cell: Cell) -> bool:
    return _is_narrow_state(build.block(cell).state)


@cache
def _is_narrow_state(state: int) -> bool:
    """Whether it stops an item in the middle of its cell, and is less than a block wide."""
    boxes = boxes_of(state)
    over_middle = (boxes[:, [0, 2]] < 0.5).all(axis=1) & (boxes[:, [3, 5]] > 0.5).all(axis=1)
    in_the_way = (boxes[:, 1] < _ITEM_HEIGHT) & (boxes[:, 4] > _ITEM_HEIGHT)
    is_inset = (boxes[:, [0, 2]] > 0).all(axis=1)
    return bool((over_middle & in_the_way & is_inset).any())


def _slowing(build: Blueprint, ground: Cell) -> float:
    return _SLOWING_ON_ICE if build.name(ground).endswith("ice") else 1


def _sinks(build: Blueprint, cell: Cell) -> bool:
    """An item floats in water, unless that falls or is drawn down."""
    if build.name(cell) == "bubble_column":
        return not _lifts(build, cell)
    is_falling = traits()["falling"][build.block(beside(cell, DOWN)).state]
    return build.water_level(cell) is None or bool(is_falling)


def _lifts(build: Blueprint, cell: Cell) -> bool:
    state = build.block(cell).state
    return build.name(cell) == "bubble_column" and properties_of(state)["drag"] == "false"


def _can_leave(build: Blueprint, cell: Cell, face: int) -> bool:
    into = beside(cell, face)
    is_wall = traits()["full_faces"][build.block(into).state] >> (face ^ 1) & 1
    is_wall |= face in SIDES and is_narrow(build, into)
    return build.is_inside(into) and not is_wall and into not in build.loaded.inventory_blocks
