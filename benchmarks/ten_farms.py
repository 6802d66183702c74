"""A Paper server with a tuning guide's settings, and ten varied farms far apart on deep rock."""

import random
from itertools import product
from pathlib import Path

from scripts import make_examples as examples
from scripts.make_examples import Farm, box, container, hopper_floor, sorter, walled_stream

ROCK = ("stone",) * 12 + ("andesite", "gravel", "coal_ore", "iron_ore")
ROCK_SECTIONS = range(-4, 3)  # the farms stand above these
MARGIN = 2  # chunks of terrain around each farm


def cart_collector(west: int, y: int, z: int, length: int, crop: str) -> Farm:
    """A hopper minecart runs to and fro under a field, and hoppers under the track unload it."""
    east = west + length - 1
    blocks = box((west - 1, y + 1, z - 1), (east + 1, y + 5, z + 1), "glass")
    blocks |= box((west, y + 3, z), (east, y + 5, z), "air")
    blocks |= box((west, y + 2, z), (east, y + 2, z), "dirt")
    blocks |= box((west, y + 1, z), (east, y + 1, z), "powered_rail[shape=east_west,powered=true]")
    blocks |= box((west, y, z), (east, y, z), "hopper[facing=east]")
    blocks |= {(x, y + 1, z + 1): "redstone_block" for x in range(west + 4, east + 1, 8)}
    blocks |= {(west - 1, y + 1, z): "stone", (east + 1, y + 1, z): "stone"}
    blocks[east + 1, y, z] = "barrel"
    cart = {"id": "minecraft:hopper_minecart", "Pos": [west + 0.5, y + 1.0625, z + 0.5]}
    return Farm(blocks, [container("barrel", (east + 1, y, z), (crop, 64))], (cart,))


def _write_on_rock(folder: Path, farms: list[Farm]) -> None:
    rng = random.Random(1)
    palette, data = examples.pack(rng.choices(ROCK, k=16**3), 4, tight=False)
    states = {"palette": palette, "data": data}
    rock = [{"Y": examples.Byte(y), "block_states": states} for y in ROCK_SECTIONS]
    examples.write_farms(folder, farms, examples.write_dimension)
    terrain, around = {}, range(-MARGIN, MARGIN + 1)
    for farm in farms:
        built = {(x >> 4, z >> 4) for x, _, z in farm.blocks}
        for x, z in {(x + i, z + k) for (x, z), i, k in product(built, around, around)}:
            blocks = {
                at: one for at, one in farm.blocks.items() if (at[0] >> 4, at[2] >> 4) == (x, z)
            }
            own = [one for one in farm.containers if (one["x"] >> 4, one["z"] >> 4) == (x, z)]
            terrain[x, z] = examples.terrain_chunk(x, z, blocks, block_entities=own)
            terrain[x, z]["sections"][:0] = rock
    examples.write_regions(folder / "region", terrain)


def write_ten_farms(folder: Path) -> Path:
    overworld = [
        walled_stream(0, 64, 0, 17, "bone", "arrow"),
        walled_stream(1200, 90, 300, 44, "sugar_cane"),
        walled_stream(-800, 70, 2100, 8, "cactus"),
        hopper_floor(-2500, 64, -400, 5, "rotten_flesh", "gunpowder"),
        sorter(400, 68, -2200, "iron_ingot", "poppy"),
        sorter(3100, 120, 900, "string", "spider_eye", "gunpowder"),
        cart_collector(-1500, 64, -1500, 24, "bamboo"),
        cart_collector(2000, 64, 2600, 12, "melon_slice"),
    ]
    nether = [hopper_floor(-40, 130, 24, 3, "gold_nugget"), sorter(700, 140, 500, "magma_cream")]
    examples.write_save(folder / "world", {})
    for name, farms in (("overworld", overworld), ("the_nether", nether)):
        _write_on_rock(folder / "world/dimensions/minecraft" / name, farms)
    return examples.write_server_files(folder)
