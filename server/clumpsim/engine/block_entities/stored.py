"""Block entities in a snapshot: a row for each, in placing order. Its type is its block's."""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np

from clumpsim.engine.block_entities.store import BlockEntities
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.kinds import in_order_of_appearance
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array


def describe_block_entities(rows: Array, slots: Array, kinds: Mapping[int, Kind]) -> dict[str, Any]:
    if not len(rows):
        return {}
    filled_kinds = slots["kind"][slots["count"] > 0]
    used, new_numbers = in_order_of_appearance(filled_kinds)
    return {
        "kinds": [list(astuple(kinds[number])) for number in used],
        "cells": np.stack([rows["x"], rows["y"], rows["z"]], axis=1),
        "cooldowns": rows["cooldown"].copy(),
        "counts": slots["count"].astype(np.uint8),
        "filled_kinds": new_numbers[filled_kinds],
        **({"data": rows["data"].copy()} if rows["data"].any() else {}),
    }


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
