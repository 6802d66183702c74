"""Records a live run. The engine's thread only hands over; two others pack and write."""

import hashlib
import logging
import sqlite3
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from clumpsim.core.text import counted
from clumpsim.engine.snapshot import MECHANICS_VERSION, Capture, digest_of
from clumpsim.recording.packing import pack
from clumpsim.recording.tables import describe_error
from clumpsim.recording.writing import OverwrittenError, Packed, Writer
from clumpsim.scenario import Run

COMMIT_SECONDS = 0.4  # how often the tick is committed when no command forces a commit
SNAPSHOT_SECONDS = 30.0
# A world that runs faster than real time gets a snapshot once both of these have passed.
SNAPSHOT_TICKS, SNAPSHOT_WORK_SECONDS = 600, 0.1

Receipt = Future[str | None]  # ends with None once all before it is durable, or with the `loss`

log = logging.getLogger(__name__)


class Recorder:
    """`failure` is the cause for as long as the file cannot be written. Nothing is given up
    meanwhile: it is tried again and again, so that the file never has a gap.
    """

    def __init__(self, path: Path, writer: Writer, run: Run, lock: ExitStack) -> None:
        self.path = path
        self.failure: str | None = None
        self._writer, self._run, self._lock = writer, run, lock
        self._changed = threading.Condition()
        self._tick = run.world.now
        self._commands: list[tuple[int, str]] = []
        self._receipts: list[Receipt] = []
        self._packed: Packed | None = None
        self._closing = False
        self._overwritten = False
        self._idle = threading.Event()
        self._idle.set()
        last = writer.snapshots[-1] if writer.snapshots else None
        self._taken = (last.tick, last.commands) if last else (-1, 0)
        self._taken_at, self._work_seconds = monotonic(), 0.0
        self._packer = ThreadPoolExecutor(1, "packer")
        self._thread = threading.Thread(target=self._keep_writing, name="writer", daemon=True)
        self._thread.start()
        self.snapshot()

    @property
    def busy(self) -> bool:
        """Whether a snapshot is under way."""
        return not self._idle.is_set()

    @property
    def last_tick(self) -> int:
        """The tick at which the file ends."""
        return self._writer.head.tick

    def loss(self) -> str | None:
        """What the file lacks and why, if a failure has left anything out of it."""
        with self._changed:
            cause, tick, commands = self.failure, self._tick, len(self._commands)
        if cause and self._overwritten:
            return f"{self.path} no longer holds this run, because {cause}"
        if not cause or (tick, commands) == (self.last_tick, 0):
            return None
        missing = f"{counted(tick - self.last_tick, 'tick')} and {counted(commands, 'command')}"
        return f"{self.path} ends at tick {self.last_tick:,}, and lacks {missing} ({cause})"

    def follow(self, run: Run) -> None:
        """Goes on with another run object, which is at the same point as the file."""
        self._run = run

    def record(self, text: str | None = None) -> Receipt:
        """Notes a world command that has just succeeded, or else only the tick."""
        receipt: Receipt = Future()
        receipt.set_running_or_notify_cancel()  # so that a client that leaves cannot cancel it
        with self._changed:
            self._tick = self._run.world.now
            if text is not None:
                self._commands.append((self._tick, text))
            self._receipts.append(receipt)
            self._changed.notify()
        return receipt

    def progress(self, work_seconds: float) -> None:
        """The run has ticked or carried out a command, which took this long."""
        self._tick = self._run.world.now
        self._work_seconds += work_seconds
        worthwhile = self._work_seconds >= SNAPSHOT_WORK_SECONDS
        hurried = worthwhile and self._tick - self._taken[0] >= SNAPSHOT_TICKS
        if hurried or monotonic() - self._taken_at >= SNAPSHOT_SECONDS:
            self.snapshot()

    def snapshot(self) -> None:
        """Takes one now, unless nothing has changed or the one before is still under way."""
        place = self._run.world.now, self._run.commands_done
        if place != self._taken and not self.busy and self.failure is None:
            self._taken, self._taken_at, self._work_seconds = place, monotonic(), 0.0
            self._tick = place[0]
            self._idle.clear()
            try:
                self._packer.submit(self._pack, self._run.world.capture(), self._run.state())
            except Exception as error:
                self._skip_snapshot(error)

    def wait(self) -> None:
        """Blocks until the snapshot under way is written, or has failed."""
        self._idle.wait()

    def close(self, *, snapshot: bool = True) -> None:
        with self._lock:
            if snapshot:
                self.wait()
                self.snapshot()
            self.wait()
            self._packer.shutdown()
            with self._changed:
                self._closing = True
                self._changed.notify()
            self._thread.join()
            self._writer.close()

    def _pack(self, capture: Capture, state: dict[str, Any]) -> None:
        try:
            world = capture.snapshot()
            data, digest = pack({"world": world, "run": state}), digest_of(world)
            place, checksum = (world["tick"], state["commands"]), hashlib.sha256(data).hexdigest()
            with self._changed:
                self._packed = Packed(*place, MECHANICS_VERSION, digest, checksum, data)
                self._changed.notify()
        except Exception as error:
            self._skip_snapshot(error)

    def _skip_snapshot(self, error: Exception) -> None:
        """Such as for a lack of memory. Nothing is lost, since the commands rebuild the world."""
        log.error("Cannot take a snapshot: %r", error)
        self._idle.set()

    def _keep_writing(self) -> None:
        parts: Iterator[None] | None = None
        closing = False
        while not closing:
            with self._changed:
                if not (parts or self._receipts or self._packed or self._closing):
                    self._changed.wait(COMMIT_SECONDS)
                if self._packed:
                    parts, self._packed = self._writer.add_snapshot(self._packed), None
                tick, commands, closing = self._tick, self._commands.copy(), self._closing
                receipts, self._receipts = self._receipts, []
            self._commit(tick, commands)
            for receipt in receipts:
                receipt.set_result(self.loss())
            if parts and (self.failure or not self._write_part(parts)):
                parts = None
                self._idle.set()
        try:
            self._writer.verify()
            self._writer.settle()
        except OverwrittenError as error:
            self._fail(error)
        except (sqlite3.Error, OSError):
            pass  # the last commit above has decided whether anything is missing

    def _commit(self, tick: int, commands: list[tuple[int, str]]) -> None:
        head = self._writer.head
        current = (tick, head.settled) == (head.tick, head.commands)
        try:
            if commands or self.failure or not current:
                self._writer.commit(tick, commands)
            else:
                self._writer.check_untouched()
        except Exception as error:
            self._fail(error)
            return
        with self._changed:
            del self._commands[: len(commands)]
        if self.failure is not None:
            log.info("Writing %s works again, and nothing is missing from it", self.path)
            self.failure, self._overwritten = None, False

    def _fail(self, error: Exception) -> None:
        if self.failure is None:
            text = "Cannot write %s: %s. Commands are refused until that works again"
            log.error(text, self.path, describe_error(error))
        self._overwritten = isinstance(error, OverwrittenError)
        self.failure = describe_error(error)

    def _write_part(self, parts: Iterator[None]) -> bool:
        """Writes the next part of a snapshot. Returns whether more are to come."""
        try:
            return next(parts, False) is None
        except Exception as error:
            log.error("Cannot write a snapshot to %s: %s", self.path, describe_error(error))
            with suppress(sqlite3.Error, OSError):
                self._writer.drop_unfinished()
            return False
