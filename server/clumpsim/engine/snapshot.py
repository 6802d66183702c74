"""A world as plain data: names and logical columns, with nothing of memory layout or sleep."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgpack
import numpy as np

from clumpsim.core.limits import CHUNKS_MAX, ENTITIES_MAX
from clumpsim.core.schema import Schema, keys, list_of, one_of, or_empty, require, row, whole
from clumpsim.engine.accounting import accounts, packed_items
from clumpsim.engine.block_entities.packing import BOX_LABELS
from clumpsim.engine.block_entities.stored import (
    BLOCK_ENTITIES,
    check_block_entities,
    describe_block_entities,
    restore_block_entities,
)
from clumpsim.engine.blocks.stored import BLOCKS, check_blocks, describe_blocks, restore_blocks
from clumpsim.engine.counters import ATTACHED_COUNTERS, COUNTED
from clumpsim.engine.gaps import GAPS_MAX, Gap
from clumpsim.engine.items.stored import ITEMS, check_items, describe_items, restore_items
from clumpsim.engine.ledger import LEDGER_KEYS
from clumpsim.engine.level import Level
from clumpsim.engine.registry import block_tables
from clumpsim.engine.stored_types import (
    CHUNK_MAX,
    CHUNK_MIN,
    OFFSET,
    PLACE,
    RULE_VALUES,
    SEED,
    TICK,
    TOTAL,
    XYZ,
)
from clumpsim.engine.system import System
from clumpsim.jit import Array

Snapshot = dict[str, Any]

# Raised whenever the same start and commands would lead to another digest than before.
MECHANICS_VERSION = 2
# These cannot affect a tick. `rules_set`, those set to their defaults, bears only on a new server.
# `had_merge_function` says nothing of what the function does.
_NOT_DIGESTED = ("books", "gaps", "gauges", "had_merge_function", "kind", "rules_set")

_HEADER = {
    "seed": SEED,
    "tick": TICK,
    "kind": one_of("flat", "void", "island"),
    "floor": str | None,
    "spawn": PLACE,
    "next_id": whole(1, 2**53),
    "drawn": TOTAL,
    "rules": RULE_VALUES,
    "books": keys(LEDGER_KEYS | {"counters": COUNTED}),
}
# With the states of the systems, these are the parts. Each may be empty or missing.
_PARTS = {
    "area": list_of(row(*[whole(CHUNK_MIN, CHUNK_MAX)] * 2), CHUNKS_MAX),
    "blocks": BLOCKS,
    "box_labels": BOX_LABELS,
    "cart_stands": list_of(row(*XYZ), ENTITIES_MAX),
    "containers": BLOCK_ENTITIES,
    "counters": ATTACHED_COUNTERS,
    "gaps": list_of(row(str, *XYZ, TOTAL), GAPS_MAX),  # the text, the cell, how often
    "items": ITEMS,
}


class Capture:
    """A quick copy of a world. Another thread can do the slow work of making it a snapshot.

    Without `copy_items`, the world must stand still for as long as this is in use.
    """

    def __init__(
        self, header: Snapshot, level: Level, systems: Sequence[System], copy_items: bool = True
    ) -> None:
        items, area = level.items, level.terrain.area()
        self._column: Callable[[str], Array] = items.column
        self._fetch: Callable[[Array], Array] = items.copy
        if copy_items:
            copies = items.copy_all()
            self._column, self._fetch = copies.__getitem__, copies.take
        self._rows = np.arange(len(items), dtype=np.int32) if copy_items else items.all_rows()
        self._kinds, self._tag_sets = level.kinds.copy(), level.spawner.tag_sets.copy()
        self._blocks, self._block_entities = level.terrain.copy(), level.block_entities.copy()
        self._slots = level.block_entities.slot_table(self._block_entities)
        self._states = {system.name: system.capture() for system in systems if system.name}
        self._plain = header | {
            "tick": level.clock.now,
            "area": None if area is None else [list(chunk) for chunk in area],
            "next_id": items.ids.last + 1,
            "drawn": level.spawner.rng.drawn,
            "books": level.ledger.state(packed_items(level)) | {"counters": level.counters.state()},
        }
        if labels := level.packing.labels:
            self._plain["box_labels"] = [[*cell, label] for cell, label in sorted(labels.items())]
        if attached := level.counters.attached:
            self._plain["counters"] = [[*cell, colour] for cell, colour in attached.items()]
        if stands := level.counters.cart_stands:
            self._plain["cart_stands"] = [list(cell) for cell in sorted(stands)]
        if gaps := level.gaps.found.values():
            self._plain["gaps"] = [[gap.text, *gap.cell, gap.times] for gap in gaps]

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
    _restore_parts(snapshot, level, systems)
    for item, count in packed_items(level).items():  # see `Ledger.state`
        level.ledger.book("spawned", item, count)


def import_parts(parts: Snapshot, level: Level, systems: Sequence[System]) -> None:
    """Add the parts of a snapshot to a world at tick 0, and book their items as spawned.

    No block is updated, as when the game loads a chunk.
    """
    before = accounts(level, systems)
    _restore_parts(parts, level, systems)
    for item, account in accounts(level, systems).items():
        if added := sum(account.values()) - sum(before.get(item, {}).values()):
            level.ledger.book("spawned", item, added)


def _restore_parts(parts: Snapshot, level: Level, systems: Sequence[System]) -> None:
    states = restore_blocks(level.terrain, parts["blocks"]) if parts.get("blocks") else {}
    for x, y, z, state in level.block_entities.copy()[["x", "y", "z", "state"]].tolist():
        if (x, y, z) in states or level.terrain.get(x, y, z) != state:  # a build has replaced it
            level.remove_block_entity((x, y, z), spill=False)
    if parts.get("area") is not None:
        level.terrain.enclose((x, z) for x, z in parts["area"])
    restore_block_entities(level.block_entities, states, parts.get("containers"))
    level.counters.attached = {(x, y, z): name for x, y, z, name in parts.get("counters") or ()}
    level.counters.cart_stands = {(x, y, z) for x, y, z in parts.get("cart_stands") or ()}
    level.mark_counters()
    for text, x, y, z, times in parts.get("gaps") or ():
        level.gaps.found[text, (x, y, z)] = Gap(text, (x, y, z), times)
    level.packing.restore_labels(parts.get("box_labels") or ())
    if parts.get("items"):
        restore_items(level.spawner, parts["items"])
    for system in systems:
        if parts.get(system.name):
            system.restore(parts[system.name])


def snapshot_schema(systems: Sequence[System]) -> Schema:
    return keys(_HEADER, {"offset": OFFSET, "rules_set": RULE_VALUES, **_part_schemas(systems)})


def parts_schema(systems: Sequence[System]) -> Schema:
    """That of a snapshot without its header, which is what an import has."""
    return keys({}, _part_schemas(systems))


def _part_schemas(systems: Sequence[System]) -> dict[str, Schema]:
    schemas = _PARTS | {system.name: system.schema for system in systems if system.name}
    return {name: or_empty(schema) for name, schema in schemas.items()}


def check_parts(stored: Snapshot) -> None:
    """Raises DamageError unless the parts of a snapshot or an import, which fit their schema,
    also agree with each other. A system checks its own state as it restores it."""
    traits = block_tables().traits
    if stored.get("items"):
        check_items(stored["items"], stored.get("next_id", 1))
    states = check_blocks(stored["blocks"], traits) if stored.get("blocks") else {}
    check_block_entities(stored.get("containers"), states, traits)


def check_accounts(level: Level, systems: Sequence[System]) -> None:
    """Raises DamageError unless every item of a restored world is accounted for."""
    for item, account in accounts(level, systems).items():
        require(2 * account["spawned"] == sum(account.values()), f"{item} is not accounted for")
