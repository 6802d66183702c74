"""Compiling whole families of kernels, on several cores, and saying so."""

import importlib
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from clumpsim.core.cores import usable_cores
from clumpsim.jit import cache
from clumpsim.jit.kernel import Kernel

PROCESSES_MAX = 4  # each takes seconds to start, and compiles the common helpers again

_announce: Callable[[str], object] = logging.getLogger("clumpsim").info


def announce_with(announce: Callable[[str], object]) -> None:
    """From now on, this hears of each compilation before it begins."""
    global _announce
    _announce = announce


def all_families() -> list[str]:
    return list(dict.fromkeys(kernel.family for kernel in Kernel.all))


def compile_families(families: Collection[str]) -> None:
    """Compile those of their kernels that the cache lacks."""
    missing = [one for one in Kernel.all if one.family in families and not one.is_compiled]
    if not missing:
        return
    names = list(dict.fromkeys(one.family for one in missing))
    listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    if cache.cache_folder() is None:
        _announce(
            f"Compiling the code for {listed}. Set NUMBA_CACHE_DIR to a writable folder to do so "
            "only once."
        )
    else:
        _announce(f"Compiling the code for {listed}. This takes some seconds, and only once.")
        with suppress(OSError):  # then this process does it all
            _compile_in_parallel(missing)
    for kernel in missing:
        kernel.compile()


def load_families(families: Collection[str]) -> None:
    """Make them ready, so that no tick has to wait for one."""
    compile_families(families)
    for kernel in Kernel.all:
        if kernel.family in families:
            kernel.compile()


def _compile_in_parallel(kernels: Sequence[Kernel[..., Any]]) -> None:
    """numba compiles under one lock, so other processes help and leave their work in the cache."""
    names = [one.name for one in kernels if one.name.startswith("clumpsim.")]
    modules = {name.rpartition(".")[0] for name in names}
    helpers = min(usable_cores(), PROCESSES_MAX, len(modules)) - 1
    with tempfile.TemporaryDirectory() as claims, ExitStack() as running:
        # Neighbours in the list share helpers, so the others start from its far end.
        script = f"from {__name__} import compile_unclaimed as run; run({claims!r}, {names[::-1]})"
        processes = []
        for _ in range(helpers):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", script],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
            running.enter_context(process)
            running.callback(process.kill)  # if this process is interrupted
            processes.append(process)
        compile_unclaimed(claims, names)
        for process in processes:
            process.wait()


def compile_unclaimed(claims: str, names: Sequence[str]) -> None:
    """Compile each kernel that no other process has begun."""
    for name in names:
        module, _, function = name.rpartition(".")
        kernel = getattr(importlib.import_module(module), function)
        with suppress(FileExistsError):
            Path(claims, name).touch(exist_ok=False)
            kernel.compile()


Kernel.on_missing = staticmethod(lambda missing: compile_families([missing.family]))
