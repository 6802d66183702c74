"""Block entities without slots in snapshots."""

import pytest

from clumpsim import World
from clumpsim.core.schema import DamageError
from clumpsim.engine.snapshot import check_parts, digest_of


def machine():
    world = World()
    for command in (
        "setblock 9 64 5 comparator[facing=west]",
        "setblock 9 64 3 comparator[facing=west]",
        "setblock 9 64 7 comparator[facing=west]",
        "setblock 8 64 5 hopper{Items:[{Slot:0b,id:stone,count:64}]}",
        "setblock 8 64 3 barrel{Items:[{Slot:0b,id:stone,count:1}]}",
        "setblock 0 64 0 sticky_piston[facing=east]",
        "setblock 1 64 0 oak_log[axis=z]",
        "setblock 2 64 0 gold_block",
        "setblock 0 64 1 lever[face=floor]",
    ):
        world.run(command)
    return world


def test_a_run_resumed_in_the_middle_of_a_stroke_equals_one_that_never_stopped():
    steady, resumed, carried = machine(), machine(), set()
    for tick in range(14):
        if tick in (2, 8):
            for world in (steady, resumed):
                world.run("use 0 64 1")
        stored = resumed.snapshot()
        check_parts(stored)
        carried.update(stored["containers"].get("carried", ()))
        resumed = World.restore(stored)
        assert resumed.digest() == steady.digest()
        assert len(resumed.containers) == len(steady.containers)
        steady.tick()
        resumed.tick()
    assert {"minecraft:oak_log[axis=z]", "minecraft:gold_block"} <= carried


def test_a_blank_comparator_is_left_out_and_added_again():
    world = World()
    world.run("setblock 0 64 0 comparator")
    stored = world.snapshot()
    assert not stored["containers"]
    check_parts(stored)
    assert World.restore(stored).containers.row_at((0, 64, 0)) is not None


@pytest.mark.parametrize(
    ("cell", "word", "value"),
    [
        ([9, 64, 5], 0, 16),
        ([9, 64, 5], 0, -1),
        ([2, 64, 0], 0, 3),
        ([2, 64, 0], 1, 3),
        ([2, 64, 0], 2, 3),
        ([2, 64, 0], 3, 2),
    ],
)
def test_data_out_of_range_is_refused(cell, word, value):
    world = machine()
    world.tick(4)
    world.run("use 0 64 1")
    world.tick()
    stored = world.snapshot()
    check_parts(stored)
    containers = stored["containers"]
    containers["data"][containers["cells"].tolist().index(cell), word] = value
    with pytest.raises(DamageError):
        check_parts(stored)


@pytest.mark.parametrize("places", [(0, 2, 4), (4, 2, 0), (2, 0, 4), (0, 4, 2)])
def test_blank_machines_keep_their_turns(places):
    world = World()
    for x in places:
        world.run(f"setblock {x} 64 0 {'brewing_stand' if x else 'hopper'}")
    restored = World.restore(world.snapshot())
    assert restored.containers.copy()["x"].tolist() == list(places)
    assert restored.digest() == world.digest()


@pytest.mark.parametrize("block", ["furnace", "brewing_stand", "lectern", "decorated_pot"])
def test_a_snapshot_from_before_a_block_had_an_entity_keeps_its_digest(block):
    world = World()
    world.run("setblock 0 64 0 hopper")
    containers = world.snapshot()["containers"]
    world.run(f"fill -9 64 0 -7 64 1 {block} strict")
    old = world.snapshot() | {"containers": containers}
    check_parts(old)
    restored = World.restore(old)
    assert len(restored.containers) == 7 and restored.digest() == digest_of(old)
