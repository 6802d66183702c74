"""How containers are linked: where the items of each can go, and where they can come from."""

from collections.abc import Callable, Iterable
from functools import cache

from clumpsim.core.geometry import DOWN, STEPS, UP, Cell, beside
from clumpsim.gamedata.traits import COLOURS
from clumpsim.jit import Array


class HopperLines:
    """The links between the containers of blocks that do not change while it is in use.

    A locked hopper is a link like any other, since it can be unlocked.
    """

    def __init__(self, traits: Array, state_at: Callable[[Cell], int]) -> None:
        self._traits = cache(lambda cell: traits[state_at(cell)])

    def is_container(self, cell: Cell) -> bool:
        return bool(self._traits(cell)["slots"])

    def is_hopper(self, cell: Cell) -> bool:
        return bool(self._traits(cell)["hopper"])

    def is_locked(self, cell: Cell) -> bool:
        return self.is_hopper(cell) and not self._traits(cell)["enabled"]

    def faced(self, cell: Cell) -> Cell:
        return beside(cell, self._traits(cell)["facing"])

    def wool_colour(self, cell: Cell) -> str | None:
        """The colour of the wool that a hopper in this cell faces."""
        wool = self.is_hopper(cell) and self._traits(self.faced(cell))["wool"]
        return COLOURS[wool - 1] if wool else None

    def halves(self, cell: Cell) -> list[Cell]:
        """The cell, and the other half if it is a double chest."""
        own = self._traits(cell)
        if own["chest_half"]:
            other = beside(cell, own["other_half"])
            its = self._traits(other)
            alike = its["block"] == own["block"] and its["facing"] == own["facing"]
            if alike and its["chest_half"] not in (0, own["chest_half"]):
                return [cell, other]
        return [cell]

    def outlets(self, cell: Cell) -> list[Cell]:
        """The container that a hopper faces, and the hoppers that pull from below."""
        below = (beside(half, DOWN) for half in self.halves(cell))
        found = [one for one in below if self.is_hopper(one)]
        if self.is_hopper(cell) and self.is_container(self.faced(cell)):
            found += self.halves(self.faced(cell))
        return found

    def inlets(self, cell: Cell) -> list[Cell]:
        """The hoppers that face it, and the container that a hopper pulls from."""
        found = [
            near
            for half in self.halves(cell)
            for near in (beside(half, direction) for direction in range(len(STEPS)))
            if self.is_hopper(near) and self.faced(near) == half
        ]
        if self.is_hopper(cell) and self.is_container(beside(cell, UP)):
            found += self.halves(beside(cell, UP))
        return found

    def is_end(self, cell: Cell) -> bool:
        """Whether it is storage: a container, but no hopper, that nothing pulls from."""
        return self.is_container(cell) and not self.is_hopper(cell) and not self.outlets(cell)

    def downstream(self, cells: Iterable[Cell]) -> list[Cell]:
        """These containers and all that their items can reach, the nearest first."""
        return self._follow(cells, self.outlets)

    def upstream(self, cells: Iterable[Cell]) -> list[Cell]:
        """These containers and all whose items can reach them, the nearest first."""
        return self._follow(cells, self.inlets)

    def _follow(self, cells: Iterable[Cell], links: Callable[[Cell], list[Cell]]) -> list[Cell]:
        found = list(dict.fromkeys(half for cell in cells for half in self.halves(cell)))
        seen = set(found)
        for cell in found:
            for linked in links(cell):
                if linked not in seen:
                    seen.add(linked)
                    found.append(linked)
        return found
