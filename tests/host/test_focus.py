import numpy as np

from clumpsim.host.views.focus import find_focus
from clumpsim_client.items import Items


def items_of(*piles):
    """Each pile is its x, its z, how many entities it has, and the count of each."""
    rng = np.random.default_rng(1)
    x, z, counts = (
        np.repeat([pile[at] for pile in piles], [pile[2] for pile in piles]) for at in (0, 1, 3)
    )
    x, z = (axis + rng.uniform(-2, 2, len(axis)) for axis in (x, z))
    ids = np.arange(len(x))
    return Items(ids, x, np.full(len(x), 64.0), z, counts.astype(np.int32), ids.astype(np.int32))


def middle(items, players=()):
    west, _, north, east, _, south = find_focus(items, players, (0, 64, 0))
    assert east - west < 50 and south - north < 50
    return round((west + east) / 2, -2), round((north + south) / 2, -2)


def test_the_larger_pile_wins_also_where_it_lies_across_the_grid():
    assert middle(items_of((0, 0, 300, 1), (1500, 1200, 200, 1))) == (0, 0)
    assert middle(items_of((0, 0, 200, 1), (1500, 1200, 300, 1))) == (1500, 1200)


def test_one_large_clump_is_not_missed_among_many_entities():
    items = items_of((0, 0, 5001, 1), (1500, 1200, 1, 20_000), (0, 0, 5000, 1))
    assert middle(items) == (1500, 1200)


def test_only_a_player_near_the_pile_is_in_the_picture():
    items = items_of((0, 0, 5, 1))
    assert middle(items, [(1500, 64, 1200)]) == (0, 0)
    assert find_focus(items, [(30, 64, 0)], (0, 64, 0))[3] > 30
