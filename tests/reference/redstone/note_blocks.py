"""Note blocks, which matter here for the changes of state that observers see."""

from tests.reference.arithmetic import plus
from tests.reference.geometry import DOWN, UP
from tests.reference.redstone.behaviour import Behaviour
from tests.reference.redstone.power import is_powered

DRUMS = ("observer", "dropper", "dispenser", "obsidian", "furnace", "bedrock", "netherrack")
STONY = ("stone", "concrete", "terracotta", "quartz", "brick", "deepslate", "_ore")
SKULL_SOUNDS = (
    "zombie",
    "skeleton",
    "creeper",
    "dragon",
    "wither_skeleton",
    "piglin",
    "custom_head",
)
OWN_SOUNDS = {
    "gold_block": "bell",
    "clay": "flute",
    "packed_ice": "chime",
    "bone_block": "xylophone",
    "iron_block": "iron_xylophone",
    "soul_sand": "cow_bell",
    "pumpkin": "didgeridoo",
    "emerald_block": "bit",
    "hay_block": "banjo",
    "glowstone": "pling",
}


class NoteBlock(Behaviour):
    names = ("note_block",)

    def neighbour_update(self, world, cell, block, cause):
        powered = is_powered(world, cell)
        if powered and not block.has("powered"):
            self._sound(world, cell, block)
        world.write(cell, block.having(powered=powered))

    def shape_update(self, world, cell, block, side, seen):
        if side not in (UP, DOWN):
            return block
        above, below = world.terrain[plus(cell, UP)], world.terrain[plus(cell, DOWN)]
        if above.is_skull and "wall" not in above.name:
            mob = above.name.rpartition("_")[0]
            return block.having(instrument="custom_head" if mob == "player" else mob)
        return block.having(instrument=_instrument_over(below))

    def use(self, world, cell, block):
        world.write(cell, block.having(note=(int(block["note"]) + 1) % 25))
        self._sound(world, cell, block)

    def _sound(self, world, cell, block):
        if block["instrument"] in SKULL_SOUNDS or world.terrain[plus(cell, UP)].tagged("air"):
            world.block_events.add(cell, block, "sound")


def _instrument_over(block):
    name = block.name
    if name in OWN_SOUNDS:
        return OWN_SOUNDS[name]
    if block.tagged("wool"):
        return "guitar"
    if block.tagged("sand", "concrete_powders") or name == "gravel":
        return "snare"
    if "glass" in name or name in ("sea_lantern", "beacon"):
        return "hat"
    if block.tagged("buttons") or name.startswith("redstone_"):
        return "harp"
    if name in DRUMS or any(word in name for word in STONY):
        return "basedrum"
    wooden = block.tagged("mineable/axe") and name not in ("ladder", "melon", "scaffolding")
    return "bass" if wooden else "harp"
