"""How a source's hoppers are linked, where they lead out of the simulation, and counters."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import floor

import numpy as np

from clumpsim.core.geometry import Cell, Chunk, Position
from clumpsim.core.text import counted, spell_place
from clumpsim.errors import InputError
from clumpsim.gamedata.blocks import state_name, state_of
from clumpsim.gamedata.traits import COLOURS, DIRECTIONS, STEPS, traits
from clumpsim.limits import Y_MIN
from clumpsim.saves.area import chunk_of
from clumpsim.saves.names import Entry
from clumpsim.saves.piece import Piece
from clumpsim.saves.things import HOPPER_MINECART

REACH = 16  # a gap this near to a counter's hoppers, or to a drop, is taken to affect its rate

_HOPPER = "minecraft:hopper"
_DOWN, _UP = 0, 1
_FIRED = ("minecraft:dropper", "minecraft:dispenser", "minecraft:crafter")  # by redstone


@dataclass(frozen=True)
class Gap:
    """A place where the game moves items and the simulation does not."""

    cell: Cell
    text: str


def beside(cell: Cell, direction: int) -> Cell:
    step = STEPS[direction]
    return cell[0] + step[0], cell[1] + step[1], cell[2] + step[2]


def faced(piece: Piece, hopper: Cell) -> Cell:
    return beside(hopper, traits()["facing"][piece.fixtures[hopper].state])


def is_locked(piece: Piece, hopper: Cell) -> bool:
    return not traits()["enabled"][piece.fixtures[hopper].state]


def last_hoppers(piece: Piece) -> list[Cell]:
    """Those that pass their items to no other hopper: the places to count at."""
    return [
        cell
        for cell in piece.hoppers
        if not (_is_hopper(piece, faced(piece, cell)) or _is_hopper(piece, beside(cell, _DOWN)))
    ]


def find_gaps(piece: Piece) -> list[Gap]:
    outside = {cell: entry.name for cell, entry in piece.fixtures.items() if not entry.slots}
    gaps = []
    for name, position in piece.carts:
        cell = _cell_of(position)
        outside.setdefault(cell, name)
        if name == HOPPER_MINECART:
            gaps.append(Gap(cell, f"the hopper minecart at {spell_place(cell)} collects nothing"))
    for cell in piece.hoppers:
        ahead, above = faced(piece, cell), beside(cell, _UP)
        target = piece.fixtures[ahead].name if ahead in piece.fixtures else ""
        hopper = f"the hopper at {spell_place(cell)}"
        if ahead in outside or target in _FIRED:
            gaps.append(Gap(cell, f"{hopper} feeds a {_short(outside.get(ahead, target))}"))
        # A composter on a hopper is mostly a lid. If it is fed, its feeder is named.
        if outside.get(above, "minecraft:composter") != "minecraft:composter":
            gaps.append(Gap(cell, f"{hopper} draws from a {_short(outside[above])}"))
    return gaps


class Counters:
    """Hoppers that face wool. The engine counts what they push, as the Carpet mod does."""

    def __init__(self, piece: Piece, chunks: set[Chunk] | None) -> None:
        self._piece, self._chunks = piece, chunks
        self._feeders = _feeders(piece)  # as they are before any is rebuilt
        self.notes: list[str] = []
        self.colours: dict[Cell, str] = {}
        for cell in piece.hoppers:
            if wool := traits()["wool"][piece.block_at(faced(piece, cell)).state]:
                self.colours[cell] = COLOURS[wool - 1]

    def install(self, cells: Sequence[Cell]) -> None:
        cells = list(dict.fromkeys(cells))
        for cell in cells:
            self._check(cell, cells)
        for cell in cells:
            free = [colour for colour in COLOURS if colour not in self.colours.values()]
            if not free:
                raise InputError(f"there are {len(COLOURS)} counters, one for each colour of wool")
            self.colours[cell] = free[0]
            self.notes.append(self._rebuild(cell, free[0]))
        if cells:
            self.notes.append("a counter takes all that arrives; a hopper passes on 9,000 an hour")

    def incomplete(self, gaps: Sequence[Gap], drops: Sequence[Position]) -> dict[str, str]:
        """For each colour whose rate would differ in the game, the first reason."""
        reasons: dict[str, str] = {}
        places = np.array([gap.cell for gap in gaps]).reshape(-1, 3)
        for cell, colour in self.colours.items():
            if colour not in reasons:
                reason = next(self._reasons(cell, gaps, places, drops), None)
                reasons |= {colour: reason} if reason else {}
        return reasons

    def _reasons(
        self, counter: Cell, gaps: Sequence[Gap], places: np.ndarray, drops: Sequence[Position]
    ) -> Iterator[str]:
        chain = self._upstream(counter)
        for cell in chain:
            if cell != counter and cell in self.colours:
                yield f"the counter at {spell_place(cell)} takes its items first"
            if _is_hopper(self._piece, cell) and is_locked(self._piece, cell):
                yield f"the hopper at {spell_place(cell)} stays locked"
        for place in (*chain, *drops) if gaps else ():
            if len(near := np.flatnonzero(abs(places - place).max(axis=1) <= REACH)):
                yield gaps[near[0]].text
        if any(name == HOPPER_MINECART for name, _ in self._piece.carts):
            for cell in chain:
                if self._piece.block_at(beside(cell, _UP)).name.endswith("rail"):
                    yield f"no hopper minecart unloads at {spell_place(cell)}"

    def _upstream(self, counter: Cell) -> list[Cell]:
        chain, seen = [counter], {counter}
        for cell in chain:
            fresh = [feeder for feeder in self._feeders.get(cell, ()) if feeder not in seen]
            seen.update(fresh)
            chain += fresh
        return chain

    def _check(self, cell: Cell, cells: Sequence[Cell]) -> None:
        place, hoppers = f"a counter at {spell_place(cell)}", self._piece.hoppers
        if self._chunks is not None and chunk_of(cell) not in self._chunks:
            raise InputError(f"{place} is outside the loaded area")
        if not _is_hopper(self._piece, cell):
            nearest = min(hoppers, key=lambda other: _distance(cell, other), default=None)
            hint = f"the nearest is at {spell_place(nearest)}" if nearest else "none is loaded"
            found = _short(self._piece.block_at(cell).name)
            raise InputError(f"{place} needs a hopper, not {found}; {hint}")
        if beside(cell, _DOWN) in cells:
            raise InputError(f"{place} would take all items from the one below it; choose one")

    def _rebuild(self, cell: Cell, colour: str) -> str:
        """Gives a hopper wool to face, where that changes least. Says what was changed."""
        piece, note = self._piece, f"the hopper at {spell_place(cell)} is the {colour} counter"
        direction = self._way_to_wool(cell)
        place = beside(cell, direction)
        old = piece.block_at(place)
        if not (traits()["plain"][old.state] and old.known and not old.slots):
            note += f"; wool replaces the {_short(old.name)} at {spell_place(place)}"
        lost = [piece.containers.pop(one, None) for one in (cell, place)]
        if items := sum(count for one in lost if one for _, count in one.stacks.values()):
            note += f"; {counted(items, 'item')} in there beforehand left out"
        enabled = str(not is_locked(piece, cell)).lower()
        hopper = state_of(_HOPPER, {"facing": DIRECTIONS[direction], "enabled": enabled})
        number = piece.names.block(state_name(hopper))
        piece.set_block(cell, number)
        piece.set_block(place, piece.names.block(f"{colour}_wool"))
        piece.fixtures[cell] = piece.names.palette[number]
        piece.fixtures.pop(place, None)
        self.colours.pop(place, None)
        return note

    def _is_loaded(self, cell: Cell) -> bool:
        return cell[1] >= Y_MIN and (self._chunks is None or chunk_of(cell) in self._chunks)

    def _way_to_wool(self, cell: Cell) -> int:
        piece = self._piece
        if _is_hopper(piece, beside(cell, _DOWN)):  # it would pull the items out uncounted
            return _DOWN
        own = int(traits()["facing"][piece.fixtures[cell].state])
        taken = {faced(piece, other) for other in self.colours if other != cell}
        ways = [way for way in (own, _DOWN, 2, 3, 4, 5) if beside(cell, way) not in taken]
        ways = [way for way in ways if self._is_loaded(beside(cell, way))]
        if not ways:
            raise InputError(f"the hopper at {spell_place(cell)} has no room for a counter's wool")
        # Another hopper that faces the new wool would count as well.
        return min(
            ways,
            key=lambda way: (
                any(one != cell for one in _facing(piece, beside(cell, way))),
                _cost(piece.block_at(beside(cell, way)), way in (own, _DOWN)),
            ),
        )


def _cost(entry: Entry, out_of_the_way: bool) -> int:
    """How much it matters to items if this block turns into wool."""
    trait = traits()[entry.state]
    if entry.name == _HOPPER:
        return 4
    if entry.slots or entry.machine:
        return 2
    if trait["plain"] and trait["drag"] == traits()["drag"][state_of("stone")]:
        return 0
    return 1 if trait["inert"] and out_of_the_way else 3


def _facing(piece: Piece, cell: Cell) -> list[Cell]:
    around = (beside(cell, direction) for direction in range(len(STEPS)))
    return [one for one in around if _is_hopper(piece, one) and faced(piece, one) == cell]


def _feeders(piece: Piece) -> dict[Cell, list[Cell]]:
    """For each cell, the containers from which items get into it."""
    feeders: dict[Cell, list[Cell]] = defaultdict(list)
    for cell, entry in piece.fixtures.items():
        if entry.name == _HOPPER:
            feeders[faced(piece, cell)].append(cell)
            if beside(cell, _UP) in piece.fixtures:
                feeders[cell].append(beside(cell, _UP))
        elif traits()["chest_half"][entry.state]:
            feeders[cell].append(beside(cell, traits()["other_half"][entry.state]))
    return {cell: list(dict.fromkeys(others)) for cell, others in feeders.items()}


def _is_hopper(piece: Piece, cell: Cell) -> bool:
    return cell in piece.fixtures and piece.fixtures[cell].name == _HOPPER


def _cell_of(position: Position) -> Cell:
    return floor(position[0]), floor(position[1]), floor(position[2])


def _distance(one: Cell, other: Cell) -> int:
    return sum((a - b) ** 2 for a, b in zip(one, other, strict=True))


def _short(name: str) -> str:
    return name.removeprefix("minecraft:")
