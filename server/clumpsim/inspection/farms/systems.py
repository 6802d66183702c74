"""The farms among blocks that have been read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, starmap

from clumpsim.core.geometry import Box, Cell
from clumpsim.core.text import spell_place
from clumpsim.inspection.dropping import calm_spot
from clumpsim.inspection.farms.boxes import drop_boxes
from clumpsim.inspection.farms.entries import FarmEntry, find_entries
from clumpsim.inspection.farms.found import FoundFarm, PartKind
from clumpsim.inspection.farms.generated import is_generated
from clumpsim.inspection.farms.grouping import group_entries
from clumpsim.inspection.farms.routes import STORAGE, Routes
from clumpsim.inspection.farms.trial import plan_trial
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
        self.rails = defaultdict[Cell, list[Cell]](list)  # of each track
        for rail, track in sorted(paths.tracks.items()):
            self.rails[track].append(rail)

    def farms(self, entries: Sequence[FarmEntry]) -> Iterator[FoundFarm]:
        for group in group_entries(self.routes, entries):
            if farm := self._farm(group):
                yield farm

    def _farm(self, entries: Sequence[FarmEntry]) -> FoundFarm | None:
        paths, routes = self.paths, self.routes
        reach = routes.downstream(one.node for one in entries)
        if (plan := plan_trial(routes, entries, reach)) is None:
            return None
        # Of several streams, the one that is farthest from the ends tests most of the farm.
        distances = {cell: number for number, cell in enumerate(routes.upstream(plan.ends))}
        ranked = sorted(plan.entries, key=lambda one: -distances[one.node])
        boxes = dict(starmap(self._at_calm_spot, drop_boxes(ranked)))
        main, parts = next(iter(boxes)), self._parts(reach)
        low, high = _corners(chain((one.cell for one in entries), *parts.values()))
        west, north = low[0] - _AREA_MARGIN, low[2] - _AREA_MARGIN
        setup = self._setup if self._dimension is None else []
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
        is_wet = entry.way in ("stream", "dropper")
        if not is_wet or (cell := calm_spot(self.paths, entry.cell)) == entry.cell:
            return entry, box
        return drop_boxes([FarmEntry(entry.way, cell, cell, cell[1])])[0]

    @cached_property
    def _setup(self) -> list[str]:
        walls = banks(self.paths) if self.paths.flow_starts else ()
        return [*walls, *(f"use {spell_place(lever)}" for lever in clock_levers(self.paths))]

    def _parts(self, reach: Sequence[Cell]) -> dict[PartKind, tuple[Cell, ...]]:
        paths, parts = self.paths, defaultdict[PartKind, list[Cell]](list)
        for cell in reach:
            for rail in self.rails.get(cell, ()):
                if paths.name(rail).endswith("rail"):
                    parts["track"].append(rail)
                if rail in paths.hopper_carts:
                    parts["cart"].append(rail)
            if cell in paths.loose_ways or cell not in self.rails:
                parts[self._kind_of(cell)] += paths.lines.halves(cell)
        return {kind: tuple(sorted(cells)) for kind, cells in parts.items()}

    def _kind_of(self, cell: Cell) -> PartKind:
        paths = self.paths
        if cell in self.routes.filters:
            return "filter"
        if paths.lines.is_hopper(cell):
            return "collector" if self._is_collector(cell) else "hopper"
        if paths.name(cell) == "dropper":
            return "dropper"
        if paths.name(cell).endswith(STORAGE) or cell in paths.box_places:
            return "storage"
        return "machine" if paths.block(cell).slots else "stream"

    def _is_collector(self, hopper: Cell) -> bool:
        is_under_stream = not self.paths.loose_ways.isdisjoint(self.paths.back.get(hopper, ()))
        return is_under_stream or hopper in self._entry_nodes

    @cached_property
    def _entry_nodes(self) -> set[Cell]:
        return {one.node for one in self.entries}


def _corners(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
