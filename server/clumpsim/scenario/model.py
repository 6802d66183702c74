"""A checked scenario. It is self-contained and can be pickled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from pathlib import Path
from typing import Any, Literal

from clumpsim.commands import Command
from clumpsim.core.geometry import Cell, Vector
from clumpsim.engine.block_entities.supply import Supply
from clumpsim.gamedata.items import Kind
from clumpsim.importers.imported_world import ImportedWorld, ImportReport
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.rules import Rules, Value, read_rule
from clumpsim.scenario.expectations import Expectation

DEFAULT_TICKS = 6000
ITEM_HALF_WIDTH = 0.125

Format = Literal["toml", "mcfunction", "import", "run"]  # import: a save or a build by itself


@dataclass(frozen=True, slots=True)
class Step:
    commands: tuple[tuple[int, Command], ...]  # each with its line; 0: from the option --run
    at: int = 0
    every: int | None = None
    until: int | None = None

    def next_after(self, tick: int) -> int | None:
        """The first tick after this one at which it runs."""
        if tick < self.at:
            return self.at
        if self.every is None:
            return None
        due = tick + self.every - (tick - self.at) % self.every
        return due if self.until is None or due <= self.until else None


@dataclass(frozen=True, slots=True)
class Drop:
    line: int  # 0: from the option --drop
    kind: Kind
    per_hour: float
    low: Vector
    high: Vector
    count: int


@dataclass(frozen=True, slots=True)
class Feed:
    line: int  # 0: from the option --feed
    supply: Supply
    per_hour: float
    cell: Cell


@dataclass(frozen=True, slots=True)
class Gauge:
    line: int  # 0: from the option --gauge
    low: Vector
    high: Vector


@dataclass(frozen=True)
class SourceFile:
    """What a scenario was loaded from, and the options that chose a part of that."""

    path: Path  # of a recorded run's source, only the file's name is known; for the demo too
    imported: Path | None = None  # the save or the build: `path`, or what its `source` names
    area: tuple[float, ...] | None = None
    dimension: str | None = None


@dataclass(frozen=True)
class Past:
    """What a recorded run adds to its scenario."""

    last_tick: int = 0
    commands: tuple[tuple[int, str], ...] = ()  # each with its tick
    digests: tuple[tuple[int, int, str], ...] = ()  # a tick, how many commands had run, the digest
    notes: tuple[str, ...] = ()
    other_mechanics: str | None = None  # in words; a digest that differs is then no failure
    # Rules pinned after the recording. Recorded commands that set them are skipped.
    pinned: frozenset[str] = frozenset()

    def what_if(self, pins: Iterable[str] = ()) -> "Past":
        """The same commands, for a world that differs from the recorded one."""
        note = "the options change the recorded run, so its digests are not checked"
        return replace(self, digests=(), notes=(*self.notes, note), pinned=self.pinned.union(pins))


@dataclass(frozen=True)
class Scenario:
    name: str  # for messages only
    format: Format
    text: str = field(repr=False)
    seed: int = 0
    ticks: int = DEFAULT_TICKS
    world: Mapping[str, Any] = field(default_factory=dict)  # keyword arguments of `World`
    rules: Mapping[str, Value] = field(default_factory=dict)  # named by it or by the options
    pinned: frozenset[str] = frozenset()  # rules that no step may change
    steps: tuple[Step, ...] = ()
    drops: tuple[Drop, ...] = ()
    counters: tuple[Cell, ...] = ()  # attached after the steps of tick 0
    expectations: tuple[Expectation, ...] = ()
    imported: ImportedWorld | None = field(
        default=None, repr=False
    )  # what is loaded of a save or a build
    function: str | None = field(default=None, repr=False)  # the text of a function as `source`
    past: Past | None = field(default=None, repr=False)
    feeds: tuple[Feed, ...] = ()  # added after the steps of tick 0
    gauges: tuple[Gauge, ...] = ()  # added before them
    added_commands: tuple[tuple[int, str], ...] = ()  # of --run, with ticks; they are steps too
    corner: Cell = (0, 64, 0)  # a build's lowest one, in the scenario's own coordinates
    place: Cell | None = None  # where that block is in the game's world, if it is moved
    source_file: SourceFile | None = field(default=None, repr=False, compare=False)

    @property
    def omissions(self) -> ImportReport:
        return self.imported.report if self.imported else ImportReport()

    @property
    def server(self) -> DetectedServer | None:
        """What the files of its save or build show, whichever server it runs as."""
        return self.imported.server if self.imported else None

    @property
    def start_rules(self) -> dict[str, Value]:
        """What its world starts with: the named rules, over those of the server's files."""
        if self.server is None:
            return dict(self.rules)
        commands = (command for step in self.steps for _, command in step.commands)
        return self.server.rules_under(self.rules, (command.sets_rule for command in commands))

    @property
    def server_notes(self) -> tuple[str, ...]:
        return self.server.notes_under(self.rules) if self.server else ()

    @property
    def offset(self) -> Cell:
        """From the scenario's own coordinates to those of the game's world."""
        (x, y, z), (own_x, own_y, own_z) = self.place or self.corner, self.corner
        return x - own_x, y - own_y, z - own_z

    def moved_to(self, place: Cell | None) -> "Scenario":
        """It keeps its own coordinates, so all that names a place in it moves along."""
        if place in (None, self.place or self.corner):
            return self
        past = self.past.what_if() if self.past and self.past.digests else self.past
        return replace(self, place=place, past=past)

    def drop_box(self, drop: Drop) -> tuple[Vector, Vector]:
        """In a save or a build the whole item starts in the box, whose sides are often walls."""
        (west, bottom, north), (east, top, south) = drop.low, drop.high
        reach = ITEM_HALF_WIDTH if self.imported else 0.0
        x, z = min(reach, (east - west) / 2), min(reach, (south - north) / 2)
        return (west + x, bottom, north + z), (east - x, top, south - z)

    def adding(self, drops: Iterable[Drop], counters: Iterable[Cell]) -> "Scenario":
        return replace(self, drops=(*self.drops, *drops), counters=(*self.counters, *counters))

    def feeding(self, feeds: Sequence[Feed]) -> "Scenario":
        past = self.past.what_if() if self.past and feeds and self.past.digests else self.past
        return replace(self, feeds=(*self.feeds, *feeds), past=past)

    def gauging(self, gauges: Iterable[Gauge]) -> "Scenario":
        return replace(self, gauges=(*self.gauges, *gauges))

    def override(
        self,
        *,
        seed: int | None = None,
        ticks: int | None = None,
        rules: Mapping[str, object] | None = None,
    ) -> "Scenario":
        """This scenario under the command line's options. The rules given are pinned."""
        pins = dict(starmap(read_rule, (rules or {}).items()))
        Rules(replace(self, rules={**self.rules, **pins}).start_rules)  # each must suit the server
        changed = bool(pins) or seed not in (None, self.seed)
        return replace(
            self,
            past=self.past.what_if(pins) if self.past and changed else self.past,
            seed=self.seed if seed is None else seed,
            ticks=self.ticks if ticks is None else ticks,
            rules={**self.rules, **pins},
            pinned=self.pinned.union(pins),
        )
