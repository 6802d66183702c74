"""Users' text, made safe to print."""

import re

# C0 and C1 controls but the newline; line separators; marks that reorder text; lone surrogates.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """The text with whatever a terminal would obey spelled out as an escape. Newlines stay."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)
