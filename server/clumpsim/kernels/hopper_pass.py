"""The hoppers' part of a tick. Only busy hoppers take turns; see `slots.stir`."""

from math import ceil, floor

from clumpsim.gamedata.traits import STEPS
from clumpsim.kernels.compiling import helper, inlined, kernel
from clumpsim.kernels.contacts import BOWL_HEIGHT, cells_of_hoppers, suction_box
from clumpsim.kernels.finding import next_marked, sleepers_in
from clumpsim.kernels.hoppers import is_full, is_ready, push, slot_for_item, take_from
from clumpsim.kernels.records import (
    GONE,
    IN_HOPPER,
    NEVER,
    NONE,
    OVER_HOPPER,
    Array,
    Asleep,
    Awake,
    Books,
    Containers,
    Record,
    Terrain,
)
from clumpsim.kernels.shapes import box_at
from clumpsim.kernels.sleep import wake
from clumpsim.kernels.slots import (
    BUSY,
    COOLDOWN,
    container_at,
    is_hopper,
    neighbour,
    transfer_one,
)
from clumpsim.kernels.terrain import trait_at

UP = 1
HOPPERS_PER_ITEM = 8  # that can reach it
ITEMS_PER_TURN = 6  # each that is only partly taken fills a slot
# A hopper's awake candidates form a chain of (item row, next); entry 0 counts those in use.
ITEM_ROW, NEXT = 0, 1


@kernel
def wake_bowls(
    traits: Array,
    law: Record,
    tally: Record,
    awake: Awake,
    asleep: Asleep,
    containers: Containers,
    queue: Array,
) -> None:
    """Wake the sleepers inside every hopper that might work during the item pass.

    A hopper that works then can set its neighbours going, so the alert spreads from each
    that has an item inside.
    """
    queued = 0
    for row in range(len(containers.busy)):
        if containers.busy[row]:
            queued = _alert(traits, law, containers, queue, queued, row, False)
    item_row = next_marked(awake.marks, 0, tally.awake, IN_HOPPER, 0)
    while item_row < tally.awake:
        item = awake.items[item_row]
        box = box_at(item.x, item.y, item.z, 0.0)
        for x in range(floor(box[0]), ceil(box[3])):
            for y in range(floor(box[1]), ceil(box[4])):
                for z in range(floor(box[2]), ceil(box[5])):
                    row = container_at(containers, x, y, z)
                    queued = _alert(traits, law, containers, queue, queued, row, True)
        item_row = next_marked(awake.marks, item_row + 1, tally.awake, IN_HOPPER, 0)
    while queued:
        queued -= 1
        row = queue[queued]
        x, y, z = containers.rows[row].x, containers.rows[row].y, containers.rows[row].z
        found = sleepers_in(asleep, (x + 0.0, y + BOWL_HEIGHT, z + 0.0, x + 1.0, y + 1.0, z + 1.0))
        for index in range(found):
            wake(tally, awake, asleep, asleep.found[index], law.now - 1)
        if found:
            queued = _alert(traits, law, containers, queue, queued, row, True)


@helper
def _alert(
    traits: Array,
    law: Record,
    containers: Containers,
    queue: Array,
    queued: int,
    row: int,
    spreads: bool,
) -> int:
    if is_ready(traits, containers, row):
        for direction in range(-1, len(STEPS) if spreads else 0):
            near = row if direction < 0 else neighbour(containers, row, direction)
            if is_ready(traits, containers, near) and containers.rows[near].alerted_at != law.now:
                containers.rows[near].alerted_at = law.now
                queue[queued] = near
                queued += 1
    return queued


@kernel
def run_hoppers(
    terrain: Terrain,
    law: Record,
    books: Books,
    awake: Awake,
    asleep: Asleep,
    containers: Containers,
    candidates: Array,
) -> bool:
    """Returns whether any hopper is still busy."""
    traits, busy = terrain.traits, containers.busy
    candidates[0, NEXT] = 0
    item_row = next_marked(awake.marks, 0, books.tally.awake, OVER_HOPPER, 0)
    while item_row < books.tally.awake:
        _enrol(traits, containers, candidates, awake.items[item_row], item_row, 0)
        item_row = next_marked(awake.marks, item_row + 1, books.tally.awake, OVER_HOPPER, 0)
    for row in range(len(busy)):
        if not busy[row]:
            continue
        hopper = containers.rows[row]
        if hopper.cooldown > 0:
            hopper.cooldown -= 1
            busy[row] = BUSY
        if hopper.cooldown == 0:
            busy[row] -= 1
        if is_ready(traits, containers, row):
            worked = push(terrain, books, containers, row, row)
            if not is_full(books.kinds, hopper):
                above = neighbour(containers, row, UP)
                if above != NONE:
                    worked |= transfer_one(traits, books.kinds, containers, above, row, row)
                elif not trait_at(terrain, hopper.x, hopper.y + 1, hopper.z).full_cube:
                    worked |= _suck(traits, law, books, awake, asleep, containers, candidates, row)
            if worked:
                hopper.cooldown = COOLDOWN
        hopper.first_candidate = 0
    any_busy = 0
    for row in range(len(busy)):
        any_busy |= busy[row]
    return any_busy != 0


@helper
def _enrol(
    traits: Array,
    containers: Containers,
    candidates: Array,
    item: Record,
    item_row: int,
    first: int,
) -> None:
    """Make an item known to the hoppers that reach it, from row `first` on."""
    xs, ys, zs = cells_of_hoppers(item)
    for x in xs:
        for y in ys:
            for z in zs:
                row = container_at(containers, x, y, z)
                if row >= first and is_hopper(traits, containers, row):
                    entry = candidates[0, NEXT] = candidates[0, NEXT] + 1
                    candidates[entry, ITEM_ROW] = item_row
                    candidates[entry, NEXT] = containers.rows[row].first_candidate
                    containers.rows[row].first_candidate = entry
                    containers.busy[row] = max(containers.busy[row], 1)


@inlined
def _suck(
    traits: Array,
    law: Record,
    books: Books,
    awake: Awake,
    asleep: Asleep,
    containers: Containers,
    candidates: Array,
    row: int,
) -> bool:
    """Take from the lowest id that fits. One that is partly taken fits no longer."""
    hopper = containers.rows[row]
    while True:
        lowest, item_row, sleeper = NEVER, NONE, NONE
        entry = hopper.first_candidate
        while entry:
            item = awake.items[candidates[entry, ITEM_ROW]]
            if item.count and item.id < lowest and slot_for_item(books.kinds, hopper, item) != NONE:
                lowest, item_row = item.id, candidates[entry, ITEM_ROW]
            entry = candidates[entry, NEXT]
        for index in range(sleepers_in(asleep, suction_box(hopper.x, hopper.y, hopper.z))):
            item = asleep.items[asleep.found[index]]
            if item.id < lowest and slot_for_item(books.kinds, hopper, item) != NONE:
                lowest, sleeper = item.id, asleep.found[index]
        if lowest == NEVER:
            return False
        if sleeper != NONE:
            item_row = books.tally.awake
            wake(books.tally, awake, asleep, sleeper, law.now)
            _enrol(traits, containers, candidates, awake.items[item_row], item_row, row)
        worked = take_from(traits, books, law, containers, row, awake.items[item_row])
        # With another count it may have new partners, so it stays awake for a tick.
        awake.marks[item_row] = 0 if awake.items[item_row].count else GONE
        if worked:
            return True
