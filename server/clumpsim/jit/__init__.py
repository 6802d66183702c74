"""How kernels are written, compiled and cached. It knows nothing of the game."""

from clumpsim.jit.families import compile_families, load_families
from clumpsim.jit.intrinsics import call_kernel_at, prefetch
from clumpsim.jit.kernel import Kernel, helper, inlined, kernel
from clumpsim.jit.shared import Array, Record, Shared, callback, record

__all__ = [
    "Array",
    "Kernel",
    "Record",
    "Shared",
    "call_kernel_at",
    "callback",
    "compile_families",
    "helper",
    "inlined",
    "kernel",
    "load_families",
    "prefetch",
    "record",
]
