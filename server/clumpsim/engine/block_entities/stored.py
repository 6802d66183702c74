"""Block entities in a snapshot: a row for each, in placing order. Its type is its block's."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import CONTAINERS_MAX
from clumpsim.core.schema import array_of, keys, require
from clumpsim.engine.block_entities.store import DATA_WORDS, BlockEntities
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.kinds import in_order_of_appearance
from clumpsim.engine.stored_types import ITEM_KINDS
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array

# `counts` is this wide unless a later slot is filled, so a new, larger inventory changes no digest.
_USUAL_SLOTS = 27
_SLOTS_MAX = 256

BLOCK_ENTITIES = keys(
    {
        "kinds": ITEM_KINDS,
        "cells": array_of("<i4", CONTAINERS_MAX, (3,)),
        "cooldowns": array_of("<i4", CONTAINERS_MAX),
        "counts": array_of("u1", CONTAINERS_MAX, (range(_SLOTS_MAX + 1),)),
        "filled_kinds": array_of("<i4", CONTAINERS_MAX * _SLOTS_MAX, (), 0),  # row by row
    },
    {"data": array_of("<i4", CONTAINERS_MAX, (DATA_WORDS,))},
)


def describe_block_entities(rows: Array, slots: Array, kinds: Mapping[int, Kind]) -> dict[str, Any]:
    if not len(rows):
        return {}
    filled = slots["count"] > 0
    width = np.flatnonzero(filled.any(axis=0)).max(initial=_USUAL_SLOTS - 1) + 1
    filled_kinds = slots["kind"][filled]
    used, new_numbers = in_order_of_appearance(filled_kinds)
    return {
        "kinds": [list(astuple(kinds[number])) for number in used],
        "cells": np.stack([rows["x"], rows["y"], rows["z"]], axis=1),
        "cooldowns": rows["cooldown"].copy(),
        "counts": slots["count"][:, :width].astype(np.uint8),
        "filled_kinds": new_numbers[filled_kinds],
        **({"data": rows["data"].copy()} if rows["data"].any() else {}),
    }


def describe_stacks(containers: Array, stacks: Array, kinds: Sequence[Any]) -> dict[str, Any]:
    """The same form, from two tables: the x, y, z and cooldown of each container, and for each
    filled slot its container's row, its number, an index into `kinds` and its count."""
    if not len(containers):
        return {}
    rows, slots, numbers, amounts = stacks[np.lexsort((stacks[:, 1], stacks[:, 0]))].T
    counts = np.zeros((len(containers), slots.max(initial=0) + 1), np.uint8)
    counts[rows, slots] = amounts
    used, new_numbers = in_order_of_appearance(numbers)
    return {
        "kinds": [kinds[number] for number in used],
        "cells": containers[:, :3].copy(),
        "cooldowns": containers[:, 3].copy(),
        "counts": counts,
        "filled_kinds": new_numbers[numbers],
    }


def check_block_entities(
    stored: Mapping[str, Any] | None, states: Mapping[Cell, int], traits: Array
) -> None:
    """`states` has each block that needs a block entity."""
    if not stored:
        require(not states, "a container block has no container")
        return
    lengths = {
        len(stored[key]) for key in ("cells", "cooldowns", "counts", "data") if key in stored
    }
    require(len(lengths) == 1, "the columns of its containers differ in length")
    cells = [(x, y, z) for x, y, z in stored["cells"].tolist()]
    require(len(cells) == len(states) and set(cells) == states.keys(), "a container has no block")
    rows, slots = stored["counts"].nonzero()
    sizes = traits["slots"][[states[cell] for cell in cells]]
    require(np.all(slots < sizes[rows]), "a slot is unknown")
    numbers, kinds = stored["filled_kinds"], stored["kinds"]
    require(len(numbers) == len(rows) and np.all(numbers < len(kinds)), "a stack has no kind")
    stack_sizes = np.array([Kind(*fields).stack_size for fields in kinds])
    require(np.all(stored["counts"][rows, slots] <= stack_sizes[numbers]), "a slot is overfull")


def restore_block_entities(
    entities: BlockEntities, terrain: Terrain, stored: Mapping[str, Any]
) -> None:
    cells, counts, inventories = stored["cells"], stored["counts"], entities.inventories
    rows = entities.add(cells, np.array([terrain.get(*cell) for cell in cells.tolist()]))
    rows["cooldown"], rows["data"] = stored["cooldowns"], stored.get("data", 0)
    holders, slots = counts.nonzero()
    places = inventories.rows["first_slot"][rows["inventory"][holders]] + slots
    kinds = inventories.kinds.numbers(stored["kinds"])[stored["filled_kinds"]]
    inventories.slots["kind"][places], inventories.slots["count"][places] = (
        kinds,
        counts[holders, slots],
    )
