"""The blocks, containers, items and ticks that have been read from chunks or from a build."""

import struct
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.geometry import Cell, Chunk, Vector
from clumpsim.core.limits import Y_MAX, Y_MIN
from clumpsim.engine.blocks.stored import pack_section, unpack_section
from clumpsim.engine.entities.frames.store import ItemFrame
from clumpsim.engine.entities.minecarts.minecart import Minecart
from clumpsim.importers.bit_storage import Indexes
from clumpsim.importers.palettes import UNTOUCHED, PaletteEntry, Palettes
from clumpsim.nbt.components import items_in
from clumpsim.nbt.data_words import DATA_WORDS

SECTION_CELLS = 4096

_ITEM_FIELDS = {
    **dict.fromkeys(("x", "y", "z", "vx", "vy", "vz"), "d"),
    **dict.fromkeys(("count", "kind", "tags", "age"), "i"),
    **dict.fromkeys(("pickup_delay", "health", "fire"), "h"),
    **dict.fromkeys(("on_ground", "no_gravity", "invulnerable"), "?"),
    "portal_cooldown": "h",
    "fall_distance": "f",
}
ITEM = np.dtype([(name, f"<{code}") for name, code in _ITEM_FIELDS.items()])
ITEM_ROW = struct.Struct("<" + "".join(_ITEM_FIELDS.values()))

Stacks = dict[int, tuple[int, int]]  # each filled slot's kind number and count


class FallingBlock(NamedTuple):
    state: int
    pos: Vector
    motion: Vector
    age: int
    fallen: float


class Container(NamedTuple):
    cooldown: int
    stacks: Stacks
    data: tuple[int, ...] = (0,) * DATA_WORDS  # a comparator or a moving block has only this
    label: str = ""  # of a shulker box


class ScheduledTick(NamedTuple):
    """A fluid or block tick. The game sorts them by the first three fields."""

    delay: int
    priority: int
    order: int
    name: str  # of its behaviour
    cell: Cell


@dataclass
class Tallies:
    """What a census has counted and then let go, so that a save of any size fits in memory."""

    item_entities: int = 0
    on_ground: Counter[str] = field(default_factory=Counter)  # by item id
    left_by_merging: Counter[str] = field(default_factory=Counter)  # see `entities_left`
    stored: Counter[str] = field(default_factory=Counter)
    packed: int = 0
    minecarts: Counter[str] = field(default_factory=Counter)  # by type
    falling: int = 0
    hoppers: Counter[Chunk] = field(default_factory=Counter)


