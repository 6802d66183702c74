"""The order in which the game visits a small set of cells. It depends on where they are."""

from clumpsim.jit import inlined

BUCKETS = 16


@inlined
def bucket_of(x: int, y: int, z: int) -> int:
    """Cells are visited by this number, and else in the order in which they were listed."""
    code = (x + 31 * y + 961 * z) & 0xFFFFFFFF
    return (code ^ code >> 16) & BUCKETS - 1
