"""How long a full region takes from its files to a world that is ready to tick."""

import tempfile
from itertools import product
from pathlib import Path
from time import perf_counter

import numpy as np
from nbtlib import Byte, ByteArray, Long, LongArray

from clumpsim import scenario
from clumpsim.kernels import warm_up
from scripts import make_examples as examples

TARGET_SECONDS = 5
VARIETY = 8  # different chunks; the reader gains nothing from their repeating
LEAF_TICK = {"i": "minecraft:oak_leaves", "x": 0, "y": 70, "z": 0, "t": 0, "p": 0}
ROCK = (
    *("stone", "deepslate[axis=y]", "andesite", "granite", "diorite", "tuff", "gravel", "dirt"),
    *("coal_ore", "iron_ore", "copper_ore", "water[level=0]", "air", "oak_log[axis=y]"),
    *("oak_leaves[distance=1,persistent=false,waterlogged=false]", "clay", "sand", "gold_ore"),
)


def section(y, chance):
    """Nine sections of rock under fifteen of air, with biomes and light, as the game's have."""
    kinds = ROCK[: chance.integers(6, len(ROCK) + 1)] if y < 5 else ("air",)
    picks = np.minimum(chance.geometric(0.6, 2048) - 1, len(kinds) - 1).repeat(2)
    picks[: len(kinds)] = range(len(kinds))
    palette, data = examples.pack([kinds[pick] for pick in picks], 4, tight=False)
    blocks = {"palette": palette} | ({"data": data} if y < 5 else {})
    light = {"SkyLight": ByteArray(length=2048)} if 3 <= y <= 5 else {}
    biomes = {"palette": ["minecraft:plains"]}
    return {"Y": Byte(y), "block_states": blocks, "biomes": biomes, **light}


def write_region(folder):
    chance = np.random.default_rng(1)
    common = {
        "Heightmaps": {name: LongArray(length=37) for name in "ABCD"},
        "PostProcessing": [[]] * 24,
        "InhabitedTime": Long(0),
        "block_ticks": examples.tagged([LEAF_TICK] * 120),  # as in a freshly generated forest
    }
    columns = [examples.tagged([section(y, chance) for y in range(-4, 20)]) for _ in range(VARIETY)]
    terrain, entities = {}, {}
    for x, z in product(range(32), range(32)):
        sections = columns[(x + z) % VARIETY]
        terrain[x, z] = examples.terrain_chunk(x, z, {}, **common) | {"sections": sections}
        bones = [examples.item("bone", (16 * x + step, 80, 16 * z + 8)) for step in range(4)]
        entities[x, z] = examples.entity_chunk(x, z, bones)
    examples.write_regions(folder / "region", terrain)
    examples.write_regions(folder / "entities", entities)


def measure():
    warm_up(print)
    with tempfile.TemporaryDirectory() as folder:
        write_region(Path(folder))
        started = perf_counter()
        loaded = scenario.load(folder)
        read = perf_counter()
        world = scenario.Run(loaded).world
        built = perf_counter()
    assert len(world.blocks.area()) == 1024 and world.entities == 4096
    megabytes = sum(map(len, loaded.imported.parts["blocks"]["packed_states"])) / 1e6
    return [
        {
            "load": "a full region: 1,024 chunks of 24 sections, 4,096 items",
            "measured": f"{built - started:.1f} s, of which {built - read:.1f} s make the world; "
            f"{megabytes:.0f} MB embedded",
            "target": f"under {TARGET_SECONDS} s",
            "met": built - started < TARGET_SECONDS,
        }
    ]
