"""A scenario under way: its world, the steps still due, and what has failed."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping
from math import floor
from time import perf_counter
from typing import TYPE_CHECKING, Any

from clumpsim.commands import Command, Pace, Reply
from clumpsim.commands.model import counted
from clumpsim.errors import InputError
from clumpsim.rules import spell
from clumpsim.scenario.model import Expectation, Scenario

if TYPE_CHECKING:
    from clumpsim.engine.world import World

STEP_FAILURES_MAX = 100

Failure = dict[str, Any]


def describe_failure(failure: Mapping[str, Any]) -> str:
    command = f"\n  {failure['command'][:200]}" if "command" in failure else ""
    return f"tick {failure['tick']}, line {failure['line']}: {failure['message']}{command}"


class Run:
    """Builds the world and runs what is due at tick 0.

    `on_pace` carries out the scenario's `tick` commands; without it they are skipped.
    `on_failure` hears of each entry of `failures`, and `on_message` of each note and of the
    answer to each query among the steps.
    """

    def __init__(
        self,
        scenario: Scenario,
        on_pace: Callable[[Pace], object] | None = None,
        *,
        on_failure: Callable[[Failure], object] = lambda failure: None,
        on_message: Callable[[str], object] = lambda text: None,
        threads: int | None = None,
    ) -> None:
        self.scenario = scenario
        self.world = _build_world(scenario, threads)
        self.failures: list[Failure] = []
        self.notes: list[str] = []
        self.steps_failed = 0
        self.expectations_met = 0
        self.tick_seconds = 0.0  # spent in the world's ticks, without the steps
        self._on_pace, self._on_failure, self._on_message = on_pace, on_failure, on_message
        self._noted: set[str] = set()
        self._paced = False
        self._steps_due = sorted((step.at, index) for index, step in enumerate(scenario.steps))
        self._expected: dict[int, list[Expectation]] = defaultdict(list)
        for expectation in scenario.expectations:
            at = scenario.ticks if expectation.at is None else expectation.at
            self._expected[at].append(expectation)
        self._checks_due = sorted(self._expected, reverse=True)
        for note in scenario.omissions.notes:
            self._note(note)
        self._run_due(self.world.now)

    def advance(self, ticks: int = 1) -> None:
        """Ticks on, running the steps and checking the expectations that fall due.

        It returns early after a step has called `on_pace`, so that the new pace holds from there.
        """
        now = self.world.now
        end = now + ticks
        self._paced = False
        while now < end and not self._paced:
            stop = min(end, self._steps_due[0][0]) if self._steps_due else end
            if self._checks_due and self._checks_due[-1] < stop:
                stop = self._checks_due[-1]
            if stop > now:
                started = perf_counter()
                self.world.tick(stop - now)
                self.tick_seconds += perf_counter() - started
                now = stop
            self._run_due(now)

    def execute(self, command: Command) -> Reply:
        """Runs a command that is not one of the scenario's steps."""
        if command.sets_rule in self.scenario.pinned:
            raise InputError(self._describe_pin(command.sets_rule))
        reply = command.execute(self.world)
        if command.name != "status":
            return reply
        message = reply.message
        for colour, reason in self.scenario.omissions.incomplete.items():
            message += f"\nthe {colour} counter is incomplete: {reason}"
        if self.failures:
            message += f"\n{counted(len(self.failures), 'failure')}, the first at "
            message += describe_failure(self.failures[0])
        return Reply(message, self._completed(reply.data))

    def summary(self) -> dict[str, Any]:
        return self._completed(self.world.summary())

    def unchecked(self) -> list[dict[str, Any]]:
        """The expectations whose tick has not come."""
        return [
            {"tick": tick, "line": expectation.line, "figure": expectation.figure}
            for tick in reversed(self._checks_due)
            for expectation in self._expected[tick]
        ]

    def _completed(self, summary: Mapping[str, Any]) -> dict[str, Any]:
        for colour, reason in self.scenario.omissions.incomplete.items():
            if colour in summary.get("counters", ()):
                summary["counters"][colour]["incomplete"] = reason
        return {**summary, "failures": list(self.failures)}

    def _run_due(self, now: int) -> None:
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
                    self._fail_step(line, command, str(error))
        while self._checks_due and self._checks_due[-1] <= now:
            self._check(self._expected[self._checks_due.pop()])

    def _run_command(self, line: int, command: Command) -> None:
        if command.pace is not None:
            if self._on_pace is None:
                self._note(f"line {line}: skipped {command.text}, which only paces a server")
            else:
                self._paced = True
                self._on_pace(command.pace)
        elif command.sets_rule in self.scenario.pinned:
            self._note(f"line {line}: skipped, as {self._describe_pin(command.sets_rule)}")
        elif command.category == "query":
            answer = self.execute(command).message
            self._on_message(f"tick {self.world.now}, line {line}: {command.text}\n{answer}")
        else:
            command.execute(self.world)

    def _check(self, expectations: list[Expectation]) -> None:
        digest = any(expectation.figure == "digest" for expectation in expectations)
        summary = self.world.summary(digest=digest)
        for expectation in expectations:
            found = expectation.find(summary)
            if expectation.accepts(found):
                self.expectations_met += 1
                continue
            figure, wanted = expectation.figure, expectation.wanted
            message = f"{figure}: wanted {expectation.describe_wanted()}, found {found}"
            self._fail(expectation.line, message, figure=figure, wanted=wanted, found=found)

    def _fail_step(self, line: int, command: Command, cause: str) -> None:
        self.steps_failed += 1
        if self.steps_failed <= STEP_FAILURES_MAX:
            self._fail(line, cause, command=command.text)
        else:
            self._note(f"only the first {STEP_FAILURES_MAX} failed commands are listed")

    def _fail(self, line: int, message: str, **details: object) -> None:
        self.failures.append({"tick": self.world.now, "line": line, "message": message, **details})
        self._on_failure(self.failures[-1])

    def _note(self, note: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self.notes.append(note)
            self._on_message(f"note: {note}")

    def _describe_pin(self, rule: str) -> str:
        return f"--rule pins {rule} to {spell(self.scenario.rules[rule])}"


def _build_world(scenario: Scenario, threads: int | None) -> "World":
    from clumpsim.engine.world import World

    place = f"{scenario.name}: [world]"
    try:
        world = World(scenario.seed, rules=scenario.rules, threads=threads, **scenario.world)
        if scenario.site:
            from clumpsim.saves.placing import place_site

            place_site(world, scenario.site)
        for drop in scenario.drops:
            place = f"{scenario.name}:{drop.line}" if drop.line else "--drop"
            if world.blocks.enclosed:
                world.blocks.check_inside(*map(floor, (*drop.low[::2], *drop.high[::2])))
            world.sources.add(drop.kind, drop.per_hour, *scenario.drop_box(drop), count=drop.count)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return world
