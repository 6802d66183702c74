"""Plain data with numpy arrays in it, as compressed bytes.

One zlib stream holds the length of an outline, the outline in MessagePack, and then the bytes of
each array that the outline describes. So a reader knows every size before it unpacks the bulk.
"""

import math
import zlib
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from clumpsim.core.schema import DamageError, Schema, require, validate

OUTLINE_BYTES_MAX = 2**30
_ARRAY = 1  # the MessagePack extension type
_DTYPES = ("|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f4", "<f8")
_ZLIB_RATIO_MAX = 1032
_SLICE_BYTES = 2**20  # short enough that copying one never holds up the engine's thread
_SMALL_BYTES_MAX = 2**22  # more than this is compressed quickly rather than well


def pack(tree: Any) -> bytes:
    arrays: list[NDArray[Any]] = []

    def describe(array: Any) -> Any:
        if isinstance(array, np.generic):
            return array.item()
        arrays.append(np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
        return msgpack.ExtType(_ARRAY, msgpack.packb([arrays[-1].dtype.str, array.shape]))

    outline = msgpack.packb(tree, default=describe, unicode_errors="surrogatepass")
    require(len(outline) <= OUTLINE_BYTES_MAX, "it is too large")
    is_small = sum(array.nbytes for array in arrays) <= _SMALL_BYTES_MAX
    stream = zlib.compressobj(6 if is_small else 1)
    compressed = [stream.compress(len(outline).to_bytes(4, "little") + outline)]
    for array in arrays:
        compressed += (stream.compress(part.data) for part in _slices(array))
    return b"".join([*compressed, stream.flush()])


def unpack(data: bytes, schema: Schema, name: str) -> Any:
    """Raises DamageError unless the data fits this schema."""
    try:
        return _unpack(_Inflater(data), schema, name, len(data) * _ZLIB_RATIO_MAX)
    except (zlib.error, ValueError, TypeError):
        raise DamageError("it cannot be unpacked") from None


def _unpack(stream: "_Inflater", schema: Schema, name: str, bytes_left: int) -> Any:
    arrays: list[NDArray[Any]] = []

    def allocate(code: int, description: bytes) -> NDArray[Any]:
        nonlocal bytes_left
        dtype, shape = msgpack.unpackb(description)
        require(code == _ARRAY and dtype in _DTYPES, "it holds an unknown type")
        require(len(shape) <= 4 and all(type(size) is int for size in shape), "a shape is wrong")
        bytes_left -= math.prod(shape) * np.dtype(dtype).itemsize
        require(bytes_left >= 0, "it claims more data than it holds")
        arrays.append(np.empty(shape, dtype))  # takes no memory until it is filled
        return arrays[-1]

    length = int.from_bytes(stream.read(4), "little")
    require(0 < length <= min(OUTLINE_BYTES_MAX, bytes_left), "it claims more data than it holds")
    tree = msgpack.unpackb(stream.read(length), ext_hook=allocate, unicode_errors="surrogatepass")
    expected = validate(tree, schema, name, array_values=False)
    require(expected == len(arrays), "it holds an array where none belongs")
    for array in arrays:
        for part in _slices(array):
            part[:] = np.frombuffer(stream.read(len(part)), np.uint8)
    if arrays:
        validate(tree, schema, name)
    return tree


def _slices(array: NDArray[Any]) -> list[NDArray[np.uint8]]:
    raw = array.reshape(-1).view(np.uint8)
    return [raw[start : start + _SLICE_BYTES] for start in range(0, len(raw), _SLICE_BYTES)]


class _Inflater:
    def __init__(self, data: bytes) -> None:
        self._stream, self._data = zlib.decompressobj(), memoryview(data)

    def read(self, size: int) -> bytes:
        found = b""
        while len(found) < size:
            # Fed in slices, because zlib copies all that it has not used yet on every call.
            fed = self._stream.unconsumed_tail
            if not fed:
                fed, self._data = bytes(self._data[:_SLICE_BYTES]), self._data[_SLICE_BYTES:]
            part = self._stream.decompress(fed, size - len(found))
            require(part or (fed and not self._stream.eof), "it ends early")
            found += part
        return found
