"""An item in memory, and the arrays of the awake and of the sleeping ones."""

from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Vector
from clumpsim.engine.arrays import NONE, Rows, power_of_two
from clumpsim.engine.clock import NEVER
from clumpsim.jit import Array, Record, Shared, inlined, record

ITEM_SIZE = 0.25
# The types of damage that a kind of item can ignore, as bits. With the first it never burns.
DAMAGE_TYPES = ("in_fire", "on_fire", "lava", "cactus")
HEAT_PROOF, BURN_PROOF, LAVA_PROOF, CACTUS_PROOF = 1, 2, 4, 8
HEALTH = 5
AGELESS = -32768
NO_PICKUP = 32767
CLOCK_PERIOD = 40  # every rhythm of an item divides it
ROW_BITS = 24  # a row fits below these bits of a number, and an id above them
ROW_MASK = (1 << ROW_BITS) - 1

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
    fall_distance="f4",  # 0 unless `Terrain.counts_falls`
    portal_cooldown="i2",  # or LEAVING
    landing_drop="u2",  # how far its last move fell, if that is replayed; see `start_of_contacts`
)
Item = Annotated[Record, ITEM]
Items = Annotated[Array, ITEM]
ON_GROUND, NO_GRAVITY, INVULNERABLE, IN_COBWEB, MAGNETISED, REACHED_EDGE = 1, 2, 4, 8, 16, 32
IN_POWDER_SNOW = 64
HAS_HISTORY = 128  # one of the last three fields may be set; the short cuts read only this
HISTORY_FIELDS = ("fall_distance", "portal_cooldown", "landing_drop")
LEAVING = -1  # through a portal, at the start of its next tick
DROP_STEPS = 1024  # of `landing_drop` to a block
NO_TAGS = 0  # the number of the empty set of tags

# Marks: what the motion pass found out about an awake item, valid for one tick.
DOOMED = 1  # by damage, the void or a portal
DUE = 2  # to despawn
IN_HOPPER = 4
AT_EDGE = 8  # for the first time
OVER_HOPPER = 16
RESTING = 32  # left alone, it would stay like this
GONE = 64
MERGEABLE = 128
CHANGED_CELL = 256
DELAY_FELL = 512
WAKES_PARTNER = 1024
HAS_PARTNER = 2048  # only in `all_marks`; see `AwakeItems.has_partner`
FAR_FROM_PLAYERS = 4096  # it holds until the next motion pass
ON_SWITCH = 8192  # it has touched a block that has the hook `entity_touches`
QUENCHED = 16384  # snow or a cauldron has put it out
Z_FIRST = 32768  # its move went along z before x; only with IN_HOPPER or ON_SWITCH
EMBEDDED = Z_FIRST  # without those two, as an item inside a block touches nothing
NEEDS_SERIAL_PASS = DOOMED | DUE | IN_HOPPER | AT_EDGE | ON_SWITCH

# A sleeper is on two chains: of all in its place, and of those of its kind that could merge.
PLACE_CHAIN, PARTNER_CHAIN = 0, 1
SLEEP_ENTRY = record(since="i8", next=("i4", 2), previous=("i4", 2))
UNLINKED = -(2**31)  # as `previous`: not on this chain; the first on one has ~bucket there
# The sleepers of a chunk that are on the partner chains. Their map repeats every PRESENCE_CHUNKS.
PRESENCE = record(sleepers="i4", kinds="u4")
PRESENCE_CHUNKS = 512
PAGE_ROWS = 32
PAGE = record(next_despawn="i8", last_arrival="i8")

# A mergeable item in few bytes, which rule most pairs out: its rough position, how far from that it
# can find partners in this tick, and the low bits of its kind.
OUTLINE = record(x="i2", z="i2", reach="i2", kind="i2")
SHARE = record(first="u4", buckets="u4")
VISIBLE_ITEM = record(id="u8", x="f8", y="f8", z="f8", count="i4", kind="i4")


