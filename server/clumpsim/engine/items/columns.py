"""Items as users read them: columns, records and labels."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from clumpsim.engine.items import records
from clumpsim.engine.items.records import ITEM
from clumpsim.engine.kinds import Kinds, Numbering
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array
from clumpsim.rules import Rules

MOTION = ("x", "y", "z", "vx", "vy", "vz")
NUMBERS = ("count", "kind", "age", "pickup_delay", "health", "fire", "tags", "clock")
FLAGS = {
    "on_ground": records.ON_GROUND,
    "no_gravity": records.NO_GRAVITY,
    "invulnerable": records.INVULNERABLE,
    "in_cobweb": records.IN_COBWEB,
    "magnetised": records.MAGNETISED,
    "reached_edge": records.REACHED_EDGE,
}
COLUMNS = np.dtype(
    [(name, ITEM[name]) for name in ("id", *MOTION, *NUMBERS)] + [(name, "?") for name in FLAGS]
)
COLUMN_NAMES = COLUMNS.names or ()
BATCH = 2**12  # so many items stay in the cache through all their fields


def column_of(items: Array, name: str) -> Array:
    """One of COLUMNS, from stored items."""
    if name in FLAGS:
        return np.asarray(items["flags"] & FLAGS[name], bool)
    # No rule tells -0.0 from 0.0, so no reader should.
    return items[name] + 0.0 if name in MOTION else items[name]


def in_id_order(items: Array) -> Array:
    """Stored items as an array of COLUMNS."""
    columns, order = np.empty(len(items), COLUMNS), items["id"].argsort()
    for start in range(0, len(items), BATCH):
        rows, batch = columns[start : start + BATCH], items.take(order[start : start + BATCH])
        for name in COLUMN_NAMES:
            rows[name] = column_of(batch, name)
    return columns


def label(rules: Rules, kind: Kind, count: int) -> str | None:
    threshold = kind.stack_size if rules["label_min_count"] == -1 else rules["label_min_count"]
    shown = rules["render_labels"] and count > threshold
    return f"{kind.display_name} x{count}" if shown else None


def as_records(
    columns: Array, kinds: Kinds, tag_sets: Numbering[frozenset[str]], rules: Rules
) -> Iterator[dict[str, Any]]:
    for start in range(0, len(columns), BATCH):
        for values in columns[start : start + BATCH].tolist():
            item = dict(zip(COLUMN_NAMES, values, strict=True))
            kind = kinds[item["kind"]]
            yield {
                "id": item["id"],
                "item": kind.item,
                "count": item["count"],
                "pos": [item["x"], item["y"], item["z"]],
                "motion": [item["vx"], item["vy"], item["vz"]],
                "age": item["age"],
                "pickup_delay": item["pickup_delay"],
                "target": kind.target,
                "on_ground": item["on_ground"],
                "components": kind.components,
                "health": item["health"],
                "fire": item["fire"],
                "tags": sorted(tag_sets[item["tags"]]),
                "no_gravity": item["no_gravity"],
                "invulnerable": item["invulnerable"],
                "label": label(rules, kind, item["count"]),
            }
