"""A recorded run in real time: read-only, and free to jump."""

import gc
import logging
from time import perf_counter

from clumpsim.commands import Command, Pace
from clumpsim.errors import InputError
from clumpsim.host.simulation import TURN_SECONDS, Simulation
from clumpsim.runs.recorder import Receipt
from clumpsim.runs.recording import Recording
from clumpsim.scenario import Run, Scenario
from clumpsim_client.client import Reply
from clumpsim_client.wire import Message

_LARGE_ENTITIES = 10_000

log = logging.getLogger(__name__)


class Playback(Simulation):
    """Without `recording`, as in a what-if, there are no snapshots: a way back is by the start."""

    def __init__(self, scenario: Scenario, last: int, recording: Recording | None) -> None:
        self._scenario, self._recording, self.last = scenario, recording, last
        self._target: int | None = None
        self._seeker: Run | None = None  # on its way to the target, out of the viewers' sight
        super().__init__(self._run_before(0))
        self.run.on_pace = None  # whoever watches sets the pace
        self._allowed(0)

    @property
    def underway(self) -> bool:
        return self._target is not None or super().underway

    def wait(self) -> float | None:
        return super().wait() if self._target is None else 0.0

    def _advance(self) -> None:
        if self._target is None:
            super()._advance()
        else:
            self._approach(self._target)
        self._allowed(0)

    def finish(self, command: Command, since: Reply) -> tuple[Reply, Receipt | None]:
        if command.pace is None or command.pace.action != "seek":
            return super().finish(command, since)
        now, data = self.world.now, self.pacer.state() | {"playback": self._span()}
        return Reply(True, now, f"At tick {now:,} of {self.last:,}", data, self.revision), None

    def execute(self, command: Command) -> tuple[Reply, Receipt | None]:
        reply, receipt = super().execute(command)
        if reply.ok and command.name == "status":
            reply.data["playback"] = self._span()
        return reply, receipt

    def status(self) -> Message:
        return super().status() | {"playback": self._span()}

    def close(self) -> None:
        if self._recording:
            self._recording.close()

    def _span(self) -> Message:
        return {"first": 0, "last": self.last}

    def _allowed(self, ticks: int) -> int:
        """Freezes at the end."""
        left = self.last - self.world.now
        if not left and self._target is None and self.pacer.wait(0) is not None:
            self.pacer.obey("freeze", None)
            self.revision += 1
        return min(ticks, left)

    def _check_can_change(self) -> None:
        raise InputError(
            "this is a playback, which is read-only; to change the world, serve it with --resume"
        )

    def _obey(self, pace: Pace) -> str:
        if pace.action == "seek":
            return self._seek(int(pace.amount or 0))
        if pace.action == "stop":
            self._target = self._seeker = None
        at_end = self.world.now == self.last and self._target is None
        if at_end and pace.action in ("unfreeze", "sprint"):
            return f"The recording ends here, at tick {self.last:,}; tick seek 0 goes back"
        return super()._obey(pace)

    def _seek(self, target: int) -> str:
        if target > self.last:
            raise InputError(f"this recording has the ticks 0 to {self.last:,}, not {target:,}")
        self.pacer.obey("stop", None)
        self._target = target
        return f"Seeking tick {target:,}"

    def _approach(self, target: int) -> None:
        started = perf_counter()
        seeker = self._seeker = self._nearest_run(target)
        while (left := target - seeker.world.now) and perf_counter() - started < TURN_SECONDS:
            seeker.advance(min(left, seeker.quiet_ticks() + 1))
        if seeker is self.run or not left:
            self.revision += 1
        if not left:
            large = self.world.entities > _LARGE_ENTITIES
            self.run, self._target, self._seeker = seeker, None, None
            self.pacer.restart()
            if large:
                gc.collect()  # frees the old world now, and not at the next seek

    def _nearest_run(self, target: int) -> Run:
        """A damaged snapshot is struck off when it is met, so turn after turn this is one run."""
        snapshot = self._recording.snapshot_before(target) if self._recording else 0
        for run in (self._seeker, self.run):
            if run and snapshot <= run.world.now <= target:
                return run
        return self._run_before(target)

    def _run_before(self, tick: int) -> Run:
        # A world refers to itself, and its arrays do not count towards an automatic collection.
        gc.collect()
        if self._recording is None:
            return Run(self._scenario)
        return self._recording.run_before(tick, lambda text: log.warning("%s", text))
