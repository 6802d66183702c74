"""What a plugin asks of an item, and what it makes of two. A sleeper's row is given as ~row."""

from clumpsim.engine.items.records import GONE, NO_PICKUP, Item
from clumpsim.engine.items.sleep import wake
from clumpsim.engine.items.store import ItemStore, last_ticked
from clumpsim.engine.journal import MERGED
from clumpsim.engine.ledger import book_merge, remove
from clumpsim.jit import Record, Shared, inlined, kernel
from clumpsim.servers.policy import Stacker, Survivor

_LARGER, _SEEKER, _NEWER = int(Survivor.LARGER), int(Survivor.SEEKER), int(Survivor.NEWER)


class StackerParams(Shared):
    """These are the fields of `Stacker`. `Kinds.table` has the radius and the cap."""

    in_whole_blocks: bool
    needs_radius: bool
    survivor: int
    on_spawn: bool
    interval: int
    only_after_moving: bool
    takes_every_partner: bool
    pickup_delay_max: int
    takes_longer_delay: bool
    resets_age: bool

    def compile(self, stacker: Stacker) -> None:
        for name in self._fields:
            setattr(self, name, getattr(stacker, name))


@inlined
def item_at(items: ItemStore, row: int) -> Record:
    """A sleeper's timers are as they were when it fell asleep."""
    return items.awake.items[row] if row >= 0 else items.asleep.items[~row]


@inlined
def woken(items: ItemStore, row: int) -> int:
    return row if row >= 0 else wake(items.awake, items.asleep, ~row, last_ticked(items))


@inlined
def may_stack(params: StackerParams, items: ItemStore, row: int) -> bool:
    item = item_at(items, row)
    delay = int(item.pickup_delay)
    if row < 0 and delay < NO_PICKUP:
        delay -= last_ticked(items) - items.asleep.entries[~row].since
    cap = items.ledger.kinds.table[item.kind].stacker_cap
    return bool(0 < item.count < cap and delay <= params.pickup_delay_max)


@inlined
def _seeker_survives(params: StackerParams, seeker: Item, other: Item) -> bool:
    if params.survivor == _LARGER and seeker.count != other.count:
        return bool(seeker.count > other.count)
    return bool(params.survivor == _SEEKER or (seeker.id > other.id) == (params.survivor == _NEWER))


@kernel("stacking", fixed=True)
def stack_pair(params: StackerParams, items: ItemStore, seeker_row: int, other_row: int) -> None:
    """Both are awake. The one that is absorbed is marked as gone."""
    awake = items.awake
    stays = _seeker_survives(params, awake.items[seeker_row], awake.items[other_row])
    source_row = other_row if stays else seeker_row
    survivor, source = awake.items[seeker_row if stays else other_row], awake.items[source_row]
    origin, goal = (source.x, source.y, source.z), (survivor.x, survivor.y, survivor.z)
    book_merge(items.ledger, source, survivor.id, source.count, origin, goal)
    survivor.count += source.count
    if params.takes_longer_delay:
        survivor.pickup_delay = max(survivor.pickup_delay, source.pickup_delay)
    if params.resets_age:
        survivor.age = 1
    remove(items.ledger, source, MERGED)
    awake.marks[source_row] = GONE
