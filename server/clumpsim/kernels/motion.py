"""The parallel pass: each awake item's own tick, which no other item can influence."""

from math import floor

import numpy as np

from clumpsim.gamedata.traits import BED, SLIME
from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.contacts import DISTURBED, TOUCHED_COBWEB, hurt, over_hopper, touch_cells
from clumpsim.kernels.currents import DRY, push_by_fluids
from clumpsim.kernels.gliding import ROUGH, glide, survey
from clumpsim.kernels.grid import cap_of, cell_at, may_merge, tiled_key
from clumpsim.kernels.moves import (
    GRAVITY,
    apply_drag,
    blocks_below,
    head_for_open_face,
    move,
    move_through_blocks,
    moves_now,
    touches_edge,
)
from clumpsim.kernels.records import (
    AGELESS,
    AT_EDGE,
    CHANGED_CELL,
    CLOCK_PERIOD,
    DELAY_FELL,
    DOOMED,
    DUE,
    IN_COBWEB,
    IN_HOPPER,
    LISTED,
    MAGNETISED,
    NO_GRAVITY,
    NO_PICKUP,
    ON_GROUND,
    OVER_HOPPER,
    REACHED_EDGE,
    RESTING,
    UNWATCHED,
    Array,
    Awake,
    Record,
    Terrain,
)
from clumpsim.kernels.shapes import EPSILON, box_at, clip, nearest_overlapping, stretched
from clumpsim.limits import VOID_Y

FLOATING_DEPTH = float(np.float32(0.1))
WATER_DRAG, LAVA_DRAG = float(np.float32(0.99)), float(np.float32(0.95))
BUOYANCY, RISING_SPEED = float(np.float32(5e-4)), float(np.float32(0.06))


@kernel
def advance(terrain: Terrain, law: Record, kinds: Array, awake: Awake, start: int, end: int) -> int:
    """Tick these rows. Returns all the marks that they got."""
    all_marks = 0
    for row in range(start, end):
        item = awake.items[row]
        x, y, z = item.x, item.y, item.z
        item.clock = item.clock + 1 if item.clock < CLOCK_PERIOD - 1 else 0
        marks = glide(terrain, item)
        if marks == ROUGH:
            marks = tumble(terrain, law, item, kinds[item.kind].fireproof)
        # A hopper may yet make room in a full clump.
        if marks & IN_HOPPER or item.count < cap_of(law, kinds, item):
            awake.before[row, 0], awake.before[row, 1], awake.before[row, 2] = x, y, z
            if may_merge(law, item):
                marks |= LISTED
                cell = cell_at(law, item.x, item.y, item.z)
                awake.chain[row] = tiled_key(awake.tiles, item.kind, cell[0], cell[1], cell[2])
        if law.vanilla_cadence and (
            floor(x) != floor(item.x) or floor(y) != floor(item.y) or floor(z) != floor(item.z)
        ):
            marks |= CHANGED_CELL
        if max(abs(item.x - law.watched_x), abs(item.z - law.watched_z)) > law.watched_reach:
            marks |= UNWATCHED
        marks |= count_down_delay(item) | grow_older(law, item)
        awake.marks[row] = marks
        awake.has_partner[row] = False
        all_marks |= marks
    return all_marks


@inlined
def count_down_delay(item: Record) -> int:
    if 0 < item.pickup_delay < NO_PICKUP:
        item.pickup_delay -= 1
        return DELAY_FELL
    return 0


@inlined
def grow_older(law: Record, item: Record) -> int:
    if item.age != AGELESS:
        item.age += 1
    return DUE if item.age >= law.despawn_ticks else 0


@helper
def tumble(terrain: Terrain, law: Record, item: Record, fireproof: bool) -> int:
    """An item's physics in any surroundings. Returns its marks."""
    water, lava = push_by_fluids(terrain, item)
    if item.fire > 0:
        if item.fire % 20 == 0 and lava == DRY and not fireproof:
            hurt(item, 1)
        item.fire -= 1
    if item.y < VOID_Y:
        return DOOMED
    _float_or_fall(item, water, lava)

    start = (item.x, item.y, item.z)
    marks, touched = 0, DISTURBED
    shapes_near, effects_near = survey(terrain, item)
    inner = box_at(item.x, item.y, item.z, EPSILON)
    if shapes_near and nearest_overlapping(terrain, inner, start)[0]:
        effects_near = True
        head_for_open_face(terrain, law, item)
        if moves_now(item):
            move_through_blocks(terrain, item)
    else:
        moving, z_first = moves_now(item), abs(item.vx) < abs(item.vz)
        moved, hit_wall, drag = move(terrain, item, shapes_near) if moving else (False, False, 0.0)
        touched = touch_cells(terrain, item, start, z_first, fireproof) if effects_near else 0
        if moving:
            apply_drag(item, drag)
            if item.flags & ON_GROUND and not moved and water == DRY and lava == DRY:
                item.vx = item.vz = 0.0
        if (
            hit_wall
            and not item.flags & REACHED_EDGE
            and touches_edge(terrain, item.x, item.z, 0.001)
        ):
            item.flags |= REACHED_EDGE
            marks |= AT_EDGE
    water, lava = push_by_fluids(terrain, item)

    if item.health <= 0:
        return marks | DOOMED
    if effects_near and over_hopper(terrain, item):
        marks |= OVER_HOPPER
    calm = water == DRY and lava == DRY and item.fire <= 0 and not touched & DISTURBED
    calm &= not item.flags & MAGNETISED
    web_stays = (touched & TOUCHED_COBWEB != 0) == (item.flags & IN_COBWEB != 0)
    if calm and web_stays and (item.x, item.y, item.z) == start and _stays_put(terrain, item):
        marks |= RESTING
    return marks | touched & IN_HOPPER


@inlined
def _float_or_fall(item: Record, water: float, lava: float) -> None:
    if water > FLOATING_DEPTH or lava > FLOATING_DEPTH:
        drag = WATER_DRAG if water > FLOATING_DEPTH else LAVA_DRAG
        item.vx *= drag
        item.vz *= drag
        if item.vy < RISING_SPEED:
            item.vy += BUOYANCY
    elif not item.flags & NO_GRAVITY:
        item.vy -= GRAVITY


@helper
def _stays_put(terrain: Terrain, item: Record) -> bool:
    """Whether every move to come would leave the item where it is, with no speed."""
    if item.vx != 0 or item.vz != 0 or item.vy > 0:
        return False
    if item.flags & NO_GRAVITY:
        return bool(item.vy == 0 and not item.flags & ON_GROUND)
    if not item.flags & ON_GROUND:
        return False
    box = box_at(item.x, item.y, item.z, 0.0)
    gap = clip(terrain, box, stretched(box, 0.0, -GRAVITY, 0.0), 1, -GRAVITY)
    surface = blocks_below(terrain, item, 0.0, 0.0)[0].surface
    return bool(gap * gap <= EPSILON and surface != SLIME and surface != BED)
