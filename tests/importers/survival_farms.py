"""The farms that ordinary survival players build, each in its own solid block of stone."""

from dataclasses import dataclass, field
from itertools import product

from scripts.make_examples import box, container


@dataclass
class Built:
    blocks: dict
    end: tuple  # the container that its owner empties
    entities: list = field(default_factory=list)
    stock: list = field(default_factory=list)  # its block entities


def hopper_cart(x, y, z, motion=(0.0, 0.0, 0.0)):
    pos = [x + 0.5, y + 0.0625, z + 0.5]
    return {"id": "minecraft:hopper_minecart", "Pos": pos, "Motion": list(motion)}


def run_of_water(x, y, z, length, step=(1, 0)):
    cells = ((x + level * step[0], y, z + level * step[1]) for level in range(length))
    return {cell: f"water[level={level}]" for level, cell in enumerate(cells)}


def mob_grinder():
    """Four channels lead to a shaft of two by two, in which mobs fall onto slabs over hoppers."""
    blocks = box((0, 62, 0), (19, 90, 19), "cobblestone") | box((9, 65, 9), (10, 89, 10), "air")
    blocks |= box((1, 87, 9), (18, 89, 10), "air") | box((9, 87, 1), (10, 89, 18), "air")
    for lane in (9, 10):
        blocks |= run_of_water(1, 87, lane, 8) | run_of_water(18, 87, lane, 8, (-1, 0))
        blocks |= run_of_water(lane, 87, 1, 8, (0, 1)) | run_of_water(lane, 87, 18, 8, (0, -1))
    blocks |= box((9, 65, 9), (10, 65, 10), "cobblestone_slab[type=bottom]")
    blocks |= box((9, 64, 9), (10, 64, 10), "hopper[facing=south]")
    blocks[9, 64, 11] = "chest[facing=south,type=right]"
    blocks[10, 64, 11] = "chest[facing=south,type=left]"
    stock = container("chest", (9, 64, 11), ("gunpowder", 40), ("bow", 1))
    return Built(blocks, (9, 64, 11), stock=[stock])


def iron_farm():
    """Water pushes golems off a platform into a pit, where signs hold lava over the hoppers."""
    blocks = box((0, 62, 0), (11, 72, 4), "stone") | box((1, 69, 1), (10, 72, 3), "air")
    blocks |= box((9, 65, 1), (10, 68, 3), "air")
    for z in (1, 2, 3):
        blocks |= run_of_water(1, 69, z, 8)
    blocks |= box((9, 66, 1), (10, 66, 3), "oak_wall_sign") | box((9, 67, 1), (10, 67, 3), "lava")
    blocks |= box((9, 64, 1), (9, 64, 3), "hopper[facing=east]")
    blocks |= box((10, 64, 1), (10, 64, 3), "hopper[facing=south]") | {(10, 64, 4): "chest"}
    stock = container("chest", (10, 64, 4), ("iron_ingot", 64), ("poppy", 9))
    return Built(blocks, (10, 64, 4), stock=[stock])


def unloader(x, z):
    """It holds a cart on the rail at the west end of a track until its hopper is empty."""
    return {
        (x, 65, z): "powered_rail[shape=east_west,powered=true]",
        (x, 64, z): "hopper[facing=north]",
        (x, 64, z - 1): "chest",
        (x - 1, 64, z): "comparator[facing=east]",
        (x - 3, 64, z): "redstone_wall_torch[facing=west,lit=true]",
        (x - 2, 65, z): "repeater[facing=west,powered=true]",
    }


def sugar_cane():
    """A cart bounces under a row of cane on sand, beside its water, and stops to be unloaded."""
    blocks = box((0, 62, 0), (16, 70, 4), "stone") | box((4, 68, 2), (13, 69, 2), "air")
    blocks |= box((3, 65, 2), (14, 65, 2), "rail[shape=east_west]") | unloader(3, 2)
    for x in (6, 14):
        blocks[x, 65, 2] = "powered_rail[shape=east_west,powered=true]"
        blocks[x, 64, 2] = "redstone_block"
    blocks |= box((4, 66, 2), (13, 66, 2), "sand") | box((4, 67, 2), (13, 67, 2), "sugar_cane")
    blocks |= box((4, 66, 3), (13, 66, 3), "water")
    stock = container("chest", (3, 64, 1), ("sugar_cane", 20))
    return Built(blocks, (3, 64, 1), [hopper_cart(8, 65, 2, (0.3, 0.0, 0.0))], [stock])


