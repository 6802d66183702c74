"""Whether two items merge, and what becomes of them, under the world's merge policy.

The passes and `explain` ask these same functions.
"""

from clumpsim.core.geometry import Vector
from clumpsim.core.limits import COUNT_MAX
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.physics.shapes import wall_between
from clumpsim.engine.items.physics.timers import lifetime
from clumpsim.engine.items.records import AGELESS, MAGNETISED, NO_PICKUP, Item
from clumpsim.engine.journal import MERGED
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.ledger import Ledger, book_merge, remove
from clumpsim.engine.params import Params
from clumpsim.jit import inlined, kernel
from clumpsim.servers.policy import STACK_SIZE, Survivor

# What keeps an item from merging with any other.
FULL, NEVER_PICKED_UP, NEVER_AGES, DESPAWNING, PULLED, TOO_OLD = 1, 2, 4, 8, 16, 32
# What keeps two from merging with each other.
UNLIKE, FAR_IN_X, FAR_IN_Y, FAR_IN_Z, WALLED_OFF, TOO_MANY = 1, 2, 4, 8, 16, 32
_LARGER, _SEEKER, _NEWER = int(Survivor.LARGER), int(Survivor.SEEKER), int(Survivor.NEWER)


@inlined
def cap_of(params: Params, kinds: Kinds, item: Item) -> int:
    if params.cap != STACK_SIZE:
        return params.cap
    return int(min(kinds.table[item.kind].stack_size, kinds.table[item.kind].merge_limit))


@inlined
def largest_partner(params: Params, cap: int, count: int) -> int:
    """The largest count that an item of this count can merge with."""
    return COUNT_MAX if params.pairs_any_counts else cap - count


@inlined
def own_obstacles(params: Params, kinds: Kinds, item: Item) -> int:
    return int(
        FULL * (item.count >= cap_of(params, kinds, item))
        | NEVER_PICKED_UP * (item.pickup_delay == NO_PICKUP)
        | NEVER_AGES * (item.age == AGELESS)
        | DESPAWNING * (item.age >= lifetime(params, kinds, item))
        | TOO_OLD * (item.age >= params.merge_age_limit)
        | PULLED * ((item.flags & MAGNETISED != 0) & (not params.merges_magnetised))
    )


@inlined
def distance_obstacles(params: Params, position: Vector, item: Item) -> int:
    return int(
        FAR_IN_X * (abs(position[0] - item.x) >= params.reach)
        | FAR_IN_Y * (abs(position[1] - item.y) >= params.reach_y)
        | FAR_IN_Z * (abs(position[2] - item.z) >= params.reach)
    )


@inlined
def in_reach(params: Params, position: Vector, item: Item) -> bool:
    return distance_obstacles(params, position, item) == 0


@kernel("walls", fixed=True)
def is_walled_off(terrain: Terrain, one: Vector, other: Vector, height: float) -> bool:
    return wall_between(terrain, one, other, height)


@inlined
def pair_obstacles(
    terrain: Terrain, params: Params, seeker: Item, other: Item, there: Vector, cap: int
) -> int:
    """`there` is where the seeker sees the other."""
    obstacles = distance_obstacles(params, there, seeker)
    here = (seeker.x, seeker.y, seeker.z)
    if not obstacles and not params.through_walls:
        obstacles = WALLED_OFF * is_walled_off(terrain, here, there, params.sight_height)
    too_many = other.count > largest_partner(params, cap, seeker.count)
    return int(obstacles | UNLIKE * (other.kind != seeker.kind) | TOO_MANY * too_many)


@inlined
def _seeker_survives(params: Params, seeker: Item, other: Item) -> bool:
    if params.survivor == _LARGER:
        return bool(seeker.count > other.count)
    return bool(params.survivor == _SEEKER or (seeker.id > other.id) == (params.survivor == _NEWER))


@inlined
def merge(
    params: Params, ledger: Ledger, seeker: Item, other: Item, there: Vector, cap: int
) -> None:
    overflows = seeker.count + other.count > cap
    survivor, source, goal, origin = seeker, other, (seeker.x, seeker.y, seeker.z), there
    if not overflows and not _seeker_survives(params, seeker, other):
        survivor, source, goal, origin = other, seeker, origin, goal
    moved = min(source.count, cap - survivor.count)
    book_merge(ledger, source, survivor.id, moved, origin, goal)
    survivor.count += moved
    if not overflows or params.filling_takes_timers:
        survivor.pickup_delay = max(survivor.pickup_delay, source.pickup_delay)
        survivor.age = min(survivor.age, source.age)
    if overflows:
        source.count -= moved
    else:
        remove(ledger, source, MERGED)
