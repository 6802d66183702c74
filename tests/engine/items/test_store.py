"""What the store's housekeeping for large worlds must not change."""

import numpy as np
import pytest

from clumpsim import World
from clumpsim.engine.items import sorting, store
from clumpsim.engine.merging import serial_pass
from clumpsim.gamedata.items import Kind
from tests.proof.stage import STONE, Stage
from tests.proof.twins import play

KINDS = [Kind.of(name) for name in ("stone", "bone", "coal")]


def busy_world():
    world = World(3, floor="blue_ice")
    world.scatter(KINDS, 15_000, (0, 64, 0), (300, 64, 300))
    world.tick(3)
    world.scatter(KINDS, 20_000, (0, 64, 0), (300, 66, 300), speed=0.4)
    world.run("player Ann spawn at 150 64 150")
    world.run("player Ann move forward")
    return world


def test_sorting_rows_by_place_changes_no_result(monkeypatch):
    def digest():
        world = busy_world()
        world.tick(40)
        assert world.summary(digest=False)["ledger"]["held"] > 0
        return world.digest()

    in_order = digest()
    monkeypatch.setattr(sorting, "SORT_ROWS_MIN", 10**9)
    assert digest() == in_order


@pytest.mark.parametrize(
    "rules", [{"merge_radius": 4, "max_clump_size": 5}, {"enable_clumping": False}]
)
def test_scheduling_turns_and_sharing_them_out_changes_no_result(monkeypatch, rules):
    def outcome(threads):
        world = World(5, floor="ice", rules=rules, threads=threads)
        world.journal.start()
        world.scatter(KINDS, 30_000, (0, 64, 0), (120, 64.3, 120), speed=3)
        world.tick(3)
        events = world.journal.take()
        logs = sorted(events.merges.tolist()), sorted(events.removed.tolist())
        return world.summary(), world.merge_distances(), logs

    staged = outcome(1), outcome(3)
    monkeypatch.setattr(serial_pass, "SCHEDULED_TURNS_MIN", 10**9)
    assert staged == (outcome(1),) * 2


@pytest.mark.parametrize("speed", [0, 0.3])
def test_a_scatter_in_order_of_place_makes_the_same_items_and_needs_no_sort(monkeypatch, speed):
    def scattered():
        world = World(5, floor="ice")
        world.summon(KINDS[0], (3, 70, 3))
        world.tick(2 * sorting.SORT_TICKS)
        world.scatter(KINDS, 20_000, (-150, 64, 0), (150, 65, 300), speed=speed)
        rows = world.level.items.awake.items
        world.tick()
        return world.digest(), world.level.items.awake.items is rows

    digest, kept_its_rows = scattered()
    assert kept_its_rows
    monkeypatch.setattr(sorting, "SORT_ROWS_MIN", 10**9)
    assert scattered()[0] == digest


def test_close_items_that_cannot_merge_sleep_without_waiting_for_their_cadence():
    world = World(rules={"vanilla_cadence": True, "enable_clumping": False})
    for place in range(12):
        world.summon(KINDS[0], (0.1 + place / 20, 64, 0.5), count=40)
        world.tick()
    assert world.awake == 0


@pytest.mark.parametrize("size", [0.5, 6, 400])
def test_a_box_holds_exactly_the_items_that_overlap_it(size):
    world, found = busy_world(), 0
    for step in range(12):
        world.tick()
        low = np.array([140 + step * step, 64.2, 150])
        items = world.items()
        position = np.stack([items["x"], items["y"] + 0.125, items["z"]], axis=1)
        inside = ((position + 0.125 > low) & (position - 0.125 < low + size)).all(axis=1)
        assert np.array_equal(world.items((tuple(low), tuple(low + size))), items[inside])
        found += inside.sum()
    assert found


def test_a_pile_in_a_hopper_is_not_searched_pair_by_pair():
    world = World(rules={"enable_clumping": False})
    world.run("setblock 0 64 0 hopper")
    world.scatter(KINDS[:1], 3000, (0.3, 64.6875, 0.3), (0.7, 64.6875, 0.7), count=33)
    world.tick(3)
    assert world.collected and world.level.ledger.pairs_examined < 3 * 3000


@pytest.mark.parametrize("clumping", [True, False])
@pytest.mark.parametrize("ground", ["air", "hopper[facing=down,enabled=true]"])
def test_a_pile_too_deep_to_scan_merges_as_in_the_reference(clumping, ground):
    stage = Stage(1, size=1, floors=["stone"])
    stage.put((0, 0, 0), ground)
    stage.step("rule", "enable_clumping", clumping)
    stage.step("rule", "max_clump_size", 64)
    stage.step("rule", "vanilla_cadence", False)
    for _ in range(600):
        place = tuple(stage.random.uniform(*span) for span in ((0.3, 0.7), (0.7, 1.2), (0.3, 0.7)))
        stage.summon(place, kinds=[STONE], count=stage.random.randint(1, 64))
    stage.step("tick", 10)
    play(stage.script)


def test_resting_items_sleep_and_cost_a_viewer_nothing():
    world = World()
    world.scatter(KINDS, 500, (0, 64, 0), (200, 64, 200))
    world.tick(5)
    faller = world.summon(KINDS[0], (-50, 90, 0))
    world.tick()
    assert world.awake == 1
    assert world.visible_items(since=5)["id"].tolist() == [faller]
    assert len(world.visible_items()) == world.entities


def test_an_idle_stretch_is_skipped_up_to_the_next_despawn():
    world = World(rules={"despawn_ticks": 2_000_000_000})
    world.summon(KINDS[0], (0.5, 64, 0.5))
    world.tick(1_999_999_999)
    assert world.entity(1)["age"] == 1_999_999_999
    world.tick()
    assert world.summary()["ledger"]["despawned"] == 1


def test_room_is_given_back_after_a_mass_despawn():
    world = World(rules={"despawn_ticks": 5})
    world.scatter(KINDS, 100_000, (0, 64, 0), (2000, 64, 2000), count=9999)
    world.tick(4)
    for _ in range(2):
        world.summon(KINDS[0], (-9, 64, 0))
    world.tick()
    assert world.items()["count"].tolist() == [2]
    assert len(world.level.items.awake.items) == store.CAPACITY_MIN


def test_a_sleeper_that_a_plate_wakes_in_its_last_tick_despawns_in_it():
    world = World(rules={"despawn_ticks": 41})
    world.run("setblock 0 64 0 oak_pressure_plate")
    world.run("summon item 1.13 64 0.5 {Item:{id:bone},Motion:[0d,0d,0d]}")
    world.tick(40)
    world.run("summon item 0.5 64 0.5 {Item:{id:dirt},Motion:[0d,0d,0d]}")
    assert world.awake == 1
    world.tick()
    assert "true" in world.run("data get block 0 64 0").message and world.entity(1) is None
