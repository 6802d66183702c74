"""Finding a dimension's files, the seed and the spawn."""

import shutil

import pytest
from nbtlib import Long

from scripts.make_examples import item, write_dimension, write_nbt, write_save
from tests.saves.support import ground, notes, start

OLD_LEVEL = {"DataVersion": 3955, "WorldGenSettings": {"seed": Long(-7)}}
PLACES = {
    "vanilla": ("world", "world/DIM-1", "world/DIM1"),
    "paper": ("world", "world_nether/DIM-1", "world_the_end/DIM1"),
    "26.1": [f"world/dimensions/minecraft/{one}" for one in ("overworld", "the_nether", "the_end")],
}


def mark(folder, name):
    return write_dimension(folder, ground(), [item(name, (1, 64, 1))])


def marks(path, dimension=None):
    return [one["item"] for one in start(path, dimension=dimension).world.records()]


@pytest.mark.parametrize("layout", PLACES)
def test_each_dimension_of_each_layout(tmp_path, layout):
    places = [*PLACES[layout], "world/dimensions/mod/moon"]
    names = ["minecraft:apple", "minecraft:blaze_rod", "minecraft:ender_pearl", "mod:rock"]
    for place, name in zip(places, names, strict=True):
        mark(tmp_path / place, name)
    write_nbt(tmp_path / "world" / "level.dat", {"Data": OLD_LEVEL})
    for wanted, name in zip((None, "Nether", "minecraft:the_end", "mod:moon"), names, strict=True):
        assert marks(tmp_path / "world", wanted) == [name]
        assert start(tmp_path / "world", dimension=wanted).world.seed == -7
    assert [marks(tmp_path / place)[0] for place in places] == names


def test_a_world_of_one_dimension_needs_no_option(tmp_path):
    mark(tmp_path / "world_nether" / "DIM-1", "blaze_rod")
    assert marks(tmp_path / "world_nether") == ["minecraft:blaze_rod"]


@pytest.mark.parametrize(
    "part", ["", "level.dat", "region", "entities", "region/r.0.0.mca", "entities/r.0.0.mca"]
)
def test_any_part_of_a_world_leads_to_the_rest(tmp_path, part):
    mark(tmp_path, "apple")
    level = {"DataVersion": 1976, "RandomSeed": Long(5), "SpawnX": -3, "SpawnY": 70, "SpawnZ": 9}
    write_nbt(tmp_path / "level.dat", {"Data": level})
    world = start(tmp_path / part).world
    assert (world.entities, world.seed, world.spawn) == (1, 5, (-2.5, 70, 9.5))


def test_a_renamed_region_file_keeps_its_place(tmp_path):
    write_dimension(tmp_path / "world", {(-600, 64, 20): "hopper"})
    shutil.copy(tmp_path / "world/region/r.-2.0.mca", tmp_path / "Farm (1).MCA")
    assert start(tmp_path / "Farm (1).MCA").world.containers.cooldown((-600, 64, 20)) == 0


@pytest.mark.parametrize("paper", [False, True])
def test_seed_and_spawn_since_26_1(tmp_path, paper):
    write_save(tmp_path, ground(), seed=2**62, spawn=(3, 65, 4))
    if paper:
        (tmp_path / "data").rename(tmp_path / "dimensions/minecraft/overworld/data")
    world = start(tmp_path).world
    assert (world.seed, world.spawn) == (2**62, (3.5, 65, 4.5))


def test_empty_region_files_are_ordinary_and_a_cut_one_is_reported(tmp_path):
    mark(tmp_path, "apple")
    (tmp_path / "region/r.1.0.mca").touch()
    (tmp_path / "entities/r.0.-1.mca").write_bytes(bytes(8192))
    assert "not read" not in notes(start(tmp_path))
    (tmp_path / "region/r.-1.0.mca").write_bytes(bytes(100))
    assert notes(start(tmp_path)).count("not read: region/r.-1.0.mca: its header is cut") == 1


def test_damaged_level_data_costs_only_the_seed(tmp_path):
    (mark(tmp_path, "apple") / "level.dat").write_bytes(b"\x1f\x8bno")
    run = start(tmp_path)
    assert run.world.entities == 1 and "the seed is unknown" in notes(run)


@pytest.mark.parametrize(
    ("files", "source", "cause"),
    [
        (["db/CURRENT", "level.dat"], "", "Bedrock Edition"),
        (["mine.mcworld"], "mine.mcworld", "Bedrock Edition"),
        (["region/r.0.0.mcr"], "", "older than Minecraft 1.13"),
        (["region/r.0.0.linear"], "", "convert a copy"),
        (["survival/level.dat"], "", "name a world inside it: survival"),
        (["world.zip"], "world.zip", "unpack an archive"),
        (["region/r.0.0.mca"], "", "no terrain"),
    ],
)
def test_refusals_name_the_cause(tmp_path, refusal, files, source, cause):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert cause in refusal("replay", tmp_path / source)


def test_an_unknown_dimension_lists_those_there_are(tmp_path, refusal):
    assert "it has overworld" in refusal("inspect", mark(tmp_path, "apple"), "--dimension", "end")
