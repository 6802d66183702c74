"""How long items take from a feed or a drop to a counter."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from clumpsim.engine.counters import ARRIVALS_MAX, FED, FED_MAX
from clumpsim.engine.world import World
from clumpsim.gamedata.items import Kind
from clumpsim.gamedata.traits import COLOURS
from clumpsim.measuring.model import Timing
from clumpsim.measuring.readings import Table
from clumpsim.nbt.components import items_in

DROPS_MAX = 2**14  # the first so many are timed
MOST_SHARE = 0.8  # of an item; a counter that gets less shares it with the others
DRIFT_SHARE_MAX, DRIFT_TICKS_MAX = 0.2, 16  # a time that changes by more than both does not last
_MATCHES_MIN = 4

_Events = Mapping[str, Table]  # by item id: rows of a tick, a count and a colour, in order of time


def time_counters(world: World, colours: Iterable[str]) -> dict[str, Timing]:
    counters, timings = world.counters, dict[str, Timing]()
    numbers = {colour: 1 + COLOURS.index(colour) for colour in colours}
    inputs, outputs = _events(world) if counters.first_arrivals[1:].any() else ({}, {})
    for colour, number in numbers.items():
        timings[colour] = {
            "first_arrival": int(counters.first_arrivals[number]) or None,
            "typical_ticks": typical_ticks(inputs, outputs, number),
        }
    return timings


def typical_ticks(inputs: _Events, outputs: _Events, colour: int) -> int | None:
    """The median time from the nth input of an item to its nth arrival, for the later half.

    Equal items cannot be told apart, so this takes them as first in, first out. It is None if that
    time keeps changing, as when the line backs up or some of the items end elsewhere.
    """
    matches = [np.zeros((0, 3), np.int64)]
    for item in inputs.keys() & outputs.keys():
        given, arrived = inputs[item], outputs[item]
        own = arrived[arrived[:, 2] == colour]
        if own[:, 1].sum() >= MOST_SHARE * given[:, 1].sum():
            arrived = own
        middles = arrived[:, 1].cumsum() - arrived[:, 1] / 2
        rows = np.searchsorted(given[:, 1].cumsum(), middles)
        known = (arrived[:, 2] == colour) & (rows < len(given))
        ticks, counts, _ = arrived[known].T
        matches.append(np.column_stack([ticks, ticks - given[rows[known], 0], counts]))
    matched = np.concatenate(matches)
    matched = matched[np.lexsort(matched.T[::-1])]
    if len(matched) < _MATCHES_MIN:
        return None
    late = matched[len(matched) // 2 :]
    first, second = map(_median, np.array_split(late, 2))
    drifts = abs(second - first) > max(DRIFT_TICKS_MAX, DRIFT_SHARE_MAX * second)
    return None if drifts or min(first, second) < 0 else _median(late)


def _median(matches: Table) -> int:
    """Of the times, each as often as it has items."""
    _, times, counts = matches[matches[:, 1].argsort()].T
    return int(times[np.searchsorted(counts.cumsum(), counts.sum() / 2)])


def _events(world: World) -> tuple[_Events, _Events]:
    """The inputs and the arrivals, up to the tick to which both are known in full."""
    log, sources = world.counters.arrivals(), world.sources.rows[: world.sources.count]
    by_kind: dict[Kind, list[tuple[int, int, int]]] = defaultdict(list)
    for tick, colour, kind, count in log:
        by_kind[kind].append((tick, count, colour))
    parts = [(kind, np.array(rows)) for kind, rows in by_kind.items()]
    ends = [world.now, *([log[-1][0] - 1] if len(log) == ARRIVALS_MAX else [])]
    if world.counters.fed_logged == FED_MAX:
        ends.append(max(tick for tick, colour, _, _ in log if colour == FED) - 1)
    share = min(DROPS_MAX / max(sources["dropped"].sum(), 1), 1.0)
    for index, source in enumerate(sources):
        drops = int(np.ceil(share * source["dropped"]))
        ticks = world.sources.ticks_of_drops(index, drops)
        rows = np.column_stack(np.broadcast_arrays(ticks, source["count"], FED))
        parts.append((world.kinds[int(source["kind"])], rows))
        ends += [int(ticks[-1])] if drops < source["dropped"] else []
    by_item: dict[str, list[Table]] = defaultdict(list)
    for kind, rows in parts:
        for item, held in (items_in(kind) or {kind.item: 1}).items():
            by_item[item].append(rows[rows[:, 0] <= min(ends)] * (1, held, 1))
    # The ticks of a removed source's drops are no longer known.
    timed = by_item.keys() - world.sources.of_removed.keys()
    events = {item: np.concatenate(by_item[item]) for item in timed}
    events = {item: rows[rows[:, 0].argsort(kind="stable")] for item, rows in events.items()}
    return (
        {item: rows[rows[:, 2] == FED] for item, rows in events.items()},
        {item: rows[rows[:, 2] != FED] for item, rows in events.items()},
    )
