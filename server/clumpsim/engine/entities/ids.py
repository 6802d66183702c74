"""The one space of ids that all entities share. No id is given out twice."""

from clumpsim.core.limits import ID_MAX
from clumpsim.engine.clock import Clock
from clumpsim.jit import Shared


class EntityIds(Shared):
    """Entities that are ticked in order of spawning, as items are, count from 1 up to ID_MAX.

    An item's id sets the rhythm of its moves, so entities that take no part in that order, such
    as eyes of ender, are numbered above ID_MAX and do not shift it.
    """

    last: int

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._last_unordered = ID_MAX

    def take_unordered(self) -> int:
        # Counting on from the tick spares a snapshot the ids of entities that are gone.
        self._last_unordered = max(self._last_unordered, ID_MAX + self._clock.now) + 1
        return self._last_unordered

    def note_in_use(self, unordered: int) -> None:
        self._last_unordered = max(self._last_unordered, unordered)
