import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clumpsim.errors import InputError
from clumpsim.saves import nbt, packing
from scripts.make_examples import pack, to_bytes


def holding(tag, payload):
    return b"\x0a\0\0" + bytes([tag]) + b"\0\1a" + payload


HUGE = struct.pack(">i", 2**31 - 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (holding(12, HUGE), "claims more"),
        (holding(7, struct.pack(">i", -8) + bytes(20)), "claims more"),
        (holding(9, b"\x0a" + HUGE), "claims more"),
        (holding(9, b"\x01" + struct.pack(">i", 10**6)), "ends too soon"),
        (holding(9, b"\x00" + struct.pack(">i", 9) + bytes(10)), "list of nothing"),
        (holding(9, b"\x09\0\0\0\1" * 20_000), "nested"),
        (holding(10, b"\x0a\0\0" * 20_000), "nested"),
        (holding(3, b"\0\0\0\1"), "ends too soon"),
        (holding(77, b""), "not NBT"),
        (b"PK\3\4", "not NBT"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_claims_are_refused_before_memory_is_taken(data, cause):
    tracemalloc.start()
    with pytest.raises(InputError, match=cause):
        nbt.parse(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


def test_unpacking_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(nbt, "BYTES_MAX", 2**20)
    assert len(nbt.inflate(zlib.compress(bytes(2**20)))) == 2**20
    with pytest.raises(InputError, match="more than 1 MiB"):
        nbt.inflate(zlib.compress(bytes(2**23)))


def test_values_are_limited_also_outside_lists(monkeypatch):
    monkeypatch.setattr(nbt, "READS_MAX", 100)
    with pytest.raises(InputError, match="too many values"):
        nbt.parse(to_bytes({str(key): key for key in range(100)}))


@given(st.integers(1, 600), st.integers(1, 700), st.booleans(), st.randoms(use_true_random=True))
def test_packed_indexes_come_back(kinds, count, tight, chance):
    names = [f"block_{chance.randrange(kinds)}" for _ in range(count)]
    palette, longs = pack(names, 2, tight)
    unpack = packing.unpack_tight if tight else packing.unpack_padded
    indexes = unpack(longs, packing.bits_for(len(palette), 2), count)
    assert [palette[index]["Name"] for index in indexes] == [f"minecraft:{one}" for one in names]


def test_varints_of_any_length_come_back_across_batches(monkeypatch):
    monkeypatch.setattr(packing, "_BATCH", 4)
    octets = np.array([5, 0x80, 1, 0xAC, 2, 0xFF, 0xFF, 3, 127], np.uint8).view(np.int8)
    assert packing.unpack_varints(octets, 5).tolist() == [5, 128, 300, 65535, 127]
