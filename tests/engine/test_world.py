import gc
import inspect
import re
import tracemalloc
import weakref

import numpy as np
import pytest

from clumpsim import InputError, World
from clumpsim.core.limits import ID_MAX
from clumpsim.engine.base_world import BaseWorld
from clumpsim.gamedata.items import Kind
from clumpsim.scenario import Run, from_text
from tests.proof.fairground import fairground, run_events


def test_numpy_numbers_and_times_are_taken():
    world = World(seed=np.int64(2))
    world.tick("60s")
    world.tick(np.int64(5))
    plain = World(seed=2)
    plain.tick(1205)
    assert (world.now, world.digest()) == (1205, plain.digest())


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda world: world.tick(-1), "from 0"),
        (lambda world: world.tick("soon"), "ticks"),
        (lambda world: world.set_block((0, 64, 0), -1), "no block state"),
        (lambda world: world.fill((0, 64, 0), (1, 64, 0), 2**16), "no block state"),
        (lambda world: World(seed=1.5), "whole number"),
        (lambda world: World(threads=-1), "at least one thread"),
    ],
)
def test_bad_arguments_are_refused(world, action, cause):
    with pytest.raises(InputError, match=cause):
        action(world)
    assert world.digest() == World().digest()


def test_with_no_seconds_to_spare_it_ticks_a_little(world):
    world.run("player Ann spawn")
    world.run("player Ann move forward")
    world.tick(10**6, seconds=0)
    assert 1 <= world.now < 10**4


def test_every_public_name_has_a_docstring(world):
    attributes = re.findall(r'^    (\w+): .*\n    """', inspect.getsource(BaseWorld), re.MULTILINE)
    names = {name for name in dir(world) if not name.startswith("_")} - {*attributes}
    assert [name for name in names if name in vars(world) or not getattr(World, name).__doc__] == []


def test_eyes_have_ids_of_their_own_that_shift_no_item(world):
    world.run("player Ann spawn")
    eyes = []
    for ticks in (0, 0, 1, 200, 0):
        eyes.append(world.run("player Ann use ender_eye").data["id"])
        if len(eyes) == 1:
            assert world.summon(Kind.of("bone"), (0, 64, 9)) == 1
        world.tick(ticks)
        world = World.restore(world.snapshot())
    assert eyes == sorted(set(eyes))
    assert eyes[0] > ID_MAX


def test_an_id_is_not_given_out_again(world):
    world.kill([world.summon(Kind.of("bone"), (0, 64, 0))])
    assert World.restore(world.snapshot()).summon(Kind.of("bone"), (0, 64, 0)) == 2


def test_a_digest_takes_at_most_50_bytes_an_item(world):
    world.run("scatter bone,stone 300000 0 64 0 5000 64 5000")
    world.digest()
    tracemalloc.start()
    try:
        world.digest()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 8 < peak / world.entities <= 50


def counted_line():
    run = Run(from_text('[[step]]\nevery = 9\nrun = "setblock 0 64 0 hopper destroy"'))
    run.world.attach_counters({(0, 64, 0): "lime"})
    run.advance(30)
    return run.world


@pytest.mark.parametrize("make", [lambda: run_events(fairground()), counted_line])
def test_a_dropped_world_is_freed_without_the_garbage_collector(make):
    make()  # the compiler's own garbage may refer to the first
    gc.disable()
    try:
        world = make()
        world.snapshot(), world.capture().digest(), world.profile(), world.view()
        level = world.level
        parts = [world, level, level.terrain, level.items, level.block_entities, *world.systems]
        alive = [weakref.ref(part) for part in parts]
        del world, level, parts
        assert [part() for part in alive if part() is not None] == []
    finally:
        gc.enable()
