"""Compiling whole families of kernels, on several cores, and saying so."""

import importlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from clumpsim.core.cores import usable_cores
from clumpsim.jit import cache
from clumpsim.jit.kernel import Kernel

PROCESSES_MAX = 4  # each takes seconds to start, and compiles the common helpers again

_announce: Callable[[str], object] = logging.getLogger("clumpsim").info
_guard: Callable[[], AbstractContextManager[object]] = nullcontext


def announce_with(announce: Callable[[str], object]) -> None:
    """From now on, this hears of each compilation before it begins."""
    global _announce
    _announce = announce


@contextmanager
def compiling_within(guard: Callable[[], AbstractContextManager[object]]) -> Iterator[None]:
    """In this block, each compilation runs inside `with guard()`."""
    global _guard
    usual, _guard = _guard, guard
    try:
        yield
    finally:
        _guard = usual


def all_families() -> list[str]:
    return list(dict.fromkeys(kernel.family for kernel in Kernel.all))


def compile_families(families: Collection[str]) -> None:
    """Compile those of their kernels that the cache lacks."""
    missing = [one for one in Kernel.all if one.family in families and not one.is_compiled]
    if missing:
        with _guard():
            _compile(missing)


def _compile(missing: Sequence[Kernel[..., Any]]) -> None:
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
    if helpers < 1:
        return
    with ExitStack() as running:
        claims = running.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # Neighbours in the list share helpers, so the others start from its far end.
        script = f"from {__name__} import help_compile as run; run({claims!r}, {names[::-1]})"
        reports = []
        for _ in range(helpers):
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", script],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # so that it outlives Ctrl+C, and cleans up
            )
            running.enter_context(process)
            running.callback(process.kill)
            reports.append(process.stdout)
        compile_unclaimed(claims, names)
        for report in filter(None, reports):
            report.readline()


def help_compile(claims: str, names: Sequence[str]) -> None:
    """A helper process. It prints a line when it is done, and ends when its parent does."""

    def follow_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # the pipe closes however the parent ends
        shutil.rmtree(claims, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=follow_parent).start()
    try:
        compile_unclaimed(claims, names)
    finally:
        print(flush=True)


def compile_unclaimed(claims: str, names: Sequence[str]) -> None:
    """Compile each kernel that no other process has begun."""
    for name in names:
        module, _, function = name.rpartition(".")
        kernel = getattr(importlib.import_module(module), function)
        with suppress(FileExistsError):
            Path(claims, name).touch(exist_ok=False)
            kernel.compile()


Kernel.on_missing = staticmethod(lambda missing: compile_families([missing.family]))
