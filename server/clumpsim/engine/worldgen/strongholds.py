"""The 128 strongholds of a seed, where the game puts them before its biome search."""

import math
from functools import lru_cache

from clumpsim.core.trig import cosine, sine

STRONGHOLDS = 128
STRONGHOLD_Y = 32


class _JavaRandom:
    """The linear congruential generator that `java.util.Random` specifies."""

    _MULTIPLIER = 0x5DEECE66D
    _MASK = 2**48 - 1

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ self._MULTIPLIER) & self._MASK

    def next_double(self) -> float:
        return ((self._next(26) << 27) + self._next(27)) / (1 << 53)

    def skip_long(self) -> None:
        self._next(32)
        self._next(32)

    def _next(self, bits: int) -> int:
        self._state = (self._state * self._MULTIPLIER + 11) & self._MASK
        return self._state >> (48 - bits)


@lru_cache(maxsize=16)
def stronghold_chunks(seed: int) -> tuple[tuple[int, int], ...]:
    """Chunk x and z of each, ring by ring."""
    random = _JavaRandom(seed)
    angle = random.next_double() * math.tau
    ring, ring_size, placed = 0, 3, 0
    chunks = []
    for number in range(STRONGHOLDS):
        distance = 128 + 192 * ring + (random.next_double() - 0.5) * 80
        x, z = (math.floor(part * distance + 0.5) for part in (cosine(angle), sine(angle)))
        chunks.append((x, z))
        random.skip_long()  # the game seeds its biome search with this
        angle += math.tau / ring_size
        placed += 1
        if placed == ring_size:
            ring, placed = ring + 1, 0
            ring_size = min(ring_size + 2 * ring_size // (ring + 1), STRONGHOLDS - number)
            angle += random.next_double() * math.tau
    return tuple(chunks)


def nearest_stronghold(seed: int, x: float, z: float) -> tuple[int, int]:
    """Block x and z of the nearest one's middle. All lie at one height, so y cannot decide."""

    def distance_squared(middle: tuple[int, int]) -> float:
        east, south = middle[0] - x, middle[1] - z
        return east * east + south * south

    chunks = stronghold_chunks(seed)
    return min(((16 * east + 8, 16 * south + 8) for east, south in chunks), key=distance_squared)
