"""Dropped items as they lie: where most of them are, and how many entities merging would leave."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.geometry import Chunk
from clumpsim.engine.snapshot import import_parts
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from clumpsim.rules import RULES, Value
from clumpsim.servers import DEFAULT_SERVER
from clumpsim.servers.clumping import VANILLA

WORST_CHUNKS = 10

_ROUNDS_MAX = 25


def chunks_under(items: NDArray[Any]) -> tuple[list[Chunk], NDArray[np.intp]]:
    """The distinct chunks, and for each item the number of its own."""
    xs, zs = (np.floor(items[axis]).astype(np.int64) >> 4 for axis in "xz")
    _, first, numbers = np.unique(
        xs << 32 | zs & 0xFFFFFFFF, return_index=True, return_inverse=True
    )
    return list(zip(xs[first].tolist(), zs[first].tolist(), strict=True)), numbers


def worst_chunks(items: NDArray[Any]) -> list[Chunk]:
    """Those with the most item entities, the worst first."""
    chunks, numbers = chunks_under(items)
    order = np.argsort(-np.bincount(numbers), kind="stable")
    return [chunks[number] for number in order[:WORST_CHUNKS].tolist()]


def entities_left(
    items: NDArray[Any], kinds: Sequence[Kind], rules: Mapping[str, Value]
) -> dict[str, int]:
    """By the `game`, by the server's settings `now` if it has any, and at each radius.

    On a server that has no radius, the radii are those of clumping.
    """
    radius = RULES["merge_radius"]
    trials: dict[str, Mapping[str, Value]] = {"game": {**rules, "enable_clumping": False}}
    if rules.get("server", DEFAULT_SERVER) not in (DEFAULT_SERVER, VANILLA.name):
        trials = {"game": {"server": VANILLA.name}, "now": rules}
    for blocks in range(radius.minimum, radius.maximum + 1):
        trials[str(blocks)] = {**rules, "enable_clumping": True, radius.name: blocks}
    described = [astuple(kind) for kind in kinds]
    return {name: _merge_in_place(items, described, one) for name, one in trials.items()}


def _merge_in_place(
    items: NDArray[Any], kinds: list[tuple[Any, ...]], rules: Mapping[str, Value]
) -> int:
    """The engine's own merging, on the items as they lie: no motion, no walls, no despawning."""
    if len(items) < 2:
        return len(items)
    # Under the game's cadence, loaded items that lie still all search in the same tick, one in
    # forty. Leaving out the ticks between gives the same merges.
    quick = {"vanilla_cadence": False, "stack_on_spawn": True}
    endless = {"despawn_ticks": RULES["despawn_ticks"].maximum, "despawn_ticks_by_item": {}}
    world = World(kind="void", rules={**rules, **quick, **endless})
    columns = {name: items[name] for name in ("x", "y", "z", "count", "kind", "pickup_delay")}
    columns["age"], columns["tags"] = np.minimum(items["age"], 0), np.zeros(len(items), np.int32)
    columns["health"], columns["no_gravity"] = items["health"], np.ones(len(items), bool)
    parts = {"items": {"kinds": kinds, "tag_sets": [[]], "columns": columns}}
    import_parts(parts, world.level, world.systems)
    for _ in range(_ROUNDS_MAX):
        before = world.entities
        world.tick()
        if world.entities == before:
            break
    return world.entities
