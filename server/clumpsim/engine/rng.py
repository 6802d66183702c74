"""The draws of `core.rng`, for kernels."""

import numpy as np

from clumpsim.core import rng
from clumpsim.jit import Shared, inlined

_GOLDEN = np.uint64(rng.GOLDEN)
_FIRST, _SECOND = map(np.uint64, rng.MULTIPLIERS)


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND
    return bits ^ bits >> np.uint64(31)


@inlined
def draw(seed: int, stream: int, index: int) -> float:
    key = _mix(_mix(np.uint64(seed) + _GOLDEN) + np.uint64(stream) * _GOLDEN)
    return float(_mix(key + np.uint64(index) * _GOLDEN) >> np.uint64(11)) / 2.0**53


class WorldRng(Shared, rng.Rng):
    """A sequence from which both Python and kernels draw."""

    seed: int
    drawn: int

    def __init__(self, seed: int) -> None:
        rng.Rng.__init__(self, seed)
        self.seed = seed


@inlined
def next_uniform(sequence: WorldRng) -> float:
    sequence.drawn += 1
    return draw(sequence.seed, 0, sequence.drawn - 1)
