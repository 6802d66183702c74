"""The tables that lead from a block state to its behaviours and its block entity."""

from collections.abc import Sequence

from clumpsim.engine.block_entities.entity_type import BlockEntityType, add_to_traits
from clumpsim.engine.blocks.behaviour import (
    BlockBehaviour,
    tabulate_hooks,
    tabulate_properties,
    tabulate_traits,
)


class BlockTables:
    def __init__(
        self, behaviours: Sequence[BlockBehaviour], entity_types: Sequence[BlockEntityType]
    ) -> None:
        self.behaviours, self.entity_types = list(behaviours), list(entity_types)
        self.traits, self.hooks = tabulate_traits(behaviours), tabulate_hooks(behaviours)
        self.properties = tabulate_properties()
        add_to_traits(self.traits, entity_types)
