"""What a moving block does to the items around it: shoves, slime's launch and honey's ride."""

from clumpsim.core.geometry import DOWN, STEPS, UP, Box, Cell
from clumpsim.engine.arrays import sort_keys
from clumpsim.engine.blocks.behaviours.pistons.moving_data import CARRIED, HALF_STEPS
from clumpsim.engine.blocks.behaviours.pistons.moving_shapes import (
    HALF_STEP,
    is_base,
    motion_of,
    placed_part,
    setback_of,
    sliding_state,
)
from clumpsim.engine.blocks.behaviours.pistons.shove import AXES, along, shove
from clumpsim.engine.entities.player.records import body_box
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.items.physics.shapes import (
    SUPPORT_DEPTH,
    box_at,
    column_below,
    overlap,
    stretched,
)
from clumpsim.engine.items.records import (
    FAR_FROM_PLAYERS,
    ON_GROUND,
    RESTING,
    ROW_BITS,
    ROW_MASK,
    Item,
)
from clumpsim.engine.items.store import wake_box
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import state_of
from clumpsim.jit import helper, inlined, kernel

SLIME_BLOCK, HONEY_BLOCK = state_of("slime_block"), state_of("honey_block")
CLEARANCE = 0.01
HONEY_TOP, RIDER_TOP = 15 / 16, 1.500001
INFLUENCE = 2.0  # beyond its cell, no item is shoved by a moving block or rests on it
PLAYER_IN_THE_WAY = gap_number("a moving block met a player, who is neither pushed nor carried")


@helper
def _influence(level: Level, low: Cell, high: Cell) -> Box:
    side = up = INFLUENCE
    if not level.params.through_walls:  # a moving block may be the wall between two sleepers
        side, up = side + level.params.reach, up + level.params.reach_y
    least = low[0] - side, low[1] - up, low[2] - side
    return (*least, high[0] + 1 + side, high[1] + 1 + up, high[2] + 1 + side)


@inlined
def _box_of(item: Item) -> Box:
    return box_at(item.x, item.y, item.z, 0.0)


@kernel("shoves")
def rouse_items(level: Level, cell: Cell) -> None:
    """In each turn of a moving block: list the items around it, and let none of them sleep."""
    awake, nearby, area = level.items.awake, level.nearby, level.block_entities.moving
    around = _influence(level, cell, cell)
    if level.items.asleep.count:
        wake_box(level.items, around)
    if nearby.tick != level.clock.now:
        nearby.tick, nearby.rows_seen, nearby.count = level.clock.now, 0, 0
    if len(nearby.keys) < awake.count:
        nearby.grow(awake.count)
    low, high = (area.low[0], area.low[1], area.low[2]), (area.high[0], area.high[1], area.high[2])
    around_all, listed = _influence(level, low, high), nearby.count
    for row in range(nearby.rows_seen, awake.count):
        if overlap(around_all, _box_of(awake.items[row])):
            nearby.keys[nearby.count] = awake.items[row].id << ROW_BITS | row
            nearby.shoved[row, 0] = nearby.shoved[row, 1] = nearby.shoved[row, 2] = 0.0
            nearby.count += 1
    nearby.rows_seen = awake.count
    if nearby.count > listed:
        sort_keys(nearby.keys, nearby.count)
    for index in range(nearby.count):
        row = nearby.keys[index] & ROW_MASK
        if overlap(around, _box_of(awake.items[row])):
            awake.marks[row] &= ~(RESTING | FAR_FROM_PLAYERS)
    level.clock.work += nearby.count // 8


