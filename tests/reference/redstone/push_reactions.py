"""What a piston can do with each block."""

from functools import cache

IMMOVABLE, BREAKS, PUSH_ONLY, NORMAL = "immovable", "breaks", "push only", "normal"

FIXED_NAMES = (
    *("obsidian", "crying_obsidian", "respawn_anchor", "reinforced_deepslate", "grindstone"),
    *("lodestone", "piston_head", "moving_piston", "bedrock", "barrier", "light", "jigsaw"),
    *("end_portal_frame", "structure_block", "test_block", "test_instance_block", "clumpsim:edge"),
    # Block entities without slots.
    *("beacon", "conduit", "daylight_detector", "enchanting_table", "ender_chest", "lectern"),
    *("spawner", "trial_spawner", "vault", "creaking_heart", "sculk_catalyst", "sculk_shrieker"),
    *("sculk_sensor", "calibrated_sculk_sensor", "jukebox", "brewing_stand", "smoker"),
    *("furnace", "blast_furnace", "chiseled_bookshelf"),
)
FIXED_TAGS = ("anvil", "portals", "all_signs", "banners", "beehives", "campfires", "wooden_shelves")
FRAGILE_NAMES = (
    *("repeater", "comparator", "ladder", "scaffolding", "decorated_pot", "bell", "cake", "snow"),
    *("pumpkin", "carved_pumpkin", "jack_o_lantern", "melon", "budding_amethyst", "cactus"),
    *("amethyst_cluster", "turtle_egg", "dragon_egg", "bamboo", "cocoa"),
    *("azalea", "flowering_azalea", "big_dripleaf", "chorus_plant", "chorus_flower", "lily_pad"),
    *("sea_pickle", "moss_carpet", "pale_moss_carpet", "suspicious_sand", "suspicious_gravel"),
)
FRAGILE_TAGS = (
    *("doors", "shulker_boxes", "flower_pots", "beds", "lanterns", "candles", "candle_cakes"),
    *("copper_golem_statues", "leaves", "moss_blocks", "crops", "speleothems"),
)


@cache
def reaction(block):
    name = block.name
    if name in FIXED_NAMES or block.tagged(*FIXED_TAGS) or name.endswith("command_block"):
        return IMMOVABLE
    if name in FRAGILE_NAMES or block.tagged(*FRAGILE_TAGS) or name.endswith("amethyst_bud"):
        return BREAKS
    if block.has("extended") or (block.slots and name != "composter"):
        return IMMOVABLE
    if block.tagged("glazed_terracotta"):
        return PUSH_ONLY
    # Fluids, fire, plants and the small redstone parts all have no shape.
    sturdy = block.tagged("rails", "fence_gates") or name == "powder_snow" or "dead_" in name
    if block.is_skull or name == "dead_bush" or not (block.boxes or sturdy):
        return BREAKS
    return NORMAL
