"""A recorded run in real time: read-only, and able to seek."""

import logging
from time import perf_counter

from clumpsim.commands import Command, Pace
from clumpsim.core.errors import InputError
from clumpsim.host.marks import timeline_marks
from clumpsim.host.simulation import TIME_SLICE_SECONDS, Simulation
from clumpsim.recording.recorder import Receipt
from clumpsim.recording.recording import Recording
from clumpsim.scenario import Run, Scenario
from clumpsim_client.wire import CommandReply, Message

log = logging.getLogger(__name__)


class Playback(Simulation):
    """A what-if has no `recording`, and so no snapshots: seeking backwards replays from tick 0."""

    def __init__(self, scenario: Scenario, last: int, recording: Recording | None) -> None:
        self._scenario, self._recording, self.last = scenario, recording, last
        self.marks = timeline_marks(scenario.past, last) if scenario.past else []
        self._jumps = 0  # how often a seek has moved the world that viewers see
        self._target: int | None = None
        self._seeker: Run | None = None  # advances to the target; viewers see it only there
        super().__init__(self._run_before(0))
        self.run.on_pace = None  # a playback skips the scenario's tick commands
        self._limit_ticks(0)

    @property
    def reply_awaits_ticks(self) -> bool:
        return self._target is not None or super().reply_awaits_ticks

    def wait(self) -> float | None:
        return super().wait() if self._target is None else 0.0

    def _advance(self) -> None:
        if self._target is None:
            super()._advance()
        else:
            self._advance_seek(self._target)
        self._limit_ticks(0)

    def finish(self, command: Command, since: CommandReply) -> tuple[CommandReply, Receipt | None]:
        if command.pace is None or command.pace.action != "seek":
            return super().finish(command, since)
        now, data = self.world.now, self.pacer.state() | {"playback": self._describe()}
        return CommandReply(
            True, now, f"At tick {now:,} of {self.last:,}", data, self.revision
        ), None

    def execute(self, command: Command) -> tuple[CommandReply, Receipt | None]:
        reply, receipt = super().execute(command)
        if reply.ok and command.name == "status":
            reply.data["playback"] = self._describe()
        return reply, receipt

    def status(self) -> Message:
        return super().status() | {"playback": self._describe()}

    def close(self) -> None:
        if self._recording:
            self._recording.close()

    def _describe(self) -> Message:
        return {
            "first": 0,
            "last": self.last,
            "what_if": self._recording is None,
            "jumps": self._jumps,
        }

    def _limit_ticks(self, ticks: int) -> int:
        """How many of these ticks the recording still has. It freezes at the end."""
        left = self.last - self.world.now
        if not left and self._target is None and self.pacer.wait(0) is not None:
            self.pacer.apply("freeze", None)
            self.revision += 1
        return min(ticks, left)

    def _check_can_change(self) -> None:
        raise InputError(
            "this is a playback, which is read-only; to change the world, serve it with --resume"
        )

    def _apply_pace(self, pace: Pace) -> str:
        if pace.action == "seek":
            return self._seek(int(pace.amount or 0))
        if pace.action == "stop":
            self._target = self._seeker = None
        at_end = self.world.now == self.last and self._target is None
        if at_end and pace.action in ("unfreeze", "sprint"):
            return f"The recording ends here, at tick {self.last:,}; tick seek 0 goes back"
        return super()._apply_pace(pace)

    def _seek(self, target: int) -> str:
        if target > self.last:
            raise InputError(f"this recording has the ticks 0 to {self.last:,}, not {target:,}")
        self.pacer.apply("stop", None)
        self._target = target
        return f"Seeking tick {target:,}"

    def _advance_seek(self, target: int) -> None:
        started = perf_counter()
        seeker = self._seeker = self._nearest_run(target)
        seeker.advance(target - seeker.world.now, TIME_SLICE_SECONDS - (perf_counter() - started))
        left = target - seeker.world.now
        if seeker is self.run or not left:
            self._jumps += 1
            self.revision += 1
        if not left:
            self.run, self._target, self._seeker = seeker, None, None
            self.pacer.restart()

    def _nearest_run(self, target: int) -> Run:
        """The run to advance. A damaged snapshot is tried only once, so a seek makes progress."""
        snapshot = self._recording.snapshot_before(target) if self._recording else 0
        for run in (self._seeker, self.run):
            if run and snapshot <= run.world.now <= target:
                return run
        return self._run_before(target)

    def _run_before(self, tick: int) -> Run:
        if self._recording is None:
            return Run(self._scenario)
        return self._recording.run_before(tick, lambda text: log.warning("%s", text))
