"""Gauges: boxes that count the items which pass through them, and change nothing."""

from collections import Counter
from collections.abc import Collection, Mapping
from math import floor, inf, sqrt
from typing import Annotated, Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector, box_corners
from clumpsim.core.limits import BORDER, ENTITIES_MAX, TICKS_PER_HOUR
from clumpsim.core.schema import keys, list_of, map_of, require, row, whole
from clumpsim.engine.arrays import NONE, enlarged, power_of_two
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.records import position_before
from clumpsim.engine.items.store import ItemStore
from clumpsim.engine.ledger import LOGGED_MERGE
from clumpsim.engine.merging.grid import scramble
from clumpsim.engine.stored_types import COUNT, FINITE, PLACE, TICK, TOTAL
from clumpsim.engine.system import OccasionalSystem
from clumpsim.jit import Array, Record, callback, inlined, kernel, record

GAUGES_MAX = 64
MOTION_STEPS = 2**24  # to a block; sums of such steps are exact, and so the same in any order
_SPARE_TAGS = 4096

GAUGE = record(
    low=("f8", 3),
    high=("f8", 3),
    since="i8",
    # Over all items and the ticks in which they moved in the box: how many, how far, which way.
    item_ticks="f8",
    travelled="f8",
    displaced=("f8", 3),
    # Of the places where items were at the end of the move that counted them.
    least=("f8", 3),
    most=("f8", 3),
)
# How many of an entity's items a gauge has counted. `key` is its id * GAUGES_MAX + the gauge.
# `move` is 1 + its row in `moves`, or 0. `timed_at` is the last tick that is in `item_ticks`.
TAG = record(key="i8", counted="i8", move="i8", timed_at="i8")
MOVE = record(key="i8", count="i8", kind="i8", start=("f8", 3), end=("f8", 3))

_TRIPLE = row(FINITE, FINITE, FINITE)
_STORED_GAUGE = keys(
    {
        "box": row(PLACE, PLACE),
        "since": TICK,
        "by_item": map_of(TOTAL),
        "in_boxes": map_of(TOTAL),
        "moved": row(FINITE, FINITE, _TRIPLE),
        "positions": row(_TRIPLE, _TRIPLE) | None,
        "counted": list_of(row(whole(1, 2**53), COUNT), ENTITIES_MAX),  # by entity id
    }
)


