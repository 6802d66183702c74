"""What RoseStacker and WildStacker do, fact by fact."""

import numpy as np
import pytest

from clumpsim import World
from clumpsim.core.schema import DamageError, validate
from clumpsim.engine.snapshot import snapshot_schema
from clumpsim.idle_rules import why_idle
from tests.servers.test_policy import STONE, pair
from tests.servers.test_servers import DIRT, HOPPER, on, put

ROSE, WILD = "rosestacker", "wildstacker"


def hang(world, x, count=1, kind=STONE, **fields):
    return world.summon(kind, (x, 70, 0.5), count=count, no_gravity=True, **fields)


def counts_after(world, ticks):
    world.tick(ticks)
    return dict(world.items()[["id", "count"]].tolist())


@pytest.mark.parametrize(
    ("server", "rules", "place", "entities"),
    [
        (ROSE, {}, (3.0, 72.5, -2.0), 1),
        (ROSE, {}, (3.001, 70, 0.5), 2),
        (ROSE, {}, (0.5, 67.499, 0.5), 2),
        (WILD, {}, (5.99, 75.99, -5.0), 1),
        (WILD, {}, (6.0, 70, 0.5), 2),
        (WILD, {}, (0.5, 64.99, 0.5), 2),
        (WILD, {"merge_radius_by_item": {"stone": 9}}, (9.5, 70, 0.5), 1),
        (WILD, {"merge_radius_by_item": {"dirt": 9}}, (9.5, 70, 0.5), 2),
        (WILD, {"merge_radius": 0}, (0.5, 70.9, 0.5), 2),
    ],
)
def test_a_new_item_stacks_at_once_within_the_radius(server, rules, place, entities):
    world = on(server, **rules)
    hang(world, 0.5)
    world.summon(STONE, place, no_gravity=True)
    assert world.explain(1, 2).merges == (entities == 1)
    assert len(counts_after(world, 1)) == entities


@pytest.mark.parametrize(
    ("server", "rules", "counts", "expected"),
    [
        (ROSE, {}, (3, 5), {2: 8}),
        (ROSE, {}, (4, 4), {1: 8}),
        (ROSE, {"merge_survivor": "newer"}, (5, 3), {2: 8}),
        (ROSE, {}, (1000, 24), {1: 1024}),
        (ROSE, {}, (1000, 25), {1: 1000, 2: 25}),
        (ROSE, {"max_clump_size_by_item": {"stone": 7}}, (5, 3), {1: 5, 2: 3}),
        (WILD, {}, (3, 10**6), {1: 10**6 + 3}),
        (WILD, {}, (2**30, 2**30), {1: 2**30, 2: 2**30}),
        (WILD, {"max_clump_size": 7}, (5, 3), {1: 5, 2: 3}),
    ],
)
def test_who_survives_and_what_is_too_much(server, rules, counts, expected):
    assert pair(on(server, **rules), counts, ticks=100) == expected


@pytest.mark.parametrize(
    ("server", "rules", "timers"),
    [(ROSE, {}, (2, 39)), (ROSE, {"merge_resets_age": False}, (501, 39)), (WILD, {}, (501, 0))],
)
def test_the_survivors_age_and_delay(server, rules, timers):
    world = on(server, **rules)
    hang(world, 0.5, 5, age=500)
    hang(world, 1.5, 3, age=100, pickup_delay=40)
    world.tick()
    assert world.items()[["age", "pickup_delay"]].tolist() == [timers]


@pytest.mark.parametrize(
    ("server", "delay", "entities"), [(ROSE, 41, 2), (WILD, 300, 1), (WILD, 32767, 2)]
)
def test_a_long_pickup_delay(server, delay, entities):
    assert len(pair(on(server), ticks=100, pickup_delay=delay)) == entities


@pytest.mark.parametrize(("server", "expected"), [(ROSE, {1: 3}), (WILD, {1: 2, 2: 1})])
def test_rosestacker_takes_every_partner_and_wildstacker_the_first(server, expected):
    world = on(server, merge_radius=2)
    for x in (0.5, 4.5, 2.5):
        hang(world, x)
    assert counts_after(world, 1) == expected


