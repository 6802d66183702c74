"""When the inventory of a player who collects is full."""

from collections.abc import Iterator, Sequence
from math import floor
from statistics import fmean

import numpy as np

from clumpsim.core.limits import TICKS_PER_HOUR
from clumpsim.engine.entities.player.player import SLOTS, Player
from clumpsim.engine.world import World
from clumpsim.measuring.model import FullStorage
from clumpsim.measuring.readings import Reading
from clumpsim.measuring.series import lasting_change, trend


def filling_inventories(
    world: World, readings: Sequence[Reading], start: int
) -> Iterator[FullStorage]:
    """Those that filled up in the run, or keep gaining from the reading `start` on."""
    ticks = np.array([reading.tick for reading in readings])
    for player in world.players:
        held = np.array([reading.carried.get(player.name, 0) for reading in readings])
        if held[-1] <= held[0]:
            continue
        if not (room := _room(player)):
            tick = ticks[np.flatnonzero(np.diff(held))[-1] + 1]
        elif lasting_change(held[start:]) > 0:
            tick = ticks[-1] + room * TICKS_PER_HOUR / max(trend(ticks[start:], held[start:]), 1.0)
        else:
            continue
        pos = list(map(floor, player.pos))
        yield {"pos": pos, "block": "inventory", "tick": int(tick), "player": player.name}


def _room(player: Player) -> int:
    """In items, if they go on coming in the same mix."""
    stacks = [(kind.stack_size, count) for _, kind, count in player.inventory]
    in_empty_slots = (SLOTS - len(stacks)) * fmean(size for size, _ in stacks)
    return round(in_empty_slots) + sum(max(size - count, 0) for size, count in stacks)
