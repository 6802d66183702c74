"""Potent sulfur."""

from tests.reference.arithmetic import draw, plus, single
from tests.reference.geometry import DOWN, UP, Box, Y
from tests.reference.redstone.behaviour import Behaviour


def _is_water_source(block):
    return block.fluid == "water" and block.source


class Geyser:
    """Its block entity."""

    seconds_left = 0

    def take_turn(self, world, cell):
        block = world.terrain[cell]
        state = block["potent_sulfur_state"]
        above = [world.terrain[plus(cell, (0, height, 0))] for height in range(1, 25)]
        depth = next((n for n in range(5) if not _is_water_source(above[n])), 0)
        if not depth or any(each.boxes for each in above[: depth + 1]):
            return
        if state in ("erupting", "continuous"):
            reach = next((n for n in range(6 * depth) if above[n].boxes), 6 * depth)
            for item in world.items_in(Box((0, 1, 0), (1, 1 + reach, 1)).moved(cell)):
                if item.velocity[Y] > -0.5:
                    item.fall_distance = min(item.fall_distance, 1.0)
                if item.velocity[Y] < single(0.3) + 0.1 * depth:
                    item.velocity[Y] += single(0.2)
        if state in ("erupting", "dormant") and world.now % 20 == 0:
            self.seconds_left = (self.seconds_left or _seconds(world, cell, state, depth)) - 1
            if not self.seconds_left:
                following = "erupting" if state == "dormant" else "dormant"
                world.write(cell, block.having(potent_sulfur_state=following))


def _seconds(world, cell, state, depth):
    x, y, z = cell
    chance = draw(world.seed, x * 2**32 + z, 2 * y + (state == "erupting"))
    if state == "dormant":
        return 10 * (depth - 1) + 15 + int(16 * chance)
    return depth - 1 + 1 + int(2 * chance)


class PotentSulfur(Behaviour):
    names = ("potent_sulfur",)

    def placed(self, world, cell, block, old):
        world.ticking[cell].seconds_left = 0

    def shape_update(self, world, cell, block, side, seen):
        below = world.terrain[plus(cell, DOWN)]
        if not _is_water_source(world.terrain[plus(cell, UP)]):
            state = "dry"
        elif below.name == "magma_block":
            state = "erupting" if block["potent_sulfur_state"] == "erupting" else "dormant"
        else:
            state = "continuous" if below.name == "lava" and below.source else "wet"
        return block.having(potent_sulfur_state=state)
