"""Reading a world that is loaded as if it had been saved."""

from collections.abc import Iterable
from math import inf

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.blocks.chunk_table import FLOOR_Y
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import AIR, parse_state, state_name
from clumpsim.gamedata.items import Kind
from clumpsim.importers.loaded_chunks import ITEM, Container, LoadedChunks, Stacks
from clumpsim.importers.palettes import Palettes
from clumpsim.importers.reading import SourceContents


def read_world(world: World) -> SourceContents:
    return WorldCopy(world).read()


class WorldCopy:
    """A quick copy, which another thread can read. Of more than `items_max` items it has none."""

    def __init__(self, world: World, items_max: float = inf) -> None:
        self._title, self._seed, self._spawn = f"the {world.kind} world", world.seed, world.spawn
        self._floor, self._blocks = world.floor, world.blocks.copy()
        self._containers = world.containers.copy()
        self._slots = world.containers.slot_table(self._containers)
        self._kinds, self._minecarts = world.kinds.copy(), list(world.minecarts)
        self._items = world.items() if world.entities <= items_max else np.zeros(0, ITEM)

    def read(self) -> SourceContents:
        """Without the flat floor."""
        loaded = LoadedChunks(Palettes())
        bounds = self._add_blocks(loaded)
        self._add_contents(loaded)
        self._add_items(loaded)
        return SourceContents(loaded, self._title, bounds, seed=self._seed, spawn=self._spawn)

    def _add_blocks(self, loaded: LoadedChunks) -> tuple[Cell, Cell] | None:
        """Returns their bounds."""
        places, entries, mixed = self._blocks
        cubes, corners = iter(mixed), []
        for (x, y, z), entry in zip(places.tolist(), entries.tolist(), strict=True):
            cube = next(cubes) if entry >= 0 else np.full((16, 16, 16), ~entry, np.uint16)
            if self._floor and y == FLOOR_Y >> 4:
                layer = cube[FLOOR_Y & 15]
                layer[layer == parse_state(self._floor)] = AIR
            states, indexes = np.unique(cube.reshape(-1), return_inverse=True)
            palette = [loaded.palettes.block_number(state_name(state)) for state in states.tolist()]
            loaded.add_section((x, y, z), palette, indexes.astype(np.uint16))
            if len(cells := np.argwhere(cube.transpose(2, 0, 1)) + 16 * np.array((x, y, z))):
                corners += [cells.min(axis=0), cells.max(axis=0)]
        if not corners:
            return None
        return tuple(np.min(corners, axis=0).tolist()), tuple(np.max(corners, axis=0).tolist())

    def _add_contents(self, loaded: LoadedChunks) -> None:
        def numbered(slots: Iterable[tuple[int, tuple[Kind, int]]]) -> Stacks:
            return {slot: (loaded.palettes.kind_number(kind), n) for slot, (kind, n) in slots}

        cells = self._containers[["x", "y", "z"]].tolist()
        for cell, slots in zip(cells, self._slots, strict=True):
            if cell in loaded.inventory_blocks:
                every = enumerate(slots[["kind", "count"]].tolist())
                filled = ((slot, (self._kinds[kind], n)) for slot, (kind, n) in every if n)
                loaded.containers[cell] = Container(0, numbered(filled))
        loaded.minecarts = [(cart, numbered(cart.contents.items())) for cart in self._minecarts]

    def _add_items(self, loaded: LoadedChunks) -> None:
        items, rows = self._items, np.zeros(len(self._items), ITEM)
        for name in set(ITEM.names or ()).intersection(items.dtype.names or ()) - {"kind", "tags"}:
            rows[name] = items[name]
        used, indexes = np.unique(items["kind"], return_inverse=True)
        numbers = [loaded.palettes.kind_number(self._kinds[one]) for one in used.tolist()]
        rows["kind"] = np.take(numbers, indexes)
        loaded.item_rows = bytearray(rows.tobytes())
