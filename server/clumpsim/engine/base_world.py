"""A world's documented face over its parts."""

import math
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial, wraps
from numbers import Integral
from typing import Any, Self, TypeVar, cast

import numpy as np

from clumpsim.core.cores import usable_cores
from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.geometry import Cell, Corners, Vector
from clumpsim.core.limits import BORDER, SEED_MAX, SEED_MIN
from clumpsim.engine import accounting
from clumpsim.engine.block_entities import dropper
from clumpsim.engine.block_entities.feeds import Feeds
from clumpsim.engine.block_entities.hopper_lines import HopperLines
from clumpsim.engine.block_entities.inventory import Contents
from clumpsim.engine.block_entities.store import BlockEntities
from clumpsim.engine.blocks.behaviours.fluids.fluid_ticks import FluidTicks
from clumpsim.engine.blocks.edit import BlockEditor, use_block
from clumpsim.engine.blocks.paste import PastedBlock, paste_structure
from clumpsim.engine.blocks.random_ticks import RecentEdits
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.counters import Counters
from clumpsim.engine.entities.frames.system import ItemFrames
from clumpsim.engine.entities.minecarts.system import Minecarts
from clumpsim.engine.entities.player.players import Players
from clumpsim.engine.items import columns
from clumpsim.engine.items.gauges import Gauges
from clumpsim.engine.items.sources import DropSources
from clumpsim.engine.journal import DESTROYED, Journal
from clumpsim.engine.kinds import Kinds, Numbering
from clumpsim.engine.level import Level
from clumpsim.engine.merging.answers import MergeFunction
from clumpsim.engine.merging.explain import Explanation, explain
from clumpsim.engine.params import Params
from clumpsim.engine.profile import busiest_chunks
from clumpsim.engine.registry import block_tables
from clumpsim.engine.snapshot import Capture, Snapshot, restore_snapshot
from clumpsim.engine.stacking.system import Stacking
from clumpsim.engine.system import System
from clumpsim.engine.tasks import Tasks
from clumpsim.engine.threads import Threads
from clumpsim.engine.tick import TickLoop
from clumpsim.engine.tick_order import make_systems
from clumpsim.engine.worldgen.island import build_island
from clumpsim.gamedata.blocks import EDGE_BLOCK, block_of, parse_state, state_name
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array, debug
from clumpsim.rules import Rules

WORLD_KINDS = ("flat", "void", "island")
DEFAULT_SPAWN = (0.5, 64.0, 0.5)
THREADS_MAX = 8  # by default; the serial passes leave little to gain beyond

SomeSystem = TypeVar("SomeSystem", bound=System)
WorldMethod = TypeVar("WorldMethod", bound=Callable[..., Any])


def not_for_merge_functions(method: WorldMethod) -> WorldMethod:
    """While one is asked, the items are halfway through their tick and kernels hold their rows."""

    @wraps(method)
    def guarded(world: "BaseWorld", /, *arguments: Any, **keywords: Any) -> Any:
        if world.level.arbiter.is_asking:
            raise InputError(f"a merge function cannot call world.{method.__name__}")
        return method(world, *arguments, **keywords)

    return cast(WorldMethod, guarded)


