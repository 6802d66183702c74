"""A run file, opened for writing. A transaction that fails leaves the file as it was."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from clumpsim.recording import tables
from clumpsim.recording.retention import snapshots_to_delete
from clumpsim.recording.tables import Entry, Head, row_checksum

PART_BYTES = 2**21  # a snapshot goes in parts, so that no command waits for more than one
_WAIT_SECONDS = 2  # how long a write waits for a reader's lock
_OVERWRITTEN = "another program has overwritten the file"


class OverwrittenError(OSError):
    """The file is no longer the one that we wrote, so nothing more may be written to it."""


class Packed(NamedTuple):
    """A snapshot that is ready to be written."""

    tick: int
    commands: int
    mechanics: int
    digest: str
    checksum: str
    data: bytes


class Writer:
    def __init__(self, path: Path, start: bytes, mechanics: int, *, draft: bool = False) -> None:
        """Writes a new run into an empty file. A draft is not durable before `move`."""
        self.head = Head(0, 0, 0, 0)
        self.snapshots: list[Entry] = []
        self._next_table = 0
        self._missing_rows: list[tuple[int, int, str, int]] = []  # rows missing from the next table
        self._last_part = 0
        self._path = path
        self._start_checksum = hashlib.sha256(start).hexdigest()
        self._commands_checksum = 0  # the sum of those of all rows
        self._stamp = _stamp(path)  # as our last write left it
        self._foreign_stamp: tuple[int, ...] | None = None
        self._database = _connect(path, durable=not draft)
        try:
            with self._transaction() as database:
                database.execute(f"PRAGMA application_id = {tables.APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {tables.FORMAT_VERSION}")
                for statement in tables.SCHEMA.values():
                    database.execute(statement)
                head = (*self.head, row_checksum(*self.head))
                database.execute("INSERT INTO head VALUES (?, ?, ?, ?, ?)", head)
                row = mechanics, self._start_checksum, start
                database.execute("INSERT INTO start VALUES (?, ?, ?)", row)
        except BaseException:
            self.close()
            raise

    def commit(self, tick: int, commands: Sequence[tuple[int, str]] = ()) -> None:
        """Notes that the run has reached this tick, with these further commands."""
        numbered = enumerate(commands, self.head.commands + 1)
        rows = [(number, *command, row_checksum(number, *command)) for number, command in numbered]
        with self._transaction() as database:
            (pages,) = database.execute("PRAGMA page_count").fetchone()
            head = Head(tick, self.head.commands + len(rows), self.head.commands, pages)
            table = tables.COMMAND_TABLES[self._next_table]
            database.executemany(
                f"INSERT INTO {table} VALUES (?, ?, ?, ?)", self._missing_rows + rows
            )
            columns = "(tick, commands, settled, pages, checksum)"
            update = f"UPDATE head SET {columns} = (?, ?, ?, ?, ?)"
            database.execute(update, (*head, row_checksum(*head)))
        self.head, self._missing_rows, self._next_table = head, rows, 1 - self._next_table
        self._commands_checksum += sum(row[-1] for row in rows)

    def settle(self) -> None:
        """Makes both command tables complete, and then stores the file's page count."""
        self.commit(self.head.tick)
        self.commit(self.head.tick)

    def add_snapshot(self, packed: Packed) -> Iterator[None]:
        """Yields between its transactions. The next snapshot overwrites an unfinished one."""
        tick, commands, mechanics, digest, checksum, data = packed
        starts, first = range(0, len(data), PART_BYTES), self._last_part + 1
        last = first + len(starts) - 1
        entry = Entry(first, last, tick, commands, mechanics, digest, checksum, len(data))
        dropped = snapshots_to_delete([*self.snapshots, entry])
        for number, start in enumerate(starts, first):
            with self._transaction() as database:
                database.execute("DELETE FROM parts WHERE number >= ?", (number,))
                part = memoryview(data)[start : start + PART_BYTES]
                database.execute("INSERT INTO parts VALUES (?, ?)", (number, part))
                if number == last:
                    database.execute("INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entry)
                    for old in dropped:
                        database.execute("DELETE FROM snapshots WHERE first_part = ?", old[:1])
                        database.execute("DELETE FROM parts WHERE number BETWEEN ? AND ?", old[:2])
            if number < last:
                yield
        self.snapshots = [*(kept for kept in self.snapshots if kept not in dropped), entry]
        self._last_part = last

    def drop_unfinished(self) -> None:
        """Deletes the parts of a snapshot that failed, to leave room for commands."""
        with self._transaction() as database:
            database.execute("DELETE FROM parts WHERE number > ?", (self._last_part,))

    def move(self, path: Path) -> None:
        """Puts a draft in the place of another file, in one step, and goes on there."""
        self.close()
        with self._path.open("r+b") as file:
            os.fsync(file.fileno())
        self._path.replace(path)
        self._path, self._database = path, _connect(path, durable=True)
        self._stamp = _stamp(path)

    def check_untouched(self) -> None:
        """Raises OverwrittenError. It is cheap unless another program has touched the file."""
        stamp = _stamp(self._path)
        if stamp == self._stamp:
            return
        if stamp == self._foreign_stamp:
            raise OverwrittenError(_OVERWRITTEN)
        self.verify()
        database = _connect(self._path, durable=True)  # the name may lead to an equal copy by now
        self.close()
        self._database, self._stamp = database, stamp

    def verify(self) -> None:
        """Reads the whole file. Raises OverwrittenError unless it holds all that we wrote."""
        stamp = _stamp(self._path)
        try:
            with closing(tables.connect(self._path, "mode=ro", _WAIT_SECONDS)) as database:
                database.execute("PRAGMA trusted_schema = OFF")
                intact = self._matches(database)
        except sqlite3.Error as error:
            ours = stamp == self._stamp and isinstance(error, sqlite3.OperationalError)
            if ours or getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise
            intact = False
        except TypeError:  # a value of another type than we store
            intact = False
        if not intact:
            self._foreign_stamp = stamp
            raise OverwrittenError(_OVERWRITTEN)

    def close(self) -> None:
        self._database.close()

    def _matches(self, database: sqlite3.Connection) -> bool:
        def checksum(query: str, *arguments: int) -> str:
            digest = hashlib.sha256()
            for (data,) in database.execute(query, arguments):
                digest.update(data)
            return digest.hexdigest()

        latest = tables.COMMAND_TABLES[1 - self._next_table]  # the table that has every command
        commands = f"SELECT number, tick, text FROM {latest}"
        parts = "SELECT data FROM parts WHERE number BETWEEN ? AND ? ORDER BY number"
        head = (*self.head, row_checksum(*self.head))
        return (
            database.execute("SELECT * FROM head").fetchall() == [head]
            and database.execute("SELECT * FROM snapshots ORDER BY 1").fetchall() == self.snapshots
            and checksum("SELECT data FROM start") == self._start_checksum
            and sum(row_checksum(*row) for row in database.execute(commands))
            == self._commands_checksum
            and all(checksum(parts, *entry[:2]) == entry.checksum for entry in self.snapshots)
        )

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.check_untouched()
        self._database.execute("BEGIN IMMEDIATE")
        try:
            yield self._database
            self._database.execute("COMMIT")
        except BaseException:
            with suppress(sqlite3.Error):
                self._database.rollback()
            raise
        finally:
            with suppress(OverwrittenError):  # the next check will tell
                self._stamp = _stamp(self._path)


def _stamp(path: Path) -> tuple[int, ...]:
    """Changes whenever the file is written or replaced."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise OverwrittenError("the file was moved or deleted") from None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _connect(path: Path, durable: bool) -> sqlite3.Connection:
    database = tables.connect(path, "mode=rw", _WAIT_SECONDS)
    for setting in (
        f"page_size = {tables.PAGE_BYTES}",
        "auto_vacuum = NONE",  # it would move the pages of tables that a write does not touch
        "secure_delete = OFF",
        "fullfsync = ON",
        # Not WAL: that keeps the latest commits in a second file, which a copy would lack.
        f"journal_mode = {'DELETE' if durable else 'MEMORY'}",
        f"synchronous = {'EXTRA' if durable else 'OFF'}",
    ):
        database.execute(f"PRAGMA {setting}")
    return database
