"""A scenario under way: its world, the steps still due, and what has failed."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from math import floor, inf
from time import perf_counter
from typing import Any

from clumpsim.commands import Command, Pace, Reply, parse
from clumpsim.commands.counter_sites import counter_cells
from clumpsim.commands.reports import describe_gap
from clumpsim.core.errors import InputError
from clumpsim.core.schema import keys, list_of, map_of
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.stored_types import FINITE, TICK, TOTAL
from clumpsim.engine.world import World
from clumpsim.gamedata.traits import COLOURS
from clumpsim.rules import spell
from clumpsim.scenario.counters import attach_counters
from clumpsim.scenario.edits import SET_UP_COMMANDS, Edits, role_of
from clumpsim.scenario.expectations import Expectation, find_unmet
from clumpsim.scenario.functions import describe_input
from clumpsim.scenario.gaps import gaps_near_counters
from clumpsim.scenario.model import Past, Scenario
from clumpsim.scenario.placing import place as place_import
from clumpsim.scenario.warnings import warnings_about

STEP_FAILURES_MAX = 100
GAPS_NOTED_MAX = 3  # of one kind; the summary has them all

# A scenario's other steps are a part of what is measured, such as a harvest.
_CHANGING_STEPS = frozenset((*SET_UP_COMMANDS, "gamerule"))

Failure = dict[str, Any]

_FAILURE = keys(
    {"tick": TICK, "line": TOTAL | None, "message": str},
    # A failed step has the first of these, and a failed expectation the others.
    {"command": str, "figure": str, "wanted": map_of(FINITE) | FINITE | str, "found": FINITE | str},
)
RUN_STATE = keys(
    {
        "commands": TOTAL,
        "failures": list_of(_FAILURE),
        "steps_failed": TOTAL,
        "expectations_met": TOTAL,
        "notes": list_of(str),
    }
)


def describe_failure(failure: Mapping[str, Any]) -> str:
    command = f"\n  {failure['command'][:200]}" if "command" in failure else ""
    line = "" if failure["line"] is None else f", line {failure['line']}"
    return f"tick {failure['tick']}{line}: {failure['message']}{command}"


class Run:
    """Builds the world and runs what is due at tick 0.

    `on_pace` carries out the scenario's `tick` commands; without it they are skipped.
    `on_failure` hears of each entry of `failures`, and `on_message` of each note and of the
    answer to each query among the steps. With `restored`, a world and the `state()` of its run, it
    goes on from there instead. `on_tick` sees the world at its start, and then after each tick,
    before the commands that follow it.
    """

    def __init__(
        self,
        scenario: Scenario,
        on_pace: Callable[[Pace], object] | None = None,
        *,
        on_failure: Callable[[Failure], object] = lambda failure: None,
        on_message: Callable[[str], object] = lambda text: None,
        on_tick: Callable[[World], object] | None = None,
        threads: int | None = None,
        restored: tuple[World, Mapping[str, Any]] | None = None,
    ) -> None:
        self.scenario = scenario
        self.world = restored[0] if restored else _build_world(scenario, threads)
        self.commands_done = 0  # world commands from outside the scenario, recorded or live
        self.changes = 0  # rises with each command after which rates may differ
        self.digests_met = 0
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        self.steps_failed = 0
        self.expectations_met = 0
        self.tick_seconds = 0.0  # spent in the world's ticks, without the steps
        self.on_pace, self.on_failure, self.on_message = on_pace, on_failure, on_message
        self._noted: set[str] = set()
        self._paced = False
        self._edits = Edits()  # without those of `_recorded`
        self._on_tick, self._gaps_seen = on_tick, 0
        done = self.world.now if restored else -1
        dues = ((step.next_after(done), index) for index, step in enumerate(scenario.steps))
        self._steps_due = sorted((due, index) for due, index in dues if due is not None)
        self._expected: dict[int, list[Expectation]] = defaultdict(list)
        for expectation in scenario.expectations:
            at = scenario.ticks if expectation.at is None else expectation.at
            self._expected[at].append(expectation)
        self._checks_due = sorted((at for at in self._expected if at > done), reverse=True)
        past = scenario.past or Past()
        self._recorded, self._digests_due = past.commands, sorted(past.digests, reverse=True)
        self._recorded_pins, self._other_mechanics = past.pinned, past.other_mechanics
        if restored:
            state = restored[1]
            self.commands_done, self.failures = state["commands"], state["failures"]
            self.steps_failed = state["steps_failed"]
            self.expectations_met = state["expectations_met"]
        noted = restored[1]["notes"] if restored else ()
        of_source = (*scenario.omissions.notes, *scenario.server_notes)
        for note in (*noted, *of_source, *past.notes, *describe_input(scenario)):
            self.note(note)
        if on_tick and scenario.imported:
            on_tick(self.world)
        if scenario.counters and not restored:
            self._run_steps(0)
            for note in attach_counters(scenario, self.world):
                self.note(note)
        if scenario.feeds and not restored:
            self._run_steps(0)
            _add_feeds(scenario, self.world)
        for colour, reason in self.incomplete.items():
            self.note(f"the {colour} counter is incomplete: {reason}")
        self._run_due(self.world.now)
        if on_tick and not scenario.imported:  # the steps of tick 0 have built its start
            on_tick(self.world)
        for note in () if restored else warnings_about(scenario, self.world):
            self.note(note)

    def advance(self, ticks: int = 1, seconds: float = inf) -> None:
        """Ticks on, running the steps and checking the expectations that fall due.

        It returns early after a step has called `on_pace`, so that the new pace holds from there,
        and after about so many `seconds` of real time.
        """
        now = self.world.now
        end, deadline = now + ticks, perf_counter() + seconds
        self._paced = False
        while now < end and not self._paced:
            stop = self._next_due(now + 1 if self._on_tick else end)
            if stop > now:
                started = perf_counter()
                self.world.tick(stop - now, seconds=max(deadline - started, 0.0))
                now, finished = self.world.now, perf_counter()
                self.tick_seconds += finished - started
                if finished > deadline:
                    end = now
                if self._on_tick:
                    self._on_tick(self.world)
            self._run_due(now)

    def execute(self, command: Command) -> Reply:
        """Runs a command that is not one of the scenario's steps."""
        reply = command.execute(self.world)
        if command.category == "world":
            self.commands_done += 1
            self._edits.add(self.world.now, command.text)
            self._note_change(command.text)
        self._note_gaps()
        if command.name != "status":
            return reply
        message = reply.message
        for colour, reason in self.incomplete.items():
            message += f"\nthe {colour} counter is incomplete: {reason}"
        if self.failures:
            message += f"\n{counted(len(self.failures), 'failure')}, the first at "
            message += describe_failure(self.failures[0])
        return Reply(message, self._completed(reply.data))

    def state(self) -> dict[str, Any]:
        """What a restored run needs beside its world. Its schema is RUN_STATE."""
        return {
            "commands": self.commands_done,
            "failures": list(self.failures),
            "steps_failed": self.steps_failed,
            "expectations_met": self.expectations_met,
            "notes": list(self.notes),
        }

    def forget_past(self) -> None:
        """Frees the commands of a recorded run that has reached its end and goes on live."""
        self._edits = self.edits()
        self.scenario, self._recorded = replace(self.scenario, past=None), ()

    def edits(self) -> Edits:
        """What commands from outside the scenario have done so far, recorded or live."""
        return Edits(self._recorded[: self.commands_done]) if self._recorded else self._edits

    def summary(self) -> dict[str, Any]:
        notes = {"notes": list(self.notes)} if self.notes else {}
        return self._completed(self.world.summary()) | notes

    @property
    def incomplete(self) -> dict[str, str]:
        """For each counter whose rate may differ in the game, by colour, the reason."""
        reasons = self.scenario.omissions.incomplete
        found = gaps_near_counters(self.world)
        found |= {colour: reason for colour, reason in reasons.items() if colour in COLOURS}
        for cell, colour in self.world.counters.attached.items():
            if reason := reasons.get(spell_place(cell)):
                found[colour] = reason
        return found

    @property
    def total_incomplete(self) -> str | None:
        """Why the total that is delivered may differ in the game."""
        gaps = (describe_gap(*key) for key in self.world.level.gaps.found)
        return self.scenario.omissions.collection or next(gaps, None)

    def unchecked(self) -> list[dict[str, Any]]:
        """The expectations whose tick has not come."""
        return [
            {"tick": tick, "line": expectation.line, "figure": expectation.figure}
            for tick in reversed(self._checks_due)
            for expectation in self._expected[tick]
        ]

    def _completed(self, summary: Mapping[str, Any]) -> dict[str, Any]:
        """A counter that was asked for, or is in a save or a build, is shown even at 0."""
        asked_for = (*self._wool_shown, *self.world.counters.attached.values())
        counters = {
            colour: {"items": 0, "per_hour": 0.0, "by_item": {}} for colour in asked_for
        } | summary.get("counters", {})
        for colour, reason in self.incomplete.items():
            if colour in counters:
                counters[colour]["incomplete"] = reason
        shown = {"counters": dict(sorted(counters.items()))} if counters else {}
        return {**summary, **shown, "failures": list(self.failures)}

    @cached_property
    def _wool_shown(self) -> list[str]:
        if not (self.scenario.imported or self.scenario.counters):
            return []
        attached = self.world.counters.attached.keys()
        return [name for name, cells in counter_cells(self.world).items() if cells - attached]

    def _note_change(self, text: str) -> None:
        self.changes += role_of(text) not in ("player", "reset")

    def _next_due(self, end: int) -> int:
        if self._steps_due:
            end = min(end, self._steps_due[0][0])
        if self._checks_due:
            end = min(end, self._checks_due[-1])
        if self._digests_due:
            end = min(end, self._digests_due[-1][0])
        if self.commands_done < len(self._recorded):
            end = min(end, self._recorded[self.commands_done][0])
        return end

    def _run_steps(self, now: int) -> None:
        due = self._steps_due
        while due and due[0][0] <= now:
            _, index = heapq.heappop(due)
            step = self.scenario.steps[index]
            if (again := step.next_after(now)) is not None:
                heapq.heappush(due, (again, index))
            for line, command in step.commands:
                try:
                    self._run_command(line, command)
                except InputError as error:
                    self._fail_step(line or None, command.text, str(error))

    def _run_due(self, now: int) -> None:
        self._note_gaps()
        self._run_steps(now)
        while self._checks_due and self._checks_due[-1] <= now:
            self._check(self._expected[self._checks_due.pop()])
        recorded = self._recorded
        while self.commands_done < len(recorded) and recorded[self.commands_done][0] <= now:
            self._check_digests((now, self.commands_done))
            self._run_recorded(recorded[self.commands_done][1])
        self._check_digests((now, len(recorded)))
        self._note_gaps()

    def _note_gaps(self) -> None:
        found = self.world.level.gaps.found
        if len(found) == self._gaps_seen:
            return
        times: Counter[str] = Counter()
        for text, cell in found:
            times[text] += 1
            if times[text] <= GAPS_NOTED_MAX:
                self.note(f"not simulated: {describe_gap(text, cell)}")
        self._gaps_seen = len(found)

    def _run_recorded(self, text: str) -> None:
        self.commands_done += 1
        try:
            command = parse(text)
            if command.sets_rule in self._recorded_pins:
                pin = self._describe_pin(command.sets_rule)
                self.note(f"skipped the recorded gamerule commands, as {pin}")
            elif command.category == "world":
                command.execute(self.world)
                self._note_change(text)
        except InputError as error:
            self._fail_step(None, text, f"recorded command {self.commands_done:,}: {error}")

    def _check_digests(self, place: tuple[int, int]) -> None:
        while self._digests_due and self._digests_due[-1][:2] <= place:
            wanted, found = self._digests_due.pop()[2], self.world.digest()
            if found == wanted:
                self.digests_met += 1
                continue
            self._digests_due.clear()  # all later ones follow from this one
            if self._other_mechanics:
                self.note(
                    f"{self._other_mechanics}, so its digests are not comparable from tick "
                    f"{self.world.now:,} on"
                )
                return
            message = (
                f"the first digest that differs, after {counted(self.commands_done, 'command')}: "
                f"recorded {wanted}, found {found}"
            )
            self._fail(None, message, figure="digest", wanted=wanted, found=found)

    def _run_command(self, line: int, command: Command) -> None:
        place = f"line {line}" if line else "--run"
        if command.pace is not None:
            if self.on_pace is None:
                self.note(f"{place}: skipped {command.text}, which only paces a server")
            else:
                self._paced = True
                self.on_pace(command.pace)
        elif command.sets_rule in self.scenario.pinned:
            self.note(f"{place}: skipped, as {self._describe_pin(command.sets_rule)}")
        elif command.category == "query":
            answer = self.execute(command).message
            self.on_message(f"tick {self.world.now}, {place}: {command.text}\n{answer}")
        else:
            command.execute(self.world)
            self.changes += command.name in _CHANGING_STEPS and role_of(command.text) != "reset"

    def _check(self, expectations: list[Expectation]) -> None:
        unmet = find_unmet(expectations, self.world)
        self.expectations_met += len(expectations) - len(unmet)
        for failure in unmet:
            self._fail(**failure)

    def _fail_step(self, line: int | None, command: str, cause: str) -> None:
        self.steps_failed += 1
        if self.steps_failed <= STEP_FAILURES_MAX:
            self._fail(line, cause, command=command)
        else:
            self.note(f"only the first {STEP_FAILURES_MAX} failed commands are listed")

    def _fail(self, line: int | None, message: str, **details: object) -> None:
        self.failures.append({"tick": self.world.now, "line": line, "message": message, **details})
        self.on_failure(self.failures[-1])

    def note(self, note: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self.notes.append(note)
            self.on_message(f"note: {note}")

    def _describe_pin(self, rule: str) -> str:
        return f"--rule pins {rule} to {spell(self.scenario.rules[rule])}"


def _add_feeds(scenario: Scenario, world: World) -> None:
    for feed in scenario.feeds:
        try:
            world.feeds.add(feed.supply, feed.per_hour, feed.cell)
        except InputError as error:
            place = f"{scenario.name}:{feed.line}" if feed.line else "--feed"
            raise InputError(f"{place}: {error}") from None


def _build_world(scenario: Scenario, threads: int | None) -> World:
    place = f"{scenario.name}: [world]"
    try:
        options = {"offset": scenario.offset, **scenario.world}
        world = World(scenario.seed, rules=scenario.start_rules, threads=threads, **options)
        if scenario.imported:
            place_import(scenario.imported, world)
        for drop in scenario.drops:
            place = f"{scenario.name}:{drop.line}" if drop.line else "--drop"
            if world.blocks.enclosed:
                world.blocks.check_inside(*map(floor, (*drop.low[::2], *drop.high[::2])))
            world.sources.add(drop.kind, drop.per_hour, *scenario.drop_box(drop), count=drop.count)
        for gauge in scenario.gauges:
            place = f"{scenario.name}:{gauge.line}" if gauge.line else "--gauge"
            world.gauges.add(gauge.low, gauge.high)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return world
