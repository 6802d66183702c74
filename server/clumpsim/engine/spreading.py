"""One fluid tick of one cell: it settles its own level, then flows down or sideways."""

from contextlib import suppress
from typing import TYPE_CHECKING

from clumpsim.engine.fluid_tables import FULL, Liquid, fluid_tables
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import AIR, state_of
from clumpsim.gamedata.traits import LAVA, STEPS, WATER
from clumpsim.kernels.records import Cell

if TYPE_CHECKING:
    from clumpsim.engine.world import World

# Indexes into STEPS, which lists each face next to its opposite.
DOWN, UP = 0, 1
SIDES = (2, 3, 4, 5)


def neighbour(cell: Cell, face: int) -> Cell:
    step = STEPS[face]
    return (cell[0] + step[0], cell[1] + step[1], cell[2] + step[2])


def place(world: "World", cell: Cell, state: int) -> None:
    """Sets a block, unless the world ends there or has no room for it."""
    with suppress(InputError):
        world.set_block(cell, state)


class Spreading:
    """The rules for one liquid in one world."""

    def __init__(self, world: "World", liquid: Liquid) -> None:
        self._world, self._liquid = world, liquid
        self._tables = tables = fluid_tables()
        self._holds = tables.fluid == liquid.number
        self._source = self._holds & tables.source
        self._empty = ~tables.stops & (tables.fluid == 0)
        self._passable = ~tables.stops & ~self._source
        open_top = (tables.full_faces >> UP & 1) == 0  # a waterlogged top slab carries a stream
        self._hole = ~tables.stops | (self._holds & open_top)
        self._source_state = liquid.state(0)

    def tick(self, cell: Cell) -> None:
        state = self._world.blocks.get(*cell)
        if not self._holds[state]:
            return
        if not self._source[state] and (settled := self._settled(cell)) != state:
            state = settled
            place(self._world, cell, state)
        if state == AIR:
            return
        below = self._beside(cell, DOWN)
        if self._flow_down(cell, state, below):
            if sum(self._source[self._beside(cell, side)] for side in SIDES) >= 3:
                self._flow_sideways(cell, state)
        elif self._source[state] or not self._hole[below]:
            self._flow_sideways(cell, state)

    def _beside(self, cell: Cell, face: int) -> int:
        return self._world.blocks.get(*neighbour(cell, face))

    def _leaks(self, state: int, face: int) -> bool:
        """Whether the state holds this liquid and lets it out: a waterlogged block may not."""
        return bool(self._holds[state]) and not self._tables.full_faces[state] >> face & 1

    def _settled(self, cell: Cell) -> int:
        """The state that its neighbours give a cell that is no source."""
        feeding = [
            state for side in SIDES if self._leaks(state := self._beside(cell, side), side ^ 1)
        ]
        if self._liquid.makes_sources and sum(self._source[state] for state in feeding) >= 2:
            below = self._beside(cell, DOWN)
            if self._tables.solid[below] or self._source[below]:
                return self._source_state
        if self._leaks(self._beside(cell, UP), DOWN):
            return self._source_state + FULL
        highest = max((int(self._tables.amount[state]) for state in feeding), default=0)
        amount = highest - self._liquid.drop_off
        return self._source_state + FULL - amount if amount > 0 else AIR

    def _flow_down(self, cell: Cell, state: int, below: int) -> bool:
        if self._tables.stops[below] or not self._leaks(state, DOWN):
            return False
        under = neighbour(cell, DOWN)
        if self._empty[below]:
            place(self._world, under, self._settled(under))
        elif self._liquid.number == LAVA and self._tables.fluid[below] == WATER:
            place(self._world, under, state_of("stone"))
        else:
            return False
        return True

    def _flow_sideways(self, cell: Cell, state: int) -> None:
        if self._tables.amount[state] <= self._liquid.drop_off:
            return
        beside = {side: self._beside(cell, side) for side in SIDES if self._leaks(state, side)}
        if not any(self._empty[there] for there in beside.values()):
            return
        ways = [side for side, there in beside.items() if self._passable[there]]
        targets = [
            neighbour(cell, side)
            for side in self._nearest_to_a_hole(cell, ways)
            if self._empty[beside[side]]
        ]
        # All take their states from the world as it is before any of them fills.
        for target, settled in [(target, self._settled(target)) for target in targets]:
            place(self._world, target, settled)

    def _nearest_to_a_hole(self, cell: Cell, ways: list[int]) -> list[int]:
        """The sides with the fewest steps to a hole, or all of them if none is in reach."""
        if len(ways) == 1:
            return ways
        x, y, z = cell
        reach = self._liquid.slope_search + 1
        states = self._world.blocks.read((x - reach, y - 1, z - reach), (x + reach, y, z + reach))
        passable = self._passable[states[:, 1]]
        holes = passable & self._hole[states[:, 0]]
        if not holes.any():
            return ways
        fronts = {side: {(reach + STEPS[side][0], reach + STEPS[side][2])} for side in ways}
        for steps in range(reach):
            if steps:
                fronts = {
                    side: {
                        spot
                        for i, j in front
                        for spot in ((i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1))
                        if passable[spot]
                    }
                    for side, front in fronts.items()
                }
            if arrived := [side for side in ways if any(holes[spot] for spot in fronts[side])]:
                return arrived
        return ways
