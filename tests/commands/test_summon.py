import json

import pytest

from clumpsim import InputError, World


def summon(world, data="{Item:{id:stone}}", place="0 64 0"):
    return world.entity(world.run(f"summon item {place} {data}").data["id"])


@pytest.mark.parametrize(
    ("place", "position"),
    [
        ("1 64 -2", [1.5, 64, -1.5]),
        ("1.0 64.25 -2.", [1, 64.25, -2]),
        ("\u22123 64 .5", [-2.5, 64, 0.5]),
        ("~ ~1 ~-2", [0.5, 65, -1.5]),
        ("^1 ^2 ^3", [1.5, 66, 3.5]),
    ],
)
def test_position(world, place, position):
    assert list(summon(world, place=place)["pos"]) == position


@pytest.mark.parametrize(
    ("clauses", "position"),
    [
        ("positioned 10 70 -10", [10.5, 71, -9.5]),
        ("positioned 10 70 -10 positioned ~1 ~ ~", [11.5, 71, -9.5]),
        ("in minecraft:overworld positioned 1.7 70.5 -1.2 align xz", [1, 71.5, -2]),
    ],
)
def test_execute_moves_the_origin(world, clauses, position):
    world.run(f"execute {clauses} run summon item ~ ~1 ~ {{Item:{{id:stone}}}}")
    assert list(world.entity(1)["pos"]) == position


def test_relative_place_beyond_the_border_changes_nothing(world):
    with pytest.raises(InputError):
        summon(world, place="~30000000 64 0")
    assert world.digest() == World().digest()


def test_line_copied_from_the_game(world):
    item = summon(
        world,
        '{Air: 300s, Age: 212s, Fire: -1s, Health: 4s, Invulnerable: 0b, Item: {count: 3, id: "'
        'minecraft:bone"}, Motion: [0.0d, -0.04d, 1.0E-4d], OnGround: 1b, PickupDelay: 7s, '
        "PortalCooldown: 0, Rotation: [12.5f, 0.0f], Thrower: [I; 1, 2, 3, 4], fall_distance: 0.0d,"
        ' "Paper.SpawnReason": "DEFAULT", Tags: ["a"]}',
    )
    wanted = {"age": 212, "fire": 0, "health": 4, "count": 3, "on_ground": True, "pickup_delay": 7}
    assert wanted.items() <= item.items()
    assert (list(item["motion"]), list(item["tags"])) == ([0, -0.04, 0.0001], ["a"])


def test_mods_item_and_largest_count(world):
    item = summon(world, '{Item:{id:"create:cogwheel",count:2147483647}}')
    assert (item["item"], item["count"]) == ("create:cogwheel", 2147483647)


@pytest.mark.parametrize(
    ("owner", "target"),
    [
        ("Alex", "Alex"),
        ("[I;1,2,3,-1]", "00000001-0000-0002-0000-0003ffffffff"),
        ('"00000001-0000-0002-0000-0003FFFFFFFF"', "00000001-0000-0002-0000-0003ffffffff"),
    ],
)
def test_owner(world, owner, target):
    assert summon(world, f"{{Item:{{id:stone}},Owner:{owner}}}")["target"] == target


@pytest.mark.parametrize(
    ("one", "other", "entities"),
    [
        ("components:{a:true,b:x}", 'components:{"minecraft:b":"x",a:1b}', 1),
        ("components:{}", "tag:{}", 1),
        ("tag:{a:1,b:2}", "tag:{b:2,a:1}", 1),
        ("components:{a:1}", "components:{a:1b}", 2),
        ("components:{a:[1,2]}", "components:{a:[2,1]}", 2),
        ("components:{a:{}}", 'components:{"!a":{}}', 2),
        ("components:{tag:{a:1}}", "tag:{a:1}", 2),
        ("components:{a:1}", "count:1", 2),
    ],
)
def test_which_data_merges(world, one, other, entities):
    for data in (one, other):
        summon(world, f"{{Item:{{id:stone,{data}}}}}")
    world.tick()
    assert world.entities == entities


def test_max_stack_size_is_the_cap_without_clumping(world):
    world.run("gamerule enable_clumping false")
    world.run("scatter bow[max_stack_size=3] 6 0 64 0 0 64 0")
    world.tick(2)
    assert world.items()["count"].tolist() == [3, 3]


def test_scatter_takes_items_in_turn_within_the_exact_box(world):
    reply = world.run("scatter bone,bow[damage=3] 200 1 65 1 0 64 0 speed=0.5 count=7")
    rows = world.items()
    assert reply.data == {"entities": 200, "items": 1400, "first_id": 1}
    assert [world.entity(id)["components"] for id in (1, 2, 3)] == [
        "",
        '{"minecraft:damage":3}',
        "",
    ]
    assert 0 <= rows["x"].min() < 0.1 and 0.9 < rows["x"].max() <= 1
    assert rows["vx"] ** 2 + rows["vz"] ** 2 == pytest.approx(0.25)


def test_lines_from_public_data_packs_work_and_lose_nothing(world, samples):
    lines = json.loads((samples / "commands" / "summon.json").read_text("utf-8"))
    for line in lines:
        item, expected = world.entity(world.run(line["command"]).data["id"]), line["expected"]
        assert item["item"].removeprefix("minecraft:") == expected["id"].removeprefix("minecraft:")
        assert item["count"] == expected["count"]
        assert list(item["motion"]) == expected.get("Motion", [0, 0, 0])
        assert item["age"] == expected.get("Age", 0)
        assert item["pickup_delay"] == expected.get("PickupDelay", 0)
        assert item["no_gravity"] == expected.get("NoGravity", 0)
        assert bool(item["components"]) == expected["has_components"]
    world.tick(100)
    assert len(lines) == 17
    assert world.summary()["items"] == sum(line["expected"]["count"] for line in lines)


def test_stack_copied_out_of_a_container(world):
    assert summon(world, '{Item:{Slot:3b,id:"minecraft:bone",count:7}}')["count"] == 7


@pytest.mark.parametrize("place", ["~~~ ", "~ ~ ~", "1, 64, 2 "])
def test_coordinates_that_run_together_are_named_as_the_cause(world, place):
    with pytest.raises(InputError, match="put a space"):
        world.run(f"summon item {place}{{Item:{{id:stone}}}}")
