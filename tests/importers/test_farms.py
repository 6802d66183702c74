import shutil
from dataclasses import replace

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
from tests.importers.survival_farms import FARMS, drop_tube, hopper_cart, run_of_water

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


def arrivals(answer, save, farm):
    """Of 100 items."""
    summary = answer("replay", save, *replay_options(farm), "--ticks", 2400)
    return sum(counter["items"] for counter in summary["counters"].values())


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
    # One hopper takes little from a cart that does not stop.
    assert arrivals(answer, server, farms[0][z]) >= (15 if z == CART else 80)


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
    """The blocks stand as in the game's piece `trial_chambers/decor/disposal`."""
    alone = {(4, -30, 4): "barrel[facing=up]", (4, -29, 4): "hopper[facing=down]"}
    mined = alone | box((4, -30, 5), (4, -27, 5), "tuff_bricks") | {(4, -29, 5): "air"}
    chamber = mined | {(4, -29, 5): "waxed_copper_bulb", (4, -27, 4): "waxed_chiseled_copper"}
    chamber[4, -30, 3] = "waxed_oxidized_cut_copper_stairs"
    assert find_farms(write_dimension(tmp_path / "mined", mined)).total == 0
    found = find_farms(write_dimension(tmp_path / "a", chamber))
    assert (found.total, found.notes) == (0, ("not taken for farms: 1 hopper of trial chambers",))
    added = chamber | {(5, -29, 4): "hopper[facing=west]"}
    assert find_farms(write_dimension(tmp_path / "b", added)).total == 1
    elsewhere = alone | box((0, -31, 0), (9, -31, 9), "tuff_bricks")  # a player's floor
    assert find_farms(write_dimension(tmp_path / "c", elsewhere)).total == 1


def test_a_mineshafts_chest_minecart_is_no_farm(tmp_path):
    blocks = box((1, 20, 1), (6, 20, 1), "rail[shape=east_west]") | hopper_floor(8, 8)
    cart = hopper_cart(2, 20, 1) | {"id": "minecraft:chest_minecart"}
    found = find_farms(write_dimension(tmp_path, blocks, [cart]))
    assert (found.total, found.notes) == (1, ()) and "cart" not in found.farms[0].parts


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


@pytest.mark.parametrize(
    ("change", "stock", "reason"),
    [
        ({(6, 64, 1): "hopper[enabled=false]"}, [], "switched off"),
        ({(6, 63, 1): "stone"}, [], "no storage"),
        ({}, [("shulker_box", 1)] * 5, "no plain item"),
    ],
)
def test_a_stream_that_delivers_nothing_is_named_and_not_offered(tmp_path, change, stock, reason):
    blocks, hopper = drop_tube().blocks | change, container("hopper", (6, 64, 1), *stock)
    found = find_farms(write_dimension(tmp_path, blocks, block_entities=[hopper]))
    (note,) = found.notes
    assert found.total == 0 and "a stream into 1 hopper at 2 76 1" in note and reason in note


def test_a_cart_that_has_stopped_collects_only_where_it_stands(tmp_path):
    blocks = cart_track(4) | box((8, 65, 4), (21, 65, 4), "rail[shape=east_west]")
    found = find_farms(write_dimension(tmp_path / "a", blocks, [hopper_cart(9, 65, 4)]))
    assert found.total == 0 and "has stopped" in found.notes[0]
    blocks |= {(9, 64, 4): "hopper", (9, 63, 4): "chest"}
    (farm,) = find_farms(write_dimension(tmp_path / "b", blocks, [hopper_cart(9, 65, 4)])).farms
    assert farm.entries == ((9.25, 67, 4.25, 9.75, 67, 4.75),)
    blocks[9, 65, 4] = "activator_rail[shape=east_west]"
    assert find_farms(write_dimension(tmp_path / "c", blocks, [hopper_cart(9, 65, 4)])).total == 0


