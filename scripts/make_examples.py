"""Writes a small server, a small save and a small build to try clumpsim on.

    python scripts/make_examples.py FOLDER

They hold what clumpsim reads and no more, so they are not meant for the game.
"""

import argparse
import gzip
import io
import random
import struct
import zlib
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

VERSION = 4786  # 26.1
SECTOR = 4096

Byte, Short, Long = np.int8, np.int16, np.int64
NUMBER_TAGS = {"i1": 1, "i2": 2, "i4": 3, "i8": 4, "f4": 5, "f8": 6}
ARRAY_TAGS = {"i1": 7, "i4": 11, "i8": 12}
STRING, LIST, COMPOUND = 8, 9, 10


def int_array(numbers):
    return np.array(numbers, np.int32)


class Tagged(NamedTuple):
    tag: int
    data: bytes


def tagged(value):
    """A value as NBT. An int is an Int and a float a Double; numpy's types give the others."""
    if isinstance(value, Tagged):
        return value
    if hasattr(value, "tag_id"):  # nbtlib's, which the tests use as an independent writer
        value.write(stream := io.BytesIO())
        return Tagged(value.tag_id, stream.getvalue())
    if isinstance(value, dict):
        return Tagged(COMPOUND, b"".join(named(*pair) for pair in value.items()) + b"\0")
    if isinstance(value, str):
        return Tagged(STRING, struct.pack(">H", len(value.encode())) + value.encode())
    if isinstance(value, list | tuple):
        tags, parts = zip(*map(tagged, value), strict=True) if value else ([0], [])
        return Tagged(LIST, struct.pack(">bi", tags[0], len(value)) + b"".join(parts))
    numbers = np.asarray(value, np.int32 if type(value) is int else None)
    code = numbers.dtype.str[1:]
    data = numbers.astype(f">{code}").tobytes()
    if numbers.ndim:
        return Tagged(ARRAY_TAGS[code], struct.pack(">i", len(numbers)) + data)
    return Tagged(NUMBER_TAGS[code], data)


def named(name, value):
    tag, data = tagged(value)
    return bytes([tag]) + tagged(name).data + data


def to_bytes(root):
    return named("", root)


def write_nbt(file, root):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress(to_bytes(root), mtime=0))
    return file


def block_state(text):
    name, _, listed = text.rstrip("]").partition("[")
    state = {"Name": name if ":" in name else f"minecraft:{name}"}
    if listed:
        state["Properties"] = dict(pair.split("=") for pair in listed.split(","))
    return state


def pack(states, bits_min, tight):
    """A palette, and each state's index in it packed into longs."""
    palette = {state: index for index, state in enumerate(dict.fromkeys(states))}
    bits = max(bits_min, (len(palette) - 1).bit_length())
    per_group = 64 if tight else 64 // bits
    longs = []
    for start in range(0, len(states), per_group):
        group = states[start : start + per_group]
        number = sum(palette[state] << bits * place for place, state in enumerate(group))
        longs += [number >> shift & 2**64 - 1 for shift in range(0, bits * len(group), 64)]
    return list(map(block_state, palette)), np.array(longs, np.uint64).view(Long)


def item(name, pos, count=1, **more):
    stack = {"id": name if ":" in name else f"minecraft:{name}", "count": count}
    return {"id": "minecraft:item", "Pos": list(map(float, pos)), "Item": stack, **more}


def container(name, cell, *stacks, **more):
    items = [
        {"Slot": Byte(slot), "id": f"minecraft:{what}", "count": count}
        for slot, (what, count) in enumerate(stacks)
    ]
    return {
        "id": f"minecraft:{name}",
        **dict(zip("xyz", cell, strict=True)),
        "Items": items,
        **more,
    }


def box(low, high, state):
    spans = (range(start, end + 1) for start, end in zip(low, high, strict=True))
    return dict.fromkeys(product(*spans), state)


