"""The reference world: its state, the order of a tick, the write path and the ledger."""

from collections import Counter, defaultdict

from clumpsim.rules import Rules
from tests.reference import (
    boxes,
    crafters,
    drops,
    frames,
    furnaces,
    hoppers,
    jukeboxes,
    machines,
    players,
)
from tests.reference.arithmetic import draw, plus
from tests.reference.blocks import AIR, named
from tests.reference.geometry import Y
from tests.reference.geysers import Geyser
from tests.reference.item import Item
from tests.reference.minecarts.cart import Cart, heading_of
from tests.reference.plugins import Plugin
from tests.reference.redstone import placing
from tests.reference.redstone.behaviour import FULL, SOFT, STRICT
from tests.reference.redstone.orders import SHAPE_ORDER
from tests.reference.redstone.queues import BlockEvents, TileTicks
from tests.reference.redstone.readings import is_readable
from tests.reference.redstone.registry import behaviours_of
from tests.reference.redstone.updates import Updates
from tests.reference.slots import Slot, filled
from tests.reference.spreading import Spreading
from tests.reference.terrain import HEIGHTS, Terrain

TURNS = {
    "hopper": hoppers.take_turn,
    "brewing_stand": machines.show_bottles,
    "crafter": crafters.take_turn,
    "jukebox": jukeboxes.take_turn,
    **dict.fromkeys(machines.FURNACES, furnaces.take_turn),
}


