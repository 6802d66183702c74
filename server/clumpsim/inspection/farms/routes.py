"""The ways that a farm's output can take through the item paths, and where they end."""

from collections.abc import Iterable, Set

from clumpsim.core.geometry import DOWN, UP, Cell, beside
from clumpsim.inspection.blueprint import FURNACES
from clumpsim.inspection.filters import find_filters
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.ports import find_outputs
from clumpsim.inspection.spreading import spread

_CONVERTERS = (*FURNACES, "crafter", "composter", "brewing_stand")
STORAGE = ("chest", "barrel", "shulker_box")


class Routes:
    """A way ends in storage, in a loader's box, at a wool counter, or in a converting machine.

    It also ends in a dropper that throws items to where they cannot be followed.
    With `has_open_ends`, so does a hopper that faces air, as where a build was cut off.
    """

    def __init__(self, paths: ItemPaths, has_open_ends: bool) -> None:
        self.paths, self.filters = paths, find_filters(paths)
        outputs = find_outputs(paths)
        self.open_ends = {one.cell for one in outputs if has_open_ends and one.way == "open end"}
        self.ends = self.open_ends | set(filter(paths.is_filled, paths.box_places))
        self.ends |= {one.cell for one in outputs if paths.name(one.cell).endswith(STORAGE)}
        self.ends |= set(filter(paths.lines.wool_colour, paths.containers))
        self.ends |= {cell for cell in paths.back if paths.name(cell) in _CONVERTERS}
        self.ends |= set(filter(self._throws_away, paths.containers))

    def downstream(self, cells: Iterable[Cell], avoiding: Set[Cell] = frozenset()) -> list[Cell]:
        """These cells and all that their items can reach, the nearest first."""
        onward = self.paths.onward
        return spread(
            (cell for cell in cells if cell not in avoiding),
            lambda at: (
                to for to in onward.get(at, ()) if to not in avoiding and self._leads(at, to)
            ),
        )

    def upstream(self, cells: Iterable[Cell], avoiding: Set[Cell] = frozenset()) -> list[Cell]:
        back = self.paths.back
        return spread(
            cells,
            lambda to: (
                at for at in back.get(to, ()) if at not in avoiding and self._leads(at, to)
            ),
        )

    def _throws_away(self, cell: Cell) -> bool:
        """Into the open, as onto a slime launcher; not into a stream, a hopper or a fire."""
        paths = self.paths
        if paths.name(cell) != "dropper" or cell not in paths.back or cell not in paths.onward:
            return False
        way = spread(
            paths.onward[cell], lambda at: paths.onward.get(at, ()) if self._is_flight(at) else ()
        )
        return all(map(self._is_flight, way))

    def _is_flight(self, cell: Cell) -> bool:
        paths = self.paths
        is_dry = cell in paths.loose_ways and paths.water_level(cell) is None
        return is_dry and not paths.destroys_items(cell)

    def _leads(self, source: Cell, target: Cell) -> bool:
        """Dispensers and the sides of furnaces take supplies, which are not a farm's output."""
        paths = self.paths
        if source in self.ends or paths.name(target) == "dispenser":
            return False
        if paths.name(target) in FURNACES:
            return source == beside(target, UP)
        is_drained = paths.lines.is_hopper(beside(target, DOWN))
        return paths.name(target) != "dropper" or paths.can_fire(target) or is_drained
