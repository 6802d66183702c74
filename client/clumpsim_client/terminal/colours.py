"""Colours for blocks and items, guessed from the words in their names. A colour is 0xRRGGBB."""

import colorsys
import zlib
from functools import lru_cache

VOID = 0x0B0E14
WATER = 0x2F6FD0
LAVA = 0xFF7A1A

DYES = {
    "light_blue": 0x5AB4E6, "light_gray": 0xA0A09A, "white": 0xE9ECEC, "orange": 0xF0801E,
    "magenta": 0xC250C0, "yellow": 0xF5CB32, "lime": 0x78C022, "pink": 0xEE96B0,
    "gray": 0x555A5E, "cyan": 0x1C96A0, "purple": 0x8A38B4, "blue": 0x4048B0,
    "brown": 0x7A4E2C, "green": 0x587620, "red": 0xC03A32, "black": 0x24242A,
}  # fmt: skip

# The first match wins, so the more telling words come first.
_BLOCKS = {
    "blue_ice": 0x86B4F4, "ice": 0xA8C8F4, "soul": 0x5A4434, "red_sand": 0xC06C28, **DYES,
    "leaves": 0x2F7A34, "grass": 0x6CAE4E, "moss": 0x5E8434, "cactus": 0x4E8A32,
    "slime": 0x7CCC6A, "honey": 0xF0B030, "sand": 0xE0D29A, "sandstone": 0xD8C890,
    "snow": 0xF4F8FA, "quartz": 0xEAE4DC, "cobweb": 0xDCE0E4, "glass": 0xC4E4EC,
    "fire": LAVA, "magma": 0xA04818, "netherrack": 0x743232, "obsidian": 0x241A38,
    "wheat": 0xC8A83C, "hay": 0xC8A83C, "carrots": 0x4C9A30, "potatoes": 0x5AA03C,
    "beetroots": 0x8A3C44, "melon": 0x7AA428, "pumpkin": 0xD88420, "path": 0xA88C54,
    "dirt": 0x8A6444, "farmland": 0x6C4828, "mud": 0x48403C, "bricks": 0x8C8480,
    "chest": 0xB88434, "barrel": 0x94703C, "log": 0x74583A, "planks": 0xB8945E,
    "oak": 0xB08C58, "spruce": 0x7A5A36, "birch": 0xD0BE84, "hopper": 0x3C3E46,
    "deepslate": 0x505056, "bedrock": 0x404044, "gold": 0xF4D040, "iron": 0xD8D8D8,
    "redstone_block": 0xD6352B, "observer": 0x454B58, "note": 0x70452F, "target": 0xF0E4D2,
    "composter": 0x94703C, "shulker": 0x9A6FA8, "scaffolding": 0xD9BD6A, "copper": 0xBD7A5C,
}  # fmt: skip
_STONE = 0x808286

_ITEMS = {
    **DYES, "bone": 0xF4F0DC, "gold": 0xFFD83C, "golden": 0xFFD83C, "iron": 0xE4E4EA,
    "apple": 0xFF4A4A, "diamond": 0x5CF0E4, "emerald": 0x3CE878, "redstone": 0xFF3C28,
    "flesh": 0xE0845A, "log": 0xE0A860, "wheat": 0xF0D070, "carrot": 0xFF9A28,
    "ender": 0x40D8B0, "slime": 0x98F080, "gunpowder": 0xB8B8C4, "string": 0xFFFFFF,
    "stone": 0xD0D0D4, "cobblestone": 0xC4C4C8, "poppy": 0xFF5050,
}  # fmt: skip


def block_colour(block: str) -> int:
    return _by_word(block, _BLOCKS) or _STONE


@lru_cache(maxsize=4096)
def item_colour(item: str) -> int:
    if known := _by_word(item, _ITEMS):
        return known
    hue = zlib.crc32(item.encode()) % 360 / 360
    red, green, blue = (round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.5, 1))
    return red << 16 | green << 8 | blue


def _by_word(name: str, colours: dict[str, int]) -> int | None:
    words = f"_{name.rpartition(':')[2]}_"
    return next((colour for word, colour in colours.items() if f"_{word}_" in words), None)
