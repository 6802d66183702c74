"""How kernels are compiled, and where the results are kept."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels allocate nothing, so numba need not count references to the arrays that they pass
# around, which would cost more than the physics. No fastmath: it changes results.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def cache_folder() -> Path | None:
    """Where this very code is cached, or None if nothing can be written there.

    numba only notices a change in a kernel's own file, so the folder's name covers all the
    code and constants that can end up inside a kernel.
    """
    package = Path(__file__).parents[1]
    sources = [*sorted(package.glob("kernels/*.py")), package / "gamedata/traits.py"]
    fingerprint = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [*sources, package / "limits.py"]:
        fingerprint.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("clumpsim", False)
    folder = Path(root) / f"kernels-{fingerprint.hexdigest()[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def kernel(function: Function) -> Function:
    """Called from Python. It releases the GIL."""
    folder, others_folder = cache_folder(), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        return cast(Function, numba.njit(nogil=True, cache=bool(folder), **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = others_folder


def helper(function: Function) -> Function:
    """Called from kernels."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Called from kernels, so often that the call itself would show."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))
