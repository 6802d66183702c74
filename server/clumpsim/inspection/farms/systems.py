"""The farms among blocks that have been read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, starmap

from clumpsim.core.geometry import Box, Cell
from clumpsim.core.text import spell_place
from clumpsim.inspection.dropping import calm_spot, lid_over
from clumpsim.inspection.farms.boxes import drop_boxes
from clumpsim.inspection.farms.carts import is_stranded, running_tracks
from clumpsim.inspection.farms.entries import FarmEntry, find_entries
from clumpsim.inspection.farms.found import FoundFarm, IdleSystem, PartKind
from clumpsim.inspection.farms.generated import is_generated
from clumpsim.inspection.farms.grouping import Grouping
from clumpsim.inspection.farms.routes import STORAGE, Routes
from clumpsim.inspection.farms.trial import TrialPlan, plan_trial
from clumpsim.inspection.farms.wording import describe_farm, list_assumptions
from clumpsim.inspection.filters import HOPPER_SLOTS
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
        self.rails = defaultdict[Cell, list[Cell]](list)  # of each track
        for rail, track in sorted(paths.tracks.items()):
            self.rails[track].append(rail)

    def among(self, entries: Sequence[FarmEntry]) -> Iterator[FoundFarm | IdleSystem]:
        routes = self.routes
        reached = set(routes.downstream(one.node for one in entries))
        useful = reached.intersection(routes.upstream(sorted(routes.ends)))
        for group in self.grouping.groups(entries, useful):
            yield self._judge(group)
        # A lone hopper that leads nowhere is too common to mention.
        delivering = set(self.grouping.joined_to(useful))
        for group in self.grouping.groups(entries, reached - delivering):
            reach = routes.downstream(one.node for one in group)
            if any(self._takes_from_stream(cell) for cell in reach):
                yield self._idle(group, reach, "its hoppers lead to no storage")

    def _judge(self, entries: Sequence[FarmEntry]) -> FoundFarm | IdleSystem:
        paths, routes = self.paths, self.routes
        reach = routes.downstream(one.node for one in entries)
        locked = {at for at in reach if paths.lines.is_locked(at) and paths.takes_from_stream(at)}
        stranded = self._stranded.intersection(reach)
        shut = locked | stranded | set(filter(self._holds_machine_parts, reach))
        if plan := plan_trial(routes, entries, reach, shut):
            return self._farm(plan, entries, reach)
        reason = "it takes no plain item that stacks"
        if locked and plan_trial(routes, entries, reach, shut - locked):
            reason = "the hoppers that would collect are locked, so it seems to be switched off"
        elif stranded:
            reason = "its hopper minecart has stopped where no hopper unloads it"
        return self._idle(entries, reach, reason)

    def _takes_from_stream(self, cell: Cell) -> bool:
        return self.paths.lines.is_hopper(cell) and self.paths.takes_from_stream(cell)

    def _holds_machine_parts(self, cell: Cell) -> bool:
        """A hopper that is full of minecarts or shulker boxes is there to gather those."""
        stacks = self.paths.stacks(cell) if self.paths.lines.is_hopper(cell) else []
        held = sum(kind.item.endswith(("minecart", "shulker_box")) for kind, _ in stacks)
        return held == HOPPER_SLOTS

    @cached_property
    def _stranded(self) -> set[Cell]:
        """The tracks whose hopper minecarts all stand still, away from any hopper."""
        paths = self.paths
        unloaded = (cart for cart in paths.hopper_carts if not is_stranded(paths, cart))
        working = running_tracks(paths).union(paths.tracks[cart] for cart in unloaded)
        return {paths.tracks[cart] for cart in paths.hopper_carts} - working

    def _idle(self, entries: Sequence[FarmEntry], reach: Sequence[Cell], why: str) -> IdleSystem:
        description = describe_farm(self.paths, entries[0], self._parts(reach))
        return IdleSystem(self._dimension, entries[0].place, description, why, len(reach))

    def _farm(
        self, plan: TrialPlan, entries: Sequence[FarmEntry], reach: Sequence[Cell]
    ) -> FoundFarm:
        paths, routes = self.paths, self.routes
        # Of several streams, the one that is farthest from the ends tests most of the farm.
        distances = {cell: number for number, cell in enumerate(routes.upstream(plan.ends))}
        ranked = sorted(plan.entries, key=lambda one: -distances[one.node])
        boxes = dict(starmap(self._at_calm_spot, drop_boxes(ranked)))
        main, parts = next(iter(boxes)), self._parts(reach)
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
        return self.paths.takes_from_stream(hopper) or hopper in self._entry_nodes

    @cached_property
    def _entry_nodes(self) -> set[Cell]:
        return {one.node for one in self.entries}


def _corners(cells: Iterable[Cell]) -> tuple[Cell, Cell]:
    xs, ys, zs = zip(*cells, strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))
