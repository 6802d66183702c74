"""A run file, opened for reading. It may be a stranger's, a torn one, or still being written."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from clumpsim.core.errors import InputError
from clumpsim.core.limits import TICK_MAX
from clumpsim.core.schema import DamageError, require
from clumpsim.engine.snapshot import MECHANICS_VERSION
from clumpsim.recording import tables
from clumpsim.recording.decoding import Decoder
from clumpsim.recording.tables import Entry, Head, row_checksum
from clumpsim.scenario import Run, Scenario
from clumpsim.scenario.model import Past

_MAGIC = b"SQLite format 3\0"
_HEADER_BYTES = 100
_WAIT_SECONDS = 30
_ROWS_AT_ONCE = 2000  # a live server's commit waits for each read
_ENTRY_TYPES = tuple(Entry.__annotations__.values())


def load_run(path: Path) -> Scenario:
    """The run's start and commands, with the digests that a replay must meet."""
    with Recording(path) as recording:
        past, notes = recording.past, []
        for entry in recording.snapshots:
            try:
                recording.read(entry)
            except DamageError as error:
                notes.append(f"the snapshot at tick {entry.tick:,} is damaged: {error}")
        digests = ((entry.tick, entry.commands, entry.digest) for entry in recording.snapshots)
        past = replace(past, digests=tuple(digests), other_mechanics=recording.other_mechanics)
        return replace(recording.scenario, past=replace(past, notes=(*past.notes, *notes)))


