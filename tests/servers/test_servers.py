"""What each server does to items and hoppers, fact by fact."""

import pytest

from clumpsim import World
from clumpsim.gamedata.blocks import parse_state
from clumpsim.gamedata.items import Kind
from tests.servers.test_policy import STONE, pair

DIRT, SWORD = Kind.of("dirt"), Kind.of("iron_sword")
HOPPER, ABOVE, BELOW = (0, 65, 0), (0, 66, 0), (0, 64, 0)


def on(server, **rules):
    return World(rules={"server": server, **rules})


def put(world, cell, block, *stacks):
    world.set_block(cell, parse_state(block), contents=dict(enumerate(stacks)) or None)


def held(world, cell):
    return sum(count for _, count in world.containers.contents(cell).values())


def cooldowns(world, ticks, cell=HOPPER):
    return [world.tick() or world.containers.cooldown(cell) for _ in range(ticks)]


@pytest.mark.parametrize(
    ("server", "rules", "sideways", "up"),
    [
        ("vanilla", {}, 0.75, 0.25),
        ("item_clumps", {}, 1.25, 0.75),
        ("item_clumps", {"merge_radius": 20}, 20.25, 0.75),
        ("paper", {}, 0.75, 0.25),
        ("paper", {"merge_radius": 0}, 0.25, 0.5),
        ("paper", {"merge_radius": 0.375}, 0.625, 0.125),
        ("spigot", {"merge_radius": 2.5}, 2.75, 2.25),
        ("paper", {"merge_radius": 3.5, "merge_horizontally_only": True}, 3.75, 0.25),
    ],
)
def test_reach(server, rules, sideways, up):
    for apart, entities in (
        ((sideways - 0.001, up - 0.001), 1),
        ((sideways + 0.001, 0), 2),
        ((0, up), 2),
    ):
        assert len(pair(on(server, **rules), apart=apart)) == entities


@pytest.mark.parametrize("server", ["vanilla", "paper", "spigot"])
def test_stack_sizes_and_cadence_are_the_games(server):
    assert len(pair(on(server), (32, 33))) == len(pair(on(server), ticks=39)) == 2
    assert len(pair(on(server), (32, 32))) == 1


@pytest.mark.parametrize(("server", "survivor"), [("vanilla", 2), ("paper", 2), ("spigot", 1)])
def test_on_spigot_the_item_whose_turn_it_is_survives(server, survivor):
    assert pair(on(server), (3, 5)) == {survivor: 8}


@pytest.mark.parametrize(("server", "entities"), [("paper", 2), ("item_clumps", 1)])
def test_paper_looks_for_walls_between_the_feet(server, entities):
    world = on(server, merge_radius=2, merge_through_walls=False)
    world.run("setblock 1 70 0 stone_slab")
    for x in (0.5, 2.5):
        world.summon(STONE, (x, 70.45, 0.5), no_gravity=True)
    world.tick(40)
    assert world.entities == entities


@pytest.mark.parametrize(("server", "entities"), [("paper", 1), ("item_clumps", 2)])
def test_the_mod_merges_nothing_older_than_6000_ticks(server, entities):
    assert len(pair(on(server, despawn_ticks=9000), age=5990)) == entities


def test_an_item_may_have_its_own_time_to_despawn():
    world = on("paper", despawn_ticks=200, despawn_ticks_by_item={"stone": 300, "dirt": 100})
    for kind in (STONE, DIRT, SWORD):
        world.summon(kind, (0.5, 64, 0.5))
    left = [world.tick(ticks) or world.items()["id"].tolist() for ticks in (99, 1, 100, 99, 1)]
    assert left == [[1, 2, 3], [1, 3], [1], [1], []]


@pytest.mark.parametrize(("server", "taken"), [("item_clumps", 1), ("vanilla", 20), ("paper", 20)])
def test_under_the_mod_a_hopper_takes_one_item_even_with_clumping_off(server, taken):
    world = on(server, enable_clumping=False)
    put(world, HOPPER, "hopper")
    world.summon(STONE, (0.5, 66.5, 0.5), count=20)
    world.tick()
    assert world.collected == taken


