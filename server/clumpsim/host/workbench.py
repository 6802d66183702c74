"""Follows a served world's set-up. Nothing that measures is loaded or run until there is one."""

from typing import TYPE_CHECKING

from clumpsim.commands import Reply
from clumpsim.engine.world import World
from clumpsim.scenario import Run
from clumpsim_client.wire import Message

if TYPE_CHECKING:
    from clumpsim.host.measurement import Measurement

QUERIES = ("setup", "filters")
_NO_SET_UP: Message = {"set_up": None, "rates": None, "backed_up": []}


class Workbench:
    def __init__(self) -> None:
        self._measurement: Measurement | None = None
        self._run: Run | None = None
        self._changes = 0  # of that run, when it was last looked at

    def advance(self, run: Run, ticks: int, seconds: float) -> None:
        """As `Run.advance`, but it may return early, at a reading."""
        (self._follow(run) or run).advance(ticks, seconds)

    def status(self, run: Run, *, is_frozen: bool) -> Message:
        """Keys of a frame's status. They hold nothing that a watcher may not see."""
        if self._measurement is None and run.world.counters.read():
            self._run = None  # wool has begun to count, which no command has told of
        measurement = self._follow(run)
        return measurement.status(is_frozen) if measurement else _NO_SET_UP

    def answer(self, run: Run, name: str) -> Reply:
        """To one of QUERIES. A copy of the set-up names the host's paths."""
        from clumpsim.host.set_up_copy import copy_set_up
        from clumpsim.host.set_up_status import list_filters

        if name == "filters":
            return list_filters(run.world)
        measurement = self._follow(run)
        return copy_set_up(run, measurement.sampler.ticks if measurement else 0)

    def _follow(self, run: Run) -> "Measurement | None":
        """Starts afresh after a change, and in a run that was replaced or has jumped ahead."""
        measurement = self._measurement
        has_jumped = measurement is not None and measurement.sampler.due <= run.world.now
        goes_on = run is self._run and not has_jumped
        if goes_on and run.changes == self._changes:
            return measurement
        self._run, self._changes = run, run.changes
        if not _has_set_up(run.world):
            self._measurement = None
        elif goes_on and measurement:
            measurement.restart()
        else:
            from clumpsim.host.measurement import Measurement

            self._measurement = Measurement(run)
        return self._measurement


def _has_set_up(world: World) -> bool:
    counters = world.counters.attached or world.counters.read()
    return bool(world.sources.count or len(world.feeds) or len(world.gauges) or counters)
