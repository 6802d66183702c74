from math import inf, nan

import pytest

from clumpsim import InputError, World
from clumpsim.core.limits import BORDER, ENTITIES_MAX
from clumpsim.engine.block_entities import store as block_entities
from clumpsim.engine.blocks import edit, storage
from clumpsim.engine.items import store
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.items import Kind

STONE, ROCK = Kind.of("stone"), state_of("stone")
HERE = (0.5, 64, 0.5)


def assert_refused(world, action, cause):
    before = world.summary()
    with pytest.raises(InputError, match=cause):
        action(world)
    assert world.summary() == before


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda world: world.scatter([STONE], ENTITIES_MAX + 1, HERE, HERE), "10,000,000 entities"),
        (lambda world: world.summon(STONE, (nan, 64, 0)), "x must be"),
        (lambda world: world.summon(STONE, (0, inf, 0)), "y must be"),
        (lambda world: world.summon(STONE, (0, 64, BORDER)), "border"),
        (lambda world: world.summon(STONE, HERE, motion=(0, 10.1, 0)), "motion"),
        (lambda world: world.summon(STONE, HERE, count=2**31), "count"),
        (lambda world: world.fill((0, 0, 0), (2048, 0, 2047), ROCK), "4,194,304 cells"),
        (lambda world: world.fill((0, 0, 0), (600_000, 0, 0), ROCK), "32,768 16-block"),
        (lambda world: world.fill((0, 63, 0), (300, 63, 300), 0, mode="destroy"), "65,536 blocks"),
        (lambda world: world.fill((0, 64, 0), (1000, 64, 1000), state_of("chest")), "containers"),
        (lambda world: world.set_block((0, 320, 0), ROCK), "-64 to 319"),
        (lambda world: world.set_block((-BORDER - 1, 64, 0), ROCK), "border"),
        (lambda world: world.set_block((0, 64, 0), ROCK, contents={0: (STONE, 1)}), "no items"),
        (lambda world: world.set_rule("merge_radius", 1.5), "whole number from 1 to 10"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(action, cause):
    assert_refused(World(), action, cause)


@pytest.mark.parametrize(
    ("module", "limit", "line", "cause"),
    [
        (storage, "CHUNKS_MAX", "fill 0 70 0 40 70 0 stone", "chunks"),
        (storage, "MIXED_SECTIONS_MAX", "fill 0 70 0 40 70 0 stone", "sections"),
        (edit, "SCHEDULED_TICKS_MAX", "fill 0 70 0 2 70 0 water", "wait for a tick"),
        (block_entities, "CONTAINERS_MAX", "fill 0 70 0 2 70 0 chest", "containers"),
        (store, "ID_MAX", "scatter stone 3 0 64 0 1 64 1", "in its life"),
    ],
)
def test_limits_too_large_to_reach_in_a_test(monkeypatch, module, limit, line, cause):
    monkeypatch.setattr(module, limit, 2)
    assert_refused(World(), lambda world: world.run(line), cause)


def test_an_item_stops_at_the_border_and_is_reported():
    world = World()
    world.summon(STONE, (BORDER - 3, 400, 0.5), motion=(5, 0, 0))
    world.tick(400)
    assert world.entity(1)["pos"] == [BORDER - 0.125, 64, 0.5]
    assert world.summary()["reached_edge"] == 1