def terrain_chunk(x, z, blocks, **more):
    """`blocks` has the states of this chunk's cells; all others are air."""
    sections = []
    for y in sorted({cell[1] >> 4 for cell in blocks}):
        cells = product(range(16 * y, 16 * y + 16), range(16 * z, 16 * z + 16), range(16))
        states = [blocks.get((16 * x + east, up, south), "air") for up, south, east in cells]
        palette, data = pack(states, 4, tight=False)
        packed = {"palette": palette} | ({"data": data} if len(palette) > 1 else {})
        sections.append({"Y": Byte(y), "block_states": packed})
    head = {"DataVersion": VERSION, "xPos": x, "zPos": z, "Status": "minecraft:full"}
    return head | {"sections": sections} | more


def entity_chunk(x, z, entities):
    return {"DataVersion": VERSION, "Position": int_array([x, z]), "Entities": entities}


def write_regions(folder, chunks, compress=lambda data: (2, zlib.compress(data))):
    """`chunks` has the NBT of each chunk x and z, as a dict or as bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    files = defaultdict(lambda: bytearray(2 * SECTOR))
    for (x, z), root in chunks.items():
        file = files[f"r.{x >> 5}.{z >> 5}.mca"]
        compression, packed = compress(root if isinstance(root, bytes) else to_bytes(root))
        record = struct.pack(">IB", len(packed) + 1, compression) + packed
        sectors = -(-len(record) // SECTOR)
        entry = len(file) // SECTOR << 8 | min(sectors, 255)
        struct.pack_into(">I", file, 4 * (x % 32 + z % 32 * 32), entry)
        file += record.ljust(sectors * SECTOR, b"\0")
    for name, data in files.items():
        (folder / name).write_bytes(data)


def write_dimension(folder, blocks, entities=(), **lists):
    """`lists` may give block_entities, fluid_ticks and block_ticks, each with x, y and z."""
    by_chunk, entities_by_chunk = defaultdict(dict), defaultdict(list)
    for (x, y, z), state in blocks.items():
        by_chunk[x >> 4, z >> 4][x, y, z] = state
    for entity in entities:
        entities_by_chunk[int(entity["Pos"][0] // 16), int(entity["Pos"][2] // 16)].append(entity)
    terrain = {}
    for chunk, own in by_chunk.items():
        more = {
            key: [one for one in values if (one["x"] >> 4, one["z"] >> 4) == chunk]
            for key, values in lists.items()
        }
        terrain[chunk] = terrain_chunk(*chunk, own, **more)
    write_regions(folder / "region", terrain)
    dropped = {chunk: entity_chunk(*chunk, own) for chunk, own in entities_by_chunk.items()}
    write_regions(folder / "entities", dropped)
    return folder


def write_save(folder, blocks, entities=(), seed=0, spawn=(0, 64, 0), **lists):
    """A world in the layout of 26.1."""
    level = {"DataVersion": VERSION, "spawn": {"pos": int_array(spawn)}}
    write_nbt(folder / "level.dat", {"Data": level})
    write_nbt(folder / "data/minecraft/world_gen_settings.dat", {"data": {"seed": Long(seed)}})
    write_dimension(folder / "dimensions/minecraft/overworld", blocks, entities, **lists)
    return folder


def litematic_region(position, size, blocks, **lists):
    """The cells of `blocks` count from the region's lowest corner."""
    width, height, depth = map(abs, size)
    cells = product(range(height), range(depth), range(width))
    palette, data = pack([blocks.get((x, y, z), "air") for y, z, x in cells], 2, tight=True)
    return {
        "Position": dict(zip("xyz", position, strict=True)),
        "Size": dict(zip("xyz", size, strict=True)),
        "BlockStatePalette": palette,
        "BlockStates": data,
        **lists,
    }


def write_litematic(file, *regions):
    named = {f"region {number}": region for number, region in enumerate(regions, 1)}
    return write_nbt(file, {"Version": 7, "MinecraftDataVersion": VERSION, "Regions": named})


