"""The one stack on which neighbour updates and shape updates nest."""

from functools import partial

from tests.reference.arithmetic import plus
from tests.reference.blocks import AIR
from tests.reference.geometry import opposite
from tests.reference.redstone.behaviour import SOFT
from tests.reference.redstone.orders import COMPASS_ORDER, SHAPE_ORDER, UPDATE_ORDER, neighbours


class Updates:
    """A `cause` is a block, of which only the type counts."""

    def __init__(self, world):
        self.world = world
        self._sent = []
        self._running = False

    def neighbour(self, cell, cause):
        self._send(partial(self._neighbour_update, cell, cause))

    def around(self, cell, cause, skipping=None):
        for near in neighbours(cell, UPDATE_ORDER):
            if near != skipping:
                self.neighbour(near, cause)

    def wide(self, cell, cause):
        for near in neighbours(cell):
            self.around(near, cause)

    def output(self, cell, block):
        front = plus(cell, opposite(block.facing))
        self.neighbour(front, block)
        self.around(front, block, skipping=cell)

    def wake_comparators(self, cell):
        terrain = self.world.terrain
        for side in COMPASS_ORDER:
            near = plus(cell, side)
            if terrain[near].conducts:
                near = plus(near, side)
            if terrain[near].name == "comparator":
                self.neighbour(near, terrain[cell])

    def shape(self, cell, side, seen, to_fluids=True):
        self._send(partial(self._shape_update, cell, side, seen, to_fluids))

    def shapes_around(self, cell, block, to_fluids=True):
        for side in SHAPE_ORDER:
            self.shape(plus(cell, side), opposite(side), block, to_fluids)

    def as_one(self, action):
        """The updates that it sends wait until it has finished."""
        if self._running:
            action()
        else:
            self._send(action)

    def _neighbour_update(self, cell, cause):
        self.world.tell("neighbour_update", cell, self.world.terrain[cell], cause)
        self.world.spreading.react(cell)

    def _shape_update(self, cell, side, seen, to_fluids):
        block = self.world.terrain[cell]
        wanted = self.world.reshaped(cell, block, side, seen)
        if wanted is AIR and block is not AIR:
            self.world.break_block(cell)
        elif wanted is not block:
            self.world.write(cell, wanted, SOFT)
        if to_fluids:
            self.world.spreading.react(cell)

    def _send(self, update):
        self._sent.append(update)
        if self._running:
            return
        self._running, waiting = True, []
        while self._sent or waiting:
            waiting += reversed(self._sent)
            self._sent = []
            waiting.pop()()
        self._running = False
