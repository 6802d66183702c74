"""Where items can go in a build, as far as its blocks tell without a run."""

from collections import defaultdict
from collections.abc import Set
from itertools import product
from math import inf

from clumpsim.core.geometry import DOWN, STEPS, UP, Cell, beside
from clumpsim.engine.block_entities.cart_routes import beyond_ends
from clumpsim.importers.hoppers import cell_of
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.inspection.blueprint import FURNACES, SIDES, Blueprint, boxes_of, moved
from clumpsim.inspection.spreading import spread
from clumpsim.inspection.streams import find_flow_starts, follow_item, middle_lanes

HOPPER_CART = "minecraft:hopper_minecart"

_CART_HALF_WIDTH = 0.49
_CART_REACH = 2  # blocks above its rail from which a hopper minecart may collect
_CARRYING_CARTS = ("hopper_minecart", "chest_minecart")
# From the place of a broken box to the hoppers that may catch it.
_CATCHING = list(product(range(-1, 2), range(-2, 0), range(-1, 2)))


class ItemPaths(Blueprint):
    """A graph of cells: containers, places of shulker boxes, tracks and ways of loose items."""

    def __init__(self, loaded: LoadedChunks, bounds: tuple[Cell, Cell]) -> None:
        super().__init__(loaded, bounds)
        self.onward: dict[Cell, set[Cell]] = defaultdict(set)
        self.back: dict[Cell, set[Cell]] = defaultdict(set)
        self.way_ends: set[Cell] = set()  # where loose items stop or leave the build
        self.box_dispensers = set(filter(self._places_boxes, self.containers))
        self.box_places = set(map(self.ahead, self.box_dispensers))
        self.hopper_carts = find_hopper_carts(loaded)
        self.tracks = self._find_tracks()
        self.rails: dict[Cell, list[Cell]] = {}  # of each track
        for rail, track in sorted(self.tracks.items()):
            self.rails.setdefault(track, []).append(rail)
        self._collecting = self._find_collecting_tracks()
        self._travelled: set[tuple[Cell, int | None]] = set()
        for cell in self.containers:
            self._link_container(cell)
        for cell in sorted(self.box_places):
            self._link_box_place(cell)
        for cell in filter(self._throws, self.containers):
            face = self.facing(cell)
            self._link(cell, self.ahead(cell))
            self._travel(self.ahead(cell), face if face in SIDES else None)
        self.flow_starts = find_flow_starts(self)
        for cell in self.flow_starts:
            self._link_stream(cell)
        self.stream_heads = list(middle_lanes(set(self.flow_starts) - self.back.keys()))
        self.loose_ways = {cell for cell, _ in self._travelled}

    def is_filled(self, place: Cell) -> bool:
        """Whether something puts items into the block or the box at this place."""
        near = (beside(place, face) for face in range(len(STEPS)))
        return any(self._inserts(cell) and self.ahead(cell) == place for cell in near)

    def takes_from_stream(self, cell: Cell) -> bool:
        return not self.loose_ways.isdisjoint(self.back.get(cell, ()))

    def reach(
        self, start: Cell, avoiding: Set[Cell] = frozenset(), most: float = inf
    ) -> list[Cell]:
        """This cell and about so many that its items can reach, the nearest first."""
        return spread([start], lambda cell: self.onward.get(cell, set()) - avoiding, most)

    def _link(self, source: Cell, target: Cell) -> None:
        source, target = self.whole(source), self.whole(target)
        if source != target:
            self.onward[source].add(target)
            self.back[target].add(source)

    def _inserts(self, cell: Cell) -> bool:
        return self.name(cell) in ("hopper", "dropper", "crafter")

    def _is_receiver(self, cell: Cell) -> bool:
        return cell in self.loaded.inventory_blocks or cell in self.box_places

    def _places_boxes(self, cell: Cell) -> bool:
        if self.name(cell) != "dispenser":
            return False
        place = self.ahead(cell)
        if self.name(place).endswith("shulker_box"):
            return True
        holds_other = any(not kind.item.endswith("shulker_box") for kind, _ in self.stacks(cell))
        is_taken = self.has_shape(place) and "piston" not in self.name(place)
        if holds_other or is_taken:
            return False
        is_served = self.is_filled(place) or self.lines.is_hopper(beside(place, DOWN))
        return is_served or (self.block(place).is_air and self.is_read(place))

    def _throws(self, cell: Cell) -> bool:
        """Many a dropper is only there for its updates, or holds an item as memory."""
        if self.name(cell) not in ("dropper", "crafter") or self._is_receiver(self.ahead(cell)):
            return False
        is_free = self.name(self.ahead(cell)) in ("air", "water") and not self.stacks(cell)
        return (cell in self.back or is_free) and self.can_fire(cell)

    def _find_tracks(self) -> dict[Cell, Cell]:
        """For each rail, one that stands for its whole track. Without carts, rails are wiring.

        The cells that a hopper minecart covers off the rails are a track too.
        """
        held = (kind.item for kind in self.loaded.palettes.kinds)
        standing = (cart.type for cart, _ in self.loaded.minecarts)
        if not any(name.endswith(_CARRYING_CARTS) for name in (*held, *standing)):
            return {}
        rails = {cell for cell, _ in self.loaded.find_blocks(lambda one: one.name.endswith("rail"))}
        tracks: dict[Cell, Cell] = {}
        for first in sorted(rails):
            pending = [first]
            while pending:
                if (cell := pending.pop()) in rails and cell not in tracks:
                    tracks[cell] = first
                    pending += beyond_ends(cell, self.block(cell).state)
        for cell, covered in self.hopper_carts.items():
            for one in covered if cell not in tracks else ():
                tracks.setdefault(one, cell)
        return tracks

    def _find_collecting_tracks(self) -> set[Cell]:
        """Those with a hopper minecart; or all, if a machine can put one down."""
        dispensers = (cell for cell in self.containers if self.name(cell) == "dispenser")
        if any(kind.item == HOPPER_CART for cell in dispensers for kind, _ in self.stacks(cell)):
            return set(self.tracks.values())
        return {self.tracks[cell] for cell in self.hopper_carts}

    def _link_container(self, cell: Cell) -> None:
        above, below, ahead = beside(cell, UP), beside(cell, DOWN), self.ahead(cell)
        if self.name(cell) in FURNACES and not self.is_filled(cell):
            return  # it is a lid
        if self.lines.is_hopper(below):
            self._link(cell, below)
        if below in self.tracks:
            self._link(cell, self.tracks[below])
        if above in self.tracks and self.lines.is_hopper(cell):
            self._link(self.tracks[above], cell)
        if cell in self.box_dispensers:
            self._link(cell, ahead)
        elif self._inserts(cell) and ahead in self.tracks:
            self._link(cell, self.tracks[ahead])
        elif self._inserts(cell) and self._is_receiver(ahead) and not self._faces_lid(cell):
            self._link(cell, ahead)
            if self.lines.is_hopper(beside(ahead, DOWN)):
                self._link(ahead, beside(ahead, DOWN))

    def _faces_lid(self, cell: Cell) -> bool:
        """A composter takes nothing at its sides, and is often there only to cover a hopper."""
        ahead = self.ahead(cell)
        is_composter = self.name(ahead) == "composter" and ahead not in self.box_places
        return is_composter and ahead != beside(cell, DOWN)

    def _link_box_place(self, place: Cell) -> None:
        """Its contents go down, and the broken box to a hopper or a stream nearby."""
        below = beside(place, DOWN)
        if self.lines.is_hopper(below):
            self._link(place, below)
        self._link_to_tracks(place)
        near = (moved(place, step) for step in _CATCHING)
        catchers = [cell for cell in near if cell != below and self._may_catch(cell)]
        for cell in catchers:
            self._link(place, cell)
        around = (below, *(beside(at, side) for at in (below, place) for side in SIDES))
        water = next((cell for cell in around if self.water_level(cell) is not None), None)
        if water and not catchers:
            self._link(place, water)
            self._travel(water, None)

    def _may_catch(self, cell: Cell) -> bool:
        """A piston above a hopper lets items through while it is extended."""
        is_under_piston = self.name(beside(cell, UP)).endswith("piston")
        return self.is_open(cell) or (self.lines.is_hopper(cell) and is_under_piston)

    def _link_stream(self, start: Cell) -> None:
        for near in (beside(start, side) for side in SIDES):
            if near in self.tracks and self.water_level(near) == 0:
                self._link(self.tracks[near], start)  # it carries off what broken carts spill
        self._travel(start, None)

    def _travel(self, start: Cell, heading: int | None) -> None:
        last = start
        for cell, side in follow_item(self, start, heading):
            self._link(last, cell)
            if (cell, side) in self._travelled or self.lines.is_hopper(cell):
                return
            self._travelled.add((cell, side))
            if self.destroys_items(cell):
                break
            self._link_to_hoppers(cell)
            self._link_to_tracks(cell)
            last = cell
        if not self.is_open(beside(last, DOWN)):
            self.way_ends.add(last)

    def _link_to_hoppers(self, cell: Cell) -> None:
        """In a stream along a narrow block, such as a chest, an item overhangs the hopper there."""
        edges = [beside(cell, side) for side in SIDES] if self.water_level(cell) else []
        for above in (cell, *filter(self.has_shape, edges)):
            if self.is_open(beside(above, DOWN)):
                self._link(cell, beside(above, DOWN))
        ground, hopper = beside(cell, DOWN), moved(cell, (0, -2, 0))
        if edges and self.is_open(hopper) and self._is_low(ground):
            self._link(cell, hopper)

    def _is_low(self, cell: Cell) -> bool:
        """Like mud or a slab, through which a hopper reaches."""
        return bool(0 < boxes_of(self.block(cell).state)[:, 4].max(initial=0) < 1)

    def _link_to_tracks(self, cell: Cell) -> None:
        for depth in range(_CART_REACH + 1):
            if (track := self.tracks.get(moved(cell, (0, -depth, 0)))) in self._collecting:
                self._link(cell, track)


def find_hopper_carts(loaded: LoadedChunks) -> dict[Cell, set[Cell]]:
    """The cell of each, with all that it covers at that height."""
    places = (cart.pos for cart, _ in loaded.minecarts if cart.type == HOPPER_CART)
    sides = (-_CART_HALF_WIDTH, _CART_HALF_WIDTH)
    return {
        cell_of((x, y, z)): {cell_of((x + i, y, z + k)) for i, k in product(sides, sides)}
        for x, y, z in places
    }
