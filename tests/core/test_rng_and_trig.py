import math

import numpy as np
import pytest

from clumpsim.core.rng import Rng, draw
from clumpsim.core.trig import angle_degrees, cosine, sine, sine_and_cosine


def test_a_stream_is_splitmix64():
    # Seed -G and stream 0 give the key 0, and SplitMix64 from 0 begins with these words.
    words = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    draws = [draw(-0x9E3779B97F4A7C15, 0, index) for index in (1, 2, 3)]
    assert draws == [(word >> 11) / 2**53 for word in words]


@pytest.mark.parametrize("seed", [0, -1, 2**63 - 1, -(2**63)])
def test_bulk_draws_equal_single_ones(seed):
    bulk, single = Rng(seed), Rng(seed)
    drawn = [bulk.uniform(), *bulk.uniforms(50), bulk.uniform()]
    assert drawn == [single.uniform() for _ in range(52)] == [draw(seed, 0, n) for n in range(52)]


def test_below_gives_every_value_about_equally():
    chance = Rng(1)
    tally = np.bincount([chance.below(5) for _ in range(5000)])
    assert tally.tolist() == pytest.approx([1000] * 5, abs=100)


def test_sine_and_cosine_are_accurate():
    angles = np.linspace(-100, 100, 20001)
    assert np.abs(sine(angles) - np.sin(angles)).max() < 1e-15
    assert np.abs(cosine(angles) - np.cos(angles)).max() < 1e-15


def test_arrays_and_floats_give_the_same_bits():
    angles = np.linspace(-7, 7, 101)
    assert sine(angles).tolist() == [sine(angle) for angle in angles.tolist()]


def test_right_angles_are_exact():
    found = [sine_and_cosine(degrees) for degrees in (0, 90, 180, 270, -90, 720)]
    assert found == [(0, 1), (1, 0), (0, -1), (-1, 0), (-1, 0), (0, 1)]


def test_angle_degrees_is_atan2():
    for opposite in range(-9, 10):
        for adjacent in range(-9, 10):
            expected = math.degrees(math.atan2(opposite, adjacent))
            assert angle_degrees(opposite, adjacent) == pytest.approx(expected, abs=1e-12)
