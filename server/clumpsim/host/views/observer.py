"""Copies from the world what the views need. It runs between ticks, so it does little else."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.items import Kind
from clumpsim.host.simulation import Simulation
from clumpsim.host.views.sections import Sections, Terrain
from clumpsim_client.wire import Message, Region, View

if TYPE_CHECKING:
    from clumpsim.engine.world import World
    from clumpsim.host.views.view_state import Picture

_CAPTURE_SECONDS = 0.01  # after this, the remaining views wait for the next capture
_HISTORY_CAPTURES_MAX = 128
_HISTORY_EVENTS_MAX = 200_000


class Scope(NamedTuple):
    """What a view shows. Viewers with one scope share its pictures, whatever their rates."""

    region: Region | None
    max_items: int | None
    blocks: bool

    @classmethod
    def of(cls, view: View) -> "Scope":
        return cls(view.region, view.max_items, view.blocks)


class Happenings(NamedTuple):
    """The journal's events between capture number `serial` and the one before."""

    serial: int
    removals: NDArray[Any]
    merges: NDArray[Any]


@dataclass(frozen=True)
class Moment:
    """What all views have in common at one capture."""

    serial: int
    status: Message
    next_id: int
    spawn: tuple[float, float, float]
    history: tuple[Happenings, ...]


@dataclass(frozen=True)
class Capture:
    moment: Moment
    scope: Scope
    whole: bool  # `rows` has all items of the region; otherwise all that changed, anywhere
    rows: NDArray[Any]
    kinds: dict[int, Kind]  # the world reuses these numbers, so they are looked up at once
    sections: Sections


class Observer:
    def __init__(self, simulation: Simulation) -> None:
        self.terrain = Terrain()
        self._simulation = simulation
        self._world: World | None = None
        self._serial = 0
        self._history: deque[Happenings] = deque()
        self._history_events = 0
        self._remembers_since = 0

    def capture(self, pictures: Mapping[Scope, "Picture | None"]) -> list[Capture]:
        """What it takes to bring these pictures up to date, the oldest first, as time allows."""
        started = perf_counter()
        world = self._simulation.world
        self._read_journal(world)
        status, history = self._simulation.status(), tuple(self._history)
        moment = Moment(self._serial, status, world.next_id, world.spawn, history)
        sights: dict[int | None, tuple[NDArray[Any], dict[int, Kind]]] = {}
        captures = []
        for scope, old in sorted(pictures.items(), key=lambda pair: _serial_of(pair[1])):
            since = self._changes_since(world, old)
            if since is None or since not in sights:
                sights[since] = _sight(world, scope.region, since)
            sections = old.sections if old else Sections()
            if scope.blocks:
                sections = self.terrain.sections(world, scope.region, sections)
            captures.append(Capture(moment, scope, since is None, *sights[since], sections))
            if perf_counter() - started > _CAPTURE_SECONDS:
                break
        return captures

    def _changes_since(self, world: "World", old: "Picture | None") -> int | None:
        """The tick from which to follow the changes, or None if a fresh look is better."""
        if old is None or old.too_sparse or old.moment.serial < self._remembers_since:
            return None
        return None if 2 * world.awake > world.entities else int(old.moment.status["tick"])

    def _read_journal(self, world: "World") -> None:
        self._serial += 1
        unknown = world is not self._world
        if unknown:
            self._world = world
            world.journal.start()
        events = world.journal.take()
        if unknown or events.overflowed:
            self._remembers_since = self._serial
            self.terrain.start_capture(self.terrain.all_keys(world))
        else:
            self.terrain.start_capture(events.sections)
        if count := len(events.removed) + len(events.merges):
            self._history.append(Happenings(self._serial, events.removed, events.merges))
            self._history_events += count
        while len(self._history) > 1 and (
            len(self._history) > _HISTORY_CAPTURES_MAX or self._history_events > _HISTORY_EVENTS_MAX
        ):
            oldest = self._history.popleft()
            self._history_events -= len(oldest.removals) + len(oldest.merges)
            self._remembers_since = max(self._remembers_since, oldest.serial)


def _serial_of(picture: "Picture | None") -> int:
    return picture.moment.serial if picture else 0


def _sight(
    world: "World", region: Region | None, since: int | None
) -> tuple[NDArray[Any], dict[int, Kind]]:
    # Changes are read without the region, or an item that has just left it would be missed.
    box = None if region is None or since is not None else (region[:3], region[3:])
    rows = world.sight(box, since)
    numbers = np.flatnonzero(np.bincount(rows["kind"])).tolist()
    return rows, {number: world.kinds[number] for number in numbers}
