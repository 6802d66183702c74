"""What a hopper does in its turn: push, then pull or take from the ground."""

from clumpsim.gamedata.traits import STEPS
from clumpsim.kernels.books import remove
from clumpsim.kernels.compiling import helper, inlined
from clumpsim.kernels.contacts import CONTACT_MARGIN, cells_along, in_bowl
from clumpsim.kernels.records import (
    COLLECTED,
    NONE,
    Array,
    Books,
    Containers,
    Record,
    Terrain,
    Vector,
)
from clumpsim.kernels.shapes import box_at
from clumpsim.kernels.slots import (
    COOLDOWN,
    container_at,
    is_empty,
    neighbour,
    slot_for,
    stir,
    transfer_one,
)
from clumpsim.kernels.terrain import trait_at

HOPPER_SLOTS = 5


@inlined
def is_ready(traits: Array, containers: Containers, row: int) -> bool:
    return bool(
        row != NONE
        and containers.rows[row].cooldown == 0
        and traits[containers.rows[row].state].enabled
    )


@inlined
def is_full(kinds: Array, hopper: Record) -> bool:
    for slot in range(HOPPER_SLOTS):
        if hopper.counts[slot] == 0 or hopper.counts[slot] < kinds[hopper.kinds[slot]].stack_size:
            return False
    return True


@inlined
def slot_for_item(kinds: Array, hopper: Record, item: Record) -> int:
    kind = kinds[item.kind]
    return slot_for(hopper, HOPPER_SLOTS, kind.untargeted, kind.stack_size)


@helper
def push(terrain: Terrain, books: Books, containers: Containers, row: int, turns_done: int) -> bool:
    hopper = containers.rows[row]
    if is_empty(hopper, HOPPER_SLOTS):
        return False
    facing = terrain.traits[hopper.state].facing
    target = neighbour(containers, row, facing)
    if target != NONE:
        return transfer_one(terrain.traits, books.kinds, containers, row, target, turns_done)
    step = STEPS[facing]
    wool = trait_at(terrain, hopper.x + step[0], hopper.y + step[1], hopper.z + step[2]).wool
    if not wool:
        return False
    for slot in range(HOPPER_SLOTS):
        if hopper.counts[slot]:
            kind = books.kinds[hopper.kinds[slot]]
            kind.counted[wool - 1] += hopper.counts[slot]
            if hopper.counter and hopper.counter != wool:
                kind.counted[hopper.counter - 1] += hopper.counts[slot]
            kind.stored_away += hopper.counts[slot]
            books.tally.counted += hopper.counts[slot]
            hopper.counts[slot] = 0
    stir(terrain.traits, containers, row)
    return True


@helper
def take_from(
    traits: Array, books: Books, law: Record, containers: Containers, row: int, item: Record
) -> bool:
    """Take what the rules allow from an item. Whether that counts as working."""
    hopper, kind = containers.rows[row], books.kinds[item.kind]
    wanted = item.count
    if law.clumping:
        wanted = min(wanted, law.batch_size) if item.count >= law.batch_threshold else 1
    taken = 0
    while taken < wanted and not (taken and law.clumping):
        slot = slot_for_item(books.kinds, hopper, item)
        if slot == NONE:
            break
        amount = min(wanted - taken, kind.stack_size - hopper.counts[slot])
        hopper.kinds[slot] = kind.untargeted
        hopper.counts[slot] += amount
        taken += amount
    if taken == 0:
        return False
    books.tally.collected += taken
    stir(traits, containers, row)
    if taken == item.count:
        remove(books, item, COLLECTED)
        return True
    item.count -= taken
    return bool(law.clumping)


@helper
def offer_to_hoppers(
    terrain: Terrain, books: Books, law: Record, containers: Containers, item: Record, start: Vector
) -> None:
    """Give a turn to each hopper in whose cell the item lies."""
    box = box_at(item.x, item.y, item.z, CONTACT_MARGIN)
    for x in cells_along(box[0], box[3], item.x - start[0]):
        for y in cells_along(box[1], box[4], item.y - start[1]):
            for z in cells_along(box[2], box[5], item.z - start[2]):
                row = container_at(containers, x, y, z)
                if item.count and in_bowl(item, y) and is_ready(terrain.traits, containers, row):
                    pushed = push(terrain, books, containers, row, 0)
                    if take_from(terrain.traits, books, law, containers, row, item) or pushed:
                        containers.rows[row].cooldown = COOLDOWN
