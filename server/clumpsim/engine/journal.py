"""What happened since a viewer last looked. It has no effect on the world."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from clumpsim.kernels.records import MERGE, REMOVAL, Array, Cell, Record

CAUSES = ("merged", "despawned", "destroyed", "collected", "picked_up")
ENTRIES_MAX = 2**18


@dataclass(frozen=True)
class Events:
    removed: Array  # of records.REMOVAL
    merges: Array  # of records.MERGE
    spawned: range
    sections: set[Cell]
    overflowed: bool  # `removed` and `merges` hold only the first of more


class Journal:
    def __init__(self, tally: Record) -> None:
        self._tally = tally
        self.removals = np.zeros(0, REMOVAL)
        self.merges = np.zeros(0, MERGE)
        self._first_new_id = 1
        self._sections: set[Cell] = set()

    def start(self) -> None:
        self.removals = np.zeros(ENTRIES_MAX, REMOVAL)
        self.merges = np.zeros(ENTRIES_MAX, MERGE)
        self.take()

    def note_sections(self, sections: Iterable[Cell]) -> None:
        if len(self.removals):
            self._sections.update(sections)

    def take(self) -> Events:
        removed, merged = self._tally["removals_logged"], self._tally["merges_logged"]
        events = Events(
            self.removals[:removed].copy(),
            self.merges[:merged].copy(),
            range(self._first_new_id, self._tally["last_id"] + 1),
            self._sections,
            bool(max(removed, merged) > ENTRIES_MAX),
        )
        self._tally["removals_logged"] = self._tally["merges_logged"] = 0
        self._first_new_id, self._sections = events.spawned.stop, set()
        return events
