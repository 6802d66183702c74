"""Loading any source that the command line takes: what `scenario.load` reads, or a recorded run."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from clumpsim.core.errors import InputError
from clumpsim.core.text import spell_place
from clumpsim.importers.request import Progress, Request, no_progress
from clumpsim.recording.recording import load_run
from clumpsim.scenario import Scenario, load
from clumpsim.scenario.files import NEEDS_IMPORT, format_of
from clumpsim.scenario.model import Drop


def load_source(
    path: str | os.PathLike[str] | None = None,
    request: Request | None = None,
    *,
    drops: Sequence[Drop] = (),
    progress: Progress = no_progress,
    on_source: Callable[[Path], object] = lambda path: None,
) -> Scenario:
    """It takes the same arguments as `scenario.load`."""
    if path is None or format_of(Path(path)) != "run":
        return load(path, request, drops=drops, progress=progress, on_source=on_source)
    file, request = Path(path), request or Request()
    on_source(file)
    if request.needs_import:
        raise InputError(f"{file}: {NEEDS_IMPORT}; a run keeps those that it started with")
    scenario = load_run(file)
    if (imported := scenario.imported) and (gap := imported.report.collection):
        # A run does not keep where its gaps are, so any of them may affect a new counter.
        added = (spell_place(cell) for cell in request.counters if cell not in scenario.counters)
        incomplete = {**dict.fromkeys(added, gap), **imported.report.incomplete}
        report = replace(imported.report, incomplete=incomplete)
        scenario = replace(scenario, imported=replace(imported, report=report))
    if scenario.past and (drops or request.counters):
        scenario = replace(scenario, past=scenario.past.what_if())
    return scenario.adding(drops, request.counters)
