"""Where a dropped item starts and how fast: from blocks, containers, droppers and players."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from clumpsim.engine.chance import cosine, sine
from clumpsim.errors import InputError
from clumpsim.gamedata.items import Kind
from clumpsim.kernels.records import Cell, Vector
from clumpsim.limits import BORDER

if TYPE_CHECKING:
    from clumpsim.engine.world import World


PICKUP_DELAY = 10
PLAYER_PICKUP_DELAY = 40
PIECE_MIN, PIECE_MAX = 10, 30
_DROPPER_SPREAD = 0.103365
_ITEM_REACH = BORDER - 0.125  # the furthest that an item's centre gets


def pop_motion(draw_x: float, draw_z: float) -> Vector:
    """The little hop of an ordinary drop, from two uniform draws."""
    return (draw_x * 0.2 - 0.1, 0.2, draw_z * 0.2 - 0.1)


def drop_at(world: "World", pos: Vector, kind: Kind, count: int, booked: bool) -> int:
    motion = pop_motion(world.chance.uniform(), world.chance.uniform())
    return release(world, kind, count, pos, motion, PICKUP_DELAY, booked)


def drop_from_block(world: "World", cell: Cell, kind: Kind, count: int, booked: bool) -> int:
    x, y, z = (corner + 0.25 + 0.5 * world.chance.uniform() for corner in cell)
    return drop_at(world, (x, y - 0.125, z), kind, count, booked)


def spill_container(world: "World", cell: Cell, stacks: Sequence[tuple[Kind, int]]) -> None:
    for kind, left in stacks:
        while left:
            piece = min(left, PIECE_MIN + world.chance.below(PIECE_MAX - PIECE_MIN + 1))
            drop_from_block(world, cell, kind, piece, booked=True)
            left -= piece


def throw_from_dropper(world: "World", cell: Cell, step: Cell, kind: Kind) -> int:
    uniform = world.chance.uniform
    x, y, z = (corner + 0.5 + 0.7 * facing for corner, facing in zip(cell, step, strict=True))
    y -= 0.125 if step[1] else 0.15625
    speed = 0.2 + 0.1 * uniform()
    vx, vy, vz = (
        mean + _DROPPER_SPREAD * (uniform() - uniform())
        for mean in (step[0] * speed, 0.2, step[2] * speed)
    )
    return release(world, kind, 1, (x, y, z), (vx, vy, vz), 0, booked=True)


def throw_from_hand(
    world: "World", hand: Vector, direction: Vector, kind: Kind, count: int, booked: bool
) -> int:
    jitter_x, jitter_z = _sideways(world, 0.02)
    jitter_y = 0.1 * (world.chance.uniform() - world.chance.uniform())
    x, y, z = direction
    motion = (0.3 * x + jitter_x, 0.3 * y + 0.1 + jitter_y, 0.3 * z + jitter_z)
    return release(world, kind, count, hand, motion, PLAYER_PICKUP_DELAY, booked)


def spill_inventory(world: "World", hand: Vector, stacks: Sequence[tuple[Kind, int]]) -> None:
    for kind, count in stacks:
        vx, vz = _sideways(world, 0.5)
        release(world, kind, count, hand, (vx, 0.2, vz), PLAYER_PICKUP_DELAY, booked=True)


def release(
    world: "World", kind: Kind, count: int, pos: Vector, motion: Vector, delay: int, booked: bool
) -> int:
    """Summons a drop and returns its id, or 0 if the world is full or ends before that place.

    Drops happen in the middle of a tick or of a change, where nobody could handle a refusal. So
    then no new items are made, and those that existed already are booked as destroyed.
    """
    x, z = (max(-_ITEM_REACH, min(_ITEM_REACH, value)) for value in pos[::2])
    try:
        return world.summon(
            kind, (x, pos[1], z), count=count, motion=motion, pickup_delay=delay, booked=booked
        )
    except InputError:
        if booked:
            world.ledger.book("destroyed", kind.item, count)
        return 0


def check_inside(world: "World", low: Sequence[float], high: Sequence[float]) -> None:
    """Refuses a box that reaches beyond the border or a loaded area. It may touch either."""
    x, z = (math.floor(start) for start in low[::2])
    far_x, far_z = (math.ceil(end) - 1 for end in high[::2])
    world.blocks.check_inside(x, z, max(x, far_x), max(z, far_z))


def _sideways(world: "World", speed_max: float) -> tuple[float, float]:
    speed, angle = speed_max * world.chance.uniform(), math.tau * world.chance.uniform()
    return speed * cosine(angle), speed * sine(angle)
