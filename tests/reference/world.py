"""The reference world: its state, the order of a tick, and the ledger."""

from collections import Counter, defaultdict

from clumpsim.rules import Rules
from tests.reference import hoppers, players
from tests.reference.geometry import cells_between
from tests.reference.item import Item
from tests.reference.slots import Slot, filled
from tests.reference.spreading import Spreading
from tests.reference.terrain import Terrain


class Reference:
    def __init__(self, seed=0, floor="stone", rules=None):
        self.seed, self.now, self.next_id, self.merges = seed, 0, 1, 0
        self.rules = dict(Rules(rules))
        self.terrain = Terrain(floor)
        self.spreading = Spreading(self)
        self.items = {}  # by id, ascending
        self.containers = {}  # by cell, in placing order
        self.players = {}
        self.sources = []
        self.counters = defaultdict(Counter)
        self.attached = {}  # the colours of the counters at containers, by cell
        self.booked = Counter()  # by (item id, column)

    def tick(self):
        self.now += 1
        for index, source in enumerate(self.sources):
            source.tick(self, stream=-1 - index)
        self.spreading.tick()
        for item in list(self.items.values()):
            if not item.gone:
                item.tick(self)
        hoppers.tick(self)
        players.tick(self)

    def summon(self, kind, position, *, motion=(0.0, 0.0, 0.0), booked=False, **fields):
        item = Item(self.next_id, kind, tuple(position), list(motion), **fields)
        self.items[item.id] = item
        self.next_id += 1
        if not booked:
            self.booked[kind.item, "spawned"] += item.count
        return item

    def take(self, item, count):
        item.count -= count
        if item.gone:
            self.items.pop(item.id, None)

    def remove(self, item, column):
        self.booked[item.kind.item, column] += item.count
        self.take(item, item.count)

    def items_in(self, box):
        return [item for item in self.items.values() if item.box.overlaps(box)]

    def set_block(self, cell, block, contents=None, strict=False):
        self.fill(cell, cell, block, contents, strict)

    def fill(self, low, high, block, contents=None, strict=False):
        cells = cells_between(low, high)
        changed = [cell for cell in cells if self._place(cell, block, contents)]
        if not strict:
            self.spreading.notify(changed)

    def _place(self, cell, block, contents):
        old = self.terrain[cell]
        self.terrain.placed[cell] = block
        # A container outlives a change of its state, such as the locking of a hopper.
        if block.name != old.name or contents is not None:
            if cell in self.containers:
                for slot in filled(self.containers.pop(cell).slots):
                    self.booked[slot.kind.item, "destroyed"] += slot.count
            if block.slots:
                slots = [Slot(*(contents or {}).get(number, ())) for number in range(block.slots)]
                self.containers[cell] = hoppers.Container(slots)
                for slot in filled(slots):
                    self.booked[slot.kind.item, "spawned"] += slot.count
        return block is not old

    def accounts(self):
        """The ledger by (item id, column), without zeros."""
        ledger = self.booked.copy()
        for item in self.items.values():
            ledger[item.kind.item, "items"] += item.count
        for column, owners in (("stored", self.containers), ("held", self.players)):
            for owner in owners.values():
                for slot in filled(owner.slots):
                    ledger[slot.kind.item, column] += slot.count
        return dict(+ledger)
