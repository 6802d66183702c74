"""Before the items look for partners: readying those that a cart may affect in this tick.

A cart that takes part of a clump may let it merge in the same tick, and one that arrives at a
hopper may let an item inside that give it a turn. The passes of the items must know beforehand.
"""

from math import ceil, floor

from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.inventory import is_full
from clumpsim.engine.block_entities.store import block_entity_at, stay_awake
from clumpsim.engine.blocks.terrain import chunk_row, trait_in
from clumpsim.engine.clock import NEVER
from clumpsim.engine.entities.minecarts.index import carts_in, next_awake
from clumpsim.engine.entities.minecarts.lifecycle import close_gaps
from clumpsim.engine.entities.minecarts.nearby_items import (
    ITEM_ROW,
    NEXT,
    STRIDE,
    bucket_of,
    columns_of,
    despawns_now,
    forget_items,
    has_room_for,
    list_new_items,
    outer_reach,
)
from clumpsim.engine.entities.minecarts.store import CHEST, HOPPER, box_of, grown
from clumpsim.engine.items.motion import Motion, move_new_rows, prepare_search
from clumpsim.engine.items.physics.shapes import box_at, overlap
from clumpsim.engine.items.queries import sleepers_in
from clumpsim.engine.items.records import IN_HOPPER, MERGEABLE, Item, position_before
from clumpsim.engine.items.sleep import wake
from clumpsim.engine.level import Level
from clumpsim.engine.merging.policy import FULL, cap_of, own_obstacles
from clumpsim.engine.system import System
from clumpsim.jit import Kernel, inlined, kernel

SPARE_ROWS = 64
HOPPER_DISTANCE = 1 + STRIDE  # from a cart's box to a hopper that it may reach in its turn


class PreparingForMinecarts(System):
    level: Level
    motion: Motion  # a sleeper that is woken here still needs its tick

    phase = "search"

    def __init__(self, level: Level, motion: Motion) -> None:
        self.level, self.motion = level, motion

    def kernel(self) -> Kernel[..., int]:
        return prepare_if_any_cart


@kernel("items")
def prepare_if_any_cart(system: PreparingForMinecarts, now: int) -> int:
    if system.level.minecarts.count:
        prepare(system)
    return NEVER


@kernel("minecarts")
def prepare(system: PreparingForMinecarts) -> None:
    level, carts, awake = system.level, system.level.minecarts, system.level.items.awake
    if carts.rows_used > 2 * carts.count + SPARE_ROWS:
        close_gaps(carts)
    carts.next_row = 0
    forget_items(carts.nearby)
    list_new_items(level)
    if not carts.awake_count:
        return
    if level.items.asleep.count and carts.containers:
        visit_awake_carts(level, True)
        if awake.moved < awake.count:
            move_new_rows(system.motion)
            list_new_items(level)
    if carts.nearby.count:
        visit_awake_carts(level, False)
    if awake.count:
        awake.all_marks |= IN_HOPPER  # which keeps the serial pass on one thread, in order of id


@kernel("minecarts", fixed=True)
def visit_awake_carts(level: Level, for_sleepers: bool) -> None:
    """First it wakes sleepers; in a second call it flags awake items."""
    carts = level.minecarts
    stamp = 2 * level.clock.now + for_sleepers
    row = next_awake(carts, 0, carts.rows_used)
    while row < carts.rows_used:
        cart = carts.rows[row]
        if for_sleepers and cart.type >= CHEST and level.block_entities.count:
            wake_hoppers_near(level, row)
        if cart.type == HOPPER and (not for_sleepers or _may_any_sleeper_matter(level)):
            if not is_full(carts.inventories, cart.inventory):
                ready_items(level, row, for_sleepers, False)
            for index in range(carts_in(carts, outer_reach(cart))):
                above = carts.rows[carts.found[index]]  # a pull can make room in it
                if above.type == HOPPER and above.y > cart.y and above.prepared_at != stamp:
                    above.prepared_at = stamp
                    ready_items(level, carts.found[index], for_sleepers, True)
        row = next_awake(carts, row + 1, carts.rows_used)


