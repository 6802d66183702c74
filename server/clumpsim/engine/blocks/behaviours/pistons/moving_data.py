"""What the block entity of a moving block keeps."""

CARRIED, HALF_STEPS, DIRECTION, IS_SOURCE = range(4)  # the words of its data
STILL, EXTENDING, RETRACTING = range(3)  # STILL: it was not made by a piston, and does nothing
HALF_STEPS_MAX = 2