class BaseWorld:
    """All of `World` but its commands, which are built on this.

    Whatever changes a world checks first: after an InputError nothing has changed.
    """

    seed: int
    """All chance follows from it."""
    kind: str
    """One of WORLD_KINDS."""
    floor: str | None
    """The block state of a flat world's endless layer."""
    spawn: Vector
    """Where `~ ~ ~` is."""
    systems: list[System]
    """What a tick runs, in order. One that is added here runs from the next call of `tick`."""
    level: Level
    """The parts that kernels work on."""
    blocks: Terrain
    """The block states, to read."""
    containers: BlockEntities
    """The block entities and their contents, to read."""
    counters: Counters
    """What the hopper counters have counted."""
    kinds: Kinds
    """What the numbers in the column `kind` stand for."""
    tag_sets: Numbering[frozenset[str]]
    """What the numbers in the column `tags` stand for."""
    journal: Journal
    """The removals, merges and block changes since a viewer last looked."""
    sources: DropSources
    """The steady drops that stand in for farms."""
    feeds: Feeds
    """The steady offers of items to containers."""
    gauges: Gauges
    """The boxes that count the items which pass through them."""
    tasks: Tasks
    """Delayed calls of Python functions."""
    players: Players
    """The scripted players, by name."""
    minecarts: Minecarts
    """The minecarts, to read, add, change and remove."""
    frames: ItemFrames
    """The item frames."""
    _rules: Rules
    _editor: BlockEditor
    _edits: RecentEdits
    _loop: TickLoop

    def __init__(
        self,
        seed: int = 0,
        *,
        kind: str = "flat",
        floor: str = "stone",
        size: int = 32,
        spawn: Vector | None = None,
        rules: Mapping[str, object] | None = None,
        threads: int | None = None,
        offset: Cell = (0, 0, 0),
        merge: MergeFunction | None = None,
    ) -> None:
        if kind not in WORLD_KINDS:
            raise InputError(f"unknown kind of world {kind}{suggestion(kind, WORLD_KINDS)}")
        if not isinstance(seed, Integral) or not SEED_MIN <= int(seed) <= SEED_MAX:
            raise InputError(f"a seed is a whole number of 64 bits with a sign, not {seed!r}")
        if threads is not None and threads < 0:
            raise InputError(f"a world needs at least one thread, not {threads}")
        if not all(isinstance(part, Integral) and abs(part) <= 2 * BORDER for part in offset):
            raise InputError(f"an offset is three whole numbers of blocks, not {offset!r}")
        tables, floor_state = block_tables(), _floor_state(floor) if kind == "flat" else None
        self.seed, self.kind, self._rules = int(seed), kind, Rules(rules)
        self.floor = None if floor_state is None else state_name(floor_state)
        self.level = level = Level(Params(self.seed, self._rules), floor_state, tables)
        if merge is not None:
            level.arbiter.take(merge)
        level.apply_rules(self._rules)
        self.blocks, self.containers = level.terrain, level.block_entities
        self.blocks.offset_x, self.blocks.offset_y, self.blocks.offset_z = map(int, offset)
        self.kinds, self.tag_sets = level.kinds, level.spawner.tag_sets
        self.counters, self.journal = level.counters, level.ledger.journal

        # Only a weak reference leads back here, so a dropped world's memory is freed at once.
        shared_by = Threads(int(threads or min(usable_cores(), THREADS_MAX)))
        self.systems = make_systems(level, tables.behaviours, shared_by, weakref.ref(self))
        self.sources, self.tasks = self.system(DropSources), self.system(Tasks)
        self.players, self.feeds = self.system(Players), self.system(Feeds)
        self.gauges = self.system(Gauges)
        self.minecarts = self.system(Minecarts)
        self.frames = self.system(ItemFrames)
        self.system(Stacking).apply_rules(self._rules)
        self._editor = BlockEditor(level, self.system(FluidTicks))
        self._edits = RecentEdits(level.terrain, level.gaps)
        check = partial(accounting.check_invariants, level, self.systems)
        self._loop = TickLoop(level.clock, check if debug.ENABLED else None)

        start = build_island(self._editor, level.spawner, size) if kind == "island" else None
        x, y, z = (start or DEFAULT_SPAWN) if spawn is None else spawn
        self.spawn = float(x), float(y), float(z)

    @classmethod
    def restore(
        cls, stored: Snapshot, threads: int | None = None, *, merge: MergeFunction | None = None
    ) -> Self:
        """A world that is equal to the one whose `snapshot` this is, given its merge function."""
        if stored.get("had_merge_function") and merge is None:
            raise InputError(
                "this world had a merge function, which no snapshot holds; give it again, as in "
                "World.restore(snapshot, merge=function)"
            )
        world = cls(
            stored["seed"],
            kind="flat" if stored["floor"] else "void",
            floor=stored["floor"],
            spawn=stored["spawn"],
            rules=(stored.get("rules_set") or {}) | stored["rules"],
            threads=threads,
            offset=stored.get("offset", (0, 0, 0)),
            merge=merge,
        )
        world.kind = stored["kind"]
        restore_snapshot(stored, world.level, world.systems)
        return world

    def system(self, of_type: type[SomeSystem]) -> SomeSystem:
        """The first of `systems` that has this type."""
        return next(system for system in self.systems if isinstance(system, of_type))

    @property
    def rules(self) -> Rules:
        """The value of every rule. `set_rule` changes one."""
        return self._rules

    @property
    def merge(self) -> MergeFunction | None:
        """The function that decides each pair in reach, if the world was made with one."""
        return self.level.arbiter.function

    @property
    def now(self) -> int:
        """How many ticks have passed; during a tick, that tick's number."""
        return self.level.clock.now

    @property
    def next_id(self) -> int:
        """The id that the next new item gets."""
        return self.level.items.ids.last + 1

    @property
    def entities(self) -> int:
        """How many item entities there are."""
        return len(self.level.items)

    @property
    def awake(self) -> int:
        """How many of them cost time in a tick."""
        return self.level.items.awake.count

    @property
    def merges(self) -> int:
        """How many merges there have been."""
        return self.level.ledger.merges

    @property
    def collected(self) -> int:
        """How many items hoppers and players have taken from the ground."""
        return self.level.ledger.collected

    @not_for_merge_functions
    def tick(self, ticks: int = 1, *, seconds: float = math.inf) -> None:
        """Advance the world. Stretches in which nothing happens take no time.

        With `seconds`, it stops early after about that much real time, and at least one tick.
        """
        if self.level.clock.in_tick:
            raise InputError("a tick cannot start inside another, or after one that failed")
        self._edits.note_gaps()
        self._loop.run(self.systems, ticks, seconds)
        self.level.arbiter.raise_refusal()

    @not_for_merge_functions
    def set_rule(self, name: str, value: object) -> None:
        """From the next tick on. With None, the rule follows the server again."""
        rules = self._rules.with_rule(name, value)
        self.level.apply_rules(rules)
        self.system(Stacking).apply_rules(rules)
        self._rules = rules

    @not_for_merge_functions
    def summon(self, kind: Kind, pos: Vector, **fields: Any) -> int:
        """Add an item and return its id. `Spawner.summon` has the fields, such as `count`."""
        return self.level.spawner.summon(kind, pos, **fields)

    @not_for_merge_functions
    def scatter(
        self,
        kinds: Sequence[Kind],
        entities: int,
        low: Vector,
        high: Vector,
        *,
        count: int = 1,
        speed: float = 0.0,
    ) -> None:
        """Add items of each kind in turn, placed uniformly and heading in any level direction."""
        self.level.spawner.scatter(kinds, entities, low, high, count=count, speed=speed)

    @not_for_merge_functions
    def kill(self, ids: Sequence[int] | Array) -> int:
        """Destroy these entities. Returns how many items they held."""
        items = self.level.items
        return items.remove(items.rows_of(np.asarray(ids, np.int64)), DESTROYED)

    @not_for_merge_functions
    def set_block(
        self,
        cell: Cell,
        state: int,
        *,
        contents: Contents | None = None,
        mode: str = "replace",
        stated: Collection[str] | None = None,
    ) -> int:
        """Like `fill`, for one cell."""
        changed = self._editor.set_block(cell, state, contents=contents, mode=mode, stated=stated)
        if changed:
            self._edits.add(cell, cell)
        return changed

    @not_for_merge_functions
    def fill(
        self,
        corner: Cell,
        opposite: Cell,
        state: int,
        *,
        mode: str = "replace",
        only: Collection[int] | None = None,
        contents: Contents | None = None,
        stated: Collection[str] | None = None,
    ) -> int:
        """Fill a box, or `only` the cells of it in certain states. Returns how many changed.

        A container that stays the same block keeps its items, unless `contents` are given. With
        `stated`, the block's other properties are fitted to its neighbours, as commands do.
        """
        changed = self._editor.fill(
            corner, opposite, state, mode=mode, only=only, contents=contents, stated=stated
        )
        if changed:
            self._edits.add(corner, opposite)
        return changed

    @not_for_merge_functions
    def paste_structure(self, blocks: Iterable[PastedBlock], *, quiet: bool = False) -> None:
        """Place blocks in air as a structure block does. If `quiet`, they get no last update."""
        paste_structure(self.level, blocks, quiet)

    @not_for_merge_functions
    def use(self, cell: Cell) -> bool:
        """Click a block with an empty hand. Returns whether it is one that takes a click."""
        self.blocks.check_writable(cell, cell)
        return use_block(self.level, *cell)

    @not_for_merge_functions
    def fire_dropper(self, cell: Cell) -> bool:
        """Whether the dropper or dispenser in this cell held an item to fire."""
        return dropper.fire(self.level, cell)

    @not_for_merge_functions
    def attach_counters(self, colours: Mapping[Cell, str]) -> None:
        """A counter belongs to its cell: it counts at whatever container stands there."""
        self.counters.attached.update(colours)
        if colours:
            self.counters.cart_stands |= self.level.minecarts.stands()
        self.level.mark_counters()

    @not_for_merge_functions
    def detach_counter(self, cell: Cell) -> None:
        """Its totals are forgotten, and the storage behind it can fill again."""
        self.counters.reset(self.counters.attached.pop(cell))
        if not self.counters.attached:
            self.counters.cart_stands.clear()
            self.level.has_counters = self.level.has_open_counter = False
            self.containers.mark({}, [])
        self.level.mark_counters()

    def hopper_lines(self) -> HopperLines:
        """The links between the containers as they are now."""
        return self.level.hopper_lines(self.counters.cart_stands | self.level.minecarts.stands())

    @not_for_merge_functions
    def items(self, box: Corners | None = None) -> Array:
        """A copy of all items, or of those that overlap a box, as columns in id order."""
        items = self.level.items
        return columns.in_id_order(
            items.copy(items.all_rows() if box is None else items.rows_in(box))
        )

    def records(self) -> Iterator[dict[str, Any]]:
        """Each item as a dict, in id order."""
        return columns.as_records(self.items(), self.kinds, self.tag_sets, self._rules)

    @not_for_merge_functions
    def entity(self, identity: int) -> dict[str, Any] | None:
        """One item as a dict, if there is one with this id."""
        items = self.level.items
        found = columns.in_id_order(items.copy(items.rows_of(np.array([identity]))))
        return next(columns.as_records(found, self.kinds, self.tag_sets, self._rules), None)

    @not_for_merge_functions
    def visible_items(self, box: Corners | None = None, since: int | None = None) -> Array:
        """What a viewer draws, in no order; with `since`, only what may have changed after it."""
        return self.level.items.visible(box, since)

    def view(self) -> dict[str, Any]:
        """What the systems tell viewers, such as `players`."""
        return {key: part for system in self.systems for key, part in system.view().items()}

    @not_for_merge_functions
    def explain(self, first_id: int, second_id: int) -> Explanation:
        """Whether two items would merge where they are now, with every reason against it."""
        return explain(self.level, self.system(Stacking), first_id, second_id)

    @not_for_merge_functions
    def summary(self, digest: bool = True) -> dict[str, Any]:
        """The world in a few figures. Without the digest it is cheap."""
        optional = {
            "counters": self.counters.read(),
            "feeds": self.feeds.read(),
            "minecarts": len(self.minecarts),
            "gauges": self.gauges.read(),
            "reached_edge": self.level.ledger.reached_edge,
            "ticks_not_scheduled": self.level.scheduler.refused,
            "gaps": [
                {"pos": list(gap.cell), "text": gap.text}
                | ({"times": gap.times} if gap.is_counted else {})
                for gap in self.level.gaps.found.values()
            ],
        }
        return {
            "tick": self.now,
            "server": self._rules["server"],
            **({"digest": self.digest()} if digest else {}),
            "entities": self.entities,
            "items": self.level.items.item_total(),
            "merges": self.merges,
            "ledger": accounting.ledger_totals(self.level, self.systems),
            **{key: figure for key, figure in optional.items() if figure},
        }

    @not_for_merge_functions
    def accounts(self) -> dict[str, dict[str, int]]:
        """The ledger for each item id. Every column is counted by itself."""
        return accounting.accounts(self.level, self.systems)

    def merge_distances(self) -> dict[str, float]:
        """How many blocks merges have carried items: the mean for a moved item, and the most."""
        ledger = self.level.ledger
        return {
            "mean": ledger.moved_blocks / max(ledger.items_moved, 1),
            "max": ledger.moved_blocks_max,
        }

    def profile(self) -> dict[str, Any]:
        """A tick's milliseconds by phase, how many items sleep, and the busiest chunks."""
        carts, awake = len(self.minecarts), self.minecarts.awake
        return {
            "phases_ms": self._loop.stopwatch.means_ms(),
            "awake": self.awake,
            "asleep": self.entities - self.awake,
            "chunks": busiest_chunks(self.level.items),
            **({"minecarts": {"awake": awake, "asleep": carts - awake}} if carts else {}),
        }

    @not_for_merge_functions
    def capture(self) -> Capture:
        """A quick copy, which another thread can make into a snapshot."""
        self._edits.note_gaps()
        return Capture(self._header(), self.level, self.systems)

    @not_for_merge_functions
    def snapshot(self) -> Snapshot:
        """The world as plain data, from which `restore` makes an equal one."""
        self._edits.note_gaps()
        return Capture(self._header(), self.level, self.systems, False).snapshot()

    @not_for_merge_functions
    def digest(self) -> str:
        """SHA-256 of all that can affect the future."""
        return Capture(self._header(), self.level, self.systems, False).digest()

    def _header(self) -> dict[str, Any]:
        changed = self._rules.changed()
        at_default = {name: v for name, v in self._rules.given().items() if name not in changed}
        return {
            "seed": self.seed,
            "kind": self.kind,
            "floor": self.floor,
            "spawn": list(self.spawn),
            "rules": changed,
            **({"rules_set": at_default} if at_default else {}),
            **({"offset": list(self.blocks.offset)} if any(self.blocks.offset) else {}),
            **({} if self.merge is None else {"had_merge_function": True}),
        }


def _floor_state(floor: str) -> int:
    state = parse_state(floor)
    if block_tables().traits["block_entity"][state] or block_of(state).name == EDGE_BLOCK:
        raise InputError(f"an endless floor cannot be made of {block_of(state).name}")
    return state
