"""What is loaded of a save, and how a scenario carries it."""

import pickle
import shutil

import msgpack
import pytest

from clumpsim import scenario
from clumpsim.core.errors import InputError
from clumpsim.importers import reading
from clumpsim.importers.request import Request
from scripts.make_examples import (
    container,
    item,
    terrain_chunk,
    write_dimension,
    write_regions,
    write_save,
)
from tests.importers.support import block, ground, notes, start


@pytest.fixture(scope="module")
def strip(tmp_path_factory):
    """Sixteen chunks in a row: an item in the first, a hopper in the tenth, a chest in the last."""
    blocks = ground(16) | {(150, 64, 5): "hopper", (250, 64, 5): "chest"}
    chest = container("chest", (250, 64, 5), ("hopper", 1))
    sliding = item("bone", (14, 64, 8), Motion=[1.0, 0.0, 0.0])
    return write_save(
        tmp_path_factory.mktemp("strip"), blocks, [sliding], 9, block_entities=[chest]
    )


def columns(run):
    return [x for x, _ in run.world.blocks.area()]


def test_the_default_area_is_two_chunks_around_items_and_hoppers(strip):
    assert columns(start(strip)) == [0, 1, 2, 7, 8, 9, 10, 11]


def test_the_default_area_holds_the_drops(strip):
    run = start(strip, counters=((150, 64, 5),))
    assert 15 not in columns(run)
    drop = scenario.model.Drop(
        0, scenario.schema.read_item("bone"), 9, (245, 70, 5), (245, 70, 5), 1
    )
    run = scenario.Run(scenario.load(strip, drops=[drop]))
    assert columns(run)[-3:] == [13, 14, 15] and run.world.containers.contents((250, 64, 5))


def test_a_drop_outside_the_area_is_refused(strip, refusal):
    message = refusal("replay", strip, "--area", 0, 0, 5, 5, "--drop", "bone", 9, *[20, 70, 5] * 2)
    assert "--drop: x 20, z 5 is outside the loaded area" in message


def test_the_order_of_finding_leaves_no_trace(examples):
    world = examples / "laggy-world"
    assert start(world).world.digest() == start(world, area=(63, 63, -32, -32)).world.digest()


def test_an_item_is_held_at_the_edge_and_reported(strip, answer):
    run = start(strip, area=(0, 0, 15, 15))
    run.advance(100)
    assert run.world.entity(1)["pos"] == [15.875, 64, 8]
    assert answer("replay", strip, "--area", 0, 0, 15, 15, "--ticks", 100)["reached_edge"] == 1


def test_no_item_falls_through_ground_that_is_not_there(tmp_path):
    write_dimension(tmp_path, {}, [item("bone", (20, 64, 5), 3), item("egg", (5, 64, 5))])
    unmade = {"DataVersion": 3955, "xPos": 1, "zPos": 0, "Status": "minecraft:biomes"}
    write_regions(tmp_path / "region", {(0, 0): terrain_chunk(0, 0, ground()), (1, 0): unmade})
    run = start(tmp_path)
    assert run.world.entities == 1 and "ground is not loaded: 3 (bone 3)" in notes(run)


def test_too_large_an_area_is_refused(strip, monkeypatch):
    with pytest.raises(InputError, match="16,384 chunks at most"):
        start(strip, area=(-3e7, -3e7, 3e7, 3e7))
    monkeypatch.setattr(reading, "AREA_CHUNKS_MAX", 30)
    with pytest.raises(InputError, match="choose a part with --area"):
        start(strip)


def test_progress_is_reported_and_the_files_are_only_read(strip):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in (strip, *strip.rglob("*"))}

    before, reports = stamps(), []
    scenario.load(strip, progress=lambda task, share: reports.append((task, share)))
    assert {task for task, _ in reports} == {"searching", "loading"}
    assert all(0 <= share < 1 for _, share in reports) and stamps() == before


def test_a_scenario_needs_no_file_once_it_is_loaded(examples, tmp_path):
    shutil.copytree(examples / "laggy-world", tmp_path / "world")
    loaded = scenario.load(tmp_path / "world", Request(counters=((16, 63, 4),)))
    loaded = loaded.override(seed=5, rules={"merge_radius": 2})
    shutil.rmtree(tmp_path / "world")
    plain = scenario.to_plain(loaded)
    msgpack.packb(plain, default=lambda array: array.tolist())
    copies = (loaded, pickle.loads(pickle.dumps(loaded)), scenario.from_plain(plain))
    runs = [scenario.Run(copy) for copy in copies]
    for run in runs:
        run.advance(50)
    assert runs[0].summary() == runs[1].summary() == runs[2].summary()
    assert runs[0].notes == runs[2].notes


def write_scenario(folder, text):
    (folder / "farm.toml").write_text(text, "utf-8")
    return folder / "farm.toml"


def test_a_build_as_a_scenarios_source(examples, tmp_path):
    shutil.copy(examples / "collector.litematic", tmp_path)
    text = '[world]\nsource = "collector.litematic"\nat = [100, 70, 0]\nfloor = "ice"\n'
    run = start(write_scenario(tmp_path, text + "counters = [114, 71, 2]"))
    assert (block(run.world, 100, 70, 0), block(run.world, 100, 63, 0)) == ("stone_bricks", "ice")
    assert "white counter counts what the hopper at 114 71 2" in notes(run)


def test_seed_and_area_of_a_save_give_way_to_the_scenario_and_that_to_options(strip, tmp_path):
    text = f"[world]\nsource = '{strip}'\narea = [0, 0, 16, 0]"
    run = start(write_scenario(tmp_path, text))
    assert (run.world.seed, columns(run)) == (9, [0, 1])
    run = start(write_scenario(tmp_path, "seed = 0\n" + text), area=(40, 0, 40, 0))
    assert (run.world.seed, columns(run)) == (0, [2])


def test_a_function_as_a_scenarios_source(tmp_path):
    (tmp_path / "build.mcfunction").write_text("setblock 0 64 0 ice", "utf-8")
    text = '[world]\nsource = "build.mcfunction"\n[[step]]\nrun = "setblock 0 64 0 clay keep"'
    plain = scenario.to_plain(scenario.load(write_scenario(tmp_path, text)))
    assert block(scenario.Run(scenario.from_plain(plain)).world, 0, 64, 0) == "ice"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("at = [0, 0, 0]", ":2: at needs a source"),
        ("source = 'farm.toml'", ":2: .* not another scenario"),
        ("source = 'gone.schem'", ":2: .*gone.schem: no such file"),
        ("source = 'SAVE'\nat = [0, 0, 0]", "a save keeps its own coordinates"),
        ("source = 'SAVE'\nfloor = 'ice'", ":3: a save brings its own ground"),
        ("source = 'SAVE'\ncounters = [[1, 2]]", ":3: counters must be a list of 3"),
    ],
)
def test_refusals_of_a_source(strip, tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        start(write_scenario(tmp_path, "[world]\n" + keys.replace("SAVE", str(strip))))


def test_text_alone_follows_no_path(strip):
    with pytest.raises(InputError, match="must be loaded from a file"):
        scenario.from_text(f"[world]\nsource = '{strip}'")
