"""Three ways to get a simulation. Each checks its input, and returns a function to build it."""

from collections.abc import Callable
from pathlib import Path

from clumpsim.host.playback import Playback
from clumpsim.host.simulation import Simulation
from clumpsim.recording import opening
from clumpsim.recording.recording import Recording, check_header
from clumpsim.scenario import Scenario

Build = Callable[[], Simulation]
Warn = Callable[[str], object]


def new_run(scenario: Scenario, path: Path | None, recorded: bool) -> Build:
    if path:
        opening.check_unused(path)

    def build() -> Simulation:
        simulation = Simulation(scenario)
        if recorded:
            simulation.recorder = opening.record(simulation.run, path)
        return simulation

    return build


def resumed_run(path: Path, recorded: bool, warn: Warn) -> Build:
    check_header(path)

    def build() -> Simulation:
        if recorded:
            return Simulation(*opening.resume(path, warn))
        with Recording(path) as recording:
            return Simulation(opening.catch_up(recording, warn))

    return build


def playback(path: Path, scenario: Scenario | None, warn: Warn, *, what_if: bool) -> Build:
    """`scenario` is the recorded run with the command line's options applied, if any were given."""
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
