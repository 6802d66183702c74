"""A sweep's folder: the runs that are done, and the files that are its own to replace."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.importers.installation.layout import is_server_folder

TABLE, REPORT, ADVICE = "results.csv", "report.html", "advice.json"
STATE = "finished-runs.sqlite"
_PARTS_OF_A_SAVE = ("level.dat", "region/*.mca", "entities/*.mca", "dimensions/*/*/region/*.mca")
_APPLICATION_ID = int.from_bytes(b"clmp")
_SCHEMA = f"""
BEGIN IMMEDIATE;
PRAGMA application_id = {_APPLICATION_ID};
CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, outcome TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS written (sha256 TEXT PRIMARY KEY);
COMMIT;
"""


def choose_folder(source: Path, out: Path | None) -> Path:
    """No save is written into, since a scenario or a single file may stand for a whole one.

    The default also keeps out of a server's folder, in which an admin may well run the command.
    """
    source = source.resolve()
    if out is not None:
        if only_read := _only_read_around(out, source):
            raise InputError(
                f"{out} is inside {only_read}, which is only read; choose another --out"
            )
        return out
    name = source.name if source.is_dir() else source.stem
    kept_clear = source.parent if source.is_dir() and is_server_folder(source.parent) else source
    for folder in (Path("sweeps", name), Path("~/clumpsim-sweeps", name)):
        if not _only_read_around(folder.expanduser(), kept_clear):
            return folder.expanduser()
    return Path(gettempdir(), f"clumpsim-{token_hex(8)}", name)  # the server is the home folder


def _only_read_around(folder: Path, source: Path) -> str | None:
    folder = folder.resolve()
    if folder.is_relative_to(source):
        return "the source"
    for one in (folder, *folder.parents):
        if any(any(one.glob(pattern)) for pattern in _PARTS_OF_A_SAVE):
            return f"the save {one}"
    return None


class Folder:
    """Nothing is created until there is a run to keep."""

    def __init__(self, path: Path) -> None:
        self.path, self._state = path, path / STATE
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if not nearest.is_dir():
            raise InputError(f"--out {path}: {nearest} is a file, not a folder")
        self._refuse_foreign_files()

    def recall(self, keys: list[str]) -> dict[str, Any]:
        if not self._state.exists():
            return {}
        with self._database() as database:
            query = "SELECT key, outcome FROM runs WHERE key = ?"
            rows = (row for key in keys for row in database.execute(query, [key]))
            return {key: json.loads(text) for key, text in rows}

    def keep(self, key: str, outcome: dict[str, Any]) -> None:
        with self._database() as database:
            database.execute("REPLACE INTO runs VALUES (?, ?)", [key, json.dumps(outcome)])

    def write(self, files: Mapping[str, bytes]) -> None:
        self._refuse_foreign_files()
        if ADVICE not in files:  # an earlier sweep's would pass for that of this one
            (self.path / ADVICE).unlink(missing_ok=True)
        with self._database() as database:
            for content in files.values():
                database.execute("REPLACE INTO written VALUES (?)", [_sha256(content)])
        with TemporaryDirectory(dir=self.path) as drafts:
            for name, content in files.items():
                (draft := Path(drafts, name)).write_bytes(content)
                try:
                    draft.replace(self.path / name)
                except PermissionError:
                    raise InputError(
                        f"{self.path / name} cannot be replaced. If a program has it open, close "
                        "that and sweep again: the finished runs are kept"
                    ) from None

    def _refuse_foreign_files(self) -> None:
        own = set()
        if self._state.exists():
            with self._database() as database:
                own = {row[0] for row in database.execute("SELECT sha256 FROM written")}
        for file in (self.path / name for name in (TABLE, REPORT, ADVICE)):
            if file.exists() and (file.is_dir() or _sha256(file.read_bytes()) not in own):
                raise InputError(
                    f"{file} is not as a sweep wrote it, and would be lost; "
                    "move it away or choose another --out"
                )

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self._state, timeout=60)) as database, database:
                if not database.execute("SELECT 1 FROM sqlite_master").fetchall():
                    database.executescript(_SCHEMA)
                if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                    raise sqlite3.DatabaseError("no sweep made this file")
                yield database
        except sqlite3.Error as error:
            raise InputError(
                f"{self._state}: {error}; move it away or choose another --out"
            ) from None


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
