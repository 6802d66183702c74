"""Where loose items could enter a collection system."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from math import ceil
from typing import Literal

from clumpsim.core.geometry import UP, Cell, beside
from clumpsim.inspection.blueprint import boxes_of
from clumpsim.inspection.farms.carts import collecting_rails
from clumpsim.inspection.farms.routes import Routes
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.spreading import spread
from clumpsim.inspection.streams import middle_lanes

EntryWay = Literal["stream", "hopper", "cart", "dropper"]

_ITEM_SIZE = 0.25
# A hopper under one of these holds it up, or unloads carts.
_RESTING_ON_HOPPERS = ("rail", "comparator", "repeater", "redstone_wire", "piston", "piston_head")


@dataclass(frozen=True)
class FarmEntry:
    way: EntryWay
    node: Cell  # in the item paths
    cell: Cell  # into which items are dropped
    height: float  # the y at which they lie there

    @property
    def is_in_water(self) -> bool:
        return self.way in ("stream", "dropper")

    @property
    def place(self) -> Cell:
        """Above a low block such as a slab, and not in it."""
        return self.cell[0], ceil(self.height), self.cell[2]


def find_entries(routes: Routes, generated: Set[Cell]) -> list[FarmEntry]:
    """The places that no other entry's items reach. Some may lead nowhere."""
    paths = routes.paths
    heads = (cell for cell in paths.flow_starts if cell not in paths.back)
    entries = [FarmEntry("stream", cell, cell, cell[1]) for cell in heads]
    entries += [*_over_hoppers(paths, generated), *_over_carts(paths)]
    reached = set(routes.downstream(one.node for one in entries))
    # What is left of the streams is fed from a container, or runs in a ring.
    thrown = [paths.ahead(cell) for cell in paths.containers if paths.name(cell) == "dropper"]
    wet = [
        way
        for cell in thrown
        if cell in paths.back and cell in paths.loose_ways
        for way in _first_current(paths, cell)
    ]
    rest: dict[EntryWay, list[Cell]] = {
        "dropper": wet,
        "stream": list(middle_lanes(set(paths.flow_starts) - reached)),
    }
    for way, cells in rest.items():
        for cell in cells:
            if cell not in reached:
                entries.append(FarmEntry(way, cell, cell, cell[1]))
                reached.update(routes.downstream([cell], avoiding=reached))
    return entries


def _first_current(paths: ItemPaths, mouth: Cell) -> list[Cell]:
    """The first flowing water on the way of what a dropper throws, if there is any."""

    def onward_while_dry(cell: Cell) -> Set[Cell]:
        return (
            set() if paths.water_level(cell) else paths.onward.get(cell, set()) & paths.loose_ways
        )

    return [cell for cell in spread([mouth], onward_while_dry) if paths.water_level(cell)][:1]


def _over_hoppers(paths: ItemPaths, generated: Set[Cell]) -> Iterator[FarmEntry]:
    """A hopper that gets items from anything but other hoppers is only an uncovered pipe."""
    sources = (cell for cell in paths.onward if not paths.lines.is_hopper(cell))
    fed = set(spread(sources, lambda cell: paths.onward.get(cell, ())))
    for cell in paths.containers:
        above = beside(cell, UP)
        if cell in fed or cell in generated or not paths.is_open(cell):
            continue
        if paths.lines.is_locked(cell) or paths.name(above).endswith(_RESTING_ON_HOPPERS):
            continue
        if above not in paths.tracks and (height := _resting_height(paths, above)) is not None:
            yield FarmEntry("hopper", cell, above, height)


def _over_carts(paths: ItemPaths) -> Iterator[FarmEntry]:
    """On the floor above a hopper minecart's way, or on the track if no floor covers it."""
    covered, bare = list[FarmEntry](), list[FarmEntry]()
    for rail in collecting_rails(paths):
        cell, track = beside(rail, UP), paths.tracks[rail]
        if paths.takes_from_stream(track) or paths.block(cell).slots:
            continue
        entries, height = covered if paths.has_shape(cell) else bare, _resting_height(paths, cell)
        # Only a rail lifts a cart enough to reach through a whole block.
        if height is None and paths.name(rail).endswith("rail"):
            cell = beside(cell, UP)
            height = cell[1] if _resting_height(paths, cell) == cell[1] else None
        if height is not None:
            entries.append(FarmEntry("cart", track, cell, height))
    floors = {one.node for one in covered}
    yield from covered
    # A bare track on which a container loads the cart is only for transport.
    yield from (one for one in bare if one.node not in floors and one.node not in paths.back)


def _resting_height(paths: ItemPaths, cell: Cell) -> float | None:
    """Of an item in the middle of a cell. None if it has no room there."""
    boxes = boxes_of(paths.block(cell).state)
    middle = 0.5 - _ITEM_SIZE / 2, 0.5 + _ITEM_SIZE / 2
    below = boxes[(boxes[:, [0, 2]] < middle[1]).all(1) & (boxes[:, [3, 5]] > middle[0]).all(1)]
    top = float(below[:, 4].max(initial=0))
    is_squeezed = top > 1 - _ITEM_SIZE and paths.has_shape(beside(cell, UP))
    return None if top >= 1 or is_squeezed or paths.destroys_items(cell) else cell[1] + top
