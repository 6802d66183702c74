"""A run in real time. Only the engine thread calls its methods."""

import logging
from time import perf_counter
from typing import TYPE_CHECKING

from clumpsim.commands import Command, Pace
from clumpsim.commands.model import counted
from clumpsim.errors import InputError
from clumpsim.net.pace import Pacer
from clumpsim.scenario import Run, Scenario, describe_failure
from clumpsim_client.client import Reply
from clumpsim_client.text import plain
from clumpsim_client.wire import Message

if TYPE_CHECKING:
    from clumpsim.engine.world import World

TURN_SECONDS = 0.02  # how long a sprint keeps the engine thread from commands and viewers
_COMPLAINT_SECONDS = 10

log = logging.getLogger(__name__)


class Simulation:
    def __init__(self, scenario: Scenario) -> None:
        self.pacer = Pacer()
        self.revision = 0
        self.run = Run(
            scenario,
            self._obey_scenario,
            on_failure=lambda failure: log.warning(
                "Failed at %s", plain(describe_failure(failure))
            ),
            on_message=lambda text: log.info("%s", plain(text)),
        )
        self._overruns_logged = 0
        self._complained = -float("inf")

    @property
    def world(self) -> "World":
        return self.run.world

    def turn(self) -> None:
        """Runs the ticks that are due, but returns soon."""
        started = now = perf_counter()
        while self.pacer.wait(now) == 0 and now - started < TURN_SECONDS:
            self.pacer.begin_tick(now)
            self.run.advance()
            tick_started, now = now, perf_counter()
            self.pacer.end_tick(tick_started, now)
            self.revision += 1
        self._report_overruns()

    def execute(self, command: Command) -> Reply:
        try:
            if command.pace is None:
                answer = self.run.execute(command)
                message, data = answer.message, answer.data
            else:
                message = self.pacer.obey(command.pace.action, command.pace.amount)
                data = self.pacer.state()
        except InputError as error:
            return self.refusal(str(error))
        if command.category != "query":
            self.revision += 1
        return Reply(True, self.world.now, message, data, self.revision)

    def refusal(self, message: str) -> Reply:
        return Reply(False, self.world.now, message, {}, self.revision)

    def stepped(self, since: Reply) -> Reply:
        """The reply to `tick step`, once it is over."""
        now = self.world.now
        message = f"Stepped from tick {since.tick:,} to tick {now:,}"
        return Reply(True, now, message, self.pacer.state(), self.revision)

    def status(self) -> Message:
        world = self.world
        return {
            "counters": {},
            **world.summary(digest=False),
            "revision": self.revision,
            "awake": world.awake,
            "rules": dict(world.rules),
            "pace": self.pacer.state(),
            "players": world.players.view(),
            "eyes": world.eyes.view(),
        }

    def _obey_scenario(self, pace: Pace) -> None:
        self.pacer.obey(pace.action, pace.amount)

    def _report_overruns(self) -> None:
        overruns = self.pacer.overruns - self._overruns_logged
        if overruns and perf_counter() - self._complained > _COMPLAINT_SECONDS:
            self._overruns_logged, self._complained = self.pacer.overruns, perf_counter()
            budget, mean = 1000 / self.pacer.rate, self.pacer.state()["ms"]
            text = "Overrun at tick %d: %s took over %g ms; the mean is now %g ms"
            log.warning(text, self.world.now, counted(overruns, "tick"), budget, mean)
