"""A system written in Python, added to a world's list."""

import pytest

from clumpsim import InputError, World
from clumpsim.engine.clock import NEVER
from clumpsim.engine.system import System
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import ledger

BONE = Kind.of("bone")


class Feeder(System):
    """Holds some bones, and drops one every 1,000 ticks."""

    name = "feeder"

    def __init__(self, world, bones=0):
        self.level, self.bones, self.ticked_at = world.level, bones, []
        world.level.ledger.book("spawned", BONE.item, bones)
        world.systems.append(self)

    def tick(self):
        self.ticked_at.append(now := self.level.clock.now)
        self.level.spawner.summon(BONE, (10 * self.bones, 70, 0), booked=True)
        self.bones -= 1
        self.due = now + 1000 if self.bones else NEVER

    def held(self):
        return {BONE.item: self.bones}

    def view(self):
        return {"feeder": self.bones}

    def state(self):
        return [self.bones, self.due] if self.bones else None

    def restore(self, state):
        self.bones, self.due = state


def test_it_ticks_and_sleeps_until_it_is_due(world):
    world.tick(5)
    feeder = Feeder(world, 3)
    world.tick(2100)
    assert feeder.ticked_at == [6, 1006, 2006]
    assert world.items()[["y", "age"]].tolist() == [(64, 2099), (64, 1099), (64, 99)]
    world.tick(10**12)  # which would never end if it were not skipped
    assert ledger(world)["despawned"] == 3


def test_it_is_held_viewed_digested_and_stored(world):
    feeder = Feeder(world, 3)
    world.tick(10)
    assert (ledger(world)["held"], world.view()["feeder"]) == (2, 2)
    assert world.system(Feeder) is feeder
    snapshot = world.snapshot()
    twin = World.restore(snapshot)
    assert twin.digest() != world.digest()
    Feeder(twin).restore(snapshot["feeder"])
    for each in (world, twin):
        each.tick(1500)
    assert twin.digest() == world.digest()


def test_after_an_error_in_a_tick_the_world_refuses_to_go_on(world):
    class Nesting(System):
        def tick(self):
            world.tick()

    world.systems.append(Nesting())
    with pytest.raises(InputError, match="inside another"):
        world.tick()
    world.systems.pop()
    with pytest.raises(InputError, match="after one that failed"):
        world.tick()
