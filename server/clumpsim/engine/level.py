"""The parts of a world that blocks and block entities act on."""

from collections.abc import Set
from typing import Annotated

import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.block_entities.inventory import Inventories
from clumpsim.engine.block_entities.packing import Packing
from clumpsim.engine.block_entities.recipe_cache import RecipeCache
from clumpsim.engine.block_entities.store import BlockEntities
from clumpsim.engine.block_tables import BlockTables
from clumpsim.engine.blocks.behaviours.pistons.nearby_items import NearbyItems
from clumpsim.engine.blocks.behaviours.pistons.pushed_blocks import PushedBlocks
from clumpsim.engine.blocks.scheduler import Scheduler
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.blocks.update_stack import UpdateStack
from clumpsim.engine.blocks.wiring import Wiring
from clumpsim.engine.cell_queue import CellQueue
from clumpsim.engine.clock import Clock
from clumpsim.engine.counters import Counters
from clumpsim.engine.entities.falling.store import FallingStore
from clumpsim.engine.entities.frames.store import FrameTable
from clumpsim.engine.entities.ids import EntityIds
from clumpsim.engine.entities.minecarts.store import CartStore
from clumpsim.engine.entities.player.records import PlayerBodies
from clumpsim.engine.gaps import Gaps
from clumpsim.engine.items import drops
from clumpsim.engine.items.spawn import Spawner
from clumpsim.engine.items.store import ItemStore
from clumpsim.engine.journal import Journal
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.ledger import Ledger
from clumpsim.engine.merging.arbiter import Arbiter
from clumpsim.engine.params import Params
from clumpsim.engine.rng import WorldRng
from clumpsim.engine.stacking.join_queue import JoinQueue
from clumpsim.gamedata.blocks import block_of
from clumpsim.gamedata.item_groups import BOX, groups_of
from clumpsim.gamedata.traits import COLOURS
from clumpsim.jit import Array, Shared, callback
from clumpsim.rules import Rules
from clumpsim.servers import merge_policy
from clumpsim.servers.policy import Stacker, Survivor

SPONGE_CELLS_MAX = 64
_NO_STACKER = Stacker(radius=0, cap=0, cap_by_item={}, survivor=Survivor.LARGER, interval=0)


