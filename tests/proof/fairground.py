"""One fixed scene with every mechanic in it, and a crowd large enough to be shared by threads."""

from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind

BUILDING = """
fill -20 63 -20 -1 63 -1 blue_ice
fill -20 63 0 -10 63 4 slime_block
fill -9 63 0 -1 63 4 soul_sand
fill -20 64 6 -1 64 6 oak_fence
fill -20 64 8 -1 64 8 oak_stairs[facing=east]
fill -20 64 10 -1 64 10 cobweb
fill -20 64 12 -1 64 12 red_bed
fill -20 64 14 -1 64 14 honey_block
setblock -3 64 17 cactus
setblock -6 64 17 fire
fill -12 63 17 -10 63 19 air
fill 2 64 0 12 64 4 stone
fill 3 64 1 11 64 3 air
setblock 3 64 2 water
fill 9 62 1 9 62 3 red_wool
fill 9 63 1 9 63 3 hopper
fill 2 64 8 5 68 10 glass
setblock 3 63 9 soul_sand
setblock 4 63 9 magma_block
fill 3 64 9 4 68 9 water
setblock 15 64 15 lava
fill 2 64 -4 6 64 -4 hopper[facing=east]
setblock 7 64 -4 chest[facing=north,type=left]
setblock 8 64 -4 chest[facing=north,type=right]
setblock 2 65 -4 barrel{Items:[{Slot:0b,id:"coal",count:30}]}
setblock 10 65 -8 dropper[facing=east]{Items:[{Slot:4b,id:"arrow",count:9}]}
player Ann spawn at 5.5 64 -12.5
player Ann look 70 -10
player Ann move forward
player Bo spawn at 30.5 64 -25.5
player Bo magnet on
player Bo give ender_eye 2
"""
EVENTS = (
    ("dropper 10 65 -8", "player Bo use ender_eye", "gamerule merge_through_walls false"),
    ("gamerule enable_clumping false", "setblock 2 65 -4 air destroy", "player Ann jump"),
    ("gamerule enable_clumping true", "gamerule vanilla_cadence true", "player Ann kill"),
    ("gamerule batch_hopper_siphoning true", "setblock 3 64 2 air", "gamerule despawn_ticks 230"),
)


def fairground(seed=7, threads=1, entities=600):
    world = World(seed, threads=threads)
    for line in BUILDING.strip().splitlines():
        world.run(line)
    world.run(f"scatter stone,dirt,ender_pearl {entities} -20 64 -20 20 69 20 count=9 speed=0.4")
    world.sources.add(Kind.of("bone"), 20_000, (3.0, 66.0, 1.0), (6.0, 67.0, 4.0))
    return world


def run_events(world, ticks=60):
    for lines in EVENTS:
        world.tick(ticks)
        for line in lines:
            world.run(line)
    world.tick(ticks)
    return world


def crowded_fairground(threads):
    world = fairground(threads=threads)
    world.run("fill 25 63 -100 150 63 100 ice")
    world.run("scatter stone,dirt,coal,sand 30000 -150 64 -150 150 70 150 speed=0.5")
    return run_events(world, ticks=10)
