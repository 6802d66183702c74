"""Boxes against the collision shapes of blocks."""

from math import floor

from clumpsim.core.geometry import Box, Vector
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.items.records import ITEM_SIZE, Item
from clumpsim.jit import helper, inlined

EPSILON = 1e-7
HALF_SIZE = ITEM_SIZE / 2
FENCE_EXCESS = 0.5
SUPPORT_DEPTH = 1e-6


@inlined
def box_at(x: float, y: float, z: float, shrink: float) -> Box:
    return (
        x - HALF_SIZE + shrink,
        y + shrink,
        z - HALF_SIZE + shrink,
        x + HALF_SIZE - shrink,
        y + ITEM_SIZE - shrink,
        z + HALF_SIZE - shrink,
    )


@inlined
def shifted(box: Box, x: float, y: float, z: float) -> Box:
    return box[0] + x, box[1] + y, box[2] + z, box[3] + x, box[4] + y, box[5] + z


@inlined
def stretched(box: Box, x: float, y: float, z: float) -> Box:
    return (
        box[0] + min(x, 0.0),
        box[1] + min(y, 0.0),
        box[2] + min(z, 0.0),
        box[3] + max(x, 0.0),
        box[4] + max(y, 0.0),
        box[5] + max(z, 0.0),
    )


@inlined
def overlap(one: Box, other: Box) -> bool:
    return (
        (one[0] < other[3])
        & (other[0] < one[3])
        & (one[1] < other[4])
        & (other[1] < one[4])
        & (one[2] < other[5])
        & (other[2] < one[5])
    )


@inlined
def _cells_near(box: Box, overhang: float) -> tuple[range, range, range]:
    """The cells whose shapes could reach into a box."""
    return (
        range(floor(box[0] - overhang), floor(box[3] + overhang) + 1),
        range(floor(box[1] - FENCE_EXCESS), floor(box[4] + overhang) + 1),
        range(floor(box[2] - overhang), floor(box[5] + overhang) + 1),
    )


@inlined
def shape_part(terrain: Terrain, index: int, x: int, y: int, z: int) -> Box:
    boxes = terrain.boxes
    low = boxes[index, 0] + x, boxes[index, 1] + y, boxes[index, 2] + z
    return (*low, boxes[index, 3] + x, boxes[index, 4] + y, boxes[index, 5] + z)


@helper
def nearest_overlapping(terrain: Terrain, box: Box, point: Vector) -> tuple[bool, int, int]:
    """Whether any shape overlaps the box, and the column of the one whose cell is nearest."""
    best = (1e300, 0, 0, 0)
    xs, ys, zs = _cells_near(box, terrain.overhang)
    for y in ys:
        for z in zs:
            for x in xs:
                trait = trait_at(terrain, x, y, z)
                for index in range(trait.first_box, trait.first_box + trait.boxes):
                    if overlap(box, shape_part(terrain, index, x, y, z)):
                        dx, dy, dz = x + 0.5 - point[0], y + 0.5 - point[1], z + 0.5 - point[2]
                        distance = dx * dx + dy * dy + dz * dz
                        if distance <= best[0]:  # a tie goes to the larger y, z, x
                            best = (distance, x, y, z)
    return best[0] < 1e300, best[1], best[3]


@helper
def column_below(terrain: Terrain, item: Item, step_x: float, step_z: float) -> tuple[int, int]:
    """The column that carries an item on the ground, which has just taken this step."""
    box = box_at(item.x, item.y, item.z, 0.0)
    sole = (box[0], box[1] - SUPPORT_DEPTH, box[2], box[3], box[1], box[5])
    for _ in range(2):
        found, x, z = nearest_overlapping(terrain, sole, (item.x, item.y, item.z))
        if found:
            return x, z
        sole = shifted(sole, -step_x, 0.0, -step_z)
    return floor(item.x), floor(item.z)


@helper
def clip(terrain: Terrain, box: Box, sweep: Box, axis: int, step: float) -> float:
    """How much of a step along one axis the shapes within the whole move's sweep allow."""
    if step == 0:
        return step
    side, other_side = (axis + 1) % 3, (axis + 2) % 3
    path = stretched(box, step * (axis == 0), step * (axis == 1), step * (axis == 2))
    allowed = step
    xs, ys, zs = _cells_near(path, terrain.overhang)
    for y in ys:
        for z in zs:
            for x in xs:
                trait = trait_at(terrain, x, y, z)
                for index in range(trait.first_box, trait.first_box + trait.boxes):
                    part = shape_part(terrain, index, x, y, z)
                    if not (
                        overlap(sweep, part)
                        and _in_line(box, part, side)
                        and _in_line(box, part, other_side)
                    ):
                        continue
                    if step > 0 and part[axis] - box[axis + 3] >= -EPSILON:
                        allowed = min(allowed, part[axis] - box[axis + 3])
                    elif step < 0 and part[axis + 3] - box[axis] <= EPSILON:
                        allowed = max(allowed, part[axis + 3] - box[axis])
    return allowed


@inlined
def _in_line(box: Box, part: Box, axis: int) -> bool:
    return (part[axis] < box[axis + 3] - EPSILON) & (box[axis] + EPSILON < part[axis + 3])


@helper
def wall_between(terrain: Terrain, one: Vector, other: Vector) -> bool:
    """Whether a shape cuts the segment between the centres of the items at two positions."""
    start = (one[0], one[1] + HALF_SIZE, one[2])
    way = (other[0] - start[0], other[1] + HALF_SIZE - start[1], other[2] - start[2])
    hull = stretched(start + start, way[0], way[1], way[2])
    xs, ys, zs = _cells_near(hull, terrain.overhang)
    for y in ys:
        for z in zs:
            for x in xs:
                trait = trait_at(terrain, x, y, z)
                for index in range(trait.first_box, trait.first_box + trait.boxes):
                    if _cuts(shape_part(terrain, index, x, y, z), start, way):
                        return True
    return False


@helper
def _cuts(part: Box, start: Vector, way: Vector) -> bool:
    enters, leaves = 0.0, 1.0
    for axis in range(3):
        low, high = part[axis] - start[axis], part[axis + 3] - start[axis]
        if way[axis] != 0:
            enters = max(enters, min(low / way[axis], high / way[axis]))
            leaves = min(leaves, max(low / way[axis], high / way[axis]))
        elif not low <= 0 < high:  # half open, so that the seam between two blocks is closed
            return False
    return enters < leaves
