"""The same input gives the same digest, however it is run."""

import json

import pytest

from clumpsim.engine.world import World
from tests.proof import pins
from tests.proof.fairground import EVENTS, crowded_fairground, fairground, run_events

PINNED = json.loads(pins.FILE.read_text())


@pytest.mark.parametrize("name", pins.SCENES)
def test_the_digest_is_the_pinned_one(name):
    assert pins.SCENES[name]().digest() == PINNED[name], pins.__doc__


def test_another_seed_gives_another_digest():
    assert run_events(fairground(seed=8)).digest() != PINNED["fairground"]


def test_the_number_of_threads_changes_nothing():
    worlds = [crowded_fairground(threads) for threads in (1, 2, 3)]
    assert len({world.digest() for world in worlds}) == 1
    assert worlds[0].merges > 1000


def test_single_ticks_under_watch_equal_one_call():
    world = fairground()
    world.journal.start()
    for lines in (*EVENTS, ()):
        for _ in range(60):
            world.tick()
            world.visible_items(), world.items(), world.journal.take(), world.digest()
        for line in lines:
            world.run(line)
    assert world.digest() == PINNED["fairground"]


def test_a_world_restored_again_and_again_goes_the_same_way():
    world = fairground()
    for lines in (*EVENTS, ()):
        for _ in range(4):
            world = World.restore(world.snapshot())
            world.tick(15)
        for line in lines:
            world.run(line)
    assert world.digest() == PINNED["fairground"]
