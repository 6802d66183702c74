"""Where dust links to."""

from tests.reference.arithmetic import plus
from tests.reference.geometry import DOWN, UP, axis_of, opposite
from tests.reference.redstone import faces
from tests.reference.redstone.orders import COMPASS_ORDER, SIDE_NAMES
from tests.reference.redstone.support import holds_dust


def is_dust(terrain, cell):
    return terrain[cell].name == "redstone_wire"


def linked_sides(block):
    return [side for side in COMPASS_ORDER if block[SIDE_NAMES[side]] != "none"]


def link(terrain, cell, side):
    near = plus(cell, side)
    block = terrain[near]
    can_climb = not terrain[plus(cell, UP)].conducts and is_dust(terrain, plus(near, UP))
    if can_climb and (holds_dust(terrain, near) or block.tagged("trapdoors")):
        return "up" if faces.is_full(terrain, near, opposite(side)) else "side"
    if block.name == "repeater":
        attracts = axis_of(block.facing) == axis_of(side)
    elif block.name == "observer":
        attracts = block.facing == side
    else:
        attracts = block.is_source
    descends = not block.conducts and is_dust(terrain, plus(near, DOWN))
    return "side" if attracts or descends else "none"


def reshaped(terrain, cell, block, may_stay_a_dot=True):
    links = {side: link(terrain, cell, side) for side in COMPASS_ORDER}
    linked_axes = {axis_of(side) for side in links if links[side] != "none"}
    if linked_axes or linked_sides(block) or not may_stay_a_dot:
        for side in COMPASS_ORDER:
            if links[side] == "none" and linked_axes <= {axis_of(side)}:
                links[side] = "side"
    return block.having(**{SIDE_NAMES[side]: each for side, each in links.items()})
