"""Keeping Python's garbage collector off the many objects of numba, which never become garbage."""

import atexit
import gc

_USUAL_THRESHOLDS = gc.get_threshold()
_NEW_OBJECTS_PER_COLLECTION = 50_000


def collect_rarely() -> None:
    """For the whole process. It saves a tenth of a second at the start, and as much at the end."""
    gc.set_threshold(_NEW_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def collect_briefly() -> None:
    """For a server that has started. A collection over all objects would take a whole tick."""
    gc.freeze()
    gc.set_threshold(*_USUAL_THRESHOLDS)
