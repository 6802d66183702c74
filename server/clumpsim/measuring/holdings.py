"""What each place holds at one moment, and what it has gained since another."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.accounting import held_items
from clumpsim.engine.arrays import NONE
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from clumpsim.measuring.cell_rows import cell_keys
from clumpsim.measuring.readings import Table
from clumpsim.nbt.components import items_in


@dataclass(frozen=True)
class Holdings:
    """All totals are by item id, with what boxes hold."""

    rows: Table  # the block entities that have slots
    slots: Table  # a row of them for each
    kinds: dict[int, Kind]  # what their numbers stood for
    stored_away: dict[Cell, Counter[str]]
    totals: dict[str, Counter[str]]  # of all other places, and of the ledger's columns
    losses: dict[str, Counter[str]]  # by cause

    def stacks(self, index: int) -> list[tuple[Kind, int] | None]:
        """The slots of one container."""
        slots = self.slots[index].tolist()
        return [(self.kinds[kind], count) if count else None for kind, count in slots]

    def cell(self, index: int) -> Cell:
        x, y, z = self.rows[["x", "y", "z"]][index].item()
        return x, y, z


def take_holdings(world: World) -> Holdings:
    level, kinds, rows = world.level, world.kinds, world.containers.copy()
    rows = rows[rows["inventory"] != NONE]
    carts = world.containers.slot_table(level.minecarts.living()).ravel()
    carried = held_items(world.systems)
    for _, kind, count in (stack for player in world.players for stack in player.inventory):
        carried.update({item: count * held for item, held in items_in(kind).items()})
    lying = kinds.sums(level.items.column("kind"), level.items.column("count"))
    totals = {
        "minecarts": kinds.by_item_with_contents(kinds.sums(carts["kind"], carts["count"])),
        "ground": kinds.by_item_with_contents(lying),
        "players": carried,
        "consumed": level.ledger.by_item("consumed"),
        "spawned": level.ledger.by_item("spawned"),
        "fed": world.feeds.accepted(),
        "dropped": world.sources.dropped(),
    }
    slots, away = world.containers.slot_table(rows), world.counters.by_place()
    return Holdings(rows, slots, kinds.copy(), away, totals, level.ledger.losses())


def gained(before: Counter[str], after: Counter[str]) -> Counter[str]:
    """Unlike `after - before`, it keeps what is below 0."""
    changes = ((item, after[item] - before[item]) for item in {*before, *after})
    return Counter({item: change for item, change in changes if change})


def gained_by_containers(start: Holdings, end: Holdings) -> dict[Cell, Counter[str]]:
    """In their slots. A cell without a container holds nothing."""
    gains: dict[Cell, Counter[str]] = defaultdict(Counter)
    for holdings, indexes, sign in zip((start, end), _changed(start, end), (-1, 1), strict=True):
        for index in indexes.tolist():
            gain = gains[holdings.cell(index)]
            for item, count in _items(holdings.stacks(index)):
                gain[item] += sign * count
    return {cell: net for cell, gain in gains.items() if (net := gained(Counter(), gain))}


def _changed(start: Holdings, end: Holdings) -> tuple[Table, Table]:
    """The indexes of the containers in each that have no equal in the other. A save has many."""
    first, last = (cell_keys(one.rows["x"], one.rows["y"], one.rows["z"]) for one in (start, end))
    _, early, late = np.intersect1d(first, last, return_indices=True)
    before, after = start.slots[early], end.slots[late]
    reused = [number for number, kind in start.kinds.items() if end.kinds.get(number) != kind]
    differs = (before["kind"] != after["kind"]) | np.isin(before["kind"], reused)
    equal = ~((before["count"] != after["count"]) | (differs & (before["count"] > 0))).any(axis=1)
    return (
        np.delete(np.arange(len(start.rows)), early[equal]),
        np.delete(np.arange(len(end.rows)), late[equal]),
    )


def _items(stacks: list[tuple[Kind, int] | None]) -> Iterator[tuple[str, int]]:
    for kind, count in filter(None, stacks):
        yield kind.item, count
        for item, held in items_in(kind).items() if kind.components else ():
            yield item, count * held
