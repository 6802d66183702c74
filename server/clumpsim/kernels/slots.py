"""Containers: finding one, and moving items between their slots."""

from clumpsim.gamedata.traits import FIRST_HALF, HOPPER, STEPS
from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.grid import scramble
from clumpsim.kernels.records import NONE, Array, Containers, Record

COOLDOWN = 8
# One fruitless turn in the hopper pass is not enough to idle: an item lying in the bowl can be
# taken in the next item pass even where something above blocks the suction.
BUSY = 2


@helper
def _probe(containers: Containers, x: int, y: int, z: int) -> int:
    mask = len(containers.by_cell) - 1
    slot = scramble(0, x, y, z) & mask
    while containers.by_cell[slot] != NONE:
        container = containers.rows[containers.by_cell[slot]]
        if (container.x == x) & (container.y == y) & (container.z == z):
            break
        slot = (slot + 1) & mask
    return slot


@kernel
def index_containers(containers: Containers, start: int, end: int) -> None:
    for row in range(start, end):
        container = containers.rows[row]
        containers.by_cell[_probe(containers, container.x, container.y, container.z)] = row


@inlined
def container_at(containers: Containers, x: int, y: int, z: int) -> int:
    row = containers.by_cell[_probe(containers, x, y, z)]
    return row if row != NONE and containers.rows[row].state else NONE


@helper
def neighbour(containers: Containers, row: int, direction: int) -> int:
    container, step = containers.rows[row], STEPS[direction]
    return container_at(
        containers, container.x + step[0], container.y + step[1], container.z + step[2]
    )


@inlined
def is_hopper(traits: Array, containers: Containers, row: int) -> bool:
    return bool(row != NONE and traits[containers.rows[row].state].effect == HOPPER)


@helper
def _halves(traits: Array, containers: Containers, row: int) -> tuple[int, int]:
    """The rows of a double chest in slot order; for all else, the row and NONE."""
    trait = traits[containers.rows[row].state]
    other = neighbour(containers, row, trait.other_half) if trait.chest_half else NONE
    if other != NONE:
        its = traits[containers.rows[other].state]
        paired = its.chest_half != 0 and its.chest_half != trait.chest_half
        if paired and its.block == trait.block and its.facing == trait.facing:
            return (row, other) if trait.chest_half == FIRST_HALF else (other, row)
    return row, NONE


@helper
def stir(traits: Array, containers: Containers, row: int) -> None:
    """After a change of contents: give a turn to every hopper that might now work."""
    for half in _halves(traits, containers, row):
        if half != NONE:
            for direction in range(len(STEPS) + 1):
                near = neighbour(containers, half, direction) if direction < len(STEPS) else half
                if is_hopper(traits, containers, near):
                    containers.busy[near] = BUSY


@helper
def slot_for(container: Record, slots: int, kind: int, stack_size: int) -> int:
    for slot in range(slots):
        count = container.counts[slot]
        if count == 0 or (container.kinds[slot] == kind and count < stack_size):
            return slot
    return NONE


@helper
def _insert_one(
    traits: Array, kinds: Array, containers: Containers, row: int, kind: int, turns_done: int
) -> bool:
    for half in _halves(traits, containers, row):
        if half == NONE:
            break
        container = containers.rows[half]
        trait = traits[container.state]
        slot = slot_for(container, trait.slots, kind, kinds[kind].stack_size)
        if slot != NONE:
            if trait.effect == HOPPER and is_empty(container, trait.slots):
                container.cooldown = COOLDOWN - (half < turns_done)
            container.kinds[slot] = kind
            container.counts[slot] += 1
            stir(traits, containers, half)
            if container.counter and trait.effect != HOPPER:
                kinds[kind].counted[container.counter - 1] += 1
            return True
    container = containers.rows[row]
    if container.never_fills:
        kinds[kind].stored_away += 1
        if container.counter:
            kinds[kind].counted[container.counter - 1] += 1
    return bool(container.never_fills)


@inlined
def is_empty(container: Record, slots: int) -> bool:
    held = 0
    for slot in range(slots):
        held |= container.counts[slot]
    return held == 0


@helper
def transfer_one(
    traits: Array, kinds: Array, containers: Containers, source: int, target: int, turns_done: int
) -> bool:
    """Move the first item that fits. Hoppers in rows below `turns_done` have had their turn."""
    for half in _halves(traits, containers, source):
        if half == NONE:
            break
        giver = containers.rows[half]
        for slot in range(traits[giver.state].slots):
            if giver.counts[slot] and _insert_one(
                traits, kinds, containers, target, giver.kinds[slot], turns_done
            ):
                giver.counts[slot] -= 1
                if giver.counter and traits[giver.state].effect == HOPPER:
                    kinds[giver.kinds[slot]].counted[giver.counter - 1] += 1
                stir(traits, containers, half)
                return True
    return False


@kernel
def insert_from_dropper(
    traits: Array, kinds: Array, containers: Containers, target: int, kind: int
) -> bool:
    return _insert_one(traits, kinds, containers, target, kind, 0)
