"""Format 1, and its upgrade to format 2.

These schemas never change. They give what the upgrade reads, and the types and sizes of all
arrays. The rest is `Any`, because today's schemas check the upgraded data in full.
"""

from typing import Any

from clumpsim.core.schema import Schema, array_of, keys, list_of, one_of, or_empty, require, row
from clumpsim.engine.block_entities.stored import describe_stacks

_ITEMS_MAX, _CONTAINERS_MAX, _SLOTS = 10_000_000, 1_000_000, 27
_CHUNKS_MAX, _MIXED_SECTIONS_MAX = 2**20, 2**19
_SECTIONS_MAX = 24 * _CHUNKS_MAX


def _unchanged(names: str) -> dict[str, Schema]:
    return dict.fromkeys(names.split(), Any)


def _item_columns(dtype: str, names: str) -> dict[str, Schema]:
    return dict.fromkeys(names.split(), array_of(dtype, _ITEMS_MAX))


_SAVED_COLUMNS = {
    **_item_columns("<f8", "x y z vx vy vz"),
    **_item_columns("<i4", "count kind tags age"),
    **_item_columns("<i2", "pickup_delay health fire"),
    **_item_columns("?", "on_ground no_gravity invulnerable"),
}
_COLUMNS = {
    **_SAVED_COLUMNS,
    **_item_columns("<i8", "id"),
    **_item_columns("u1", "clock"),
    **_item_columns("?", "in_cobweb magnetised reached_edge"),
}
_BLOCKS = {
    "palette": Any,
    "uniform_places": array_of("<i4", _SECTIONS_MAX, (3,)),
    "uniform_states": array_of("<u2", _SECTIONS_MAX),
    "mixed_places": array_of("<i4", _MIXED_SECTIONS_MAX, (3,)),
    "mixed_states": array_of("<u2", _MIXED_SECTIONS_MAX, (16, 16, 16)),
}
_CONTAINERS = {
    "kinds": Any,
    "cells": array_of("<i4", _CONTAINERS_MAX, (3,)),
    "cooldowns": array_of("<i4", _CONTAINERS_MAX),
    "counts": array_of("u1", _CONTAINERS_MAX, (_SLOTS,)),
    "filled_kinds": array_of("<i4", _CONTAINERS_MAX * _SLOTS),
}
_WORLD = {
    **_unchanged("seed tick kind floor spawn area next_id drawn rules books"),
    **_unchanged("sources tasks fluids players eyes"),
    "items": or_empty(keys(_unchanged("kinds tag_sets") | {"columns": keys(_COLUMNS)})),
    "blocks": or_empty(keys(_BLOCKS)),
    "containers": or_empty(keys(_CONTAINERS)),
}
_RUN = _unchanged("commands failures steps_failed expectations_met")
SNAPSHOT = keys({"world": keys(_WORLD), "run": keys(_RUN)})

# Format 1 kept a save or a build in a form of its own, which it called a site.
_SITE = {
    **_unchanged("is_build seed spawn tag_sets sections notes incomplete collection drop_example"),
    "area": or_empty(array_of("<i4", _CHUNKS_MAX, (2,))),
    "palette": list_of(str),
    "section_places": array_of("<i4", _SECTIONS_MAX, (3,)),
    "kinds": list_of(Any),
    "items": keys(_SAVED_COLUMNS),
    "containers": array_of("<i4", _CONTAINERS_MAX, (4,)),
    "stacks": array_of(
        "<i4",
        _CONTAINERS_MAX * _SLOTS,
        (4,),
        (0, 0, 0, 1),
        (_CONTAINERS_MAX, _SLOTS - 1, 2**31, 99),
    ),
    "ticks": list_of(row(int, one_of("column", "water", "lava"), int, int, int)),
}
START = keys(
    {
        **_unchanged("function seed ticks rules drops"),
        "text": row(str, one_of("toml", "mcfunction", "site"), str),
        "site": keys(_SITE) | None,
    }
)


def upgrade_snapshot(old: dict[str, Any]) -> dict[str, Any]:
    """Its world stays as it is, and so does its digest."""
    return old | {"run": old["run"] | {"notes": []}}


def upgrade_start(old: dict[str, Any]) -> dict[str, Any]:
    text, format, name = old["text"]
    return {key: part for key, part in old.items() if key != "site"} | {
        "text": [text, "import" if format == "site" else format, name],
        "imported": old["site"] and _upgrade_site(old["site"]),
        "counters": [],  # format 1 placed wool for them, which is among the blocks
    }


def _upgrade_site(site: dict[str, Any]) -> dict[str, Any]:
    area, palette, ticks = site["area"], site["palette"], site["ticks"]
    require(not isinstance(area, list | dict), "its area is not an array")
    require(all(site["stacks"][:, 2] < len(site["kinds"])), "a stack has no kind")
    parts = {
        "area": None if area is None else area.tolist(),
        "blocks": {
            "palette": [None, *palette[1:]] if site["is_build"] else palette,
            "packed_places": site["section_places"],
            "packed_states": site["sections"],
        },
        "containers": describe_stacks(site["containers"], site["stacks"], site["kinds"]),
        "items": {"kinds": site["kinds"], "tag_sets": site["tag_sets"], "columns": site["items"]},
        "tasks": [[due, "update_column", *cell] for due, what, *cell in ticks if what == "column"],
        "fluids": [[due, what, cell] for due, what, *cell in ticks if what != "column"],
    }
    report = {key: site[key] for key in ("notes", "incomplete", "collection")}
    return {key: site[key] for key in ("is_build", "seed", "spawn")} | {
        "parts": parts,
        "report": report | {"suggested_drop": site["drop_example"]},
    }
