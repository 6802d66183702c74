"""A rectangle of whole chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import floor

from clumpsim.core.geometry import Chunk


@dataclass(frozen=True)
class Area:
    xs: range
    zs: range

    @classmethod
    def around(cls, corners: Sequence[float]) -> "Area":
        """The chunks that the blocks from X Z to X Z lie in."""
        x, z, other_x, other_z = (floor(number) >> 4 for number in corners)
        return cls(
            range(min(x, other_x), max(x, other_x) + 1), range(min(z, other_z), max(z, other_z) + 1)
        )

    def __contains__(self, chunk: Chunk) -> bool:
        return chunk[0] in self.xs and chunk[1] in self.zs

    def __iter__(self) -> Iterator[Chunk]:
        return product(self.xs, self.zs)

    def __len__(self) -> int:
        return len(self.xs) * len(self.zs)

    def overlaps_region(self, x: int, z: int) -> bool:
        return self.xs[0] >> 5 <= x <= self.xs[-1] >> 5 and self.zs[0] >> 5 <= z <= self.zs[-1] >> 5


def chunk_of(place: Sequence[float]) -> Chunk:
    return floor(place[0]) >> 4, floor(place[2]) >> 4
