"""A world as plain data: names and logical columns, with nothing of memory layout or sleep."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgpack
import numpy as np

from clumpsim.engine.block_entities.stored import describe_block_entities, restore_block_entities
from clumpsim.engine.blocks.stored import describe_blocks, restore_blocks
from clumpsim.engine.items.stored import describe_items, restore_items
from clumpsim.engine.level import Level
from clumpsim.engine.system import System
from clumpsim.jit import Array

Snapshot = dict[str, Any]

# Raised whenever the same start and commands would lead to another digest than before.
MECHANICS_VERSION = 2
_NOT_DIGESTED = ("books", "kind")  # they tell of the past and cannot affect the future


class Capture:
    """A quick copy of a world. Another thread can do the slow work of making it a snapshot.

    Without `copy_items`, the world must stand still for as long as this is in use.
    """

    def __init__(
        self, header: Snapshot, level: Level, systems: Sequence[System], copy_items: bool = True
    ) -> None:
        items, area = level.items, level.terrain.area()
        self._rows = items.all_rows()
        self._column: Callable[[str], Array] = items.column
        self._fetch: Callable[[Array], Array] = items.copy
        if copy_items:
            copies = items.copy(self._rows)
            self._rows = np.arange(len(copies), dtype=np.int32)
            self._column, self._fetch = copies.__getitem__, copies.take
        self._kinds, self._tag_sets = level.kinds.copy(), level.spawner.tag_sets.copy()
        self._blocks, self._block_entities = level.terrain.copy(), level.block_entities.copy()
        self._slots = level.block_entities.slot_table(self._block_entities)
        self._states = {system.name: system.capture() for system in systems if system.name}
        self._plain = header | {
            "tick": level.clock.now,
            "area": None if area is None else [list(chunk) for chunk in area],
            "next_id": items.ids.last + 1,
            "drawn": level.spawner.rng.drawn,
            "books": level.ledger.state() | {"counters": level.counters.state()},
        }
        if attached := level.counters.attached:
            self._plain["counters"] = [[*cell, colour] for cell, colour in attached.items()]

    def snapshot(self) -> Snapshot:
        items = self._parts["items"]
        return self._parts | {"items": items and items | {"columns": dict(items["columns"])}}

    def digest(self) -> str:
        return digest_of(self._parts)

    @cached_property
    def _parts(self) -> Snapshot:
        items = describe_items(self._column, self._rows, self._fetch, self._kinds, self._tag_sets)
        del self._rows
        return self._plain | {
            **{name: state() for name, state in self._states.items()},
            "items": items,
            "blocks": describe_blocks(*self._blocks),
            "containers": describe_block_entities(self._block_entities, self._slots, self._kinds),
        }


def digest_of(snapshot: Snapshot) -> str:
    hasher = hashlib.sha256()

    def feed(value: Any) -> None:
        if isinstance(value, Mapping):
            hasher.update(msgpack.packb({"keys": sorted(value)}))
            for key in sorted(value):
                feed(value[key])
        elif isinstance(value, np.ndarray):
            hasher.update(msgpack.packb({"shape": value.shape}))
            hasher.update(np.ascontiguousarray(value, value.dtype.newbyteorder("<")).data)
        else:
            hasher.update(msgpack.packb(value))

    feed({key: part for key, part in snapshot.items() if part and key not in _NOT_DIGESTED})
    return hasher.hexdigest()


def restore_snapshot(snapshot: Snapshot, level: Level, systems: Sequence[System]) -> None:
    """Fill a new world that has the snapshot's seed, floor, spawn and rules."""
    level.clock.now, level.items.ids.last = snapshot["tick"], snapshot["next_id"] - 1
    level.spawner.rng.drawn = snapshot["drawn"]
    level.ledger.restore(snapshot["books"])
    level.counters.restore(snapshot["books"]["counters"])
    if snapshot["blocks"]:
        restore_blocks(level.terrain, snapshot["blocks"])
    if snapshot["area"] is not None:
        level.terrain.enclose((x, z) for x, z in snapshot["area"])
    if snapshot["containers"]:
        restore_block_entities(level.block_entities, level.terrain, snapshot["containers"])
    level.counters.attached = {(x, y, z): name for x, y, z, name in snapshot.get("counters", ())}
    level.mark_counters()
    if snapshot["items"]:
        restore_items(level.spawner, snapshot["items"])
    for system in systems:
        if snapshot.get(system.name):
            system.restore(snapshot[system.name])
