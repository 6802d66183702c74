"""Faults that users reported against other item stackers."""

import pytest

from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import parse_state
from clumpsim.gamedata.items import Kind

STONE, DIRT = Kind.of("stone"), Kind.of("dirt")
SPOT, OVER_HOPPER, HOPPER = (0.5, 64.0, 0.5), (0.5, 65.0, 0.5), (0, 64, 0)


def counts(world):
    return world.items()["count"].tolist()


def ledger(world):
    return world.summary(digest=False)["ledger"]


def with_hopper(full_slots=0, rules=None):
    world = World(rules=rules)
    contents = dict.fromkeys(range(full_slots), (DIRT, 64))
    world.set_block(HOPPER, parse_state("hopper"), contents=contents)
    return world


def test_two_huge_clumps_do_not_overflow():
    world = World(rules={"max_clump_size": 2147483647})
    for _ in range(2):
        world.summon(STONE, SPOT, count=2_000_000_000)
    world.tick(5)
    assert counts(world) == [2147483647, 1852516353]
    assert world.summary()["items"] == 4_000_000_000


def test_a_pair_above_the_cap_merges_once_and_despawns_on_time():
    world = World(rules={"max_clump_size": 64})
    ids = [world.summon(STONE, SPOT, count=40) for _ in range(2)]
    world.tick(200)
    assert (world.merges, world.items()["id"].tolist(), counts(world)) == (1, ids, [64, 16])
    world.tick(5799)
    assert world.entities == 2
    world.tick()
    assert (world.entities, ledger(world)["despawned"]) == (0, 80)


@pytest.mark.parametrize("height", [64.6875, 65.0])
def test_a_merge_and_a_hopper_in_one_tick_leave_no_ghost(height):
    world = with_hopper()
    alive = {world.summon(STONE, (0.5, height, 0.5)) for _ in range(3)}
    for tick in range(1, 30):
        world.tick()
        if tick == 1:
            assert (counts(world), ledger(world)["stored"]) == ([2], 1)
        assert sum(counts(world)) + ledger(world)["stored"] == 3
        assert 0 not in counts(world)
        seen = set(world.visible_items()["id"].tolist())
        assert seen == set(world.items()["id"].tolist()) <= alive
        alive = seen
    assert not alive


def test_one_item_a_tick_makes_one_clump():
    world = World()
    for _ in range(20):
        world.summon(STONE, SPOT)
        world.tick()
    assert counts(world) == [20]


def test_items_on_different_floors_stay_apart():
    world = World(rules={"merge_radius": 10})
    world.set_block((0, 65, 0), parse_state("stone_slab"))
    world.summon(STONE, SPOT)
    world.summon(STONE, (0.5, 65.5, 0.5))
    world.tick(100)
    assert world.items()["y"].tolist() == [64.0, 65.5]


@pytest.mark.parametrize(("through", "clumps"), [(True, [2]), (False, [1, 1])])
def test_a_wall_parts_items_only_by_rule(through, clumps):
    world = World(rules={"merge_radius": 2, "merge_through_walls": through})
    world.set_block((1, 64, 0), parse_state("stone"))
    world.summon(STONE, SPOT)
    world.summon(STONE, (2.5, 64.0, 0.5))
    world.tick(100)
    assert counts(world) == clumps


def test_item_data_keeps_items_apart():
    world, box = World(), Kind.of("shulker_box")
    packed = Kind.of("shulker_box", '{"minecraft:container":[{item:{id:"stone"},slot:0}]}')
    for kind, delay in ((box, 0), (box, 0), (packed, 0), (box, 32767)):
        world.summon(kind, SPOT, pickup_delay=delay)
    world.tick(100)
    assert counts(world) == [2, 1, 1]


def pairs_examined(entities, count, named, rules):
    world = World(rules=rules)
    kinds = [STONE]
    if named:
        kinds = [Kind.of("stone", f'{{"minecraft:custom_name":"{n}"}}') for n in range(entities)]
    world.scatter(kinds, entities, (0.0, 64.0, 0.0), (1.0, 64.0, 1.0), count=count)
    world.tick(10)
    return world.level.ledger.pairs_examined


@pytest.mark.parametrize(
    "pile",
    [
        pytest.param((1, False, {}), id="singles"),
        pytest.param((9999, False, {}), id="full clumps"),
        pytest.param((64, False, {}), id="full stacks"),
        pytest.param((64, False, {"enable_clumping": False}), id="full stacks, clumping off"),
        pytest.param((33, False, {"enable_clumping": False}), id="stacks of 33, clumping off"),
        pytest.param((1, True, {}), id="different names"),
    ],
)
def test_twice_the_pile_is_about_twice_the_work(pile):
    small, large = pairs_examined(5000, *pile), pairs_examined(10_000, *pile)
    # Some piles need no search at all; a quadratic one would take four times as much.
    assert large <= 2.5 * small + 1000


def test_the_search_for_partners_is_counted():
    assert pairs_examined(5000, 1, False, {}) >= 4999


def test_a_hopper_drains_a_clump_and_no_more():
    world = with_hopper()
    world.summon(STONE, OVER_HOPPER, count=200)
    for _ in range(1700):
        world.tick()
        inside = sum(count for _, count in world.containers.contents(HOPPER).values())
        assert inside + sum(counts(world)) == 200
    assert (inside, world.entities) == (200, 0)


@pytest.mark.parametrize("clumping", [True, False])
def test_a_hopper_with_one_free_slot_takes_one_stack(clumping):
    world = with_hopper(full_slots=4, rules={"enable_clumping": clumping})
    world.summon(STONE, OVER_HOPPER, count=100)
    world.tick(1000)
    assert (world.containers.contents(HOPPER)[4], counts(world)) == ((STONE, 64), [36])


def test_a_player_with_one_free_slot_takes_one_stack():
    world = World()
    world.run("player Ann spawn at 0.5 64 0.5")
    world.summon(DIRT, SPOT, count=35 * 64)
    world.tick()
    world.summon(STONE, SPOT, count=100)
    world.tick(20)
    assert (world.accounts()["minecraft:stone"]["held"], counts(world)) == (64, [36])


def test_a_clump_merges_with_the_count_that_is_left():
    world = with_hopper(rules={"batch_hopper_siphoning": True, "batch_siphon_min_threshold": 5})
    world.set_rule("hopper_batch_size", 4)
    world.summon(STONE, OVER_HOPPER, count=5)
    world.tick()
    assert (counts(world), ledger(world)["stored"]) == ([1], 4)
    world.summon(STONE, (0.7, 65.0, 0.5))
    world.tick()
    assert counts(world) == [2]


@pytest.mark.parametrize("doom", ["lava", "void"])
def test_a_lost_clump_is_booked_whole(doom):
    world = World(kind="void" if doom == "void" else "flat")
    if doom == "lava":
        world.set_block((0, 64, 0), parse_state("lava"))
    world.summon(STONE, (0.5, 66.0, 0.5), count=10)
    world.tick(300)
    assert (world.entities, ledger(world)["destroyed"]) == (0, 10)
