"""Containers with rules for their slots, and the data that comparators read from machines.

They hold their items as in the game, but none smelts, brews, crafts or plays. Each notes a gap
when it would.
"""

from clumpsim.core.geometry import DOWN, EAST, NORTH, SOUTH, UP, WEST
from clumpsim.engine.block_entities.entity_type import BlockEntityType
from clumpsim.engine.block_entities.inventory import InventoryLayout, is_empty, slot_of
from clumpsim.engine.block_entities.slot_rules import (
    BOOKSHELF_RULES,
    BOTTLES,
    BREWING_FUEL,
    BREWING_RULES,
    CHARGES,
    CRAFTER_RULES,
    FURNACE_FUEL,
    FURNACE_INPUT,
    FURNACE_RESULT,
    FURNACE_RULES,
    INGREDIENT_SLOT,
    JUKEBOX_RULES,
    PAGES,
    PLAYING,
    groups_in,
)
from clumpsim.engine.block_entities.store import block_entity_at
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.redstone.power import is_powered
from clumpsim.engine.blocks.properties import LIT, is_set, property_number, with_flag
from clumpsim.engine.blocks.scheduled_ticks import schedule_tick
from clumpsim.engine.blocks.terrain import state_at
from clumpsim.engine.blocks.update_stack import ALL_FACES
from clumpsim.engine.blocks.updates import SOFT, set_block
from clumpsim.engine.gaps import gap_number
from clumpsim.engine.level import Level
from clumpsim.gamedata import block_groups
from clumpsim.gamedata.blocks import find_block
from clumpsim.gamedata.item_groups import (
    BLASTED,
    BLAZE_POWDER,
    FUEL,
    INGREDIENT,
    POTION,
    SMELTED,
    SMOKED,
)
from clumpsim.jit import kernel

SMELTING = gap_number("a furnace would burn, and smelting is not simulated")
BREWING = gap_number("a brewing stand would work, and brewing is not simulated")
CRAFTING = gap_number("a crafter with items in it was fired, and crafting is not simulated")
MUSIC = gap_number("a jukebox would give power while it plays, which is not simulated")
NO_BOOK = gap_number("the book on a lectern is not known, so comparators read 0 from it")

CRAFTER_DELAY = 4
TRIGGERED, HAS_BOOK = property_number("triggered"), property_number("has_book")
HAS_BOTTLE = tuple(property_number(f"has_bottle_{slot}") for slot in range(BOTTLES))
FIRST_SMOKER_STATE = find_block("smoker").first
FIRST_BLAST_FURNACE_STATE = find_block("blast_furnace").first
_SIDES = (NORTH, SOUTH, WEST, EAST)


@kernel("machines")
def tick_furnace(level: Level, row: int) -> None:
    furnace, inventories = level.block_entities.rows[row], level.block_entities.inventories
    first_state, cooked = (
        level.terrain.traits[furnace.state].first_state,
        SMOKED | BLASTED | SMELTED,
    )
    if first_state == FIRST_SMOKER_STATE:
        cooked = SMOKED
    elif first_state == FIRST_BLAST_FURNACE_STATE:
        cooked = BLASTED
    can_cook = groups_in(inventories, furnace.inventory, FURNACE_INPUT) & cooked != 0
    has_fuel = groups_in(inventories, furnace.inventory, FURNACE_FUEL) & FUEL != 0
    if (can_cook and has_fuel) or is_set(level.terrain, furnace.state, LIT):
        level.gaps.note(SMELTING, furnace.x, furnace.y, furnace.z)


@kernel("machines")
def tick_brewing_stand(level: Level, row: int) -> None:
    stand, inventories = level.block_entities.rows[row], level.block_entities.inventories
    x, y, z, state, bottled = stand.x, stand.y, stand.z, int(stand.state), 0
    for slot in range(BOTTLES):
        filled = slot_of(inventories, stand.inventory, slot).count != 0
        state = with_flag(level.terrain, state, HAS_BOTTLE[slot], filled)
        bottled |= groups_in(inventories, stand.inventory, slot)
    if stand.data[CHARGES]:
        ingredient = groups_in(inventories, stand.inventory, INGREDIENT_SLOT)
        works = ingredient & INGREDIENT != 0 and bottled & POTION != 0
    else:
        works = groups_in(inventories, stand.inventory, BREWING_FUEL) & BLAZE_POWDER != 0
    if works:
        level.gaps.note(BREWING, x, y, z)
    set_block(level, x, y, z, state, SOFT)


@kernel("machines")
def tick_jukebox(level: Level, row: int) -> None:
    jukebox = level.block_entities.rows[row]
    if jukebox.data[PLAYING]:
        level.gaps.note(MUSIC, jukebox.x, jukebox.y, jukebox.z)


@kernel("machines")
def tick_lectern(level: Level, row: int) -> None:
    lectern = level.block_entities.rows[row]
    if is_set(level.terrain, lectern.state, HAS_BOOK) and not lectern.data[PAGES]:
        level.gaps.note(NO_BOOK, lectern.x, lectern.y, lectern.z)


@kernel("machines")
def check_power(level: Level, x: int, y: int, z: int, cause: int) -> None:
    state, powered = state_at(level.terrain, x, y, z), is_powered(level, x, y, z, ALL_FACES)
    if powered != is_set(level.terrain, state, TRIGGERED):
        if powered:
            schedule_tick(level, x, y, z, CRAFTER_DELAY, 0)
        set_block(level, x, y, z, with_flag(level.terrain, state, TRIGGERED, powered), SOFT)


@kernel("machines")
def note_crafting(level: Level, x: int, y: int, z: int) -> None:
    entities = level.block_entities
    crafter = entities.rows[block_entity_at(entities, x, y, z)]
    if not is_empty(entities.inventories, crafter.inventory):
        level.gaps.note(CRAFTING, x, y, z)


FURNACE = BlockEntityType(
    "furnace",
    ["furnace", "smoker", "blast_furnace"],
    InventoryLayout(
        3,
        inlets={UP: [FURNACE_INPUT], **{face: [FURNACE_FUEL] for face in (DOWN, *_SIDES)}},
        outlets={DOWN: [FURNACE_RESULT, FURNACE_FUEL]},
        rules=FURNACE_RULES,
    ),
    tick_furnace,
)
BREWING_STAND = BlockEntityType(
    "brewing_stand",
    ["brewing_stand"],
    InventoryLayout(
        5,
        inlets={
            UP: [INGREDIENT_SLOT],
            DOWN: [*range(BOTTLES), INGREDIENT_SLOT],
            **{face: [*range(BOTTLES), BREWING_FUEL] for face in _SIDES},
        },
        outlets={DOWN: [*range(BOTTLES), INGREDIENT_SLOT]},
        rules=BREWING_RULES,
    ),
    tick_brewing_stand,
)
CRAFTER = BlockEntityType("crafter", ["crafter"], InventoryLayout(9, rules=CRAFTER_RULES))
CRAFTER_TRIGGER = BlockBehaviour(
    "crafter", ["crafter"], neighbour_update=check_power, scheduled_tick=note_crafting
)
JUKEBOX = BlockEntityType(
    "jukebox", ["jukebox"], InventoryLayout(1, rules=JUKEBOX_RULES), tick_jukebox
)
BOOKSHELF = BlockEntityType(
    "chiseled_bookshelf", ["chiseled_bookshelf"], InventoryLayout(6, rules=BOOKSHELF_RULES)
)
LECTERN = BlockEntityType("lectern", ["lectern"], None, tick_lectern)
COMMAND_BLOCK = BlockEntityType("command_block", block_groups.names("*command_block"), None)
