"""Whether fluid can pass the face between two cells."""

from math import ceil, floor

from clumpsim.core.geometry import STEPS
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.jit import Record, helper, inlined, kernel

STRIPS = 16  # a face is judged as a grid of so many squares each way
WHOLE_STRIP = 2**STRIPS - 1


@inlined
def is_open(terrain: Terrain, near: Record, beyond: Record, face: int) -> bool:
    """It is shut if the shapes of the two cells together cover it. `face` is that of `near`."""
    if (near.full_faces >> face | beyond.full_faces >> (face ^ 1)) & 1:
        return False
    if (near.boxes == 0) | (beyond.boxes == 0):
        return True
    return not cover_together(
        terrain, near.first_box, near.boxes, beyond.first_box, beyond.boxes, face
    )


@kernel("fluids", fixed=True)
def cover_together(
    terrain: Terrain, near: int, near_boxes: int, beyond: int, beyond_boxes: int, face: int
) -> bool:
    """Each shape is given as its first box and its number of boxes."""
    for strip in range(STRIPS):
        covered = _squares(terrain, near, near_boxes, face, strip)
        if covered | _squares(terrain, beyond, beyond_boxes, face ^ 1, strip) != WHOLE_STRIP:
            return False
    return True


@helper
def _squares(terrain: Terrain, first: int, count: int, face: int, strip: int) -> int:
    """A bit for each square that a shape covers, in one strip of one of its cell's faces."""
    east, up, south = STEPS[face]
    axis = 0 if east else 1 if up else 2
    across, along = (axis + 1) % 3, (axis + 2) % 3
    boxes, squares = terrain.boxes, 0
    for box in range(first, first + count):
        on_face = boxes[box, axis + 3] >= 1 if east + up + south > 0 else boxes[box, axis] <= 0
        if on_face and boxes[box, across] * STRIPS <= strip <= boxes[box, across + 3] * STRIPS - 1:
            start = max(0, ceil(boxes[box, along] * STRIPS))
            end = min(STRIPS, floor(boxes[box, along + 3] * STRIPS))
            if start < end:
                squares |= (1 << end) - (1 << start)
    return squares
