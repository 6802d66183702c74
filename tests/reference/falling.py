"""Blocks that fall, and concrete powder."""

import math
from dataclasses import dataclass

from clumpsim.gamedata.items import Kind
from tests.reference import drops
from tests.reference.arithmetic import plus, single
from tests.reference.blocks import AIR, Block, named
from tests.reference.geometry import CLOCKWISE, DOWN, UP, Y, cell_of, opposite
from tests.reference.redstone import faces
from tests.reference.redstone.behaviour import Behaviour
from tests.reference.terrain import FLOOR_Y

SIZE = DRAG = single(0.98)
LIFETIME = 600
TINY, MARGIN = 1e-7, 1e-5


def is_free(terrain, cell):
    return terrain[cell].tagged("replaceable")


def _is_water_source(block):
    return block.fluid == "water" and block.source


def _is_wetted(terrain, cell):
    return any(
        terrain[plus(cell, side)].fluid == "water"
        and not faces.is_full(terrain, plus(cell, side), opposite(side))
        for side in (UP, *CLOCKWISE)
    )


def _concrete(powder):
    return named(powder.name.removesuffix("_powder"))


def let_fall(world, cell, can_stay=lambda cell: True):
    block = world.terrain[cell]
    wet = block.has("waterlogged")
    dry = block.having(waterlogged=False) if wet else block
    world.falling.append(FallingBlock(dry, cell[0], float(cell[1]), cell[2], can_stay))
    world.write(cell, named("water") if wet else AIR)


class Gravity(Behaviour):
    names = ("sand", "red_sand", "gravel", "dragon_egg")
    tags = ("concrete_powders", "anvil")

    def placed(self, world, cell, block, old):
        if cell[Y] != FLOOR_Y or world.terrain.floor is AIR:
            world.tile_ticks.schedule(cell, block, 5 if block.name == "dragon_egg" else 2)

    def shape_update(self, world, cell, block, side, seen):
        if block.tagged("concrete_powders") and _is_wetted(world.terrain, cell):
            return _concrete(block)
        self.placed(world, cell, block, block)
        return block

    def tile_tick(self, world, cell, block):
        if is_free(world.terrain, plus(cell, DOWN)):
            let_fall(world, cell)


@dataclass(eq=False)
class FallingBlock:
    block: Block
    x: int
    y: float
    z: int
    can_stay: object  # whether a cell would hold it
    vy: float = 0.0
    age: int = 0
    in_cobweb: bool = False

    def tick(self, world):
        terrain, start = world.terrain, self.y
        self.age += 1
        self.vy -= 0.04
        on_ground = self._move(terrain)
        self.vy *= DRAG
        cell, in_water = cell_of((self.x, self.y, self.z)), False
        if self.block.tagged("concrete_powders"):
            passed = self._column(cell[Y] + 1, math.floor(start) - 1)
            cell = max((at for at in passed if _is_water_source(terrain[at])), default=cell)
            in_water = terrain[cell].fluid == "water"
        lands = (on_ground or in_water) and terrain[cell].name != "moving_piston"
        if lands or self.age >= LIFETIME:
            world.falling.remove(self)
            if not (lands and self._place(world, cell, in_water)):
                position = (self.x + 0.5, self.y, self.z + 0.5)
                drops.drop_at(world, position, Kind.of(self.block.name))

    def _column(self, low, high):
        return [(self.x, y, self.z) for y in range(math.floor(low), math.floor(high) + 1)]

    def _move(self, terrain):
        start, step = self.y, self.vy
        if self.in_cobweb:
            step, self.vy = step * single(0.05), 0.0
        near = self._column(start - abs(step) - 1, start + abs(step) + 1)
        shapes = [box.moved(cell) for cell in near for box in _boxes(terrain, cell)]
        if step < 0:
            tops = (box.high[Y] for box in shapes)
            self.y = max([start + step, *(top for top in tops if top <= start + TINY)])
        elif step > 0:
            limits = (box.low[Y] - SIZE for box in shapes)
            self.y = min([start + step, *(limit for limit in limits if limit >= start - TINY)])
        stopped = self.y != start + step
        if stopped:
            self.vy = 0.0
        crossed = self._column(min(start, self.y) + MARGIN, max(start, self.y) + SIZE - MARGIN)
        self.in_cobweb = any(terrain[cell].name == "cobweb" for cell in crossed)
        for cell in self._column(self.y + MARGIN, self.y + SIZE - MARGIN):
            if terrain[cell].name == "bubble_column":
                self._bob(terrain[cell], terrain[plus(cell, UP)])
        return stopped and step < 0

    def _bob(self, column, above):
        inside = above.fluid or above.boxes
        if column.has("drag"):
            self.vy = max(self.vy - 0.03, -0.3 if inside else -0.9)
        else:
            self.vy = min(self.vy + 0.06, 0.7) if inside else min(self.vy + 0.1, 1.8)

    def _place(self, world, cell, in_water):
        terrain, block = world.terrain, self.block
        hangs = is_free(terrain, plus(cell, DOWN)) and not in_water
        if hangs or not is_free(terrain, cell) or not self.can_stay(cell):
            return False
        if block.tagged("concrete_powders") and (in_water or _is_wetted(terrain, cell)):
            block = _concrete(block)
        if "waterlogged" in block.properties:
            block = block.having(waterlogged=_is_water_source(terrain[cell]))
        return world.write(cell, block)


def _boxes(terrain, cell):
    """Ours: a moving block counts as if it had arrived."""
    block = terrain.moving[cell].carried if cell in terrain.moving else terrain[cell]
    return named("stone").boxes if block.name == "powder_snow" else block.boxes
