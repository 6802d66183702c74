"""Observers. Their `facing` points to what they watch."""

from tests.reference.redstone.behaviour import SILENT, SOFT, Behaviour

DELAY = 2


class Observer(Behaviour):
    names = ("observer",)

    def placed(self, world, cell, block, old):
        stale = block.has("powered") and not world.tile_ticks.is_waiting(cell, block)
        if old.name != block.name and stale:
            world.write(cell, block.having(powered=False), SILENT)
            world.updates.output(cell, block)

    def removed(self, world, cell, block):
        if block.has("powered") and world.tile_ticks.is_waiting(cell, block):
            world.updates.output(cell, block)

    def shape_update(self, world, cell, block, side, seen):
        if side == block.facing and not block.has("powered"):
            world.tile_ticks.schedule(cell, block, DELAY)
        return block

    def tile_tick(self, world, cell, block):
        world.write(cell, block.having(powered=not block.has("powered")), SOFT)
        if not block.has("powered"):
            world.tile_ticks.schedule(cell, block, DELAY)
        world.updates.output(cell, block)
