"""Levers and buttons."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.power import update_if_was_on, update_with_support
from clumpsim.engine.blocks.behaviours.support import check_support
from clumpsim.engine.blocks.properties import POWERED, cycled
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick_for
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.updates import FULL, set_block
from clumpsim.engine.level import Level
from clumpsim.gamedata import block_groups
from clumpsim.gamedata.circuits import WOODEN_SWITCH
from clumpsim.jit import kernel

STONE_BUTTON_TICKS, WOODEN_BUTTON_TICKS = 20, 30


@kernel("switches")
def flip(level: Level, x: int, y: int, z: int) -> None:
    state = cycled(level.terrain, state_at(level.terrain, x, y, z), POWERED)
    set_block(level, x, y, z, state, FULL)
    update_with_support(level, x, y, z, state)


@kernel("switches")
def press(level: Level, x: int, y: int, z: int) -> None:
    state = state_at(level.terrain, x, y, z)
    button = level.terrain.circuits[state]
    if not button.strength:
        flip(level, x, y, z)
        ticks = WOODEN_BUTTON_TICKS if button.part == WOODEN_SWITCH else STONE_BUTTON_TICKS
        schedule_tick_for(level, (x, y, z), state, ticks, 0)


@kernel("switches")
def release(level: Level, x: int, y: int, z: int) -> None:
    if circuit_at(level.terrain, x, y, z).strength:
        flip(level, x, y, z)


LEVER = BlockBehaviour(
    "lever", ["lever"], removed=update_if_was_on, shape_update=check_support, use=flip
)
BUTTON = BlockBehaviour(
    "button",
    block_groups.names("#buttons"),
    removed=update_if_was_on,
    shape_update=check_support,
    scheduled_tick=release,
    use=press,
)
