import struct
import tracemalloc
import zlib

import nbtlib
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clumpsim.core.errors import InputError
from clumpsim.nbt import binary, snbt
from clumpsim.nbt.tags import Tag
from clumpsim.nbt.values import from_tag, to_tag
from scripts.make_examples import to_bytes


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
        (holding(9, b"\x00" + struct.pack(">i", 9) + bytes(10)), "elements have no type"),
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
        binary.parse(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**6


def test_unpacking_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(binary, "BYTES_MAX", 2**20)
    assert len(binary.inflate(zlib.compress(bytes(2**20)))) == 2**20
    with pytest.raises(InputError, match="more than 1 MiB"):
        binary.inflate(zlib.compress(bytes(2**23)))


def test_values_are_limited_also_outside_lists(monkeypatch):
    monkeypatch.setattr(binary, "VALUES_MAX", 99)
    with pytest.raises(InputError, match="too many values"):
        binary.parse(to_bytes({str(key): key for key in range(100)}))


def test_values_are_limited_across_lists(monkeypatch):
    data = to_bytes({"a": [[1] * 10] * 10})
    monkeypatch.setattr(binary, "VALUES_MAX", 111)
    assert binary.parse(data) == {"a": [[1] * 10] * 10}
    monkeypatch.setattr(binary, "VALUES_MAX", 110)
    with pytest.raises(InputError, match="too many values"):
        binary.parse(data)


def whole(bits):
    return st.integers(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


LEAVES = [
    whole(8).map(nbtlib.Byte),
    whole(16).map(nbtlib.Short),
    whole(32).map(nbtlib.Int),
    whole(64).map(nbtlib.Long),
    st.floats(width=32, allow_nan=False, allow_infinity=False).map(nbtlib.Float),
    st.floats(allow_nan=False, allow_infinity=False).map(nbtlib.Double),
    st.text().map(nbtlib.String),
    st.lists(whole(8)).map(nbtlib.ByteArray),
    st.lists(whole(32)).map(nbtlib.IntArray),
    st.lists(whole(64)).map(nbtlib.LongArray),
]
KEYS = st.text(min_size=1, max_size=5)
VALUES = st.recursive(
    st.one_of(*LEAVES, *(st.lists(leaf, max_size=3) for leaf in LEAVES)),
    lambda inner: st.dictionaries(KEYS, inner) | st.lists(st.dictionaries(KEYS, inner)),
    max_leaves=8,
)


def as_tag(value):
    """What nbtlib was given to write, by its own account of the types."""
    if isinstance(value, dict):
        return Tag("compound", {key: as_tag(one) for key, one in value.items()})
    if isinstance(value, list):
        return Tag("list", [as_tag(one) for one in value])
    name = type(value).__name__.lower().replace("array", "_array")
    is_array = isinstance(value, nbtlib.Array)
    return Tag(name, [as_tag(one) for one in value] if is_array else value.unpack())


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_what_another_library_writes_comes_back_with_its_types(root):
    tag = to_tag(binary.parse(to_bytes(root)))
    assert tag == as_tag(root)
    assert to_tag(from_tag(snbt.read(snbt.canonical(tag)))) == tag


def test_data_that_is_cut_anywhere_is_refused():
    numbers = {"b": nbtlib.Byte(1), "i": 2, "d": 0.5, "a": nbtlib.LongArray([1, 2])}
    data = to_bytes({"list": [numbers, {"texts": ["one", "two"]}], "text": "three"})
    for length in range(1, len(data)):
        with pytest.raises(InputError, match="ends too soon"):
            binary.parse(data[:length])


@pytest.mark.parametrize(
    ("encoded", "text"),
    [(b"a\xc0\x80", "a\0"), (b"\xed\xa0\xbd\xed\xb8\x80", "😀"), (b"a\xff", "a\ufffd")],
)
def test_javas_own_encoding_of_text(encoded, text):
    data = holding(8, struct.pack(">H", len(encoded)) + encoded + b"\0")
    assert binary.parse(data) == {"a": text}
