"""Questions about the blocks of a build, as they were saved."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.geometry import EAST, NORTH, SOUTH, UP, WEST, Cell, beside
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.registry import block_tables
from clumpsim.gamedata.circuits import circuit_traits
from clumpsim.gamedata.traits import WATER, shape_boxes, traits
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.palettes import PaletteEntry
from clumpsim.inspection.stacks import Stack, short, stacks_by_cell

SIDES = (NORTH, SOUTH, WEST, EAST)
FURNACES = ("furnace", "blast_furnace", "smoker")

_DESTROYING = ("lava", "lava_cauldron", "fire", "soul_fire", "cactus")
_WITHIN_TWO = [step for step in product(range(-2, 3), repeat=3) if 0 < sum(map(abs, step)) <= 2]
_short_name = lru_cache(maxsize=4096)(short)


class Blueprint:
    def __init__(self, loaded: LoadedChunks, bounds: tuple[Cell, Cell]) -> None:
        self.loaded, self.bounds = loaded, bounds
        self.block = cache(loaded.block_at)
        self.lines = HopperLines(block_tables().traits, lambda cell: self.block(cell).state)
        self.containers = sorted(filter(self.is_container, loaded.inventory_blocks))
        self.slots = stacks_by_cell(loaded)

    def name(self, cell: Cell) -> str:
        return _short_name(self.block(cell).name)

    def is_container(self, cell: Cell) -> bool:
        """A composter does not count, since most are lids."""
        return self.block(cell).slots > 0 and self.name(cell) != "composter"

    def facing(self, cell: Cell) -> int:
        return int(circuit_traits()["facing"][self.block(cell).state])

    def ahead(self, cell: Cell) -> Cell:
        return beside(cell, self.facing(cell))

    def whole(self, cell: Cell) -> Cell:
        """The cell that stands for both halves of a double chest."""
        return min(self.lines.halves(cell))

    def stacks(self, cell: Cell) -> list[Stack]:
        """Of both halves of a double chest."""
        halves = self.lines.halves(cell)
        return [stack for half in halves for stack in self.slots.get(half, {}).values()]

    def water_level(self, cell: Cell) -> int | None:
        """0 for a source or falling water, and 1 to 7 as it thins out."""
        return _water_level(self.block(cell).state)

    def has_shape(self, cell: Cell) -> bool:
        return bool(traits()["boxes"][self.block(cell).state])

    def destroys_items(self, cell: Cell) -> bool:
        return self.name(cell) in _DESTROYING

    def is_inside(self, cell: Cell) -> bool:
        low, high = self.bounds
        return all(low[axis] <= cell[axis] <= high[axis] for axis in range(3))

    def is_open(self, cell: Cell) -> bool:
        """Whether it is a hopper that takes loose items from above."""
        return takes_loose_items(self.block(cell), self.block(beside(cell, UP)))

    def is_read(self, cell: Cell) -> bool:
        """By a comparator beside it, or behind one block."""
        for side in SIDES:
            near = beside(cell, side)
            if circuit_traits()["conductor"][self.block(near).state]:
                near = beside(near, side)
            if self.name(near) == "comparator" and self.facing(near) == side ^ 1:
                return True
        return False

    def can_fire(self, cell: Cell) -> bool:
        """Whether any source of power is near enough, by quasi-connectivity too."""
        near = (one for at in (cell, beside(cell, UP)) for one in cells_within_two(at))
        return any(circuit_traits()["is_source"][self.block(one).state] for one in near)


def takes_loose_items(block: PaletteEntry, above: PaletteEntry) -> bool:
    """A hopper under a container or a composter takes only from that."""
    is_hopper = block.name == "minecraft:hopper"
    return is_hopper and not above.slots and not traits()["stops_search"][above.state]


def boxes_of(state: int) -> NDArray[np.float64]:
    """Its shape: a row of low x, y, z and high x, y, z for each box."""
    trait = traits()[state]
    return shape_boxes()[trait["first_box"] : trait["first_box"] + trait["boxes"]]


@cache
def _water_level(state: int) -> int | None:
    trait = traits()[state]
    return 8 - int(trait["amount"]) if trait["fluid"] == WATER else None


def cells_within_two(cell: Cell) -> Iterator[Cell]:
    return (moved(cell, step) for step in _WITHIN_TWO)


def moved(cell: Cell, step: Sequence[int]) -> Cell:
    return cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]
