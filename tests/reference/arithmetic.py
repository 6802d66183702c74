"""Single precision, vectors and the seeded draw."""

import math
import struct

GOLDEN = 0x9E3779B97F4A7C15
ZERO = (0.0, 0.0, 0.0)


def single(value):
    """Rounded to a 32-bit float, then widened."""
    return struct.unpack("f", struct.pack("f", value))[0]


def plus(a, b):
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def minus(a, b):
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(vector, factor):
    return (vector[0] * factor, vector[1] * factor, vector[2] * factor)


def along(axis, amount):
    return tuple(amount if each == axis else 0.0 for each in range(3))


def length_squared(vector):
    x, y, z = vector
    return x * x + y * y + z * z


def normalised(vector):
    length = math.sqrt(length_squared(vector))
    return ZERO if length < single(1e-5) else tuple(part / length for part in vector)


def _mix(z):
    z %= 2**64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
    return z ^ z >> 31


def draw(seed, stream, index):
    return (_mix(_mix(_mix(seed + GOLDEN) + stream * GOLDEN) + index * GOLDEN) >> 11) / 2**53
