"""Minecarts, and falling and moving blocks. There are few, so a frame lists them whole."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clumpsim.engine.arrays import NONE
from clumpsim.engine.entities.minecarts.store import SLOTS, TYPES
from clumpsim.engine.world import World
from clumpsim.host.views.moving_blocks import Stroke, moving_rows, strokes_of
from clumpsim.host.views.sections import SectionEncoder
from clumpsim_client.wire import Message, Region

BODIES_MAX = 2048  # of each sort in a view, so that the last piece of a frame stays under 1 MiB


class BodyCopies(NamedTuple):
    minecarts: NDArray[Any]
    items_held: NDArray[Any]
    falling: NDArray[Any]
    palette_entries: list[int]
    strokes: list[tuple[Stroke, int]]  # each with its palette entry

    def describe(self) -> Message:
        carts, falling = self.minecarts, self.falling
        yaws = np.degrees(np.arctan2(carts["heading_z"], carts["heading_x"])).round(1)
        listed = carts[["id", "type", "x", "y", "z"]].tolist()
        return {
            "minecarts_in_view": [
                {"id": identity, "type": TYPES[kind], "pos": pos, "yaw": yaw, "items": held}
                for (identity, kind, *pos), yaw, held in zip(
                    listed, yaws.tolist(), self.items_held.tolist(), strict=True
                )
            ],
            "falling_blocks_in_view": [
                {"id": identity, "pos": pos, "block": entry}
                for (identity, *pos), entry in zip(
                    falling[["id", "x", "y", "z"]].tolist(), self.palette_entries, strict=True
                )
            ],
            "moving_blocks_in_view": [stroke.describe(entry) for stroke, entry in self.strokes],
        }


def copy_bodies(world: World, region: Region | None, encoder: SectionEncoder) -> BodyCopies:
    level = world.level
    carts = _in_view(level.minecarts.living(), region)
    falling = _in_view(level.falling.rows[: level.falling.count], region)
    held, has_slots = np.zeros(len(carts), np.int64), carts["inventory"] != NONE
    if has_slots.any():
        slots = level.inventories.table(carts["inventory"][has_slots], max(SLOTS))
        held[has_slots] = slots["count"].sum(axis=1)
    entries = [encoder.entry(state) for state in falling["state"].tolist()]
    strokes = []
    if level.block_entities.moving.count:
        moving = strokes_of(_in_view(moving_rows(world), region))[:BODIES_MAX]
        strokes = [(stroke, encoder.entry(stroke.state)) for stroke in moving]
    return BodyCopies(carts, held, falling, entries, strokes)


def inside(rows: NDArray[Any], region: Region) -> NDArray[np.bool_]:
    within = np.ones(len(rows), bool)
    for axis, low, high in zip("xyz", region[:3], region[3:], strict=True):
        within &= (rows[axis] >= low) & (rows[axis] < high)
    return within


def _in_view(rows: NDArray[Any], region: Region | None) -> NDArray[Any]:
    return (rows if region is None else rows[inside(rows, region)])[:BODIES_MAX].copy()
