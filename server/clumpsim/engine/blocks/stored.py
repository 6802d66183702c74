"""Blocks in a snapshot: a palette of names, and the sections that differ from the empty world."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clumpsim.engine.blocks.storage import Terrain
from clumpsim.gamedata.blocks import parse_state, state_name
from clumpsim.jit import Array

_BATCH_SECTIONS = 64  # numpy widens indexes to 64 bits, so all at once would take much memory


def describe_blocks(places: Array, entries: Array, cells: Array) -> dict[str, Any]:
    """From `Terrain.copy`, whose cells it uses up."""
    if not len(places):
        return {}
    uniform = entries < 0
    batches = np.split(cells, range(_BATCH_SECTIONS, len(cells), _BATCH_SECTIONS))
    states, used = ~entries[uniform], np.zeros(2**16, bool)
    for batch in (states, *batches):
        used[batch] = True
    palette = sorted(np.flatnonzero(used).tolist(), key=state_name)
    indexes = np.zeros(2**16, np.uint16)
    indexes[palette] = np.arange(len(palette))
    for batch in batches:
        batch[...] = indexes.take(batch)
    return {
        "palette": [state_name(state) for state in palette],
        "uniform_places": places[uniform],
        "uniform_states": indexes[states],
        "mixed_places": places[~uniform],
        "mixed_states": cells,  # [section, y, z, x]
    }


def restore_blocks(terrain: Terrain, stored: Mapping[str, Any]) -> None:
    palette = np.array([parse_state(name) for name in stored["palette"]], np.uint16)
    terrain.grow_sections(len(stored["mixed_places"]))
    for form in ("uniform", "mixed"):
        places = stored[f"{form}_places"].tolist()
        for (x, y, z), states in zip(places, stored[f"{form}_states"], strict=True):
            cube = np.broadcast_to(palette[states], (16, 16, 16)).transpose(2, 0, 1)
            terrain.write((16 * x, 16 * y, 16 * z), cube)
