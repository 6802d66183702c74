"""The three ways to start a server. Each checks its input, and returns the rest of the work."""

from collections.abc import Callable
from pathlib import Path

from clumpsim.host.playback import Playback
from clumpsim.host.simulation import Simulation
from clumpsim.runs import opening
from clumpsim.runs.recording import Recording, check_header
from clumpsim.scenario import Scenario

Begin = Callable[[], Simulation]
Warn = Callable[[str], object]


def afresh(scenario: Scenario, path: Path | None, recorded: bool) -> Begin:
    if path:
        opening.check_unused(path)

    def begin() -> Simulation:
        simulation = Simulation(scenario)
        if recorded:
            simulation.recorder = opening.record(simulation.run, path)
        return simulation

    return begin


def resumed(path: Path, recorded: bool, warn: Warn) -> Begin:
    check_header(path)

    def begin() -> Simulation:
        if recorded:
            return Simulation(*opening.resume(path, warn))
        with Recording(path) as recording:
            return Simulation(opening.catch_up(recording, warn))

    return begin


def played_back(path: Path, scenario: Scenario | None, warn: Warn, *, what_if: bool) -> Begin:
    """`scenario` is the run under the options, if any were given."""
    recording = Recording(path)
    shown = scenario or recording.scenario
    last = min(shown.ticks, recording.past.last_tick)
    for note in recording.past.notes:
        warn(f"{path}: {note}")
    if what_if:
        recording.close()
        return lambda: Playback(shown, last, None)
    if recording.other_mechanics:
        warn(f"{path}: {recording.other_mechanics}, so it may differ between its snapshots")
    return lambda: Playback(recording.scenario, last, recording)
