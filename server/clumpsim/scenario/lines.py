"""The line on which each value of a TOML document starts, which tomllib does not tell."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|"(?:[^"\\]|\\.)*+"'''
    r"""|'''.*?'{3,5}|'[^']*'|#[^\n]*|[\[\]{},=\n]|[^\s\[\]{},=#"']+""",
    re.DOTALL,
)


def find_lines(text: str) -> dict[KeyPath, int]:
    """The line of each table, key and list element. The text must be valid TOML."""
    return _Scanner(text).scan()


@lru_cache(maxsize=256)
def _key_parts(key: str) -> KeyPath:
    nested, parts = tomllib.loads(f"{key} = 0"), []
    while nested:
        ((part, nested),) = nested.items()
        parts.append(part)
    return tuple(parts)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._line = 1
        self._tokens = self._tokenise(text)
        self._lines: dict[KeyPath, int] = {}
        self._last_index: dict[KeyPath, int] = {}  # of each array of tables

    def _tokenise(self, text: str) -> Iterator[str]:
        for token in _TOKEN.findall(text):
            if token[0] not in "#\n":
                yield token
            self._line += token.count("\n")

    def scan(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        line_of_value = 0
        for token in self._tokens:
            if self._line == line_of_value:  # the time in `1979-05-27 07:32:00`
                continue
            if token == "[":
                table = self._header()
            else:
                self._pair(table, token)
                line_of_value = self._line
        return self._lines

    def _header(self) -> KeyPath:
        first = next(self._tokens)
        is_array = first == "["
        parts = self._key("" if is_array else first, "]")
        path: KeyPath = ()
        for depth, part in enumerate(parts, 1):
            path = self._mark(path, part)
            if is_array and depth == len(parts):
                next(self._tokens)
                self._last_index[path] = self._last_index.get(path, -1) + 1
            if path in self._last_index:
                path = self._mark(path, self._last_index[path])
        return path

    def _key(self, first: str, end: str) -> KeyPath:
        return _key_parts(first + "".join(iter(self._tokens.__next__, end)))

    def _mark(self, path: KeyPath, part: str | int) -> KeyPath:
        self._lines.setdefault((*path, part), self._line)
        return (*path, part)

    def _pair(self, path: KeyPath, first: str) -> None:
        for part in self._key(first, "="):
            path = self._mark(path, part)
        self._value(path, next(self._tokens))

    def _value(self, path: KeyPath, first: str) -> None:
        if first.startswith(('"""\n', "'''\n", '"""\r\n', "'''\r\n")):
            self._lines[path] = self._line + 1  # TOML drops that first line break
        if first not in ("[", "{"):
            return
        index, fresh = 0, True
        for token in iter(self._tokens.__next__, "]" if first == "[" else "}"):
            if token == ",":
                index += 1
            elif fresh and first == "[":
                self._value(self._mark(path, index), token)
            elif fresh:
                self._pair(path, token)
            fresh = token == ","
