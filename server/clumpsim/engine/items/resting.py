"""The systems that put resting items to sleep, and despawn them there."""

from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.physics.timers import lifetime
from clumpsim.engine.items.records import GONE, RESTING
from clumpsim.engine.items.sleep import despawn_sleepers
from clumpsim.engine.items.store import ItemStore, compact
from clumpsim.engine.journal import DESPAWNED
from clumpsim.engine.ledger import remove
from clumpsim.engine.system import System
from clumpsim.jit import Kernel, kernel


class SleeperDespawning(System):
    """A sleeper can still merge in its last tick, but is gone before the hoppers look."""

    items: ItemStore

    phase = "sleep"

    def __init__(self, items: ItemStore) -> None:
        self.items = items

    def kernel(self) -> Kernel[..., int]:
        return despawn_due_sleepers


@kernel("items", fixed=True)
def despawn_due_sleepers(system: SleeperDespawning, now: int) -> int:
    items = system.items
    if items.asleep.next_despawn > now:
        return items.asleep.next_despawn
    despawn_sleepers(items.params, items.ledger, items.asleep, now)
    awake = items.awake
    for row in range(awake.moved, awake.count):  # a plate or a rail may have woken one just now
        item = awake.items[row]
        if item.count and item.age >= lifetime(items.params, items.ledger.kinds, item):
            remove(items.ledger, item, DESPAWNED)
            awake.marks[row] = GONE
    awake.all_marks |= GONE
    return now + 1


class FallingAsleep(System):
    """It also closes the gaps that this tick's removed items have left."""

    items: ItemStore

    phase = "sleep"

    def __init__(self, items: ItemStore) -> None:
        self.items = items

    def kernel(self) -> Kernel[..., int]:
        return put_resting_to_sleep


@kernel("items")
def put_resting_to_sleep(system: FallingAsleep, now: int) -> int:
    if system.items.awake.all_marks & (RESTING | GONE):
        compact(system.items, now)
    return NEVER
