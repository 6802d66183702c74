"""What to test a farm with: items that it accepts, the entries that take them, and their ends."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.gamedata.items import Kind
from clumpsim.importers.palettes import is_known_item
from clumpsim.inspection.farms.entries import FarmEntry
from clumpsim.inspection.farms.found import ItemEvidence
from clumpsim.inspection.farms.routes import STORAGE, Routes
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
    routes: Routes, entries: Sequence[FarmEntry], reach: Sequence[Cell]
) -> TrialPlan | None:
    """None if its filters let no plain item through to an end."""
    for evidence, items in _candidates(routes, entries, reach):
        plan = None
        for item in items[:_TRIED_MAX]:
            wider = _with_item(routes, plan or TrialPlan([], evidence, list(entries), []), item)
            # A further item must not cost the first one any of its entries or ends.
            if wider and (not plan or (wider.entries == plan.entries and not wider.has_more_ends)):
                plan = wider
            if plan and len(plan.items) == ITEMS_MAX:
                break
        if plan:
            return plan
    return None


def _with_item(routes: Routes, plan: TrialPlan, item: str) -> TrialPlan | None:
    hoppers = {at: one for at, one in routes.filters.items() if routes.paths.lines.is_hopper(at)}
    barred = {at for at, one in hoppers.items() if one.passed and not one.passes(item)}
    reach = routes.downstream((one.node for one in plan.entries), barred)
    own = [at for at in reach if at in hoppers and hoppers[at].passed]
    # What its filters miss goes on to the overflow, which comes last.
    found = [at for at in (*routes.downstream(own, barred), *reach) if at in routes.ends]
    if not found or (plan.evidence == "filters" and not own and not _is_listed(routes, item)):
        return None
    ends = list(dict.fromkeys((*plan.ends, *found)))
    feeding = set(routes.upstream(ends[:ENDS_MAX], barred))
    entries = [one for one in plan.entries if one.node in feeding]
    items = [*plan.items, item]
    return TrialPlan(items, plan.evidence, entries, ends[:ENDS_MAX], len(ends) > ENDS_MAX)


def _is_listed(routes: Routes, item: str) -> bool:
    chests = (one for at, one in routes.filters.items() if not routes.paths.lines.is_hopper(at))
    return any(one.passes(item) for one in chests)


def _candidates(
    routes: Routes, entries: Sequence[FarmEntry], reach: Sequence[Cell]
) -> Iterator[tuple[ItemEvidence, list[str]]]:
    paths, filters = routes.paths, routes.filters
    # Items do not pass through a chest that lists them; a hopper or a cart draws from it.
    near = (at for cell in reach for at in (cell, *sorted(paths.back.get(cell, ()))))
    passed = (kind for at in near if at in filters for kind, _ in filters[at].passed)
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
