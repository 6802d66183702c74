"""Reading a build, or the area of a save that a run needs."""

from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import TypeVar

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Cell, Chunk, Vector
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.entities.minecarts.store import HOPPER, TYPES
from clumpsim.importers.anvil.dimensions import NETHER
from clumpsim.importers.anvil.gathering import WORLD_CHUNKS, Gathering
from clumpsim.importers.anvil.regions import Region
from clumpsim.importers.anvil.save import BEDROCK, Save
from clumpsim.importers.anvil.scanning import Scanner
from clumpsim.importers.area import Area, chunk_of
from clumpsim.importers.frames import take_read_frames
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.installation.opening import open_source
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.palettes import Palettes
from clumpsim.importers.request import BEDROCK_SUFFIXES, BUILD_SUFFIXES, Progress, Request
from clumpsim.importers.schematics.formats import read_build

AREA_CHUNKS_MAX = 2**14
MARGIN = 2  # chunks around those with items or hoppers

Result = TypeVar("Result")


@dataclass
class SourceContents:
    """What was read of a save or a build, before it is surveyed or imported."""

    loaded: LoadedChunks
    title: str
    bounds: tuple[Cell, Cell] | None
    chunks: Set[Chunk] | None = None  # those with terrain; None for a build on an endless floor
    is_build: bool = False
    seed: int | None = None
    spawn: Vector | None = None
    notes: list[str] = field(default_factory=list)
    damage: list[str] = field(default_factory=list)
    is_nether: bool = False
    rain_ticks: int = 0  # for how long the rain goes on
    server: DetectedServer = field(default_factory=DetectedServer)

    def __post_init__(self) -> None:
        self.frames = take_read_frames(self.loaded)


def read_area(path: Path, request: Request, progress: Progress) -> SourceContents:
    return read_source(path, request, progress, partial(_read_area, request, progress))


def read_source(
    path: Path,
    request: Request,
    progress: Progress,
    read_save: Callable[[Save, DetectedServer], Result],
) -> SourceContents | Result:
    """A build is read whole; a save is handed to `read_save` while it is open."""
    with _errors_naming(path):
        if _is_build(path):
            return _read_build(path, request)
        _refuse_placing(request)
        with open_source(path, request.dimension, progress) as (save, server):
            return read_save(save, server) if save else _without_world(request, server)


def _read_area(
    request: Request, progress: Progress, save: Save, server: DetectedServer
) -> SourceContents:
    scanner = Scanner(progress)
    found: list[tuple[Region, Chunk, LoadedChunks]] = []
    wanted = _given_area(request.area) if request.area else set()
    if not request.area:
        wanted = _search(save, scanner, request, found)
    places = {(x >> 5, z >> 5) for x, z in wanted}
    regions = [region for region in save.regions if (region.x, region.z) in places]
    found += scanner.read("loading", regions, wanted)
    # This order decides the ids and the hoppers' turns, so it must not depend on the search.
    found.sort(key=lambda one: (one[1], one[0].file.parent.name.lower()))
    gathering = Gathering(scanner.palettes)
    gathering.add_all(found)
    contents = contents_of(save, server, gathering, scanner.damage)
    if not contents.chunks:
        raise InputError(describe_missing_terrain(contents, request))
    return contents


def _without_world(request: Request, server: DetectedServer) -> SourceContents:
    """A server's settings alone apply to an empty build, which stands on the scenario's floor."""
    if request.area:
        raise InputError("it holds a server's settings and no world, so it has no area to load")
    title = "a server's settings, with no world"
    return SourceContents(
        LoadedChunks(Palettes()), title, None, is_build=True, spawn=(0.5, 64.0, 0.5), server=server
    )


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except BrokenPipeError:  # of our output, in which findings print while the source is open
        raise
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from None


def _is_build(path: Path) -> bool:
    if path.is_file() and path.suffix.lower() in BEDROCK_SUFFIXES:
        raise InputError(BEDROCK)
    return path.is_file() and path.suffix.lower() in BUILD_SUFFIXES


def _refuse_placing(request: Request) -> None:
    if request.at is not None:
        raise InputError("`at` places a build, and a save keeps its own coordinates")
    if request.placing not in (None, "saved"):
        raise InputError(f"placing by {request.placing} is for a build; a save goes on as saved")


