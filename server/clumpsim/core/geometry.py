"""Places in the world."""

Position = tuple[float, float, float]  # x, y and z of a point
Cell = tuple[int, int, int]  # x, y and z of a block
Chunk = tuple[int, int]  # x and z of a column of 16 by 16 blocks


def box_corners(corner: Position, opposite: Position) -> tuple[Position, Position]:
    """The lowest and the highest corner of the box between two opposite ones."""
    (x0, x1), (y0, y1), (z0, z1) = map(sorted, zip(corner, opposite, strict=True))
    return (x0, y0, z0), (x1, y1, z1)
