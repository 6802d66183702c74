"""An item's search for partners in a world with a merge function."""

from clumpsim.engine.arrays import NONE
from clumpsim.engine.items.records import position_before
from clumpsim.engine.journal import MERGED
from clumpsim.engine.ledger import book_merge, remove
from clumpsim.engine.level import Level
from clumpsim.engine.merging.arbiter import BY_THE_RULES, INTO_OTHER, KEEP_APART
from clumpsim.engine.merging.index import (
    WEIGHT_MAX,
    MergeIndex,
    next_candidate,
    note_count,
    open_cursors,
    row_at,
)
from clumpsim.engine.merging.policy import cap_of, merge, pair_obstacles
from clumpsim.jit import kernel

WORK_PER_QUESTION = 200


@kernel("merge functions")
def ask_about_neighbours(level: Level, index: MergeIndex, turn: int, due: bool) -> bool:
    """Returns whether any is in reach. The item then stays awake, as an answer may change.

    The function cannot use the world, so the arrays stay in place across its calls.
    """
    params, ledger, awake, arbiter = level.params, level.ledger, level.items.awake, level.arbiter
    row, asked = row_at(index, turn), NONE
    seeker = awake.items[row]
    cap, opened = cap_of(params, ledger.kinds, seeker), open_cursors(params, index, seeker)
    while 0 < seeker.count < cap:
        slot = next_candidate(index, opened, WEIGHT_MAX)
        if slot == NONE:
            break
        entry = index.entries[slot]
        ledger.pairs_examined += 1
        if entry.row in (row, asked):  # an item may be in two of the buckets
            continue
        other, has_moved = awake.items[entry.row], entry.turn < turn
        here = (seeker.x, seeker.y, seeker.z)
        there = (other.x, other.y, other.z) if has_moved else position_before(awake, entry.row)
        if pair_obstacles(level.terrain, params, seeker, other, there, cap):
            continue
        if not due:
            return True
        asked, verdict = entry.row, arbiter.decide(row, entry.row, int(has_moved))
        level.clock.work += WORK_PER_QUESTION
        if verdict == BY_THE_RULES:
            merge(params, ledger, seeker, other, there, cap)
        elif verdict != KEEP_APART:
            taker, giver, goal, origin = seeker, other, here, there
            if verdict == INTO_OTHER:
                taker, giver, goal, origin = other, seeker, there, here
            book_merge(ledger, giver, taker.id, arbiter.moved, origin, goal)
            taker.count += arbiter.moved
            taker.age, taker.pickup_delay = arbiter.age, arbiter.pickup_delay
            if arbiter.moved < giver.count:
                giver.count -= arbiter.moved
            else:
                remove(ledger, giver, MERGED)
        note_count(params, ledger.kinds, awake, index, entry.row)
    return asked != NONE
