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
        self._last_unordered, self._had_crowd = ID_MAX, False

    def take_unordered(self, in_crowds: bool = False) -> int:
        """Entities that come `in_crowds` can leave the count ahead of the tick when they are gone,
        so their system stores `ahead_of_the_tick`."""
        self._had_crowd = in_crowds or bool(self.ahead_of_the_tick())
        # Counting on from the tick spares a snapshot the ids of entities that are gone.
        self._last_unordered = max(self._last_unordered, ID_MAX + self._clock.now) + 1
        return self._last_unordered

    def ahead_of_the_tick(self) -> int:
        """The last id, for as long as a crowd is the reason why the tick does not tell it; or 0."""
        is_ahead = self._had_crowd and self._last_unordered > ID_MAX + self._clock.now
        return self._last_unordered if is_ahead else 0

    def note_in_use(self, unordered: int, in_crowds: bool = False) -> None:
        self._last_unordered = max(self._last_unordered, unordered)
        self._had_crowd |= in_crowds