def melons():
    """A cart runs in a loop under stems on farmland and melons on dirt, over a row of hoppers."""
    blocks = box((0, 62, 0), (13, 69, 5), "stone") | box((1, 67, 2), (12, 68, 3), "air")
    for z in (2, 3):
        blocks |= box((2, 65, z), (11, 65, z), "powered_rail[shape=east_west,powered=true]")
        blocks[2, 64, z] = blocks[11, 64, z] = "redstone_block"
    for (x, side), (z, end) in product(((1, "east"), (12, "west")), ((2, "south"), (3, "north"))):
        blocks[x, 65, z] = f"rail[shape={end}_{side}]"
    for x, z in product(range(1, 13), (2, 3)):
        is_stem = (x + z) % 2
        blocks[x, 66, z] = "farmland" if is_stem else "dirt"
        blocks[x, 67, z] = "melon_stem[age=7]" if is_stem else "melon" if x % 3 else "air"
    blocks |= box((4, 64, 2), (9, 64, 2), "hopper[facing=down]")
    blocks |= box((4, 63, 2), (9, 63, 2), "hopper[facing=east]") | {(10, 63, 2): "barrel"}
    return Built(blocks, (10, 63, 2), [hopper_cart(5, 65, 3, (0.3, 0.0, 0.0))])


def cactus():
    """A sheet of water runs between the pillars of sand into a gutter, which ends at a hopper."""
    blocks = box((0, 62, 0), (10, 69, 8), "stone") | box((1, 66, 1), (9, 69, 7), "air")
    for z in range(1, 8):
        blocks |= run_of_water(1, 66, z, 8)
    for x, z in product((3, 5, 7), (2, 4, 6)):
        blocks |= {(x, 67, z): "sand", (x, 68, z): "cactus", (x, 66, z): "sandstone"}
    for x, z in product((4, 6, 8), (2, 4, 6)):
        blocks[x, 66, z] = f"water[level={x}]" if x < 8 else "air"
    blocks |= run_of_water(9, 65, 1, 7, (0, 1))
    blocks |= {(9, 64, 7): "hopper[facing=down]", (9, 63, 7): "chest"}
    return Built(blocks, (9, 63, 7))


def kelp():
    """What the pistons cut floats up through still water, into a stream along the surface."""
    blocks = box((0, 62, 0), (10, 70, 2), "stone") | box((1, 69, 1), (9, 70, 1), "air")
    blocks |= box((1, 64, 1), (7, 64, 1), "kelp") | box((1, 65, 1), (7, 67, 1), "water")
    blocks |= run_of_water(1, 68, 1, 8)
    blocks |= {(8, 67, 1): "hopper[facing=east]", (9, 67, 1): "chest"}
    return Built(blocks, (9, 67, 1))


def chicken_cooker():
    """Eggs go from the hens' hopper to a dispenser. The chicks stand on a slab, under lava."""
    blocks = box((0, 62, 0), (5, 70, 2), "glass")
    blocks |= {(2, 64, 1): "hopper[facing=west]", (1, 64, 1): "chest"}
    blocks |= {(2, 65, 1): "stone_slab[type=bottom]", (2, 66, 1): "lava"}
    blocks |= {(3, 65, 1): "dispenser[facing=west]", (3, 66, 1): "hopper[facing=down]"}
    blocks |= {(3, 67, 1): "white_carpet", (3, 68, 1): "air"}
    stock = container("chest", (1, 64, 1), ("cooked_chicken", 30), ("feather", 12))
    return Built(blocks, (1, 64, 1), stock=[stock])


def sorter(x, y, z, items):
    """Filters in a row along x, under a stream at height `y`, with their redstone to the south."""
    blocks, filters = {}, []
    for at, name in enumerate(items, x):
        blocks |= {
            (at, y - 1, z): "hopper[facing=south]",
            (at, y - 2, z): "hopper[facing=north,enabled=false]",
            (at, y - 2, z - 1): "barrel",
            (at, y - 1, z + 1): "comparator[facing=north,powered=true]",
            (at, y - 1, z + 2): "redstone_wire[power=2,north=side,south=side]",
            (at, y - 1, z + 3): "redstone_wire[power=1,north=side,south=side]",
            (at, y - 1, z + 4): "air",
            (at, y - 2, z + 4): "redstone_wire[north=up,south=side]",
            (at, y - 3, z + 3): "repeater[facing=south]",
            (at, y - 3, z + 1): "redstone_wall_torch[facing=north]",
        }
        filters.append(container("hopper", (at, y - 1, z), (name, 41), *[("stick", 1)] * 4))
        filters.append(container("comparator", (at, y - 1, z + 1), OutputSignal=2))
    return blocks, filters


