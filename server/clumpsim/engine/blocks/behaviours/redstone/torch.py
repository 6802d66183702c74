"""Redstone torches, and how they burn out."""

from typing import Any

from clumpsim.core.schema import list_of, require, row
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.power import power_from, update_widely
from clumpsim.engine.blocks.behaviours.support import check_support
from clumpsim.engine.blocks.properties import LIT, with_flag
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick, will_tick_now
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.cell_queue import ANY_VALUE, append, count_entries, oldest
from clumpsim.engine.clock import NEVER
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import TICK, XYZ
from clumpsim.engine.system import System
from clumpsim.jit import inlined, kernel

DELAY = 2
BURNOUT_FLIPS, BURNOUT_WINDOW, BURNOUT_TICKS = 8, 60, 160


@inlined
def _is_out_of_date(level: Level, x: int, y: int, z: int, state: int) -> bool:
    torch = level.terrain.circuits[state]
    return bool((torch.strength > 0) == (power_from(level, x, y, z, torch.support) > 0))


@kernel("redstone")
def placed(level: Level, x: int, y: int, z: int, old: int) -> None:
    update_widely(level, x, y, z, state_at(level.terrain, x, y, z))


@kernel("redstone")
def neighbour_update(level: Level, x: int, y: int, z: int, cause: int) -> None:
    state = state_at(level.terrain, x, y, z)
    if _is_out_of_date(level, x, y, z, state) and not will_tick_now(level, x, y, z):
        schedule_tick(level, x, y, z, DELAY, 0)


@kernel("redstone")
def flip(level: Level, x: int, y: int, z: int) -> None:
    terrain, history, now = level.terrain, level.torch_history, level.clock.now
    while history.first < history.end and now - oldest(history).value > BURNOUT_WINDOW:
        history.first += 1
    state = state_at(terrain, x, y, z)
    if not _is_out_of_date(level, x, y, z, state):
        return
    if terrain.circuits[state].strength:
        set_block(level, x, y, z, with_flag(terrain, state, LIT, False), FULL)
        append(history, (x, y, z), now)
        if count_entries(history, (x, y, z), ANY_VALUE) >= BURNOUT_FLIPS:
            schedule_tick(level, x, y, z, BURNOUT_TICKS, 0)
    elif count_entries(history, (x, y, z), ANY_VALUE) < BURNOUT_FLIPS:
        set_block(level, x, y, z, with_flag(terrain, state, LIT, True), FULL)


class TorchHistory(System):
    """It only stores where and when torches went out lately."""

    name = "torches"
    schema = list_of(row(*XYZ, TICK))

    def __init__(self, level: Level) -> None:
        self._history, self._clock = level.torch_history, level.clock
        self.due = NEVER

    def state(self) -> Any:
        since = self._clock.now - BURNOUT_WINDOW
        return [list(entry) for entry in self._history.entries() if entry[3] > since]

    def restore(self, state: Any) -> None:
        ticks = [tick for *_, tick in state]
        require(ticks == sorted(ticks), "its torches did not go out in order")
        for x, y, z, tick in state:
            append(self._history, (x, y, z), tick)


TORCH = BlockBehaviour(
    "torch",
    ["redstone_torch", "redstone_wall_torch"],
    placed=placed,
    removed=update_widely,
    neighbour_update=neighbour_update,
    shape_update=check_support,
    scheduled_tick=flip,
)
