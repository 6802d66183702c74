import pytest

from clumpsim import InputError

BOW = "{Item:{id:bow,components:{damage:3},tag:{a:1}},Motion:[0.1,0,0],Owner:Alex,Tags:[b,a],Age:7}"


def test_entity_data_can_be_summoned_again(world):
    world.run(f"summon item 0 64 0 {BOW}")
    world.run("summon item 0 64 0 " + world.run("data get entity 1").message.partition(": ")[2])
    assert world.entity(2) == world.entity(1) | {"id": 2}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("Age", 7),
        ("Pos[1]", 64),
        ("Tags[-1]", "b"),
        ('Item.components."minecraft:damage"', 3),
        ("Item.tag", {"a": 1}),
    ],
)
def test_data_path(world, path, value):
    world.run(f"summon item 0 64 0 {BOW}")
    assert world.run(f"data get entity @n {path}").data == {"value": value}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("data get entity 1", "entity 1 is gone"),
        ("data get entity 3", "entity 3 does not exist"),
        ("data get entity 2 Item.cuont", "did you mean count"),
        ("data get entity 2 Pos[3]", r"no element \[3\]"),
        ("data get entity 2 Age.x", "has no x"),
        ("explain 2 9", "9"),
        ("explain 2 @e[tag=none]", "matches none"),
        ("dropper 0 63 0", "dropper"),
    ],
)
def test_query_for_what_is_not_there(world, line, cause):
    world.run("scatter stone 2 0 64 0 0 64 0")
    world.run("kill 1")
    with pytest.raises(InputError, match=cause):
        world.run(line)


def test_explain_foretells_the_merge(world):
    world.run("summon item 0 64 0 {Item:{id:stone}}")
    world.run("summon item 2 64 0 {Item:{id:stone}}")
    reply = world.run("explain 1 2")
    assert reply.message.startswith("1 and 2 do not merge\n")
    assert "2 apart in x" in reply.message
    world.run("gamerule item_clumps:merge_radius 2")
    assert world.run("explain 1 2").data["merges"]
    world.tick()
    assert world.entities == 1


def test_gamerule_shows_what_was_set(world):
    world.run("gamerule Enable_Clumping FALSE")
    assert world.run("gamerule enable_clumping").message == "enable_clumping is false"
    assert world.run("gamerule").data == {"rules": dict(world.rules)}


def test_status_has_the_digest_only_if_asked(world):
    assert "digest" not in world.run("status").data
    assert world.run("status digest").data == world.summary()


def test_profile_names_the_busiest_chunk(world):
    world.run("scatter stone 50 33 200 -15 47 300 -1 count=9999")
    world.tick()
    message = world.run("profile").message
    assert "50 awake, 0 asleep\n  chunk 2 -1: 50 entities, 50 awake" in message


def test_dropper_fires_until_it_is_empty(world):
    world.run("setblock 0 64 0 dispenser[facing=up]{Items:[{id:bone,count:2}]}")
    assert [world.run("dropper 0 64 0").data["fired"] for _ in range(3)] == [True, True, False]
    assert world.summary()["items"] == 2


def test_counters_are_shown_and_reset_by_colour(world):
    for x, colour in enumerate(("red", "lime")):
        world.run(f"setblock {x} 64 0 {colour}_wool")
        world.run(f"setblock {x} 65 0 hopper{{Items:[{{id:bone,count:10}}]}}")
    world.tick(720)
    average = "on average 1,000 an hour since its start or reset"
    assert world.run("counter red").message == f"red counter: 10 items, {average}\n  bone: 10"
    world.run("counter red reset")
    assert "red counter: 10" not in world.run("counter").message
    assert "lime counter: 10 items" in world.run("status").message
    world.run("counter reset")
    assert "10 items" not in world.run("counter").message
    assert world.summary()["ledger"]["stored"] == 20
