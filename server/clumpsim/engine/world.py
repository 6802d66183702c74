"""A world: everything that is simulated, and the tick that advances it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from clumpsim.cores import usable_cores
from clumpsim.engine import building, counting, explaining, reading, snapshots, spawning
from clumpsim.engine.blocks import Blocks
from clumpsim.engine.chance import Chance
from clumpsim.engine.containers import ContainerStore
from clumpsim.engine.eyes import Eyes
from clumpsim.engine.fluids import Fluids
from clumpsim.engine.island import build_island
from clumpsim.engine.kinds import Kinds, Numbering
from clumpsim.engine.law import MERGE_RULES, enact
from clumpsim.engine.ledger import COLUMNS, Ledger
from clumpsim.engine.passes import Passes
from clumpsim.engine.players import Players
from clumpsim.engine.profile import Stopwatch, busiest_chunks
from clumpsim.engine.sources import Sources
from clumpsim.engine.store import ItemStore
from clumpsim.engine.tasks import Tasks
from clumpsim.errors import InputError, suggestion
from clumpsim.gamedata.blocks import EDGE_BLOCK, block_of, parse_state, state_name
from clumpsim.gamedata.traits import traits
from clumpsim.kernels.records import DESTROYED, MAGNETISED, PICKED_UP, Array, Corners, Vector
from clumpsim.limits import SEED_MAX, SEED_MIN
from clumpsim.rules import Rules, find_rule

if TYPE_CHECKING:
    from clumpsim.commands import Reply

WORLD_KINDS = ("flat", "void", "island")
DEFAULT_SPAWN = (0.5, 64.0, 0.5)
THREADS_MAX = 8  # by default; the serial passes leave little to gain beyond
SPARE_KINDS = 1024


class System(Protocol):
    """A part of the world beside items and blocks."""

    def tick(self) -> None: ...
    def next_due(self) -> int | None: ...
    def state(self) -> Any: ...
    def restore(self, state: Any) -> None: ...


class World:
    """Whatever changes a world checks first: after an InputError nothing has changed."""

    summon = spawning.summon
    scatter = spawning.scatter
    set_block = building.set_block
    fill = building.fill
    paste = building.paste
    fire_dropper = building.fire_dropper
    explain = explaining.explain
    attach_counters = counting.attach_counters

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
    ) -> None:
        if kind not in WORLD_KINDS:
            raise InputError(f"unknown kind of world {kind}{suggestion(kind, WORLD_KINDS)}")
        if not SEED_MIN <= seed <= SEED_MAX:
            raise InputError(f"a seed must fit 64 bits with a sign, and {seed} does not")
        floor_state = _floor_state(floor) if kind == "flat" else None
        self.seed, self.kind, self.rules = seed, kind, Rules(rules)
        self.floor = None if floor_state is None else state_name(floor_state)
        self.chance = Chance(seed)
        self.kinds = Kinds()
        self.tag_sets = Numbering[frozenset[str]]()
        self.ledger = Ledger(self.kinds)
        self.journal, self.counters = self.ledger.journal, self.ledger.counters
        self._tally, self._law = self.ledger.tally, self.ledger.law
        self._law["seed"] = seed % 2**64
        enact(self.rules, self._law)

        self.blocks = Blocks(floor_state)
        self.store = ItemStore(self.ledger)
        self.containers = ContainerStore(self.kinds)
        threads = threads or min(usable_cores(), THREADS_MAX)
        self._passes = Passes(self.ledger, self.store, self.blocks, self.containers, threads)
        self._stopwatch = Stopwatch()
        self._kinds_kept = 0

        self.sources, self.tasks, self.fluids = Sources(self), Tasks(self), Fluids(self)
        self.players, self.eyes = Players(self), Eyes(self)
        self.systems: dict[str, System] = {
            "sources": self.sources,
            "tasks": self.tasks,
            "fluids": self.fluids,
            "players": self.players,
            "eyes": self.eyes,
        }
        x, y, z = build_island(self, size) if kind == "island" else DEFAULT_SPAWN
        x, y, z = spawn or (x, y, z)
        self.spawn = float(x), float(y), float(z)

    @classmethod
    def restore(cls, snapshot: snapshots.Snapshot, threads: int | None = None) -> "World":
        world = cls(
            snapshot["seed"],
            kind="flat" if snapshot["floor"] else "void",
            floor=snapshot["floor"],
            spawn=snapshot["spawn"],
            rules=snapshot["rules"],
            threads=threads,
        )
        world.kind = snapshot["kind"]
        snapshots.load(world, snapshot)
        return world

    @property
    def now(self) -> int:
        """How many ticks have passed; during a tick, that tick's number."""
        return self.ledger.now()

    @property
    def next_id(self) -> int:
        return int(self._tally["last_id"]) + 1

    @property
    def entities(self) -> int:
        return len(self.store)

    @property
    def awake(self) -> int:
        return self.store.awake_count

    @property
    def merges(self) -> int:
        return int(self._tally["merges"])

    @property
    def collected(self) -> int:
        """How many items hoppers and players have taken from the ground."""
        return int(self._tally["collected"])

    @property
    def pairs_examined(self) -> int:
        return int(self._tally["pairs_examined"])

    def tick(self, ticks: int = 1) -> None:
        """Advance the world. Stretches in which nothing happens take no time."""
        now, stopwatch = self.now, self._stopwatch
        end = now + ticks
        while now < end:
            now = min(now + self.quiet_ticks(), end)
            if now == end:
                self._law["now"] = end
                return
            stopwatch.start(now)
            self._law["now"] = now = now + 1
            self.store.pass_pending = True
            self.sources.tick()
            self.tasks.tick()
            self.fluids.tick()
            stopwatch.lap("fluids")
            self._passes.run(now, stopwatch)
            self.players.tick()
            self.eyes.tick()
            stopwatch.lap("players")

    def quiet_ticks(self) -> int:
        """In how many of the coming ticks nothing will happen."""
        if self.ledger.awake() or self.containers.any_busy:
            return 0
        dues = [system.next_due() for system in self.systems.values()]
        first = min([self.ledger.next_despawn(), *(due for due in dues if due is not None)])
        return max(first - self.now - 1, 0)

    def run(self, line: str) -> "Reply":
        """Carry out one command."""
        from clumpsim.commands import parse  # the language is built on the engine

        return parse(line).execute(self)

    def set_rule(self, name: str, value: object) -> None:
        name = find_rule(name).name
        old, self.rules = self.rules, Rules({**self.rules, name: value})
        if self.rules[name] == old[name]:
            return
        enact(self.rules, self._law)
        if name in MERGE_RULES:
            self.store.wake_mergeable(self.kinds.table["stack_size"])
        elif name == "despawn_ticks":
            self.store.reschedule_despawns()

    def items(self, box: Corners | None = None) -> Array:
        """A copy of all items, or of those that overlap a box, in id order; see reading.COLUMNS."""
        return reading.in_id_order(self.store.copy(box))

    def records(self) -> Iterator[dict[str, Any]]:
        return reading.as_records(self, self.items())

    def entity(self, identity: int) -> dict[str, Any] | None:
        found = reading.in_id_order(self.store.copy_of(identity))
        return next(reading.as_records(self, found), None)

    def sight(self, box: Corners | None = None, since: int | None = None) -> Array:
        """What a viewer draws, in no order; with `since`, only what may have changed after it."""
        return self.store.sight(box, since)

    def container_stock(self) -> Array:
        """What each container holds, in placing order; see containers.STOCK."""
        return self.containers.stock()

    def kill(self, ids: Sequence[int] | Array) -> int:
        """Destroy these entities. Returns how many items they held."""
        rows = self.store.take_ids(np.asarray(ids, np.int64))
        items = int(self.store.awake.items["count"][rows].sum(dtype=np.int64))
        self.store.remove(rows, DESTROYED)
        return items

    @contextmanager
    def touch(self, box: Corners) -> Iterator[Array]:
        """Lets a player change the speed, count and `magnetised` of the items in a box."""
        rows = self.store.take_box(box)
        columns = reading.in_id_order(self.store.awake.items.take(rows))
        yield columns
        items, left = self.store.awake.items, columns["count"] > 0
        self._tally["collected"] += (items["count"][rows] - columns["count"]).sum(dtype=np.int64)
        for name in ("vx", "vy", "vz", "count"):
            items[name][rows[left]] = columns[name][left]
        unpulled = items["flags"][rows] & ~np.uint8(MAGNETISED)
        items["flags"][rows] = unpulled | columns["magnetised"] * np.uint8(MAGNETISED)
        if not left.all():
            self.store.remove(rows[~left], PICKED_UP)

    def demagnetise(self) -> None:
        self.store.awake.items["flags"][: self.awake] &= ~np.uint8(MAGNETISED)

    def summary(self, digest: bool = True) -> dict[str, Any]:
        ledger = {column: self.ledger.total(column) for column in COLUMNS} | {
            "held": self._held().total(),
            "stored": self.containers.item_total() + self.counters.total(),
        }
        counters, reached_edge = self.counters.read(), int(self._tally["reached_edge"])
        return {
            "tick": self.now,
            **({"digest": self.digest()} if digest else {}),
            "entities": self.entities,
            "items": self.store.item_total(),
            "merges": self.merges,
            "ledger": ledger,
            **({"counters": counters} if counters else {}),
            **({"reached_edge": reached_edge} if reached_edge else {}),
        }

    def accounts(self) -> dict[str, dict[str, int]]:
        """The ledger for each item id. Every column is counted by itself."""
        store, totals = self.store, self.kinds.totals_by_item
        columns = {column: self.ledger.by_item(column) for column in COLUMNS} | {
            "items": Counter(totals(store.column("kind"), store.column("count"))),
            "held": self._held(),
            "stored": Counter(totals(*self.containers.filled_slots())) + self.counters.by_item(),
        }
        items = sorted(set[str]().union(*columns.values()))
        return {item: {name: column[item] for name, column in columns.items()} for item in items}

    def merge_distances(self) -> dict[str, float]:
        """How many blocks merges have carried items: the mean for a moved item, and the most."""
        mean = self._tally["moved_blocks"] / max(self._tally["items_moved"], 1)
        return {"mean": float(mean), "max": float(self._tally["moved_blocks_max"])}

    def capture(self) -> snapshots.Capture:
        return snapshots.Capture(self)

    def snapshot(self) -> snapshots.Snapshot:
        return self.capture().snapshot()

    def digest(self) -> str:
        return snapshots.digest(self.snapshot())

    def profile(self) -> dict[str, Any]:
        return {
            "phases_ms": self._stopwatch.means_ms(self.now),
            "awake": self.awake,
            "asleep": self.entities - self.awake,
            "chunks": busiest_chunks(self.store),
        }

    def forget_unused_kinds(self) -> None:
        """Keeps memory flat under ever new components, at a constant cost for each new one."""
        known = len(self.kinds) + len(self.tag_sets)
        if known > 2 * self._kinds_kept + SPARE_KINDS and known > self.entities // 16:
            self.ledger.fold()
            in_slots = self.containers.filled_slots()[0]
            self.kinds.release(self.kinds.unused([self.store.column("kind"), in_slots]))
            self.tag_sets.release(self.tag_sets.unused([self.store.column("tags")]))
            self._kinds_kept = len(self.kinds) + len(self.tag_sets)

    def _held(self) -> Counter[str]:
        return Counter(self.players.held()) + Counter(self.eyes.held())


def _floor_state(floor: str) -> int:
    state = parse_state(floor)
    if traits()["slots"][state] or block_of(state).name == EDGE_BLOCK:
        raise InputError(f"an endless floor cannot be made of {block_of(state).name}")
    return state
