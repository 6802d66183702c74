"""How fluids push an item."""

from tests.reference.arithmetic import ZERO, length_squared, normalised, plus, single, times
from tests.reference.geometry import CLOCKWISE, DOWN, UP, X, Y, Z, opposite


def push(terrain, item):
    """Returns the depth of each fluid that the item touches."""
    box = item.box.shrunk(0.001)
    depths, sums = {}, {"water": ZERO, "lava": ZERO}
    for cell in box.cells():
        block = terrain[cell]
        if block.fluid is None:
            continue
        if (height := surface(terrain, cell)) >= box.low[Y]:
            depth = max(depths.get(block.fluid, 0.0), height - item.position[Y])
            depths[block.fluid] = depth
            weighted = times(_flow(terrain, cell), depth if depth < 0.4 else 1.0)
            sums[block.fluid] = plus(sums[block.fluid], weighted)
    if "water" in depths:
        item.fall_distance = 0.0
    for fluid, total in sums.items():
        if length_squared(total) >= single(1e-5):
            impulse = times(normalised(total), _strength(terrain, fluid, item.velocity))
            item.velocity = list(plus(item.velocity, impulse))
    return depths


def surface(terrain, cell):
    covered = terrain[plus(cell, UP)].fluid == terrain[cell].fluid
    return cell[Y] + (1.0 if covered else terrain[cell].own_height)


def _strength(terrain, fluid, velocity):
    if fluid == "water":
        return 0.014
    if terrain.is_nether:
        return 0.007
    slow = abs(velocity[X]) < 0.003 and abs(velocity[Z]) < 0.003
    return 0.0045 if slow else 0.0023333333333333335


def _flow(terrain, cell):
    block, total = terrain[cell], ZERO
    for direction in CLOCKWISE:
        total = plus(total, times(direction, _weight(terrain, block, plus(cell, direction))))
    if block.falling and any(_walled(terrain, cell, direction) for direction in CLOCKWISE):
        total = plus(normalised(total), (0.0, -6.0, 0.0))
    return normalised(total)


def _weight(terrain, block, neighbour):
    beside, lower = terrain[neighbour], terrain[plus(neighbour, DOWN)]
    if beside.fluid == block.fluid:
        return single(block.own_height - beside.own_height)
    if beside.fluid is None and not beside.blocks_motion and lower.fluid == block.fluid:
        return single(block.own_height - single(lower.own_height - single(0.8888889)))
    return 0.0


def _walled(terrain, cell, direction):
    beside = plus(cell, direction)
    return any(
        wall.name not in ("ice", "frosted_ice")
        and wall.fluid != terrain[cell].fluid
        and wall.has_full_face(opposite(direction))
        for wall in (terrain[beside], terrain[plus(beside, UP)])
    )
