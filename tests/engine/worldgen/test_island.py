import inspect
import math

import numpy as np
import pytest

from clumpsim.core.errors import InputError
from clumpsim.engine.blocks.behaviours.fluids.fluid_ticks import FluidTicks
from clumpsim.engine.blocks.update_stack import ITSELF
from clumpsim.engine.blocks.updates import send_update
from clumpsim.engine.world import World
from clumpsim.engine.worldgen import island
from clumpsim.gamedata.blocks import state_of
from tests.engine.scenes import block, ledger

HILLY, FLOODED = 13, 7


def everything(world, reach=32 + island.MARGIN):
    return world.blocks.read((-reach, 50, -reach), (reach, 90, reach))


@pytest.fixture(scope="module")
def hilly():
    return World(HILLY, kind="island")


def test_heights_follow_the_noise():
    noise = island._opensimplex().OpenSimplex(HILLY)
    raw = [[math.floor(8 * noise.noise2(i / 100, j / 100)) for j in range(65)] for i in range(65)]
    rise = abs(min(np.min(raw), 0)) - 5
    assert np.array_equal(island.field_heights(HILLY, 32), np.add(raw, rise))


def test_the_noise_is_not_compiled():
    assert inspect.isfunction(island._opensimplex().internals._noise2)


def test_the_ground_follows_the_heights_and_the_sea_fills_up_to_64(hilly):
    for (i, j), height in np.ndenumerate(island.field_heights(HILLY, 32)):
        x, z = i - 32, j - 32
        top = block(hilly, x, 63 + height, z)
        assert top == ("grass_block[snowy=false]" if height > 0 else "sand")
        assert (block(hilly, x, 63, z) == "water[level=0]") == (height < 0)


def test_trees_and_flowers_grow(hilly):
    states = everything(hilly)
    for name in ("oak_log", "oak_leaves", "poppy", "dandelion", "short_grass"):
        assert (states == state_of(name)).any(), name


def test_one_dry_column_in_a_hundred_has_an_apple_that_lies_still():
    world = World(HILLY, kind="island", rules={"enable_clumping": False})
    dry = (island.field_heights(HILLY, 32) >= 0).sum()
    assert world.accounts()["minecraft:apple"]["items"] == pytest.approx(dry / 100, rel=0.5)
    before = [item["pos"] for item in world.records()]
    world.tick(40)
    assert [item["pos"] for item in world.records()] == before
    assert ledger(world)["spawned"] == len(before)


@pytest.mark.parametrize(("seed", "size"), [(HILLY, 32), (FLOODED, 32), (-(2**63), 1), (5, 12)])
def test_the_spawn_is_dry_and_free(seed, size):
    world = World(seed, kind="island", size=size)
    body = world.players.spawn("Alex", world.spawn)
    assert (body.pos, body.on_ground) == (world.spawn, True)
    assert world.spawn[1] >= 64


def test_the_sea_is_still_and_stays_in_when_stirred():
    world = World(HILLY, kind="island", size=8)
    assert world.system(FluidTicks).next_due() is None
    reach = 10 + island.MARGIN
    before = everything(world, reach)
    for x, y, z in (np.argwhere(before) + np.array((-reach, 50, -reach))).tolist():
        send_update(world.level, (x, y, z), 0, False, ITSELF)
    assert world.system(FluidTicks).next_due() == 5
    world.tick(50)
    assert np.array_equal(everything(world, reach), before)


def test_the_seed_decides_the_island(hilly):
    assert World(HILLY, kind="island").digest() == hilly.digest()
    assert not np.array_equal(everything(World(HILLY + 1, kind="island")), everything(hilly))


@pytest.mark.parametrize("size", [0, island.SIZE_MAX + 1])
def test_the_size_is_limited(size):
    with pytest.raises(InputError, match="256"):
        World(kind="island", size=size)
