"""What `data get block` gives scripts beside the block's data."""

import json

import pytest

from clumpsim import World


@pytest.fixture
def world():
    return World()


def report(world, place):
    data = world.run(f"data get block {place}").data
    assert json.loads(json.dumps(data)) == data
    return data


def build(world, *blocks):
    for block in blocks:
        world.run(f"setblock {block}")


def test_signals_and_a_pending_tick_along_a_circuit(world):
    build(
        world,
        *("0 64 0 lever[face=floor]", "1 64 0 redstone_wire", "2 64 0 redstone_wire"),
        *("3 64 0 repeater[facing=west,delay=3]", "4 64 0 stone", "5 64 0 hopper", "4 64 1 stone"),
    )
    world.run("use 0 64 0")
    world.tick(2)
    assert report(world, "0 64 0")["usable"] and "usable" not in report(world, "1 64 0")
    assert [report(world, f"{x} 64 0")["signal"]["gives"] for x in range(4)] == [15, 15, 14, 0]
    pending = {"delay": 4, "priority": -1, "fluid": False}
    assert report(world, "3 64 0")["scheduled_ticks"] == [pending]
    assert report(world, "5 64 0")["signal"] == {"receives": 0}
    world.tick(4)
    digest = world.digest()
    assert report(world, "3 64 0")["scheduled_ticks"] == []
    assert report(world, "4 64 0")["signal"] == {"conducts": 15}
    assert report(world, "4 64 1")["signal"] == {"conducts": 0}
    assert report(world, "5 64 0")["signal"] == {"receives": 15}
    assert world.digest() == digest


def test_a_comparator_gives_its_level_and_a_dropper_feels_the_cell_above(world):
    build(world, "1 64 0 comparator[facing=west]", "5 64 0 dropper", "6 65 0 redstone_block")
    build(world, '0 64 0 hopper[facing=north]{Items:[{id:"bone",count:46}]}', "9 64 0 water")
    assert report(world, "9 64 0")["scheduled_ticks"] == [
        {"delay": 5, "priority": 0, "fluid": True}
    ]
    world.tick(3)
    assert report(world, "1 64 0")["signal"] == {"gives": 3}
    assert report(world, "5 64 0")["signal"] == {"receives": 0, "receives_above": 15}


def test_each_half_of_a_double_chest_names_the_other(world):
    build(
        world,
        '0 64 0 chest[facing=north,type=left]{Items:[{Slot:3b,id:"redstone",count:5}]} strict',
        '1 64 0 chest[facing=north,type=right]{Items:[{id:"tnt",count:7}]} strict',
    )
    left, right = report(world, "0 64 0"), report(world, "1 64 0")
    assert left["other_half"] == {"pos": [1, 64, 0], "slots": right["slots"], "first": True}
    assert right["other_half"] == {"pos": [0, 64, 0], "slots": left["slots"], "first": False}
    assert left["item_names"] == {"minecraft:redstone": "Redstone Dust", "minecraft:tnt": "TNT"}


def test_a_block_lists_the_item_frames_that_hang_on_it(world):
    build(world, "0 64 0 stone")
    world.run('summon item_frame 0 64 1 {Facing:3b,Item:{id:"arrow",count:1}}')
    world.run("use 0 64 1")
    frame = {"pos": [0, 64, 1], "name": "Arrow", "reading": 2, "usable": True}
    assert report(world, "0 64 0")["frames"] == [frame]
    assert "frames" not in report(world, "0 63 1")
