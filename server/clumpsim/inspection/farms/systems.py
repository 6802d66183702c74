"""The farms among blocks that have been read."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, starmap

from clumpsim.core.geometry import Box, Cell
from clumpsim.core.text import spell_place
from clumpsim.inspection.dropping import calm_spot, lid_over
from clumpsim.inspection.farms.boxes import drop_boxes
from clumpsim.inspection.farms.carts import stranded_tracks
from clumpsim.inspection.farms.entries import FarmEntry, find_entries
from clumpsim.inspection.farms.found import FoundFarm, IdleSystem
from clumpsim.inspection.farms.generated import is_generated
from clumpsim.inspection.farms.grouping import Grouping
from clumpsim.inspection.farms.obstacles import NO_PLAIN_ITEM, NO_STORAGE, find_obstacles
from clumpsim.inspection.farms.parts import sort_parts
from clumpsim.inspection.farms.routes import Routes
from clumpsim.inspection.farms.trial import TrialPlan, plan_trial
from clumpsim.inspection.farms.wording import describe_farm, list_assumptions
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.starting import banks, clock_levers

_AREA_MARGIN = 8  # blocks around a farm's parts, for its wiring and for what spills


class CollectionSystems:
    """`dimension` is a save's. Without one, the blocks are a build, which may be incomplete."""

    def __init__(self, paths: ItemPaths, dimension: str | None) -> None:
        self.paths, self._dimension = paths, dimension
        self.routes = Routes(paths, has_open_ends=dimension is None)
        hoppers = filter(paths.is_open, paths.containers)
        generated = {cell for cell in hoppers if is_generated(paths.loaded, cell)}
        self.entries = find_entries(self.routes, generated)
        self.grouping = Grouping(self.routes, self.entries)
        self._stranded = stranded_tracks(paths)

    def among(self, entries: Sequence[FarmEntry]) -> Iterator[FoundFarm | IdleSystem]:
        """The systems that these entries make up."""
        routes = self.routes
        reached = set(routes.downstream(one.node for one in entries))
        useful = reached.intersection(routes.upstream(sorted(routes.ends)))
        for group in self.grouping.groups(entries, useful):
            yield self._judge(group)
        # A lone hopper that leads nowhere is too common to mention.
        delivering = set(self.grouping.joined_to(useful))
        for group in self.grouping.groups(entries, reached - delivering):
            reach = routes.downstream(one.node for one in group)
            if any(map(self.paths.takes_from_stream, filter(self.paths.lines.is_hopper, reach))):
                yield self._idle(group, reach, NO_STORAGE)

    def _judge(self, entries: Sequence[FarmEntry]) -> FoundFarm | IdleSystem:
        routes = self.routes
        reach = routes.downstream(one.node for one in entries)
        obstacles = dict(find_obstacles(self.paths, reach, self._stranded))
        if plan := plan_trial(routes, entries, reach, obstacles.keys()):
            return self._farm(plan, entries, reach)
        is_blocked = obstacles and plan_trial(routes, entries, reach, frozenset())
        why = statistics.mode(obstacles.values()) if is_blocked else NO_PLAIN_ITEM
        return self._idle(entries, reach, why)

    def _idle(self, entries: Sequence[FarmEntry], reach: Sequence[Cell], why: str) -> IdleSystem:
        description = describe_farm(self.paths, entries[0], sort_parts(self.routes, entries, reach))
        return IdleSystem(self._dimension, entries[0].place, description, why, len(reach))

    def _farm(
        self, plan: TrialPlan, entries: Sequence[FarmEntry], reach: Sequence[Cell]
    ) -> FoundFarm:
        paths, routes = self.paths, self.routes
        # Of several streams, the one that is farthest from the ends tests most of the farm.
        distances = {cell: number for number, cell in enumerate(routes.upstream(plan.ends))}
        ranked = sorted(plan.entries, key=lambda one: -distances[one.node])
        boxes = dict(starmap(self._at_calm_spot, drop_boxes(ranked)))
        main, parts = next(iter(boxes)), sort_parts(self.routes, entries, reach)
        low, high = _corners(chain((one.cell for one in entries), *parts.values()))
        west, north = low[0] - _AREA_MARGIN, low[2] - _AREA_MARGIN
        lids = (lid for one in boxes if one.is_in_water for lid in lid_over(paths, one.cell))
        setup = [*(self._completion if self._dimension is None else ()), *dict.fromkeys(lids)]
        return FoundFarm(
            dimension=self._dimension,
            place=main.place,
            description=describe_farm(paths, main, parts),
            bounds=(low, high),
            area=(west, north, high[0] + _AREA_MARGIN, high[2] + _AREA_MARGIN),
            entries=tuple(boxes.values()),
            ends=tuple(paths.ahead(at) if at in routes.open_ends else at for at in plan.ends),
            items=tuple(plan.items),
            items_from=plan.evidence,
            parts=parts,
            assumptions=tuple(list_assumptions(paths, plan, list(boxes), parts, setup)),
            setup=tuple(setup),
        )

    def _at_calm_spot(self, entry: FarmEntry, box: Box) -> tuple[FarmEntry, Box]:
        if not entry.is_in_water or (cell := calm_spot(self.paths, entry.cell)) == entry.cell:
            return entry, box
        return drop_boxes([FarmEntry(entry.way, cell, cell, cell[1])])[0]

    @cached_property
    def _completion(self) -> list[str]:
        """The commands that a build needs before it works."""
        walls = banks(self.paths) if self.paths.flow_starts else ()
        return [*walls, *(f"use {spell_place(lever)}" for lever in clock_levers(self.paths))]


def _corners(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
