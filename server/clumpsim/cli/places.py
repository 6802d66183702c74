"""Places as users type or paste them: `8,63,8`, `8, 63, 8`, or F3's `8.512 / 63.00000 / 8.300`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from clumpsim.core.errors import InputError


class _Shape(NamedTuple):
    words_before: int
    coordinates: int


_OPTIONS = {
    "--counter": _Shape(0, 3),
    "--place": _Shape(0, 3),
    "--farm": _Shape(0, 3),
    "--area": _Shape(0, 4),
    "--drop": _Shape(2, 6),
    "--feed": _Shape(2, 3),
    "--gauge": _Shape(0, 6),
}
FEED_SETTING = "--with-feed"  # argparse cannot give one option a varying number of words
_SETTING = re.compile(r"[A-Za-z_]+=[^./\\]*")
_SEPARATORS = re.compile(r"[\s,/()\[\]]+")
_COORDINATES = re.compile(r"(?!--)[-+.\d\s,/()\[\]]+")


def split_places(argv: Sequence[str]) -> list[str]:
    """The arguments with each coordinate as a word of its own, which is how argparse counts."""
    done, rest = [], list(argv)
    while rest and rest[0] != "--":
        word = rest.pop(0)
        name, equals, value = word.partition("=")
        options = [option for option in _OPTIONS if len(name) > 2 and option.startswith(name)]
        if len(options) != 1:  # argparse takes any unambiguous beginning of an option
            done.append(word)
            continue
        rest[:0] = [value] if equals else []
        before = _OPTIONS[options[0]].words_before
        done += [name, *rest[:before]]
        del rest[:before]
        done += _take_coordinates(options[0], rest)
        while options[0] == "--feed" and rest and _SETTING.fullmatch(rest[0]):
            done.append(f"{FEED_SETTING}={rest.pop(0)}")
    return done + rest


def _take_coordinates(option: str, rest: list[str]) -> list[str]:
    """Removes them from `rest`. A missing or mistyped one is for argparse or the option to name."""
    wanted = _OPTIONS[option].coordinates
    words, numbers = list[str](), list[str]()
    while rest and _COORDINATES.fullmatch(rest[0]):
        parts = list(filter(None, _SEPARATORS.split(rest[0])))
        if len(numbers) >= wanted and parts and words == numbers:
            break  # it may be a source, such as the folder 2024
        if len(numbers) >= wanted and parts and not re.search(r"\d", rest[0]):
            break  # such as the folder .
        words.append(rest.pop(0))
        numbers += parts
    if len(numbers) > wanted:
        raise InputError(
            f"{option} takes {wanted} coordinates, and {' '.join(words)} has {len(numbers)}; "
            "a comma separates two coordinates, so write 1000.5 for 1,000.5"
        )
    return numbers
