"""Shulker boxes and bundles: their contents in the ledger, broken, placed and spilled."""

import pytest

from clumpsim import World
from clumpsim.engine.items.spawn import SPARE_KINDS
from clumpsim.gamedata.blocks import AIR, parse_state
from clumpsim.gamedata.items import Kind
from clumpsim.nbt.components import items_in
from tests.engine.scenes import ledger
from tests.proof.twins import play

BONE, ARROW = Kind.of("bone"), Kind.of("arrow")
BONES = '"minecraft:container":[{item:{count:3,id:"minecraft:bone"},slot:4}]'
BOX = Kind.of("red_shulker_box", f"{{{BONES}}}")
NAMED_BOX = Kind.of("red_shulker_box", f'{{{BONES},"minecraft:custom_name":"Bones"}}')
BUNDLE = Kind.of("bundle", '{"minecraft:bundle_contents":[{count:5,id:"minecraft:arrow"}]}')
START = ("start", 1, "stone")


def put(cell, block, contents=None):
    return ("fill", cell, cell, block, contents)


def pulse(cell):
    return [put(cell, "redstone_block"), ("tick", 6), put(cell, "air"), ("tick", 4)]


def on_ground(world):
    return [(world.kinds[kind], count) for kind, count in world.items()[["kind", "count"]].tolist()]


def account(world, item):
    return {name: count for name, count in world.accounts()[f"minecraft:{item}"].items() if count}


def test_a_destroyed_box_drops_one_item_with_its_contents_and_name():
    world = World()
    world.run(
        'setblock 0 64 0 red_shulker_box{CustomName:"Bones",Items:[{Slot:4,id:bone,count:3}]}'
    )
    world = World.restore(world.snapshot())
    world.run("setblock 0 64 0 air destroy")
    assert on_ground(world) == [(NAMED_BOX, 1)]
    assert account(world, "bone") == {"spawned": 3, "stored": 3}
    assert account(world, "red_shulker_box") == {"spawned": 1, "items": 1}
    world = World.restore(world.snapshot())
    assert (ledger(world)["spawned"], ledger(world)["stored"]) == (4, 3)
    world.tick(6000)
    assert account(world, "bone") == {"spawned": 3, "despawned": 3}
    assert (ledger(world)["despawned"], ledger(world)["stored"], world.entities) == (4, 0, 0)


def test_a_loader_places_fills_and_breaks_a_box():
    world = play(
        [
            START,
            put((0, 64, 0), "hopper"),
            put((0, 63, 0), "redstone_block"),
            ("fill", (-1, 65, -1), (1, 66, 1), "glass"),
            put((0, 65, 0), "air"),
            put((0, 65, 1), "dispenser[facing=north]", {0: (NAMED_BOX, 1)}),
            put((1, 65, 0), "hopper[facing=west]", {0: (BOX, 1), 1: (BUNDLE, 1), 2: (BONE, 2)}),
            put((0, 66, 0), "piston[facing=down]"),
            *pulse((0, 65, 2)),
            ("tick", 24),
            ("restore",),
            *pulse((0, 67, 0)),
            put((0, 63, 0), "stone"),
            ("tick", 30),
        ]
    ).engine.world
    assert world.containers.contents((1, 65, 0))[0] == (BOX, 1)  # no box goes into a box
    boxes = world.accounts()[BOX.item]
    assert (boxes["spawned"], boxes["consumed"], boxes["items"] + boxes["stored"]) == (3, 1, 2)
    dropped = [*on_ground(world), *world.containers.contents((0, 64, 0)).values()]
    (box,) = (kind for kind, _ in dropped if kind.item == BOX.item)
    assert "Bones" in box.components
    assert items_in(box) == {BONE.item: 5, BUNDLE.item: 1, ARROW.item: 5}


def test_a_box_on_a_cactus_leaves_its_bones():
    script = [START, ("fill", (0, 64, 0), (0, 64, 0), "cactus", None, True)]
    world = play([*script, ("summon", BOX, (0.5, 64.9375, 0.5), {}), ("tick", 5)]).engine.world
    assert on_ground(world) == [(BONE, 3)]
    assert account(world, "bone") == {"spawned": 3, "items": 3}


@pytest.mark.parametrize("fields", [{}, {"count": 2}, {"fire": 21, "health": 1}])
@pytest.mark.parametrize("kind", [BOX, BUNDLE])
def test_a_clump_spills_once_and_hoppers_take_it_at_once(kind, fields):
    script = [
        START,
        put(
            (0, 64, 0),
            "hopper",
            {slot: (kind_, 1) for slot, kind_ in enumerate([BONE, ARROW] * 2 + [BONE])},
        ),
    ]
    script += [
        ("fill", (0, 65, 0), (0, 65, 0), "air" if "fire" in fields else "cactus", None, True)
    ]
    script += [("summon", kind, (0.5, 65.9375, 0.5), fields), ("tick", 6)]
    world = play(script).engine.world
    ((item, held),) = items_in(kind).items()
    found = world.accounts()[item]
    assert found["destroyed"] == held * (fields.get("count", 1) - 1) and found["items"] == held - 1


