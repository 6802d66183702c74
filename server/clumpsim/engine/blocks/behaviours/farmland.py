"""Farmland and paths turn to dirt under a solid block, which lifts the items that lie on them."""

from clumpsim.core.geometry import UP
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick_for
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.items.queries import awake_in
from clumpsim.engine.items.store import wake_box
from clumpsim.engine.level import Level
from clumpsim.gamedata.blocks import state_of
from clumpsim.gamedata.circuits import GATE, MOVING_BLOCK
from clumpsim.jit import helper, kernel

DIRT, PATH = state_of("dirt"), state_of("dirt_path")
HEIGHT = 15 / 16


@helper
def _is_smothered(terrain: Terrain, x: int, y: int, z: int, state: int) -> bool:
    above = state_at(terrain, x, y + 1, z)
    part = terrain.circuits[above].part
    if part == MOVING_BLOCK:
        return state == PATH
    return bool(terrain.traits[above].solid and part != GATE)


@kernel("plants")
def check_cover(level: Level, x: int, y: int, z: int, state: int, face: int, beyond: int) -> int:
    if face == UP and _is_smothered(level.terrain, x, y, z, state):
        schedule_tick_for(level, (x, y, z), state, 1, 0)
    return state


@kernel("plants")
def turn_to_dirt(level: Level, x: int, y: int, z: int) -> None:
    state = state_at(level.terrain, x, y, z)
    if state != PATH and not _is_smothered(level.terrain, x, y, z, state):
        return
    gained = (x + 0.0, y + HEIGHT, z + 0.0, x + 1.0, y + 1.0, z + 1.0)
    wake_box(level.items, gained)
    awake, rows = level.items.awake, level.items.asleep.found
    for index in range(awake_in(awake, gained, rows)):
        awake.items[rows[index]].y = y + 1.0
    set_block(level, x, y, z, DIRT, FULL)


FARMLAND, DIRT_PATH = (
    BlockBehaviour(name, [name], shape_update=check_cover, scheduled_tick=turn_to_dirt)
    for name in ("farmland", "dirt_path")
)