def bubble_elevator():
    """A stream pushes items past a sign into a bubble column, and a second one to a sorter."""
    blocks = box((0, 62, 0), (16, 82, 7), "stone") | run_of_water(1, 65, 2, 6)
    blocks |= box((1, 64, 2), (7, 64, 2), "packed_ice") | box((1, 66, 2), (6, 67, 2), "air")
    blocks |= {(7, 65, 2): "oak_wall_sign", (8, 64, 2): "soul_sand"}
    blocks |= box((8, 65, 2), (8, 78, 2), "bubble_column[drag=false]")
    blocks |= run_of_water(8, 78, 2, 8) | {(8, 78, 2): "bubble_column[drag=false]"}
    filters, stock = sorter(11, 78, 2, ["string"])
    blocks |= {(15, 77, 2): "hopper[facing=down]", (15, 76, 2): "chest"}
    return Built(blocks | filters, (11, 76, 1), stock=stock)


def ice_road():
    """Buttons, signs and pressure plates hold back each source. The road turns a corner."""
    blocks = box((0, 62, 0), (29, 67, 20), "stone") | box((1, 64, 1), (28, 64, 19), "packed_ice")
    blocks |= box((1, 66, 1), (28, 66, 1), "air")
    gates = ("stone_button[face=wall]", "oak_wall_sign", "stone_pressure_plate")
    for x, gate in zip((1, 10, 19), gates, strict=True):
        blocks |= run_of_water(x, 65, 1, 8) | {(x + 8, 65, 1): gate}
    blocks |= run_of_water(28, 65, 1, 8, (0, 1)) | {(28, 65, 9): "oak_fence_gate[open=true]"}
    blocks |= run_of_water(28, 65, 10, 8, (0, 1))
    blocks |= {(28, 64, 17): "hopper[facing=down]", (28, 63, 17): "chest"}
    return Built(blocks, (28, 63, 17))


def drop_tube():
    """A stream ends at a hole, down which its water falls onto a hopper."""
    blocks = box((0, 62, 0), (7, 78, 2), "stone") | run_of_water(1, 76, 1, 6)
    blocks |= box((6, 65, 1), (6, 75, 1), "water[level=8]")
    return Built(blocks | {(6, 64, 1): "hopper[facing=down]", (6, 63, 1): "chest"}, (6, 63, 1))


def campfire_pit():
    """Mobs burn on campfires that stand on hoppers, under a shaft."""
    blocks = box((0, 62, 0), (3, 70, 3), "stone") | box((1, 66, 1), (2, 70, 2), "air")
    blocks |= box((1, 65, 1), (2, 65, 2), "soul_campfire")
    blocks |= box((1, 64, 1), (1, 64, 2), "hopper[facing=east]")
    blocks |= box((2, 64, 1), (2, 64, 2), "hopper[facing=south]") | {(2, 64, 3): "chest"}
    return Built(blocks, (2, 64, 3))


def wheat_on_hoppers():
    """A villager's field, whose hoppers reach through the farmland."""
    blocks = box((0, 62, 0), (5, 68, 3), "stone") | box((1, 67, 1), (4, 68, 2), "air")
    blocks |= box((1, 66, 1), (4, 66, 2), "wheat[age=7]") | box((1, 65, 1), (4, 65, 2), "farmland")
    blocks |= box((1, 64, 1), (4, 64, 1), "hopper[facing=south]")
    blocks |= box((1, 64, 2), (4, 64, 2), "hopper[facing=east]") | {(5, 64, 2): "chest"}
    return Built(blocks, (5, 64, 2))


FARMS = (
    *(mob_grinder, iron_farm, sugar_cane, melons, cactus, kelp, chicken_cooker),
    *(bubble_elevator, ice_road, drop_tube, campfire_pit, wheat_on_hoppers),
)
