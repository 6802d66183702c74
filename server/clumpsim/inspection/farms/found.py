"""A collection system that was found, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from clumpsim.core.geometry import Box, Cell

# collector: a hopper that takes loose items; hopper: one that only passes them on;
# stream: water, ice or a fall that loose items go through; machine: any other container on the way
PartKind = Literal[
    "stream", "track", "cart", "collector", "hopper", "filter", "dropper", "machine", "storage"
]
ItemEvidence = Literal["filters", "storage", "ground", "machines", "default"]


@dataclass(frozen=True)
class FoundFarm:
    dimension: str | None  # such as minecraft:overworld; None in a build or a running world
    place: Cell  # a free cell at its main entry, to go to
    description: str  # such as "a stream into 3 hoppers"
    bounds: tuple[Cell, Cell]  # the lowest and the highest corner of its parts
    area: tuple[int, int, int, int]  # X Z X Z, as --area takes it
    entries: tuple[Box, ...]  # each as --drop takes it, the main one first; at least one
    ends: tuple[Cell, ...]  # where `items` end, each as --counter takes it; 1 to 16
    items: tuple[str, ...]  # ids without `minecraft:`, the likeliest first; at least one
    items_from: ItemEvidence
    parts: Mapping[PartKind, tuple[Cell, ...]]  # only the kinds that it has
    assumptions: tuple[str, ...]  # whole sentences
    setup: tuple[str, ...] = ()  # commands to run before items are dropped

    @property
    def size(self) -> int:
        return sum(map(len, self.parts.values()))


@dataclass(frozen=True)
class IdleSystem:
    """It was built to collect items, and delivers none as it was saved."""

    dimension: str | None
    place: Cell
    description: str
    reason: str
    size: int  # the number of its parts


@dataclass(frozen=True)
class FarmSearch:
    farms: tuple[FoundFarm, ...]  # the largest first
    total: int  # with those that are beyond the limit of the list
    notes: tuple[str, ...] = ()  # on what was passed over, and why
