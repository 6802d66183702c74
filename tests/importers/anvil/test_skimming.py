"""Skimming must find just what reading each chunk in full finds."""

import random

import numpy as np
import pytest

from clumpsim.importers import census
from clumpsim.importers.anvil import counting
from clumpsim.importers.anvil.gathering import ChunkSet
from clumpsim.importers.request import Request, no_progress
from clumpsim.importers.survey import survey
from scripts.make_examples import (
    Byte,
    block_state,
    box,
    container,
    item,
    pack,
    terrain_chunk,
    to_bytes,
    write_regions,
)

BUTTONS = [f"stone_button[facing={way}]" for way in ("north", "south", "east", "west")]
STATES = [*(f"water[level={level}]" for level in range(16)), *BUTTONS, "air", "mod:ore"]


@pytest.fixture
def compare(monkeypatch):
    """Returns the figures, and how many chunks of terrain had to be read in full."""

    def figures(path, area, skimmed_from):
        monkeypatch.setattr(census, "SKIMMED_BYTES_MIN", skimmed_from)
        contents = census.read_whole(path, Request(area=area), no_progress, {})
        merging = {"by_radius": {"1": 0}}
        return survey(contents, {}, merging) | {"chunks": list(contents.chunks)}

    def run(path, area=None):
        plain, in_full, read = figures(path, area, 2**60), [], counting.Scanner.read

        def spy(scanner, task, regions, chunks=None):
            in_full.extend(chunks if isinstance(chunks, set) else ())
            return read(scanner, task, regions, chunks)

        monkeypatch.setattr(counting.Scanner, "read", spy)
        assert figures(path, area, 0) == plain
        return plain, len(in_full)

    return run


def old_chunk(x, z, version, kinds):
    states = random.Random(x).choices([f"mod:block_{n}" for n in range(kinds)], k=4096)
    palette, longs = pack(states, 4, tight=version < 2527)
    sections = [{"Y": Byte(-1)}, {"Y": Byte(2), "Palette": palette, "BlockStates": longs}]
    level = {"xPos": x, "zPos": z, "Sections": sections, "Entities": [item("egg", (x, 40, z))]}
    return {"Level": level, "DataVersion": version}


def busy_chunk(x, z):
    chance, (west, north) = random.Random(1), (16 * x, 16 * z)
    blocks = {
        cell: chance.choice(STATES) for cell in box((west, 0, north), (west + 5, 1, north), "")
    }
    blocks |= {(west, 20, north): "hopper[facing=down]", (west, 40, north): "mod:tank"}
    ticks = [
        {"i": name, "x": west, "y": 0, "z": north, "t": 1, "p": 0}
        for name in ("minecraft:fire", "mod:a", "mod:a", "minecraft:water")
    ]
    tank = container("tank", (west, 40, north), ("bone", 5))
    return terrain_chunk(x, z, blocks, block_entities=[tank], block_ticks=ticks, fluid_ticks=ticks)


def test_every_format_and_width(tmp_path, compare):
    widths = enumerate((1, 2, 17, 33, 65, 129, 300, 600, 1100, 3000))
    chunks = {
        (x, z): old_chunk(x, z, version, kinds)
        for x, kinds in widths
        for z, version in enumerate((1976, 2586))
    }
    plain = [{"Y": Byte(y), "block_states": {"palette": ["minecraft:sand"]}} for y in (0, 25)]
    air = [{"Y": Byte(0), "block_states": {"palette": [block_state("air")]}}]
    chunks[-1, 9] = busy_chunk(-1, 9)
    chunks[-2, 9] = terrain_chunk(-2, 9, {}, sections=plain)
    chunks[-3, 9] = terrain_chunk(-3, 9, {}, sections=air, Status="minecraft:biomes")
    chunks[-4, 9] = terrain_chunk(-4, 9, {}, mod={"held": [{"id": "bone", "count": 2}]})
    write_regions(tmp_path / "region", chunks)
    figures, in_full = compare(tmp_path)
    assert (len(figures["chunks"]), figures["entities"], figures["hoppers"]) == (23, 20, 1)
    assert {"height", "ticks", "unknown_keys", "machine_items"} <= figures["not_simulated"].keys()
    assert (figures["damaged"], in_full) == ([], 0)
    assert len(compare(tmp_path, (0, 0, 31, 15))[0]["chunks"]) == 2


def test_damage_of_any_kind(tmp_path, compare):
    chance, chunks = random.Random(5), {}
    for number in range(160):
        x, z = number % 32, number // 32
        root = busy_chunk(x, z) if number % 8 else old_chunk(x, z, 1976, 20)
        data = bytearray(to_bytes(root))
        texts = [at for at, byte in enumerate(data) if byte > 96 and data[at - 1] < 32]
        data[chance.choice(texts) + chance.randrange(-3, 1)] = chance.choice((0, 1, 3, 9, 10, 255))
        chunks[x, z] = bytes(data if number % 10 else data[: chance.randrange(len(data))])
    chunks[0, 20], chunks[1, 20] = busy_chunk(5, 5), old_chunk(1, 20, 1343, 2)
    write_regions(tmp_path / "region", chunks)
    (tmp_path / "region" / "r.1.0.mca").write_bytes(b"short")
    figures, _ = compare(tmp_path)
    assert len(figures["damaged"]) > 40 and len(figures["chunks"]) > 8


@pytest.mark.parametrize("version", ["1.14.4", "1.17.1", "1.21.1"])
def test_real_saves(samples, compare, version):
    figures, in_full = compare(samples / "worlds" / version)
    assert figures["blocks"] and in_full == 0


def test_a_set_of_chunks():
    chunks, compact = {(-33, 5), (-33, -70), (0, 0), (1, -1), (31, 31)}, ChunkSet()
    for chunk in chunks - {(31, 31)}:
        compact.add(chunk)
    compact.add_in_region(np.array([[31, 31], [0, 0]]))
    assert list(compact) == sorted(chunks) and compact == chunks and (0, 1) not in compact
    assert compact.corners() == ((-33, -70), (31, 31))