class Reference:
    def __init__(self, seed=0, floor="stone", rules=None, merge=None):
        self.seed, self.now, self.next_id, self.merges = seed, 0, 1, 0
        self.rules_set, self.rules = dict(rules or {}), dict(Rules(rules))
        self.merge_function = merge
        self.terrain = Terrain(floor)
        self.plugin = Plugin(self)
        self.spreading = Spreading(self)
        self.updates = Updates(self)
        self.tile_ticks, self.block_events = TileTicks(self), BlockEvents(self)
        self.entities_have_begun = False  # in this tick
        self.drawn = 0  # random numbers, for drops and shots
        self.items = {}  # by id, ascending
        self.containers = {}  # by cell
        self.shoved = Counter()  # in this tick, by item id and axis
        self.ticking = {}  # machines and moving blocks by cell, in the order of their creation
        self.saved_numbers = {}  # by cell: (page, pages), or a command block's successes
        self.books = {}  # the slots of lecterns, by cell
        self.failed_crafts = Counter()  # by cell
        self.comparator_levels = Counter()  # by cell
        self.goings_out = defaultdict(list)  # the ticks at which a torch went out, by cell
        self.players = {}
        self.falling = []
        self.carts = {}  # by id, ascending
        self.frames = {}
        self.exits = {}  # of end gateways, by cell
        self.rain_ticks = 0  # that are left
        self.sources = []
        self.cart_stands = set()  # the cells of carts, through which counters' lines lead
        self.feeds, self.gauges = [], []
        self.counters = defaultdict(Counter)
        self.attached = {}  # the colours of the counters at containers, by cell
        self.booked = Counter()  # by (item id, column)

    def tick(self):
        self.now += 1
        for index, source in enumerate(self.sources):
            source.tick(self, stream=-1 - index)
        self.tile_ticks.run()
        self.spreading.tick()
        self.block_events.run()
        self.entities_have_begun = True
        for falling in list(self.falling):
            falling.tick(self)
        frames.tick(self)
        self.plugin.tick()
        self.in_pass = list(self.items.values())  # what they drop meanwhile joins the next one
        for entity in sorted([*self.in_pass, *self.carts.values()], key=lambda each: each.id):
            if not entity.gone:
                entity.tick(self)
        for index, feed in enumerate(self.feeds):
            feed.tick(self, index)
        self._tick_block_entities()
        players.tick(self)
        for player in self.players.values():
            for cell in player.box.cells():
                self.tell("touched", cell, self.terrain[cell], player.box)
        self.entities_have_begun = False
        self.rain_ticks = max(self.rain_ticks - 1, 0)

    def _tick_block_entities(self):
        self.shoved.clear()
        for cell, entity in list(self.ticking.items()):
            if self.terrain.moving.get(cell) is entity:
                entity.take_turn(self, cell)
            elif self.containers.get(cell) is entity:
                TURNS[self.terrain[cell].name](self, cell)
            elif isinstance(entity, Geyser) and self.ticking.get(cell) is entity:
                entity.take_turn(self, cell)

    def set_rule(self, name, value):
        self.rules_set[name] = value
        if value is None:
            del self.rules_set[name]
        server, self.rules = self.rules["server"], dict(Rules(self.rules_set))
        if self.rules["server"] != server:
            self.plugin = Plugin(self)

    def uniform(self):
        self.drawn += 1
        return draw(self.seed, 0, self.drawn - 1)

    def summon(self, kind, position, *, motion=(0.0, 0.0, 0.0), booked=False, **fields):
        item = Item(self.next_id, kind, tuple(position), list(motion), **fields)
        self.items[item.id] = item
        self.next_id += 1
        if not booked:
            self.book(kind, "spawned", item.count)
        return item

    def add_cart(self, type, position, *, motion=(0.0, 0.0, 0.0), yaw=0.0, contents=None, **fields):
        cart = Cart(self.next_id, type, tuple(position), list(motion), heading_of(yaw), **fields)
        self.carts[cart.id] = cart
        self.next_id += 1
        for number, (kind, count) in (contents or {}).items():
            cart.slots[number] = Slot(kind, count)
            self.book(kind, "spawned", count)

    def book(self, kind, column, count):
        """What the items hold shares their fate."""
        self.booked[kind.item, column] += count
        for item, held in boxes.inside(kind, 1).items():
            self.booked[item, column] += held * count

    def take(self, item, count):
        item.count -= count
        if item.gone:
            self.items.pop(item.id, None)

    def remove(self, item, column):
        self.book(item.kind, column, item.count)
        self.take(item, item.count)

    def items_in(self, box):
        return [item for item in self.items.values() if item.box.overlaps(box)]

    def carts_in(self, box):
        return [cart for cart in self.carts.values() if cart.box.overlaps(box)]

    def falling_in(self, box):
        return [falling for falling in self.falling if falling.box.overlaps(box)]

    def players_in(self, box):
        return [player for player in self.players.values() if player.box.overlaps(box)]

    def tell(self, hook, cell, block, *details):
        """Calls one of the methods of `Behaviour` for a block."""
        for behaviour in behaviours_of(block):
            getattr(behaviour, hook)(self, cell, block, *details)

    def reshaped(self, cell, block, side, seen):
        """What a shape update makes of a state."""
        for behaviour in behaviours_of(block):
            if block is not AIR:
                block = behaviour.shape_update(self, cell, block, side, seen)
        return block

    def fitted(self, cell, block):
        """What a shape update from each side makes of a state."""
        for side in SHAPE_ORDER:
            block = self.reshaped(cell, block, side, self.terrain[plus(cell, side)])
        return block

    def use(self, cell):
        self.tell("use", cell, self.terrain[cell])

    def write(self, cell, block, how=FULL, spills=True, removal_effects=False):
        """Whether the cell changed. `removal_effects` adds those to a write that is not full."""
        old = self.terrain[cell]
        if block is old or cell[Y] not in HEIGHTS or old.name == "clumpsim:edge":
            return False
        self._store(cell, block, block.name != old.name, spills and how != STRICT)
        if how != STRICT:
            self.announce(cell, old, how, removal_effects)
        return True

    def announce(self, cell, old, how=FULL, removal_effects=False):
        """All that follows from storing the state that the cell now has."""
        block = self.terrain[cell]
        if (how == FULL or removal_effects) and (block.name != old.name or block.tagged("rails")):
            self.tell("removed", cell, old)
        if self.terrain[cell].name == block.name:
            self.tell("placed", cell, block, old)
            self.spreading.react(cell)
        if self.terrain[cell] is not block:
            return
        if how == FULL:
            self.update_neighbours(cell, old)
        if how >= SOFT:
            self.update_shapes(cell, old, to_fluids=how != FULL)

    def update_shapes(self, cell, old, to_fluids):
        """Fluids need none if they get a neighbour update as well."""
        block = self.terrain[cell]
        self.tell("diagonal_updates", cell, old)
        self.updates.shapes_around(cell, block, to_fluids)
        self.tell("diagonal_updates", cell, block)

    def update_neighbours(self, cell, cause):
        self.updates.around(cell, cause)
        if is_readable(self, cell):
            self.updates.wake_comparators(cell)

    def break_block(self, cell):
        drops.drop_loot(self, cell)
        self.remove_block(cell)

    def remove_block(self, cell):
        self.write(cell, named("water") if self.terrain[cell].has("waterlogged") else AIR)

    def set_block(self, cell, block, strict=False):
        """As a block does it, such as a fluid that spreads."""
        self.write(cell, block, STRICT if strict else FULL)

    def fill(self, low, high, block, contents=None, strict=False, stated=None):
        placing.fill(self, low, high, block, contents, strict, stated)

    def store_for_command(self, cell, block, contents):
        """Whether that is a change. It spills nothing."""
        old = self.terrain[cell]
        refills = contents is not None and (block.slots > 0 or block.name == "lectern")
        self._store(cell, block, block.name != old.name or refills, spills=False)
        if contents and refills:
            self.load(cell, contents)
        return block is not old or refills

    def load(self, cell, contents=None, output_level=0):
        """Gives a new block entity its data, and wakes nothing."""
        self.comparator_levels[cell] = output_level
        for number, (kind, count) in (contents or {}).items():
            (self.books.get(cell) or self.containers[cell]).slots[number] = Slot(kind, count)
            self.book(kind, "spawned", count)

    def add_moving_block(self, cell, moving):
        self.ticking.pop(cell, None)
        self.terrain.moving[cell] = self.ticking[cell] = moving

    def _store(self, cell, block, renews_block_entity, spills):
        old, self.terrain.placed[cell] = self.terrain[cell], block
        self.terrain.counts_falls |= block.name == "powder_snow"
        if not renews_block_entity:
            return
        for entities in (
            self.ticking,
            self.terrain.moving,
            self.comparator_levels,
            self.saved_numbers,
            self.exits,
        ):
            entities.pop(cell, None)
        if container := self.containers.pop(cell, None) or self.books.pop(cell, None):
            if spills and old.tagged("shulker_boxes"):
                drops.drop_box(self, cell, old, container)
            elif spills:
                drops.spill(self, cell, container.slots)
            for slot in filled(container.slots):
                self.book(slot.kind, "destroyed", slot.count)
        if block.name == "lectern":
            self.books[cell] = hoppers.Container([Slot()])
        if block.slots or block.name == "composter":
            self.containers[cell] = hoppers.Container([Slot() for _ in range(block.slots)])
        if block.name in TURNS:
            self.ticking[cell] = self.containers[cell]
        if block.name == "potent_sulfur":
            self.ticking[cell] = Geyser()

    def accounts(self):
        """The ledger by (item id, column), without zeros."""
        ledger, packed = self.booked.copy(), Counter()
        for item in self.items.values():
            ledger[item.kind.item, "items"] += item.count
            packed += boxes.inside(item.kind, item.count)
        stores = (self.containers, self.books, self.carts)
        for column, owners in (*(("stored", each) for each in stores), ("held", self.players)):
            for owner in owners.values():
                for slot in filled(owner.slots):
                    ledger[slot.kind.item, column] += slot.count
                    packed += boxes.inside(slot.kind, slot.count)
        for shown in filter(None, (frame.shown for frame in self.frames.values())):
            held = boxes.inside(shown, 1) + Counter([shown.item])
            ledger.update({(item, "held"): count for item, count in held.items()})
        ledger.update({(item, "stored"): count for item, count in packed.items()})
        return dict(+ledger)
