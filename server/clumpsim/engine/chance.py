"""Random draws and trigonometry that give the same bits on every CPU.

The platform's `sin` and `numpy.random` promise no such thing, so nothing in a world uses them.
"""

import math
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Real = TypeVar("Real", float, NDArray[np.float64])

_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15

# A quarter turn in two parts. The first has 33 bits, so its small multiples are exact.
_QUARTER_HIGH = 1.5707963267341256
_QUARTER_LOW = 6.077100506506192e-11
_SINE_SERIES = [(-1) ** n / math.factorial(2 * n + 1) for n in range(9)]
_COSINE_SERIES = [(-1) ** n / math.factorial(2 * n) for n in range(9)]
_ARCTANGENT_SERIES = [(-1) ** n / (2 * n + 1) for n in range(12)]


def draw(seed: int, stream: int, index: int) -> float:
    """A uniform number in [0, 1) that depends on nothing but its arguments."""
    return float(_draw(_stream_key(seed, stream), index))


class Chance:
    """A counted sequence of draws. `drawn` is its whole state."""

    def __init__(self, seed: int) -> None:
        self._key = _stream_key(seed, 0)
        self.drawn = 0

    def uniform(self) -> float:
        self.drawn += 1
        return float(_draw(self._key, self.drawn - 1))

    def below(self, bound: int) -> int:
        return int(self.uniform() * bound)

    def uniforms(self, count: int) -> NDArray[np.float64]:
        """The same values as `count` calls of `uniform`."""
        indexes = np.arange(self.drawn, self.drawn + count, dtype=np.uint64)
        self.drawn += count
        return np.asarray(_draw(self._key, indexes))


@lru_cache(maxsize=2**14)
def _stream_key(seed: int, stream: int) -> int:
    return int(_mix(_mix(seed + _GOLDEN) + stream * _GOLDEN))


def _draw(key: int, index: Any) -> Any:
    return (_mix(key + index * _GOLDEN) >> 11) / 2**53


def _mix(bits: Any) -> Any:
    """SplitMix64's finaliser, for an int or a uint64 array."""
    bits = bits & _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


def sine(radians: Real) -> Real:
    quarters, rest = _split(radians)
    return _wave(quarters, rest)


def cosine(radians: Real) -> Real:
    quarters, rest = _split(radians)
    return _wave(quarters + 1, rest)


def sine_and_cosine(degrees: float) -> tuple[float, float]:
    """Exact at right angles, so that whatever heads along an axis stays on it."""
    degrees %= 360
    quarters = (degrees + 45) // 90
    rest = (degrees - 90 * quarters) * (math.pi / 180)
    return _wave(quarters, rest), _wave(quarters + 1, rest)


def angle_degrees(opposite: float, adjacent: float) -> float:
    """Like `degrees(atan2(opposite, adjacent))`."""
    if opposite == 0:
        return 180.0 if adjacent < 0 else 0.0
    if abs(opposite) > abs(adjacent):
        return math.copysign(90 - angle_degrees(adjacent, abs(opposite)), opposite)
    tangent = opposite / adjacent
    for _ in range(2):  # each halves the angle, which keeps the series short
        tangent /= 1 + math.sqrt(1 + tangent * tangent)
    angle = 4 * tangent * _series(_ARCTANGENT_SERIES, tangent * tangent) * (180 / math.pi)
    return angle if adjacent > 0 else angle + math.copysign(180, opposite)


def _split(radians: Real) -> tuple[Real, Real]:
    """The nearest whole number of quarter turns, and the angle that is left."""
    quarters = (radians * (2 / math.pi) + 0.5) // 1
    return quarters, radians - quarters * _QUARTER_HIGH - quarters * _QUARTER_LOW


def _wave(quarters: Real, rest: Real) -> Real:
    odd, square = quarters % 2, rest * rest
    size = (1 - odd) * rest * _series(_SINE_SERIES, square) + odd * _series(_COSINE_SERIES, square)
    return size * (1 - (quarters % 4 - odd)) + 0.0


def _series(coefficients: list[float], power: Real) -> Real:
    total = power * 0.0
    for coefficient in reversed(coefficients):
        total = total * power + coefficient
    return total
