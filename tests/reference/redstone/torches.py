"""Redstone torches."""

from tests.reference.redstone import power
from tests.reference.redstone.behaviour import Behaviour
from tests.reference.redstone.support import support_side

DELAY = 2
BURNOUT_COUNT, BURNOUT_MEMORY, BURNOUT_PAUSE = 8, 60, 160


class Torch(Behaviour):
    names = ("redstone_torch", "redstone_wall_torch")

    def placed(self, world, cell, block, old):
        world.updates.wide(cell, block)

    def removed(self, world, cell, block):
        world.updates.wide(cell, block)

    def neighbour_update(self, world, cell, block, cause):
        if _should_flip(world, cell, block) and not world.tile_ticks.is_about_to_run(cell, block):
            world.tile_ticks.schedule(cell, block, DELAY)

    def tile_tick(self, world, cell, block):
        if not _should_flip(world, cell, block):
            return
        if block.has("lit"):
            world.write(cell, block.having(lit=False))
            world.goings_out[cell].append(world.now)
            if _is_burnt_out(world, cell):
                world.tile_ticks.schedule(cell, block, BURNOUT_PAUSE)
        elif not _is_burnt_out(world, cell):
            world.write(cell, block.having(lit=True))


def _should_flip(world, cell, block):
    return block.has("lit") == (power.received(world, cell, support_side(block)) > 0)


def _is_burnt_out(world, cell):
    recent = [tick for tick in world.goings_out[cell] if world.now - tick <= BURNOUT_MEMORY]
    return len(recent) >= BURNOUT_COUNT
