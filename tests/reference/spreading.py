"""How fluids spread and drain, harden, and turn into bubble columns."""

from typing import NamedTuple

from tests.reference import drops
from tests.reference.arithmetic import plus
from tests.reference.blocks import named, shut_together
from tests.reference.geometry import CLOCKWISE, DOWN, EAST, NORTH, SOUTH, UP, WEST, Y, opposite
from tests.reference.terrain import HEIGHTS


class Fluid(NamedTuple):
    name: str
    delay: int
    drop_off: int
    slope_search: int
    makes_sources: bool


FLUIDS = {"water": Fluid("water", 5, 1, 4, True), "lava": Fluid("lava", 30, 2, 2, False)}
NETHER_FLUIDS = FLUIDS | {"lava": Fluid("lava", 10, 1, 4, False)}
COLUMNS = {"soul_sand": "bubble_column[drag=false]", "magma_block": "bubble_column[drag=true]"}
FORMING_DELAY, FOLLOWING_DELAY = 20, 5
TICKS_PER_PHASE_MAX = 65_536  # the rest run late
BULK_CELLS = 2048  # a larger change in or beside fluid is scheduled in the order x, y, z


def _around(cell):
    return [cell, *(plus(cell, side) for side in (WEST, EAST, DOWN, UP, NORTH, SOUTH))]


