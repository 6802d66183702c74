"""Where the action is, for a viewer to point its camera at."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.inspection.spreading import spread
from clumpsim_client.items import Items
from clumpsim_client.wire import Region

_SAMPLE = 1000
_SQUARE = 32  # blocks; a scene is a group of such squares that hold items and touch each other
_PLAYER_REACH = 64  # a player who is further from the scene is left out
_OUTLIER_PERCENT = 1
_MARGIN = 4

Square = tuple[int, int]


def find_focus(items: Items, players: Sequence[Sequence[float]], spawn: Sequence[float]) -> Region:
    """A box around the scene with the most items, or else around the players, or the spawn."""
    player_places = np.array(players, float).reshape(-1, 3)
    if len(items):
        places, weights = _sample(items)
    else:
        places = player_places if len(player_places) else np.array([spawn], float)
        weights = np.ones(len(places))
    places = places[_in_largest_scene(places, weights)]
    bulk = np.percentile(places, (_OUTLIER_PERCENT, 100 - _OUTLIER_PERCENT), 0, method="nearest")
    near = (player_places > bulk[0] - _PLAYER_REACH) & (player_places < bulk[1] + _PLAYER_REACH)
    corners = np.concatenate((bulk, player_places[near.all(axis=1)]))
    low, high = np.floor(corners.min(axis=0)) - _MARGIN, np.ceil(corners.max(axis=0)) + _MARGIN
    return (*low.tolist(), *high.tolist())


def _sample(items: Items) -> tuple[NDArray[Any], NDArray[Any]]:
    """Places, and how many items each stands for. It misses no clump that holds a large share."""
    rows = np.arange(0, len(items), len(items) // _SAMPLE + 1)
    weights: NDArray[Any] = items.count
    if len(rows) < len(items):
        passed = np.cumsum(items.count, dtype=np.int64)
        drawn = np.searchsorted(passed, np.linspace(1, passed[-1], _SAMPLE).astype(np.int64))
        rows = np.union1d(rows, drawn)
        weights = np.bincount(np.searchsorted(rows, drawn), minlength=len(rows))
    return np.column_stack((items.x[rows], items.y[rows], items.z[rows])), weights


def _in_largest_scene(places: NDArray[Any], weights: NDArray[Any]) -> NDArray[np.bool_]:
    squares: list[Square] = [(x, z) for x, z in (places[:, ::2] // _SQUARE).astype(int).tolist()]
    scene_of = _scenes(squares)
    scenes = np.array([scene_of[square] for square in squares])
    chosen: NDArray[np.bool_] = scenes == np.bincount(scenes, weights).argmax()
    return chosen


def _scenes(squares: list[Square]) -> dict[Square, int]:
    """A number for each square, which it shares with those that it touches."""
    occupied = dict.fromkeys(squares)

    def touching(square: Square) -> Iterable[Square]:
        x, z = square
        return filter(occupied.__contains__, product((x - 1, x, x + 1), (z - 1, z, z + 1)))

    scene_of: dict[Square, int] = {}
    for number, first in enumerate(occupied):
        if first not in scene_of:
            scene_of |= dict.fromkeys(spread([first], touching), number)
    return scene_of
