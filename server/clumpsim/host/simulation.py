"""A run in real time. Only the engine thread calls the methods that touch the world."""

import gc
import logging
import traceback
from time import perf_counter

from clumpsim.commands import Command, Pace, Reply
from clumpsim.core.errors import InputError
from clumpsim.core.text import counted
from clumpsim.engine.items.records import ITEM_SIZE
from clumpsim.engine.world import World
from clumpsim.host.pacing import Pacer
from clumpsim.host.workbench import QUERIES, Workbench
from clumpsim.idle_rules import idle_rules
from clumpsim.recording import opening
from clumpsim.recording.recorder import Receipt, Recorder
from clumpsim.scenario import Run, Scenario, describe_failure
from clumpsim.scenario.run import Failure
from clumpsim.servers import merge_policy
from clumpsim.servers.policy import MergePolicy
from clumpsim_client.wire import CommandReply, Message

TIME_SLICE_SECONDS = 0.02  # how long a sprint keeps the engine thread from commands and viewers
_OVERRUN_LOG_SECONDS = 10

log = logging.getLogger(__name__)


def _merge_reach(policy: MergePolicy) -> list[float]:
    """How far apart two items' boxes may be. A plugin measures between their positions."""
    if policy.stacker and policy.stacker.cap:
        return [max(policy.stacker.radius - ITEM_SIZE, 0.0)] * 2
    return [policy.radius, policy.height]


