import pytest

from clumpsim import InputError
from clumpsim.gamedata.blocks import state_name

BARREL = 'barrel{Items:[{Slot:3b,id:"minecraft:bone",count:64},{id:arrow,Count:5b}]}'


def block(world, *cell):
    return state_name(world.blocks.get(*cell)).removeprefix("minecraft:")


def test_states_left_out_take_their_defaults(world):
    world.run("/setblock 1 64 -1 minecraft:Hopper[ facing = east ]")
    assert block(world, 1, 64, -1) == "hopper[enabled=true,facing=east]"


def test_relative_cell_rounds_down(world):
    world.run("execute positioned -0.5 64.9 0.5 run setblock ~ ~ ~-1 glass")
    assert block(world, -1, 64, -1) == "glass"


@pytest.mark.parametrize(
    ("mode", "changed", "middle"),
    [
        ("", 27, "glass"),
        ("keep", 26, "dirt"),
        ("hollow", 27, "air"),
        ("outline", 26, "dirt"),
        ("strict", 27, "glass"),
        ("replace dirt", 1, "glass"),
        ("replace air strict", 26, "dirt"),
    ],
)
def test_fill_mode(world, mode, changed, middle):
    world.run("setblock 1 71 1 dirt")
    assert world.run(f"fill 2 72 0 0 70 2 glass {mode}").data == {"changed": changed}
    assert block(world, 1, 71, 1) == middle


@pytest.mark.parametrize(("only", "changed"), [("hopper", 3), ("hopper[facing=east]", 2)])
def test_filter_matches_only_the_states_that_it_names(world, only, changed):
    for x, states in enumerate(["facing=east", "facing=east,enabled=false", "facing=west"]):
        world.run(f"setblock {x} 64 0 hopper[{states}]")
    assert world.run(f"fill 0 64 0 5 64 0 air replace {only}").data == {"changed": changed}


def test_fill_beyond_the_limit_is_refused(world):
    with pytest.raises(InputError):
        world.run("fill -9999 0 -9999 9999 100 9999 stone")
    assert block(world, 0, 0, 0) == "air"


def test_contents_are_shown_and_counted(world):
    world.run(f"fill 0 64 0 1 64 0 {BARREL}")
    slots = world.run("data get block 1 64 0").data["slots"]
    assert [(slot["slot"], slot["item"], slot["count"]) for slot in slots] == [
        (0, "minecraft:arrow", 5),
        (3, "minecraft:bone", 64),
    ]
    ledger = world.summary()["ledger"]
    assert ledger["spawned"] == ledger["stored"] == 138


@pytest.mark.parametrize(("mode", "destroyed", "dropped"), [("replace", 64, 0), ("destroy", 0, 64)])
def test_replaced_container_destroys_or_drops_its_items(world, mode, destroyed, dropped):
    world.run(f"setblock 0 64 0 {BARREL}")
    world.run(f"setblock 0 64 0 air {mode}")
    bones = world.accounts()["minecraft:bone"]
    assert (bones["stored"], bones["destroyed"], bones["items"]) == (0, destroyed, dropped)


def test_empty_items_empties_a_container(world):
    world.run(f"setblock 0 64 0 {BARREL}")
    world.run("setblock 0 64 0 barrel{Items:[]}")
    assert world.run("data get block 0 64 0").data["slots"] == []
    assert world.summary()["ledger"]["destroyed"] == 69


def test_blocks_copied_from_the_game(world):
    world.run("/setblock 0 64 0 minecraft:oak_sign[rotation=3]{front_text:{messages:[a,b,c,d]}}")
    world.run("/setblock 1 64 0 minecraft:hopper[facing=down]{Items:[],TransferCooldown:3}")
    assert block(world, 0, 64, 0) == "oak_sign[rotation=3,waterlogged=false]"
    assert world.containers.cooldown((1, 64, 0)) == 3


def test_transfer_cooldown_delays_a_hoppers_first_turn(world):
    world.run("setblock 0 64 0 lime_wool")
    world.run("setblock 0 65 0 hopper{TransferCooldown:20,Items:[{id:bone}]}")
    world.run("setblock 0 65 0 hopper{TransferCooldown:3} keep")
    world.tick(19)
    assert world.counters.total() == 0
    world.tick()
    assert world.counters.total() == 1


def test_fill_refuses_a_cooldown_that_it_would_not_set(world):
    with pytest.raises(InputError, match="use setblock"):
        world.run("fill 0 64 0 1 64 0 hopper{TransferCooldown:5}")


@pytest.mark.parametrize(
    ("only", "left"),
    [
        ("#logs", ["oak_slab", "stone_slab", "oak_planks"]),
        ("#Minecraft:Logs[axis=x]", ["oak_log", "oak_slab", "stone_slab", "oak_planks"]),
        ("#slabs[type=top]", ["oak_log", "warped_stem", "stone_slab", "oak_planks"]),
        ("#mineable/axe[type=top]", ["oak_log", "warped_stem", "stone_slab", "oak_planks"]),
        ("#mineable/axe", ["stone_slab"]),
    ],
)
def test_filter_takes_a_block_tag(world, only, left):
    row = ["oak_log", "warped_stem[axis=x]", "oak_slab[type=top]", "stone_slab", "oak_planks"]
    for x, state in enumerate(row):
        world.run(f"setblock {x} 64 0 {state}")
    world.run(f"fill 0 64 0 4 64 0 air replace {only}")
    names = [block(world, x, 64, 0).partition("[")[0] for x in range(5)]
    assert [name for name in names if name != "air"] == left


@pytest.mark.parametrize(
    ("test", "passes"),
    [
        ("if block 0 63 0 stone", True),
        ("if block 0 63 0 #base_stone_overworld", True),
        ("unless block 0 63 0 #base_stone_overworld", False),
        ("if block ~ ~ ~ #air unless block ~ ~-1 ~ #ice", True),
        ("positioned 0 63 0 if block ~ ~ ~ #air", False),
        ("if block ~ ~ ~ #air positioned 0 63 0 if block ~ ~ ~ stone", True),
    ],
)
def test_execute_tests_a_block(world, test, passes):
    assert world.run(f"execute {test}").data == {"passed": passes}
    world.run(f"execute {test} run setblock 5 70 5 glass")
    assert block(world, 5, 70, 5) == ("glass" if passes else "air")
