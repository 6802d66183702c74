"""The report's page for a single run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clumpsim.scenario import Run
from clumpsim.sweep.measuring import Meter
from clumpsim.sweep.plan import Job, Plan, Setting
from clumpsim.sweep.report import render_report
from clumpsim.sweep.results import Results


@contextmanager
def reporting(
    run: Run, advance: Callable[[int], None], path: Path
) -> Iterator[Callable[[int], None]]:
    """Yields an `advance` that measures. Writes the page once the run has reached its end."""
    meter = Meter(run, advance)
    yield meter.advance
    job = Job(Setting(bool(run.world.rules["enable_clumping"])), run.scenario.seed)
    plan = Plan(run.scenario, {}, (job.setting,), (job.seed,))
    path.write_bytes(render_report(Results(plan, {job: meter.outcome()}), advice=None))
