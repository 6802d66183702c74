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
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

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
    fingerprint.update(bytes(package))  # numba keeps each installation apart
    for source in [*sources, package / "limits.py"]:
        fingerprint.update(source.read_bytes() + str(source.stat().st_mtime).encode())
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


def direct(compiled: Function) -> Function:
    """A kernel without numba's check of argument types, which in a small world costs as much as
    the work. Only for callers that always pass the same types."""
    dispatcher: Any = compiled
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = dispatcher.compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(Function, call)


def helper(function: Function) -> Function:
    """Called from kernels."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Called from kernels, so often that the call itself would show."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def _prefetch(typing_context: Any, array: Any, index: Any, offset: Any) -> Any:
    """prefetch(array, index, offset in bytes): start loading a line that will soon be used."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        view = context.make_array(array)(context, builder, values[0])
        row, extra = (
            context.cast(builder, values[at], signature.args[at], numba.intp) for at in (1, 2)
        )
        distance = builder.add(builder.mul(row, builder.extract_value(view.strides, 0)), extra)
        address = cgutils.pointer_add(builder, view.data, distance, cgutils.voidptr_t)
        hints = [cgutils.int32_t(hint) for hint in (0, 3, 1)]  # to read, to keep close, as data
        shape = cgutils.ir.FunctionType(
            cgutils.ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3
        )
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, index, offset), generate


prefetch: Callable[[Any, int, int], None] = intrinsic(_prefetch)