@kernel("minecarts", fixed=True)
def wake_hoppers_near(level: Level, row: int) -> None:
    """`WakingItemsInHoppers` then wakes the sleepers in them."""
    terrain, entities, cart = level.terrain, level.block_entities, level.minecarts.rows[row]
    box = grown(box_of(cart), HOPPER_DISTANCE, HOPPER_DISTANCE, HOPPER_DISTANCE)
    for x in range(floor(box[0]), ceil(box[3])):
        for z in range(floor(box[2]), ceil(box[5])):
            chunk = chunk_row(terrain.chunks, x, z)
            for y in range(floor(box[1]), ceil(box[4])):
                if trait_in(terrain, chunk, x, y, z).hopper:
                    stay_awake(entities, block_entity_at(entities, x, y, z), 1)


@inlined
def _may_any_sleeper_matter(level: Level) -> bool:
    """Under the mod most sleepers can merge as they are, and the broad phase knows of those."""
    asleep = level.items.asleep
    all_can_merge = level.params.pairs_any_counts and asleep.mergeable == asleep.count
    return not all_can_merge or asleep.next_despawn <= level.clock.now


@inlined
def _may_gain_partners(level: Level, item: Item) -> bool:
    """If a part of it were taken."""
    is_full_clump = item.count >= cap_of(level.params, level.ledger.kinds, item)
    return bool(item.count > 1 and (is_full_clump or not level.params.pairs_any_counts))


@kernel("minecarts", fixed=True)
def ready_items(level: Level, row: int, for_sleepers: bool, fitting_or_not: bool) -> None:
    awake, asleep, nearby = level.items.awake, level.items.asleep, level.minecarts.nearby
    cart = level.minecarts.rows[row]
    box = outer_reach(cart)
    if for_sleepers:
        for index in range(sleepers_in(asleep, box)):
            sleeper = asleep.found[index]
            item = asleep.items[sleeper]
            matters = _may_gain_partners(level, item) or despawns_now(level, sleeper)
            if matters and (fitting_or_not or has_room_for(level, cart, item)):
                wake(awake, asleep, sleeper, level.clock.now - 1)
        return
    for column_x in columns_of(box[0], box[3]):
        for column_z in columns_of(box[2], box[5]):
            entry = nearby.heads[bucket_of(nearby, column_x, column_z)]
            while entry != NONE:
                item_row, entry = nearby.entries[entry, ITEM_ROW], nearby.entries[entry, NEXT]
                item = awake.items[item_row]
                if awake.marks[item_row] & IN_HOPPER or not _may_gain_partners(level, item):
                    continue
                x, y, z = position_before(awake, item_row)
                if item.id < cart.id:
                    x, y, z = item.x, item.y, item.z
                in_reach = overlap(box, box_at(x, y, z, 0.0))
                if in_reach and (fitting_or_not or has_room_for(level, cart, item)):
                    flag_item(level, item_row)


@kernel("minecarts", fixed=True)
def flag_item(level: Level, row: int) -> None:
    """The broad phase allows for any fall in the count of an item that is in a hopper."""
    awake, nearby = level.items.awake, level.minecarts.nearby
    nearby.flagged[nearby.flagged_count] = row
    nearby.flagged_count += 1
    awake.marks[row] |= IN_HOPPER
    if own_obstacles(level.params, level.ledger.kinds, awake.items[row]) & ~FULL == 0:
        awake.marks[row] |= MERGEABLE
        awake.all_marks |= MERGEABLE
        prepare_search(level.params, awake, row, position_before(awake, row))


@inlined
def unflag_items(level: Level) -> None:
    """After the broad phase, and before the first turn."""
    awake, nearby = level.items.awake, level.minecarts.nearby
    for index in range(nearby.flagged_count):
        awake.marks[nearby.flagged[index]] &= ~IN_HOPPER
    nearby.flagged_count = 0


@kernel("minecarts", fixed=True)
def must_stay_ready(level: Level, row: int) -> bool:
    """Whether items around an idle hopper cart would need readying if it were pushed."""
    asleep, cart = level.items.asleep, level.minecarts.rows[row]
    for index in range(sleepers_in(asleep, outer_reach(cart))):
        item = asleep.items[asleep.found[index]]
        if _may_gain_partners(level, item) and has_room_for(level, cart, item):
            return True
    return False