class Spreading:
    def __init__(self, world):
        self.world, self.terrain = world, world.terrain
        # Each holds the tick at which a cell is due, in the order of scheduling.
        self.column_ticks, self.fluid_ticks = {}, {}

    def react(self, cell):
        """To its placing, or to a neighbour update."""
        block = self.terrain[cell]
        if rock := self._rock(cell):
            self.world.write(cell, named(rock))
        elif block.fluid:
            self._schedule(cell, self._fluid(block.fluid))

    def react_in_bulk(self, changed):
        wet = [cell for cell in changed if any(self.terrain[c].fluid for c in _around(cell))]
        if len(wet) > BULK_CELLS:
            told = [near for cell in wet for near in _around(cell)]
            for cell in sorted(told, key=lambda cell: (bool(self._rock(cell)), cell)):
                self.react(cell)

    def tick(self):
        for cell in self._due(self.column_ticks):
            del self.column_ticks[cell]
            self._form_column(cell)
        # Fluid ticks all stop being pending before the first one runs.
        due = self._due(self.fluid_ticks)
        for key in due:
            del self.fluid_ticks[key]
        for cell, name in due:
            if self.terrain[cell].fluid == name:
                self._flow(cell, self._fluid(name))

    def _fluid(self, name):
        return (NETHER_FLUIDS if self.terrain.is_nether else FLUIDS)[name]

    def _due(self, scheduled):
        due = [key for key, tick in scheduled.items() if tick <= self.world.now]
        return sorted(due, key=scheduled.get)[:TICKS_PER_PHASE_MAX]

    def _schedule(self, cell, fluid):
        self.fluid_ticks.setdefault((cell, fluid.name), self.world.now + fluid.delay)
        block, below = self.terrain[cell], self.terrain[plus(cell, DOWN)]
        if self._column_for(cell) is not block:
            follows = "bubble_column" in (block.name, below.name)
            delay = FOLLOWING_DELAY if follows else FORMING_DELAY
            self.column_ticks.setdefault(cell, self.world.now + delay)

    def _rock(self, cell):
        """The name of what lava turns into there, if it does."""
        block = self.terrain[cell]
        for side in (UP, NORTH, SOUTH, WEST, EAST) if block.fluid == "lava" else ():
            near = self._seen(cell, side)
            if near.fluid == "water":
                return "obsidian" if block.source else "cobblestone"
            if near.name == "blue_ice" and self._seen(cell, DOWN).name == "soul_soil":
                return "basalt"
        return None

    def _column_for(self, cell):
        block, below = self.terrain[cell], self.terrain[plus(cell, DOWN)]
        if block is not named("water") and block.name != "bubble_column":
            return block
        return below if below.name == "bubble_column" else named(COLUMNS.get(below.name, "water"))

    def _form_column(self, cell):
        changed = {}
        while (column := self._column_for(cell)) is not self.terrain[cell]:
            changed[cell] = self.terrain[cell]
            self.world.set_block(cell, column, strict=True)
            cell = plus(cell, UP)
        for cell, old in changed.items():
            self.world.announce(cell, old)

    def _flow(self, cell, fluid):
        block = self.terrain[cell]
        if not block.source:
            self.world.write(cell, self._settled(cell, fluid))
            block = self.terrain[cell]
            if block.fluid is None:
                return
        below = plus(cell, DOWN)
        if below[Y] not in HEIGHTS:  # it pours out of the world
            return
        if self._can_enter(cell, DOWN, fluid) and self.terrain[below].fluid != fluid.name:
            if self.terrain[below].fluid == "water":
                self.world.write(below, named("stone"))
            else:
                self._pour(below, self._settled(below, fluid))
            beside = (self._seen(cell, side) for side in CLOCKWISE)
            sideways = sum(each.source and each.fluid == fluid.name for each in beside) >= 3
        else:
            sideways = block.source or not self._is_over_hole(cell, fluid)
        if sideways and block.amount > fluid.drop_off:
            self._flow_sideways(cell, fluid)

    def _flow_sideways(self, cell, fluid):
        steps = {
            plus(cell, side): self._steps_to_hole(plus(cell, side), side, fluid, 0)
            for side in (NORTH, SOUTH, WEST, EAST)
            if self._can_enter(cell, side, fluid)
        }
        filled = {
            target: self._settled(target, fluid)
            for target, count in steps.items()
            if count == min(steps.values()) and self.terrain[target].fluid != fluid.name
        }
        for target, block in filled.items():
            self._pour(target, block)

    def _pour(self, cell, liquid):
        block = self.terrain[cell]
        if "waterlogged" in block.properties:
            liquid = block.having(waterlogged=True, **({"lit": False} if block.has("lit") else {}))
        elif liquid.fluid == "water":
            drops.drop_loot(self.world, cell)
        self.world.write(cell, liquid)

    def _steps_to_hole(self, cell, heading, fluid, taken):
        if self._is_over_hole(cell, fluid):
            return taken
        onward = (
            self._steps_to_hole(plus(cell, side), side, fluid, taken + 1)
            for side in CLOCKWISE
            if taken < fluid.slope_search
            and side != opposite(heading)
            and self._is_passable(cell, side, fluid)
        )
        return min(onward, default=float("inf"))

    def _settled(self, cell, fluid):
        """The state that its surroundings give to a cell."""
        below = self.terrain[plus(cell, DOWN)]
        beside = [self._seen(cell, side) for side in CLOCKWISE if self._feeds(cell, side, fluid)]
        held_up = below.solid or (below.source and below.fluid == fluid.name)
        if fluid.makes_sources and held_up and sum(side.source for side in beside) >= 2:
            return named(fluid.name)
        if self._feeds(cell, UP, fluid):
            return named(f"{fluid.name}[level=8]")
        amount = max((side.amount for side in beside), default=0) - fluid.drop_off
        return named(f"{fluid.name}[level={8 - amount}]" if amount > 0 else "air")

    def _seen(self, cell, side):
        return self.terrain[plus(cell, side)]

    def _is_open(self, cell, side):
        return not shut_together(self.terrain[cell], self._seen(cell, side), side)

    def _feeds(self, cell, side, fluid):
        return self._seen(cell, side).fluid == fluid.name and self._is_open(cell, side)

    def _is_over_hole(self, cell, fluid):
        below = self._seen(cell, DOWN)
        return (below.fluid == fluid.name or not below.stops_fluid) and self._is_open(cell, DOWN)

    def _is_passable(self, cell, side, fluid):
        block = self._seen(cell, side)
        is_source = block.source and block.fluid == fluid.name
        return not block.stops_fluid and not is_source and self._is_open(cell, side)

    def _can_enter(self, cell, side, fluid):
        if self._seen(cell, side).properties.get("waterlogged") == "false":
            soaks = self._settled(plus(cell, side), fluid) is named("water")
            return soaks and self._is_open(cell, side)
        return self._is_passable(cell, side, fluid)