def describe_fault(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    return "a fault in clumpsim (the server's log has the details)"


class Simulation:
    def __init__(self, start: Scenario | Run, recorder: Recorder | None = None) -> None:
        self.pacer = Pacer()
        self.recorder = recorder
        self.workbench = Workbench()
        self.revision = 0
        self.fault: Exception | None = None  # it left the world half changed, so the run is over
        self.abandoned = False  # a stop could not wait for the engine thread, which is still busy
        self._counted_until: int | None = None  # while ticks are under way
        if isinstance(start, Run):
            self._adopt(start)
        else:
            self.run = Run(start, self._apply_pace, on_failure=_log_failure, on_message=_log_text)
        self._overruns_logged = 0
        self._overruns_logged_at = -float("inf")

    @property
    def world(self) -> World:
        return self.run.world

    @property
    def reply_awaits_ticks(self) -> bool:
        """Whether a command waits for ticks before it answers."""
        return self.pacer.step > 0

    def wait(self) -> float | None:
        """The seconds until the next tick is due, or None while the world is frozen."""
        return self.pacer.wait(perf_counter())

    def run_due_ticks(self) -> None:
        """Runs the ticks that are due, but returns soon. Any error becomes the `fault`."""
        if self.fault:
            raise self.fault
        try:
            self._advance()
        except Exception as error:
            self.fault = error
            raise

    def _advance(self) -> None:
        pacer = self.pacer
        started = now = perf_counter()
        while pacer.wait(now) == 0 and now - started < TIME_SLICE_SECONDS:
            ticks = self._limit_ticks(pacer.step or pacer.sprint or 1)
            if not ticks:
                break
            first = self._counted_until = self.world.now
            pacer.begin_tick(now)
            self.workbench.advance(self.run, ticks, TIME_SLICE_SECONDS - (now - started))
            self._count_off_ticks()
            self._counted_until = None
            tick_started, now = now, perf_counter()
            pacer.end_tick(tick_started, now, self.world.now - first)
            self.revision += 1
        if self.recorder:
            self.recorder.progress(now - started)
        self._report_overruns()

    def execute(self, command: Command) -> tuple[CommandReply, Receipt | None]:
        """The reply, which must wait for the receipt if there is one."""
        if self.fault:
            return self.refusal("the server is stopping"), None
        try:
            if command.category == "world":
                return self._change_world(command)
            if command.pace is None:
                answer = self._ask(command)
                return CommandReply(
                    True, self.world.now, answer.message, answer.data, self.revision
                ), None
            message = self._apply_pace(command.pace)
        except InputError as error:
            return self.refusal(str(error)), None
        self.revision += 1
        receipt = None
        if command.pace.action == "freeze" and self.recorder:
            receipt = self.recorder.record()  # so that a copy made now ends at this very tick
        return CommandReply(
            True, self.world.now, message, self.pacer.state(), self.revision
        ), receipt

    def describe_pace(self) -> CommandReply:
        """The reply to `tick query`. Any thread may ask."""
        message = self.pacer.apply("query", None)
        return CommandReply(True, self.world.now, message, self.pacer.state(), self.revision)

    def refusal(self, message: str) -> CommandReply:
        return CommandReply(False, self.world.now, message, {}, self.revision)

    def finish(self, command: Command, since: CommandReply) -> tuple[CommandReply, Receipt | None]:
        """The reply to a step, once its ticks have run."""
        if self.fault:
            raise self.fault
        now = self.world.now
        message = f"Stepped from tick {since.tick:,} to tick {now:,}"
        reply = CommandReply(True, now, message, self.pacer.state(), self.revision)
        return reply, self.recorder.record() if self.recorder else None

    def status(self) -> Message:
        world, policy = self.world, merge_policy(self.world.rules)
        return {
            "counters": {},
            "minecarts": 0,
            **world.summary(digest=False),
            "revision": self.revision,
            "awake": world.awake,
            "rules": dict(world.rules),
            "idle_rules": idle_rules(world.rules),
            "merge_reach": _merge_reach(policy),
            "pace": self.pacer.state(),
            **self.workbench.status(self.run, is_frozen=self.wait() is None),
            **world.view(),
        }

    def close(self) -> None:
        if self.recorder:
            self.recorder.close(snapshot=not (self.fault or self.abandoned))

    def _adopt(self, run: Run) -> None:
        run.on_pace, run.on_failure, run.on_message = self._apply_pace, _log_failure, _log_text
        self.run = run

    def _ask(self, query: Command) -> Reply:
        if query.name in QUERIES:
            return self.workbench.answer(self.run, query.name)
        return self.run.execute(query)

    def _change_world(self, command: Command) -> tuple[CommandReply, Receipt | None]:
        self._check_can_change()
        started = perf_counter()
        try:
            answer = self.run.execute(command)
            receipt = self.recorder.record(command.text) if self.recorder else None
        except InputError:
            raise
        except Exception as error:
            return self._recover(error), None
        self.revision += 1
        if self.recorder:
            self.recorder.progress(perf_counter() - started)
        return CommandReply(
            True, self.world.now, answer.message, answer.data, self.revision
        ), receipt

    def _recover(self, error: Exception) -> CommandReply:
        """A command broke off halfway. Goes back to the world in the run's file, or else stops."""
        traceback.clear_frames(error.__traceback__)  # frees the command's working memory
        cause = describe_fault(error)
        self.revision += 1
        if self.recorder:
            try:
                self._adopt(opening.roll_back(self.recorder, lambda text: log.warning("%s", text)))
            except Exception as second:
                log.error("Cannot restore the world from %s: %r", self.recorder.path, second)
            else:
                log.error("A command failed halfway, and was undone", exc_info=error)
                gc.collect()  # the error's frames still refer to the old world
                return self.refusal(f"{cause}; the world was restored from the run's file")
        self.fault = error
        message = f"{cause}; the command may have run in part, so the server stops"
        return CommandReply(False, self.world.now, message, {"applied": True}, self.revision)

    def _limit_ticks(self, ticks: int) -> int:
        return ticks

    def _check_can_change(self) -> None:
        if self.recorder and (cause := self.recorder.failure):
            raise InputError(
                f"the run cannot be recorded ({cause}), so commands that change the world are "
                "refused until its file can be written again"
            )

    def _apply_pace(self, pace: Pace) -> str:
        if pace.action == "seek":
            raise InputError("tick seek is for playing a run back: clumpsim serve FILE.clump")
        self._count_off_ticks()  # a scenario's step changes the pace in the middle of a sprint
        return self.pacer.apply(pace.action, pace.amount)

    def _count_off_ticks(self) -> None:
        if self._counted_until is not None:
            self.pacer.count_off(self.world.now - self._counted_until)
            self._counted_until = self.world.now

    def _report_overruns(self) -> None:
        overruns = self.pacer.overruns - self._overruns_logged
        if overruns and perf_counter() - self._overruns_logged_at > _OVERRUN_LOG_SECONDS:
            self._overruns_logged, self._overruns_logged_at = self.pacer.overruns, perf_counter()
            budget, mean = 1000 / self.pacer.rate, self.pacer.state()["ms"]
            text = "Overrun at tick %d: %s took over %g ms; the mean is now %g ms"
            log.warning(text, self.world.now, counted(overruns, "tick"), budget, mean)


def _log_failure(failure: Failure) -> None:
    log.warning("Failed at %s", describe_failure(failure))


def _log_text(text: str) -> None:
    log.info("%s", text)
