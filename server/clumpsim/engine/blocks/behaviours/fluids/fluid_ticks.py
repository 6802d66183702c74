"""The phase of fluid ticks, and scheduling them by the million for a large edit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import prod
from typing import Annotated, Any

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.fluids.hooks import meets_water, react
from clumpsim.engine.blocks.scheduled_ticks import ScheduledTicks
from clumpsim.engine.blocks.scheduler import FLUID_PHASE, SCHEDULED_TICK, schedule
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.level import Level
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import Array, call_kernel_at, kernel

BULK_CELLS = 2048  # an edit that changes more cells in or beside fluid schedules them in bulk
Mask = Annotated[Array, np.bool_, 3]


@dataclass(frozen=True)
class Bulk:
    """Ticks that were scheduled in one go, in the order x, y, z of a box."""

    orders: range
    low: Cell
    shape: Sequence[int]


class FluidTicks(ScheduledTicks):
    """In a snapshot each is its due tick, its fluid and its cell. Those of a bulk are one entry,
    with the corner and the shape of its box and a bit for each cell."""

    name = "fluids"

    def __init__(self, level: Level, behaviours: Sequence[BlockBehaviour]) -> None:
        super().__init__(level, FLUID_PHASE, behaviours)
        self._bulks: list[Bulk] = []

    def schedule_in_bulk(self, low: Cell, touched: Mask) -> None:
        """Each fluid in these cells hears of a change, in the order x, y, z. Lava hardens last."""
        first = self.level.scheduler.scheduled
        hardens = update_fluids(self.level, low, touched, False)
        self._note_bulk(first, low, touched.shape)
        if hardens:
            update_fluids(self.level, low, touched, True)

    def lister(self) -> Callable[[Array], list[Any]]:
        return partial(_list_ticks, self.names, list(self._bulks))

    def restore_entry(self, due: int, name: str, *details: Any) -> None:
        scheduler, behaviour, (x, y, z) = self.level.scheduler, self.number_of(name), details[0]
        if len(details) == 1:
            schedule(scheduler, self.queue, (x, y, z), behaviour, due, 0)
            return
        _, shape, bits = details
        cells = np.flatnonzero(np.unpackbits(np.frombuffer(bits, np.uint8), count=prod(shape)))
        ticks, first = np.zeros(len(cells), SCHEDULED_TICK), scheduler.scheduled
        ticks["due"], ticks["behaviour"] = due, behaviour
        for axis, start, offsets in zip(
            "xyz", (x, y, z), np.unravel_index(cells, shape), strict=True
        ):
            ticks[axis] = start + offsets
        self.schedule_all(ticks)
        self._note_bulk(first, (x, y, z), shape)

    def _note_bulk(self, first: int, low: Cell, shape: Sequence[int]) -> None:
        scheduler = self.level.scheduler
        if scheduler.count <= scheduler.scheduled - first:  # all earlier ticks have run
            self._bulks.clear()
        self._bulks.append(Bulk(range(first, scheduler.scheduled), low, shape))


@kernel("fluids")
def update_fluids(level: Level, low: Cell, touched: Mask, hardening: bool) -> bool:
    """Either the lava that hardens, or all else. Returns whether there is such lava."""
    any_hardens = False
    for east in range(touched.shape[0]):
        for up in range(touched.shape[1]):
            for south in range(touched.shape[2]):
                if not touched[east, up, south]:
                    continue
                x, y, z = low[0] + east, low[1] + up, low[2] + south
                here = trait_at(level.terrain, x, y, z)
                hardens = here.fluid == LAVA and meets_water(level.terrain, x, y, z)
                any_hardens |= hardens
                if here.fluid and hardens == hardening:
                    react(level, x, y, z, 0)
                    own = level.terrain.hooks[here.behaviour].neighbour_update
                    if own and not hardens:
                        call_kernel_at(own, (level, x, y, z, 0))
    return any_hardens


def _list_ticks(names: Sequence[str], bulks: Sequence[Bulk], ticks: Array) -> list[Any]:
    bounds = [bound for bulk in bulks for bound in (bulk.orders.start, bulk.orders.stop)]
    stretches = np.searchsorted(bounds, ticks["order"], "right")  # the odd ones are bulks
    breaks = np.flatnonzero(np.diff(stretches) | np.diff(ticks["due"])) + 1
    listed: list[Any] = []
    for start, end in pairwise([0, *breaks.tolist(), len(ticks)] if len(ticks) else []):
        run = ticks[start:end]
        if stretches[start] % 2 == 0:
            singles = run[["due", "behaviour", "x", "y", "z"]].tolist()
            listed += [[due, names[behaviour], cell] for due, behaviour, *cell in singles]
            continue
        bulk = bulks[stretches[start] // 2]
        mask = np.zeros(bulk.shape, bool)
        mask[tuple(run[axis] - low for axis, low in zip("xyz", bulk.low, strict=True))] = True
        box = [list(bulk.low), list(bulk.shape), np.packbits(mask).tobytes()]
        listed.append([int(run["due"][0]), names[run["behaviour"][0]], *box])
    return listed
