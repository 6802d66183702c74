"""Running totals of the number of item entities, so that measuring need not stop at each tick."""

from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.store import ItemStore
from clumpsim.engine.system import System
from clumpsim.jit import Kernel, kernel


class Census(System):
    """It counts after each tick since `reset`, and has no effect on the world."""

    items: ItemStore
    started_at: int
    counted_at: int
    entities: int  # then, and in the skipped ticks since
    entity_ticks: int
    peak: int

    phase = "sleep"

    def __init__(self, items: ItemStore) -> None:
        self.items = items

    def kernel(self) -> Kernel[..., int]:
        return take_census

    def reset(self) -> None:
        self.started_at = self.counted_at = self.items.clock.now
        self.entity_ticks = self.peak = 0
        self.entities = len(self.items)

    def mean(self) -> float:
        now = self.items.clock.now
        total = self.entity_ticks + self.entities * (now - self.counted_at)
        return total / (now - self.started_at) if now > self.started_at else len(self.items)


@kernel("items", fixed=True)
def take_census(census: Census, now: int) -> int:
    items = census.items
    census.entity_ticks += census.entities * (now - 1 - census.counted_at)
    census.entities, census.counted_at = items.awake.count + items.asleep.count, now
    census.entity_ticks += census.entities
    census.peak = max(census.peak, census.entities)
    return NEVER