def _read_build(path: Path, request: Request) -> SourceContents:
    if request.dimension is not None:
        raise InputError("a dimension is chosen in a save, and this is a build")
    volume = read_build(path, request.at, Area.around(request.area) if request.area else None)
    low, high = volume.low, volume.high
    chunks = _given_area(request.area) if request.area else None
    own = Area.around((low[0], low[2], high[0], high[2]))
    if chunks is not None and not any(chunk in own for chunk in chunks):
        corners = f"{spell_place(low)} to {spell_place(high)}"
        raise InputError(f"this area holds none of it; it stands from {corners}")
    return SourceContents(
        volume.loaded,
        "a build of " + " x ".join(str(b - a + 1) for a, b in zip(low, high, strict=True)),
        (low, high),
        chunks,
        is_build=True,
        spawn=((low[0] + high[0] + 1) / 2, high[1] + 1.0, (low[2] + high[2] + 1) / 2),
    )


def _given_area(corners: tuple[float, ...]) -> set[Chunk]:
    area = Area.around(corners)
    if len(area) > AREA_CHUNKS_MAX:
        raise InputError(f"an area has {AREA_CHUNKS_MAX:,} chunks at most, not {len(area):,}")
    return {(x, z) for x, z in area if x in WORLD_CHUNKS and z in WORLD_CHUNKS}


def _search(
    save: Save, scanner: Scanner, request: Request, found: list[tuple[Region, Chunk, LoadedChunks]]
) -> set[Chunk]:
    """The default area. Chunks that had to be parsed to find it are added to `found`."""
    wanted: set[Chunk] = set()

    def want(chunks: Iterable[Chunk]) -> None:
        around = range(-MARGIN, MARGIN + 1)
        wanted.update((x + i, z + k) for x, z in chunks for i, k in product(around, around))
        if len(wanted) > AREA_CHUNKS_MAX:
            raise InputError(
                f"its items and hoppers need more than {AREA_CHUNKS_MAX:,} chunks; "
                "choose a part with --area X Z X Z, as inspect suggests"
            )

    for box in request.drops:
        want(_given_area((box[0], box[2], box[3], box[5])))
    want(map(chunk_of, request.counters))
    mentioning = ("minecraft:item", "minecraft:hopper", TYPES[HOPPER])
    for region, chunk, loaded in scanner.read("searching", save.regions, mentioning=mentioning):
        has_lost_items = any(why in ("lost_clumps", "unreadable") for why, _ in loaded.left_out)
        collects = any(cart.type == TYPES[HOPPER] for cart, _ in loaded.minecarts)
        if loaded.item_rows or loaded.hoppers or collects or has_lost_items:
            want([chunk, *set(map(chunk_of, loaded.items[["x", "y", "z"]].tolist()))])
            found.append((region, chunk, loaded))
        else:
            scanner.forget(region, chunk)
    return wanted or _nearest_region(save)


def _nearest_region(save: Save) -> set[Chunk]:
    x, z = chunk_of(save.spawn or (0, 0, 0))
    nearest = min(save.regions, key=lambda one: abs(32 * one.x + 16 - x) + abs(32 * one.z + 16 - z))
    save.notes.append(f"there are no dropped items or hoppers, so {nearest.file.name} is loaded")
    return {(32 * nearest.x + i, 32 * nearest.z + k) for i, k in product(range(32), range(32))}


def contents_of(
    save: Save, server: DetectedServer, gathering: Gathering, damage: list[str]
) -> SourceContents:
    return SourceContents(
        gathering.loaded,
        f"{counted(len(gathering.chunks), 'chunk')} of {save.dimension.removeprefix('minecraft:')}",
        gathering.bounds(),
        gathering.chunks,
        seed=save.seed,
        spawn=save.spawn,
        notes=save.notes,
        damage=damage + save.unread,
        is_nether=save.dimension == NETHER,
        rain_ticks=save.rain_ticks,
        server=server,
    )


def describe_missing_terrain(contents: SourceContents, request: Request) -> str:
    cause = "it has no terrain for items to lie on: its region files are missing or empty"
    if request.area:
        cause = "it has no terrain in this area; --area takes block coordinates, X Z X Z"
    elif contents.damage:
        cause = "no chunk of terrain could be read"
    return f"{cause}; not read: {contents.damage[0]}" if contents.damage else cause
