import shutil

import pytest

from clumpsim import World
from clumpsim.cli import main
from clumpsim.importers.anvil import scanning
from clumpsim.importers.request import Request
from clumpsim.inspection.farms import search, sites
from clumpsim.inspection.farms.listing import replay_options
from clumpsim.inspection.farms.search import find_farms, prepare_search
from scripts.make_examples import box, container, item, stream, write_dimension, write_save
from tests.importers.support import build

STREAM, SHAFT, CART, STANDING, RELAY = 4, 68, 132, 196, 260  # the z of each


def hopper_floor(x, z, y=64, cover="air"):
    """Three by three, inside walls. Each row has its own barrel."""
    blocks = box((x - 1, y, z - 1), (x + 3, y + 3, z + 3), "stone")
    blocks |= box((x, y + 1, z), (x + 2, y + 3, z + 2), "air")
    blocks |= box((x, y + 1, z), (x + 2, y + 1, z + 2), cover)
    blocks |= box((x, y, z), (x + 2, y, z + 2), "hopper[facing=west]")
    return blocks | box((x - 1, y, z), (x - 1, y, z + 2), "barrel")


def shaft(z):
    """Water on a floor 20 blocks up, whose items fall down a hole in the next chunk."""
    blocks = box((9, 64, z - 1), (18, 87, z + 1), "stone") | box((10, 85, z), (17, 86, z), "air")
    blocks |= {(10 + step, 85, z): f"water[level={step}]" for step in range(7)}
    blocks |= box((17, 66, z), (17, 84, z), "air") | {(17, 85, z): "oak_sign"}
    return blocks | {(17, 65, z): "hopper[facing=down]", (17, 64, z): "chest"}


def cart_track(z):
    """Under a floor, with one unloading hopper at its end, which lies in another chunk."""
    blocks = box((7, 64, z - 1), (22, 69, z + 1), "stone") | box((8, 67, z), (17, 69, z), "air")
    blocks |= box((8, 65, z), (21, 65, z), "powered_rail[shape=east_west,powered=true]")
    blocks |= box((8, 64, z), (20, 64, z), "redstone_block")
    return blocks | {(21, 64, z): "hopper[facing=down]", (21, 63, z): "barrel"}


def relay(z):
    """A hopper feeds a dropper on a clock, whose stream ends over a filter."""
    blocks = box((0, 62, z - 1), (12, 68, z + 1), "stone") | box((2, 67, z), (2, 68, z), "air")
    blocks |= {(3 + step, 65, z): f"water[level={step}]" for step in range(8)}
    return blocks | {
        (2, 66, z): "hopper[facing=down]",
        (2, 65, z): "dropper[facing=east]",
        (1, 65, z): "observer[facing=west]",
        (0, 65, z): "observer[facing=east]",
        (10, 64, z): "hopper[facing=east]",
        (11, 64, z): "barrel",
    }


def hopper_cart(x, y, z):
    return {"id": "minecraft:hopper_minecart", "Pos": [x + 0.5, y + 0.0625, z + 0.5]}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    blocks = stream(-60, 65, STREAM, 80) | shaft(SHAFT) | cart_track(CART) | relay(RELAY)
    blocks |= box((3, 64, STANDING - 1), (5, 69, STANDING + 1), "stone")
    column = ("barrel", "hopper[facing=down]", "air", "farmland", "air", "air", "air")
    blocks |= {(4, 63 + up, STANDING): state for up, state in enumerate(column)}
    blocks |= box((400, 63, 0), (463, 63, 0), "stone")  # far from any hopper
    entities = [hopper_cart(8, 65, CART), hopper_cart(4, 65, STANDING)]
    entities += [item("sugar_cane", (12, 67, CART + 0.5)), item("egg", (440, 64, 0))]
    stores = [container("chest", (20, 64, STREAM + 1), ("arrow", 3), ("bone", 9), ("bow", 1))]
    tick = {"i": "minecraft:observer", "x": 0, "y": 65, "z": RELAY, "t": 2, "p": 0}
    folder = tmp_path_factory.mktemp("farms") / "world"
    write_save(folder, blocks, entities, block_entities=stores, block_ticks=[tick])
    write_dimension(folder / "dimensions/minecraft/the_nether", hopper_floor(4, 4, cover="mud"))
    return folder