def test_a_short_stream_with_low_banks_is_covered(tmp_path, answer):
    """The honey aligns items, so they cannot be dropped further down."""
    blocks = box((0, 63, 0), (6, 65, 2), "stone") | run_of_water(1, 65, 1, 5)
    blocks |= box((3, 65, 2), (5, 65, 2), "honey_block")
    blocks |= {(5, 64, 1): "hopper", (5, 63, 1): "chest"}
    save = write_dimension(tmp_path, blocks)
    (farm,) = find_farms(save).farms
    assert "covered with glass" in farm.assumptions[-1]
    assert arrivals(answer, save, farm) >= 90
    assert arrivals(answer, save, replace(farm, setup=())) < 50


def test_too_many_ends_are_counted_at_the_hopper_before_them(tmp_path):
    blocks = box((1, 65, 1), (20, 65, 1), "hopper[facing=east]") | {(21, 65, 1): "barrel"}
    blocks |= box((2, 66, 1), (20, 66, 1), "stone") | box((1, 64, 1), (20, 64, 1), "hopper")
    blocks |= box((1, 63, 1), (20, 63, 1), "barrel")
    (farm,) = find_farms(write_dimension(tmp_path, blocks)).farms
    assert farm.ends == ((1, 65, 1),)


def test_a_dropper_that_throws_into_the_open_is_an_end_and_one_into_lava_is_not(tmp_path):
    blocks = {(1, 65, 1): "hopper", (1, 64, 1): "dropper[facing=east]", (0, 64, 1): "observer"}
    blocks[2, 63, 1] = "slime_block"
    (farm,) = find_farms(write_dimension(tmp_path / "a", blocks)).farms
    assert farm.ends == ((1, 64, 1),)
    assert find_farms(write_dimension(tmp_path / "b", blocks | {(2, 64, 1): "lava"})).total == 0


def test_a_town_is_searched_part_by_part(tmp_path, monkeypatch):
    """Each floor lies in two chunks, and a stream runs past three of them."""
    blocks = stream(2, 65, 12, 40)
    for x in range(14, 200, 16):
        blocks |= hopper_floor(x, 4)
    save = write_dimension(tmp_path, blocks)
    whole = find_farms(save)
    monkeypatch.setattr(sites, "SITE_CHUNKS_MAX", 24)
    in_parts = find_farms(save)
    assert (in_parts.total, in_parts.notes) == (13, ())
    assert sorted(one.place for one in in_parts.farms) == sorted(one.place for one in whole.farms)


def test_inspect_names_a_servers_other_worlds(tmp_path, answer):
    root = tmp_path / "server"
    for name in ("world", "creative", "creative_nether"):
        write_save(root / name, hopper_floor(4, 4))
    (root / "spigot.yml").write_text("world-settings: {}")
    (note,) = answer("inspect", root)["farm_notes"]
    assert note.endswith(f"world creative/; see clumpsim inspect {root / 'creative'}")
    assert answer("inspect", root / "creative")["farms_found"] == 1
    archive = shutil.make_archive(tmp_path / "copy", "zip", root)
    assert "creative/; unpack the archive" in answer("inspect", archive)["farm_notes"][0]


@pytest.mark.parametrize("make", FARMS, ids=lambda make: make.__name__)
def test_a_survival_farm_is_found_and_delivers(tmp_path, answer, make):
    built = make()
    save = write_dimension(tmp_path, built.blocks, built.entities, block_entities=built.stock)
    found = find_farms(save)
    assert (found.total, found.notes, found.farms[0].ends[0]) == (1, (), built.end)
    assert arrivals(answer, save, found.farms[0]) >= 75


def test_a_cart_that_only_carries_is_no_farm(tmp_path):
    blocks = box((1, 65, 1), (6, 65, 1), "rail[shape=east_west]")
    blocks |= {(6, 64, 1): "hopper", (6, 63, 1): "barrel"}
    carts = [hopper_cart(1, 65, 1, (0.3, 0.0, 0.0))]
    assert find_farms(write_dimension(tmp_path / "a", blocks, carts)).total == 1
    blocks[1, 66, 1] = "chest"
    assert find_farms(write_dimension(tmp_path / "b", blocks, carts)).total == 0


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
