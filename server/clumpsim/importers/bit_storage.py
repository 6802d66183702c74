"""Bit storage: the three ways in which files pack palette indexes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.errors import InputError

Indexes = NDArray[np.uint16]

_BITS_MAX = 16
_BATCH = 2**20  # values unpacked at once, which bounds the temporary arrays


def bits_for(palette_size: int, least: int) -> int:
    bits = max(least, (palette_size - 1).bit_length())
    if bits > _BITS_MAX:
        raise InputError(f"a palette has at most {2**_BITS_MAX:,} entries")
    return bits


def unpack_padded(longs: Any, bits: int, count: int) -> Indexes:
    """Chunks since 1.16: no value reaches from one long into the next."""
    per_long = 64 // bits
    words = _words(longs, -(-count // per_long))
    shifts = np.arange(0, per_long * bits, bits, dtype=np.uint64)
    values = (words[:, None] >> shifts).astype(np.uint16).reshape(-1)[:count]
    return values & np.uint16(2**bits - 1)


def unpack_tight(longs: Any, bits: int, count: int) -> Indexes:
    """Litematics, and chunks before 1.16: one unbroken run of bits."""
    words = _words(longs, -(-count * bits // 64))
    # Every `bits` longs hold 64 whole values.
    groups = np.concatenate([words, np.zeros(-len(words) % bits, np.uint64)]).reshape(-1, bits)
    first, shifts = np.divmod(np.arange(0, 64 * bits, bits, dtype=np.uint64), np.uint64(64))
    second = np.minimum(first + np.uint64(1), bits - 1)
    values = np.empty((len(groups), 64), np.uint16)
    for start in range(0, len(groups), _BATCH // 64):
        batch = groups[start : start + _BATCH // 64]
        carried = batch[:, second] << np.uint64(1) << np.uint64(63) - shifts
        values[start : start + len(batch)] = batch[:, first] >> shifts | carried
    values &= np.uint16(2**bits - 1)
    return values.reshape(-1)[:count]


def unpack_varints(data: Any, count: int) -> Indexes:
    """Sponge schematics: seven bits a byte, the top bit set in all bytes but a value's last."""
    octets = np.asarray(data, np.int8).view(np.uint8)
    if np.count_nonzero(octets < 0x80) != count or octets[-1] >= 0x80:
        raise InputError("its block data does not match its size")
    batches, start = [], 0
    while start < len(octets):
        batch = octets[start : start + _BATCH]
        ends = np.flatnonzero(batch < 0x80)
        lengths = np.diff(ends, prepend=-1)
        values = batch[ends].astype(np.uint32)
        for back in (1, 2):
            longer = lengths > back
            values[longer] = values[longer] << 7 | batch[ends[longer] - back] & 0x7F
        if not len(ends) or lengths.max() > 3 or values.max() >> _BITS_MAX:
            raise InputError("a block is not in its palette")
        batches.append(values.astype(np.uint16))
        start += int(ends[-1]) + 1
    return np.concatenate(batches)


def _words(longs: Any, needed: int) -> NDArray[np.uint64]:
    if len(longs) != needed:
        raise InputError("its block data does not match its size and palette")
    return np.asarray(longs, np.int64).view(np.uint64)
