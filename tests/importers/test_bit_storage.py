import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from clumpsim.importers import bit_storage
from scripts.make_examples import pack


@given(st.integers(1, 600), st.integers(1, 700), st.booleans(), st.randoms(use_true_random=True))
def test_packed_indexes_come_back(kinds, count, tight, rng):
    names = [f"block_{rng.randrange(kinds)}" for _ in range(count)]
    palette, longs = pack(names, 2, tight)
    unpack = bit_storage.unpack_tight if tight else bit_storage.unpack_padded
    indexes = unpack(longs, bit_storage.bits_for(len(palette), 2), count)
    assert [palette[index]["Name"] for index in indexes] == [f"minecraft:{one}" for one in names]


def test_varints_of_any_length_come_back_across_batches(monkeypatch):
    monkeypatch.setattr(bit_storage, "_BATCH", 4)
    octets = np.array([5, 0x80, 1, 0xAC, 2, 0xFF, 0xFF, 3, 127], np.uint8).view(np.int8)
    assert bit_storage.unpack_varints(octets, 5).tolist() == [5, 128, 300, 65535, 127]
