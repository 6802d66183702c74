"""Blocks that need another to hold them."""

from tests.reference.arithmetic import plus
from tests.reference.blocks import AIR
from tests.reference.geometry import DOWN, UP, opposite
from tests.reference.redstone import faces
from tests.reference.redstone.behaviour import Behaviour
from tests.reference.redstone.orders import COMPASS_ORDER, neighbours


def support_side(block):
    if "face" in block.properties:
        return {"floor": DOWN, "ceiling": UP, "wall": opposite(block.facing)}[block["face"]]
    if "wall_" in block.name or block.name in ("ladder", "tripwire_hook"):
        return opposite(block.facing)
    return DOWN


def is_supported(terrain, cell, block):
    side = support_side(block)
    holder = plus(cell, side)
    if block.name == "redstone_wire":
        return holds_dust(terrain, holder)
    if block.is_diode:
        return faces.has_rim(terrain, holder)
    if block.name.endswith("torch") and side == DOWN:
        return faces.has_centre(terrain, holder)
    if block.tagged("pressure_plates"):
        return faces.has_rim(terrain, holder) or faces.has_centre(terrain, holder)
    if block.tagged("signs", "banners"):
        return terrain[holder].solid
    if block.name.endswith("_carpet"):
        return not terrain[holder].tagged("air")
    if block.tagged("doors") and block["half"] == "upper":
        return True  # the lower half answers for it
    return faces.is_full(terrain, holder, opposite(side))


def holds_dust(terrain, cell):
    return faces.is_full(terrain, cell, UP) or terrain[cell].name == "hopper"


class Supported(Behaviour):
    names = ("redstone_wire", "repeater", "comparator", "lever", "tripwire_hook", "ladder")
    names += ("moss_carpet",)
    tags = ("pressure_plates", "buttons", "signs", "banners", "doors", "wool_carpets")

    def applies(self, block):
        return super().applies(block) or block.name.endswith("torch")

    def shape_update(self, world, cell, block, side, seen):
        lost = side == support_side(block) and not is_supported(world.terrain, cell, block)
        return AIR if lost else block


class Cactus(Behaviour):
    names = ("cactus",)

    def shape_update(self, world, cell, block, side, seen):
        if not self._can_stay(world.terrain, cell):
            world.tile_ticks.schedule(cell, block, 1)
        return block

    def tile_tick(self, world, cell, block):
        if not self._can_stay(world.terrain, cell):
            world.break_block(cell)

    def _can_stay(self, terrain, cell):
        beside = [terrain[near] for near in neighbours(cell, COMPASS_ORDER)]
        below = terrain[plus(cell, DOWN)]
        crowded = any(each.solid or each.fluid == "lava" for each in beside)
        return not crowded and (below.name == "cactus" or below.tagged("supports_cactus"))
