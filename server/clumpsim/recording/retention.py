"""Which snapshots to delete, so that a run's file stays small and recent seeks stay quick."""

from collections.abc import Sequence

import numpy as np

from clumpsim.recording.tables import Entry

SNAPSHOTS_MAX = 1500
SNAPSHOT_BYTES_MAX = 64 * 2**20  # of all together
SNAPSHOTS_MIN = 6  # however large they are


def snapshots_to_delete(entries: Sequence[Entry]) -> list[Entry]:
    """Those that leave the shortest gap for their age. Never the first, nor the last two."""
    kept, dropped = list(entries), []
    while len(kept) > SNAPSHOTS_MIN and (
        len(kept) > SNAPSHOTS_MAX or sum(entry.size for entry in kept) > SNAPSHOT_BYTES_MAX
    ):
        ticks = np.array([entry.tick for entry in kept])
        gaps, ages = ticks[2:-1] - ticks[:-3], ticks[-1] - ticks[1:-2] + 1
        dropped.append(kept.pop(1 + int(np.argmin(gaps / ages))))
    return dropped
