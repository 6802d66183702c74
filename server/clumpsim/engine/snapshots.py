"""A world as plain data: names and logical columns, with nothing of memory layout or sleep."""

import hashlib
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

import msgpack
import numpy as np

from clumpsim.engine import reading
from clumpsim.gamedata.blocks import parse_state, state_name
from clumpsim.gamedata.items import Kind
from clumpsim.kernels.records import Array

if TYPE_CHECKING:
    from clumpsim.engine.world import World

Snapshot = dict[str, Any]

# Raised whenever the same start and commands would lead to another digest than before.
MECHANICS_VERSION = 1
_NOT_DIGESTED = ("books", "kind")  # they tell of the past and cannot affect the future


class Capture:
    """A quick copy of a world. Another thread can do the slow work of making it a snapshot."""

    def __init__(self, world: "World") -> None:
        self._items, self._containers = world.store.copy(), world.containers.copy()
        self._kinds, self._tag_sets = world.kinds.copy(), world.tag_sets.copy()
        self._places, self._entries, self._cells = world.blocks.copy()
        area = world.blocks.area()
        self._plain = {
            "seed": world.seed,
            "tick": world.now,
            "kind": world.kind,
            "floor": world.floor,
            "spawn": list(world.spawn),
            "area": None if area is None else [list(chunk) for chunk in area],
            "next_id": world.next_id,
            "drawn": world.chance.drawn,
            "rules": world.rules.changed(),
            "books": world.ledger.state(),
            **{name: system.state() for name, system in world.systems.items()},
        }
        if attached := world.counters.attached:
            self._plain["counters"] = [[*cell, colour] for cell, colour in attached.items()]

    def snapshot(self) -> Snapshot:
        return self._plain | {
            "items": self._item_columns(),
            "blocks": self._block_columns(),
            "containers": self._container_columns(),
        }

    def _item_columns(self) -> Snapshot:
        if not len(self._items):
            return {}
        items = reading.in_id_order(self._items)
        kinds, items["kind"] = _renumber(items["kind"])
        tag_sets, items["tags"] = _renumber(items["tags"])
        return {
            "kinds": [list(astuple(self._kinds[number])) for number in kinds],
            "tag_sets": [sorted(self._tag_sets[number]) for number in tag_sets],
            "columns": {name: items[name].copy() for name in reading.COLUMNS.names or ()},
        }

    def _block_columns(self) -> Snapshot:
        if not len(self._places):
            return {}
        uniform = self._entries < 0
        states, cells = ~self._entries[uniform], self._cells
        used = np.zeros(2**16, bool)
        used[states] = used[cells] = True
        palette = sorted(np.flatnonzero(used).tolist(), key=state_name)
        indexes = np.zeros(2**16, np.uint16)
        indexes[palette] = np.arange(len(palette))
        return {
            "palette": [state_name(state) for state in palette],
            "uniform_places": self._places[uniform],
            "uniform_states": indexes[states],
            "mixed_places": self._places[~uniform],
            "mixed_states": indexes[cells],  # [section, y, z, x]
        }

    def _container_columns(self) -> Snapshot:
        rows = self._containers
        if not len(rows):
            return {}
        filled = rows["counts"] > 0
        kinds, slot_kinds = _renumber(rows["kinds"][filled])
        return {
            "kinds": [list(astuple(self._kinds[number])) for number in kinds],
            "cells": np.stack([rows["x"], rows["y"], rows["z"]], axis=1),
            "cooldowns": rows["cooldown"].copy(),
            "counts": rows["counts"].astype(np.uint8),
            "filled_kinds": slot_kinds,
        }


def digest(snapshot: Snapshot) -> str:
    hasher = hashlib.sha256()

    def feed(value: Any) -> None:
        if isinstance(value, dict):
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


def load(world: "World", snapshot: Snapshot) -> None:
    """Fill a new world that has the snapshot's seed, floor, spawn and rules."""
    world.ledger.law["now"] = snapshot["tick"]
    world.ledger.tally["last_id"] = snapshot["next_id"] - 1
    world.chance.drawn = snapshot["drawn"]
    world.ledger.restore(snapshot["books"])
    if snapshot["blocks"]:
        _load_blocks(world, snapshot["blocks"])
    if snapshot["area"] is not None:
        world.blocks.enclose((x, z) for x, z in snapshot["area"])
    if snapshot["containers"]:
        _load_containers(world, snapshot["containers"])
    world.attach_counters({(x, y, z): colour for x, y, z, colour in snapshot.get("counters", ())})
    if snapshot["items"]:
        _load_items(world, snapshot["items"])
    for name, system in world.systems.items():
        if snapshot.get(name):
            system.restore(snapshot[name])


def _renumber(numbers: Array) -> tuple[list[int], Array]:
    """The distinct numbers in order of appearance, and each entry's index among them."""
    first_seen = np.full(numbers.max(initial=0) + 1, len(numbers))
    np.minimum.at(first_seen, numbers, np.arange(len(numbers)))
    distinct = first_seen.argsort()[: np.count_nonzero(first_seen < len(numbers))]
    indexes = np.zeros(len(first_seen), np.int32)
    indexes[distinct] = np.arange(len(distinct))
    return distinct.tolist(), indexes[numbers]


def _kind_numbers(world: "World", kinds: list[Any]) -> Array:
    return np.array([world.kinds.number(Kind(*fields)) for fields in kinds], np.int32)


def _load_blocks(world: "World", blocks: Snapshot) -> None:
    palette = np.array([parse_state(name) for name in blocks["palette"]], np.uint16)
    for form in ("uniform", "mixed"):
        for (x, y, z), states in zip(
            blocks[f"{form}_places"].tolist(), blocks[f"{form}_states"], strict=True
        ):
            cube = np.broadcast_to(palette[states], (16, 16, 16)).transpose(2, 0, 1)
            world.blocks.write((16 * x, 16 * y, 16 * z), cube)


def _load_containers(world: "World", containers: Snapshot) -> None:
    cells, counts = containers["cells"], containers["counts"]
    states = np.array([world.blocks.get(*cell) for cell in cells.tolist()])
    rows = world.containers.add(cells, states)
    rows["cooldown"], rows["counts"] = containers["cooldowns"], counts
    rows["kinds"][counts > 0] = _kind_numbers(world, containers["kinds"])[
        containers["filled_kinds"]
    ]


def _load_items(world: "World", items: Snapshot) -> None:
    columns = items["columns"]
    rows = world.store.append(len(columns["id"]))
    for name in ("id", *reading.MOTION, *reading.NUMBERS):
        rows[name] = columns[name]
    rows["flags"] = sum(columns[name] * np.uint8(flag) for name, flag in reading.FLAGS.items())
    rows["kind"] = _kind_numbers(world, items["kinds"])[columns["kind"]]
    tag_sets = [world.tag_sets.number(frozenset(tags)) for tags in items["tag_sets"]]
    rows["tags"] = np.array(tag_sets)[columns["tags"]]
