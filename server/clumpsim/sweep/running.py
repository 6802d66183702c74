"""Carrying out a sweep: only the runs that its folder does not hold yet."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from typing import Any, TypeVar

from clumpsim.measuring import Outcome
from clumpsim.rules import ItemTable
from clumpsim.scenario import Scenario
from clumpsim.sweep.cluster import run_on_cluster
from clumpsim.sweep.fingerprint import code_fingerprint, fingerprint
from clumpsim.sweep.folder import Folder
from clumpsim.sweep.pool import Pool
from clumpsim.sweep.workers import Task, pack, run_locally

SomeTask = TypeVar("SomeTask", bound=Task)
SomeOutcome = TypeVar("SomeOutcome", bound=Outcome)


def carry_out(
    batches: Sequence[tuple[Scenario, Sequence[SomeTask]]],
    restore: Callable[..., SomeOutcome],
    folder: Folder | None,
    *,
    pool: Pool,
    scheduler: str | None,
    log: Callable[[str], None],
    on_progress: Callable[[int], None],
    stage: str = "",
) -> dict[SomeTask, SomeOutcome]:
    """A batch is a scenario with its jobs. `restore` makes an outcome of its kept fields.

    `stage` names one round of several, after which the workers stay. A job whose identity is None
    is not kept.
    """
    keys: dict[SomeTask, str] = {}  # a key covers all that can change a run's outcome
    for scenario, jobs in batches:
        shared = fingerprint(
            (code_fingerprint(), replace(scenario, name="", seed=0, source_file=None))
        )
        known = (job for job in jobs if job.identity is not None)
        keys |= {job: fingerprint((shared, job.identity)) for job in known}
    kept = folder.recall(list(keys.values())) if folder else {}
    outcomes = {job: restore(**_with_tables(kept[key])) for job, key in keys.items() if key in kept}
    keeping, writes = threading.Lock(), list[Future[None]]()

    def keep(job: Any, outcome: Any) -> None:
        with keeping:
            if writes and writes[-1].done():
                writes.pop().result()  # a full disk stops the sweep
            if folder and job in keys:
                writes.append(writer.submit(folder.keep, keys[job], vars(outcome)))
            outcomes[job] = outcome
            on_progress(len(outcomes))

    if folder and outcomes:
        total = sum(len(jobs) for _, jobs in batches)
        share = "some" if stage else f"{len(outcomes):,} of {total:,}"
        log(f"resuming: {share} runs are already in {folder.path}")
    parcels: dict[Task, bytes] = {}
    for scenario, jobs in batches:
        if waiting := [job for job in jobs if job not in outcomes]:
            parcels |= dict.fromkeys(waiting, pack(scenario))
    if parcels:
        on_progress(len(outcomes))
        with ThreadPoolExecutor(1) as writer:  # the next run need not wait for the disk
            if scheduler is None:
                run_locally(parcels, pool, keep, log, keep_workers=bool(stage))
            else:
                with closing(run_on_cluster(parcels, scheduler, log)) as finishing:
                    for job, outcome in finishing:
                        keep(job, outcome)
        for write in writes:
            write.result()
    return outcomes


def _with_tables(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has made a plain dict of each rule that is a table."""
    rules = fields["rules"].items()
    typed = {name: ItemTable(one) if isinstance(one, dict) else one for name, one in rules}
    return fields | {"rules": typed}
