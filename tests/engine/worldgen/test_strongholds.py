import json
import math

import pytest

from clumpsim.core.errors import InputError
from clumpsim.engine.entities.eye_of_ender import EYES_MAX
from clumpsim.engine.worldgen.strongholds import nearest_stronghold, stronghold_chunks
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import counts, ledger


def thrower(world, x=0.5, z=0.5):
    return world.players.spawn("Alex", (x, 64, z))


def test_all_128_equal_the_samples(samples):
    expected = json.loads((samples / "strongholds" / "chunks.json").read_text())
    assert len(expected) == 2
    for seed, chunks in expected.items():
        assert [list(chunk) for chunk in stronghold_chunks(int(seed))] == chunks


@pytest.mark.parametrize("seed", [0, -1, 2**63 - 1])
def test_the_rings_hold_what_the_games_do(seed):
    rings = [round((math.hypot(*chunk) - 128) / 192) for chunk in stronghold_chunks(seed)]
    assert [rings.count(ring) for ring in range(8)] == [3, 6, 10, 15, 21, 28, 36, 9]


def test_the_nearest_is_sought_among_all_rings():
    assert nearest_stronghold(0, 0, -1000) == (16 * -13 + 8, 16 * -106 + 8)
    assert nearest_stronghold(0, 16_000, -6000) == (16 * 1010 + 8, 16 * -389 + 8)


def test_an_eye_rises_along_the_bearing(world):
    eye = thrower(world).use_ender_eye()
    assert eye.pos == (0.5, 64.9, 0.5)
    world.tick(80)
    goal_x, goal_z = nearest_stronghold(0, 0.5, 0.5)
    east, south = eye.pos[0] - 0.5, eye.pos[2] - 0.5
    assert math.atan2(east, south) == pytest.approx(math.atan2(goal_x - 0.5, goal_z - 0.5))
    assert (math.hypot(east, south), eye.pos[1]) == pytest.approx((12, 72.9), abs=1.5)


@pytest.mark.parametrize("offset", [0, 5])
def test_near_the_stronghold_an_eye_dives(world, offset):
    goal_x, goal_z = nearest_stronghold(0, 0, 0)
    eye = thrower(world, goal_x + offset, goal_z).use_ender_eye()
    world.tick(80)
    assert (eye.pos[0], eye.pos[2]) == pytest.approx((goal_x, goal_z), abs=1)
    assert eye.pos[1] < 60


def test_an_eye_is_held_for_80_ticks_then_four_in_five_drop(world):
    player = thrower(world)
    for _ in range(EYES_MAX):
        player.use_ender_eye()
    with pytest.raises(InputError, match="at most 1,000"):
        player.use_ender_eye()
    world.tick(80)
    assert ledger(world)["held"] == len({eye["id"] for eye in world.view()["eyes"]}) == 1000
    world.tick()
    assert (sum(counts(world)), ledger(world)["destroyed"]) == pytest.approx((800, 200), abs=40)
    assert not world.view()["eyes"]


def test_an_eye_from_the_inventory_is_used_up(world):
    player = thrower(world)
    player.give(Kind.of("ender_eye"), 2)
    player.use_ender_eye()
    assert (player.view()["items"], ledger(world)["spawned"]) == (1, 2)
