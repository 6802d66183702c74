"""Booking what leaves the ground, in the ledger and in the journal."""

from math import floor, sqrt

from clumpsim.kernels.compiling import helper
from clumpsim.kernels.records import DESPAWNED, DESTROYED, Books, Record, Vector

DISTANCE_STEPS = 2**16  # to a block; sums of such steps are exact, and so the same in any order


@helper
def remove(books: Books, item: Record, cause: int) -> None:
    tally = books.tally
    if cause == DESPAWNED:
        tally.despawned += item.count
        books.kinds[item.kind].despawned += item.count
    elif cause == DESTROYED:
        tally.destroyed += item.count
        books.kinds[item.kind].destroyed += item.count
    if tally.removals_logged < len(books.removals):
        entry = books.removals[tally.removals_logged]
        entry.id, entry.count, entry.cause = item.id, item.count, cause
        entry.x, entry.y, entry.z = item.x, item.y, item.z
    tally.removals_logged += 1
    item.count = 0


@helper
def book_merge(
    books: Books, source: int, survivor: int, count: int, origin: Vector, goal: Vector
) -> None:
    tally = books.tally
    x, y, z = goal[0] - origin[0], goal[1] - origin[1], goal[2] - origin[2]
    distance = sqrt(x * x + y * y + z * z)
    tally.merges += 1
    tally.items_moved += count
    tally.moved_blocks += count * floor(distance * DISTANCE_STEPS + 0.5) / DISTANCE_STEPS
    tally.moved_blocks_max = max(tally.moved_blocks_max, distance)
    if tally.merges_logged < len(books.merges):
        entry = books.merges[tally.merges_logged]
        entry.source, entry.survivor, entry.count = source, survivor, count
        entry.x, entry.y, entry.z = origin
    tally.merges_logged += 1
