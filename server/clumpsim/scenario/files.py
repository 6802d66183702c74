"""From a file, or from its text, to a scenario."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from clumpsim.core.errors import InputError, suggestion
from clumpsim.importers.imported_world import ImportedWorld
from clumpsim.importers.loading import import_world
from clumpsim.importers.request import SUFFIXES, Progress, Request, no_progress
from clumpsim.scenario.functions import read_commands
from clumpsim.scenario.model import Drop, Format, Scenario, SourceFile, Step
from clumpsim.scenario.schema import Fetch, read_scenario, with_import

FILE_BYTES_MAX = 2**26
FORMATS: dict[str, Format] = {".toml": "toml", ".mcfunction": "mcfunction", ".clump": "run"}
FORMATS |= dict.fromkeys(SUFFIXES, "import")

NEEDS_IMPORT = "an area, a dimension, a placing or the key `at` needs a save or a build"


def load(
    path: str | os.PathLike[str] | None = None,
    request: Request | None = None,
    *,
    drops: Sequence[Drop] = (),
    progress: Progress = no_progress,
    on_source: Callable[[Path], object] = lambda path: None,
) -> Scenario:
    """The scenario in a file, a save or a build; with no path, the built-in demo.

    `request` and `drops` go on top of what a scenario file asks for itself. `on_source` hears
    of the path, and of the one that a scenario names as its `source`.
    """
    file = _demo_path() if path is None else Path(path)
    name, format = file.name if path is None else str(file), format_of(file)
    options = request or Request()
    extra = replace(options, drops=tuple((*drop.low, *drop.high) for drop in drops))

    read = [(file, extra)]  # the last file that was asked for, and how

    def fetch(source: str, own: Request) -> ImportedWorld | str:
        named = file.parent / source.replace("\\", "/")
        on_source(named)
        read[:] = [(named, own | extra)]
        return _read_source(named, own | extra, progress)

    on_source(file)
    if format == "import":
        scenario = with_import(Scenario(name, format, ""), import_world(file, extra, progress))
    elif format == "run":
        raise InputError(f"{name}: clumpsim.recording.sources.load_source loads a recorded run")
    else:
        scenario = _from_text(_read_text(file), format, name, fetch)
    if scenario.imported is None and options.needs_import:
        raise InputError(f"{name}: {NEEDS_IMPORT}")
    named, asked = read[0]
    imported = named.resolve() if scenario.imported else None
    loaded = SourceFile(
        file.resolve() if path else Path(name), imported, asked.area, asked.dimension
    )
    return replace(scenario, source_file=loaded).adding(drops, options.counters)


def from_text(
    text: str,
    format: Format = "toml",
    name: str = "scenario",
    *,
    imported: ImportedWorld | None = None,
    function: str | None = None,
) -> Scenario:
    """Reads no file: what the text names as its `source` must be given."""

    def fetch(source: str, own: Request) -> ImportedWorld | str:
        found = imported or function
        if found is None:
            raise InputError("a scenario with a source must be loaded from a file")
        return found

    if format == "import" and imported:
        return with_import(Scenario(name, format, ""), imported)
    return _from_text(text, format, name, fetch)


def format_of(file: Path) -> Format:
    if not file.exists():
        hint = suggestion(file.name, (other.name for other in file.parent.glob("*")))
        raise InputError(f"{file}: no such file{hint}")
    if file.is_dir():
        return "import"
    if file.suffix.lower() not in FORMATS:
        raise InputError(
            f"{file}: a source must be a .toml, .mcfunction or .clump file, a server's or a save's "
            "folder, a .zip of one, an .mca, or a .litematic, .schem, .nbt or .snbt; unpack any "
            "other archive first"
        )
    return FORMATS[file.suffix.lower()]


def _from_text(text: str, format: Format, name: str, fetch: Fetch) -> Scenario:
    if format == "toml":
        return read_scenario(text, name, fetch)
    return Scenario(name, format, text, steps=(Step(read_commands(text, name)),))


def _read_source(file: Path, request: Request, progress: Progress) -> ImportedWorld | str:
    format = format_of(file)
    if format == "import":
        return import_world(file, request, progress)
    if format != "mcfunction":
        raise InputError("source names a save, a build or a .mcfunction, not another scenario")
    if request.needs_import:
        raise InputError(NEEDS_IMPORT)
    return _read_text(file)


def _demo_path() -> Path:
    """A wheel carries the demo in the package; a checkout has it in configs/."""
    package = Path(__file__).parents[1]
    shipped = package / "demo.toml"
    return shipped if shipped.exists() else package.parents[1] / "configs" / "demo.toml"


def _read_text(file: Path) -> str:
    try:
        if file.stat().st_size > FILE_BYTES_MAX:
            raise InputError(f"{file}: a source may be {FILE_BYTES_MAX // 2**20} MiB at most")
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}:{line}: this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
