"""Trigonometry that gives the same bits on every CPU, which the platform's `sin` does not promise.

Kernels compile these very functions, so they keep to what numba can do.
"""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Real = TypeVar("Real", float, NDArray[np.float64])

# A quarter turn in two parts. The first has 33 bits, so its small multiples are exact.
_QUARTER_HIGH = 1.5707963267341256
_QUARTER_LOW = 6.077100506506192e-11
# Coefficients, from the highest power down.
_SINE_SERIES = tuple((-1) ** n / math.factorial(2 * n + 1) for n in reversed(range(9)))
_COSINE_SERIES = tuple((-1) ** n / math.factorial(2 * n) for n in reversed(range(9)))
_ARCTANGENT_SERIES = tuple((-1) ** n / (2 * n + 1) for n in reversed(range(12)))


def sine(radians: Real) -> Real:
    quarters, rest = _split(radians)
    return shifted_sine(quarters, rest)


def cosine(radians: Real) -> Real:
    quarters, rest = _split(radians)
    return shifted_sine(quarters + 1, rest)


def sine_and_cosine(degrees: float) -> tuple[float, float]:
    """Exact at right angles, so that whatever heads along an axis stays on it."""
    degrees %= 360
    quarters = (degrees + 45) // 90
    rest = (degrees - 90 * quarters) * (math.pi / 180)
    return shifted_sine(quarters, rest), shifted_sine(quarters + 1, rest)


def angle_degrees(opposite: float, adjacent: float) -> float:
    """Like `degrees(atan2(opposite, adjacent))`."""
    if opposite == 0:
        return 180.0 if adjacent < 0 else 0.0
    steep = abs(opposite) > abs(adjacent)
    tangent = adjacent / abs(opposite) if steep else opposite / adjacent
    for _ in range(2):  # each halves the angle, which keeps the series short
        tangent /= 1 + math.sqrt(1 + tangent * tangent)
    angle = 4 * tangent * polynomial(_ARCTANGENT_SERIES, tangent * tangent) * (180 / math.pi)
    if steep:
        return math.copysign(90 - angle, opposite)
    return angle if adjacent > 0 else angle + math.copysign(180.0, opposite)


def shifted_sine(quarters: Real, rest: Real) -> Real:
    """The sine of a whole number of quarter turns plus a small angle."""
    odd, square = quarters % 2, rest * rest
    size = (1 - odd) * rest * polynomial(_SINE_SERIES, square)
    size = size + odd * polynomial(_COSINE_SERIES, square)
    return size * (1 - (quarters % 4 - odd)) + 0.0


def polynomial(coefficients: tuple[float, ...], power: Real) -> Real:
    total = power * 0.0
    for coefficient in coefficients:
        total = total * power + coefficient
    return total


def _split(radians: Real) -> tuple[Real, Real]:
    """The nearest whole number of quarter turns, and the angle that is left."""
    quarters = (radians * (2 / math.pi) + 0.5) // 1
    return quarters, radians - quarters * _QUARTER_HIGH - quarters * _QUARTER_LOW
