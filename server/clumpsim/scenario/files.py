"""From a file, or from its text, to a scenario."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.text import spell_place
from clumpsim.gamedata.items import Kind
from clumpsim.importers.site import SUFFIXES, Progress, Request, Site, no_progress
from clumpsim.recording import SUFFIX
from clumpsim.scenario.functions import read_commands
from clumpsim.scenario.model import Drop, Format, Scenario, Step
from clumpsim.scenario.schema import Fetch, on_site, read_scenario

FILE_BYTES_MAX = 2**26
FORMATS: dict[str, Format] = {".toml": "toml", ".mcfunction": "mcfunction", SUFFIX: "run"}
FORMATS |= dict.fromkeys(SUFFIXES, "site")

_NEEDS_SITE = "an area, a dimension or a place is for a save or a build"


def load(
    path: str | os.PathLike[str] | None = None,
    request: Request | None = None,
    *,
    drops: Sequence[Drop] = (),
    progress: Progress = no_progress,
    on_source: Callable[[Path], object] = lambda path: None,
) -> Scenario:
    """The scenario in a file, a recorded run, a save or a build; with no path, the built-in demo.

    `request` and `drops` go on top of what a scenario file asks for itself. `on_source` hears
    of the path, and of the one that a scenario names as its `source`.
    """
    file = _demo_path() if path is None else Path(path)
    name, format = file.name if path is None else str(file), format_of(file)
    options = request or Request()
    extra = replace(options, drops=tuple((*drop.low, *drop.high) for drop in drops))

    def fetch(source: str, own: Request) -> Site | str:
        named = file.parent / source.replace("\\", "/")
        on_source(named)
        return _read_source(named, own | extra, progress)

    on_source(file)
    if format == "site":
        scenario = on_site(Scenario(name, format, ""), _load_site(file, extra, progress))
    elif format == "run":
        scenario = _load_run(file, options, bool(drops or options.counters))
    else:
        scenario = _from_text(_read_text(file), format, name, fetch)
    if scenario.site is None and options.needs_site:
        raise InputError(f"{name}: {_NEEDS_SITE}")
    counters = (*scenario.counters, *options.counters)
    return replace(scenario, drops=(*scenario.drops, *drops), counters=counters)


def from_text(
    text: str,
    format: Format = "toml",
    name: str = "scenario",
    *,
    site: Site | None = None,
    function: str | None = None,
) -> Scenario:
    """Reads no file: what the text names as its `source` must be given."""

    def fetch(source: str, own: Request) -> Site | str:
        found = site or function
        if found is None:
            raise InputError("a scenario with a source must be loaded from a file")
        return found

    if format == "site" and site:
        return on_site(Scenario(name, format, ""), site)
    return _from_text(text, format, name, fetch)


def to_plain(scenario: Scenario) -> dict[str, Any]:
    """All of a scenario, with the options it was given, as names, numbers, bytes and arrays."""
    return {
        "text": [scenario.text, scenario.format, scenario.name],
        "site": scenario.site and scenario.site.plain(),
        "function": scenario.function,
        "seed": scenario.seed,
        "ticks": scenario.ticks,
        "rules": {name: scenario.rules[name] for name in sorted(scenario.pinned)},
        "drops": [astuple(drop) for drop in scenario.drops],
        "counters": [list(cell) for cell in scenario.counters],
    }


def from_plain(plain: Mapping[str, Any]) -> Scenario:
    site = plain["site"] and Site(**plain["site"])
    drops = tuple(
        Drop(line, Kind(*kind), per_hour, tuple(low), tuple(high), count)
        for line, kind, per_hour, low, high, count in plain["drops"]
    )
    # Format 1 has no such key: its counters are hoppers that face wool in the stored site.
    counters = tuple((x, y, z) for x, y, z in plain.get("counters", ()))
    scenario = from_text(*plain["text"], site=site, function=plain["function"])
    scenario = replace(scenario, drops=drops, counters=counters)
    return scenario.override(seed=plain["seed"], ticks=plain["ticks"], rules=plain["rules"])


def format_of(file: Path) -> Format:
    if not file.exists():
        hint = suggestion(file.name, (other.name for other in file.parent.glob("*")))
        raise InputError(f"{file}: no such file{hint}")
    if file.is_dir():
        return "site"
    if file.suffix.lower() not in FORMATS:
        raise InputError(
            f"{file}: a source must be a .toml, .mcfunction or .clump file, a save's folder or "
            ".mca, or a .litematic, .schem, .nbt or .snbt; unpack an archive first"
        )
    return FORMATS[file.suffix.lower()]


def _from_text(text: str, format: Format, name: str, fetch: Fetch) -> Scenario:
    if format == "toml":
        return read_scenario(text, name, fetch)
    return Scenario(name, format, text, steps=(Step(read_commands(text, name)),))


def _read_source(file: Path, request: Request, progress: Progress) -> Site | str:
    format = format_of(file)
    if format == "site":
        return _load_site(file, request, progress)
    if format != "mcfunction":
        raise InputError("source names a save, a build or a .mcfunction, not another scenario")
    if request.needs_site:
        raise InputError(_NEEDS_SITE)
    return _read_text(file)


def _load_site(file: Path, request: Request, progress: Progress) -> Site:
    from clumpsim.importers.loading import load_site  # the readers take a while to import

    return load_site(file, request, progress)


def _load_run(file: Path, request: Request, changed: bool) -> Scenario:
    from clumpsim.recording.recording import load_run  # runs are built on scenarios

    if request.needs_site:
        raise InputError(f"{file}: {_NEEDS_SITE}; a run keeps those that it started with")
    scenario = load_run(file)
    if (site := scenario.site) and site.collection:
        # A run does not keep where its gaps are, so any of them may affect a new counter.
        added = (spell_place(cell) for cell in request.counters if cell not in scenario.counters)
        incomplete = {**dict.fromkeys(added, site.collection), **site.incomplete}
        scenario = replace(scenario, site=replace(site, incomplete=incomplete))
    return (
        replace(scenario, past=scenario.past.what_if()) if scenario.past and changed else scenario
    )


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
