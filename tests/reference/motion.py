"""A move: collision, bounce, friction and the escape from inside a block."""

import math

from tests.reference import contacts
from tests.reference.arithmetic import (
    ZERO,
    along,
    draw,
    length_squared,
    minus,
    plus,
    single,
    times,
)
from tests.reference.geometry import EAST, NORTH, SOUTH, UP, WEST, Box, X, Y, Z, axis_of, cell_of

TINY = 1e-7
DRAG = single(0.98)
SLOW_BLOCKS = ("soul_sand", "honey_block")


def travel(world, item, touches_fluid):
    embedded = any(world.terrain.shapes(item.box.shrunk(TINY)))
    if embedded:
        _head_for_space(world, item)
    vx, _, vz = item.velocity
    if item.on_ground and vx * vx + vz * vz <= single(1e-5) and (item.ticks + item.id) % 4:
        if not embedded:
            contacts.act(world, item, item.box, legs=[])
    elif embedded:
        _drift(world.terrain, item)
    else:
        _move(world, item, touches_fluid)


def _head_for_space(world, item):
    cell = cell_of(item.centre)
    inside = minus(item.centre, cell)

    def distance(face):
        axis = axis_of(face)
        return 1 - inside[axis] if face[axis] > 0 else inside[axis]

    faces = (NORTH, SOUTH, WEST, EAST, UP)
    free = [face for face in faces if not world.terrain[plus(cell, face)].full_cube]
    face = min(free, key=distance, default=UP)
    speed = 0.1 + 0.2 * draw(world.seed, item.id, world.now - 1)
    item.velocity = list(times(item.velocity, 0.75))
    item.velocity[axis_of(face)] = face[axis_of(face)] * speed


def _drift(terrain, item):
    """An embedded item passes through everything but the border."""
    step = tuple(item.velocity)
    if terrain[cell_of(plus(item.centre, step))].name == "clumpsim:edge":
        step = along(Y, step[Y])
    item.position = plus(item.position, step)
    _, friction_block = _blocks_below(terrain, item, step)
    _drag(item, friction_block)


def _move(world, item, touches_fluid):
    wanted = tuple(item.velocity)
    if item.in_cobweb:
        wanted = (wanted[X] * 0.25, wanted[Y] * single(0.05), wanted[Z] * 0.25)
        item.velocity, item.in_cobweb = list(ZERO), False

    start = item.box
    order = (Y, Z, X) if abs(wanted[X]) < abs(wanted[Z]) else (Y, X, Z)
    allowed = _clip(world.terrain, start, wanted, order)
    gained = length_squared(allowed)
    dropped = not (gained > TINY or length_squared(wanted) - gained < TINY)
    if not dropped:
        item.position = plus(item.position, allowed)

    item.on_ground = allowed[Y] != wanted[Y] and wanted[Y] < 0
    landing_block, friction_block = _blocks_below(world.terrain, item, allowed)
    for axis in (X, Z):
        if abs(wanted[axis] - allowed[axis]) >= single(1e-5):
            item.velocity[axis] = 0.0
    if allowed[Y] != wanted[Y]:
        item.velocity[Y] = _rebound(item.velocity[Y], landing_block)
    _stick(item, world.terrain[cell_of(item.position)], landing_block, friction_block)

    contacts.act(world, item, start, [] if dropped else [along(a, allowed[a]) for a in order])
    _drag(item, friction_block)
    if item.on_ground and dropped and not touches_fluid:
        item.velocity[X] = item.velocity[Z] = 0.0


def _clip(terrain, box, wanted, order):
    shapes = [shape for _, shape in terrain.shapes(box.stretched(wanted))]
    allowed = list(wanted)
    for axis in order:
        if shapes and abs(wanted[axis]) < TINY:
            allowed[axis] = 0.0
            continue
        across = [other for other in (X, Y, Z) if other != axis]
        for shape in shapes:
            if not shape.overlaps(box.shrunk(TINY), across):
                continue
            if wanted[axis] > 0 and (gap := shape.low[axis] - box.high[axis]) >= -TINY:
                allowed[axis] = min(allowed[axis], gap)
            if wanted[axis] < 0 and (gap := shape.high[axis] - box.low[axis]) <= TINY:
                allowed[axis] = max(allowed[axis], gap)
        box = box.moved(along(axis, allowed[axis]))
    return tuple(allowed)


def _blocks_below(terrain, item, step):
    """The block that may bounce it, and the one that gives the friction."""
    x, _, z = _support(terrain, item, step) or cell_of(item.position)
    heights = (math.floor(item.position[Y] - single(depth)) for depth in (0.2, 0.999999))
    return [terrain[x, y, z] for y in heights]


def _support(terrain, item, step):
    if not item.on_ground:
        return None
    low, high = item.box
    sole = Box((low[X], low[Y] - 1e-6, low[Z]), (high[X], low[Y], high[Z]))

    def preference(cell):
        offset = minus(plus(cell, (0.5, 0.5, 0.5)), item.position)
        return -length_squared(offset), cell[Y], cell[Z], cell[X]

    for region in (sole, sole.moved((-step[X], 0.0, -step[Z]))):
        if cells := [cell for cell, _ in terrain.shapes(region)]:
            return max(cells, key=preference)
    return None


def _rebound(vy, block):
    if vy < 0 and block.name == "slime_block":
        return -vy * 0.8
    if vy < 0 and block.name.endswith("_bed"):
        return -vy * single(0.66) * 0.8
    return 0.0


def _stick(item, own_block, landing_block, friction_block):
    in_water = own_block.name in ("water", "bubble_column")
    if not in_water and (own_block.name in SLOW_BLOCKS or friction_block.name in SLOW_BLOCKS):
        item.slow_sideways(single(0.4))
    if item.on_ground and landing_block.name == "slime_block" and abs(item.velocity[Y]) < 0.1:
        item.slow_sideways(0.4 + 0.2 * abs(item.velocity[Y]))


def _drag(item, friction_block):
    item.slow_sideways(single(friction_block.friction * DRAG) if item.on_ground else DRAG)
    item.velocity[Y] *= DRAG
    if item.on_ground and item.velocity[Y] < 0:
        item.velocity[Y] *= -0.5
