"""Starting the file of a new run, and resuming an old one. Both take the writer's lock."""

import hashlib
import itertools
import logging
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.schema import DamageError
from clumpsim.engine.snapshot import MECHANICS_VERSION
from clumpsim.recording import SUFFIX, tables
from clumpsim.recording.packing import pack
from clumpsim.recording.recorder import Recorder
from clumpsim.recording.recording import Recording, check_header
from clumpsim.recording.writing import Packed, Writer
from clumpsim.scenario import Run, to_plain

FOLDER = Path("runs")
_STEM_LENGTH_MAX = 60
_LONG_CATCH_UP_TICKS = 10_000

log = logging.getLogger(__name__)


def check_unused(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise InputError(f"--record {path}: the name of a run's file ends in {SUFFIX}")
    if os.path.lexists(path):
        raise InputError(
            f"--record {path}: that file exists already, and is never overwritten. "
            f"Choose another name, or continue it with: clumpsim serve {path} --resume"
        )


def record(run: Run, path: Path | None = None) -> Recorder:
    """Records a run that is at its start; by default to a new file in runs/."""
    if run.world.merge is not None:
        raise InputError("a world with a merge function cannot be recorded, as no file holds code")
    # A shared file must not reveal the user's folders.
    scenario = replace(run.scenario, name=Path(run.scenario.name).name)
    start = pack(to_plain(scenario))
    advice = "Name another place with --record FILE, or keep no file with --no-record"
    with _writing(path or f"{FOLDER}{os.sep}", advice), ExitStack() as undo:
        with suppress(FileExistsError):  # if a file is in the way, creating ours says so
            (path.parent if path else FOLDER).mkdir(parents=True)
        path = _create(path) if path else _create_default(Path(scenario.name).stem)
        undo.callback(path.unlink)
        held_lock = undo.enter_context(ExitStack())
        held_lock.enter_context(_only_writer(path))
        writer = undo.enter_context(closing(Writer(path, start, MECHANICS_VERSION)))
        writer.settle()
        recorder = Recorder(path, writer, run, held_lock)
        undo.pop_all()
    return recorder


def resume(path: Path, warn: Callable[[str], object]) -> tuple[Run, Recorder]:
    """The run where it ended, and the recorder that goes on with its file."""
    check_header(path)
    advice = "Copy it to another place, or go on without a file with --no-record"
    with _writing(path, advice), ExitStack() as held_lock:
        if not os.access(path, os.W_OK):
            raise PermissionError("the file is read-only")
        held_lock.enter_context(_only_writer(path))
        _undo_unfinished_write(path)
        with ExitStack() as undo:
            with Recording(path) as recording:
                run = catch_up(recording, warn)
                draft = _beside(path, "draft")
                undo.callback(draft.unlink, missing_ok=True)
                writer = undo.enter_context(closing(_rewrite(recording, draft, warn)))
            writer.move(path.resolve())
            writer.settle()
            undo.pop_all()
        return run, Recorder(path, writer, run, held_lock.pop_all())


def roll_back(recorder: Recorder, warn: Callable[[str], object]) -> Run:
    """The run as its file has it, without any change that was not recorded. Recording goes on."""
    recorder.wait()
    if loss := recorder.record().result():
        raise OSError(loss)
    with Recording(recorder.path) as recording:
        run = catch_up(recording, warn)
    recorder.follow(run)
    return run


def catch_up(recording: Recording, warn: Callable[[str], object]) -> Run:
    for note in recording.past.notes:
        warn(f"{recording.path}: {note}")
    if recording.other_mechanics:
        warn(f"{recording.path}: {recording.other_mechanics}; going on from its last snapshot")
    end = recording.past.last_tick
    run = recording.run_before(end, warn)
    if end - run.world.now > _LONG_CATCH_UP_TICKS:
        log.info("Catching up from tick %d to tick %d", run.world.now, end)
    while run.world.now < end:
        run.advance(end - run.world.now)
    run.forget_past()
    return run


def _rewrite(recording: Recording, draft: Path, warn: Callable[[str], object]) -> Writer:
    """Copies the undamaged data to a new file, in today's format.

    The old file may have torn pages that reading does not show.
    """
    draft.unlink(missing_ok=True)
    draft.touch(0o600)
    shutil.copymode(recording.path, draft)
    with ExitStack() as undo:
        start = recording.decoder.repack("start", recording.start)
        writer = Writer(draft, start, recording.mechanics, draft=True)
        undo.callback(writer.close)
        writer.commit(recording.past.last_tick, recording.past.commands)
        writer.settle()
        for entry in recording.snapshots:
            try:
                data = recording.decoder.repack("snapshot", recording.read(entry))
                checksum = hashlib.sha256(data).hexdigest()
                packed = Packed(
                    entry.tick, entry.commands, entry.mechanics, entry.digest, checksum, data
                )
                for _ in writer.add_snapshot(packed):
                    pass
            except DamageError as error:
                warn(f"The snapshot at tick {entry.tick:,} is damaged ({error}), and is dropped")
        undo.pop_all()
    return writer


def _undo_unfinished_write(path: Path) -> None:
    """Has SQLite roll back a leftover journal, which would corrupt the rewritten file."""
    if not Path(f"{path.resolve()}-journal").exists():
        return
    with closing(tables.connect(path, "mode=rw", 30)) as database:
        database.execute("PRAGMA writable_schema = ON")
        database.execute("PRAGMA schema_version").fetchall()


def _create(path: Path) -> Path:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        check_unused(path)
        raise
    return path


def _create_default(stem: str) -> Path:
    name = f"{stem[:_STEM_LENGTH_MAX].lstrip('.') or 'run'}-{datetime.now():%Y%m%d-%H%M%S}"
    for attempt in itertools.count(1):
        path = FOLDER / f"{name}{f'-{attempt}' if attempt > 1 else ''}{SUFFIX}"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path


def _beside(path: Path, ending: str) -> Path:
    real = path.resolve()
    return real.with_name(f".{real.name}.{ending}")


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    """SQLite's lock on an empty file beside the run: portable, and it ends with the process."""
    lock = _beside(path, "lock")
    with closing(tables.connect(lock, "mode=rwc", 0)) as holder:
        try:
            holder.execute("PRAGMA journal_mode = OFF")
            holder.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InputError(
                f"{path}: another server is writing this run, and a file has one writer. "
                "Stop that server, or resume a copy of the file"
            ) from None
        try:
            yield
        finally:
            if os.name == "nt":  # which cannot remove an open file
                holder.close()
            with suppress(OSError):
                lock.unlink()


@contextmanager
def _writing(place: Path | str, advice: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = tables.describe_error(error)
        raise InputError(f"cannot record to {place}: {cause}. {advice}") from None