class AwakeItems(Shared):
    """The awake items, densely packed, and what the passes of a tick note about each."""

    count: int
    items: Items
    marks: Annotated[Array, np.uint16]
    all_marks: int  # the union of this tick's marks
    has_partner: Annotated[Array, np.bool_]  # not a mark: threads set it for each other's rows
    before: Annotated[Array, np.float64, 2]  # the position at the tick's start
    chain: Rows
    queries: Annotated[Array, np.int64]  # see merging.grid.pack_query
    outlines: Annotated[Array, OUTLINE]
    shares: Annotated[Array, SHARE]  # by tile; see merging.grid.tiled_key
    buckets: int  # in all shares
    grid_lift: float  # added to heights in their grid; see merging.grid.choose_lift
    unsorted: int  # how many rows have left their place since they were last sorted
    sorted_at: int  # the tick
    moved: int  # how many rows have had their motion in this tick
    turn_id: int  # of the item whose turn it is in the serial pass, or 0
    moved_at: int  # the last tick with a motion pass
    # The square outside which that pass marked items as far from players: its middle, half its
    # side, and then the same for the next pass.
    players_x: float
    players_z: float
    players_reach: float
    next_players_x: float
    next_players_z: float
    next_players_reach: float

    def allocate(self, capacity: int) -> None:
        """New, empty arrays. After a MemoryError the old ones are still in place."""
        outlines = np.zeros(capacity, OUTLINE)
        self.items, self.marks, self.has_partner, self.before, self.chain, self.queries = (
            np.zeros(capacity, ITEM),
            np.zeros(capacity, np.uint16),
            np.zeros(capacity, bool),
            np.zeros((capacity, 3)),
            np.zeros(capacity, np.int32),
            np.zeros(capacity, np.int64),
        )
        self.outlines, self.shares = outlines, np.zeros(1, SHARE)


@inlined
def position_before(awake: AwakeItems, row: int) -> Vector:
    return awake.before[row, 0], awake.before[row, 1], awake.before[row, 2]


@inlined
def is_embedded(awake: AwakeItems, row: int) -> bool:
    """Whether the item was inside a block in its turn of this tick."""
    return bool(awake.marks[row] & (EMBEDDED | IN_HOPPER | ON_SWITCH) == EMBEDDED)


class SleepingItems(Shared):
    """The resting items as they were when they fell asleep, and the ways to find them."""

    count: int
    item_total: int
    mergeable: int
    next_despawn: int  # no sleeper despawns earlier
    rows_used: int  # ever; the free ones among them have a count of 0 and form a chain
    free_row: int
    items: Items
    entries: Annotated[Array, SLEEP_ENTRY]
    heads: Annotated[Array, np.int32, 2]  # [chain, bucket]
    least_count: Rows  # for each bucket of the partner chains, a lower bound
    presence: Annotated[Array, PRESENCE, 2]
    pages: Annotated[Array, PAGE]
    found: Rows  # room for the rows that a query turns up

    def allocate(self, capacity: int) -> None:
        """Start afresh with no sleepers. After a MemoryError nothing has changed."""
        buckets = power_of_two(capacity // 2)
        pages = np.zeros(capacity // PAGE_ROWS + 1, PAGE)
        pages["next_despawn"] = NEVER
        self.items, self.entries, self.heads, self.least_count, self.presence, self.found = (
            np.zeros(capacity, ITEM),
            np.zeros(capacity, SLEEP_ENTRY),
            np.full((2, buckets), NONE, np.int32),
            np.zeros(buckets, np.int32),
            np.zeros((PRESENCE_CHUNKS, PRESENCE_CHUNKS), PRESENCE),
            np.zeros(capacity, np.int32),
        )
        self.pages = pages
        self.count = self.item_total = self.mergeable = self.rows_used = 0
        self.free_row, self.next_despawn = NONE, NEVER
