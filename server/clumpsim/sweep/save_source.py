"""A save or a server as the source of a sweep, which searches it for farms."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from clumpsim.core.geometry import Cell
from clumpsim.importers.request import BUILD_SUFFIXES, Progress, Request, no_progress
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Scenario
from clumpsim.scenario.files import format_of
from clumpsim.scenario.model import Drop, Feed, Gauge


def is_a_save(source: Path) -> bool:
    """Whether it is a save, a part of one, a server's folder or an archive."""
    is_build = source.is_file() and source.suffix.lower() in BUILD_SUFFIXES
    return format_of(source) == "import" and not is_build


@dataclass(frozen=True)
class SaveSource:
    """Nothing of it is read yet. The options narrow the search, or correct what it finds."""

    path: Path
    request: Request = field(default_factory=Request)  # the area, the dimension and the counters
    drops: tuple[Drop, ...] = ()
    feeds: tuple[Feed, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    chosen: tuple[Cell, ...] = ()  # only the farms nearest to these places are tested
    farms_max: int | None = None
    seed: int | None = None
    ticks: int | None = None
    progress: Progress = no_progress

    @property
    def name(self) -> str:
        return str(self.path)

    @property
    def names_an_inflow(self) -> bool:
        return bool(self.drops or self.feeds)

    def override(self, *, ticks: int | None) -> "SaveSource":
        return self if ticks is None else replace(self, ticks=ticks)

    def load_as_one_world(self) -> Scenario:
        scenario = load_source(self.path, self.request, drops=self.drops, progress=self.progress)
        self.progress("loading", 1.0)
        scenario = scenario.feeding(self.feeds).gauging(self.gauges)
        return scenario.override(seed=self.seed, ticks=self.ticks)