def stream(west, y, north, length):
    """Three lanes of water over ice, flowing east into three hoppers and a chest."""
    east, south = west + length - 1, north + 2
    blocks = box((west - 1, y - 1, north - 1), (east + 1, y, south + 1), "stone_bricks")
    blocks |= box((west, y - 1, north), (east, y - 1, south), "packed_ice")
    for step in range(length):
        state = "oak_sign" if step % 9 == 8 else f"water[level={step % 9}]"
        blocks |= box((west + step, y, north), (west + step, y, south), state)
    for z, facing in zip(range(north, south + 1), ("south", "east", "north"), strict=True):
        blocks[east, y - 1, z] = f"hopper[facing={facing}]"
    blocks[east + 1, y - 1, north + 1] = "chest"
    return blocks


def write_laggy_world(folder):
    """A mob farm whose stream misses most of its floor, and a field that nobody clears."""
    blocks = box((-32, 62, -32), (63, 63, 63), "grass_block")
    blocks |= box((-1, 64, -1), (9, 65, 9), "stone_bricks") | box((0, 65, 0), (8, 65, 8), "air")
    blocks |= stream(0, 64, 3, 17) | box((9, 65, 3), (9, 65, 5), "air")
    rng, entities = random.Random(1), []

    def litter(names, number, west, y, north, width, depth):
        for _ in range(number):
            pos = west + width * rng.random(), y, north + depth * rng.random()
            state = {"Age": Short(int(5000 * rng.random())), "OnGround": Byte(1)}
            name = names[len(entities) % len(names)]
            entities.append(item(name, pos, 1 + int(3 * rng.random()), **state))

    for north in (0.2, 6.2):
        litter(("bone", "arrow", "rotten_flesh"), 450, 0.2, 65, north, 8.6, 2.6)
    litter(("wheat_seeds", "wheat"), 600, 4, 64, 18, 24, 12)
    entities += [{"id": "minecraft:skeleton", "Pos": [2.5 + x, 65.0, 1.5]} for x in range(4)]
    chest = container("chest", (17, 63, 4), ("bone", 64), ("arrow", 23))
    return write_save(folder, blocks, entities, 2026, (12, 64, 12), block_entities=[chest])


def write_collector(file):
    """A farm's collection system: a glass funnel over a stream that ends in hoppers."""
    blocks = box((0, 0, 0), (15, 0, 4), "stone_bricks") | stream(1, 2, 1, 14)
    blocks |= box((0, 3, 0), (15, 5, 4), "glass") | box((1, 3, 1), (14, 5, 3), "air")
    return write_litematic(file, litematic_region((0, 0, 0), (16, 6, 5), blocks))


SERVER_FILES = {
    "version_history.json": '{"currentVersion": "26.1-12-1a2b3c4 (MC: 26.1)"}\n',
    "spigot.yml": """\
world-settings:
  default:
    item-despawn-rate: 6000
    merge-radius:
      item: 3.5
    ticks-per:
      hopper-transfer: 8
      hopper-check: 8
""",
    "config/paper-world-defaults.yml": """\
entities:
  behavior:
    only-merge-items-horizontally: false
fixes:
  fix-items-merging-through-walls: false
""",
}


class Farm(NamedTuple):
    """Its blocks, with the contents of its containers and with its minecarts."""

    blocks: dict
    containers: list
    entities: tuple = ()


def walled_stream(west, y, north, length, *stored):
    """A stream under a wall of glass, with some of these items in its chest."""
    east, south = west + length - 1, north + 2
    blocks = box((west - 1, y + 1, north - 1), (east + 1, y + 2, south + 1), "glass")
    blocks |= box((west, y + 1, north), (east, y + 2, south), "air")
    blocks |= stream(west, y, north, length)
    chest = container("chest", (east + 1, y - 1, north + 1), *((name, 64) for name in stored))
    return Farm(blocks, [chest])


def hopper_floor(west, y, north, size, *stored):
    """A killing floor, whose rows of hoppers lead east into a chest each."""
    east, south = west + size - 1, north + size - 1
    blocks = box((west - 1, y + 1, north - 1), (east + 1, y + 3, south + 1), "glass")
    blocks |= box((west, y + 1, north), (east, y + 3, south), "air")
    blocks |= box((west, y, north), (east, y, south), "hopper[facing=east]")
    chests = box((east + 1, y, north), (east + 1, y, south), "chest")
    stacks = [(name, 40) for name in stored]
    return Farm(blocks | chests, [container("chest", cell, *stacks) for cell in chests])


