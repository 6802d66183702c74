"""The one error that users can cause."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad input. Whatever raised it has changed nothing."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """The tail of an error message that offers the nearest known name, or nothing."""
    # Matching is quadratic in the word's length, and no known name is this long.
    nearest = difflib.get_close_matches(word[:100], list(known), n=1, cutoff=0.6)
    return f"; did you mean {nearest[0]}?" if nearest else ""
