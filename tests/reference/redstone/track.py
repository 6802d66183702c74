"""How rails take their shapes from one another."""

from tests.reference.arithmetic import plus
from tests.reference.geometry import DOWN, EAST, FACINGS, NORTH, SOUTH, UP, WEST, opposite
from tests.reference.redstone.orders import COMPASS_ORDER, SIDE_NAMES, neighbours
from tests.reference.redstone.power import is_powered

STRAIGHTS = {"north_south": (NORTH, SOUTH), "east_west": (WEST, EAST)}
CURVES = {  # in the order in which an unpowered rail prefers them
    "south_east": (EAST, SOUTH),
    "south_west": (WEST, SOUTH),
    "north_east": (EAST, NORTH),
    "north_west": (WEST, NORTH),
}
WINS_A_TIE = {"north_south": (SOUTH, NORTH), "east_west": (WEST, EAST)}


def high_side(block):
    return FACINGS.get(block["shape"].removeprefix("ascending_"))


def end_sides(block):
    if high := high_side(block):
        return next(sides for sides in STRAIGHTS.values() if high in sides)
    return (STRAIGHTS | CURVES)[block["shape"]]


def end_cell(cell, block, side):
    return plus(plus(cell, side), UP) if side == high_side(block) else plus(cell, side)


def rail_near(terrain, cell):
    column = (cell, *neighbours(cell, (UP, DOWN)))
    return next((each for each in column if terrain[each].tagged("rails")), None)


def take_shape(world, cell, block, is_new):
    terrain = world.terrain
    sides = {
        side
        for side in COMPASS_ORDER
        if _is_available(terrain, rail_near(terrain, plus(cell, side)), opposite(side))
    }
    if sides:
        straights = [shape for shape, ends in STRAIGHTS.items() if sides.intersection(ends)]
        shape = straights[0] if len(straights) == 1 else block["shape"]
        if len(straights) == 2 and block.name == "rail":
            curves = [shape for shape, ends in CURVES.items() if sides.issuperset(ends)]
            shape = curves[-1] if is_powered(world, cell) else curves[0]
        block = block.having(shape=_sloped(terrain, cell, shape))
    if world.write(cell, block) or is_new:
        for side in end_sides(block):
            other = rail_near(terrain, end_cell(cell, block, side))
            if _is_available(terrain, other, opposite(side)):
                _join(world, other, opposite(side))


def _joined_sides(terrain, cell):
    def is_joined(side):
        other = rail_near(terrain, end_cell(cell, terrain[cell], side))
        return other is not None and opposite(side) in end_sides(terrain[other])

    return set(filter(is_joined, end_sides(terrain[cell])))


def _is_available(terrain, cell, side):
    return cell is not None and len(_joined_sides(terrain, cell) - {side}) < 2


def _join(world, cell, side):
    block, sides = world.terrain[cell], _joined_sides(world.terrain, cell) | {side}
    shape = "east_west" if sides & {WEST, EAST} else "north_south"
    if block.name == "rail":
        shape = next((curve for curve, ends in CURVES.items() if sides == set(ends)), shape)
    world.write(cell, block.having(shape=_sloped(world.terrain, cell, shape)))


def _sloped(terrain, cell, shape):
    for side in WINS_A_TIE.get(shape, ()):
        if terrain[plus(plus(cell, side), UP)].tagged("rails"):
            return f"ascending_{SIDE_NAMES[side]}"
    return shape
