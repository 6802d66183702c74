"""What is read of a world at one point of a run."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.geometry import Cell
from clumpsim.engine.accounting import ledger_totals, packed_items
from clumpsim.engine.arrays import NONE
from clumpsim.engine.world import World
from clumpsim.measuring.supplies import Supplies, fuel_held

Table = NDArray[Any]


@dataclass(frozen=True)
class Reading:
    tick: int
    entities: int
    on_ground: int
    collected: int
    ledger: dict[str, int]
    stored_away: int  # by wool and by storage that never fills
    away_in_boxes: int  # the part of that which boxes hold
    counted: dict[str, int]  # by colour, across resets; a filled box counts as its items
    gauged: list[int]  # the same for each gauge
    fed: int  # with what boxes hold
    supplied: int  # the part of that which is fuel or empty boxes
    dropped: int  # the same for drop sources
    refused: list[int]  # by each feed that goes on, once all of its mix has been accepted
    boxed: int  # put into boxes that have then been broken, wherever they are now
    despawned_in_boxes: int
    carried: dict[str, int]  # by each player
    in_minecarts: int
    cells: Table  # of the containers; shared between readings while they stay the same
    held: Table  # by each of them, without the fuel of furnaces if there are supplies
    packed: dict[Cell, int]  # what a container gains if its filled boxes count as their items
    items: Table | None  # `World.visible_items`, only in the few readings that need one

    @property
    def arrived(self) -> int:
        """All items that have come onto the ground."""
        gone = sum(self.ledger.get(column, 0) for column in ("despawned", "destroyed", "departed"))
        return self.on_ground + self.collected + gone

    @property
    def uncollected(self) -> int:
        """What lies on the ground or has despawned there. A box is one item."""
        return self.on_ground + self.ledger["despawned"] - self.despawned_in_boxes

    def held_in(self, cells: Table) -> Table:
        """What the containers in these cells held; 0 where there was none."""
        if cells is self.cells:
            return self.held
        held = dict(zip(map(tuple, self.cells.tolist()), self.held.tolist(), strict=True))
        return np.array([held.get(tuple(cell), 0) for cell in cells.tolist()], np.int16)


def take_reading(
    world: World, previous: Reading | None, supplies: Supplies, *, with_items: bool
) -> Reading:
    cells, held = world.containers.items_held()
    if previous and np.array_equal(cells, previous.cells):
        cells = previous.cells
    has_feeds = len(world.feeds) > 0
    if supplies.fed_cells:
        rows = world.containers.copy()
        held -= fuel_held(world, rows[rows["inventory"] != NONE])
    fed = previous.fed if previous and not has_feeds else world.feeds.accepted().total()
    return Reading(
        tick=world.now,
        entities=world.entities,
        on_ground=world.level.items.item_total(),
        collected=world.collected,
        ledger=ledger_totals(world.level, world.systems),
        stored_away=world.counters.total() - world.counters.away_boxes,
        away_in_boxes=world.counters.away_in_boxes,
        counted=world.counters.running_totals(),
        gauged=world.gauges.running_totals(),
        fed=fed,
        supplied=supplies.accepted(world),
        dropped=_dropped(world),
        refused=_refused(world) if has_feeds else [],
        boxed=_boxed(world),
        despawned_in_boxes=world.level.ledger.in_boxes["despawned"],
        carried={player.name: player.held().total() for player in world.players},
        in_minecarts=sum(world.level.minecarts.by_item().values()),
        cells=cells,
        held=held,
        packed=_packed_by_cell(world),
        items=world.visible_items() if with_items else None,
    )


def _dropped(world: World) -> int:
    drops = world.sources.rows
    return (
        world.sources.dropped().total()
        if world.kinds.inside or world.sources.of_removed
        else int(drops["dropped"] @ drops["count"])
    )


def _refused(world: World) -> list[int]:
    """A filter refuses some kinds however much room it has, so such a feed has 0."""
    feeds, accepted = world.feeds.rows, world.feeds.mixes["accepted"]
    going = feeds[feeds["accepted"] < feeds["limit"]][["offered", "accepted", "first", "end"]]
    return [
        (offered - taken) * bool(accepted[first:end].all())
        for offered, taken, first, end in going.tolist()
    ]


def _boxed(world: World) -> int:
    kinds, mixes, drops = world.kinds, world.feeds.mixes, world.sources.rows
    booked = world.level.ledger.in_boxes
    gone = world.counters.away_in_boxes + booked.total() - booked["spawned"]
    if not kinds.inside:
        return gone
    supplied = kinds.sums(mixes["kind"], mixes["accepted"])
    supplied += kinds.sums(drops["kind"], drops["dropped"] * drops["count"])
    return gone + packed_items(world.level).total() - kinds.packed(supplied)[1]


def _packed_by_cell(world: World) -> dict[Cell, int]:
    kinds, inventories = world.kinds, world.level.inventories
    if not kinds.inside:
        return {}
    slots = inventories.slots
    boxes = np.flatnonzero((slots["count"] > 0) & kinds.table["holds_items"][slots["kind"]])
    rows = world.containers.copy()
    rows = rows[rows["inventory"] != NONE]
    if not len(boxes) or not len(rows):
        return {}
    inside = np.zeros(len(kinds.table), np.int64)
    inside[list(kinds.inside)] = [items.total() - 1 for items in kinds.inside.values()]
    before = np.concatenate([[0], np.cumsum(inside[slots["kind"][boxes]] * slots["count"][boxes])])
    own = inventories.rows[rows["inventory"]]
    first, end = np.searchsorted(boxes, [own["first_slot"], own["first_slot"] + own["size"]])
    filled = end > first
    cells = rows[["x", "y", "z"]][filled].tolist()
    return dict(zip(cells, (before[end] - before[first])[filled].tolist(), strict=True))
