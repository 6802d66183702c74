"""Small scenes that call every kernel once."""

from clumpsim.engine.passes import STAGED_TURNS_MIN
from clumpsim.engine.store import CAPACITY_MIN, SORT_ROWS_MIN
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.items import Kind


def rehearse() -> None:
    world, stone = World(rules={"merge_through_walls": False}), Kind.of("stone")
    world.scatter([stone], CAPACITY_MIN, (10, 64, 10), (200, 64, 200))
    sleeper = world.summon(stone, (0.5, 64, 0.5))
    world.tick(3)
    world.set_block((4, 64, 0), state_of("hopper"))
    world.set_block((4, 65, 0), state_of("dropper", {"facing": "down"}), contents={0: (stone, 1)})
    world.fire_dropper((4, 65, 0))
    world.explain(sleeper, world.summon(stone, (1.0, 64, 0.5)))
    world.tick()
    world.sight()
    world.items(((0, 64, 0), (1, 65, 1)))
    world.set_rule("despawn_ticks", 100)
    world.kill([1])
    world.tick()
    crowd = World()
    crowd.scatter([stone], max(SORT_ROWS_MIN, STAGED_TURNS_MIN), (0, 64, 0), (1, 64, 1))
    crowd.tick()