@pytest.mark.parametrize("ending", [("kill", 1), ("tick", 100)], ids=["kill", "void"])
def test_only_damage_spills(ending):
    world = play([("start",), ("summon", BOX, (0.5, -100.0, 0.5), {}), ending]).engine.world
    assert account(world, "bone") == {"spawned": 3, "destroyed": 3}


def test_contents_are_stored_with_a_player_and_in_a_counter():
    world = World()
    world.run("player alex spawn at 9 64 9")
    world.run('give alex shulker_box[container=[{slot:0,item:{id:"bone",count:3}}]] 2')
    world.run("setblock 0 64 0 lime_wool")
    world.set_block((0, 65, 0), parse_state("hopper"), contents={0: (BOX, 1)})
    world.tick(2)
    assert account(world, "bone") == {"spawned": 9, "stored": 9}
    assert world.counters.read()["lime"]["by_item"] == {BOX.item: 1}
    assert World.restore(world.snapshot()).accounts() == world.accounts()


@pytest.mark.parametrize(
    ("item", "components", "expected"),
    [
        (
            "shulker_box",
            '{tag:{BlockEntityTag:{Items:[{Count:2b,Slot:1b,id:"bone"}]}}}',
            {"bone": 2},
        ),
        ("chest", '{"minecraft:container":[{item:{id:"BONE"},slot:0},{slot:1},3]}', {"bone": 1}),
        ("shulker_box", '{"minecraft:container":[{item:{id:"future"},slot:0}]}', {"future": 1}),
        ("shulker_box", f"{{{BONES}}}".replace("bone", "future"), {"future": 3}),
        ("stick", f"{{{BONES}}}", {}),
        (
            "shulker_box",
            f'{{"minecraft:container":[{{item:{{components:{BUNDLE.components},id:bundle}},slot:0}}]}}',
            {"bundle": 1, "arrow": 5},
        ),
    ],
)
def test_the_forms_of_contents(item, components, expected):
    found = items_in(Kind.of(item, components))
    assert found == {f"minecraft:{name}": count for name, count in expected.items()}


def test_ever_new_boxes_are_forgotten():
    world, box = World(), parse_state("shulker_box")
    for number in range(SPARE_KINDS + 100):
        world.set_block((0, 64, 0), box, contents={number // 64: (BONE, 1 + number % 64)})
        world.set_block((0, 64, 0), AIR, mode="destroy")
        world.kill(world.items()["id"].tolist())
    assert len(world.kinds.inside) < len(world.kinds) < 200
    assert ledger(world)["spawned"] == ledger(world)["destroyed"]


@pytest.mark.parametrize(
    ("item", "survives"),
    [
        ('bone[damage_resistant={types:"#minecraft:is_fire"}]', True),
        ('bone[damage_resistant={types:["in_fire"]}]', True),
        ('netherite_ingot[damage_resistant={types:"#is_explosion"}]', False),
        ("netherite_ingot[!damage_resistant]", False),
        ("netherite_ingot", True),
    ],
)
def test_what_resists_lava(item, survives):
    world = World()
    world.run("player alex spawn at 9 64 9")
    world.run(f"give alex {item}")
    world.run("setblock 0 64 0 lava strict")
    world.summon(next(iter(world.players)).inventory[0][1], (0.5, 64.2, 0.5))
    world.tick(10)
    assert world.entities == survives


@pytest.mark.parametrize(
    ("damage", "block", "health"),
    [("cactus", "cactus", 5), ("lava", "lava", 5), ("lava", "fire", 2)],
)
def test_one_type_of_damage_is_ignored(damage, block, health):
    kind = Kind.of("bone", f'{{"minecraft:damage_resistant":{{types:"minecraft:{damage}"}}}}')
    script = [START, ("fill", (0, 64, 0), (0, 64, 0), block, None, True)]
    script += [
        ("summon", kind, (0.5, 64.9375 if block == "cactus" else 64.2, 0.5), {}),
        ("tick", 2),
    ]
    assert play(script).engine.world.items()["health"].tolist() == [health]


def test_boxes_spill_in_a_world_that_is_large_enough_for_threads():
    digests = set()
    for threads in (1, 2):
        world = World(rules={"enable_clumping": False}, threads=threads)
        world.fill((0, 64, 0), (99, 64, 99), parse_state("lava"), mode="strict")
        world.scatter([BONE, ARROW] * 99 + [BOX], 199 * 200, (1, 64.2, 1), (99, 64.2, 99))
        world.tick(6)
        assert account(world, "bone") == {"spawned": 20_400, "destroyed": 20_400}
        assert world.next_id == 1 + 199 * 200 + 200
        digests.add(world.digest())
    assert len(digests) == 1


def test_what_spills_merges_from_the_next_tick_on():
    script = [START, ("fill", (0, 64, 0), (0, 64, 0), "cactus", None, True)]
    script += [("summon", BOX, (0.5, 64.9375, 0.5), {"health": 1})]
    script += [("summon", BONE, (1.5, 65.0, 0.5), {"no_gravity": True}), ("tick", 1)]
    assert play(script).engine.world.merges == 0
    assert play([*script, ("tick", 1)]).engine.world.merges == 1