@kernel("shoves")
def take_half_step(level: Level, block_row: int) -> None:
    """Call it after `rouse_items`, and before the block's progress rises."""
    terrain, block = level.terrain, level.block_entities.rows[block_row]
    cell = (int(block.x), int(block.y), int(block.z))
    carried, base = block.data[CARRIED], is_base(block)
    motion, offset = motion_of(terrain, block), setback_of(terrain, block)
    shape = terrain.traits[sliding_state(terrain, block, base and block.data[HALF_STEPS] > 0)]
    first, end = shape.first_box, shape.first_box + shape.boxes
    if first == end:
        return
    bounds = placed_part(terrain, first, offset, cell)
    for index in range(first + 1, end):
        bounds = _around_both(bounds, placed_part(terrain, index, offset, cell))
    step_x, step_y, step_z = along(motion, HALF_STEP)
    swept = stretched(bounds, step_x, step_y, step_z)
    note_players(level, swept, cell)
    for number in range(level.nearby.count):
        row = level.nearby.keys[number] & ROW_MASK
        item = level.items.awake.items[row]
        box = _box_of(item)
        if not (item.count and overlap(swept, box)):
            continue
        if carried == SLIME_BLOCK:
            _launch(item, motion)
        distance = 0.0
        for index in range(first, end):
            slab = _slab_before(placed_part(terrain, index, offset, cell), motion)
            if overlap(slab, box):
                distance = max(distance, _way_out(box, slab, motion))
        if distance > 0:
            shove(level, row, motion, min(distance, HALF_STEP) + CLEARANCE, motion)
            if base:
                shove_out_of_base(level, row, cell, motion)
    if carried == HONEY_BLOCK and motion != DOWN and motion != UP:
        carry_riders(level, cell, bounds, motion)


@inlined
def _around_both(one: Box, other: Box) -> Box:
    low = min(one[0], other[0]), min(one[1], other[1]), min(one[2], other[2])
    return (*low, max(one[3], other[3]), max(one[4], other[4]), max(one[5], other[5]))


@inlined
def _launch(item: Item, motion: int) -> None:
    east, up, south = STEPS[motion]
    item.vx, item.vy = east if east else item.vx, up if up else item.vy
    item.vz = south if south else item.vz


@helper
def _slab_before(part: Box, face: int) -> Box:
    """What one face of a box sweeps in a half step."""
    x, y, z = along(face, HALF_STEP)
    low = part[3 * (x > 0)], part[1 + 3 * (y > 0)], part[2 + 3 * (z > 0)]
    high = part[3 * (x >= 0)], part[1 + 3 * (y >= 0)], part[2 + 3 * (z >= 0)]
    return stretched(low + high, x, y, z)


@helper
def _way_out(box: Box, obstacle: Box, face: int) -> float:
    """How far a box must move towards a face to be beyond an obstacle."""
    axis = AXES[face]
    if STEPS[face][axis] > 0:
        return obstacle[axis + 3] - box[axis]
    return box[axis + 3] - obstacle[axis]


@kernel("shoves")
def shove_out_of_base(level: Level, row: int, cell: Cell, motion: int) -> None:
    """An item that a head has drawn into its base leaves by the front."""
    item, (x, y, z), front, axis = level.items.awake.items[row], cell, motion ^ 1, AXES[motion]
    box, base = _box_of(item), (x + 0.0, y + 0.0, z + 0.0, x + 1.0, y + 1.0, z + 1.0)
    behind = box[axis + 3] - base[axis + 3] if STEPS[motion][axis] > 0 else base[axis] - box[axis]
    if item.count and overlap(box, base) and behind < CLEARANCE:
        distance = min(_way_out(box, base, front) + CLEARANCE, HALF_STEP) + CLEARANCE
        shove(level, row, front, distance, motion)


@kernel("shoves")
def carry_riders(level: Level, cell: Cell, honey: Box, motion: int) -> None:
    inset, y = 1 - HONEY_TOP, cell[1]
    west, north = honey[0] - inset, honey[2] - inset
    east, south = honey[3] + inset, honey[5] + inset
    column = (west, y + HONEY_TOP, north, east, y + RIDER_TOP, south)
    for number in range(level.nearby.count):
        row = level.nearby.keys[number] & ROW_MASK
        item = level.items.awake.items[row]
        box = _box_of(item)
        if not (item.count and item.flags & ON_GROUND and overlap(column, box)):
            continue
        rides = west <= item.x <= east and north <= item.z <= south
        if not rides and overlap(stretched(box, 0.0, -SUPPORT_DEPTH, 0.0), honey):
            rides = column_below(level.terrain, item, 0.0, 0.0) == (cell[0], cell[2])
        if rides:
            shove(level, row, motion, HALF_STEP, motion)


@kernel("shoves")
def note_players(level: Level, swept: Box, cell: Cell) -> None:
    for row in level.bodies.order:
        body = level.bodies.rows[row]
        feet_included = stretched(body_box(body.x, body.y, body.z, 0.0, 0.0), 0.0, -CLEARANCE, 0.0)
        if overlap(swept, feet_included):
            level.gaps.note(PLAYER_IN_THE_WAY, cell[0], cell[1], cell[2])
