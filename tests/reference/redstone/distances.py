"""Leaves and scaffolding, which pass on their distance from what holds them."""

from tests.reference import falling
from tests.reference.arithmetic import plus
from tests.reference.geometry import DOWN, UP
from tests.reference.redstone import faces
from tests.reference.redstone.behaviour import Behaviour
from tests.reference.redstone.orders import COMPASS_ORDER, neighbours

TOO_FAR = 7


class Leaves(Behaviour):
    tags = ("leaves",)

    def shape_update(self, world, cell, block, side, seen):
        if not (seen.tagged("logs") and block["distance"] == "1"):
            world.tile_ticks.schedule(cell, block, 1)
        return block

    def tile_tick(self, world, cell, block):
        nearest = min(self._distance(world.terrain[near]) for near in neighbours(cell))
        world.write(cell, block.having(distance=min(nearest + 1, TOO_FAR)))

    def _distance(self, block):
        if block.tagged("leaves"):
            return int(block["distance"])
        return 0 if block.tagged("logs") else TOO_FAR


class Scaffolding(Behaviour):
    names = ("scaffolding",)

    def placed(self, world, cell, block, old):
        world.tile_ticks.schedule(cell, block, 1)

    def shape_update(self, world, cell, block, side, seen):
        world.tile_ticks.schedule(cell, block, 1)
        return block

    def tile_tick(self, world, cell, block):
        terrain = world.terrain
        distance = self._distance(terrain, cell)
        stacked = terrain[plus(cell, DOWN)].name == "scaffolding"
        if distance < TOO_FAR:
            world.write(cell, block.having(distance=distance, bottom=distance > 0 and not stacked))
        elif int(block["distance"]) == TOO_FAR:
            falling.let_fall(world, cell, lambda at: self._distance(terrain, at) < TOO_FAR)
        else:
            world.break_block(cell)

    def _distance(self, terrain, cell):
        below, distances = plus(cell, DOWN), [TOO_FAR]
        if terrain[below].name == "scaffolding":
            distances.append(int(terrain[below]["distance"]))
        elif faces.is_full(terrain, below, UP):
            distances.append(0)
        for near in neighbours(cell, COMPASS_ORDER):
            if terrain[near].name == "scaffolding":
                distances.append(int(terrain[near]["distance"]) + 1)
        return min(distances)
