"""The memory that kernels share with the engine: record types, and named bundles of arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.traits import COLOURS

Array = NDArray[Any]
Record = Any  # one row of an array of records; kernels read its fields as attributes
Cell = tuple[int, int, int]
Vector = tuple[float, float, float]
Corners = tuple[Vector, Vector]  # of a box: the lowest and the highest
Box = tuple[float, float, float, float, float, float]  # low x, y, z, then high x, y, z

NONE = -1  # no row
ROW_BITS = 24
ROW_MASK = (1 << ROW_BITS) - 1
NEVER = 2**62  # a tick

ITEM_SIZE = 0.25
AGELESS = -32768
NO_PICKUP = 32767
CLOCK_PERIOD = 40  # every rhythm of an item divides it


def record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


ITEM = record(
    x="f8",
    y="f8",
    z="f8",
    vx="f8",
    vy="f8",
    vz="f8",
    id="i8",
    count="i4",  # 0: removed
    kind="i4",
    age="i4",
    tags="i4",
    pickup_delay="i2",
    health="i2",
    fire="i2",
    clock="u1",  # its own tick count, modulo CLOCK_PERIOD
    flags="u1",
)
ON_GROUND, NO_GRAVITY, INVULNERABLE, IN_COBWEB, MAGNETISED, REACHED_EDGE = 1, 2, 4, 8, 16, 32

# Marks: what the motion pass found out about an awake item, valid for one tick.
DOOMED = 1  # by damage or the void
DUE = 2  # to despawn
IN_HOPPER = 4
AT_EDGE = 8  # for the first time
NEEDS_TURN = DOOMED | DUE | IN_HOPPER | AT_EDGE
OVER_HOPPER = 16
RESTING = 32  # left alone, it would stay like this
GONE = 64
LISTED = 128  # it may merge in this tick
CHANGED_CELL = 256
DELAY_FELL = 512
WAKES_PARTNER = 1024
HAS_PARTNER = 2048  # only in what a pass returns; see `Awake.has_partner`
UNWATCHED = 4096  # outside the watched area; it holds until the next tick

# The rules as kernels use them, with the seed and the number of the tick under way.
LAW = record(
    now="i8",
    seed="u8",
    cap="i8",
    despawn_ticks="i8",
    batch_size="i8",
    batch_threshold="i8",
    reach="f8",  # the distance between positions under which items are neighbours
    reach_y="f8",
    cells_per_block="f8",  # of the grid in which partners are looked up
    cells_per_block_y="f8",
    watched_x="f8",  # the middle of the area in which players look for items, and half its size
    watched_z="f8",
    watched_reach="f8",
    clumping="?",
    partial_merge_timers="?",
    vanilla_cadence="?",
    through_walls="?",
)

TALLY = record(
    last_id="i8",
    awake="i8",
    asleep="i8",
    items_asleep="i8",
    listed_asleep="i8",
    beds_used="i8",  # rows of sleepers ever used; the free ones among them form a chain
    free_bed="i8",
    next_despawn="i8",  # no sleeper despawns earlier
    disorder="i8",  # awake rows out of place since they were last sorted
    merges="i8",
    despawned="i8",
    destroyed="i8",
    counted="i8",
    collected="i8",
    reached_edge="i8",
    pairs_examined="i8",
    items_moved="i8",  # by merges; with the sum and the maximum of how far
    moved_blocks="f8",
    moved_blocks_max="f8",
    removals_logged="i8",
    merges_logged="i8",
)

KIND = record(
    despawned="i8",
    destroyed="i8",
    counted=("i8", len(COLOURS)),
    stored_away="i8",  # taken out of the world by wool, or by storage that never fills
    untargeted="i4",
    stack_size="u1",
    fireproof="?",
)

# A sleeper is on two chains: of all in its place, and of those of its kind that could merge.
PLACE_CHAIN, PARTNER_CHAIN = 0, 1
BED = record(since="i8", next=("i4", 2), previous=("i4", 2))
UNLISTED = -(2**31)  # as `previous`: not on this chain; the first on one has ~bucket there
# Who on the partner chains sleeps in a chunk. The map of these repeats every PRESENCE_CHUNKS.
PRESENCE = record(sleepers="i4", kinds="u4")
PRESENCE_CHUNKS = 512
PAGE_ROWS = 32
PAGE = record(next_despawn="i8", last_arrival="i8")

ENTRY = record(
    turn="i4", row="i4", bucket="i4", x="i2", y="i2", z="i2", old_x="i2", old_y="i2", old_z="i2"
)

MERGED, DESPAWNED, DESTROYED, COLLECTED, PICKED_UP = range(5)
REMOVAL = record(id="i8", x="f8", y="f8", z="f8", count="i4", cause="u1")
MERGE = record(source="i8", survivor="i8", x="f8", y="f8", z="f8", count="i4")
SIGHT = record(id="u8", x="f8", y="f8", z="f8", count="i4", kind="i4")

SLOTS_MAX = 27
CONTAINER = record(
    alerted_at="i8",
    x="i4",
    y="i4",
    z="i4",
    state="i4",  # 0: removed
    cooldown="i4",
    first_candidate="i4",
    kinds=("i4", SLOTS_MAX),
    counts=("i4", SLOTS_MAX),
    counter="u1",  # 1 + an index into COLOURS, or 0; see engine.counting
    never_fills="?",
)


class Terrain(NamedTuple):
    chunks: Array  # see kernels.terrain
    cells: Array
    traits: Array
    boxes: Array
    overhang: float  # how far a shape in this world may stick out sideways or down


class Awake(NamedTuple):
    """The awake items, densely packed, and what the passes of a tick note about each."""

    items: Array
    marks: Array
    has_partner: Array  # apart from the marks, because threads set it for each other's rows
    before: Array  # the position at the start of the tick, where it may matter
    chain: Array
    tiles: Array  # see grid.tiled_key


class Asleep(NamedTuple):
    """The resting items as they were when they fell asleep, and the ways to find them."""

    items: Array
    beds: Array
    heads: Array  # [chain, bucket]
    least_count: Array  # for each bucket of the partner chains, a lower bound
    presence: Array
    pages: Array
    found: Array  # room for the rows that a search turns up


class Books(NamedTuple):
    tally: Record
    kinds: Array
    removals: Array
    merges: Array


class Containers(NamedTuple):
    rows: Array  # in placing order
    by_cell: Array  # a hash table of rows
    busy: Array  # how many more fruitless turns a hopper takes before it idles


class Lineup(NamedTuple):
    """The items that take a turn in the serial pass; see kernels.lineup."""

    order: Array  # ids above ROW_BITS, rows below; an index into it is a turn
    starts: Array  # of each bucket in `entries`
    entries: Array
    weights: Array  # by row
    tree: Array
    cursors: Array
