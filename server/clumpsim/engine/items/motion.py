"""The motion pass: each awake item's own tick, and the marks that tell later passes of it."""

from functools import partial
from math import floor

from clumpsim.core.geometry import Vector
from clumpsim.engine.blocks.behaviours.pistons.moving_area import may_be_near
from clumpsim.engine.blocks.behaviours.pistons.moving_shapes import first_moving_part
from clumpsim.engine.blocks.chunk_table import home_row
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.clock import NEVER, Clock
from clumpsim.engine.items.physics.collision import GRAVITY
from clumpsim.engine.items.physics.fast_path import (
    MARGIN,
    NOT_APPLICABLE,
    fast_step,
    step_on_even_floor,
)
from clumpsim.engine.items.physics.full_step import full_step
from clumpsim.engine.items.physics.shapes import box_at, stretched
from clumpsim.engine.items.physics.timers import count_down_delay, grow_older
from clumpsim.engine.items.records import (
    CHANGED_CELL,
    CLOCK_PERIOD,
    FAR_FROM_PLAYERS,
    IN_HOPPER,
    MERGEABLE,
    AwakeItems,
    Item,
)
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.merging.grid import (
    cell_at,
    cell_hash,
    cells_in_reach,
    lifted,
    pack_query,
    rough,
    tiled_key,
)
from clumpsim.engine.merging.policy import FULL, own_obstacles
from clumpsim.engine.params import Params
from clumpsim.engine.system import System
from clumpsim.engine.threads import Threads
from clumpsim.jit import Kernel, callback, inlined, kernel, prefetch

PREFETCH_ROWS = 8


class Motion(System):
    clock: Clock
    params: Params
    kinds: Kinds
    terrain: Terrain
    awake: AwakeItems
    threads: Threads

    phase = "motion"

    def __init__(
        self,
        clock: Clock,
        params: Params,
        kinds: Kinds,
        terrain: Terrain,
        awake: AwakeItems,
        threads: Threads,
    ) -> None:
        self.clock, self.params, self.kinds = clock, params, kinds
        self.terrain, self.awake, self.threads = terrain, awake, threads

    def kernel(self) -> Kernel[..., int]:
        return move_items

    @callback
    def move_in_parallel(self, start: int, end: int) -> int:
        return self.threads.share(partial(move_rows, self), start, end)


@kernel("items")
def move_items(motion: Motion, now: int) -> int:
    awake = motion.awake
    awake.moved, awake.moved_at, awake.all_marks = 0, now, 0
    awake.players_x, awake.players_z = awake.next_players_x, awake.next_players_z
    awake.players_reach = awake.next_players_reach
    if awake.count == 0:
        return NEVER
    move_new_rows(motion)
    return now + 1


@kernel("items")
def move_new_rows(motion: Motion) -> None:
    """Give their tick to the rows that have not had it, such as sleepers that a pass woke."""
    awake = motion.awake
    start, end = awake.moved, awake.count
    awake.moved = end
    motion.clock.work += end - start
    if end - start >= motion.threads.rows_min:
        awake.all_marks |= motion.move_in_parallel(start, end)
    else:
        awake.all_marks |= move_rows(motion, start, end)


@kernel("items", fixed=True)
def move_rows(motion: Motion, start: int, end: int) -> int:
    """Returns the union of their marks."""
    terrain, params, awake, all_marks = motion.terrain, motion.params, motion.awake, 0
    players_x, players_z, players_reach = awake.players_x, awake.players_z, awake.players_reach
    blocks_move = terrain.block_entities.moving.count > 0
    for row in range(start, end):
        item, later = awake.items[row], awake.items[min(row + PREFETCH_ROWS, end - 1)]
        home = home_row(terrain.chunks, floor(later.x) >> 4, floor(later.z) >> 4)
        prefetch(terrain.chunks, home, 0)
        prefetch(terrain.chunks, home, 40)
        x, y, z = item.x, item.y, item.z
        item.clock = item.clock + 1 if item.clock < CLOCK_PERIOD - 1 else 0
        crowded = blocks_move and _may_meet_moving_block(terrain, item)
        marks = NOT_APPLICABLE if crowded else step_on_even_floor(terrain, item)
        if marks == NOT_APPLICABLE:
            marks = step_elsewhere(motion, item)
        obstacles = own_obstacles(params, motion.kinds, item)
        if marks & IN_HOPPER:  # which may yet make room in a full clump
            obstacles &= ~FULL
        awake.before[row, 0], awake.before[row, 1], awake.before[row, 2] = x, y, z
        if not obstacles:
            marks |= MERGEABLE
            prepare_search(params, awake, row, (x, y, z))
        if not params.every_tick and (
            floor(x) != floor(item.x) or floor(y) != floor(item.y) or floor(z) != floor(item.z)
        ):
            marks |= CHANGED_CELL
        if max(abs(item.x - players_x), abs(item.z - players_z)) > players_reach:
            marks |= FAR_FROM_PLAYERS
        marks |= count_down_delay(item) | grow_older(params, motion.kinds, item)
        awake.marks[row] = marks
        awake.has_partner[row] = False
        all_marks |= marks
    return all_marks


@inlined
def _may_meet_moving_block(terrain: Terrain, item: Item) -> bool:
    """In a step on an even floor, which stays within a block of where it starts."""
    x, z = floor(item.x), floor(item.z)
    return may_be_near(terrain.block_entities.moving, x - 1, z - 1, x + 1, z + 1)


@kernel("items", fixed=True)
def step_elsewhere(motion: Motion, item: Item) -> int:
    """It is a kernel of its own so that the loop around the commonest case stays small."""
    sweep = stretched(box_at(item.x, item.y, item.z, -MARGIN), item.vx, item.vy - GRAVITY, item.vz)
    meets_moving_block = first_moving_part(motion.terrain, sweep)[0] != 0
    marks = NOT_APPLICABLE if meets_moving_block else fast_step(motion.terrain, item)
    if marks != NOT_APPLICABLE:
        return marks
    ignored = motion.kinds.table[item.kind].ignored
    return full_step(motion.terrain, motion.params, item, ignored, motion.clock.now)


@inlined
def prepare_search(params: Params, awake: AwakeItems, row: int, before: Vector) -> None:
    """Note its bucket and where it will look, so that the broad phase need not read the item."""
    item, outline = awake.items[row], awake.outlines[row]
    kind, now = item.kind, lifted((item.x, item.y, item.z), awake.grid_lift)
    before = lifted(before, awake.grid_lift)
    x, y, z = cell_at(params, *now)
    awake.chain[row] = tiled_key(awake.shares, x, z, cell_hash(kind, x, y, z))
    awake.queries[row] = pack_query(kind, *cells_in_reach(params, before, now))
    step = max(abs(now[0] - before[0]), abs(now[2] - before[2]))
    outline.x, outline.z, outline.kind = rough(now[0]), rough(now[2]), kind
    outline.reach = rough(params.reach + step) + 1
