"""Items in a snapshot: a column for each field, in id order, with kinds and tags by name."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import astuple
from typing import Any

import numpy as np

from clumpsim.core.limits import ENTITIES_MAX, SHORT_MIN
from clumpsim.core.schema import array_of, keys, list_of, require
from clumpsim.engine.items.columns import BATCH, COLUMN_NAMES, COLUMNS, FLAGS, column_of
from clumpsim.engine.items.records import HAS_HISTORY, HISTORY_FIELDS, IN_POWDER_SNOW, LEAVING
from clumpsim.engine.items.spawn import Spawner
from clumpsim.engine.kinds import in_order_of_appearance
from clumpsim.engine.stored_types import ACROSS_MAX, ITEM_KINDS, SPEED_MAX, UP_MAX
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array

GROUP_BYTES = 24  # of columns for each item, made in one pass over all items

_RANGES = {
    **dict.fromkeys("xz", (-ACROSS_MAX, ACROSS_MAX)),
    "y": (-UP_MAX, UP_MAX),
    **dict.fromkeys(("vx", "vy", "vz"), (-SPEED_MAX, SPEED_MAX)),
    **dict.fromkeys(("id", "count"), (1, np.inf)),
    **dict.fromkeys(("kind", "tags"), (0, np.inf)),
    "age": (SHORT_MIN, np.inf),
    "clock": (0, 39),
}
_COLUMNS = {
    name: array_of(COLUMNS[name].str, ENTITIES_MAX, (), *_RANGES.get(name, ()))
    for name in COLUMN_NAMES
}
# These are left out while they are all 0.
_COLUMNS |= {
    "fall_distance": array_of("<f4", ENTITIES_MAX, (), 0, np.inf),
    "portal_cooldown": array_of("<i2", ENTITIES_MAX, (), LEAVING, np.inf),
    "landing_drop": array_of("<u2", ENTITIES_MAX),
    "in_powder_snow": array_of("|b1", ENTITIES_MAX),
}
_FLAGS = FLAGS | {"in_powder_snow": IN_POWDER_SNOW}
# Items without `id` get new ids, as those of an import do. Any other missing column is all 0.
_REQUIRED = ("x", "y", "z", "count", "kind", "tags", "health")
ITEMS = keys(
    {
        "kinds": ITEM_KINDS,
        "tag_sets": list_of(list_of(str)),
        "columns": keys(
            {name: _COLUMNS[name] for name in _REQUIRED},
            {name: schema for name, schema in _COLUMNS.items() if name not in _REQUIRED},
        ),
    }
)


class LazyColumns(Mapping[str, Array]):
    """Makes a few columns at a time, so that a digest never holds all of them.

    It is quickest when they are read in alphabetical order.
    """

    def __init__(self, rows: Array, fetch: Callable[[Array], Array]) -> None:
        self._rows, self._fetch = rows, fetch
        self._made: dict[str, Array] = {}
        self.renumbering: dict[str, Array] = {}
        self.rare: dict[str, Array] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(sorted([*COLUMN_NAMES, *self.rare]))

    def __len__(self) -> int:
        return len(COLUMN_NAMES) + len(self.rare)

    def __getitem__(self, name: str) -> Array:
        if name in self.rare:
            return self.rare[name]
        if name not in self._made:
            names = [one for one in self if one >= name and one not in self.rare]
            sizes = np.cumsum([COLUMNS[one].itemsize for one in names])
            self._make(names[: np.count_nonzero(sizes <= GROUP_BYTES)])
        return self._made.pop(name)

    def _make(self, names: list[str]) -> None:
        self._made = {}
        self._made = {name: np.empty(len(self._rows), COLUMNS[name]) for name in names}
        for start in range(0, len(self._rows), BATCH):
            batch = self._fetch(self._rows[start : start + BATCH])
            for name, column in self._made.items():
                values = column_of(batch, name)
                new_numbers = self.renumbering.get(name)
                column[start : start + BATCH] = (
                    values if new_numbers is None else new_numbers[values]
                )


def describe_items(
    column: Callable[[str], Array],
    rows: Array,
    fetch: Callable[[Array], Array],
    kinds: Mapping[int, Kind],
    tag_sets: Mapping[int, frozenset[str]],
) -> dict[str, Any]:
    """`column` gives a field of the items in `rows`, and `fetch` the items in some of those."""
    if not len(rows):
        return {}
    order = column("id").argsort().astype(np.int32)
    columns = LazyColumns(rows[order], fetch)
    used_kinds, columns.renumbering["kind"] = in_order_of_appearance(column("kind")[order])
    used_tag_sets, columns.renumbering["tags"] = in_order_of_appearance(column("tags")[order])
    flags = column("flags")
    if np.bitwise_or.reduce(flags) & (HAS_HISTORY | IN_POWDER_SNOW):
        rare = {name: column(name) for name in HISTORY_FIELDS}
        rare["in_powder_snow"] = flags & IN_POWDER_SNOW != 0
        columns.rare = {name: values[order] for name, values in rare.items() if values.any()}
    return {
        "kinds": [list(astuple(kinds[number])) for number in used_kinds],
        "tag_sets": [sorted(tag_sets[number]) for number in used_tag_sets],
        "columns": columns,
    }


def check_items(stored: Mapping[str, Any], next_id: int) -> None:
    columns = stored["columns"]
    lengths = {len(column) for column in columns.values()}
    require(len(lengths) == 1, "the columns of its items differ in length")
    require(np.all(columns["kind"] < len(stored["kinds"])), "an item has no kind")
    require(np.all(columns["tags"] < len(stored["tag_sets"])), "an item has no set of tags")
    if (ids := columns.get("id")) is not None:
        ascending = np.all(ids[1:] > ids[:-1]) and ids.max(initial=0) < next_id
        require(ascending, "the ids of its items are out of order")


def restore_items(spawner: Spawner, stored: Mapping[str, Any]) -> None:
    columns, items = stored["columns"], spawner.items
    entities, has_ids = len(columns["count"]), "id" in columns
    if not has_ids:
        items.reserve(entities)
    rows = items.append(entities)
    if not has_ids:
        rows["id"] = items.ids.last + 1 + np.arange(entities)
        items.ids.last += entities
    for name in columns:
        if name in _FLAGS:
            rows["flags"] |= columns[name] * np.uint8(_FLAGS[name])
        else:
            rows[name] = columns[name]
        if name in HISTORY_FIELDS:
            rows["flags"] |= (columns[name] != 0) * np.uint8(HAS_HISTORY)
    rows["kind"] = spawner.kinds.numbers(stored["kinds"])[columns["kind"]]
    tag_sets = [spawner.tag_sets.number(frozenset(tags)) for tags in stored["tag_sets"]]
    rows["tags"] = np.array(tag_sets, np.int32)[columns["tags"]]
