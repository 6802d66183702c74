"""Seeded scenes in which pistons work among items."""

from tests.proof.stage import Stage
from tests.reference.arithmetic import minus, plus, times
from tests.reference.geometry import FACINGS

LOADS = ("slime_block", "slime_block", "honey_block", "honey_block", "stone", "glass")
ODD_LOADS = ("oak_fence", "oak_stairs", "stone_slab", "oak_trapdoor", "white_carpet", "cauldron")
OBSTACLES = ("stone", "obsidian", "stone_slab", "cobweb", "soul_sand", "blue_ice", "slime_block")
SENSORS = ("hopper", "hopper", "oak_pressure_plate", "light_weighted_pressure_plate", "tripwire")


def _pistons_at_work(stage, surroundings, pistons, items):
    """Each piston has a load before it, and a block of redstone that comes and goes behind it."""
    stage.litter(surroundings, stage.pick((3, 8, 16)), heights=(-1, 0, 0, 1))
    switches, fronts = {}, []
    for _ in range(pistons):
        facing = stage.pick((*FACINGS, "east", "west", "north", "south"))
        step, cell = FACINGS[facing], stage.cell((2, 3) if facing == "down" else (0, 0, 1))
        stage.put(cell, f"{stage.pick(('piston', 'sticky_piston'))}[facing={facing}]")
        for distance in range(1, stage.pick((1, 2, 2, 2, 3))):
            load = stage.pick(stage.pick((LOADS, LOADS, ODD_LOADS)))
            stage.put(plus(cell, times(step, distance)), stage.any_state(load))
        switches[minus(cell, step)] = False
        fronts += [plus(cell, times(step, distance)) for distance in (1, 2, 2, 3)]

    def drop():
        x, y, z = (part % 1 for part in stage.point())
        stage.summon(plus(stage.pick(fronts), (x, stage.pick((0, 0, 1, y)), z)))

    def switch():
        for cell in switches:
            if stage.chance(0.6):
                switches[cell] = not switches[cell]
                stage.put(cell, "redstone_block" if switches[cell] else "air")
        stage.step("tick", stage.pick((1, 1, 2)))
        if stage.chance(0.2):
            stage.step("restore")

    for _ in range(items):
        drop()
    return stage.run(10, [switch, switch, switch, drop], waits=(1, 1, 2, 3, 5, 20))


def lone_piston(seed):
    return _pistons_at_work(Stage(seed, 3, floors=("obsidian",)), OBSTACLES, 1, 10)


def crossing_pistons(seed):
    return _pistons_at_work(Stage(seed, 4), (*OBSTACLES, "cactus", "water"), 6, 14)


def pistons_and_sensors(seed):
    return _pistons_at_work(Stage(seed, 4, floors=("obsidian",)), SENSORS, 3, 14)


SCENES = (lone_piston, crossing_pistons, pistons_and_sensors)