def test_hopper_transfer_is_the_cooldown_and_one_less_for_a_hopper_that_has_had_its_turn():
    world = on("spigot", hopper_transfer=20)
    put(world, BELOW, "hopper")
    put(world, HOPPER, "hopper", (STONE, 9))
    world.run("setblock 0 64 0 hopper[enabled=false] strict")
    assert cooldowns(world, 1) == [20] and world.containers.cooldown(BELOW) == 19


@pytest.mark.parametrize("block", ["hopper", "hopper[enabled=false]"])
def test_with_hopper_check_a_hopper_without_work_waits_even_if_it_is_locked(block):
    world = on("spigot", hopper_check=3)
    world.run(f"setblock 0 65 0 {block} strict")
    assert cooldowns(world, 7) == [3, 2, 1, 3, 2, 1, 3]


@pytest.mark.parametrize(("check", "ticks"), [(1, 1), (8, 8)])
def test_an_item_in_a_waiting_hopper_gives_it_no_early_turn(check, ticks):
    world = on("spigot", hopper_check=check)
    put(world, HOPPER, "hopper")
    world.tick()
    world.summon(STONE, (0.5, 65.7, 0.5))
    assert [world.tick() or world.collected for _ in range(ticks)] == [0] * (ticks - 1) + [1]


def test_hopper_amount_moves_what_fits_and_a_part_counts_as_working():
    world = on("spigot", hopper_amount=10)
    put(world, BELOW, "dropper", (STONE, 60), *[(SWORD, 1)] * 8)
    put(world, HOPPER, "hopper", (STONE, 30))
    put(world, ABOVE, "barrel", (DIRT, 25))
    assert cooldowns(world, 1) == [8]
    assert [held(world, cell) for cell in (BELOW, HOPPER, ABOVE)] == [72, 36, 15]


@pytest.mark.parametrize(
    ("server", "last_slot", "cooldown"), [("paper", 63, 8), ("paper", 64, 0), ("spigot", 63, 0)]
)
def test_on_paper_a_push_that_fails_although_there_is_room_starts_the_cooldown(
    server, last_slot, cooldown
):
    world = on(server)
    put(world, BELOW, "dropper", *[(SWORD, 1)] * 8, (DIRT, last_slot))
    put(world, HOPPER, "hopper", (STONE, 1))
    assert cooldowns(world, 1) == [cooldown]


@pytest.mark.parametrize(("server", "cooldown"), [("paper", 8), ("spigot", 0)])
def test_on_paper_a_slot_that_cannot_be_pulled_starts_the_cooldown(server, cooldown):
    world = on(server)
    put(world, HOPPER, "hopper", *[(STONE, 1)] * 5)
    put(world, ABOVE, "barrel", (DIRT, 1))
    assert cooldowns(world, 1) == [cooldown]


def test_the_rest_of_the_turn_runs_after_a_failed_push():
    world = on("paper")
    put(world, BELOW, "dropper", *[(DIRT, 1)] * 9)
    put(world, HOPPER, "hopper", (STONE, 1))
    put(world, ABOVE, "barrel", (STONE, 1))
    world.tick()
    assert held(world, HOPPER) == 2


def test_every_summary_names_the_server():
    reply = on("paper").run("status")
    assert reply.data["server"] == "paper" and "(server: paper)" in reply.message


def test_what_a_minecart_leaves_of_a_resting_item_has_its_own_despawn_rate():
    world = World(rules={"despawn_ticks": 50, "despawn_ticks_by_item": {"stone": 7000}})
    world.summon(Kind.of("stone"), (0.5, 64, 0.5), count=5)
    world.tick(100)
    world.run("summon hopper_minecart 0.5 64 0.5")
    world.tick()
    assert world.summary()["ledger"]["despawned"] == 0 and world.items()["count"].tolist() == [4]
