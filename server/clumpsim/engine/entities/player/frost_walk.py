"""Frost walk: ice that thaws by itself."""

from contextlib import suppress
from typing import Protocol

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.tasks import Tasks, action
from clumpsim.gamedata.blocks import find_block, state_of

THAW_TICKS = 40
WATER, ICE = find_block("water"), state_of("ice")


class Editable(Protocol):
    blocks: Terrain

    def set_block(self, cell: Cell, state: int) -> int: ...


def freeze(tasks: Tasks, x: int, y: int, z: int) -> None:
    """Turns the cell to ice for a while, if it is water."""
    state = tasks.level.terrain.get(x, y, z)
    if state in WATER.states and set_block(tasks.level, x, y, z, ICE, FULL):
        for level in range(len(WATER.states)):  # tasks for earlier ice must not thaw this
            tasks.cancel("thaw", x, y, z, level)
        tasks.schedule(THAW_TICKS, "thaw", x, y, z, state - WATER.first)


@action
def thaw(world: Editable, x: int, y: int, z: int, level: int) -> None:
    if world.blocks.get(x, y, z) == ICE:
        with suppress(InputError):  # the world has no room for another changed section
            world.set_block((x, y, z), WATER.states[level])