class Gauges(OccasionalSystem):
    """Each gauge counts an item once: when its position, or the jump of a merge, meets the box.

    In the game an item may merge before its turn to move. So the moves that meet a box are only
    noted after the motion pass, and `settle` later puts them in order with that tick's merges
    and with the shoves of pistons, which come last.
    """

    items: ItemStore
    rows: Annotated[Array, GAUGE]
    tally: Annotated[Array, np.int64, 2]  # [kind, gauge], since the last fold
    tags: Annotated[Array, TAG]  # a hash table
    tags_used: int
    tags_wanted: int  # with more, it is time to forget the entities that are gone
    moves: Annotated[Array, MOVE]
    moves_used: int
    moved_at: int  # the tick of what waits to be settled

    name, phase = "gauges", "other"
    schema = list_of(_STORED_GAUGE, GAUGES_MAX)

    def __init__(self, items: ItemStore) -> None:
        self.items, self.work = items, note_moves.slot
        items.ledger.kinds.before_release(self.fold)
        self.clear()

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, corner: Vector, opposite: Vector) -> None:
        """Equal whole numbers on an axis stand for that block. What is inside is not counted."""
        if len(self.rows) >= GAUGES_MAX:
            raise InputError(f"a world has at most {GAUGES_MAX} gauges")
        if not all(abs(value) < BORDER for value in (*corner, *opposite)):
            raise InputError(f"a gauge's box must be within ±{BORDER:,}")
        low, high = (np.array(each, float) for each in box_corners(corner, opposite))
        high += (low == high) & (low % 1 == 0)
        self._append(low, high)
        inside = self.items.visible((tuple(low), tuple(high)), None)
        self._tag(len(self.rows) - 1, inside["id"], inside["count"])

    def clear(self) -> None:
        self.rows, self.tally = np.zeros(0, GAUGE), np.zeros((0, 0), np.int64)
        self.tags, self.tags_used, self.tags_wanted = np.zeros(2, TAG), 0, _SPARE_TAGS
        self.moves, self.moves_used, self.due = np.zeros(1, MOVE), 0, NEVER
        self.items.ledger.merge_log, self.items.ledger.merges_logged = np.zeros(0, LOGGED_MERGE), 0
        self._by_item: list[Counter[str]] = []
        self._in_boxes: list[Counter[str]] = []
        self._running: list[int] = []

    def remove(self, index: int) -> None:
        kept, running = self.state(), self.running_totals()
        del kept[index], running[index]
        self.restore(kept)
        self._running = running

    def reset(self) -> None:
        self.fold()
        for counted in (*self._by_item, *self._in_boxes):
            counted.clear()
        self._start_afresh(self.rows)

    def families(self) -> Collection[str]:
        return ("gauges",) if len(self.rows) else ()

    def read(self) -> list[dict[str, Any]]:
        """Each gauge since it was added or reset."""
        self.fold()
        return [self._read(index) for index in range(len(self.rows))]

    def running_totals(self) -> list[int]:
        """Like those of counters: across resets, and a filled box counts as the items in it."""
        self.fold()
        return self._running.copy()

    def fold(self) -> None:
        """Move what kernels have counted by kind number to item ids."""
        if not len(self.rows):
            return
        settle(self)
        kinds = self.items.ledger.kinds
        for index in np.flatnonzero(self.tally.any(axis=0)):
            column = kinds.sums(np.arange(len(self.tally)), self.tally[:, index])
            self._by_item[index].update(kinds.by_item(column))
            self._in_boxes[index].update(kinds.contents_by_item(column))
            boxes, in_boxes = kinds.packed(column)
            self._running[index] += int(column.sum()) - boxes + in_boxes
        self.tally[...] = 0

    def state(self) -> list[Any]:
        self.fold()
        tags = np.sort(self._living_tags(), order="key") if len(self.rows) else self.tags
        return [
            {
                "box": [gauge["low"].tolist(), gauge["high"].tolist()],
                "since": int(gauge["since"]),
                "by_item": dict(self._by_item[index]),
                "in_boxes": dict(self._in_boxes[index]),
                "moved": [
                    gauge[name].tolist() for name in ("item_ticks", "travelled", "displaced")
                ],
                "positions": _positions(gauge),
                "counted": [
                    [key // GAUGES_MAX, min(counted, 2**31 - 1)]
                    for key, counted, *_ in tags[tags["key"] % GAUGES_MAX == index].tolist()
                ],
            }
            for index, gauge in enumerate(self.rows)
        ]

    def restore(self, state: list[Mapping[str, Any]]) -> None:
        self.clear()
        for index, stored in enumerate(state):
            require(stored["since"] <= self.items.clock.now, "a gauge starts in the future")
            self._append(*stored["box"])
            gauge = self.rows[index]
            gauge["since"] = stored["since"]
            gauge["item_ticks"], gauge["travelled"], gauge["displaced"] = stored["moved"]
            if stored["positions"]:
                gauge["least"], gauge["most"] = stored["positions"]
            self._by_item[index].update(stored["by_item"])
            self._in_boxes[index].update(stored["in_boxes"])
            self._tag(index, *np.array(stored["counted"], np.int64).reshape(-1, 2).T)

    @callback
    def make_room(self) -> None:
        """For whichever of the arrays is full."""
        ledger = self.items.ledger
        if len(self.tally) < len(ledger.kinds.table):
            self.tally = enlarged(self.tally, len(ledger.kinds.table))
        if self.moves_used == len(self.moves):
            self.moves = enlarged(self.moves, 2 * len(self.moves))
        if 2 * self.tags_used >= len(self.tags):
            self._rehash(self.tags[self.tags["key"] != 0])

    @callback
    def tidy_up(self) -> None:
        """While no move or merge waits to be settled."""
        ledger, entities = self.items.ledger, len(self.items)
        if len(ledger.merge_log) < 2 * entities:  # each is absorbed once, and fills up once
            ledger.merge_log = np.zeros(4 * entities, LOGGED_MERGE)
        if self.tags_used > self.tags_wanted:
            self._rehash(self._living_tags())
            self.tags_wanted = 2 * self.tags_used + _SPARE_TAGS + entities // 8

    def _append(self, low: Array, high: Array) -> None:
        self.fold()
        gauge = np.zeros(1, GAUGE)
        gauge["low"], gauge["high"] = low, high
        self._start_afresh(gauge)
        self.rows, self.due = np.concatenate([self.rows, gauge], dtype=GAUGE), 0
        self.tally = np.zeros((1, len(self.rows)), np.int64)
        self.items.ledger.merge_log = np.zeros(1, LOGGED_MERGE)
        self._by_item.append(Counter())
        self._in_boxes.append(Counter())
        self._running.append(0)

    def _start_afresh(self, gauges: Array) -> None:
        gauges["item_ticks"] = gauges["travelled"] = gauges["displaced"] = 0
        gauges["since"], gauges["least"], gauges["most"] = self.items.clock.now, inf, -inf

    def _tag(self, gauge: int, ids: Array, counts: Array) -> None:
        tags = np.zeros(len(ids), TAG)
        tags["key"], tags["counted"] = ids.astype(np.int64) * GAUGES_MAX + gauge, counts
        self._rehash(np.concatenate([self.tags[self.tags["key"] != 0], tags], dtype=TAG))

    def _living_tags(self) -> Array:
        tags = self.tags[self.tags["counted"] > 0]
        return tags[np.isin(tags["key"] // GAUGES_MAX, self.items.column("id"))]

    def _rehash(self, tags: Array) -> None:
        self.tags, self.tags_used = np.zeros(power_of_two(4 * len(tags) + 64), TAG), len(tags)
        insert_tags(self, tags)

    def _read(self, index: int) -> dict[str, Any]:
        gauge, by_item = self.rows[index], self._by_item[index]
        ticks = max(self.items.clock.now - int(gauge["since"]), 1)
        steps, positions = float(gauge["item_ticks"]) * MOTION_STEPS, _positions(gauge)
        reading = {
            "box": [*gauge["low"].tolist(), *gauge["high"].tolist()],
            "items": by_item.total(),
            "per_hour": round(by_item.total() * TICKS_PER_HOUR / ticks, 1),
            "by_item": dict(sorted(by_item.items())),
            "mean_speed": float(gauge["travelled"]) / steps if steps else None,
            "mean_motion": (gauge["displaced"] / steps).tolist() if steps else None,
            "positions": positions and dict(zip(("min", "max"), positions, strict=True)),
            "spread": positions and (gauge["most"] - gauge["least"]).tolist(),
        }
        inside = self._in_boxes[index]
        return reading | ({"in_boxes": dict(sorted(inside.items()))} if inside else {})


def _positions(gauge: Any) -> list[list[float]] | None:
    least, most = gauge["least"].tolist(), gauge["most"].tolist()
    return [least, most] if least[0] <= most[0] else None


@inlined
def _point(coordinates: Array) -> Vector:
    return coordinates[0], coordinates[1], coordinates[2]


@kernel("gauges", fixed=True)
def find_tag(gauges: Gauges, key: int) -> int:
    """The row with this key, or else the empty one where it belongs."""
    mask = len(gauges.tags) - 1
    slot = scramble(0, key & 0xFFFFFF, key >> 24 & 0xFFFFFF, 0) & mask
    while gauges.tags[slot].key != 0 and gauges.tags[slot].key != key:
        slot = (slot + 1) & mask
    return slot


@kernel("gauges", fixed=True)
def insert_tags(gauges: Gauges, tags: Annotated[Array, TAG]) -> None:
    for index in range(len(tags)):
        gauges.tags[find_tag(gauges, tags[index].key)] = tags[index]


@kernel("gauges")
def tag_of(gauges: Gauges, key: int) -> int:
    """Its row, which is made if there is none. That may move all others."""
    if 2 * gauges.tags_used >= len(gauges.tags):
        gauges.make_room()
    slot = find_tag(gauges, key)
    gauges.tags_used += gauges.tags[slot].key == 0
    gauges.tags[slot].key = key
    return slot


@inlined
def _is_inside(gauge: Record, axis: int, value: float) -> bool:
    return bool(gauge.low[axis] <= value < gauge.high[axis])


@kernel("gauges", fixed=True)
def meets_box(gauges: Gauges, index: int, start: Vector, end: Vector) -> bool:
    """Whether a straight line does. A box includes its low faces, as a block does."""
    gauge, enters, leaves, starts_in, ends_in = gauges.rows[index], 0.0, 1.0, True, True
    for axis in range(3):
        here, step = start[axis], end[axis] - start[axis]
        starts_in &= _is_inside(gauge, axis, here)
        ends_in &= _is_inside(gauge, axis, end[axis])
        if step != 0:
            first, second = (gauge.low[axis] - here) / step, (gauge.high[axis] - here) / step
            enters, leaves = max(enters, min(first, second)), min(leaves, max(first, second))
        elif not _is_inside(gauge, axis, here):
            return False
    is_flat = False
    for axis in range(3):
        is_flat |= gauge.low[axis] == gauge.high[axis]
    return starts_in or ends_in or enters < leaves or (is_flat and enters == leaves)


@kernel("gauges")
def add_move(gauges: Gauges, key: int, count: int, kind: int, start: Vector, end: Vector) -> None:
    if gauges.moves_used == len(gauges.moves):
        gauges.make_room()
    slot = tag_of(gauges, key)
    move = gauges.moves[gauges.moves_used]
    move.key, move.count, move.kind = key, count, kind
    for axis in range(3):
        move.start[axis], move.end[axis] = start[axis], end[axis]
    gauges.moves_used += 1
    gauges.tags[slot].move = gauges.moves_used


@kernel("gauges")
def note_moves(gauges: Gauges, now: int) -> int:
    settle(gauges)
    gauges.moved_at = now
    items, awake = gauges.items, gauges.items.awake
    log_is_short = len(items.ledger.merge_log) < 2 * (awake.count + items.asleep.count)
    if log_is_short or gauges.tags_used > gauges.tags_wanted:
        gauges.tidy_up()
    items.clock.work += awake.count * len(gauges.rows) // 8
    for item_row in range(awake.count):
        item, start = awake.items[item_row], position_before(awake, item_row)
        end = (item.x, item.y, item.z)
        for index in range(len(gauges.rows)):
            gauge = gauges.rows[index]
            beside = (max(start[0], end[0]) < gauge.low[0]) | (
                min(start[0], end[0]) > gauge.high[0]
            )
            beside |= (max(start[2], end[2]) < gauge.low[2]) | (
                min(start[2], end[2]) > gauge.high[2]
            )
            if beside or not meets_box(gauges, index, start, end):
                continue
            add_move(gauges, item.id * GAUGES_MAX + index, item.count, item.kind, start, end)
    return NEVER


@kernel("gauges", fixed=True)
def count_move(gauges: Gauges, slot: int) -> None:
    tag = gauges.tags[slot]
    move, index = gauges.moves[tag.move - 1], tag.key % GAUGES_MAX
    gauge, fresh = gauges.rows[index], max(move.count - tag.counted, 0)
    tag.move, tag.counted = 0, tag.counted + fresh
    gauges.tally[move.kind, index] += fresh
    if _point(move.start) == _point(move.end):  # as for an item that is asleep
        return
    square = 0.0
    for axis in range(3):
        step = move.end[axis] - move.start[axis]
        square += step * step
        gauge.displaced[axis] += move.count * float(floor(step * MOTION_STEPS + 0.5))
        if fresh:
            gauge.least[axis] = min(gauge.least[axis], move.end[axis])
            gauge.most[axis] = max(gauge.most[axis], move.end[axis])
    if tag.timed_at != gauges.moved_at:
        tag.timed_at = gauges.moved_at
        gauge.item_ticks += move.count
    gauge.travelled += move.count * float(floor(sqrt(square) * MOTION_STEPS + 0.5))


@kernel("gauges", fixed=True)
def join_merge(gauges: Gauges, key: int, place: Vector, gain: int) -> int:
    """Catch up with an entity that merges at this place. Returns its tag's row, or NONE."""
    slot = find_tag(gauges, key)
    if gauges.tags[slot].move:
        move = gauges.moves[gauges.tags[slot].move - 1]
        if _point(move.end) == place:
            count_move(gauges, slot)
        else:  # its turn to move is yet to come
            move.count += gain
    return slot if gauges.tags[slot].key else NONE


@kernel("gauges")
def settle(gauges: Gauges) -> None:
    """Count the last tick's moves, merges and shoves."""
    ledger = gauges.items.ledger
    if len(gauges.tally) < len(ledger.kinds.table):
        gauges.make_room()
    for entry in range(ledger.merges_logged):
        merge = ledger.merge_log[entry]
        origin, goal = _point(merge.origin), _point(merge.goal)
        for index in range(len(gauges.rows)):
            survivor, counted = merge.survivor * GAUGES_MAX + index, 0
            if merge.source == merge.survivor:
                if meets_box(gauges, index, origin, goal):
                    slot = find_tag(gauges, survivor)
                    if gauges.tags[slot].move:
                        count_move(gauges, slot)
                    add_move(gauges, survivor, merge.count, merge.kind, origin, goal)
                continue
            join_merge(gauges, survivor, goal, merge.count)
            source = join_merge(gauges, merge.source * GAUGES_MAX + index, origin, -merge.count)
            if source != NONE:
                counted = min(gauges.tags[source].counted, merge.count)
                gauges.tags[source].counted -= counted
            if meets_box(gauges, index, origin, goal):
                gauges.tally[merge.kind, index] += merge.count - counted
                counted = merge.count
            if counted:
                slot = tag_of(gauges, survivor)
                gauges.tags[slot].counted += counted
    for entry in range(gauges.moves_used):
        slot = find_tag(gauges, gauges.moves[entry].key)
        if gauges.tags[slot].move:
            count_move(gauges, slot)
    gauges.moves_used = ledger.merges_logged = 0
