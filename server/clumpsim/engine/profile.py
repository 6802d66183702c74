"""Where the time of a tick goes. Nothing here reaches the state of a world."""

from time import perf_counter
from typing import Any

import numpy as np

from clumpsim.engine.items.store import ItemStore

PHASES = (
    "sources",
    "fluids",
    "sorting",
    "motion",
    "search",
    "merging",
    "hoppers",
    "sleep",
    "players",
)
WINDOW_TICKS = 100
BUSIEST_CHUNKS = 10


class Stopwatch:
    """The mean time of each phase over the last one or two hundred ticks that were timed."""

    def __init__(self) -> None:
        self._seconds = dict.fromkeys(PHASES, 0.0)
        self._earlier: dict[str, float] = {}
        self._ticks = 0
        self._last = 0.0

    def start(self) -> None:
        if self._ticks == WINDOW_TICKS:
            self._earlier, self._seconds = self._seconds, dict.fromkeys(self._seconds, 0.0)
            self._ticks = 0
        self._ticks += 1
        self._last = perf_counter()

    def lap(self, phase: str) -> None:
        now = perf_counter()
        self._seconds[phase] = self._seconds.get(phase, 0.0) + now - self._last
        self._last = now

    def means_ms(self) -> dict[str, float]:
        ticks = max(self._ticks + WINDOW_TICKS * bool(self._earlier), 1)
        return {
            phase: 1000 * (seconds + self._earlier.get(phase, 0.0)) / ticks
            for phase, seconds in self._seconds.items()
        }


def busiest_chunks(store: ItemStore) -> list[dict[str, Any]]:
    """The chunks with the most awake items, and then with the most of all."""
    xs, zs = (np.floor(store.column(axis)).astype(np.int64) >> 4 for axis in "xz")
    keys = (xs << 32) + (zs + 2**31)
    chunks, entities = np.unique(keys, return_counts=True)
    awake_chunks, awake_counts = np.unique(keys[: store.awake.count], return_counts=True)
    awake = np.zeros_like(entities)
    awake[np.searchsorted(chunks, awake_chunks)] = awake_counts
    return [
        {
            "x": chunks.item(index) >> 32,
            "z": chunks.item(index) % 2**32 - 2**31,
            "entities": entities.item(index),
            "awake": awake.item(index),
        }
        for index in np.lexsort((-entities, -awake))[:BUSIEST_CHUNKS]
    ]
