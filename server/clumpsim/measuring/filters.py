"""A sorter's filters, and what shows that one of them has failed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from clumpsim.core.geometry import EAST, NORTH, SOUTH, UP, WEST, Cell, beside
from clumpsim.engine.block_entities.hopper import SLOTS
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from clumpsim.measuring.holdings import Holdings
from clumpsim.measuring.model import Fault, SortingFault
from clumpsim.measuring.stock import OVERFLOW_REACH


@dataclass(frozen=True)
class HopperFilter:
    """A hopper that a comparator reads, with all its slots in use and small stacks among them."""

    cell: Cell
    stacks: list[tuple[Kind, int]]

    @property
    def item(self) -> str:
        return self.stacks[0][0].item


def find_filters(world: World, lines: HopperLines, holdings: Holdings) -> list[HopperFilter]:
    slots = holdings.slots[:, :SLOTS]
    sizes = world.kinds.table["stack_size"][slots["kind"]]
    set_up = (slots["count"] > 0).all(axis=1) & (slots["count"][:, 1:] < sizes[:, 1:]).any(axis=1)
    set_up &= world.blocks.traits["hopper"][holdings.rows["state"]]
    return [
        HopperFilter(holdings.cell(index), list(filter(None, holdings.stacks(index))))
        for index in np.flatnonzero(set_up).tolist()
        if is_read(lines, holdings.cell(index))
    ]


def is_read(lines: HopperLines, cell: Cell) -> bool:
    """By a comparator beside it, or behind a block."""
    for face in (NORTH, SOUTH, WEST, EAST):
        near = beside(cell, face)
        for reader, faced in ((near, cell), (beside(near, face), near)):
            if lines.name(reader) == "comparator" and lines.faced(reader) == faced:
                return True
    return False


def lost_filter_items(world: World, filters: Iterable[HopperFilter]) -> Iterator[SortingFault]:
    """A slot must keep its kind. Only the filtered item may become fewer."""
    for own in filters:
        contents, lost = world.containers.contents(own.cell) or {}, Counter[str]()
        for slot, (kind, count) in enumerate(own.stacks):
            now, left = contents.get(slot, (None, 0))
            if now != kind or kind != own.stacks[0][0]:
                lost[kind.item] += count - left * (now == kind)
        for item, count in (+lost).items():
            yield _fault("filter_item_lost", item, count, own.cell, "hopper", own)


def strays(
    lines: HopperLines,
    filters: Collection[HopperFilter],
    gains: Mapping[Cell, Counter[str]],
    inputs: Iterable[Cell],
) -> Iterator[SortingFault]:
    """Items in another item's storage, or in an overflow although there is a filter for them."""
    filter_cells = {own.cell for own in filters}
    above = {own.cell: beside(own.cell, UP) for own in filters}
    unsorted = _reach(lines, [*inputs, *above.values()], filter_cells)
    owners: dict[Cell, list[HopperFilter]] = defaultdict(list)
    by_item: dict[str, list[HopperFilter]] = defaultdict(list)
    ends_in_storage = {}
    for own in filters:
        behind = _reach(lines, lines.outlets(own.cell), filter_cells)
        for cell in behind:
            owners[cell].append(own)
        by_item[own.item].append(own)
        ends = [cell for cell in behind if not lines.outlets(cell)]
        ends_in_storage[own.cell] = ends and all(_keeps(lines, cell) for cell in ends)
    for cell, gain in sorted(gains.items()):
        its_filters, block = owners.get(cell, []), lines.name(cell)
        if cell in filter_cells or any(item.endswith("shulker_box") for item in +gain):
            continue  # a loader's boxes leave its line
        for item, count in sorted((+gain).items()):
            if any(own.item == item for own in its_filters):
                continue
            if its_filters and cell not in unsorted:
                yield _fault("misrouted", item, count, cell, block, its_filters[0])
            elif _keeps(lines, cell) and item in by_item:
                own = min(by_item[item], key=lambda each: _distance(each.cell, cell))
                in_stream = (
                    ends_in_storage[own.cell] and _distance(own.cell, cell) <= OVERFLOW_REACH
                )
                if in_stream or cell in _reach(lines, [above[own.cell]], filter_cells):
                    yield _fault("passed_filter", item, count, cell, block, own)


def _reach(lines: HopperLines, starts: Iterable[Cell], filters: Collection[Cell]) -> set[Cell]:
    """The containers that items reach from these cells unchanged, and past no filter."""
    found, waiting = set[Cell](), [half for cell in starts for half in lines.halves(cell)]
    while waiting:
        cell = waiting.pop()
        if cell in found or cell in filters or not lines.is_container(cell):
            continue
        if not lines.converts(cell):
            found.add(cell)
            waiting += [] if lines.is_box_site(cell) else lines.outlets(cell)
    return found


def _keeps(lines: HopperLines, cell: Cell) -> bool:
    """Whether it is storage, or a hopper that faces wool."""
    return lines.is_end(cell) or bool(lines.wool_colour(cell))


def _distance(cell: Cell, other: Cell) -> int:
    return max(abs(own - its) for own, its in zip(cell, other, strict=True))


def _fault(
    fault: Fault, item: str, items: int, cell: Cell, block: str, own: HopperFilter
) -> SortingFault:
    return {
        "fault": fault,
        "item": item,
        "items": items,
        "pos": list(cell),
        "block": block,
        "filter": list(own.cell),
        "filter_item": own.item,
    }
