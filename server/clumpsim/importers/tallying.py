"""Gathering a save of any size in bounded memory: what has been counted is let go."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

import numpy as np

from clumpsim.core.geometry import Chunk
from clumpsim.engine.entities.minecarts.store import HOPPER, TYPES
from clumpsim.importers.anvil.gathering import ChunkSet, Gathering
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.loaded_chunks import ITEM, LoadedChunks
from clumpsim.importers.palettes import Palettes
from clumpsim.importers.piles import chunks_under, entities_left, worst_chunks
from clumpsim.nbt.components import items_in
from clumpsim.rules import Value

PLACES_MAX = 2**14  # of hoppers and of what is not simulated; beyond that they are only counted
ITEMS_HELD = 2**14  # entities, before those that can meet no others are merged and let go
KINDS_HELD = 2**10  # before those that no dropped item has are forgotten

_AROUND = list(product((-1, 0, 1), repeat=2))


class TallyingGathering(Gathering):
    """It keeps no terrain, and of the dropped items only the latest and the worst piles."""

    def __init__(self, palettes: Palettes, rules: Mapping[str, Value]) -> None:
        super().__init__(palettes)
        self.collecting = ChunkSet()  # those with hoppers or hopper minecarts
        self._rules, self._places, self._lacks_places = rules, 0, False
        self._items_max, self._kinds_max = ITEMS_HELD, KINDS_HELD
        self._unread: set[tuple[int, int]] = set()
        self._region: tuple[int, int] | None = None

    def expect(self, regions: Iterable[Region]) -> None:
        """The regions that will be added next, one after another."""
        self._unread, self._region = {(one.x, one.z) for one in regions}, None

    def notes(self) -> list[str]:
        note = (
            f"the ends of hopper lines and the places of gaps are given for {PLACES_MAX:,} blocks "
            "at most, so choose a part with --area to see the rest; "
            "the counts and the farms are of the whole save"
        )
        return [note] if self._lacks_places else []

    def keep(self, chunk: Chunk, part: LoadedChunks) -> None:
        whole = self.loaded
        if (region := (chunk[0] >> 5, chunk[1] >> 5)) != self._region:
            self._unread.discard(self._region)
            self._region = region
            if len(whole.item_rows) > self._items_max * ITEM.itemsize:
                self._let_go_of_items()
        if part.hoppers or any(cart.type == TYPES[HOPPER] for cart, _ in part.minecarts):
            self.collecting.add(chunk)
        whole.blocks.update(part.blocks)
        whole.left_out.update(part.left_out)
        whole.item_rows += part.item_rows
        whole.exceeds_height |= part.exceeds_height
        self._count_contents(part)
        self._keep_places(chunk, part)
        if len(whole.palettes.kinds) > self._kinds_max:
            self._forget_kinds()

    def _count_contents(self, part: LoadedChunks) -> None:
        tallies, counts = self.loaded.tallies, Counter[int]()
        tallies.minecarts.update(cart.type for cart, _ in part.minecarts)
        tallies.falling += len(part.falling)
        for number, count in part.stored_stacks():
            counts[number] += count
        kinds = list(part.palettes.kinds) if counts else []
        for number, count in counts.items():
            tallies.stored[kinds[number].item] += count
            tallies.packed += count * items_in(kinds[number]).total()

    def _keep_places(self, chunk: Chunk, part: LoadedChunks) -> None:
        """Those that the lists of last hoppers and of gaps are made from."""
        whole, hoppers = self.loaded, set(part.hoppers)
        blocks = {
            at: one for at, one in part.inventory_blocks.items() if at in hoppers or not one.slots
        }
        # Without the blocks around it, only a minecart's place says anything.
        carts = [one for one in part.other_entities if "minecart" in one[0]]
        more = sum(map(len, (blocks, carts, part.vehicles, part.fuelled_minecarts, part.cooking)))
        if self._places + more > PLACES_MAX:
            self._lacks_places = True
            whole.tallies.hoppers.update({chunk: len(hoppers)} if hoppers else {})
            return
        self._places += more
        whole.inventory_blocks |= blocks
        whole.other_entities += carts
        whole.vehicles += part.vehicles
        whole.fuelled_minecarts += part.fuelled_minecarts
        whole.cooking += part.cooking

    def _let_go_of_items(self) -> None:
        """No radius spans a chunk, so piles with an empty chunk between them merge separately."""
        whole, tallies, items = self.loaded, self.loaded.tallies, self.loaded.items
        chunks, numbers = chunks_under(items)
        unfinished = (
            (x, z)
            for x, z in chunks
            if any((x + i >> 5, z + k >> 5) in self._unread for i, k in _AROUND)
        )
        needed = set(_joined([*worst_chunks(items), *unfinished], set(chunks)))
        stays = np.array([chunk in needed for chunk in chunks])[numbers]
        gone = LoadedChunks(whole.palettes, item_rows=bytearray(items[~stays].tobytes()))
        tallies.item_entities += gone.item_entities
        tallies.on_ground += gone.on_ground()
        tallies.packed += gone.packed()
        kinds = list(whole.palettes.kinds)
        tallies.left_by_merging.update(entities_left(gone.items, kinds, self._rules))
        whole.item_rows = bytearray(items[stays].tobytes())
        self._items_max = max(ITEMS_HELD, 2 * int(stays.sum()))

    def _forget_kinds(self) -> None:
        """Every named or enchanted item in a chest is a kind of its own."""
        whole, items = self.loaded, self.loaded.items.copy()
        used, items["kind"] = np.unique(items["kind"], return_inverse=True)
        items["tags"], kinds = 0, list(whole.palettes.kinds)
        whole.palettes.kinds = {kinds[old]: new for new, old in enumerate(used.tolist())}
        whole.palettes.tag_sets = {(): 0}
        whole.item_rows = bytearray(items.tobytes())
        self._kinds_max = KINDS_HELD + 2 * len(used)


def _joined(first: list[Chunk], others: set[Chunk]) -> Iterator[Chunk]:
    """The first chunks, and those of the others that a chain of neighbours joins to them."""
    others = others.difference(first)
    while first:
        x, z = first.pop()
        yield x, z
        near = others.intersection((x + i, z + k) for i, k in _AROUND)
        others -= near
        first += near
