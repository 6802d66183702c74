"""Groups of blocks. Each is a text of names, tags such as #rails, and endings such as *_bed."""

from bisect import bisect
from functools import cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata import full_name, tables
from clumpsim.gamedata.blocks import all_blocks

SKULLS = "*_skull *zombie_head *creeper_head *player_head *dragon_head *piglin_head *_wall_head"
CONTAINERS = (
    "chest trapped_chest #copper_chests barrel #shulker_boxes hopper dropper dispenser crafter "
    "furnace blast_furnace smoker brewing_stand decorated_pot jukebox chiseled_bookshelf "
    "#wooden_shelves"
)
READABLE = (
    f"{CONTAINERS} detector_rail composter #cauldrons #beehives *copper_bulb end_portal_frame cake "
    "#candle_cakes respawn_anchor lectern #copper_golem_statues *command_block *sculk_sensor "
    "creaking_heart"
)
NO_CONDUCTORS = (
    "*glass #leaves ice frosted_ice glowstone sea_lantern beacon tnt redstone_block observer "
    "piston sticky_piston moving_piston *copper_bulb *copper_grate chorus_flower"
)
NO_LINKS = "#leaves barrier pumpkin carved_pumpkin jack_o_lantern melon #shulker_boxes"
WITH_BLOCK_ENTITY = (
    f"{CONTAINERS} ender_chest #all_signs #banners beacon enchanting_table spawner trial_spawner "
    "vault daylight_detector lectern #campfires #beehives conduit *sculk_sensor sculk_catalyst "
    "sculk_shrieker creaking_heart"
)
IMMOVABLE = (
    "obsidian crying_obsidian respawn_anchor reinforced_deepslate #anvil grindstone lodestone "
    "piston_head moving_piston bedrock barrier light end_portal end_portal_frame end_gateway "
    "nether_portal *command_block structure_block jigsaw test_block test_instance_block"
)
PLANTS = (
    "#saplings #small_flowers #crops #cave_vines #flower_pots sunflower lilac rose_bush peony "
    "pitcher_plant pink_petals wildflowers leaf_litter cactus_flower spore_blossom *_grass fern "
    "large_fern *bush seagrass tall_seagrass kelp kelp_plant sea_pickle lily_pad sugar_cane bamboo "
    "bamboo_sapling cactus cocoa nether_wart attached_pumpkin_stem attached_melon_stem "
    "brown_mushroom red_mushroom *_fungus crimson_roots warped_roots hanging_roots nether_sprouts "
    "vine *_vines *_vines_plant glow_lichen chorus_plant chorus_flower *dripleaf big_dripleaf_stem "
    "pale_hanging_moss"
)
BROKEN_BY_PISTONS = (
    f"water lava bubble_column #fire redstone_wire *torch repeater comparator lever #buttons "
    f"#pressure_plates tripwire tripwire_hook #doors ladder scaffolding #shulker_boxes "
    f"decorated_pot #beds bell #lanterns #candles cake #candle_cakes {SKULLS} "
    f"#copper_golem_statues cobweb snow #leaves #moss_blocks *moss_carpet {PLANTS} #corals "
    f"#wall_corals pumpkin carved_pumpkin jack_o_lantern melon *amethyst_bud amethyst_cluster "
    f"budding_amethyst #speleothems sculk_vein suspicious_sand suspicious_gravel turtle_egg "
    f"dragon_egg frogspawn resin_clump structure_void"
)
ALWAYS_SOLID = (
    "#all_signs #banners #pressure_plates #fence_gates cake #candle_cakes turtle_egg moving_piston "
    "#shulker_boxes bamboo bamboo_sapling cobweb #lanterns #chains bell conduit *amethyst_bud "
    "amethyst_cluster dried_ghast sculk_vein #lightning_rods #speleothems "
) + " ".join(
    f"dead_{coral}_coral{form}"
    for coral in ("tube", "brain", "bubble", "fire", "horn")
    for form in ("", "_fan", "_wall_fan")
)
NEVER_SOLID = (
    "snow powder_snow ladder scaffolding end_rod chorus_plant chorus_flower azalea "
    "flowering_azalea big_dripleaf"
)
# Beside those that block motion, hold water or could.
STOPS_FLUID = "#doors sugar_cane #portals structure_void"
# A later row wins. What is in none plays the harp.
INSTRUMENTS = (
    ("basedrum", "#mineable/pickaxe bedrock"),
    ("bass", "#logs #planks #wooden_slabs #wooden_stairs #wooden_fences #fence_gates"),
    ("bass", "#wooden_trapdoors #wooden_doors #wooden_pressure_plates #all_signs #banners"),
    ("bass", "#wooden_shelves #bamboo_blocks bamboo_mosaic *bookshelf *_table loom lectern chest"),
    ("bass", "trapped_chest barrel composter note_block jukebox daylight_detector #beehives"),
    ("bass", "#campfires *mushroom_block mushroom_stem mangrove_roots"),
    ("basedrum", "enchanting_table"),
    ("harp", "piston sticky_piston piston_head hopper crafter redstone_block #rails #cauldrons"),
    ("harp", "#anvil #bars #chains #lanterns #lightning_rods #shulker_boxes #ice #stone_buttons"),
    ("harp", "iron_door iron_trapdoor *copper_door *copper_trapdoor *copper_bulb *copper_grate"),
    ("harp", "*weighted_pressure_plate lapis_block diamond_block netherite_block *amethyst_block"),
    ("harp", "bell brewing_stand grindstone lodestone"),
    ("snare", "#sand gravel suspicious_gravel #concrete_powders heavy_core"),
    ("hat", "*glass *glass_pane sea_lantern beacon conduit"),
    ("guitar", "#wool"),
    ("flute", "clay"),
    ("bell", "gold_block"),
    ("chime", "packed_ice"),
    ("xylophone", "bone_block"),
    ("iron_xylophone", "iron_block"),
    ("cow_bell", "soul_sand"),
    ("didgeridoo", "pumpkin"),
    ("bit", "emerald_block"),
    ("banjo", "hay_block"),
    ("pling", "glowstone"),
    ("trumpet", "copper_block waxed_copper_block *cut_copper *chiseled_copper"),
    *(
        (f"trumpet_{age}", f"*{age}_copper *{age}_cut_copper *{age}_chiseled_copper")
        for age in ("exposed", "weathered", "oxidized")
    ),
    ("zombie", "zombie_head"),
    ("skeleton", "skeleton_skull"),
    ("creeper", "creeper_head"),
    ("dragon", "dragon_head"),
    ("wither_skeleton", "wither_skeleton_skull"),
    ("piglin", "piglin_head"),
    ("custom_head", "player_head"),
)


@cache
def names(group: str) -> list[str]:
    """The full names of a group's blocks. A tag may hold blocks that our data lacks."""
    known, found = all_blocks(), list[str]()
    for word in group.split():
        if word.startswith("#"):
            found += filter(known.__contains__, map(full_name, tables()["block_tags"][word[1:]]))
        elif word.startswith("*"):
            found += _ending_in(word[1:])
        else:
            found.append(known[full_name(word)].name)
    return list(dict.fromkeys(found))


@cache
def _backwards() -> list[tuple[str, int, str]]:
    return sorted((name[::-1], index, name) for index, name in enumerate(all_blocks()))


def _ending_in(ending: str) -> list[str]:
    """In the order of the game's data. Every start asks this some hundred times."""
    first, end = (bisect(_backwards(), (ending[::-1] + last,)) for last in ("", "~"))
    return [name for *_, name in sorted(_backwards()[first:end], key=itemgetter(1))]


def states(group: str) -> NDArray[np.intp]:
    blocks = [all_blocks()[name] for name in names(group)]
    sizes, firsts = np.array([(len(block.shapes), block.first) for block in blocks]).T
    return np.asarray(
        np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
    )
