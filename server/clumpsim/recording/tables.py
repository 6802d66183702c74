"""The tables of a run file.

SQLite's journal makes a write atomic only while it lies beside the file. So that the file alone
survives a kill in the middle of one, there are two tables of commands and each commit writes to
just one of them, in turn, all that it lacks. A torn write spoils only the tables that it touched.
"""

import sqlite3
import zlib
from pathlib import Path
from typing import NamedTuple

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"clmp")
PAGE_BYTES = 4096
COMMAND_TABLES = ("commands", "commands_twin")

_COMMAND = "number INTEGER PRIMARY KEY, tick INTEGER, text TEXT, checksum INTEGER"
SCHEMA = {
    name: f"CREATE TABLE {name} ({columns})"
    for name, columns in {
        "head": "tick INTEGER, commands INTEGER, settled INTEGER, pages INTEGER, checksum INTEGER",
        "start": "mechanics INTEGER, checksum TEXT, data BLOB",
        **dict.fromkeys(COMMAND_TABLES, _COMMAND),
        "snapshots": "first_part INTEGER PRIMARY KEY, last_part INTEGER, tick INTEGER, "
        "commands INTEGER, mechanics INTEGER, digest TEXT, checksum TEXT, size INTEGER",
        "parts": "number INTEGER PRIMARY KEY, data BLOB",
    }.items()
}


class Head(NamedTuple):
    """One row on one page, so it is never torn."""

    tick: int
    commands: int
    settled: int  # how many commands there were before the last commit
    pages: int  # and how many pages; a file with fewer was cut


class Entry(NamedTuple):
    """A row of `snapshots`."""

    first_part: int
    last_part: int
    tick: int
    commands: int
    mechanics: int
    digest: str
    checksum: str
    size: int


def row_checksum(*values: object) -> int:
    return zlib.crc32(" ".join(map(str, values)).encode())


def connect(path: Path, options: str, timeout: float) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?{options}"
    # SQLite reads //server/share as a host that it cannot reach, unless it is part of the path.
    uri = uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)
    return sqlite3.connect(
        uri, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True
    )


def describe_error(error: Exception) -> str:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
        return "another program keeps the file locked"
    if getattr(error, "sqlite_errorname", None) == "SQLITE_READONLY_DBMOVED":
        return "the file was moved or deleted"
    return getattr(error, "strerror", None) or str(error)
