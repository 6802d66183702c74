"""How long a full region takes to become a world, and the time and memory of `inspect`."""

import json
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from itertools import product
from pathlib import Path
from string import ascii_letters
from time import perf_counter, sleep

import numpy as np
import psutil
from nbtlib import Byte, ByteArray, Long, LongArray

from clumpsim import scenario
from clumpsim.importers.anvil.regions import Region
from clumpsim.kernels import warm_up
from scripts import make_examples as examples

TARGET_SECONDS = 5
SERVER_REGIONS = 80
TIMES_UNPACKING_MAX = 5
CROWDED_REGIONS = 16
MEMORY_GROWTH_MAX = 0.1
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


def write_server(folder, regions):
    """Most of a real save's chunks are not generated yet. Here every fourth one is full.

    One full chunk in 16 has a chest, and one chunk in 32 has an entity, of which an eighth are
    items. The full ones are copies of a few, each with its own place. Each region has one farm.
    """
    chance = np.random.default_rng(1)
    common = {"PostProcessing": [[]] * 24, "InhabitedTime": Long(0), "Heightmaps": {}}
    heights = {"Heightmaps": {name: LongArray(length=37) for name in "ABCD"}}
    full = [examples.tagged([section(y, chance) for y in range(-4, 20)]) for _ in range(VARIETY)]
    empty = [section(5, chance) | {"Y": Byte(y)} for y in range(-4, 20)]
    unfinished = common | {"Status": "minecraft:structure_starts", "sections": empty}
    unfinished = {key: examples.tagged(value) for key, value in unfinished.items()}
    finished = {**common, **heights, "block_ticks": [LEAF_TICK] * 24}
    finished = {key: examples.tagged(value) for key, value in finished.items()}
    built = examples.terrain_chunk(0, 0, examples.stream(1, 81, 4, 14))["sections"]
    farm = examples.tagged([*(section(y, chance) for y in range(-4, 5)), *built])
    for region in range(regions):
        terrain, entities = {}, {}
        for x, z in product(range(32 * region, 32 * region + 32), range(32)):
            own = finished | {"sections": full[(x + z) % VARIETY]} if z < 8 else unfinished
            if z < 8 and x % 16 == 0:
                chest = examples.container("chest", (16 * x, 10, 16 * z), *[("bone", 3)] * 9)
                own = own | {"block_entities": [chest]}
            if (x % 32, z) == (5, 5):
                own = own | {"sections": farm}
            terrain[x, z] = examples.terrain_chunk(x, z, {}) | own
            if z == 0:
                pos = [16.0 * x, 80.0, 8.0]
                sheep = {"id": "minecraft:sheep", "Pos": pos, **dict.fromkeys(ascii_letters, 0)}
                entity = sheep if x % 8 else examples.item("bone", pos)
                entities[x, z] = examples.entity_chunk(x, z, [entity])
        examples.write_regions(folder / "region", terrain, lambda data: (2, zlib.compress(data, 1)))
        examples.write_regions(folder / "entities", entities)


def inspect_server(regions=SERVER_REGIONS):
    with tempfile.TemporaryDirectory() as folder:
        write_server(Path(folder), regions)
        command = [sys.executable, "-m", "clumpsim", "inspect", folder, "--json"]
        subprocess.run([*command, "--area", "0", "0", "1", "1"], check=True, capture_output=True)
        started = perf_counter()
        for file in Path(folder).glob("*/*.mca"):
            for _, read in Region.named(file).chunks():
                read()
        unpacked = perf_counter()
        figures = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        unpacking, inspecting = unpacked - started, perf_counter() - unpacked
    assert (figures["verdict"]["entities"], figures["damaged"]) == (32 * regions, [])
    assert figures["farms_found"] == regions
    return {
        "load": f"`inspect` of {1024 * regions:,} stored chunks and {regions} farms, as a command",
        "measured": f"{inspecting:.1f} s; unpacking them on one core takes {unpacking:.1f} s: "
        f"{inspecting / unpacking:.1f} times",
        "target": f"at most {TIMES_UNPACKING_MAX} times",
        "met": inspecting <= TIMES_UNPACKING_MAX * unpacking,
    }


def write_crowded_save(folder, regions):
    """Each region has 4,096 dropped items in 64 piles, 4 farms and 1,024 chests."""
    farm = examples.stream(1, 65, 4, 14)
    chests = examples.box((0, 64, 0), (15, 64, 0), "chest")
    farm, chests = (examples.terrain_chunk(0, 0, one)["sections"] for one in (farm, chests))
    sheep = {"id": "minecraft:sheep", **dict.fromkeys(ascii_letters, 0)}

    def chest(x, z):
        found = examples.container("chest", (x, 64, z), ("paper", 1), *[("bone", 3)] * 8)
        found["Items"][0]["components"] = {"minecraft:custom_name": f"from {x} {z}"}
        return found

    for region in range(regions):
        terrain, entities = {}, {}
        for x, z in product(range(32 * region, 32 * region + 32, 4), range(0, 32, 4)):
            stores = [chest(16 * x + east, 16 * z) for east in range(16)]
            terrain[x, z] = examples.terrain_chunk(x, z, {}, sections=chests, block_entities=stores)
            if x % 16 == z % 16 == 0:
                terrain[x + 2, z + 2] = examples.terrain_chunk(x + 2, z + 2, {}, sections=farm)
            places = [[16.0 * x + 2 * i, 65.0, 16.0 * z + 2 * k] for i, k in np.ndindex(8, 8)]
            flock = [sheep | {"Pos": pos} for pos in places[:8]]
            bones = [examples.item("bone", pos) for pos in places]
            entities[x, z] = examples.entity_chunk(x, z, bones + flock)
        examples.write_regions(folder / "region", terrain)
        examples.write_regions(folder / "entities", entities)


def peak_megabytes(regions):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        write_crowded_save(Path(folder), regions)
        command = [sys.executable, "-m", "clumpsim", "inspect", folder, "--json"]
        process, peak = psutil.Popen(command, stdout=output), 0
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            sleep(0.01)
        output.seek(0)
        figures = json.load(output)
    assert (figures["entities"], figures["farms_found"]) == (4096 * regions, 4 * regions)
    assert figures["ledger"]["stored"] == 25 * 1024 * regions
    return peak / 1e6


def inspect_memory(regions=CROWDED_REGIONS):
    small, large = peak_megabytes(regions), peak_megabytes(10 * regions)
    return {
        "load": f"`inspect` of {4096 * regions:,} dropped items, {1024 * regions:,} chests and "
        f"{4 * regions} farms; then of ten times as many",
        "measured": f"{small:.0f} MB at its peak; then {large:.0f} MB",
        "target": f"at most {MEMORY_GROWTH_MAX:.0%} more",
        "met": large <= (1 + MEMORY_GROWTH_MAX) * small,
    }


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
        },
        inspect_server(),
        inspect_memory(),
    ]
