"""Carrying out a plan: only the runs that its folder does not hold yet."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from clumpsim.measuring import Outcome
from clumpsim.sweep.cluster import run_on_cluster
from clumpsim.sweep.fingerprint import code_fingerprint, fingerprint
from clumpsim.sweep.folder import Folder
from clumpsim.sweep.plan import Job, Plan
from clumpsim.sweep.pool import Pool
from clumpsim.sweep.results import Results
from clumpsim.sweep.workers import pack, run_locally


def carry_out(
    plan: Plan,
    folder: Folder,
    *,
    pool: Pool,
    scheduler: str | None,
    log: Callable[[str], None],
    on_progress: Callable[[int], None],
) -> Results:
    keys = _keys(plan)
    kept = folder.recall(list(keys.values()))
    outcomes = {job: kept[key] for job, key in keys.items() if key in kept}
    keeping = threading.Lock()

    def keep(job: Job, outcome: Outcome) -> None:
        with keeping:
            folder.keep(keys[job], outcome)
            outcomes[job] = outcome
            on_progress(len(outcomes))

    if outcomes:
        log(f"resuming: {len(outcomes):,} of {len(keys):,} runs are already in {folder.path}")
    if waiting := [job for job in keys if job not in outcomes]:
        on_progress(len(outcomes))
        parcel = pack(plan.scenario)
        if scheduler is None:
            run_locally(parcel, waiting, pool, keep, log)
        else:
            with closing(run_on_cluster(parcel, waiting, scheduler, log)) as finishing:
                for job, outcome in finishing:
                    keep(job, outcome)
    return Results(plan, outcomes)


def _keys(plan: Plan) -> dict[Job, str]:
    """A key covers all that can change a run's outcome."""
    shared = fingerprint((code_fingerprint(), replace(plan.scenario, name="", seed=0)))
    return {job: fingerprint((shared, job.setting.rules, job.seed)) for job in plan.jobs}
