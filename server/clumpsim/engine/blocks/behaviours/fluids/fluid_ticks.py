"""The phase of fluid ticks, and scheduling them by the million for a large edit."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import prod
from typing import Annotated, Any

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.schema import keys, list_of, require, row, validate, whole
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.fluids.hooks import hardened, react
from clumpsim.engine.blocks.scheduled_ticks import DUE, TICK_COLUMNS, ScheduledTicks
from clumpsim.engine.blocks.scheduler import FLUID_PHASE, SCHEDULED_TICK, schedule
from clumpsim.engine.blocks.terrain import trait_at
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import CELL, TOTAL
from clumpsim.gamedata.blocks import AIR
from clumpsim.gamedata.traits import LAVA
from clumpsim.jit import Array, call_kernel_at, kernel

BULK_CELLS = 2048  # an edit that changes more cells in or beside fluid schedules them in bulk
Mask = Annotated[Array, np.bool_, 3]

_SHAPE = row(*[whole(1, 2**23)] * 3)
_SINGLE_ENTRY = row(DUE, str, CELL)
_BULK_ENTRY = row(DUE, str, CELL, _SHAPE, bytes)
_BULK_CELLS_MAX = 2**26  # in its box; several times that of the largest fill


@dataclass(frozen=True)
class Bulk:
    """Ticks that were scheduled in one go, in the order x, y, z of a box."""

    orders: range
    low: Cell
    shape: Sequence[int]


class FluidTicks(ScheduledTicks):
    """In a snapshot each is its due tick, its fluid and its cell. Those of a bulk are one entry,
    with the corner and the shape of its box and a bit for each cell. Beside columns, a bulk is
    its first row, the row after its last, and its box."""

    name = "fluids"
    # `restore` checks each entry of the list, by its length.
    schema = list_of(list_of(Any, 5)) | keys(
        TICK_COLUMNS | {"bulks": list_of(row(TOTAL, TOTAL, CELL, _SHAPE))}
    )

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

    def column_extras(self) -> Callable[[Array], dict[str, Any]]:
        return partial(_list_bulks, list(self._bulks))

    def restore(self, state: Any) -> None:
        for index, entry in enumerate(state if isinstance(state, list) else ()):
            validate(entry, _BULK_ENTRY if len(entry) > 3 else _SINGLE_ENTRY, f"fluids[{index}]")
        super().restore(state)

    def restore_columns(self, state: dict[str, Any]) -> None:
        first, last_end = self.level.scheduler.scheduled, 0
        super().restore_columns(state)
        for start, end, (x, y, z), shape in state["bulks"]:
            require(last_end <= start < end <= len(state["due"]), "its fluid bulks overlap")
            require(prod(shape) <= _BULK_CELLS_MAX, "a fluid bulk is too large")
            for axis, low, size in zip("xyz", (x, y, z), shape, strict=True):
                cells = state[axis][start:end]
                require(low <= cells.min() <= cells.max() < low + size, "a tick is outside its box")
            self._bulks.append(Bulk(range(first + start, first + end), (x, y, z), shape))
            last_end = end

    def restore_entry(self, due: int, name: str, *details: Any) -> None:
        scheduler, behaviour, (x, y, z) = self.level.scheduler, self.number_of(name), details[0]
        if len(details) == 1:
            schedule(scheduler, self.queue, (x, y, z), behaviour, due, 0)
            return
        _, shape, bits = details
        require(prod(shape) <= 8 * len(bits), "a fluid mask is short")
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
                hardens = here.fluid == LAVA and hardened(level.terrain, x, y, z) != AIR
                any_hardens |= hardens
                if here.fluid and hardens == hardening:
                    react(level, x, y, z, 0)
                    own = level.terrain.hooks[here.behaviour].neighbour_update
                    if own and not hardens:
                        call_kernel_at(own, (level, x, y, z, 0))
    return any_hardens


def _runs(bulks: Sequence[Bulk], ticks: Array) -> Iterator[tuple[int, int, Bulk | None]]:
    """The start and end of each run of sorted ticks that share a due time, and a bulk or none."""
    bounds = [bound for bulk in bulks for bound in (bulk.orders.start, bulk.orders.stop)]
    stretches = np.searchsorted(bounds, ticks["order"], "right")  # the odd ones are bulks
    breaks = np.flatnonzero(np.diff(stretches) | np.diff(ticks["due"])) + 1
    for start, end in pairwise([0, *breaks.tolist(), len(ticks)] if len(ticks) else []):
        yield start, end, bulks[stretches[start] // 2] if stretches[start] % 2 else None


def _list_bulks(bulks: Sequence[Bulk], ticks: Array) -> dict[str, Any]:
    """A restored world needs them to list its ticks as this one will, once they are few."""
    runs = _runs(bulks, ticks)
    return {"bulks": [[*rows, list(bulk.low), list(bulk.shape)] for *rows, bulk in runs if bulk]}


def _list_ticks(names: Sequence[str], bulks: Sequence[Bulk], ticks: Array) -> list[Any]:
    listed: list[Any] = []
    for start, end, bulk in _runs(bulks, ticks):
        run = ticks[start:end]
        if bulk is None:
            singles = run[["due", "behaviour", "x", "y", "z"]].tolist()
            listed += [[due, names[behaviour], cell] for due, behaviour, *cell in singles]
            continue
        mask = np.zeros(bulk.shape, bool)
        mask[tuple(run[axis] - low for axis, low in zip("xyz", bulk.low, strict=True))] = True
        box = [list(bulk.low), list(bulk.shape), np.packbits(mask).tobytes()]
        listed.append([int(run["due"][0]), names[run["behaviour"][0]], *box])
    return listed
