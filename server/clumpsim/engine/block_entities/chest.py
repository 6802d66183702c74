"""Containers that do nothing but hold items."""

from clumpsim.engine.block_entities.entity_type import BlockEntityType
from clumpsim.engine.block_entities.inventory import InventoryLayout
from clumpsim.engine.block_entities.slot_rules import BOX_RULES
from clumpsim.gamedata.block_groups import names

CHEST = BlockEntityType(
    "chest", names("chest trapped_chest #copper_chests barrel"), InventoryLayout(27)
)
SHULKER_BOX = BlockEntityType(
    "shulker_box", names("#shulker_boxes"), InventoryLayout(27, rules=BOX_RULES)
)
POT = BlockEntityType("decorated_pot", ["decorated_pot"], InventoryLayout(1))
SHELF = BlockEntityType("shelf", names("#wooden_shelves"), InventoryLayout(3))
