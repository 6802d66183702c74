"""What is read of a world at one point of a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.engine.world import World

Table = NDArray[Any]


@dataclass(frozen=True)
class Reading:
    tick: int
    entities: int
    on_ground: int
    collected: int
    ledger: dict[str, int]
    stored_away: int  # by wool and by storage that never fills
    counted: dict[str, int]  # by colour, across resets
    carried: dict[str, int]  # by each player
    cells: Table  # of the containers; shared between readings while they stay the same
    held: Table  # by each of them
    items: Table | None  # `World.visible_items`, only in the few readings that need one

    @property
    def arrived(self) -> int:
        """All items that have come onto the ground."""
        gone = sum(self.ledger.get(column, 0) for column in ("despawned", "destroyed", "departed"))
        return self.on_ground + self.collected + gone

    def held_in(self, cells: Table) -> Table:
        """What the containers in these cells held; 0 where there was none."""
        if cells is self.cells:
            return self.held
        held = dict(zip(map(tuple, self.cells.tolist()), self.held.tolist(), strict=True))
        return np.array([held.get(tuple(cell), 0) for cell in cells.tolist()], np.int16)


def take_reading(world: World, previous: Reading | None, *, with_items: bool) -> Reading:
    summary, (cells, held) = world.summary(digest=False), world.containers.items_held()
    if previous and np.array_equal(cells, previous.cells):
        cells = previous.cells
    return Reading(
        tick=world.now,
        entities=summary["entities"],
        on_ground=summary["items"],
        collected=world.collected,
        ledger=summary["ledger"],
        stored_away=world.counters.total(),
        counted=world.counters.running_totals(),
        carried={player.name: player.held().total() for player in world.players},
        cells=cells,
        held=held,
        items=world.visible_items() if with_items else None,
    )
