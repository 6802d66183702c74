import pytest

from clumpsim import InputError


@pytest.fixture
def world(world):
    for x, data in [
        (6, "Item:{id:bone,count:2},Tags:[a,b]"),
        (0, "Item:{id:oak_log,count:3},Tags:[a],PickupDelay:9"),
        (3, "Item:{id:bow,components:{damage:3,lore:[x,y]}},Owner:Alex"),
        (-4, "Item:{id:bow,tag:{Damage:3}},NoGravity:1b"),
    ]:
        world.run(f"summon item {x} 64 0 {{{data}}}")
    return world


@pytest.mark.parametrize(
    ("selector", "killed"),
    [
        ("@e", {1, 2, 3, 4}),
        ("@e[]", {1, 2, 3, 4}),
        ("@e[ type = minecraft:item , ]", {1, 2, 3, 4}),
        ("@e[type=!player]", {1, 2, 3, 4}),
        ("@e[type=!item]", set()),
        ("@e[type=zombie]", set()),
        ("3", {3}),
        ("99", set()),
        ("@n", {2}),
        ("@n[x=5]", {1}),
        ("@e[distance=..3]", {2, 3}),
        ("@e[distance=4..]", {1, 4}),
        ("@e[distance=3..4]", {3, 4}),
        ("@e[distance=4]", {4}),
        ("@e[x=0,y=64,z=0,dx=3]", {2, 3}),
        ("@e[x=3,y=64,z=0,dx=-7,dy=0,dz=0]", {2, 3, 4}),
        ("@e[x=0.625,y=64,z=0,dx=1]", set()),
        ("@e[x=0,y=63,z=0,dx=9]", set()),
        ("@e[tag=a]", {1, 2}),
        ("@e[tag=a,tag=!b]", {2}),
        ("@e[tag=]", {3, 4}),
        ("@e[tag=!]", {1, 2}),
        ('@e[name="Oak Log"]', {2}),
        ("@e[name=!Bow]", {1, 2}),
        ('@e[nbt={Item:{id:"minecraft:bow"}}]', {3, 4}),
        ("@e[nbt=!{Item:{id:bow}}]", {1, 2}),
        ("@e[nbt={Item:{Count:2b}}]", {1}),
        ("@e[nbt={Item:{components:{lore:[y]}}}]", {3}),
        ("@e[nbt={Item:{components:{lore:[z]}}}]", set()),
        ("@e[nbt={Item:{tag:{Damage:3}}}]", {4}),
        ("@e[nbt={PickupDelay:9s,Tags:[a]}]", {2}),
        ("@e[nbt={NoGravity:1b}]", {4}),
        ("@e[nbt={Owner:Alex}]", {3}),
        ("@e[limit=2]", {1, 2}),
        ("@e[limit=2,sort=nearest]", {2, 3}),
        ("@e[limit=2,sort=furthest]", {1, 4}),
    ],
)
def test_selector_chooses(world, selector, killed):
    reply = world.run(f"kill {selector}")
    assert {1, 2, 3, 4} - set(world.items()["id"].tolist()) == killed
    assert reply.data == {"entities": len(killed), "items": world.summary()["ledger"]["destroyed"]}


def test_random_choice_varies_with_time_and_leaves_the_world_alone(world):
    chosen = set()
    for _ in range(30):
        world.tick()
        before = world.digest()
        chosen.add(world.run("data get entity @e[sort=random,limit=1]").data["id"])
        assert world.digest() == before
    assert chosen == {1, 2, 3, 4}


def test_query_for_one_entity_refuses_several_and_accepts_none(world):
    with pytest.raises(InputError, match="matches 4 entities; add limit=1"):
        world.run("data get entity @e")
    assert world.run("data get entity @e[tag=z]").data == {"entities": 0}
