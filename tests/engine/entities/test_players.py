import math

import pytest

from clumpsim.core.errors import InputError
from clumpsim.engine.entities.player.turn import PLAYERS_MAX
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import counts, ledger

STONE, DIRT, PEARL = Kind.of("stone"), Kind.of("dirt"), Kind.of("ender_pearl")
HERE = (0.5, 64, 0.5)


@pytest.fixture
def alex(world):
    return world.players.spawn("Alex", HERE, yaw=-90)


def slots(player):
    return [count for _, _, count in player.inventory]


def test_a_clump_is_picked_up_in_normal_stacks(world, alex):
    world.summon(STONE, HERE, count=150)
    world.summon(PEARL, HERE, count=20)
    world.tick()
    assert (slots(alex), counts(world), ledger(world)["held"]) == ([64, 64, 22, 16, 4], [], 170)


def test_one_free_slot_takes_64_of_a_clump_of_100(world, alex):
    alex.give(DIRT, 35 * 64)
    world.summon(STONE, HERE, count=100)
    world.tick(10)
    assert (slots(alex)[-1], counts(world)) == (64, [36])


def test_matching_stacks_fill_before_empty_slots(world, alex):
    alex.give(DIRT, 1)
    alex.give(STONE, 60)
    alex.drop({0: 1})
    world.summon(STONE, HERE, count=10)
    world.tick()
    assert list(alex.inventory) == [(0, STONE, 6), (1, STONE, 64)]


def test_items_with_other_components_do_not_stack(alex):
    alex.give(STONE, 1)
    alex.give(Kind.of("stone", '{"minecraft:custom_name":"a"}'), 1)
    assert slots(alex) == [1, 1]


@pytest.mark.parametrize(
    ("pos", "taken"),
    [
        ((1.92, 64, 0.5), True),
        ((1.93, 64, 0.5), False),
        ((0.5, 66.29, 0.5), True),
        ((0.5, 66.31, 0.5), False),
    ],
)
def test_the_reach_of_pickup(world, alex, pos, taken):
    world.summon(STONE, pos, no_gravity=True)
    world.tick(3)
    assert slots(alex) == [1] * taken


@pytest.mark.parametrize(("delay", "ticks", "left"), [(500, 499, [1]), (500, 500, [])])
def test_pickup_waits_for_the_delay_even_while_all_is_asleep(world, alex, delay, ticks, left):
    world.summon(STONE, HERE, pickup_delay=delay)
    world.tick(ticks)
    assert counts(world) == left


def test_a_resting_item_is_picked_up_as_soon_as_there_is_room(world, alex):
    alex.give(DIRT, 36 * 64)
    world.summon(STONE, HERE)
    world.tick(100)
    alex.drop({0: 64})
    world.tick()
    assert slots(alex)[0] == 1


@pytest.mark.parametrize("target", ["Notch", "nOtch", "b50ad385-829d-3141-a216-7e7d7539ba7f"])
def test_only_its_target_picks_up_an_item(world, alex, target):
    world.summon(Kind.of("stone", target=target), HERE)
    world.tick(50)
    notch = world.players.spawn("Notch", HERE)
    world.tick()
    assert (slots(alex), list(notch.inventory)) == ([], [(0, STONE, 1)])


def test_the_earlier_player_picks_up_first(world, alex):
    later = world.players.spawn("Aaron", HERE)
    world.summon(STONE, HERE, count=36 * 64 + 5)
    world.tick()
    assert (sum(slots(alex)), slots(later)) == (36 * 64, [5])


def test_what_a_gift_has_too_much_lands_on_the_ground(world, alex):
    assert alex.give(PEARL, 600) == 24
    assert (counts(world), ledger(world)["held"]) == ([24], 576)


def test_a_drop_leaves_the_hand_along_the_look(world, alex):
    for _ in range(200):
        alex.throw(STONE, 1)
    items = world.items()
    assert (set(items["y"]), set(items["pickup_delay"])) == ({64 + (1.62 - 0.3)}, {40})
    for speed, mean, jitter in (("vx", 0.3, 0.02), ("vy", 0.1, 0.1), ("vz", 0, 0.02)):
        assert jitter * 0.8 < abs(items[speed] - mean).max() <= jitter


def test_death_spills_each_slot(world, alex):
    alex.give(STONE, 30 * 64 + 1)
    world.players.kill("alex")
    items = world.items()
    assert counts(world) == [64] * 30 + [1]
    assert 0.4 < max(map(math.hypot, items["vx"], items["vz"])) <= 0.5
    assert (set(items["vy"]), ledger(world)["held"], world.players.state()) == ({0.2}, 0, [])


def test_the_magnet_takes_the_velocity_a_tenth_of_the_way(world, alex):
    alex.magnet = True
    world.summon(STONE, (6.5, 65.62, 8.5), no_gravity=True)
    world.tick()
    assert world.entity(1)["motion"] == pytest.approx([-0.048, 0, -0.064])


def test_the_magnet_fetches_resting_items_within_twelve_blocks(world, alex):
    world.summon(STONE, (12.9, 64, 0.5))
    world.summon(DIRT, (13.0, 64, 0.5))
    world.tick(100)
    alex.magnet = True
    world.tick(100)
    assert [(item["id"], item["pos"][0]) for item in world.records()] == [(2, 13.0)]


@pytest.mark.parametrize("release", ["off", "death"])
def test_magnetised_items_merge_only_once_they_are_let_go(world, alex, release):
    alex.magnet = True
    for x in (-5, 6):
        world.summon(STONE, (x, 64, 0.5), pickup_delay=1000)
    world.tick(200)
    assert counts(world) == [1, 1]
    if release == "off":
        alex.magnet = False
    else:
        world.players.kill("Alex")
    world.tick(3)
    assert counts(world) == [2]


def test_a_standing_player_costs_nothing(world, alex):
    alex.give(DIRT, 36 * 64)
    world.summon(STONE, HERE, age=-32768)
    world.summon(STONE, HERE, age=-32768, pickup_delay=32767)
    world.tick(50)
    assert world.awake == 0
    world.summon(STONE, (50, 90, 0))
    world.tick(10**12)  # it would take days if the ticks were not skipped
    assert world.entities == 2


def test_skipping_idle_ticks_changes_nothing():
    def digest(stride):
        world = World()
        world.players.spawn("Alex", (0.5, 70, 0.5), pitch=90)
        world.sources.add(DIRT, 500, HERE, HERE)
        for line in (
            "player Alex throw stone 3",
            "player Alex jump",
            "setblock 0 64 0 water",
            "player Alex magnet on",
        ):
            world.run(line)
            for _ in range(300 // stride):
                world.tick(stride)
                if stride == 1:
                    world = World.restore(world.snapshot())  # forgets that it may rest
        return world.digest()

    assert digest(1) == digest(300)


def test_a_player_stays_in_a_loaded_area(world):
    world.blocks.enclose([(0, 0)])
    with pytest.raises(InputError, match="outside the loaded area"):
        world.players.spawn("Alex", (15.8, 64, 8))
    alex = world.players.spawn("Alex", (8, 64, 1), yaw=180)
    alex.walk("forward")
    alex.use_ender_eye()  # it flies out of the area, where no item can lie
    world.tick(100)
    assert (alex.pos[2], ledger(world)["destroyed"]) == (pytest.approx(0.3), 1)


def test_the_number_of_players_is_limited(world):
    for number in range(PLAYERS_MAX):
        world.players.spawn(f"P{number}", HERE)
    with pytest.raises(InputError, match="at most 256 players"):
        world.players.spawn("Another", HERE)
