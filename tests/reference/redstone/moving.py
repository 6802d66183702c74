"""A block on its way from one cell to the next. It is kept in the cell where it will land."""

from dataclasses import dataclass

from tests.reference.arithmetic import times
from tests.reference.blocks import AIR, Block, named
from tests.reference.geometry import opposite
from tests.reference.redstone import shoves
from tests.reference.redstone.behaviour import SILENT


def head_of(piston):
    kind = "sticky" if piston.name == "sticky_piston" else "normal"
    return named("piston_head").having(facing=piston["facing"], type=kind)


@dataclass(eq=False)
class MovingBlock:
    carried: Block
    facing: tuple  # the piston's
    extending: bool
    of_piston: bool  # it is the piston's own head or base
    progress: float = 0.0
    last_turn: int = -1

    @property
    def motion(self):
        return self.facing if self.extending else opposite(self.facing)

    @property
    def is_base(self):
        return self.of_piston and not self.extending

    @property
    def fixed_boxes(self):
        return self.carried.having(extended=True).boxes if self.is_base else []

    def sliding_boxes(self, short_arm):
        block = head_of(self.carried) if self.is_base else self.carried
        if self.of_piston:
            block = block.having(short=short_arm)
        return [box.moved(times(self.motion, self.progress - 1)) for box in block.boxes]

    @property
    def boxes(self):
        """Its collision shape, relative to its cell."""
        return self.fixed_boxes + self.sliding_boxes(self.extending == (self.progress < 1))

    def boxes_during(self, shoving):
        """While a block that moves this way, if any, shoves an item."""
        if shoving == self.motion and self.progress < 1:
            return [part for box in self.fixed_boxes for part in shoves.quarters(box, self.facing)]
        return self.boxes

    def take_turn(self, world, cell):
        self.last_turn = world.now
        if self.progress < 1:
            shoves.half_step(world, cell, self)
            self.progress += 0.5
        else:
            self._land(world, cell)

    def land_early(self, world, cell):
        del world.terrain.moving[cell]
        _arrive(world, cell, AIR if self.of_piston else world.fitted(cell, self.carried))

    def _land(self, world, cell):
        del world.terrain.moving[cell]
        block = world.fitted(cell, self.carried)
        if block is AIR:
            world.write(cell, self.carried, SILENT)
            world.break_block(cell)
        else:
            wet = block.has("waterlogged")
            _arrive(world, cell, block.having(waterlogged=False) if wet else block)


def _arrive(world, cell, block):
    world.write(cell, block)
    world.updates.neighbour(cell, block)
