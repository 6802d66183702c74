"""The items that blocks leave behind."""

from clumpsim.gamedata.blocks import block_of
from clumpsim.gamedata.items import Kind
from tests.reference.slots import filled

PICKUP_DELAY = 10


def drop_loot(world, cell):
    block = world.terrain[cell]
    if block.properties.get("half") != "upper":
        for item in block_of(block.state).drops:
            drop_from_block(world, cell, Kind.of(item))


def drop_from_block(world, cell, kind, count=1, booked=False):
    x, y, z = (corner + 0.25 + 0.5 * world.uniform() for corner in cell)
    motion = (world.uniform() * 0.2 - 0.1, 0.2, world.uniform() * 0.2 - 0.1)
    fields = {"count": count, "pickup_delay": PICKUP_DELAY, "booked": booked}
    world.summon(kind, (x, y - 0.125, z), motion=motion, **fields)


def spill(world, cell, slots):
    for slot in filled(slots):
        while slot.count:
            count = min(slot.count, 10 + int(21 * world.uniform()))
            drop_from_block(world, cell, slot.kind, count, booked=True)
            slot.count -= count
