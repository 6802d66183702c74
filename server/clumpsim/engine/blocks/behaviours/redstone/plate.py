"""Pressure plates."""

from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.power import (
    POWER_MAX,
    update_if_was_on,
    update_with_support,
)
from clumpsim.engine.blocks.behaviours.support import check_support
from clumpsim.engine.blocks.properties import POWER, POWERED, with_flag, with_value
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick_for
from clumpsim.engine.blocks.terrain import circuit_at, state_at
from clumpsim.engine.blocks.updates import SOFT, set_block
from clumpsim.engine.items.touching import count_entities, note_touch
from clumpsim.engine.level import Level
from clumpsim.gamedata import block_groups
from clumpsim.gamedata.circuits import HEAVY_PLATE, LIGHT_PLATE, WOODEN_SWITCH
from clumpsim.jit import kernel

INSET, HEIGHT = 1 / 16, 1 / 4
TICKS, WEIGHTED_TICKS = 20, 10
ENTITIES_PER_HEAVY_LEVEL = 10


@kernel("switches")
def weigh(level: Level, x: int, y: int, z: int) -> None:
    terrain, state = level.terrain, state_at(level.terrain, x, y, z)
    part = terrain.circuits[state].part
    weighted = (part == LIGHT_PLATE) | (part == HEAVY_PLATE)
    box = (x + INSET, y + 0.0, z + INSET, x + 1 - INSET, y + HEIGHT, z + 1 - INSET)
    load = count_entities(level, box, weighted or part == WOODEN_SWITCH)
    if part == HEAVY_PLATE:
        load = -(-load // ENTITIES_PER_HEAVY_LEVEL)
    new = with_value(terrain, state, POWER, min(load, POWER_MAX))
    new = with_flag(terrain, new, POWERED, load > 0)
    if set_block(level, x, y, z, new, SOFT):
        update_with_support(level, x, y, z, state)
    if load:
        schedule_tick_for(level, (x, y, z), state, WEIGHTED_TICKS if weighted else TICKS, 0)


@kernel("switches")
def weigh_if_off(level: Level, item_row: int, x: int, y: int, z: int) -> None:
    if not circuit_at(level.terrain, x, y, z).strength:
        weigh(level, x, y, z)


@kernel("switches")
def weigh_if_on(level: Level, x: int, y: int, z: int) -> None:
    if circuit_at(level.terrain, x, y, z).strength:
        weigh(level, x, y, z)


PLATE = BlockBehaviour(
    "plate",
    block_groups.names("#pressure_plates"),
    removed=update_if_was_on,
    shape_update=check_support,
    scheduled_tick=weigh_if_on,
    entity_touches=weigh_if_off,
)
PLATE_FOR_ITEMS = BlockBehaviour(
    "plate_contact",
    block_groups.names("#wooden_pressure_plates *weighted_pressure_plate"),
    item_inside=note_touch,
)
