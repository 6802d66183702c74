"""What happened since a viewer last looked. It has no effect on the world."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.jit import Array, Shared, callback, inlined, record

CAUSES = ("merged", "despawned", "destroyed", "collected", "picked_up", "consumed", "departed")
MERGED, DESPAWNED, DESTROYED, COLLECTED, PICKED_UP, CONSUMED, DEPARTED = range(len(CAUSES))
REMOVAL = record(id="i8", x="f8", y="f8", z="f8", count="i4", cause="u1")
MERGE = record(source="i8", survivor="i8", x="f8", y="f8", z="f8", count="i4")
ENTRIES_MAX = 2**18
_SECTION_LOG_LENGTH = 4096


@dataclass(frozen=True)
class Events:
    removed: Array  # of REMOVAL
    merges: Array  # of MERGE
    sections: set[Cell]
    overflowed: bool  # `removed` and `merges` hold only the first of more


class Journal(Shared):
    """Until it is started, its logs have no room and so cost nothing."""

    removals: Annotated[Array, REMOVAL]
    removal_count: int  # it goes on counting when the log is full
    merges: Annotated[Array, MERGE]
    merge_count: int
    section_log: Annotated[Array, np.int32, 2]
    section_count: int

    def __init__(self, entries: int = 0) -> None:
        self.removals, self.merges = np.empty(entries, REMOVAL), np.empty(entries, MERGE)
        self.section_log = np.zeros((0, 3), np.int32)
        self._sections: set[Cell] = set()

    def start(self) -> None:
        self.removals, self.merges = np.zeros(ENTRIES_MAX, REMOVAL), np.zeros(ENTRIES_MAX, MERGE)
        self.section_log = np.zeros((_SECTION_LOG_LENGTH, 3), np.int32)
        self.take()

    def note_sections(self, sections: Iterable[Cell]) -> None:
        if len(self.section_log):
            self._sections.update(sections)

    @callback
    def drain_section_log(self) -> None:
        self._sections.update(map(tuple, self.section_log[: self.section_count].tolist()))
        self.section_count = 0

    def take(self) -> Events:
        self.drain_section_log()
        events = Events(
            self.removals[: self.removal_count].copy(),
            self.merges[: self.merge_count].copy(),
            self._sections,
            max(self.removal_count, self.merge_count) > ENTRIES_MAX,
        )
        self.removal_count = self.merge_count = 0
        self._sections = set()
        return events

    def absorb(self, other: "Journal") -> None:
        """Append what another thread has logged."""
        for room, more in (
            (self.removals[self.removal_count :][: other.removal_count], other.removals),
            (self.merges[self.merge_count :][: other.merge_count], other.merges),
        ):
            room[:] = more[: len(room)]
        self.removal_count += other.removal_count
        self.merge_count += other.merge_count


@inlined
def note_changed_block(journal: Journal, x: int, y: int, z: int) -> None:
    log, last = journal.section_log, journal.section_count - 1
    if len(log) == 0 or (
        last >= 0 and (log[last, 0], log[last, 1], log[last, 2]) == (x >> 4, y >> 4, z >> 4)
    ):
        return
    log[last + 1, 0], log[last + 1, 1], log[last + 1, 2] = x >> 4, y >> 4, z >> 4
    journal.section_count += 1
    if journal.section_count == len(log):
        journal.drain_section_log()
