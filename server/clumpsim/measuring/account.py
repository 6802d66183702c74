"""Where every item went that came into a world during a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import floor

import numpy as np

from clumpsim.commands.counter_sites import counter_cells
from clumpsim.core.geometry import Cell
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.ledger import LOSSES
from clumpsim.engine.world import World
from clumpsim.measuring.backing_up import first_backup
from clumpsim.measuring.filters import find_filters, lost_filter_items, strays
from clumpsim.measuring.holdings import Holdings, gained, gained_by_containers, take_holdings
from clumpsim.measuring.model import Account, Destination, Ending, Flow, ItemTotals, WentIn
from clumpsim.measuring.readings import Reading, Table
from clumpsim.measuring.timing import time_counters

CONTAINERS_LISTED_MAX = 1000  # the others share one entry
FAULTS_MAX = 1000

Gains = Mapping[Cell, Counter[str]]


class Accountant:
    """Notes what a world holds at the start. Each figure of the account is counted by itself."""

    def __init__(self, world: World) -> None:
        world.counters.watch()
        self._world, self._start = world, take_holdings(world)
        self._filters = find_filters(world, world.hopper_lines(), self._start)

    def account(self, readings: Sequence[Reading], flow: Flow | None) -> Account:
        world, start, lines = self._world, self._start, self._world.hopper_lines()
        end = take_holdings(world)
        totals = {name: gained(start.totals[name], items) for name, items in end.totals.items()}
        _leave_out_replaced(totals)
        in_slots = gained_by_containers(start, end)
        away = {
            cell: gained(start.stored_away.get(cell, Counter()), items)
            for cell, items in end.stored_away.items()
        }
        losses = list(self._losses(end))
        counted, in_containers = _split_by_wool(lines, in_slots, away)
        ended = [
            *counted,
            *_containers(world, lines, in_containers),
            *_elsewhere(totals, readings[-1].items),
            *losses,
        ]
        feeds = world.feeds.rows[["x", "y", "z"]].tolist()
        faults = list(lost_filter_items(world, self._filters))
        if self._filters:
            faults += strays(lines, self._filters, _sum_by_cell(in_slots, away), feeds)
        return {
            "went_in": _went_in(totals),
            "ended": [ending for ending in ended if ending["by_item"]],
            "lost": sum(loss["items"] for loss in losses),
            "timing": time_counters(world, sorted(counter_cells(world))),
            "first_backup": first_backup(world, lines, end, readings, flow),
            "filters": len(self._filters),
            "sorting_faults": faults[:FAULTS_MAX],
        }

    def _losses(self, end: Holdings) -> Iterator[Ending]:
        oldest = dict(zip(LOSSES, self._world.level.ledger.oldest_lost.tolist(), strict=True))
        for cause, items in end.losses.items():
            ending = _ending("lost", gained(self._start.losses[cause], items))
            ending["cause"] = cause
            if cause in oldest and oldest[cause][0]:
                ending["pos"] = list(map(floor, oldest[cause][1:]))
            yield ending


def _items(by_item: Counter[str]) -> ItemTotals:
    most_first = sorted(by_item.items(), key=lambda pair: (-abs(pair[1]), pair[0]))
    return {"items": by_item.total(), "by_item": {item: n for item, n in most_first if n}}


def _ending(place: Destination, by_item: Counter[str]) -> Ending:
    return {"place": place, "items": by_item.total(), "by_item": _items(by_item)["by_item"]}


def _leave_out_replaced(totals: Mapping[str, Counter[str]]) -> None:
    """To the ledger a box or a minecart is used up when it is placed, and made when it breaks."""
    spawned, consumed = totals["spawned"], totals["consumed"]
    for item in [item for item in consumed if item.endswith(("shulker_box", "minecart"))]:
        made = spawned[item] - totals["fed"][item] - totals["dropped"][item]
        both = max(min(made, consumed[item]), 0)
        spawned[item] -= both
        consumed[item] -= both


def _went_in(totals: Mapping[str, Counter[str]]) -> WentIn:
    fed, dropped, items = (
        totals["fed"].total(),
        totals["dropped"].total(),
        _items(totals["spawned"]),
    )
    return {**items, "fed": fed, "dropped": dropped, "made": items["items"] - fed - dropped}


def _sum_by_cell(*parts: Gains) -> Gains:
    sums: dict[Cell, Counter[str]] = defaultdict(Counter)
    for cell, items in (entry for part in parts for entry in part.items()):
        sums[cell].update(items)
    return sums


def _split_by_wool(lines: HopperLines, in_slots: Gains, away: Gains) -> tuple[list[Ending], Gains]:
    """What wool has taken, by colour, and what containers hold or would hold if they had room."""
    by_colour: dict[str, Counter[str]] = defaultdict(Counter)
    overflowed, counted = {}, []
    for cell, items in away.items():
        if colour := lines.wool_colour(cell):
            by_colour[colour].update(items)
        else:
            overflowed[cell] = items
    for colour, items in sorted(by_colour.items()):
        counted.append(_ending("counter", items))
        counted[-1]["counter"] = colour
    return counted, _sum_by_cell(in_slots, overflowed)


def _containers(world: World, lines: HopperLines, gains: Gains) -> Iterator[Ending]:
    """A double chest is one. Those that changed most come first."""
    attached = world.counters.attached
    whole = _sum_by_cell(
        *(
            {min(lines.halves(cell), key=lambda half: (half not in attached, half)): items}
            for cell, items in gains.items()
        )
    )
    cells = sorted(whole, key=lambda cell: (-sum(map(abs, whole[cell].values())), cell))
    for cell in cells[:CONTAINERS_LISTED_MAX]:
        ending = _ending("container", whole[cell])
        ending["pos"], ending["block"] = list(cell), lines.name(cell)
        if cell in attached and not lines.is_hopper(cell):
            ending["counter"] = attached[cell]
        yield ending
    others, rest = cells[CONTAINERS_LISTED_MAX:], Counter[str]()
    for cell in others:
        rest.update(whole[cell])
    ending = _ending("container", rest)
    ending["containers"] = len(others)
    yield ending


def _elsewhere(totals: Mapping[str, Counter[str]], on_ground: Table | None) -> Iterator[Ending]:
    yield _ending("minecarts", totals["minecarts"])
    lying = _ending("ground", totals["ground"])
    if on_ground is not None and len(on_ground):
        largest = on_ground[np.flatnonzero(on_ground["count"] == on_ground["count"].max())]
        lying["pos"] = list(map(floor, largest[["x", "y", "z"]][largest["id"].argmin()].item()))
    yield lying
    yield _ending("players", totals["players"])
    yield _ending("consumed", totals["consumed"])
