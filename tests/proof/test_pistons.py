"""Among pistons, the engine's shortcuts change nothing, and the scenes would show a wrong rule."""

import pytest

from clumpsim.engine import threads
from clumpsim.engine.items import sorting, store
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from tests.proof import piston_scenes
from tests.proof.stage import STONE
from tests.proof.twins import Mismatch, play, prove
from tests.reference.redstone import shoves


@pytest.mark.parametrize("scene", piston_scenes.SCENES)
def test_items_may_change_their_rows_between_shoves(monkeypatch, scene):
    monkeypatch.setattr(store, "CAPACITY_MIN", 4)
    monkeypatch.setattr(store, "SPARE_ROWS_MAX", 0)
    monkeypatch.setattr(sorting, "SORT_ROWS_MIN", 1)
    monkeypatch.setattr(sorting, "SORT_TICKS", 3)
    for seed in range(2):
        prove(scene(seed))


def test_a_box_that_is_shoved_into_lava_spills_into_a_hopper_in_the_same_tick():
    contents = '{"minecraft:container":[{slot:0,item:{id:"minecraft:netherite_ingot",count:3}}]}'
    script = [
        ("start", 0, "obsidian"),
        ("fill", (0, 64, 0), (0, 64, 0), "piston[facing=east]"),
        ("summon", Kind.of("shulker_box", contents), (1.2, 64.0, 0.5), {"health": 1}),
        ("fill", (-1, 64, 0), (-1, 64, 0), "redstone_block"),
        ("tick", 1),
        ("fill", (2, 63, 0), (2, 63, 0), "hopper"),
        ("fill", (2, 64, 0), (2, 64, 0), "lava", None, True),
        ("tick", 1),
    ]
    ((kind, _),) = play(script).engine.world.containers.contents((2, 63, 0)).values()
    assert kind.item == "minecraft:netherite_ingot"


def crowded_pistons(thread_count, restoring=False):
    """Restoring wakes every item, so with it none ever sleeps."""
    world = World(3, floor="obsidian", threads=thread_count, rules={"max_clump_size": 1})
    for z, load in enumerate(("slime_block", "air", "honey_block", "air", "oak_fence")):
        world.run(f"setblock 0 64 {z} sticky_piston[facing=east]")
        world.run(f"setblock 1 64 {z} {load}")
    world.scatter([STONE], 300, (0, 65, 0), (5, 66, 5), speed=0.05)
    for block in ("redstone_block", "air", "redstone_block", "air"):
        for tick in range(40):
            if tick == 34:
                world.run(f"fill -1 64 0 -1 64 4 {block}")
            if restoring:
                world = World.restore(world.snapshot(), thread_count)
            world.tick()
    return world


def test_threads_sleep_and_snapshots_in_mid_stroke_change_nothing(monkeypatch):
    plain = crowded_pistons(1)
    assert plain.level.items.asleep.count
    assert crowded_pistons(1, restoring=True).digest() == plain.digest()
    monkeypatch.setattr(threads, "SHARED_ROWS_MIN", 8)
    assert crowded_pistons(3).digest() == plain.digest()


@pytest.mark.parametrize(
    ("name", "wrong"),
    [("EXTRA", 0.011), ("_riders", lambda *_: []), ("_leave_base", lambda *_: None)],
)
def test_a_slightly_wrong_reference_is_noticed(monkeypatch, name, wrong):
    monkeypatch.setattr(shoves, name, wrong)
    with pytest.raises(Mismatch):
        for seed in range(60):
            play(piston_scenes.crossing_pistons(seed))
