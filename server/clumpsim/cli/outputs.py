"""The files that `replay` writes. They never harm a source, or a file that is not ours."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from clumpsim.core.errors import InputError

# How the file of each option begins.
_BEGINNINGS = {
    "--dump": re.compile(rb'\{"id": \d+, "item": "[^"]+", "count": \d+, "pos": \[.*\], "motion"'),
    "--events": re.compile(rb'\{"tick": \d+, "(block|container|entity)": '),
    "--trace": re.compile(rb"tick,entities,items,awake,merges,ms,"),
    "--report": re.compile(r"(?s)\s*<!DOCTYPE html>.*<title>[^<]* · clumpsim</title>".encode()),
}
_BEGINNING_BYTES = 8192
_STANDARD_STREAMS = (1, 2)


def check_outputs(outputs: Mapping[str, Path], sources: Iterable[Path]) -> None:
    """Refuses before the run what would fail after it, or destroy something."""
    if not outputs:
        return
    from clumpsim.importers.anvil.extent import extent_of
    from clumpsim.scenario.files import FORMATS

    taken = {path: "the source" for source in sources for path in extent_of(source)}
    for option, path in outputs.items():
        target = Path(os.path.realpath(path))
        for other, owner in taken.items():
            if _is_same(target, other):
                raise InputError(f"{option} {path} would overwrite {owner}")
            if other.is_dir() and any(_is_same(folder, other) for folder in target.parents):
                raise InputError(
                    f"{option} {path} is inside the source {other}, which is only read"
                )
        if {path.suffix.lower(), target.suffix.lower()} & FORMATS.keys():
            raise InputError(
                f"{option} {path}: that ending is for sources; use .jsonl, .csv or .html"
            )
        if path.is_dir():
            raise InputError(f"{option} {path} is a folder; name a file")
        if not _is_stream(path):
            _check_writable(option, path, target)
            _check_ours(option, path)
        taken[target] = f"the file of {option}"


@contextmanager
def replacing(option: str, path: Path) -> Iterator[Path]:
    """Yields a path to write to, whose file takes the place of `path` once all has gone well."""
    if _is_stream(path):
        yield path
        for descriptor in _own_descriptors(path):
            with suppress(OSError):  # output that is redirected to a file goes on after these lines
                os.lseek(descriptor, 0, os.SEEK_END)
        return
    target = path.resolve()  # a link stays a link
    with TemporaryDirectory(prefix=".clumpsim-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        _check_ours(option, path)  # another program may have made it during the run
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        draft.replace(target)


def _check_writable(option: str, path: Path, target: Path) -> None:
    if not target.parent.is_dir():
        folder = target.parent if path.is_symlink() else path.parent
        raise InputError(f"{option} {path}: there is no folder {folder}")
    if target.is_symlink():
        raise InputError(f"{option} {path} is a link that leads back to itself")
    if not all(os.access(one, os.W_OK) for one in (target, target.parent) if one.exists()):
        raise InputError(f"{option} {path}: no permission to write there")


def _check_ours(option: str, path: Path) -> None:
    with suppress(FileNotFoundError), path.open("rb") as file:
        if (beginning := file.read(_BEGINNING_BYTES)) and not _BEGINNINGS[option].match(beginning):
            raise InputError(
                f"{option} {path}: this file was not written by {option}, and would be lost; "
                "move it away or choose another name"
            )


def _is_stream(path: Path) -> bool:
    """A pipe, a device or our own output, such as /dev/stdout: it is written to, not replaced."""
    return path.exists() and (not path.is_file() or any(_own_descriptors(path)))


def _own_descriptors(path: Path) -> Iterator[int]:
    for descriptor in _STANDARD_STREAMS:
        with suppress(OSError):  # it may be closed
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                yield descriptor


def _is_same(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one == other
