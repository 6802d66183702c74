"""Why two items do or do not merge, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from clumpsim.errors import InputError
from clumpsim.gamedata.items import Kind
from clumpsim.kernels import turns
from clumpsim.kernels.records import AGELESS, MAGNETISED, NO_PICKUP, Record

if TYPE_CHECKING:
    from clumpsim.engine.world import World


@dataclass(frozen=True)
class Explanation:
    merges: bool
    reasons: list[str]


def explain(world: "World", first_id: int, second_id: int) -> Explanation:
    """Whether two items would merge where they are now, with every reason against it."""
    if first_id == second_id:
        raise InputError("an item does not merge with itself: give two ids")
    one, other = _find(world, first_id), _find(world, second_id)
    obstacles = [
        *_differences(world.kinds[one["kind"]], world.kinds[other["kind"]]),
        *_own_obstacles(world, one),
        *_own_obstacles(world, other),
        *_obstacles_between(world, one, other),
    ]
    return Explanation(not obstacles, obstacles or list(_outcome(world, one, other)))


def _find(world: "World", identity: int) -> Record:
    found = world.store.copy_of(identity)
    if not len(found):
        fate = "is gone" if 0 < identity < world.next_id else "does not exist"
        raise InputError(f"item {identity} {fate}")
    return found[0]


def _cap(world: "World", item: Record) -> int:
    clumping = world.rules["enable_clumping"]
    return int(world.rules["max_clump_size"] if clumping else world.kinds[item["kind"]].stack_size)


def _differences(one: Kind, other: Kind) -> Iterator[str]:
    if one.item != other.item:
        yield f"they are different items: {one.item} and {other.item}"
    if one.components != other.components:
        first, second = one.components or "none", other.components or "none"
        yield f"their components differ: {first} and {second}"
    if one.target != other.target:
        yield f"their targets differ: {one.target or 'none'} and {other.target or 'none'}"


def _own_obstacles(world: "World", item: Record) -> Iterator[str]:
    name, clumping = f"item {item['id']}", world.rules["enable_clumping"]
    if item["count"] >= _cap(world, item):
        limit = "max_clump_size" if clumping else "its stack size"
        yield f"{name} is full: it holds {item['count']}, and {limit} is {_cap(world, item)}"
    if item["pickup_delay"] == NO_PICKUP:
        yield f"{name} has the pickup delay {NO_PICKUP}, which never merges"
    if item["age"] == AGELESS:
        yield f"{name} has the age {AGELESS}, which never merges"
    if item["age"] >= world.rules["despawn_ticks"]:
        yield f"{name} is about to despawn"
    if clumping and item["flags"] & MAGNETISED:
        yield f"{name} is being pulled by a magnet"


def _obstacles_between(world: "World", one: Record, other: Record) -> Iterator[str]:
    law, near = world.ledger.law, True
    for axis, reach in (("x", law["reach"]), ("y", law["reach_y"]), ("z", law["reach"])):
        distance = abs(one[axis] - other[axis])
        if distance >= reach:
            near = False
            yield f"they are {distance:.6g} apart in {axis}, and must be under {reach:g}"
    here, there = (tuple(item[["x", "y", "z"]].item()) for item in (one, other))
    if near and not law["through_walls"] and turns.is_walled_off(world.blocks.terrain, here, there):
        yield "a block is between them, and merge_through_walls is off"
    total = int(one["count"]) + int(other["count"])
    if not law["clumping"] and total > _cap(world, one):
        yield f"together they hold {total}, more than a stack, and enable_clumping is off"


def _outcome(world: "World", one: Record, other: Record) -> Iterator[str]:
    yield "they are alike and in reach of each other"
    total, cap = int(one["count"]) + int(other["count"]), _cap(world, one)
    if total > cap:
        yield f"one fills up to {cap} and the other keeps {total - cap}"
    else:
        yield f"they become one clump of {total}"
    if world.rules["vanilla_cadence"]:
        yield "with vanilla_cadence on, that can take up to 40 ticks"
