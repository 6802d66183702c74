"""When a plugin's items look for partners: as they spawn, at intervals, or as the server bids."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Annotated, Any

import numpy as np

from clumpsim.core.limits import ENTITIES_MAX, ID_MAX
from clumpsim.core.schema import array_of, keys, list_of, require, whole
from clumpsim.core.schema import row as row_of
from clumpsim.engine.arrays import power_of_two
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.gauges import Gauges, settle
from clumpsim.engine.items.records import PAGE_ROWS
from clumpsim.engine.items.store import ItemStore, compact
from clumpsim.engine.stacking.id_table import (
    PLACE,
    Places,
    home_slot,
    look_up_places,
    slot_for_id,
    table_of,
)
from clumpsim.engine.stacking.join_queue import DUE, OTHER, SEEKER, JoinQueue
from clumpsim.engine.stacking.pairs import StackerParams, item_at, may_stack, stack_pair, woken
from clumpsim.engine.stacking.search import StackSearch, begin_round, enlist, finish_round
from clumpsim.engine.stored_types import TICK
from clumpsim.engine.system import OccasionalSystem
from clumpsim.engine.threads import Threads
from clumpsim.jit import Array, callback, inlined, kernel, prefetch, record
from clumpsim.rules import Rules
from clumpsim.servers import merge_policy

NOWHERE = 1e9  # as the height at which an item last looked: it has not yet
NOT_FOUND = -(2**31)  # as a row
JOINING = record(id="i8", row="i4")
AHEAD = 16  # rows between a prefetch and its read
ID_OFFSET = 48  # in an item's record
_ID = whole(1, ID_MAX + 1)


class Stacking(OccasionalSystem):
    """It runs before the items move, as a plugin's tasks do, so a new item is where it spawned."""

    params: StackerParams
    items: ItemStore
    gauges: Gauges
    search: StackSearch
    joins: JoinQueue
    joining: Annotated[Array, JOINING]  # a table by id, of the items in the joins that are due
    last_seen: int  # items with a higher id are new
    places: Places  # a table by id, of where each item last looked; some of them are gone
    places_used: int
    looked_at: int  # no item that fell asleep before this tick has moved since its last look
    is_stirred: bool  # whether the next interval's look could find anything
    collected: int  # the ledger's, at the last turn

    name, phase = "stacking", "merging"
    schema = keys(
        {"first_new": _ID},
        {
            "joins": list_of(row_of(TICK, _ID, _ID)),
            "moved_ids": array_of("<i8", ENTITIES_MAX, (), 1, ID_MAX),
            "moved_from": array_of("<f8", ENTITIES_MAX, (3,), -NOWHERE, NOWHERE),
        },
    )

    def __init__(
        self, items: ItemStore, gauges: Gauges, joins: JoinQueue, threads: Threads
    ) -> None:
        self.items, self.gauges, self.joins = items, gauges, joins
        self.params, self.work, self.due = StackerParams(), run_plugin.slot, NEVER
        self.search, self._server = StackSearch(self.params, items, threads), ""

    def apply_rules(self, rules: Rules) -> None:
        """To a plugin that takes over, all items are new."""
        self.stacker = stacker = merge_policy(rules).stacker
        if rules["server"] != self._server:
            self._server = rules["server"]
            self.last_seen = self.looked_at = self.places_used = 0
            self.places, self.joining = np.zeros(0, PLACE), np.zeros(0, JOINING)
            self.joins.replace([])
            self.search.allocate(0)
        self.due, self.is_stirred = 0 if stacker else NEVER, True
        if stacker:
            self.params.compile(stacker)

    def families(self) -> Collection[str]:
        return () if self.due == NEVER else ("stacking",)

    def has_moved(self, items: Array) -> bool:
        """Whether any of these has, since it last looked. Only some plugins keep track."""
        if not self.params.only_after_moving:
            return False
        present = self._present_places()
        present = present[np.isin(present["id"], items["id"])]
        return bool((self._last_places(present) != present).any())

    def state(self) -> dict[str, Any] | None:
        return self.capture()()

    def capture(self) -> Callable[[], dict[str, Any] | None]:
        if self.due == NEVER:
            return lambda: None
        ids = self.items.column("id")
        first_new = ids[ids > self.last_seen].min(initial=self.items.ids.last + 1)
        state: dict[str, Any] = {"first_new": int(first_new)}
        if self.joins.count:
            state["joins"] = self.joins.rows[: self.joins.count].tolist()
        if not self.params.only_after_moving:
            return lambda: state
        present = self._present_places()
        return partial(_with_moves, state, present, self._last_places(present))

    def restore(self, state: dict[str, Any]) -> None:
        require(self.due != NEVER, "it has a plugin's state, but no plugin")
        require(state["first_new"] <= self.items.ids.last + 1, "its plugin knows unborn items")
        joins = [list(join) for join in state.get("joins", ())]
        dues = [self.items.clock.now + 1, *(join[DUE] for join in joins)]
        require(dues == sorted(dues), "its plugin's merges are overdue or out of order")
        require(all(join[SEEKER] != join[OTHER] for join in joins), "an item would join itself")
        self.last_seen = state["first_new"] - 1
        self.joins.replace(joins)
        if self.params.only_after_moving:
            places = self._present_places()
            places = places[np.argsort(places["id"])]
            ids, origins = state.get("moved_ids", ()), state.get("moved_from", np.zeros((0, 3)))
            is_whole = len(ids) == len(origins) and np.isin(ids, places["id"]).all()
            require(is_whole, "its plugin's items do not match the world's")
            for axis, column in zip("xyz", origins.T, strict=True):
                places[axis][np.searchsorted(places["id"], ids)] = column
            self.places, self.places_used = table_of(places, 0), len(places)

    @callback
    def make_room_for_places(self, more: int) -> None:
        """This also forgets the items that are gone."""
        kept = self._last_places(self._present_places())
        self.places, self.places_used = table_of(kept, more), len(kept)

    @callback
    def make_room_for_joins(self, slots: int) -> None:
        self.joining = np.zeros(power_of_two(slots), JOINING)

    @callback
    def locate_in_parallel(self, slots: int) -> None:
        self.search.threads.share(partial(locate_joining, self, slots), 0, self.items.awake.count)

    def _present_places(self) -> Array:
        """Of the items that are not new."""
        places = np.zeros(len(self.items), PLACE)
        for field in ("id", "x", "y", "z"):
            places[field] = self.items.column(field)
        return places[places["id"] <= self.last_seen]

    def _last_places(self, present: Array) -> Array:
        places = present.copy()
        look_up_places(self.places, places)
        return places


