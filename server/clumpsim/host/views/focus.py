"""Where the action is, for a viewer to point its camera at."""

from collections.abc import Sequence

import numpy as np

from clumpsim_client.items import Items
from clumpsim_client.wire import Region

_SAMPLE = 1000
_CELL = 64
_REACH = 2048  # beyond this, items belong to another scene
_OUTLIER_PERCENT = 1
_MARGIN = 4


def find_focus(items: Items, players: Sequence[Sequence[float]], spawn: Sequence[float]) -> Region:
    sample = items.select(slice(None, None, len(items) // _SAMPLE + 1))
    places = np.column_stack((sample.x, sample.y, sample.z))
    player_places = np.array(players, float).reshape(-1, 3)
    if not len(places):
        places = player_places if len(player_places) else np.array([spawn], float)

    cells = places[:, 0] // _CELL * 2**21 + places[:, 2] // _CELL
    _, firsts, sizes = np.unique(cells, return_index=True, return_counts=True)
    busiest = places[firsts[sizes.argmax()]]
    places, player_places = (
        group[(np.abs(group - busiest) < _REACH).all(axis=1)] for group in (places, player_places)
    )
    bulk = np.percentile(places, (_OUTLIER_PERCENT, 100 - _OUTLIER_PERCENT), 0, method="nearest")
    corners = np.concatenate((bulk, player_places))
    low, high = np.floor(corners.min(axis=0)) - _MARGIN, np.ceil(corners.max(axis=0)) + _MARGIN
    return (*low.tolist(), *high.tolist())
