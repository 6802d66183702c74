"""Compiling whole families of kernels, on several cores, and saying so."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any

from clumpsim.core.cores import usable_cores
from clumpsim.jit import cache
from clumpsim.jit.compile_helpers import compile_together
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
    names = [one.name for one in kernels if one.name.startswith("clumpsim.")]
    modules = {name.rpartition(".")[0] for name in names}
    helpers = min(usable_cores(), PROCESSES_MAX, len(modules)) - 1
    if helpers > 0:
        compile_together(names, helpers)


Kernel.on_missing = staticmethod(lambda missing: compile_families([missing.family]))
