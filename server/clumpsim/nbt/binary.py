"""Reading Java Edition's binary NBT. Every length is checked before memory is taken for it."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.nbt.values import Byte, Compound, Float, Long, Short

BYTES_MAX = 2**27  # of a file or a chunk, compressed or not
VALUES_MAX = 2**23  # in compounds and lists; an array counts as one
NESTING_MAX = 256

_GZIP_MAGIC = b"\x1f\x8b"
_END, _BYTE, _SHORT, _INT, _LONG, _FLOAT, _DOUBLE = range(7)
_BYTE_ARRAY, _STRING, _LIST, _COMPOUND, _INT_ARRAY, _LONG_ARRAY = range(7, 13)
_NUMBERS: dict[int, tuple[struct.Struct, type]] = {
    _BYTE: (struct.Struct(">b"), Byte),
    _SHORT: (struct.Struct(">h"), Short),
    _INT: (struct.Struct(">i"), int),
    _LONG: (struct.Struct(">q"), Long),
    _FLOAT: (struct.Struct(">f"), Float),
    _DOUBLE: (struct.Struct(">d"), float),
}
_ARRAYS: dict[int, np.dtype[Any]] = {
    _BYTE_ARRAY: np.dtype("i1"),
    _INT_ARRAY: np.dtype(">i4"),
    _LONG_ARRAY: np.dtype(">i8"),
}
_read_int = struct.Struct(">i").unpack_from

_CUT_SHORT = "it ends too soon, or claims more data than it has"
_NOT_NBT = "it is not NBT of Java Edition"


def parse(data: bytes) -> Compound:
    """The root compound of uncompressed NBT."""
    if not data.startswith(bytes([_COMPOUND])):
        raise InputError(_NOT_NBT)
    try:
        parser = _Parser(data)
        _, start = parser.value(_STRING, 1, 0)  # the root's name
        return parser.compound(start, 1)[0]
    except (IndexError, struct.error):
        raise InputError(_CUT_SHORT) from None


def read_file(file: Path) -> Compound:
    data = read_bytes(file)
    return parse(inflate(data) if data.startswith(_GZIP_MAGIC) else data)


def read_bytes(file: Path) -> bytes:
    check_size(file.stat().st_size)
    return file.read_bytes()


def inflate(packed: bytes) -> bytes:
    """Decompresses gzip or zlib, but never past the limit."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        data = inflater.decompress(packed, BYTES_MAX + 1)
    except zlib.error:
        raise InputError("its compressed data is corrupt") from None
    check_size(len(data))
    if not inflater.eof:
        raise InputError("its compressed data is cut short")
    return data


def check_size(size: int) -> None:
    if size > BYTES_MAX:
        raise InputError(f"it holds more than {BYTES_MAX // 2**20} MiB")


class _Parser:
    """Each method takes the offset of a value, and returns it with the offset that follows it."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._values_left = VALUES_MAX
        self._texts = _Texts()

    def compound(self, at: int, depth: int) -> tuple[Compound, int]:
        # Loading spends its time in this loop, so the commonest types are read without a call.
        data, texts, entries = self._data, self._texts, {}
        count, most = 0, self._values_left
        while tag_type := data[at]:
            start = at + 3
            at = start + (data[at + 1] << 8 | data[at + 2])
            key = texts[data[start:at]]
            value: Any
            if tag_type == _STRING:
                start = at + 2
                at = start + (data[at] << 8 | data[at + 1])
                value = texts[data[start:at]]
            elif tag_type == _INT:
                (value,) = _read_int(data, at)
                at += 4
            else:
                value, at = self.value(tag_type, at, depth)
            entries[key] = value
            if (count := count + 1) > most:
                break
        self._count(count)
        return entries, at + 1

    def value(self, tag_type: int, at: int, depth: int) -> tuple[Any, int]:
        """`depth` is that of the compound or list that holds the value."""
        data = self._data
        if tag_type in (_COMPOUND, _LIST):
            if depth == NESTING_MAX:
                raise InputError(f"it is nested more than {NESTING_MAX} levels deep")
            return self._list(at, depth + 1) if tag_type == _LIST else self.compound(at, depth + 1)
        if tag_type in _NUMBERS:
            layout, number_class = _NUMBERS[tag_type]
            return number_class(layout.unpack_from(data, at)[0]), at + layout.size
        if tag_type == _STRING:
            end = at + 2 + (data[at] << 8 | data[at + 1])
            return self._texts[data[at + 2 : end]], end
        if tag_type not in _ARRAYS:
            raise InputError(_NOT_NBT)
        (length,), element = _read_int(data, at), _ARRAYS[tag_type]
        end = at + 4 + length * element.itemsize
        if length < 0 or end > len(data):
            raise InputError(_CUT_SHORT)
        return np.frombuffer(data, element, length, at + 4), end

    def _list(self, at: int, depth: int) -> tuple[list[Any], int]:
        tag_type, (length,) = self._data[at], _read_int(self._data, at + 1)
        at += 5
        if length <= 0:
            return [], at
        if at + length > len(self._data):
            raise InputError(_CUT_SHORT)
        if tag_type == _END:
            raise InputError("it has a list whose elements have no type")
        self._count(length)
        values = []
        for _ in range(length):
            value, at = self.value(tag_type, at, depth)
            # Since 1.21.5, a list of mixed types wraps each value in a compound with an empty key.
            is_wrapped = tag_type == _COMPOUND and "" in value and len(value) == 1
            values.append(value[""] if is_wrapped else value)
        return values, at

    def _count(self, values: int) -> None:
        self._values_left -= values
        if self._values_left < 0:
            raise InputError(f"it has too many values; the limit is {VALUES_MAX:,}")


class _Texts(dict[bytes, str]):
    """Decodes each distinct key or string of a file once, and so keeps one copy of it."""

    def __missing__(self, encoded: bytes) -> str:
        try:
            text = encoded.decode()
        except UnicodeDecodeError:
            text = _decode_modified_utf8(encoded)
        self[encoded] = text
        return text


def _decode_modified_utf8(encoded: bytes) -> str:
    """Java writes NUL as two bytes, and a character such as an emoji as two UTF-16 surrogates."""
    try:
        surrogates = encoded.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:  # one spoilt name should not cost its whole chunk
        return encoded.decode("utf-8", "replace")
    return surrogates.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
