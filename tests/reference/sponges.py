"""Sponges."""

from tests.reference import drops
from tests.reference.blocks import AIR, named
from tests.reference.redstone.behaviour import SOFT, Behaviour
from tests.reference.redstone.orders import neighbours

CELLS_MAX, STEPS_MAX = 64, 6


class Sponge(Behaviour):
    names = ("sponge",)

    def placed(self, world, cell, block, old):
        world.updates.as_one(lambda: self._soak(world, cell))

    def neighbour_update(self, world, cell, block, cause):
        self._soak(world, cell)

    def _soak(self, world, sponge):
        terrain, ring, reached = world.terrain, [sponge], []
        for _ in range(STEPS_MAX):
            around = dict.fromkeys(near for cell in ring for near in neighbours(cell))
            ring = [at for at in around if terrain[at].fluid == "water" and at not in reached]
            reached += ring
        for cell in reached[:CELLS_MAX]:
            block = terrain[cell]
            if block.has("waterlogged"):
                world.write(cell, block.having(waterlogged=False))
            else:
                drops.drop_loot(world, cell)
                world.write(cell, AIR)
        if reached:
            world.write(sponge, named("wet_sponge"), SOFT)
