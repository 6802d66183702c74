import random

import pytest

from clumpsim.core.errors import InputError
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from tests.engine.scenes import ledger

ITEMS = ("stone", "ender_pearl", "ender_eye", "netherite_ingot", "iron_sword")
BLOCKS = ("water", "water", "lava", "air", "soul_sand", "hopper", "cactus", "lime_wool", "ice")
DROPPER = 'dropper[facing=east]{Items:[{Slot:0b,id:"stone",count:40}]}'


def any_command(pick):
    name, item = pick(("Alex", "Bo")), pick(ITEMS)
    place = f"{pick(range(-3, 4))} {pick(range(63, 66))} {pick(range(-3, 4))}"
    deed = pick(
        (
            *(f"spawn at {place}", f"give {item} {pick((1, 70, 3000))}", f"throw {item} 9 to Bo"),
            *("patrol -3 -3 3 3", "stop", "jump", "launch 0.6", "turn 70 -10", "drop stack"),
            *("magnet on", "magnet off", "frost_walk on", "use ender_eye", "kill"),
        )
    )
    building = (
        f"setblock {place} {pick(BLOCKS)} {pick(('replace', 'destroy'))}",
        f"setblock 0 66 0 {DROPPER} {pick(('replace', 'destroy'))}",
        "dropper 0 66 0",
        f"gamerule enable_clumping {pick(('true', 'false'))}",
    )
    return pick((f"player {name} {deed}",) * 6 + building)


@pytest.mark.parametrize("seed", range(4))
def test_every_item_is_accounted_for_and_a_restored_world_keeps_pace(seed):
    pick = random.Random(seed).choice
    world = World(seed, rules={"despawn_ticks": 120})
    world.sources.add(Kind.of("stone"), 30_000, (-3, 67, -3), (3, 67, 3))
    twin = World.restore(world.snapshot())
    for tick in range(1, 301):
        line = any_command(pick)
        for each in (world, twin):
            try:
                each.run(line)
            except InputError as error:
                assert "player" in str(error) or "not a dropper" in str(error)
            each.tick()
        totals = ledger(world)
        if tick % 30 == 0:
            assert twin.digest() == world.digest()
            twin = World.restore(world.snapshot())
    assert totals["spawned"] > 125  # more than the source alone
