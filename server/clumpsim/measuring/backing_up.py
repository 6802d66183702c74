"""The first place that backed up, and the hoppers that are backed up now."""

from collections.abc import Iterator, Sequence

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.block_entities.hopper import SLOTS
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.world import World
from clumpsim.measuring.filters import find_filters, is_read
from clumpsim.measuring.holdings import Holdings, take_holdings
from clumpsim.measuring.model import FirstBackup, Flow
from clumpsim.measuring.readings import Reading
from clumpsim.measuring.series import Series, lasting_change
from clumpsim.measuring.stock import PASSING_ITEMS
from clumpsim.measuring.supplies import find_supplies

_RISEN_SHARE = 0.1  # of its whole rise: stock that is this much higher has surely begun to rise
_LASTING_READINGS = 4  # a hopper that was nearly empty in one of the last so many only had a batch


def first_backup(
    world: World, lines: HopperLines, end: Holdings, readings: Sequence[Reading], flow: Flow | None
) -> FirstBackup | None:
    """Of those that began between the same two readings, the one farthest down its line."""
    found = [*_in_containers(world, lines, end, readings, flow), *_on_ground(readings, flow)]
    refusals, supply = list(_at_feeds(world, lines)), find_supplies(world).lines
    found, refusals = (
        [backup for backup in each if tuple(backup["pos"]) not in supply]
        for each in (found, refusals)
    )
    earliest = min((backup["tick"] for backup in found), default=0)

    def line_behind(backup: FirstBackup) -> int:
        x, y, z = backup["pos"]
        return len(lines.downstream([(x, y, z)])) if backup["block"] else len(end.rows) + 1

    first = min((one for one in found if one["tick"] == earliest), key=line_behind, default=None)
    refusal = min(refusals, key=lambda backup: backup["tick"], default=None)
    return refusal if refusal and (not first or refusal["tick"] <= first["after"]) else first


def backed_up_hoppers(
    world: World, start: Reading, window: Sequence[Reading], flow: Flow | None
) -> list[Cell]:
    """Those that the flow finds filling, and those that stay without an empty slot.

    Filters and lines of supplies are meant to be full. So may be a hopper that has gained nothing
    since `start`, unless a feed leads to it and no comparator reads it.
    """
    lines, now, cells = world.hopper_lines(), take_holdings(world), window[-1].cells
    hoppers = np.flatnonzero(world.blocks.traits["hopper"][now.rows["state"]])
    held = np.stack([reading.held_in(cells)[hoppers] for reading in window])
    clogged = (now.slots["count"][hoppers, :SLOTS] > 0).all(axis=1)
    clogged &= held[-_LASTING_READINGS:].min(axis=0) >= SLOTS
    gained = held[-1] - start.held_in(cells)[hoppers] > PASSING_ITEMS
    chosen = clogged & gained
    if flow and any(backup["place"] == "containers" for backup in flow["backups"]):
        chosen |= lasting_change(held) > PASSING_ITEMS
    fed = lines.downstream(world.feeds.rows[["x", "y", "z"]].tolist())
    in_the_way = set(map(now.cell, hoppers[clogged].tolist())).intersection(fed)
    found = set(map(now.cell, hoppers[chosen].tolist()))
    found.update(cell for cell in in_the_way if not is_read(lines, cell))
    if found:
        found -= {own.cell for own in find_filters(world, lines, now)} | find_supplies(world).lines
    return sorted(found)


def _in_containers(
    world: World, lines: HopperLines, end: Holdings, readings: Sequence[Reading], flow: Flow | None
) -> Iterator[FirstBackup]:
    """Those that have run out of room or of empty slots, or that the flow finds filling."""
    cells, stock = readings[-1].cells, world.containers.stock()
    gaining = cells[readings[-1].held - readings[0].held_in(cells) > PASSING_ITEMS]
    full = stock["cell"][(stock["room"] <= 0) & ~stock["never_fills"]]
    blocked = {(x, y, z) for x, y, z in full.tolist()}
    sizes = world.blocks.traits["slots"][end.rows["state"]]
    no_empty_slot = (end.slots["count"] > 0).sum(axis=1) == sizes
    clogged = set(end.rows[["x", "y", "z"]][no_empty_slot].tolist())
    filling = [backup["pos"] for backup in flow["backups"] if backup["block"]] if flow else []
    behind = lines.downstream((x, y, z) for x, y, z in filling)
    chosen = [
        cell
        for cell in ((x, y, z) for x, y, z in gaining.tolist())
        if not lines.is_box_site(cell)
        and (
            blocked.issuperset(lines.halves(cell))
            or (cell in clogged and cell in behind and not lines.is_end(cell))
            or list(cell) in filling
        )
    ]
    if not chosen:
        return
    rows = {(x, y, z): row for row, (x, y, z) in enumerate(cells.tolist())}
    columns = [rows[cell] for cell in chosen]
    held = np.stack([reading.held_in(cells)[columns] for reading in readings]).astype(np.int64)
    for cell, own in zip(chosen, held.T, strict=True):
        # Storage is meant to fill, and holds up its line only once it is full.
        is_storage = lines.is_end(cell) or lines.name(cell).endswith(("chest", "barrel"))
        index = int(own.argmax()) if is_storage and cell in blocked else _onset(own)
        yield _backup(list(cell), lines.name(cell), readings, index)


def _on_ground(readings: Sequence[Reading], flow: Flow | None) -> Iterator[FirstBackup]:
    left = np.array([reading.uncollected for reading in readings])
    for backup in flow["backups"] if flow and not flow["only_spills"] else ():
        if backup["place"] == "ground" and backup["pos"]:
            yield _backup(backup["pos"], None, readings, _onset(left))


def _at_feeds(world: World, lines: HopperLines) -> Iterator[FirstBackup]:
    for x, y, z, tick in world.feeds.rows[["x", "y", "z", "refused_at"]].tolist():
        if tick:
            block = lines.name((x, y, z))
            yield {
                "pos": [x, y, z],
                "block": block,
                "after": tick - 1,
                "tick": tick,
                "refusing": True,
            }


def _onset(stock: Series) -> int:
    """The first reading of the rise that is never cleared again."""
    lows = np.minimum.accumulate(stock[::-1])[::-1]
    risen = lows[0] + max(PASSING_ITEMS, _RISEN_SHARE * (lows[-1] - lows[0]))
    index = min(int(np.searchsorted(lows, risen, "right")), len(lows) - 1)
    while index > 1 and lows[index - 2] < lows[index - 1]:
        index -= 1
    return index


def _backup(
    pos: list[int], block: str | None, readings: Sequence[Reading], index: int
) -> FirstBackup:
    after, tick = readings[max(index - 1, 0)].tick, readings[index].tick
    return {"pos": pos, "block": block, "after": after, "tick": tick, "refusing": False}
