"""Finding the items around hopper carts, and readying them for the carts' turns.

All items have moved before the first cart's turn, so a cart looks for an item with a higher id
where that was. Sleeping items have an index of their own; the awake ones are hashed here.
"""

from math import floor

from clumpsim.core.geometry import Box, Vector
from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.inventory import NO_FACE, slot_for
from clumpsim.engine.clock import NEVER
from clumpsim.engine.entities.minecarts.index import (
    any_asleep,
    carts_in,
    has_collector_near,
    is_awake,
    wake_cart,
)
from clumpsim.engine.entities.minecarts.store import (
    HEIGHT,
    HOPPER,
    Cart,
    NearbyAwakeItems,
    box_of,
    grown,
)
from clumpsim.engine.items.physics.contacts import SUCTION_HEIGHT
from clumpsim.engine.items.physics.shapes import HALF_SIZE, box_at, overlap
from clumpsim.engine.items.physics.timers import lifetime
from clumpsim.engine.items.queries import sleepers_in
from clumpsim.engine.items.records import AGELESS, Item, position_before
from clumpsim.engine.level import Level
from clumpsim.engine.merging.grid import scramble
from clumpsim.jit import inlined, kernel

ITEM_ROW, NEXT, BUCKET = range(3)  # the columns of `NearbyAwakeItems.entries`
COLUMN_SHIFT = 1
GRAB = 0.25  # how far beside its box a hopper cart takes items
STRIDE = 1.125  # how far a turn can take a cart along an axis, apart from its fall
SIDE, DOWN, UP = GRAB + STRIDE, STRIDE, SUCTION_HEIGHT - HEIGHT + STRIDE


@inlined
def outer_reach(cart: Cart) -> Box:
    """Where it might take items from in its next turn."""
    return grown(box_of(cart), SIDE, DOWN + abs(cart.vy), UP + abs(cart.vy))


@inlined
def columns_of(low: float, high: float) -> range:
    return range(
        floor(low - HALF_SIZE) >> COLUMN_SHIFT, (floor(high + HALF_SIZE) >> COLUMN_SHIFT) + 1
    )


@inlined
def bucket_of(nearby: NearbyAwakeItems, column_x: int, column_z: int) -> int:
    return scramble(0, column_x, 0, column_z) & len(nearby.heads) - 1


@inlined
def has_room_for(level: Level, cart: Cart, item: Item) -> bool:
    return slot_for(level.minecarts.inventories, cart.inventory, NO_FACE, item.kind) != NONE


@inlined
def despawns_now(level: Level, sleeper: int) -> bool:
    asleep = level.items.asleep
    item, slept = asleep.items[sleeper], level.clock.now - asleep.entries[sleeper].since
    last_age = lifetime(level.params, level.ledger.kinds, item)
    return bool(item.age != AGELESS and item.age + slept >= last_age)


@kernel("minecarts", fixed=True)
def forget_items(nearby: NearbyAwakeItems) -> None:
    for entry in range(nearby.count):
        nearby.heads[nearby.entries[entry, BUCKET]] = NONE
    nearby.rows_seen = nearby.count = 0


@kernel("minecarts")
def list_new_items(level: Level) -> None:
    """Those that have appeared or woken since the last call."""
    carts, awake, nearby = level.minecarts, level.items.awake, level.minecarts.nearby
    if carts.collectors and nearby.rows_seen < awake.count:
        if len(nearby.entries) < 2 * awake.count:
            nearby.grow(awake.count)
        list_rows(level)


@kernel("minecarts", fixed=True)
def list_rows(level: Level) -> None:
    carts, awake, nearby = level.minecarts, level.items.awake, level.minecarts.nearby
    for row in range(nearby.rows_seen, awake.count):
        item = awake.items[row]
        if has_collector_near(carts, item.x, item.z):
            enter_item(level, row, (item.x, item.y, item.z))
        if row < awake.moved:
            x, y, z = position_before(awake, row)
            has_moved = (x != item.x) | (y != item.y) | (z != item.z)
            if has_moved and has_collector_near(carts, x, z):
                enter_item(level, row, (x, y, z))
    nearby.rows_seen = awake.count


@kernel("minecarts", fixed=True)
def enter_item(level: Level, row: int, pos: Vector) -> None:
    """It also wakes the hopper carts around that have room for it."""
    carts, nearby, (x, y, z) = level.minecarts, level.minecarts.nearby, pos
    bucket = bucket_of(nearby, floor(x) >> COLUMN_SHIFT, floor(z) >> COLUMN_SHIFT)
    head = nearby.heads[bucket]
    if head == NONE or nearby.entries[head, ITEM_ROW] != row:
        entry = nearby.count
        nearby.entries[entry, ITEM_ROW], nearby.entries[entry, NEXT] = row, head
        nearby.entries[entry, BUCKET], nearby.heads[bucket] = bucket, entry
        nearby.count += 1
    if any_asleep(carts):
        for index in range(carts_in(carts, grown(box_at(x, y, z, 0.0), SIDE, UP, DOWN))):
            cart_row = carts.found[index]
            cart = carts.rows[cart_row]
            sleeps = cart.type == HOPPER and not is_awake(carts, cart_row)
            if sleeps and has_room_for(level, cart, level.items.awake.items[row]):
                wake_cart(carts, cart_row)


@kernel("minecarts", fixed=True)
def first_item_in(level: Level, row: int, box: Box) -> int:
    """The lowest id in a box that fits into a cart, as an awake item's row or ~ a sleeper's.

    NEVER if there is none.
    """
    awake, asleep, nearby = level.items.awake, level.items.asleep, level.minecarts.nearby
    cart, lowest, found = level.minecarts.rows[row], NEVER, NEVER
    for column_x in columns_of(box[0], box[3]) if nearby.count else range(0):
        for column_z in columns_of(box[2], box[5]):
            entry = nearby.heads[bucket_of(nearby, column_x, column_z)]
            while entry != NONE:
                item_row, entry = nearby.entries[entry, ITEM_ROW], nearby.entries[entry, NEXT]
                item = awake.items[item_row]
                x, y, z = item.x, item.y, item.z
                if item.id > cart.id and item_row < awake.moved:  # its turn is yet to come
                    x, y, z = position_before(awake, item_row)
                wanted = (item.count > 0) & (item.id < lowest) & overlap(box, box_at(x, y, z, 0.0))
                if wanted and has_room_for(level, cart, item):
                    lowest, found = item.id, item_row
    for index in range(sleepers_in(asleep, box) if asleep.count else 0):
        sleeper = asleep.found[index]
        item = asleep.items[sleeper]
        is_gone = item.id < cart.id and despawns_now(level, sleeper)
        if item.id < lowest and not is_gone and has_room_for(level, cart, item):
            lowest, found = item.id, ~sleeper
    return found
