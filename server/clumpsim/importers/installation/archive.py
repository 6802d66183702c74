"""A .zip of a server or a world: the files that are read, unpacked into a temporary folder."""

import lzma
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile, ZipInfo

from clumpsim.core.errors import InputError
from clumpsim.importers.anvil.folders import ENTRIES_MAX, is_clutter
from clumpsim.importers.installation.layout import is_server_folder, is_world, only_world
from clumpsim.importers.request import Progress

UNPACKED_BYTES_MAX = 2**35
# Chunks are compressed already, so only a small save shrinks much.
GROWTH_MAX, ANY_GROWTH_BYTES = 50, 2**28
DEPTH_MAX = 32

_READ = re.compile(
    r"""(.*/)?(
        [^/]*\.mc[ac] | (level|world_gen_settings|weather|game_rules)\.dat
        | server\.properties | (version_history|item-clumps)\.json
        | (bukkit|spigot|paper|paper-world|paper-world-defaults)\.yml
        | (rosestacker|wildstacker)/(config|item_settings)\.yml
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Of these only the name matters, so they are made empty.
_LISTED = re.compile(
    r"""(.*/)?(
        [^/]*\.(mcr|linear) | (plugins|mods)/[^/]*\.jar | (playerdata|players/data)/[^/]*\.dat
        | (purpur|pufferfish|leaf-global|paper-global)\.yml | fabric-server-[^/]* | db/current
        | (region|entities)/[^/]*
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_SKIPPED_FOLDERS = {"__macosx", "poi"}


@contextmanager
def unpacked(archive: Path, progress: Progress) -> Iterator[Path]:
    """The folder of the server or the world in it."""
    with TemporaryDirectory(prefix="clumpsim-") as temporary:
        # Deep enough that the search for a server around a world stays in our own folder.
        top = Path(temporary, "unpacked", "world")
        top.mkdir(parents=True)
        try:
            with ZipFile(archive) as opened:
                _unpack(opened, archive.stat().st_size, top, progress)
        except (BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError):
            raise InputError("it is not a .zip, or is damaged or cut short") from None
        except NotImplementedError:
            raise InputError("its kind of compression is not read; unpack it first") from None
        except OSError as error:
            raise InputError(
                f"it cannot be unpacked: {error.strerror or 'it is damaged'}"
            ) from None
        yield _source_in(top)


def _unpack(archive: ZipFile, packed_size: int, top: Path, progress: Progress) -> None:
    if len(archive.infolist()) > ENTRIES_MAX:
        raise InputError(f"it holds more than {ENTRIES_MAX:,} files")
    members = {name: one for one in archive.infolist() if (name := _wanted_name(one))}
    total = sum(one.file_size for name, one in members.items() if _READ.fullmatch(name))
    limit = min(UNPACKED_BYTES_MAX, max(ANY_GROWTH_BYTES, GROWTH_MAX * packed_size))
    if total > limit:
        raise InputError(
            f"it unpacks to {total / 2**20:,.0f} MiB, and the limit for an archive of its size is "
            f"{limit // 2**20:,} MiB; unpack it yourself, and name the folder"
        )
    if total > shutil.disk_usage(top).free:
        raise InputError(
            f"it unpacks to {total / 2**20:,.0f} MiB, for which the temporary folder has no room"
        )
    done = 0
    for name, member in members.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        with (top / name).open("wb") as target:
            if not _READ.fullmatch(name):
                continue
            if member.flag_bits & 1:
                raise InputError("it has a password; unpack it first")
            progress("unpacking", done / max(total, 1))
            with archive.open(member) as source:  # it gives no more than the stated size
                shutil.copyfileobj(source, target)
        done += member.file_size


def _wanted_name(member: ZipInfo) -> str | None:
    path = member.filename.replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if path.endswith("/") or not parts or is_clutter(parts[-1]):
        return None
    if len(parts) > DEPTH_MAX or _SKIPPED_FOLDERS.intersection(map(str.lower, parts)):
        return None
    name = "/".join(parts)
    if not (_READ.fullmatch(name) or _LISTED.fullmatch(name)):
        return None
    if ".." in parts or ":" in name:
        raise InputError("a file in it has a path that leads outside it")
    return name


def _source_in(folder: Path) -> Path:
    """An archive often wraps what it holds in a folder or two."""
    while not (is_server_folder(folder) or is_world(folder)):
        inside = list(folder.iterdir())
        if not inside:
            raise InputError("it holds neither a server's settings nor a world")
        if len(inside) > 1 or not inside[0].is_dir():
            return only_world(folder) or folder
        folder = inside[0]
    return folder
