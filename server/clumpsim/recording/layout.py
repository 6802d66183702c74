"""Every key of a stored start and of a stored snapshot, with its type and its range.

The kernels check no bounds, so nothing reaches them that is not described here.
"""

from typing import Any

from clumpsim.core import limits
from clumpsim.gamedata.traits import COLOURS
from clumpsim.recording import TICK_MAX
from clumpsim.recording.forms import Column, Each, Either, Named, Number, Optional, Whole

_TICK = Whole(0, TICK_MAX)
_TOTAL = Whole(0, 2**63 - 1)
_COUNT = Whole(1, limits.COUNT_MAX)
_SEED = Whole(-(2**63), 2**63 - 1)
_FINITE = Number(-1e300, 1e300)

# A little beyond what a command may give, since things move on from there.
_ACROSS, _UP, _SPEED = limits.BORDER + 10_000, limits.ENTITY_Y_LIMIT + 10_000, 4 * limits.MOTION_MAX
_COORDINATE = Number(-_ACROSS, _ACROSS)
_PLACE = (_COORDINATE,) * 3
_MOTION = (Number(-_SPEED, _SPEED),) * 3
_CELL = (Whole(-_ACROSS, _ACROSS),) * 3
_CHUNK_LOW, _CHUNK_HIGH = -limits.BORDER // 16, limits.BORDER // 16 - 1
_SECTION_LOW = (_CHUNK_LOW, limits.Y_MIN // 16, _CHUNK_LOW)
_SECTION_HIGH = (_CHUNK_HIGH, limits.Y_MAX // 16, _CHUNK_HIGH)
_SECTIONS_MAX = limits.CHUNKS_MAX * (limits.Y_MAX + 1 - limits.Y_MIN) // 16
_MIXED_SECTIONS_MAX = 2**19  # format 1 allowed more than a world may now grow to
_SLOTS = 27

_TEXT_OR_NONE = Either(None, str)
_KIND = (str, str, _TEXT_OR_NONE, Whole(1, 99))
_RULES = Named(Either(bool, _FINITE))
_LIQUID = Either("water", "lava")


def _items(dtype: str, low: float = -float("inf"), high: float = float("inf")) -> Column:
    return Column(dtype, limits.ENTITIES_MAX, (), low, high)


def _section_places(dtype: str, most: int) -> Column:
    return Column(dtype, most, (3,), _SECTION_LOW, _SECTION_HIGH)


_SAVED_ITEMS = {
    **dict.fromkeys("xz", _items("<f8", -_ACROSS, _ACROSS)),
    "y": _items("<f8", -_UP, _UP),
    **dict.fromkeys(("vx", "vy", "vz"), _items("<f8", -_SPEED, _SPEED)),
    "count": _items("<i4", 1),
    **dict.fromkeys(("kind", "tags"), _items("<i4", 0)),
    "age": _items("<i4", -(2**15)),
    **dict.fromkeys(("pickup_delay", "health", "fire"), _items("<i2")),
    **dict.fromkeys(("on_ground", "no_gravity", "invulnerable"), _items("?")),
}
_ITEMS = {
    "kinds": Each(_KIND),
    "tag_sets": Each(Each(str)),
    "columns": {
        "id": _items("<i8", 1),
        **_SAVED_ITEMS,
        "clock": _items("u1", 0, 39),
        **dict.fromkeys(("in_cobweb", "magnetised", "reached_edge"), _items("?")),
    },
}
_BLOCKS = {
    "palette": Each(str, 2**16),
    "uniform_places": _section_places("<i4", _SECTIONS_MAX),
    "uniform_states": Column("<u2", _SECTIONS_MAX),
    "mixed_places": _section_places("<i4", _MIXED_SECTIONS_MAX),
    "mixed_states": Column("<u2", _MIXED_SECTIONS_MAX, (16, 16, 16)),
}
_CONTAINERS = {
    "kinds": Each(_KIND),
    "cells": Column("<i4", limits.CONTAINERS_MAX, (3,)),
    "cooldowns": Column("<i4", limits.CONTAINERS_MAX),
    "counts": Column("u1", limits.CONTAINERS_MAX, (_SLOTS,)),
    "filled_kinds": Column("<i4", limits.CONTAINERS_MAX * _SLOTS, (), 0),
}
_BOOKS = {
    "by_item": dict.fromkeys(("spawned", "despawned", "destroyed"), Named(_TOTAL)),
    "figures": Named(Number(0, 1e300)),
    "counters": {
        "ever": Named(_TOTAL),
        "shown": Named(Named(_TOTAL)),
        "reset_at": dict.fromkeys(COLOURS, _TICK),
    },
}
_PLAYER = {
    "name": str,
    "body": (_PLACE, _MOTION, bool, bool),
    "look": (Number(-360, 360), Number(-90, 90)),
    "gait": _TEXT_OR_NONE,
    "route": Each((_COORDINATE, _COORDINATE), 256),
    "magnet": bool,
    "frost_walk": bool,
    "inventory": Each((Whole(0, 35), _KIND, Whole(1, 99)), 36),
}
_FLUID_TICK = Either(
    (_TICK, _LIQUID, _CELL), (_TICK, _LIQUID, _CELL, (Whole(1, 2**23),) * 3, bytes)
)
_TASK = Either((_TICK, "update_column", *_CELL), (_TICK, "thaw", *_CELL, Whole(0, 15)))
_TICKS_MAX = 2 * limits.SCHEDULED_TICKS_MAX
_TICK_COLUMNS = {
    "names": Each(str, 255),
    "due": Column("<i8", _TICKS_MAX, (), 0, TICK_MAX),
    **dict.fromkeys("xyz", Column("<i4", _TICKS_MAX, (), -_ACROSS, _ACROSS)),
    "behaviour": Column("u1", _TICKS_MAX),
    "priority": Column("i1", _TICKS_MAX),
}
_WORLD = {
    "seed": _SEED,
    "tick": _TICK,
    "kind": Either("flat", "void", "island"),
    "floor": _TEXT_OR_NONE,
    "spawn": _PLACE,
    "area": Either(None, Each((Whole(_CHUNK_LOW, _CHUNK_HIGH),) * 2, limits.CHUNKS_MAX)),
    "next_id": Whole(1, 2**53),
    "drawn": _TOTAL,
    "rules": _RULES,
    "books": _BOOKS,
    "sources": Each((_KIND, Number(0.001, 2**63), _PLACE, _PLACE, _COUNT, _TICK, _TOTAL), 10_000),
    "tasks": Either(Each(_TASK), _TICK_COLUMNS),
    "fluids": Either(Each(_FLUID_TICK), _TICK_COLUMNS),
    "players": Each(_PLAYER, 256),
    "eyes": Each((_KIND, _TOTAL, _PLACE, _PLACE, _MOTION, Whole(0, 100)), 1000),
    "items": Either({}, _ITEMS),
    "blocks": Either({}, _BLOCKS),
    "containers": Either({}, _CONTAINERS),
    "counters": Optional(Each((*_CELL, Either(*COLOURS)), len(COLOURS))),  # since format 2
}
_FAILED: dict[str, Any] = {"tick": _TICK, "line": Either(None, _TOTAL), "message": str}
_FIGURE = Either(str, _FINITE)
_FAILURE = Either(
    _FAILED | {"command": str},
    _FAILED | {"figure": str, "wanted": Either(Named(_FINITE), _FIGURE), "found": _FIGURE},
)
SNAPSHOT = {
    "world": _WORLD,
    "run": {
        "commands": _TOTAL,
        "failures": Each(_FAILURE),
        "steps_failed": _TOTAL,
        "expectations_met": _TOTAL,
        "notes": Optional(Each(str)),  # since format 2
    },
}

_SITE = {
    "is_build": bool,
    "seed": Either(None, _SEED),
    "spawn": _PLACE,
    "area": Either(None, Column("<i4", limits.CHUNKS_MAX, (2,), _CHUNK_LOW, _CHUNK_HIGH)),
    "palette": Each(str, 2**16),
    "section_places": _section_places("<i4", _SECTIONS_MAX),
    "sections": Each(bytes, _SECTIONS_MAX),
    "kinds": Each(_KIND),
    "tag_sets": Each(Each(str)),
    "items": _SAVED_ITEMS,
    "containers": Column("<i4", limits.CONTAINERS_MAX, (4,)),
    "stacks": Column("<i4", limits.CONTAINERS_MAX * _SLOTS, (4,), (0, 0, 0, 1)),
    "ticks": Each((Whole(1, TICK_MAX), Either("column", _LIQUID), *_CELL)),
    "notes": Each(str),
    "incomplete": Named(str),
    "collection": _TEXT_OR_NONE,
    "drop_example": str,
}
START = {
    "text": (str, Either("toml", "mcfunction", "site"), str),
    "site": Either(None, _SITE),
    "function": _TEXT_OR_NONE,
    "seed": _SEED,
    "ticks": _TICK,
    "rules": _RULES,
    "drops": Each((_TOTAL, _KIND, Number(0, 2**63), _PLACE, _PLACE, _COUNT)),
    "counters": Optional(Each(_CELL)),  # since format 2
}
