"""What to test a farm with: items that it accepts, the entries that take them, and their ends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.gamedata.items import Kind
from clumpsim.importers.palettes import is_known_item
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.found import ItemEvidence
from clumpsim.inspection.farms.routes import STORAGE, Routes
from clumpsim.inspection.filters import ItemFilter
from clumpsim.inspection.first_run import ACCEPTED, ANY_ITEM
from clumpsim.inspection.stacks import Stack, short

ITEMS_MAX = 4
ENDS_MAX = 16  # a run has no more counters

_TRIED_MAX = 12  # items of each kind of evidence
_LITTER_REACH = 3  # blocks from an entry


@dataclass(frozen=True)
class TrialPlan:
    items: list[str]
    evidence: ItemEvidence
    entries: list[FarmEntry]
    ends: list[Cell]
    has_more_ends: bool = False


def plan_trial(
    routes: Routes, entries: Sequence[FarmEntry], reach: Sequence[Cell], shut: Set[Cell]
) -> TrialPlan | None:
    """None if no plain item gets through to an end. No item passes the cells that are `shut`."""
    hoppers = (cell for cell in reach if routes.paths.lines.is_hopper(cell))
    filters = [routes.filters[cell] for cell in hoppers if cell in routes.filters]
    filters = [one for one in filters if one.passed]
    for evidence, items in _candidates(routes, entries, reach):
        plan = None
        for item in items[:_TRIED_MAX]:
            barred = {one.cell for one in filters if not one.passes(item)}.union(shut)
            so_far = plan or TrialPlan([], evidence, list(entries), [])
            wider = _with_item(routes, so_far, item, barred)
            # A further item must not cost the first one any of its entries or ends.
            if wider and (not plan or (wider.entries == plan.entries and not wider.has_more_ends)):
                plan = wider
            counts_early = plan and not routes.ends.issuperset(plan.ends)  # at its collectors
            if plan and (len(plan.items) == ITEMS_MAX or counts_early):
                break
        if plan:
            return plan
    return None


def _with_item(routes: Routes, plan: TrialPlan, item: str, barred: Set[Cell]) -> TrialPlan | None:
    reach = routes.downstream((one.node for one in plan.entries), barred)
    own = [cell for cell in reach if _selects(routes, cell, item)]
    sorted_way = routes.downstream(own, barred)
    # What its filters miss goes on to the overflow, which comes last.
    found = [at for at in (*sorted_way, *reach) if at in routes.ends]
    if not found or (plan.evidence == "filters" and not own):
        return None
    ends = list(dict.fromkeys((*plan.ends, *found)))
    if not plan.items and len(routes.ends.intersection(sorted_way or reach)) > ENDS_MAX:
        ends = _last_collectors(routes, plan.entries, reach) or ends
    feeding = set(routes.upstream(ends[:ENDS_MAX], barred))
    entries = [one for one in plan.entries if one.node in feeding]
    items = [*plan.items, item]
    return TrialPlan(items, plan.evidence, entries, ends[:ENDS_MAX], len(ends) > ENDS_MAX)


def _last_collectors(
    routes: Routes, entries: Sequence[FarmEntry], reach: Sequence[Cell]
) -> list[Cell]:
    """Hoppers of which each item passes just one, to count at instead of too many ends."""
    paths, nodes = routes.paths, {one.node for one in entries}
    hoppers = filter(paths.lines.is_hopper, reach)
    collectors = [cell for cell in hoppers if cell in nodes or paths.takes_from_stream(cell)]
    feeding = set(routes.upstream(at for cell in collectors for at in paths.back.get(cell, ())))
    last = [cell for cell in collectors if cell not in feeding]
    past = routes.downstream(sorted(nodes), avoiding=set(last))
    return last if len(last) <= ENDS_MAX and routes.ends.isdisjoint(past) else []


def _selects(routes: Routes, cell: Cell, item: str) -> bool:
    return any(one.passes(item) for one in _filters_at(routes, cell))


def _filters_at(routes: Routes, cell: Cell) -> Iterator[ItemFilter]:
    """Items do not pass through a chest that lists them; a hopper or a cart draws from it."""
    paths = routes.paths
    chests = (at for at in sorted(paths.back.get(cell, ())) if not paths.lines.is_hopper(at))
    return (routes.filters[at] for at in (cell, *chests) if at in routes.filters)


def _candidates(
    routes: Routes, entries: Sequence[FarmEntry], reach: Sequence[Cell]
) -> Iterator[tuple[ItemEvidence, list[str]]]:
    paths, filters = routes.paths, routes.filters
    passed = (kind for at in reach for one in _filters_at(routes, at) for kind, _ in one.passed)
    yield "filters", list(dict.fromkeys(short(kind.item) for kind in filter(_is_plain, passed)))
    machines = (paths.name(cell) for cell in reach if cell not in paths.box_places)
    yield "machines", list(dict.fromkeys(ACCEPTED[name] for name in machines if name in ACCEPTED))
    stores = (at for at in reach if at not in filters and paths.name(at).endswith(STORAGE))
    fillers = {kind for at in reach if at in filters for kind, _ in filters[at].fillers}
    stock = (stack for cell in stores for stack in paths.stacks(cell))
    yield "storage", _commonest(stack for stack in stock if stack[0] not in fillers)
    yield "ground", _commonest(_lying_near(routes, [one.cell for one in entries] + list(reach)))
    yield "default", [ANY_ITEM]


def _lying_near(routes: Routes, cells: Sequence[Cell]) -> Iterator[Stack]:
    loaded, corners = routes.paths.loaded, np.array(cells)
    items, kinds = loaded.items, list(loaded.palettes.kinds)
    places = np.stack([items[axis] for axis in "xyz"], axis=1)
    low, high = corners.min(axis=0) - _LITTER_REACH, corners.max(axis=0) + 1 + _LITTER_REACH
    near = items[((low <= places) & (places <= high)).all(axis=1)]
    return ((kinds[kind], count) for kind, count in near[["kind", "count"]].tolist())


def _commonest(stacks: Iterable[Stack]) -> list[str]:
    totals: Counter[str] = Counter()
    for kind, count in stacks:
        if _is_plain(kind):
            totals[short(kind.item)] += count
    return [item for item, _ in totals.most_common()]


def _is_plain(kind: Kind) -> bool:
    """Only what stacks can merge, and so only that tells anything of a setting."""
    return not kind.components and kind.stack_size > 1 and is_known_item(kind.item)
