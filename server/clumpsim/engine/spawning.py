"""New items: one at a time, or millions in a box."""

from collections.abc import Iterable, Sequence
from math import floor, tau
from typing import TYPE_CHECKING

import numpy as np

from clumpsim.engine.chance import cosine, sine
from clumpsim.errors import InputError
from clumpsim.gamedata.items import Kind
from clumpsim.kernels.records import (
    AGELESS,
    INVULNERABLE,
    NO_GRAVITY,
    NO_PICKUP,
    ON_GROUND,
    Vector,
)
from clumpsim.limits import BORDER, COUNT_MAX, ENTITY_Y_LIMIT, MOTION_MAX, SHORT_MAX, SHORT_MIN

if TYPE_CHECKING:
    from clumpsim.engine.world import World

HEALTH = 5
SCATTER_BATCH = 2**14  # keeps the temporary arrays in the cache


def summon(
    world: "World",
    kind: Kind,
    pos: Vector,
    *,
    count: int = 1,
    motion: Vector = (0.0, 0.0, 0.0),
    age: int = 0,
    pickup_delay: int = 0,
    health: int = HEALTH,
    fire: int = 0,
    no_gravity: bool = False,
    invulnerable: bool = False,
    on_ground: bool = False,
    tags: Iterable[str] = (),
    booked: bool = False,
) -> int:
    """Add an item and return its id. `booked`: it comes out of a container or an inventory."""
    _check_box(world, pos, pos)
    _check("a count", count, 1, COUNT_MAX)
    for speed in motion:
        _check("each part of a motion", speed, -MOTION_MAX, MOTION_MAX)
    _check("an age", age, AGELESS, COUNT_MAX - 1)
    _check("a pickup delay", pickup_delay, SHORT_MIN, NO_PICKUP)
    _check("health", health, 1, SHORT_MAX)
    _check("fire", fire, 0, SHORT_MAX)
    world.store.check_room(1)

    world.forget_unused_kinds()
    identity = world.next_id
    numbers = world.kinds.number(kind), age, world.tag_sets.number(frozenset(tags))
    flags = on_ground * ON_GROUND | no_gravity * NO_GRAVITY | invulnerable * INVULNERABLE
    row = (*pos, *motion, identity, count, *numbers, pickup_delay, health, fire, 0, flags)
    world.store.append(1)[0] = row
    world.ledger.tally["last_id"] = identity
    if not booked:
        world.ledger.book("spawned", kind.item, count)
    return identity


def scatter(
    world: "World",
    kinds: Sequence[Kind],
    entities: int,
    low: Vector,
    high: Vector,
    *,
    count: int = 1,
    speed: float = 0.0,
) -> None:
    """Add items of each kind in turn, placed uniformly and heading in any level direction."""
    if not kinds or entities < 0:
        raise InputError("scatter needs at least one item, and a number that is not negative")
    _check_box(world, low, high)
    _check("a count", count, 1, COUNT_MAX)
    _check("a speed", speed, 0, MOTION_MAX)
    world.store.check_room(entities)

    world.forget_unused_kinds()
    numbers = np.array([world.kinds.number(kind) for kind in kinds])
    untagged = world.tag_sets.number(frozenset())
    new_rows = world.store.append(entities)
    for start in range(0, entities, SCATTER_BATCH):
        rows = new_rows[start : start + SCATTER_BATCH]
        indexes = np.arange(start, start + len(rows))
        draws = world.chance.uniforms(len(rows) * (4 if speed else 3)).reshape(len(rows), -1).T
        rows.view(np.uint8)[:] = 0
        for axis, one, other, draw in zip("xyz", low, high, draws, strict=False):
            rows[axis] = min(one, other) + abs(other - one) * draw
        if speed:
            rows["vx"], rows["vz"] = speed * cosine(tau * draws[3]), speed * sine(tau * draws[3])
        rows["id"], rows["kind"] = world.next_id + indexes, numbers[indexes % len(numbers)]
        rows["count"], rows["health"], rows["tags"] = count, HEALTH, untagged
    world.ledger.tally["last_id"] += entities
    world.store.keep_in_order(world.awake, world.now)
    for turn, kind in enumerate(kinds[:entities]):
        world.ledger.book("spawned", kind.item, count * len(range(turn, entities, len(kinds))))


def _check(what: str, value: float, minimum: float, maximum: float) -> None:
    if not minimum <= value <= maximum:
        raise InputError(f"{what} must be from {minimum:,.0f} to {maximum:,.0f}, not {value}")


def _check_box(world: "World", one: Vector, other: Vector) -> None:
    for x, y, z in (one,) if one is other else (one, other):
        _check("x", x, -BORDER, BORDER)
        _check("y", y, -ENTITY_Y_LIMIT, ENTITY_Y_LIMIT)
        _check("z", z, -BORDER, BORDER)
    low_x, high_x = floor(min(one[0], other[0])), floor(max(one[0], other[0]))
    low_z, high_z = floor(min(one[2], other[2])), floor(max(one[2], other[2]))
    world.blocks.check_inside(low_x, low_z, high_x, high_z)
