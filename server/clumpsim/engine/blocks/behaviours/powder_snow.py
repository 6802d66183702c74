"""Powder snow slows an item and puts it out. A burning item melts it."""

from typing import Any

from clumpsim.core.schema import keys
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.updates import remove_block
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.physics.contacts import QUENCHES, STUCK, WETS
from clumpsim.engine.items.physics.route import Leg, swept_box
from clumpsim.engine.items.physics.shapes import CRUST_FALL
from clumpsim.engine.items.records import IN_COBWEB, IN_POWDER_SNOW, Item
from clumpsim.engine.items.touching import was_quenched
from clumpsim.engine.level import Level
from clumpsim.engine.system import System
from clumpsim.gamedata.varying_shapes import SNOW_HEIGHT
from clumpsim.jit import Kernel, kernel


@kernel("hazards", fixed=True)
def sink(terrain: Terrain, item: Item, x: int, y: int, z: int, leg: Leg, ignored: int) -> int:
    if item.fall_distance > CRUST_FALL and swept_box(leg)[1] >= y + SNOW_HEIGHT:
        return 0
    item.flags, item.fall_distance = item.flags & ~IN_COBWEB | IN_POWDER_SNOW, 0
    return STUCK | WETS | QUENCHES


@kernel("touches")
def melt(level: Level, item_row: int, x: int, y: int, z: int) -> None:
    if was_quenched(level, item_row):
        remove_block(level, x, y, z)


class FallCounting(System):
    """It only stores that the world has had powder snow, and so counts how far items fall."""

    name = "falls"
    schema = keys({"counted": bool})

    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain

    def kernel(self) -> Kernel[..., int]:
        return is_never_due

    def state(self) -> Any:
        return {"counted": True} if self._terrain.counts_falls else {}

    def restore(self, state: Any) -> None:
        self._terrain.counts_falls |= state["counted"]


@kernel("items", fixed=True)
def is_never_due(system: System, now: int) -> int:
    return NEVER


POWDER_SNOW = BlockBehaviour("powder_snow", ["powder_snow"], item_inside=sink, entity_touches=melt)
