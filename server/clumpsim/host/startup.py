"""Three ways to get a simulation. Each checks its input, and returns a function to build it."""

from collections.abc import Callable
from pathlib import Path

from clumpsim.host.playback import Playback
from clumpsim.host.simulation import Simulation
from clumpsim.host.walks import end_recorded_walks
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


def source_kind(simulation: Simulation) -> str | None:
    """`save` or `build`, if the world was loaded from one."""
    imported = simulation.run.scenario.imported
    return None if imported is None else "build" if imported.is_build else "save"


def is_as_saved(simulation: Simulation) -> bool:
    """Whether it is a save or a build that no tick has changed yet."""
    is_live = not isinstance(simulation, Playback)
    return is_live and source_kind(simulation) is not None and simulation.world.now == 0


def opens_frozen(simulation: Simulation) -> bool:
    """Running, its items would merge and despawn before anyone saw them.

    A scenario that starts the clock itself has its way.
    """
    first_steps = (step for step in simulation.run.scenario.steps if step.at == 0)
    paces = (command.pace for step in first_steps for _, command in step.commands)
    starts = any(pace and pace.action in ("unfreeze", "sprint", "step") for pace in paces)
    return is_as_saved(simulation) and not starts


def resumed_run(path: Path, recorded: bool, warn: Warn) -> Build:
    check_header(path)

    def build() -> Simulation:
        if recorded:
            simulation = Simulation(*opening.resume(path, warn))
        else:
            with Recording(path) as recording:
                simulation = Simulation(opening.catch_up(recording, warn))
        end_recorded_walks(simulation, path)
        return simulation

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
