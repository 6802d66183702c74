"""What pistons are moving, as viewers get it."""

from functools import cache
from typing import NamedTuple

import numpy as np

from clumpsim.core.geometry import DIRECTIONS, STEPS, Cell
from clumpsim.engine.blocks.behaviours.pistons.moving_data import (
    CARRIED,
    DIRECTION,
    EXTENDING,
    HALF_STEPS,
    HALF_STEPS_MAX,
    IS_SOURCE,
    RETRACTING,
    STILL,
)
from clumpsim.engine.world import World
from clumpsim.gamedata import blocks
from clumpsim.jit import Array
from clumpsim_client.wire import Message

_MOVING_STATES = blocks.find_block("moving_piston").states


class Stroke(NamedTuple):
    """One block on its way into a cell."""

    state: int
    cell: Cell
    step: Cell
    half_steps: int

    def describe(self, palette_entry: int) -> Message:
        return {
            "pos": self._place(1 - self.half_steps / HALF_STEPS_MAX),
            "from": self._place(1),
            "to": self._place(0),
            "block": palette_entry,
        }

    def _place(self, short_by: float) -> list[float]:
        (x, y, z), (east, up, south) = self.cell, self.step
        return [x + 0.5 - short_by * east, y - short_by * up, z + 0.5 - short_by * south]


def moving_rows(world: World) -> Array:
    """The block entities of all moving blocks."""
    store = world.level.block_entities
    rows = store.rows[: store.rows_used]
    states = rows["state"]
    rows = rows[(states >= _MOVING_STATES.start) & (states < _MOVING_STATES.stop)]
    return rows.take(np.flatnonzero(rows["data"][:, DIRECTION] != STILL))


def strokes_of(rows: Array) -> list[Stroke]:
    strokes = []
    for (x, y, z, state), data in zip(
        rows[["x", "y", "z", "state"]].tolist(), rows["data"].tolist(), strict=True
    ):
        cell, carried = (x, y, z), data[CARRIED]
        if data[DIRECTION] == RETRACTING and data[IS_SOURCE]:
            # The engine has the whole piston in this block. Its base stays, and its head slides in.
            base, carried = _base_and_head(carried)
            strokes.append(Stroke(base, cell, (0, 0, 0), 0))
        step = _step(state, extending=data[DIRECTION] == EXTENDING)
        strokes.append(Stroke(carried, cell, step, data[HALF_STEPS]))
    return strokes


@cache
def _step(moving_state: int, extending: bool) -> Cell:
    x, y, z = STEPS[DIRECTIONS.index(blocks.properties_of(moving_state)["facing"])]
    return (x, y, z) if extending else (-x, -y, -z)


@cache
def _base_and_head(piston: int) -> tuple[int, int]:
    name, facing = blocks.block_of(piston).name, blocks.properties_of(piston).get("facing", "up")
    sticky = name == "minecraft:sticky_piston"
    return (
        blocks.state_of(
            "sticky_piston" if sticky else "piston", {"facing": facing, "extended": "true"}
        ),
        blocks.state_of(
            "piston_head", {"facing": facing, "type": "sticky" if sticky else "normal"}
        ),
    )
