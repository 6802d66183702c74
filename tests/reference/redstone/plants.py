"""Big dripleaves, and the farmland and paths that turn to dirt."""

from tests.reference.arithmetic import plus
from tests.reference.blocks import named
from tests.reference.geometry import UP, Box, X, Y, Z
from tests.reference.redstone import power
from tests.reference.redstone.behaviour import SOFT, Behaviour

NEXT_TILT = {"none": "none", "unstable": "partial", "partial": "full", "full": "none"}
TILT_TICKS = {"unstable": 10, "partial": 10, "full": 100}


class BigDripleaf(Behaviour):
    names = ("big_dripleaf",)

    def stood_on(self, world, cell, block, item):
        on_top = item.on_ground and item.position[Y] > cell[Y] + 11 / 16
        if on_top and block["tilt"] == "none" and not power.is_powered(world, cell):
            self._tilt(world, cell, block, "unstable")

    def tile_tick(self, world, cell, block):
        held = power.is_powered(world, cell)
        self._tilt(world, cell, block, "none" if held else NEXT_TILT[block["tilt"]])

    def neighbour_update(self, world, cell, block, cause):
        if power.is_powered(world, cell):
            self._tilt(world, cell, block, "none")

    def _tilt(self, world, cell, block, tilt):
        world.write(cell, block.having(tilt=tilt), SOFT)
        if tilt in TILT_TICKS:
            world.tile_ticks.schedule(cell, block, TILT_TICKS[tilt])


class Farmland(Behaviour):
    names = ("farmland", "dirt_path")

    def shape_update(self, world, cell, block, side, seen):
        if side == UP and self._is_smothered(world, cell, block):
            world.tile_ticks.schedule(cell, block, 1)
        return block

    def tile_tick(self, world, cell, block):
        if block.name == "dirt_path" or self._is_smothered(world, cell, block):
            for item in world.items_in(Box((0, 15 / 16, 0), (1, 1, 1)).moved(cell)):
                item.position = (item.position[X], cell[Y] + 1.0, item.position[Z])
            world.write(cell, named("dirt"))

    def _is_smothered(self, world, cell, block):
        above = world.terrain[plus(cell, UP)]
        if above.name == "moving_piston":
            return block.name == "dirt_path"
        return above.solid and not above.tagged("fence_gates")
