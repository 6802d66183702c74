"""A tour of every kernel, for a process with NUMBA_BOUNDSCHECK=1. Prints a digest."""

import sys

import numba
from numba.core.dispatcher import Dispatcher

from clumpsim.engine.rehearsal import rehearse
from tests.proof.fairground import crowded_fairground, fairground, run_events
from tests.proof.scenes import SCENES
from tests.proof.twins import play


def unused_kernels():
    return [
        f"{name}.{key}"
        for name, module in sys.modules.items()
        if name.startswith("clumpsim.")
        for key, value in vars(module).items()
        if isinstance(value, Dispatcher) and not value.signatures
    ]


if __name__ == "__main__":
    assert numba.config.BOUNDSCHECK
    rehearse()
    for scene in SCENES:
        play(scene(0))
    crowded_fairground(threads=2)
    watched = fairground()
    watched.journal.start()
    print(run_events(watched).digest())
    assert not unused_kernels(), unused_kernels()
