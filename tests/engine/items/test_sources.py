import math

import numpy as np
import pytest

from clumpsim.core.errors import InputError
from clumpsim.core.limits import BORDER
from clumpsim.engine.items import sources
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import counts, ledger, reloaded

BONE = Kind.of("bone")
BOX = ((0, 70, 0), (4, 70, 4))


def drop_ticks(world, ticks):
    found = []
    for _ in range(ticks):
        before = world.next_id
        world.tick()
        found += [world.now] * (world.next_id - before)
    return found


@pytest.mark.parametrize(
    ("per_hour", "count", "ticks", "items"),
    [(20_000, 1, 1800, 500), (720_000, 1, 10, 100), (6400, 64, 7200, 640), (0.5, 1, 288_000, 2)],
)
def test_the_total_follows_the_rate(world, per_hour, count, ticks, items):
    world.sources.add(BONE, per_hour, *BOX, count=count)
    world.tick(ticks)
    assert ledger(world)["spawned"] == items


def test_timing_is_uneven_and_follows_the_seed_alone():
    def timing(seed, **rules):
        world = World(seed, rules=rules)
        world.sources.add(BONE, 7200, *BOX)
        return drop_ticks(world, 200)

    assert timing(1) == timing(1, enable_clumping=False) != timing(2)
    assert len(set(np.diff(timing(1)))) > 5


def test_drops_fill_the_box_and_hop_like_the_games(world):
    world.sources.add(BONE, 500 * 72_000, (14, 90, 24), (10, 80, 20))
    world.systems[:] = [world.sources]  # so that the drops do not move
    world.tick()
    items = world.items()
    assert len(items) == 500
    for field, low, high in (("x", 10, 14), ("y", 80, 90), ("z", 20, 24), ("vx", -0.1, 0.1)):
        slack = (high - low) / 20
        assert low <= items[field].min() < low + slack
        assert high - slack < items[field].max() <= high
    assert (set(items["vy"]), set(items["pickup_delay"])) == ({0.2}, {10})


def test_a_source_idles_between_drops(world):
    world.sources.add(BONE, 1, *BOX)
    due = world.sources.due
    world.tick(due - 1)
    assert counts(world) == []
    world.tick()
    assert counts(world) == [1]


def test_a_restored_source_goes_on_where_it_was():
    plain, copy = World(), World()
    for world in (plain, copy):
        world.tick(3)
        world.sources.add(BONE, 30_000, *BOX)
        world.tick(20)
    copy = reloaded(copy)
    assert drop_ticks(plain, 50) == drop_ticks(copy, 50)
    assert plain.digest() == copy.digest()


def test_a_full_world_pauses_its_sources(world):
    world.level.items.entities_max = 1
    world.sources.add(BONE, 72_000, *BOX)
    world.tick(10)
    assert ledger(world)["spawned"] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"per_hour": 0}, "at least 0.001"),
        ({"per_hour": math.nan}, "at least 0.001"),
        ({"per_hour": math.inf}, "at most 72,000,000"),
        ({"count": 0}, "count"),
        ({"count": 2**31}, "count"),
        ({"low": (BORDER + 1, 0, 0)}, "x of"),
        ({"high": (0, math.nan, 0)}, "y of"),
        ({"high": (0, 0)}, "x, y and z"),
    ],
)
def test_a_bad_source_is_refused(world, change, cause):
    with pytest.raises(InputError, match=cause):
        world.sources.add(BONE, **{"per_hour": 1, "low": BOX[0], "high": BOX[1]} | change)
    assert not world.sources.state()


def test_a_source_must_lie_in_a_loaded_area(world):
    world.blocks.enclose([(0, 0)])
    world.sources.add(BONE, 1, (0, 70, 0), (16, 70, 16))
    with pytest.raises(InputError, match="outside the loaded area"):
        world.sources.add(BONE, 1, (0, 70, 0), (16.5, 70, 16))


def test_the_rate_limit_counts_entities_of_all_sources(world):
    world.sources.add(BONE, 64 * sources.DROPS_PER_HOUR_MAX, *BOX, count=64)
    with pytest.raises(InputError, match="together"):
        world.sources.add(BONE, 1, *BOX)


def test_the_number_of_sources_is_limited(world):
    for _ in range(sources.SOURCES_MAX):
        world.sources.add(BONE, 1, *BOX)
    with pytest.raises(InputError, match="at most 10,000 sources"):
        world.sources.add(BONE, 1, *BOX)
