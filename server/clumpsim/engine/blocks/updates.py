"""The write path: how a block changes, and how its neighbours hear of it.

Outside any update, an update runs at once, with all its consequences. Inside one, writes are
immediate, but new updates wait until the block has finished reacting. They then run in the order
sent, depth first, ahead of all that were already waiting. It needs no recursion.
"""

from clumpsim.core.geometry import DOWN, EAST, NORTH, SOUTH, STEPS, UP, WEST, Cell
from clumpsim.engine.block_entities.waking import wake_after_write
from clumpsim.engine.blocks.terrain import state_at, store_state
from clumpsim.engine.blocks.update_stack import ALL_FACES, ITSELF
from clumpsim.engine.items.store import wake_box
from clumpsim.engine.journal import note_changed_block
from clumpsim.engine.level import Level
from clumpsim.jit import call_kernel_at, helper, inlined, kernel

# How much of the write path runs. Each includes all that the ones before it do.
STRICT = 0  # only the cell changes
SILENT = 1  # the new block is told that it was placed
SOFT = 2  # the neighbours get shape updates
FULL = 3  # the old block is told that it was removed, and the neighbours get neighbour updates

UPDATE_ORDER = (WEST, EAST, DOWN, UP, NORTH, SOUTH)
SHAPE_ORDER = (WEST, EAST, NORTH, SOUTH, DOWN, UP)
SHAPE_REACH = 1.0  # a block's shape touches items this far outside its cell


@kernel("blocks")
def set_block(level: Level, x: int, y: int, z: int, state: int, mode: int) -> bool:
    """Whether the cell changed. It cannot where the world ends or is full."""
    old = state_at(level.terrain, x, y, z)
    if old == state or not store_state(level.terrain, x, y, z, state):
        return False
    note_changed_block(level.ledger.journal, x, y, z)
    if level.items.asleep.count:
        wake_items_near(level, (x, y, z), (x, y, z))
    if level.block_entities.count or level.terrain.traits[state].block_entity:
        wake_after_write(level, (x, y, z), old, state)
    if mode != STRICT:
        announce_change(level, x, y, z, old, mode)
    return True


@kernel("blocks")
def wake_items_near(level: Level, low: Cell, high: Cell) -> None:
    side = up = SHAPE_REACH
    if not level.params.through_walls:  # it may have been the wall between two sleepers
        side, up = side + level.params.reach, up + level.params.reach_y
    least = low[0] - side, low[1] - up, low[2] - side
    wake_box(level.items, (*least, high[0] + 1 + side, high[1] + 1 + up, high[2] + 1 + side))


@kernel("blocks")
def announce_change(level: Level, x: int, y: int, z: int, old: int, mode: int) -> None:
    """All that follows from storing the state that the cell now has."""
    terrain = level.terrain
    state = state_at(terrain, x, y, z)
    before, after = terrain.traits[old], terrain.traits[state]
    removed = terrain.hooks[before.behaviour].removed
    if removed and mode == FULL and before.block != after.block:
        call_kernel_at(removed, (level, x, y, z, old))
    for behaviour in (after.behaviour, after.fluid_behaviour):
        if terrain.hooks[behaviour].placed:
            call_kernel_at(terrain.hooks[behaviour].placed, (level, x, y, z, old))
    if mode >= SOFT and state_at(terrain, x, y, z) == state:
        if mode == FULL:
            update_around(level, x, y, z, old)
        send_update(level, (x, y, z), state, True, ALL_FACES)


@inlined
def update_around(level: Level, x: int, y: int, z: int, cause: int) -> None:
    """Neighbour updates to the six cells around one."""
    send_update(level, (x, y, z), cause, False, ALL_FACES)


@inlined
def update_cell(level: Level, x: int, y: int, z: int, cause: int) -> None:
    """A neighbour update to this very cell."""
    send_update(level, (x, y, z), cause, False, ITSELF)


@inlined
def hold_updates(level: Level) -> bool:
    """Make updates wait, as inside an update, until `release_updates` gets what this returns."""
    were_held, level.updates.running = level.updates.running, True
    return were_held


@inlined
def release_updates(level: Level, were_held: bool) -> None:
    if not were_held:
        run_updates(level)


@kernel("blocks")
def send_update(level: Level, cell: Cell, state: int, is_shape: bool, faces: int) -> None:
    """To the neighbours beyond some faces, given as bits, or with ITSELF to the cell."""
    stack = level.updates
    if stack.size == len(stack.rows):
        stack.grow()
    update = stack.rows[stack.size]
    update.x, update.y, update.z = cell
    update.state, update.is_shape, update.faces = state, is_shape, faces
    stack.size += 1
    if not stack.running:
        run_updates(level)


@helper
def _reverse(level: Level, first: int) -> None:
    """Put the first of the updates that were just sent on top."""
    rows, last = level.updates.rows, level.updates.size - 1
    while first < last:
        one, other = rows[first], rows[last]
        one.x, other.x, one.y, other.y = other.x, one.x, other.y, one.y
        one.z, other.z, one.state, other.state = other.z, one.z, other.state, one.state
        one.is_shape, other.is_shape = other.is_shape, one.is_shape
        one.faces, other.faces = other.faces, one.faces
        first, last = first + 1, last - 1


@kernel("blocks")
def run_updates(level: Level) -> None:
    stack, terrain = level.updates, level.terrain
    stack.running = True
    _reverse(level, 0)
    while stack.size:
        update = stack.rows[stack.size - 1]
        x, y, z, state, is_shape = update.x, update.y, update.z, update.state, update.is_shape
        face = 0
        if update.faces != ITSELF:
            for face in SHAPE_ORDER if is_shape else UPDATE_ORDER:
                if update.faces >> face & 1:
                    break
            update.faces ^= 1 << face
            x, y, z = x + STEPS[face][0], y + STEPS[face][1], z + STEPS[face][2]
        stack.size -= update.faces == 0
        waiting, trait = stack.size, terrain.traits[state_at(terrain, x, y, z)]
        if trait.behaviour | trait.fluid_behaviour:
            for behaviour in (trait.behaviour, trait.fluid_behaviour):
                hooks = terrain.hooks[behaviour]
                if is_shape and hooks.shape_update:
                    call_kernel_at(hooks.shape_update, (level, x, y, z, face ^ 1, state))
                elif not is_shape and hooks.neighbour_update:
                    call_kernel_at(hooks.neighbour_update, (level, x, y, z, state))
            if stack.size > waiting + 1:
                _reverse(level, waiting)
    stack.running = False