@pytest.fixture(scope="module")
def farms(server):
    """By their z; the Nether's has none."""
    found = find_farms(server).farms
    keys = (None if "nether" in one.dimension else one.place[2] // 64 * 64 + 4 for one in found)
    return dict(zip(keys, found, strict=True)), len(found)


def test_each_system_is_one_farm(farms):
    by_z, number = farms
    assert number == 6
    assert {z: (one.description, one.ends[0], one.items) for z, one in by_z.items()} == {
        STREAM: ("a stream into 3 hoppers", (20, 64, 5), ("bone", "arrow")),
        SHAFT: ("a stream into 1 hopper", (17, 64, SHAFT), ("cobblestone",)),
        CART: ("1 hopper minecart under a floor", (21, 63, CART), ("sugar_cane",)),
        STANDING: ("1 hopper minecart under a floor", (4, 63, STANDING), ("cobblestone",)),
        RELAY: ("1 open hopper, then a stream into 1 hopper", (11, 64, RELAY), ("cobblestone",)),
        None: ("a floor of 9 hoppers", (3, 64, 4), ("cobblestone",)),
    }
    assert by_z[STREAM].place[0] == -59 and by_z[STREAM].area[0] < -60
    assert by_z[SHAFT].place == (11, 85, SHAFT)
    assert len(by_z[None].ends) == 3 and len(by_z[CART].parts["track"]) == 14


@pytest.mark.parametrize("z", [STREAM, SHAFT, CART, STANDING, RELAY, None])
def test_a_drop_at_the_entry_arrives_at_the_end(server, farms, answer, z):
    summary = answer("replay", server, *replay_options(farms[0][z]), "--ticks", 2400)
    arrived = sum(counter["items"] for counter in summary["counters"].values())
    # One hopper takes little from a cart that does not stop.
    assert arrived >= (15 if z == CART else 80)


def test_only_the_chunks_near_farms_are_parsed(server, monkeypatch):
    def read_chunk(root, chunk, palettes):
        parsed.append(chunk)
        return usual(root, chunk, palettes)

    parsed, usual = [], scanning.read_chunk
    monkeypatch.setattr(scanning, "read_chunk", read_chunk)
    assert find_farms(server).total == 6 and max(parsed)[0] == 1


def test_a_zip_a_dimension_and_an_area(server, tmp_path):
    archive = shutil.make_archive(tmp_path / "server", "zip", server)
    assert find_farms(tmp_path / archive) == find_farms(server)
    (farm,) = find_farms(server, Request(dimension="nether")).farms
    assert farm.dimension == "minecraft:the_nether"
    (farm,) = find_farms(server, Request(area=(0, SHAFT, 31, SHAFT))).farms
    assert farm.place[2] == SHAFT


def test_inspect_lists_the_largest(server, answer, capsys, monkeypatch):
    monkeypatch.setattr(search, "FARMS_MAX", 3)
    found = answer("inspect", server)
    assert (found["farms_found"], len(found["farms"])) == (6, 3)
    assert found["farms"][0]["ends"] == [[20, 64, 5]]
    assert main(["inspect", str(server)]) == 0
    text = capsys.readouterr().out
    assert "farms: 6\n" in text and "and 3 more" in text and "--counter 20 64 5" in text


def test_a_site_beyond_the_limit_is_named(server, monkeypatch):
    monkeypatch.setattr(sites, "SITE_CHUNKS_MAX", 8)
    found = find_farms(server, Request(dimension="overworld"))
    assert all(one.place[2] > 16 for one in found.farms)
    assert "around 19 64 4 in overworld were passed over" in found.notes[0]


def test_neighbours_stay_apart(tmp_path):
    blocks = hopper_floor(14, 4) | hopper_floor(14, 8) | hopper_floor(14, 4, y=68)
    found = find_farms(write_dimension(tmp_path, blocks)).farms
    assert sorted(one.place for one in found) == [(15, 65, 5), (15, 65, 9), (15, 69, 5)]


def test_trial_chambers_have_no_farm_until_one_is_built(tmp_path):
    chamber = box((0, -31, 0), (9, -31, 9), "tuff_bricks")
    chamber |= {(4, -30, 4): "barrel", (4, -29, 4): "hopper[facing=down]"}
    found = find_farms(write_dimension(tmp_path / "a", chamber))
    assert (found.total, found.notes) == (0, ("not taken for farms: 1 hopper of trial chambers",))
    added = chamber | {(5, -29, 4): "hopper[facing=west]"}
    assert find_farms(write_dimension(tmp_path / "b", added)).total == 1
    elsewhere = chamber | box((0, -31, 0), (9, -31, 9), "deepslate")
    assert find_farms(write_dimension(tmp_path / "c", elsewhere)).total == 1


def test_hoppers_that_collect_nothing_are_no_farms(tmp_path):
    blocks = {}
    for z, lid in enumerate(("chest", "composter", "stone", "furnace", "rail", "oak_fence")):
        blocks |= {(1, 64, 2 * z): "hopper[facing=west]", (0, 64, 2 * z): "barrel"}
        blocks[1, 65, 2 * z] = lid
    blocks |= {(4, 64, 0): "hopper[facing=west,enabled=false]", (3, 64, 0): "barrel"}
    blocks |= {(4, 64, 2): "hopper[facing=east]", (5, 64, 2): "hopper[facing=west]"}  # a clock
    blocks |= {(4, 64, 4): "hopper[facing=east]", (5, 64, 4): "furnace"}  # for its fuel
    blocks |= {(4, 64, 6): "hopper[facing=east]"}
    blocks |= box((4, 64, 8), (7, 64, 8), "hopper[facing=east]")  # an uncovered pipe
    blocks |= {(4, 65, 8): "chest", (8, 64, 8): "chest"}
    assert find_farms(write_dimension(tmp_path, blocks)).farms == ()


def test_a_stream_over_mud_feeds_the_hopper_below(tmp_path):
    blocks = box((0, 64, 0), (4, 66, 2), "stone") | {(3, 65, 1): "mud", (3, 64, 1): "hopper"}
    blocks |= {(1 + step, 66, 1): f"water[level={step}]" for step in range(3)}
    blocks[3, 63, 1] = "barrel"
    (farm,) = find_farms(write_dimension(tmp_path / "a", blocks)).farms
    assert farm.description == "a stream into 1 hopper"
    blocks[3, 64, 1] = "hopper[enabled=false]"
    (farm,) = find_farms(write_dimension(tmp_path / "b", blocks)).farms
    assert farm.description.endswith("(locked)") and "switched off" in farm.assumptions[-1]


def test_a_cart_that_only_carries_is_no_farm(tmp_path):
    blocks = box((1, 65, 1), (6, 65, 1), "rail[shape=east_west]")
    blocks |= {(6, 64, 1): "hopper", (6, 63, 1): "barrel"}
    assert find_farms(write_dimension(tmp_path / "a", blocks, [hopper_cart(1, 65, 1)])).total == 1
    blocks[1, 66, 1] = "chest"
    assert find_farms(write_dimension(tmp_path / "b", blocks, [hopper_cart(1, 65, 1)])).total == 0


def test_a_sorter_gets_the_items_of_its_filters(tmp_path):
    blocks, filters = {(0, 2, 0): "water", (0, 1, 0): "stone"}, []
    for x, name in enumerate(("bone", "arrow"), 1):
        blocks |= {(x, 2, 0): f"water[level={x}]", (x, 1, 0): "hopper", (x, 0, 0): "barrel"}
        filters.append(container("hopper", (x, 1, 0), (name, 41), *[("stick", 1)] * 4))
    (farm,) = find_farms(build(tmp_path, blocks, TileEntities=filters)).farms
    assert (farm.items, farm.items_from) == (("bone", "arrow"), "filters")
    assert farm.ends == ((1, 64, 0), (2, 64, 0)) and len(farm.setup) == 2


def test_a_running_world_is_searched_as_it_was_when_copied():
    world = World()
    world.run("setblock 0 64 0 barrel{Items:[{id:wheat,count:3}]}")
    world.run("setblock 1 64 0 hopper[facing=west]")
    finish = prepare_search(world)
    world.run("setblock 0 64 0 air")
    (farm,) = finish().farms
    assert (farm.dimension, farm.place, farm.items) == (None, (1, 65, 0), ("wheat",))


def test_untouched_worlds_have_no_farms(samples):
    for name in ("1.14.4", "1.17.1", "1.21.1"):
        assert find_farms(samples / "worlds" / name).total == 0