def _with_moves(state: dict[str, Any], present: Array, last: Array) -> dict[str, Any]:
    moved = last[last != present]
    if not len(moved):
        return state
    moved = moved[np.argsort(moved["id"])]
    origins = np.stack([moved[axis] for axis in "xyz"], axis=1)
    return state | {"moved_ids": moved["id"].copy(), "moved_from": origins}


@kernel("stacking")
def run_plugin(system: Stacking, now: int) -> int:
    items, interval, joins = system.items, system.params.interval, system.joins
    system.is_stirred |= items.awake.count > 0 or items.ledger.collected != system.collected
    system.collected = items.ledger.collected
    has_joins = joins.count > 0 and joins.rows[0, DUE] <= now
    has_new = items.ids.last > system.last_seen
    looks = interval > 0 and now % interval == 0 and system.is_stirred
    if has_joins or has_new or looks:
        merges = items.ledger.merges
        if len(system.gauges.rows):  # the last tick's moves come before these merges
            settle(system.gauges)
            if len(items.ledger.merge_log) < 2 * (items.awake.count + items.asleep.count):
                system.gauges.tidy_up()
        if has_joins:
            join_due_pairs(system, now)
        if has_new:
            stack_new_items(system)
        if looks:
            stack_at_interval(system, now)
        if items.ledger.merges != merges:
            compact(items, NEVER)
            system.is_stirred = True
    due = joins.rows[0, DUE] if joins.count else NEVER
    return int(min(due, now - now % interval + interval) if interval and system.is_stirred else due)


@inlined
def _has_moved(system: Stacking, row: int) -> bool:
    """Since its last look. This counts as the next."""
    item = item_at(system.items, row)
    place = system.places[slot_for_id(system.places, len(system.places), item.id)]
    moved = place.id == 0 or place.x != item.x or place.y != item.y or place.z != item.z
    place.id, place.x, place.y, place.z = item.id, item.x, item.y, item.z
    return bool(moved)