class Recording:
    """Raises InputError unless the start and every acknowledged command can be read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._notes: list[str] = []
        self.decoder = Decoder(check_header(path))
        try:
            self._database = _open(path)
            try:
                self._load()
            except BaseException:
                self.close()
                raise
        except (sqlite3.Error, DamageError, UnicodeDecodeError) as error:
            raise InputError(f"{path}: {_explain(path, error)}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @property
    def other_mechanics(self) -> str | None:
        versions = {self.mechanics, *(entry.mechanics for entry in self.snapshots)}
        if others := versions - {MECHANICS_VERSION}:
            return (
                f"the run was recorded under version {max(others)} of the mechanics, "
                f"and this is version {MECHANICS_VERSION}"
            )
        return None

    def read(self, entry: Entry) -> bytes:
        """A snapshot as it is stored. Raises DamageError."""
        parts: list[bytes] = []
        for number in range(entry.first_part, entry.last_part + 1):
            try:
                rows = self._rows("SELECT data FROM parts WHERE number = ?", number)
            except sqlite3.Error as error:
                raise DamageError(tables.describe_error(error)) from None
            require(rows and type(rows[0][0]) is bytes, "a part of it is missing")
            parts.append(rows[0][0])
        data = b"".join(parts)
        require(hashlib.sha256(data).hexdigest() == entry.checksum, "its checksum is wrong")
        return data

    def run_before(self, tick: int, warn: Callable[[str], object]) -> Run:
        """The run at its last sound snapshot up to this tick, or else at its start."""
        for entry in [entry for entry in reversed(self.snapshots) if entry.tick <= tick]:
            try:
                world, state = self.decoder.read_snapshot(self.read(entry))
                placed = (world.now, state["commands"]) == (entry.tick, entry.commands)
                require(placed, "it is listed at the wrong place")
                return Run(self.scenario, restored=(world, state))
            except DamageError as error:
                self.snapshots.remove(entry)
                earlier = "an earlier one" if self.snapshot_before(tick) >= 0 else "the start"
                warn(
                    f"The snapshot at tick {entry.tick:,} is damaged ({error}); "
                    f"falling back to {earlier}"
                )
        return Run(self.scenario)

    def snapshot_before(self, tick: int) -> int:
        """The tick of the last snapshot up to this one, or -1."""
        return max((entry.tick for entry in self.snapshots if entry.tick <= tick), default=-1)

    def _load(self) -> None:
        schema = dict(self._rows("SELECT name, sql FROM sqlite_master"))
        known = all(schema.get(name) == sql for name, sql in tables.SCHEMA.items())
        require(known, "its tables are not those of a run")
        *fields, checksum = self._only_row("head")
        whole = all(type(field) is int and 0 <= field <= TICK_MAX for field in fields)
        require(whole and checksum == row_checksum(*fields), "its head has a wrong checksum")
        self.head = Head(*fields)
        if (size := self.path.stat().st_size) < self.head.pages * tables.PAGE_BYTES:
            raise InputError(f"{self.path}: {_cut(size, self.head.pages * tables.PAGE_BYTES)}")
        self.mechanics, checksum, self.start = self._only_row("start")
        require(type(self.mechanics) is int and type(self.start) is bytes, "its start is missing")
        require(hashlib.sha256(self.start).hexdigest() == checksum, "its start has a bad checksum")
        commands = self._read_commands()
        self.snapshots = self._read_entries(len(commands))
        self.past = Past(self.head.tick, commands, notes=tuple(self._notes))
        self.scenario = _with_past(self.decoder.read_start(self.start), self.past, str(self.path))

    def _read_commands(self) -> tuple[tuple[int, str], ...]:
        """Takes from each table for as long as it is sound, and then goes on in the other."""
        commands: list[tuple[int, str]] = []
        known = -1
        while known < len(commands) < self.head.commands:
            known = len(commands)
            for table in tables.COMMAND_TABLES:
                for tick, text in self._sound_commands(table, len(commands)):
                    in_order = (commands[-1][0] if commands else 0) <= tick <= self.head.tick
                    require(in_order, f"command {len(commands) + 1:,} is at a wrong tick")
                    commands.append((tick, text))
        require(len(commands) >= self.head.settled, f"command {len(commands) + 1:,} is unreadable")
        if len(commands) < self.head.commands:
            self._notes.append("the file ends in an unfinished write, which is left out")
        return tuple(commands)

    def _sound_commands(self, table: str, last: int) -> Iterator[tuple[int, str]]:
        query = f"SELECT * FROM {table} WHERE number > ? AND number <= ? ORDER BY number"
        at_once = _ROWS_AT_ONCE
        while last < self.head.commands:
            try:
                rows = self._rows(query, last, min(last + at_once, self.head.commands))
            except sqlite3.Error as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise
                if at_once == 1:
                    return
                at_once //= 2  # to get the sound rows before the fault
                continue
            if not rows:
                return
            for number, tick, text, checksum in rows:
                typed = number == last + 1 and type(tick) is int and type(text) is str
                if not typed or checksum != row_checksum(number, tick, text):
                    return
                last = number
                yield tick, text

    def _read_entries(self, commands: int) -> list[Entry]:
        rows = set()
        for order in ("ASC", "DESC"):  # from both ends, up to any torn page
            try:
                for row in self._database.execute(f"SELECT * FROM snapshots ORDER BY 1 {order}"):
                    rows.add(row)
                break
            except sqlite3.Error:
                self._notes[:] = {*self._notes, "the list of snapshots is damaged in part"}
        entries = (Entry(*row) for row in rows if tuple(map(type, row)) == _ENTRY_TYPES)
        return sorted(
            (one for one in entries if one.tick <= self.head.tick and one.commands <= commands),
            key=lambda entry: (entry.tick, entry.commands),
        )

    def _only_row(self, table: str) -> tuple[Any, ...]:
        rows = self._rows(f"SELECT * FROM {table} LIMIT 2")
        require(len(rows) == 1, f"its {table} is missing")
        return rows[0]

    def _rows(self, query: str, *arguments: int) -> list[tuple[Any, ...]]:
        return self._database.execute(query, arguments).fetchall()


def _with_past(scenario: Scenario, past: Past, name: str) -> Scenario:
    """A run is as long as it lasted, but "at the end" keeps the meaning that it had then."""
    expectations = tuple(
        replace(one, at=scenario.ticks) if one.at is None else one for one in scenario.expectations
    )
    return replace(scenario, name=name, ticks=past.last_tick, expectations=expectations, past=past)


def _open(path: Path) -> sqlite3.Connection:
    try:
        return _connect(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname != "SQLITE_READONLY_ROLLBACK":
            raise
    # A killed server has left its journal. To play that back would be to write to the file.
    return _connect(path, "immutable=1")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    database = tables.connect(path, options, _WAIT_SECONDS)
    database.text_factory = lambda raw: raw.decode(errors="replace")
    try:
        # writable_schema writes nothing here: it lets SQLite open a file whose last write is torn.
        for setting in ("trusted_schema = OFF", "cell_size_check = ON", "writable_schema = ON"):
            database.execute(f"PRAGMA {setting}")
        database.execute("SELECT count(*) FROM sqlite_master").fetchall()
    except BaseException:
        database.close()
        raise
    return database


def _header(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(_HEADER_BYTES)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def check_header(path: Path) -> int:
    """Returns the version of the file's format."""
    header = _header(path)
    version = int.from_bytes(header[60:64])
    if not header:
        cause = "the file is empty"
    elif not _MAGIC.startswith(header[: len(_MAGIC)]):
        cause = "this is not a clumpsim run: it is no SQLite database"
    elif len(header) < _HEADER_BYTES:
        cause = _cut(len(header), tables.PAGE_BYTES)
    elif int.from_bytes(header[68:72]) != tables.APPLICATION_ID:
        cause = "this is not a clumpsim run, but another program's SQLite database"
    elif version > tables.FORMAT_VERSION:
        cause = (
            f"a newer clumpsim wrote this run, in format version {version}; this one reads up to "
            f"version {tables.FORMAT_VERSION}. Upgrade to open it"
        )
    elif version < 1:
        cause = "the file is damaged: it states no format version"
    else:
        return version
    raise InputError(f"{path}: {cause}")


def _explain(path: Path, error: Exception) -> str:
    with suppress(OSError):
        size, stated = path.stat().st_size, int.from_bytes(_header(path)[28:32])
        if size < stated * tables.PAGE_BYTES:
            return _cut(size, stated * tables.PAGE_BYTES)
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
        return tables.describe_error(error)
    return f"the file is damaged: {error}"


def _cut(size: int, wanted: int) -> str:
    return f"the file is cut short: it has {size:,} bytes of at least {wanted:,}. Copy it again"
