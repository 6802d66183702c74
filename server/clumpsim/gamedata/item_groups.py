"""What machines and dispensers make of each item."""

import re
from functools import cache

from clumpsim.gamedata.traits import COLOURS

# The bits of `groups_of`.
BOX, FUEL, BUCKET, WATER_BUCKET, LAVA_BUCKET, SNOW_BUCKET = (1 << bit for bit in range(6))
BOOK, POTION, GLASS_BOTTLE, INGREDIENT, BLAZE_POWDER = (1 << bit for bit in range(6, 11))
SMOKED, BLASTED, SMELTED, MINECART, TOOL, DISPENSED = (1 << bit for bit in range(11, 17))

BUCKETS = {
    BUCKET: "bucket",
    WATER_BUCKET: "water_bucket",
    LAVA_BUCKET: "lava_bucket",
    SNOW_BUCKET: "powder_snow_bucket",
}

_WOOD = "(oak|spruce|birch|jungle|acacia|dark_oak|pale_oak|mangrove|cherry|bamboo)"
_LOGS = f"(stripped_)?{_WOOD}_(log|wood)"
_TOOLS = "(sword|spear|pickaxe|axe|shovel|hoe)"
_ARMOUR = "(helmet|chestplate|leggings|boots|horse_armor|nautilus_armor)"
# Each is a list of patterns for a whole id.
_MEMBERS = {
    BOX: f"(({'|'.join(COLOURS)})_)?shulker_box",
    FUEL: f"""
        lava_bucket coal_block dried_kelp_block blaze_rod coal charcoal .*_boat .*_raft {_LOGS}
        {_WOOD}_(planks|stairs|slab|fence|fence_gate|door|trapdoor|pressure_plate|button|shelf)
        {_WOOD}_(sign|hanging_sign) (stripped_)?bamboo_block bamboo_mosaic.* mangrove_roots
        (trapped_)?chest barrel .*bookshelf (crafting|cartography|fletching|smithing)_table loom
        lectern composter note_block jukebox daylight_detector ladder .*_banner bow crossbow
        fishing_rod wooden_{_TOOLS} stick bowl .*_sapling mangrove_propagule (flowering_)?azalea
        .*_wool (?!.*moss).*_carpet dead_bush .*_dry_grass leaf_litter bamboo scaffolding
    """,
    **BUCKETS,
    BOOK: "(written_|writable_|enchanted_|knowledge_)?book",
    POTION: "(splash_|lingering_)?potion",
    GLASS_BOTTLE: "glass_bottle",
    INGREDIENT: """
        nether_wart redstone glowstone_dust (fermented_)?spider_eye gunpowder dragon_breath sugar
        rabbit_foot glistering_melon_slice pufferfish magma_cream golden_carrot blaze_powder
        ghast_tear turtle_helmet phantom_membrane breeze_rod slime_block stone cobweb
    """,
    BLAZE_POWDER: "blaze_powder",
    SMOKED: "beef porkchop chicken mutton rabbit cod salmon potato kelp",
    BLASTED: f"""
        .*_ore raw_(iron|gold|copper) ancient_debris
        (iron|golden|copper|chainmail)_({_TOOLS}|{_ARMOUR})
    """,
    SMELTED: f"""
        cobblestone stone cobbled_deepslate (red_)?sand(stone)? clay(_ball)? netherrack resin_clump
        (?!.*glazed).*_terracotta quartz_block basalt deepslate_tiles {_LOGS} .*_leaves cactus
        (stone|nether|deepslate|polished_blackstone)_bricks sea_pickle chorus_fruit wet_sponge
    """,
    MINECART: ".*minecart",
    TOOL: "shears flint_and_steel brush",
    # A dispenser can do something else with these than throw them, and we do not simulate that.
    DISPENSED: f"""
        .*arrow (blue_|brown_)?egg snowball .*potion (experience|glass)_bottle firework_rocket
        (fire|wind)_charge .*_spawn_egg armor_stand .*_boat .*_raft .*minecart tnt bone_meal
        (?!(water|lava|powder_snow|milk)_).*_bucket shears flint_and_steel brush honeycomb
        glowstone .*_{_ARMOUR} wolf_armor elytra shield saddle .*_harness .*_skull .*_head
        carved_pumpkin (?!.*moss).*_carpet chest
    """,
}
_PATTERNS = {bit: re.compile("|".join(members.split())) for bit, members in _MEMBERS.items()}
_DISCS_BY_READING = (
    *("13", "cat", "blocks", "chirp", "far", "mall", "mellohi", "stal bounce"),
    *("strad lava_chicken", "ward tears", "11 creator_music_box", "wait creator"),
    *("pigstep precipice", "otherside relic", "5"),
)
# What a comparator reads from a jukebox with each disc.
DISC_READINGS = {
    f"minecraft:music_disc_{disc}": reading
    for reading, discs in enumerate(_DISCS_BY_READING, 1)
    for disc in discs.split()
}


def groups_of(item: str) -> int:
    """A mod's item is in none."""
    return _groups_of(item.removeprefix("minecraft:")) if item.startswith("minecraft:") else 0


@cache
def _groups_of(name: str) -> int:
    return sum(bit for bit, pattern in _PATTERNS.items() if pattern.fullmatch(name))
