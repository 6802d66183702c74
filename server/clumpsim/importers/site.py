"""The loaded part of a save or a build, as plain data that needs no file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from numpy.typing import NDArray

from clumpsim.core.geometry import Cell

BUILD_SUFFIXES = (".litematic", ".schem", ".schematic", ".nbt", ".snbt")
BEDROCK_SUFFIXES = (".mcworld", ".mcstructure", ".mctemplate")
SUFFIXES = (*BUILD_SUFFIXES, *BEDROCK_SUFFIXES, ".mca", ".mcc", ".mcr", ".dat")

Progress = Callable[[str, float], object]  # what is being done, and the share of it that is over


def no_progress(task: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class Request:
    """What to load of a source, from a scenario's `[world]` or from the options."""

    at: Cell | None = None
    area: tuple[float, ...] | None = None  # X Z X Z, in blocks
    dimension: str | None = None
    counters: tuple[Cell, ...] = ()  # for any source; in a save they must be loaded
    drops: tuple[tuple[float, ...], ...] = ()  # the X Y Z X Y Z of each, which must be loaded

    @property
    def needs_site(self) -> bool:
        return bool(self.at or self.area or self.dimension)

    def __or__(self, other: "Request") -> "Request":
        return Request(
            other.at or self.at,
            other.area or self.area,
            other.dimension or self.dimension,
            self.counters + other.counters,
            self.drops + other.drops,
        )


@dataclass(frozen=True)
class Omissions:
    """What a run leaves out of its source."""

    notes: tuple[str, ...] = ()  # all of it in words, with coordinates
    # Why a counter's rate is incomplete: by its wool's colour, or by its place, as in "8 63 8".
    # `Run.incomplete` has them all by colour.
    incomplete: Mapping[str, str] = field(default_factory=dict)
    collection: str | None = None  # why the total that hoppers collect is incomplete

    def __bool__(self) -> bool:
        return bool(self.notes)


@dataclass(frozen=True, eq=False, repr=False)
class Site:
    is_build: bool  # it stands on the scenario's floor; a save stands in the void
    seed: int | None
    spawn: Sequence[float]
    area: NDArray[Any] | None  # the chunks; all others are a wall
    palette: Sequence[str]  # block states; the first entry leaves a cell as it is
    section_places: NDArray[Any]
    sections: Sequence[bytes]  # see loaded_chunks.pack_section
    kinds: Sequence[Sequence[Any]]  # the fields of each Kind
    tag_sets: Sequence[Sequence[str]]
    items: Mapping[
        str, NDArray[Any]
    ]  # the columns of loaded_chunks.ITEM, in the order of their ids
    containers: NDArray[Any]  # x, y, z and cooldown, in placing order
    stacks: NDArray[Any]  # the row of a container, slot, kind and count
    ticks: Sequence[Sequence[Any]]  # due tick; water, lava or column; x, y, z
    notes: Sequence[str]
    incomplete: Mapping[str, str]
    collection: str | None
    drop_example: str

    @property
    def omissions(self) -> Omissions:
        return Omissions(tuple(self.notes), self.incomplete, self.collection)

    def suggested_drop(self) -> str:
        """A `--drop` option to start from: over the largest pile, or else over a hopper."""
        return self.drop_example

    def plain(self) -> dict[str, Any]:
        """Names, numbers, bytes and arrays, from which `Site(**plain)` makes it again."""
        return {one.name: getattr(self, one.name) for one in fields(self)}
