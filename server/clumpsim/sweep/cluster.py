"""Runs on a Dask cluster. The scheduler itself redoes those of a lost worker."""

import logging
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from typing import Any

from clumpsim.errors import InputError
from clumpsim.sweep.fingerprint import code_fingerprint
from clumpsim.sweep.measuring import Outcome
from clumpsim.sweep.plan import Job
from clumpsim.sweep.workers import Finished, perform

CONNECT_SECONDS = 10
_SAME_RELEASE = (
    "install the same clumpsim, with its cluster extra, on the scheduler and all workers"
)


def run_on_cluster(
    parcel: bytes, jobs: Sequence[Job], address: str, log: Callable[[str], None]
) -> Finished:
    try:
        import distributed
    except ModuleNotFoundError:
        raise InputError('--scheduler needs the cluster extra: pip install ".[cluster]"') from None
    # Dask logs as tracebacks what is raised here as well.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    place = f"--scheduler {address}"
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{place}: no Dask scheduler answers there ({error})") from None
    with closing(client):
        try:
            if not client.nthreads():
                log(f"waiting for a worker; start one with: dask worker {address}")
            futures = _submit(client, parcel, jobs)
            for future in distributed.as_completed(futures, loop=client.loop):
                yield futures[future], future.result()
                future.release()  # or the scheduler would redo it on losing the worker
        except distributed.KilledWorker:
            raise InputError(
                f"{place}: a run keeps killing workers; are they short of memory?"
            ) from None
        except (CancelledError, OSError):
            raise InputError(f"{place}: the scheduler was lost; sweep again to resume") from None
        except (ImportError, AttributeError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"{place}: {cause}; {_SAME_RELEASE}") from None


def _submit(client: Any, parcel: bytes, jobs: Sequence[Job]) -> dict[Any, Job]:
    # As a task's result, not scattered, the parcel outlives the workers that hold it.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(bytes, parcel, pure=False)
    code = code_fingerprint()
    return {client.submit(_perform_if_same, code, shared, job, pure=False): job for job in jobs}


def _perform_if_same(code: str, parcel: bytes, job: Job) -> Outcome:
    if code != code_fingerprint():
        raise ImportError("a worker has another version of clumpsim")
    return perform(parcel, job)
