"""How a hopper cart collects: from the container above it, or else from the ground."""

from math import floor

from clumpsim.core.geometry import DOWN, Box
from clumpsim.engine.arrays import NONE
from clumpsim.engine.block_entities.hopper import WORKED, take_into
from clumpsim.engine.block_entities.inventory import is_full
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.block_entities.transfer import transfer_one
from clumpsim.engine.clock import NEVER
from clumpsim.engine.entities.minecarts.contents import as_container, choose_cart
from clumpsim.engine.entities.minecarts.index import wake_cart
from clumpsim.engine.entities.minecarts.nearby_items import GRAB, first_item_in, list_new_items
from clumpsim.engine.entities.minecarts.neighbours import wake_neighbours
from clumpsim.engine.entities.minecarts.store import PULL_HEIGHT, box_of, grown
from clumpsim.engine.entities.minecarts.transfers import pull_from_cart
from clumpsim.engine.items.physics.contacts import BOWL_HEIGHT, SUCTION_HEIGHT
from clumpsim.engine.items.physics.timers import lifetime
from clumpsim.engine.items.records import GONE, RESTING
from clumpsim.engine.items.sleep import wake
from clumpsim.engine.journal import DESPAWNED
from clumpsim.engine.ledger import remove
from clumpsim.engine.level import Level
from clumpsim.engine.merging.index import MergeIndex, reweigh, weight_of
from clumpsim.jit import kernel


@kernel("minecarts")
def collect(level: Level, index: MergeIndex, row: int) -> None:
    carts, entities = level.minecarts, level.block_entities
    cart = carts.rows[row]
    x, y, z, own_box = cart.x, cart.y, cart.z, box_of(cart)
    above = NONE
    if entities.count:
        above = block_entity_at(entities, floor(x), floor(y + PULL_HEIGHT), floor(z))
    if above != NONE and entities.traits[entities.rows[above].state].slots:
        if entities.rows[above].never_fills:
            level.note_cart_stand(floor(x), floor(y + PULL_HEIGHT) - 1, floor(z))
        worked = transfer_one(level, above, as_container(row), DOWN, True)
    else:
        cube = (x - 0.5, y + PULL_HEIGHT - 0.5, z - 0.5, x + 0.5, y + PULL_HEIGHT + 0.5, z + 0.5)
        other, by_chance = choose_cart(level, cube, True)
        if by_chance:
            wake_cart(carts, row)
        if other != NONE:
            worked = pull_from_cart(level, other, as_container(row))
        else:
            column = (x - 0.5, y + BOWL_HEIGHT, z - 0.5, x + 0.5, y + SUCTION_HEIGHT, z + 0.5)
            worked = take_items(level, index, row, column)
    if not worked:
        take_items(level, index, row, grown(own_box, GRAB, 0.0, 0.0))


@kernel("minecarts")
def take_items(level: Level, index: MergeIndex, row: int, box: Box) -> bool:
    """In order of id, up to the first that counts as working. Returns whether one did."""
    carts, awake, asleep = level.minecarts, level.items.awake, level.items.asleep
    handle, kinds = carts.rows[row].inventory, level.ledger.kinds
    while not is_full(carts.inventories, handle):
        list_new_items(level)
        item_row = first_item_in(level, row, box)
        if item_row == NEVER:
            break
        was_asleep = item_row < 0
        if was_asleep:
            item_row = wake(awake, asleep, ~item_row, level.clock.now)
        result, item = take_into(level, handle, item_row), awake.items[item_row]
        if was_asleep and item.count and item.age >= lifetime(level.params, kinds, item):
            remove(level.ledger, item, DESPAWNED)
        # With another count it may have new partners, so it stays awake for a tick.
        awake.marks[item_row] = awake.marks[item_row] & ~RESTING if item.count else GONE
        awake.all_marks |= GONE
        if item_row < len(index.weights):
            reweigh(index, item_row, weight_of(level.params, kinds, item))
        wake_neighbours(level, row)
        if result == WORKED:
            return True
    return False