def test_rosestacker_looks_again_every_20_ticks_but_only_after_a_move():
    world = on(ROSE, merge_radius=1)
    hang(world, 0.5), hang(world, 2.5)
    world.tick()
    world.set_rule("merge_radius", 2.5)
    assert world.explain(1, 2).reasons == ["neither has moved since it last looked for partners"]
    assert len(counts_after(world, 100)) == 2
    world.run("tp 2 2.4 70 0.5")
    assert world.explain(1, 2).merges
    assert [len(counts_after(world, ticks)) for ticks in (18, 1)] == [2, 1]


def test_without_stacking_on_spawn_an_item_waits_for_the_interval():
    world = on(ROSE, stack_on_spawn=False)
    hang(world, 0.5), hang(world, 0.6)
    assert [len(counts_after(world, ticks)) for ticks in (19, 1)] == [2, 1]


def brought_together(x, **rules):
    world = on(WILD, **rules)
    hang(world, 0.5, 3), hang(world, 20.5, 5)
    world.tick()
    world.run(f"tp 2 {x} 70 0.5")
    return world


def test_wildstacker_joins_two_5_ticks_after_the_server_would():
    world = brought_together(1.0)
    assert "5 ticks after the server" in world.explain(1, 2).reasons[0]
    assert [counts_after(world, ticks) for ticks in (43, 1)] == [{1: 3, 2: 5}, {1: 8}]


@pytest.mark.parametrize(("interval", "entities"), [(0, 2), (50, 1)])
def test_wildstacker_looks_again_only_with_an_interval(interval, entities):
    world = brought_together(3.5, stack_interval=interval)
    assert world.explain(1, 2).merges == (entities == 1)
    assert [len(counts_after(world, ticks)) for ticks in (48, 1)] == [2, entities]


@pytest.mark.parametrize("server", [ROSE, WILD])
def test_a_cap_of_0_leaves_an_item_to_the_server(server):
    world = on(server, max_clump_size_by_item={"dirt": 0}, server_merge_radius=1)
    for x, count in ((0.5, 3), (1.5, 5), (1.6, 60)):
        hang(world, x, count, DIRT)
    assert "more than a stack" in world.explain(2, 3).reasons[0]
    assert len(counts_after(world, 39)) == 3
    assert counts_after(world, 1) == {2: 8, 3: 60}
    assert why_idle("server_merge_radius", world.rules) is None


def test_the_servers_radius_does_nothing_while_rosestacker_has_every_item():
    assert why_idle("server_merge_radius", on(ROSE).rules)


@pytest.mark.parametrize("server", [ROSE, WILD])
def test_hoppers_and_players_take_all_that_fits(server):
    world = on(server)
    put(world, HOPPER, "hopper")
    world.summon(STONE, (0.5, 66.5, 0.5), count=1000)
    world.run("player Ann spawn at 20 64 20")
    world.summon(STONE, (20.5, 64, 20.5), count=3000)
    assert counts_after(world, 1) == {1: 1000 - 5 * 64, 2: 3000 - 36 * 64}


def test_a_new_item_finds_its_partner_among_many_sleepers():
    world = on(ROSE, merge_radius=1)
    for x in range(200):
        world.summon(STONE, (3 * x + 0.5, 64, 0.5))
    world.tick(30)
    assert world.awake == 0
    world.summon(STONE, (301.5, 65, 1.5))
    assert counts_after(world, 1)[101] == 2


def test_a_large_pile_becomes_full_stacks():
    world = on(ROSE)
    world.run("scatter stone 5000 0 64 0 2 64 2")
    assert sorted(counts_after(world, 1).values()) == [904, *[1024] * 4]


def test_a_snapshot_holds_what_the_plugin_knows_and_a_damaged_one_is_refused():
    world = on(ROSE)
    hang(world, 0.5, motion=(0.1, 0, 0))
    world.tick(3)
    stored = world.snapshot()
    validate(stored, snapshot_schema(world.systems), "snapshot")
    assert stored["stacking"]["moved_from"].tolist() == [[0.5, 70, 0.5]]
    for damage in (
        {"moved_ids": np.array([9])},
        {"first_new": 9},
        {"joins": [[3, 1, 2]]},
        {"joins": [[4, 1, 1]]},
    ):
        with pytest.raises(DamageError):
            World.restore(stored | {"stacking": stored["stacking"] | damage})