@dataclass
class LoadedChunks:
    palettes: Palettes
    sections: dict[Cell, bytes] = field(default_factory=dict)  # see `pack_section`
    blocks: Counter[int] = field(default_factory=Counter)  # by palette entry
    # Every block that a hopper could insert into or take from, simulated or not.
    inventory_blocks: dict[Cell, PaletteEntry] = field(default_factory=dict)
    containers: dict[Cell, Container] = field(default_factory=dict)  # in the order of the file
    item_rows: bytearray = field(default_factory=bytearray)
    ticks: list[ScheduledTick] = field(default_factory=list)
    minecarts: list[tuple[Minecart, Stacks]] = field(default_factory=list)  # without their ids
    fuelled_minecarts: list[Vector] = field(default_factory=list)
    vehicles: list[tuple[str, Vector]] = field(default_factory=list)  # left out, with their slots
    other_entities: list[tuple[str, Vector]] = field(default_factory=list)  # that are left out
    frames: list[ItemFrame] = field(default_factory=list)
    falling: list[FallingBlock] = field(default_factory=list)
    cooking: list[Cell] = field(default_factory=list)  # campfires with food on them
    with_data: list[Cell] = field(default_factory=list)  # a build's block entities
    labels: dict[Cell, str] = field(default_factory=dict)  # see `read_label`
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)  # by heading and name
    has_terrain: bool = False
    exceeds_height: bool = False  # blocks above or below the world were left out
    tallies: Tallies = field(default_factory=Tallies)

    @property
    def items(self) -> NDArray[Any]:
        return np.frombuffer(bytes(self.item_rows), ITEM)

    @property
    def hoppers(self) -> list[Cell]:
        return [
            cell
            for cell, entry in self.inventory_blocks.items()
            if entry.name == "minecraft:hopper"
        ]

    @property
    def item_entities(self) -> int:
        return len(self.item_rows) // ITEM.itemsize + self.tallies.item_entities

    def hopper_counts(self) -> Counter[Chunk]:
        return Counter((x >> 4, z >> 4) for x, _, z in self.hoppers) + self.tallies.hoppers

    def minecart_counts(self) -> Counter[str]:
        return Counter(cart.type for cart, _ in self.minecarts) + self.tallies.minecarts

    def add_section(self, place: Cell, palette: list[int], indexes: Indexes | None) -> None:
        """`indexes`, in the order y, z, x, point into the section's own palette of entries."""
        entries = [self.palettes.blocks[number] for number in palette]
        counts = [SECTION_CELLS] if indexes is None else np.bincount(indexes).tolist()
        if len(counts) > len(palette):
            raise IndexError
        if not Y_MIN <= 16 * place[1] <= Y_MAX:
            for entry, count in zip(entries, counts, strict=False):
                if count and not entry.is_air:
                    self.left_out["height", entry.name] += count
                    self.exceeds_height = True
            return
        for number, count in zip(palette, counts, strict=False):
            self.blocks[number] += count
        if indexes is None:
            indexes = np.zeros(SECTION_CELLS, np.uint16)
        self.sections[place] = pack_section(np.array(palette, np.uint16).take(indexes))
        has_inventory = [entry.slots > 0 for entry in entries]
        if any(has_inventory):
            x, y, z = (16 * axis for axis in place)
            for at in np.flatnonzero(np.take(has_inventory, indexes)).tolist():
                cell = x + at % 16, y + at // 256, z + at // 16 % 16
                self.inventory_blocks[cell] = entries[indexes[at]]

    def block_at(self, cell: Cell) -> PaletteEntry:
        x, y, z = cell
        packed = self.sections.get((x >> 4, y >> 4, z >> 4))
        number = UNTOUCHED if packed is None else _recent_section(packed)[y & 15, z & 15, x & 15]
        return self.palettes.blocks[number]

    def state_at(self, cell: Cell) -> int:
        return self.block_at(cell).state

    def cells_of(self, wanted: NDArray[np.bool_]) -> Iterator[Cell]:
        """`wanted` is a mask of states."""
        return (cell for cell, _ in self.find_blocks(lambda entry: bool(wanted[entry.state])))

    def find_blocks(
        self, is_wanted: Callable[[PaletteEntry], bool]
    ) -> Iterator[tuple[Cell, PaletteEntry]]:
        palette = self.palettes.blocks
        wanted = np.array([is_wanted(entry) for entry in palette])
        for (x, y, z), packed in self.sections.items() if wanted.any() else ():
            cube = unpack_section(packed)
            for up, south, east in np.argwhere(wanted.take(cube)).tolist():
                yield (16 * x + east, 16 * y + up, 16 * z + south), palette[cube[up, south, east]]

    def update(self, other: "LoadedChunks") -> None:
        self.sections |= other.sections
        self.blocks.update(other.blocks)
        self.inventory_blocks |= other.inventory_blocks
        self.containers |= other.containers
        self.item_rows += other.item_rows
        self.ticks += other.ticks
        self.minecarts += other.minecarts
        self.fuelled_minecarts += other.fuelled_minecarts
        self.vehicles += other.vehicles
        self.other_entities += other.other_entities
        self.labels |= other.labels
        self.frames += other.frames
        self.falling += other.falling
        self.cooking += other.cooking
        self.left_out.update(other.left_out)
        self.exceeds_height |= other.exceeds_height

    def on_ground(self) -> Counter[str]:
        """The dropped items, by id."""
        items, totals = self.items, np.zeros(len(self.palettes.kinds), np.int64)
        np.add.at(totals, items["kind"], items["count"])
        return self._by_item(enumerate(totals.tolist())) + self.tallies.on_ground

    def stored(self) -> Counter[str]:
        """The items in containers and minecarts, by id."""
        return self._by_item(self.stored_stacks()) + self.tallies.stored

    def packed(self) -> int:
        """How many items are inside the boxes and bundles, wherever those are."""
        counts = np.zeros(len(self.palettes.kinds), np.int64)
        np.add.at(counts, self.items["kind"], self.items["count"])
        for number, count in self.stored_stacks():
            counts[number] += count
        present = zip(self.palettes.kinds, counts.tolist(), strict=True)
        inside = sum(count * items_in(kind).total() for kind, count in present if count)
        return inside + self.tallies.packed

    def stored_stacks(self) -> Iterator[tuple[int, int]]:
        for container in self.containers.values():
            yield from container.stacks.values()
        for _, stacks in self.minecarts:
            yield from stacks.values()

    def _by_item(self, stacks: Iterable[tuple[int, int]]) -> Counter[str]:
        kinds, counts = list(self.palettes.kinds), Counter[str]()
        for number, count in stacks:
            counts[kinds[number].item] += count
        return +counts

    def block_counts(self) -> Counter[str]:
        """By block id, without air."""
        counts: Counter[str] = Counter()
        for number, count in self.blocks.items():
            if count and not self.palettes.blocks[number].is_air:
                counts[self.palettes.blocks[number].name] += count
        return counts


_recent_section = lru_cache(maxsize=64)(unpack_section)