def sorter(x, y, north, *sorted_items):
    """A road of ice that runs south over two filters for each item, and ends in lava."""
    first, last = north + 10, north + 9 + 2 * len(sorted_items)
    blocks = box((x - 1, y - 1, north - 1), (x + 1, y + 2, north + 19), "glass")
    blocks |= box((x, y, north), (x, y + 2, north + 18), "air")
    blocks |= box((x, y - 1, north), (x, y - 1, north + 16), "packed_ice")
    blocks |= box((x, y - 2, north + 17), (x, y - 2, north + 18), "glass")
    blocks |= box((x, y - 1, north + 17), (x, y - 1, north + 18), "lava")
    for step in range(17):
        state = "oak_sign" if step in (8, 16) else f"water[level={step % 9}]"
        blocks[x, y, north + step] = state
    wire = "redstone_wire[east=side,west=side,power={}]".format
    containers = []
    for z in range(first, last + 1):
        sides = ",north=side" * (z > first) + ",south=side" * (z < last)
        one_slice = {
            (0, -1): "hopper[facing=east]",
            (0, -2): "hopper[facing=west,enabled=false]",
            (-1, -2): "chest",
            (1, -1): "comparator[facing=west,powered=true]",
            (2, -1): wire(f"2{sides}"),
            (3, -1): wire(f"1{sides}"),
            (4, -2): wire(f"0{sides}"),
            (3, -3): "repeater[facing=east]",
            (1, -3): "redstone_wall_torch[facing=west]",
            **dict.fromkeys([(1, -2), (2, -2), (3, -2), (2, -3), (4, -3), (3, -4)], "smooth_stone"),
        }
        blocks |= {(x + east, y + up, z): state for (east, up), state in one_slice.items()}
        stacks = [(sorted_items[(z - first) // 2], 41), *[("stick", 1)] * 4]
        containers.append(container("hopper", (x, y - 1, z), *stacks))
        output = {"id": "minecraft:comparator", "x": x + 1, "y": y - 1, "z": z, "OutputSignal": 2}
        containers.append(output)
    return Farm(blocks, containers)


def write_farms(folder, farms, write=write_save):
    blocks = {cell: state for farm in farms for cell, state in farm.blocks.items()}
    containers = [one for farm in farms for one in farm.containers]
    entities = [one for farm in farms for one in farm.entities]
    return write(folder, blocks, entities, block_entities=containers)


def write_server_files(folder):
    for name, text in SERVER_FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def write_paper_server(folder):
    """With a tuning guide's settings. Two neighbours' streams share a wall, a sorter stands far
    off, and the Nether has a killing floor."""
    streams = [walled_stream(0, 64, north, 17, "bone") for north in (0, 4)]
    write_farms(folder / "world", [*streams, sorter(400, 68, -220, "iron_ingot", "poppy")])
    nether = folder / "world/dimensions/minecraft/the_nether"
    write_farms(nether, [hopper_floor(-40, 130, 24, 4, "gold_nugget")], write_dimension)
    return write_server_files(folder)


def main():
    parser = argparse.ArgumentParser(description="Writes an example server, save and build.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    world, collector = folder / "laggy-world", folder / "collector.litematic"
    server = folder / "paper-server"
    for path in (server, world, collector):
        if path.exists():
            parser.error(f"{path} exists already")
    write_laggy_world(world)
    write_collector(collector)
    write_paper_server(server)
    print(f"clumpsim sweep {server}")
    print(f"clumpsim inspect {world}")
    print(f"clumpsim replay {world} --drop bone 8000 1 65 4 5 65 5 --counter 16 63 4")
    print(f"clumpsim replay {collector} --drop bone 8000 1 68 1 4 68 4 --counter 14 65 2")


if __name__ == "__main__":
    main()
