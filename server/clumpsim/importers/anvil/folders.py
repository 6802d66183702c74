"""Searching a save's folders, whose names may have changed case on their way between systems."""

import os
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from clumpsim.core.errors import InputError

ENTRIES_MAX = 1_000_000

_REGION_SUFFIXES = (".mca", ".mcr", ".linear")
_POINTS_OF_INTEREST = "poi"  # its region files hold neither blocks nor items


@dataclass
class Listing:
    """All that lies under some folders and bears on a save."""

    region_files: dict[Path, list[Path]] = field(default_factory=dict)  # by folder
    worlds: list[Path] = field(default_factory=list)  # the folders that have a level.dat
    unreadable: dict[Path, str] = field(default_factory=dict)  # with the system's reason


def find(folder: Path, *names: str) -> Path:
    """The path `folder/names…` in the letter case that it has on disk. It need not exist."""
    for name in names:
        if not (folder / name).exists() and folder.is_dir() and os.access(folder, os.R_OK):
            alike = (one.name for one in folder.iterdir() if one.name.lower() == name.lower())
            name = min(alike, default=name)
        folder /= name
    return folder


def list_folders(roots: list[Path]) -> Listing:
    """Searches to any depth, and follows links unless they lead back up."""
    listing, seen = Listing(), 0
    queue = deque((root, frozenset[Path]()) for root in roots if root.is_dir())
    while queue:
        folder, links = queue.popleft()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
            folders = [entry for entry in entries if entry.is_dir()]
        except OSError as error:
            listing.unreadable[folder] = str(error.strerror)
            continue
        if (seen := seen + len(entries)) > ENTRIES_MAX:
            raise InputError(f"it holds more than {ENTRIES_MAX:,} files; name its region folder")
        for entry in entries:
            if entry.name.lower() == "level.dat":
                listing.worlds.append(folder)
            elif entry.name.lower().endswith(_REGION_SUFFIXES) and not is_clutter(entry.name):
                listing.region_files.setdefault(folder, []).append(folder / entry.name)
        for entry in folders:
            path = folder / entry.name
            if entry.name.lower() == _POINTS_OF_INTEREST:
                continue
            if not entry.is_symlink():
                queue.append((path, links))
            elif not ((real := path.resolve()) in links or folder.resolve().is_relative_to(real)):
                queue.append((path, links | {real}))
    return listing


def is_clutter(name: str) -> bool:
    """Whether macOS or Windows put this file here."""
    return name.startswith("._") or name.lower() in (".ds_store", "thumbs.db", "desktop.ini")
