"""Items as users read them: columns, records and labels."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from clumpsim.gamedata.items import Kind
from clumpsim.kernels import records
from clumpsim.kernels.records import ITEM, Array
from clumpsim.rules import Rules

if TYPE_CHECKING:
    from clumpsim.engine.world import World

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
_BATCH = 2**12


def in_id_order(items: Array) -> Array:
    """Stored items as an array of COLUMNS."""
    columns, order = np.empty(len(items), COLUMNS), items["id"].argsort()
    for start in range(0, len(items), _BATCH):  # a batch stays in the cache through all fields
        rows, batch = columns[start : start + _BATCH], items.take(order[start : start + _BATCH])
        for name in ("id", *NUMBERS):
            rows[name] = batch[name]
        for name in MOTION:
            rows[name] = batch[name] + 0.0  # no rule tells -0.0 from 0.0, so no reader should
        for name, flag in FLAGS.items():
            rows[name] = batch["flags"] & flag
    return columns


def label(rules: Rules, kind: Kind, count: int) -> str | None:
    threshold = kind.stack_size if rules["label_min_count"] == -1 else rules["label_min_count"]
    shown = rules["render_labels"] and count > threshold
    return f"{kind.display_name} x{count}" if shown else None


def as_records(world: "World", columns: Array) -> Iterator[dict[str, Any]]:
    names = COLUMNS.names or ()
    for start in range(0, len(columns), _BATCH):
        for values in columns[start : start + _BATCH].tolist():
            item = dict(zip(names, values, strict=True))
            kind = world.kinds[item["kind"]]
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
                "tags": sorted(world.tag_sets[item["tags"]]),
                "no_gravity": item["no_gravity"],
                "invulnerable": item["invulnerable"],
                "label": label(world.rules, kind, item["count"]),
            }
