"""What a dropper or a dispenser does when it fires."""

from tests.reference import hoppers
from tests.reference.arithmetic import plus
from tests.reference.geometry import X, Y, Z
from tests.reference.slots import filled

SPREAD = 0.103365


def fire(world, cell):
    block, stacks = world.terrain[cell], filled(world.containers[cell].slots)
    if not stacks:
        return
    slot, faced = stacks[int(world.uniform() * len(stacks))], plus(cell, block.facing)
    if block.name == "dropper" and faced in world.containers:
        hoppers.feed(world, cell, [slot], faced, from_hopper=False)
    else:
        slot.count -= 1
        throw(world, cell, block.facing, slot.kind)
    world.updates.wake_comparators(cell)


def throw(world, cell, facing, kind):
    x, y, z = (corner + 0.5 + 0.7 * step for corner, step in zip(cell, facing, strict=True))
    y -= 0.125 if facing[Y] else 0.15625
    speed = 0.2 + 0.1 * world.uniform()
    means = (facing[X] * speed, 0.2, facing[Z] * speed)
    motion = [mean + SPREAD * (world.uniform() - world.uniform()) for mean in means]
    world.summon(kind, (x, y, z), motion=motion, booked=True)
