"""What a block drops when no tool breaks it."""

from functools import cache
from typing import NamedTuple

from clumpsim.gamedata.blocks import block_of, properties_of


class Loot(NamedTuple):
    """One entity. Its count is `least`, plus 0 to `spread`, plus 1 for each try that succeeds."""

    item: str
    least: int = 1
    spread: int = 0
    tries: int = 0
    chance: float = 0.0


def _seeds(item: str) -> Loot:
    return Loot(item, tries=3, chance=4 / 7)


def _maybe(item: str, chance: float, tries: int = 1) -> Loot:
    return Loot(item, 0, tries=tries, chance=chance)


# The data file names a block's usual items. These blocks drop others, or other counts.
_BY_NAME = {
    **dict.fromkeys(
        ("short_grass", "tall_grass", "fern", "large_fern"), (_maybe("wheat_seeds", 1 / 8),)
    ),
    "dead_bush": (Loot("stick", 0, 2),),
    "chorus_plant": (Loot("chorus_fruit", 0, 1),),
    **{
        f"{vines}{part}": (_maybe(vines, 0.33),)
        for vines in ("weeping_vines", "twisting_vines")
        for part in ("", "_plant")
    },
}
_BY_AGE = {
    ("wheat", "7"): (Loot("wheat"), _seeds("wheat_seeds")),
    ("beetroots", "3"): (Loot("beetroot"), _seeds("beetroot_seeds")),
    ("carrots", "7"): (Loot("carrot"), _seeds("carrot")),
    ("potatoes", "7"): (Loot("potato"), _seeds("potato"), _maybe("poisonous_potato", 0.02)),
    ("nether_wart", "3"): (Loot("nether_wart", 2, 2),),
    ("cocoa", "2"): (Loot("cocoa_beans", 3),),
    ("sweet_berry_bush", "2"): (Loot("sweet_berries", 1, 1),),
    ("sweet_berry_bush", "3"): (Loot("sweet_berries", 2, 1),),
    ("pitcher_crop", "4"): (Loot("pitcher_plant"),),
}
_RIPE_STEM = "7"


@cache
def loot_of(state: int) -> tuple[Loot, ...]:
    block, properties = block_of(state), properties_of(state)
    name, age = block.name.removeprefix("minecraft:"), properties.get("age", "")
    if properties.get("half") == "upper":  # the lower half drops for both
        return ()
    if name.endswith(("melon_stem", "pumpkin_stem")):
        fruit = name.split("_")[-2]
        return (_maybe(f"{fruit}_seeds", (int(age or _RIPE_STEM) + 1) / 15, tries=3),)
    if properties.get("berries") == "true":
        return (Loot("glow_berries"),)
    count = int(properties.get("flower_amount") or properties.get("segment_amount") or 1)
    usual = tuple(Loot(item, count) for item in block.drops if item != "air")
    return _BY_AGE.get((name, age)) or _BY_NAME.get(name) or usual
