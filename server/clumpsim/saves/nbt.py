"""Binary NBT, read by nbtlib under limits, as dicts, lists, strings and nbtlib's numbers."""

import io
import math
import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

import nbtlib
import numpy as np

from clumpsim import snbt
from clumpsim.errors import InputError

BYTES_MAX = 2**27  # of a file or a chunk, packed or unpacked
READS_MAX = 2**24  # a named value takes four or five
NESTING_MAX = 256

Compound = dict[str, Any]

_GZIP_MAGIC = b"\x1f\x8b"
_END, _STRING, _LIST, _COMPOUND = 0, 8, 9, 10
_HALF_CHARACTER = re.compile(rb"\xed[\xa0-\xaf][\x80-\xbf]\xed")
_LIST_HEADER = struct.Struct(">bi")
_NUMBERS = {
    "byte": nbtlib.Byte,
    "short": nbtlib.Short,
    "int": nbtlib.Int,
    "long": nbtlib.Long,
    "float": nbtlib.Float,
    "double": nbtlib.Double,
}
_ARRAYS = {"byte": nbtlib.ByteArray, "int": nbtlib.IntArray, "long": nbtlib.LongArray}
_TYPE_NAMES = {kind: name for table in (_NUMBERS, _ARRAYS) for name, kind in table.items()}


class _JavaText(bytes):
    """Java writes NUL as two bytes, and an emoji as two halves; nbtlib would garble both."""

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        halves = self.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


class _Stream(io.BytesIO):
    """nbtlib believes every length that it reads, and takes the end of a file for zeros."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data + b"\0")  # a read that reaches this byte went too far
        self._size = len(data)
        self._depth = 0

    def expect(self, size: int) -> None:
        if self.tell() + size > self._size:
            raise InputError("it ends too soon, or claims more data than it has")

    def descend(self) -> None:
        self._depth += 1
        if self._depth > NESTING_MAX:
            raise InputError(f"it is nested more than {NESTING_MAX} levels deep")

    def ascend(self) -> None:
        self._depth -= 1


class _CarefulStream(_Stream):
    """Slower, for the rare data that is large enough to need counting or has Java's own text."""

    reads = 0

    def read(self, size: int | None = -1) -> bytes:
        self.reads += 1
        if self.reads > READS_MAX:
            raise InputError(f"it has too many values; about {READS_MAX // 4:,} is the most")
        data = super().read(size)
        return data if data.isascii() else _JavaText(data)


def _parse_list(stream: _Stream, byteorder: str) -> list[Any]:
    stream.expect(_LIST_HEADER.size)
    tag, length = _LIST_HEADER.unpack(stream.read(_LIST_HEADER.size))
    stream.expect(length)
    if tag == _END and length > 0:
        raise InputError("it has a list of nothing")
    stream.descend()
    parse = _Compound.all_tags[tag].parse
    values = [parse(stream, byteorder) for _ in range(length)]
    stream.expect(0)
    stream.ascend()
    if tag == _COMPOUND:  # since 1.21.5 a list of mixed types wraps its values under an empty key
        return [value[""] if len(value) == 1 and "" in value else value for value in values]
    return values


def _parse_compound(stream: _Stream, byteorder: str) -> Compound:
    stream.descend()
    compound: Compound = _Compound.parse(stream, byteorder)
    stream.ascend()
    return compound


def _whole_numbers(kind: Any) -> SimpleNamespace:
    """Skips the library's check of the range, which a number read from bytes cannot fail."""
    read, formats = nbtlib.tag.read_numeric, kind.fmt
    return SimpleNamespace(
        parse=lambda stream, order: int.__new__(kind, read(formats, stream, order))
    )


class _Compound(nbtlib.Compound):  # type: ignore[misc]
    """The library's parser with the checks above. It fills plain dicts, which are quicker."""

    all_tags: ClassVar[dict[int, Any]] = nbtlib.Compound.all_tags | {
        nbtlib.Int.tag_id: _whole_numbers(nbtlib.Int),
        _STRING: SimpleNamespace(parse=nbtlib.tag.read_string),
        _LIST: SimpleNamespace(parse=_parse_list),
        _COMPOUND: SimpleNamespace(parse=_parse_compound),
    }

    def __new__(cls) -> Any:
        return {}


def parse(data: bytes) -> Compound:
    rare = len(data) > READS_MAX // 8 or b"\xc0\x80" in data or _HALF_CHARACTER.search(data)
    stream = _CarefulStream(data) if rare else _Stream(data)
    try:
        if stream.read(1)[0] == _COMPOUND:
            nbtlib.tag.read_string(stream)
            root = _parse_compound(stream, "big")
            stream.expect(0)
            return root
    except (KeyError, ValueError):  # an unknown type, bad text, or an array that is cut short
        stream.expect(0)
    raise InputError("it is not NBT of Java Edition")


def inflate(packed: bytes) -> bytes:
    """Unpacks gzip or zlib, but never past the limit."""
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


def read_bytes(file: Path) -> bytes:
    check_size(file.stat().st_size)
    return file.read_bytes()


def read_file(file: Path) -> Compound:
    data = read_bytes(file)
    return parse(inflate(data) if data.startswith(_GZIP_MAGIC) else data)


@contextmanager
def expecting(what: str) -> Iterator[None]:
    """Turns a key that is missing, or of the wrong type, into an error for the user."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"it is no {what}: it lacks {error.args[0]}") from None
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError, struct.error):
        raise InputError(f"it is no {what}: a value has the wrong type or size") from None


def to_tag(value: Any, depth: int = 1) -> snbt.Tag:
    """The value as if it had been typed in a command."""
    if depth > snbt.NESTING_MAX:
        raise InputError(f"it is nested more than {snbt.NESTING_MAX} levels deep")
    if isinstance(value, dict):
        return snbt.Tag("compound", {key: to_tag(one, depth + 1) for key, one in value.items()})
    if isinstance(value, list):
        return snbt.Tag("list", [to_tag(one, depth + 1) for one in value])
    if isinstance(value, str):
        return snbt.Tag("string", value)
    name = _TYPE_NAMES[type(value)]
    if isinstance(value, np.ndarray):
        return snbt.Tag(f"{name}_array", [snbt.Tag(name, one) for one in value.tolist()])
    if not math.isfinite(value):
        raise InputError("it has a number that is not finite")
    return snbt.Tag(name, value.unpack() + 0)  # adding 0 drops the sign of a zero, as SNBT does


def from_tag(tag: snbt.Tag) -> Any:
    """The value as if it had been read from a binary file."""
    if tag.type == "compound":
        return {key: from_tag(one) for key, one in tag.value.items()}
    if tag.type == "list":
        return [from_tag(one) for one in tag.value]
    if tag.type.endswith("_array"):
        return _ARRAYS[tag.type.removesuffix("_array")](tag.plain())
    return _NUMBERS[tag.type](tag.value) if tag.is_number else tag.value