@inlined
def _first_row(items: ItemStore, since: int, row: int) -> int:
    """From this row upwards: sleepers whose page had an arrival since that tick, then the awake."""
    while row < 0 and items.asleep.pages[~row // PAGE_ROWS].last_arrival < since:
        row = -(~row // PAGE_ROWS * PAGE_ROWS)
    return row


@kernel("stacking")
def stack_new_items(system: Stacking) -> None:
    items, params = system.items, system.params
    first = -items.asleep.rows_used if system.last_seen == 0 else 0  # the others had no time
    if params.only_after_moving:
        most = min(items.ids.last - system.last_seen, items.awake.count - first)
        if 2 * (system.places_used + most) > len(system.places):
            system.make_room_for_places(most)
    begin_round(system.search)
    for row in range(first, items.awake.count):
        item = item_at(items, row)
        if item.id <= system.last_seen or item.count == 0:
            continue
        if params.only_after_moving:
            place = system.places[slot_for_id(system.places, len(system.places), item.id)]
            place.id, place.x, place.z = item.id, item.x, item.z
            place.y = item.y if params.on_spawn else NOWHERE
            system.places_used += 1
        if params.on_spawn:
            enlist(system.search, row)
    system.last_seen = items.ids.last
    finish_round(system.search, False)


@kernel("stacking")
def stack_at_interval(system: Stacking, now: int) -> None:
    items, awake, must_move = system.items, system.items.awake, system.params.only_after_moving
    since = system.looked_at if must_move else 0
    begin_round(system.search)
    row = _first_row(items, since, -items.asleep.rows_used)
    while row < awake.count:
        if must_move and 0 <= row < awake.count - AHEAD:
            prefetch(system.places, home_slot(len(system.places), awake.items[row + AHEAD].id), 0)
        if item_at(items, row).count and (not must_move or _has_moved(system, row)):
            enlist(system.search, row)
        row = _first_row(items, since, row + 1)
    finish_round(system.search, True)
    system.looked_at, system.is_stirred = now, awake.count > 0


@kernel("stacking")
def join_due_pairs(system: Stacking, now: int) -> None:
    items, joins, due, slots = system.items, system.joins, 0, 1024
    while due < joins.count and joins.rows[due, DUE] <= now:
        due += 1
    while slots < 32 * due:  # so that nearly every other item meets a free slot at once
        slots *= 2
    if len(system.joining) < slots:
        system.make_room_for_joins(slots)
    table = system.joining
    for slot in range(slots):
        table[slot].id = 0
    for join in range(due):
        for end in (SEEKER, OTHER):
            entry = table[slot_for_id(table, slots, joins.rows[join, end])]
            entry.id, entry.row = joins.rows[join, end], NOT_FOUND
    locate_joining(system, slots, -items.asleep.rows_used, 0)
    if items.awake.count >= system.search.threads.rows_min:
        system.locate_in_parallel(slots)
    else:
        locate_joining(system, slots, 0, items.awake.count)
    for join in range(due):
        one = table[slot_for_id(table, slots, joins.rows[join, SEEKER])]
        other = table[slot_for_id(table, slots, joins.rows[join, OTHER])]
        if one.row != NOT_FOUND and other.row != NOT_FOUND and can_join(system, one.row, other.row):
            one.row, other.row = woken(items, one.row), woken(items, other.row)
            stack_pair(system.params, items, one.row, other.row)
    joins.count -= due
    for join in range(joins.count):
        for column in range(3):
            joins.rows[join, column] = joins.rows[join + due, column]


@kernel("stacking", fixed=True)
def locate_joining(system: Stacking, slots: int, start: int, end: int) -> int:
    """Enter those of these rows in the table `joining` whose ids it has."""
    items, table = system.items, system.joining
    since = items.clock.now - items.params.join_delay  # both of a pair were awake then
    row = _first_row(items, since, start)
    while row < end:
        prefetch(items.awake.items, max(min(row + 2 * AHEAD, end - 1), 0), ID_OFFSET)
        item = item_at(items, row)
        entry = table[slot_for_id(table, slots, item.id)]
        if entry.id != 0 and item.count:
            entry.row = row
        row = _first_row(items, since, row + 1)
    return 0


@kernel("stacking", fixed=True)
def can_join(system: Stacking, row: int, other_row: int) -> bool:
    items, params = system.items, system.params
    one, other = item_at(items, row), item_at(items, other_row)
    room = items.ledger.kinds.table[one.kind].stacker_cap - one.count
    both_may = may_stack(params, items, row) and may_stack(params, items, other_row)
    return bool(both_may and one.kind == other.kind and other.count <= room)