class Level(Shared):
    """The first argument of the hooks of a block behaviour or a block entity."""

    clock: Clock
    params: Params
    ledger: Ledger
    counters: Counters
    terrain: Terrain
    updates: UpdateStack
    wiring: Wiring
    scheduler: Scheduler
    block_entities: BlockEntities
    items: ItemStore
    spawner: Spawner
    packing: Packing
    recipes: RecipeCache
    bodies: PlayerBodies
    block_events: CellQueue
    torch_history: CellQueue  # when which torch went out
    pushed: PushedBlocks  # by the piston that is moving them
    probed: PushedBlocks  # by a piston that only asks whether it could
    nearby: NearbyItems  # to moving blocks
    gaps: Gaps
    has_counters: bool  # that are attached
    has_open_counter: bool  # in a cell that a piston could move a composter into or out of
    falling: FallingStore
    frames: FrameTable
    minecarts: CartStore
    joins: JoinQueue
    arbiter: Arbiter
    soaked: Annotated[Array, np.int32, 2]  # x, y, z and the steps to a sponge that is at work

    def __init__(self, params: Params, floor: int | None, tables: BlockTables) -> None:
        self.clock, self.params, self.kinds = Clock(), params, Kinds()
        self.ledger = Ledger(self.kinds, Journal())
        self.counters = Counters(self.clock, self.kinds)
        self.terrain = Terrain(floor, tables)
        self.updates, self.scheduler = UpdateStack(), Scheduler()
        self.wiring = Wiring()
        self.inventories = Inventories(self.kinds)
        self.block_entities = BlockEntities(self.inventories, tables.traits, tables.entity_types)
        self.terrain.block_entities, self.nearby = self.block_entities, NearbyItems()
        self.items = ItemStore(self.clock, params, self.ledger, EntityIds(self.clock))
        self.spawner = Spawner(
            self.items, self.terrain, WorldRng(params.seed), self.inventories, self.counters
        )
        self.packing = Packing(self.spawner, self.block_entities)
        self.recipes = RecipeCache(self.spawner)
        self.bodies, self.gaps = PlayerBodies(), Gaps()
        self.block_events, self.torch_history = CellQueue(), CellQueue()
        self.pushed, self.probed = PushedBlocks(), PushedBlocks()
        self.falling, self.frames = FallingStore(self.spawner), FrameTable()
        self.minecarts = self.block_entities.minecarts
        self.joins = JoinQueue()
        tag_sets, awake = self.spawner.tag_sets, self.items.awake
        self.arbiter = Arbiter(self.clock, params, self.kinds, tag_sets, awake)
        self.soaked = np.zeros((1 + SPONGE_CELLS_MAX, 4), np.int32)

    def apply_rules(self, rules: Rules) -> None:
        """Wakes whatever slept on the strength of the old ones."""
        self.arbiter.apply_rules(rules)
        pairing, hopper_waits = self.params.pairing(), self.params.hopper_waits()
        self.params.compile_rules(rules)
        has_new_limits = self._apply_stacker(merge_policy(rules).stacker or _NO_STACKER)
        if has_new_limits or self.params.pairing() != pairing:
            self.items.wake_mergeable()
        if self.params.hopper_waits() != hopper_waits:
            self.block_entities.wake_all()
        lifetimes = rules["despawn_ticks"], rules["despawn_ticks_by_item"]
        if self.kinds.set_by_item("despawn_ticks", *lifetimes):
            self.items.reschedule_despawns()

    def _apply_stacker(self, stacker: Stacker) -> bool:
        """Returns whether that changes what the server may merge."""
        self.kinds.set_by_item("stacker_radius", stacker.radius, stacker.radius_by_item)
        self.kinds.set_by_item("stacker_cap", stacker.cap, stacker.cap_by_item)
        limits = {item: stacker.server_limit(cap) for item, cap in stacker.cap_by_item.items()}
        return self.kinds.set_by_item("merge_limit", stacker.server_limit(stacker.cap), limits)

    @callback
    def drop_loot(self, x: int, y: int, z: int, state: int) -> None:
        """Of a block that is about to break."""
        if not groups_of(block_of(state).name) & BOX:  # that drops as its block entity is removed
            drops.drop_loot(self.spawner, (x, y, z), state)

    def remove_block_entity(self, cell: Cell, spill: bool) -> None:
        entities = self.block_entities
        name = block_of(int(entities.rows["state"][entities.row_at(cell)])).name
        contents = entities.remove(cell)
        if not spill:
            for kind, count in contents.values():
                self.ledger.book_stack("destroyed", kind, count)
        elif groups_of(name) & BOX:
            self.packing.drop_box(cell, name, contents)
        else:
            drops.spill_container(self.spawner, cell, list(contents.values()))
        self.packing.labels.pop(cell, None)

    @callback
    def note_dispensing(self, x: int, y: int, z: int, kind: int) -> None:
        item = self.kinds[kind].item.removeprefix("minecraft:")
        self.gaps.add(f"a dispenser would use {item}", (x, y, z))

    @callback
    def renew_block_entity(self, x: int, y: int, z: int, old: int) -> None:
        """After a kernel has written another block there, or turned this one."""
        cells, states = np.array([(x, y, z)]), np.array([self.terrain.get(x, y, z)])
        before, after = self.terrain.traits[[old, *states]]
        if before["block"] == after["block"]:
            self.block_entities.change_states(cells, states)
        else:
            if before["block_entity"]:
                self.remove_block_entity((x, y, z), spill=True)
            if after["block_entity"]:
                self.block_entities.add(cells, states)
        self.mark_counters()

    def hopper_lines(self, cart_stands: Set[Cell]) -> HopperLines:
        return HopperLines(self.terrain.traits, lambda cell: self.terrain.get(*cell), cart_stands)

    @callback
    def note_cart_stand(self, x: int, y: int, z: int) -> None:
        """A hopper cart has come under storage that never fills, so that is no storage."""
        self.counters.cart_stands.add((x, y, z))
        self.mark_counters()

    @callback
    def mark_counters(self) -> None:
        """Work out the containers' `counter` and `never_fills`, after any of them has changed."""
        attached = self.counters.attached
        if not attached:
            return
        stacks = self.terrain.traits["stacks"]
        self.has_counters = True
        self.has_open_counter = not all(stacks[self.terrain.get(*cell)] for cell in attached)
        lines = self.hopper_lines(self.counters.cart_stands)
        counters: dict[Cell, int] = {}
        for cell in filter(lines.is_container, attached):
            for half in lines.halves(cell):
                counters.setdefault(half, 1 + COLOURS.index(attached[cell]))
        self.block_entities.mark(counters, list(filter(lines.is_end, lines.downstream(counters))))
