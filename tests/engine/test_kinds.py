from clumpsim import World
from clumpsim.engine.items.spawn import SPARE_KINDS
from clumpsim.gamedata.items import Kind


def test_unused_kinds_are_forgotten_and_the_books_stay_right():
    world = World(rules={"despawn_ticks": 3})
    keeper = Kind.of("diamond", '{name:"kept"}', target="Ann")
    world.summon(keeper, (9.5, 64, 0.5), age=-32768, tags=["old"])
    world.run('setblock 5 64 5 chest{Items:[{Slot:0,id:"coal",count:7}]}')
    for number in range(5 * SPARE_KINDS):
        item = ("paper", "book")[number % 2]
        world.summon(Kind.of(item, f"{{n:{number}}}"), (0.5, 64, 0.5), tags=[str(number)])
        world.tick()
    world.tick(3)

    assert len(world.kinds) + len(world.tag_sets) < 2 * SPARE_KINDS
    kept = world.entity(1)
    assert (kept["components"], kept["target"], kept["tags"]) == ('{name:"kept"}', "Ann", ["old"])
    assert world.containers.contents((5, 64, 5)) == {0: (Kind.of("coal"), 7)}
    despawned = {item: columns["despawned"] for item, columns in world.accounts().items()}
    assert despawned["minecraft:paper"] == despawned["minecraft:book"] == 5 * SPARE_KINDS // 2
