"""Blocks in a snapshot: a palette of names, and the sections that differ from the empty world.

A section is stored in one of three ways: `uniform` (one index into the palette), `mixed` (an index
for each cell) or `packed` (those indexes compressed, as an import keeps them). The palette's entry
None leaves a cell as it is, so that a build can stand on a floor.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import lz4.block
import numpy as np

from clumpsim.core.geometry import Cell
from clumpsim.core.limits import CHUNKS_MAX, CONTAINERS_MAX, Y_MAX, Y_MIN
from clumpsim.core.schema import DamageError, array_of, keys, list_of, require
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.stored_types import CHUNK_MAX, CHUNK_MIN
from clumpsim.gamedata.blocks import AIR, parse_state, state_name
from clumpsim.jit import Array

SECTIONS_MAX = CHUNKS_MAX * (Y_MAX + 1 - Y_MIN) // 16
_MIXED_SECTIONS_MAX = 2**19  # format 1 allowed more than a world may now grow to
_BATCH_SECTIONS = 64  # numpy widens indexes to 64 bits, so all at once would take much memory
_STORAGES = ("uniform", "mixed", "packed")
_CUBE = (16, 16, 16)

SECTION_PLACES = array_of(
    "<i4",
    SECTIONS_MAX,
    (3,),
    (CHUNK_MIN, Y_MIN // 16, CHUNK_MIN),
    (CHUNK_MAX, Y_MAX // 16, CHUNK_MAX),
)
BLOCKS = keys(
    {"palette": list_of(str | None, 2**16)},
    {
        **{f"{storage}_places": SECTION_PLACES for storage in _STORAGES},
        "uniform_states": array_of("<u2", SECTIONS_MAX),
        "mixed_states": array_of("<u2", _MIXED_SECTIONS_MAX, _CUBE),
        "packed_states": list_of(bytes, SECTIONS_MAX),
    },
)


def pack_section(indexes: Array) -> bytes:
    """4096 palette indexes in the order y, z, x, as little-endian shorts in an LZ4 block."""
    return bytes(lz4.block.compress(indexes.astype("<u2", copy=False).tobytes(), store_size=False))


def unpack_section(packed: bytes) -> Array:
    return np.frombuffer(lz4.block.decompress(packed, 2 * 16**3), "<u2").reshape(_CUBE)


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


def check_blocks(stored: Mapping[str, Any], traits: Array) -> dict[Cell, int]:
    """Returns the cell and the state of each block that needs a block entity."""
    places = [np.empty((0, 3), np.int32)]
    for storage in _STORAGES:
        places.append(stored.get(f"{storage}_places", places[0]))
        states = stored.get(f"{storage}_states", ())
        require(len(places[-1]) == len(states), "a section is missing")
    every = np.concatenate(places)
    require(len(np.unique(every, axis=0)) == len(every), "a section is given twice")
    require(len(np.unique(every[:, ::2], axis=0)) <= CHUNKS_MAX, "it has too many chunks")
    palette, found = _palette(stored), dict[Cell, int]()
    has_entity = traits["block_entity"][palette] > 0
    for corner, indexes in _sections(stored):
        require(indexes.max() < len(palette), "a block is not in the palette")
        found.update(_find(has_entity, palette, corner, indexes))
        require(len(found) <= CONTAINERS_MAX, "it has too many containers")
    return found


def restore_blocks(terrain: Terrain, stored: Mapping[str, Any]) -> dict[Cell, int]:
    """Returns the same as `check_blocks`."""
    palette, found = _palette(stored), dict[Cell, int]()
    has_entity = terrain.traits["block_entity"][palette] > 0
    untouched = [index for index, name in enumerate(stored["palette"]) if name is None]
    terrain.grow_sections(len(stored.get("mixed_places", ())))
    for (x, y, z), indexes in _sections(stored):
        # Taken in the order of memory, which is much the quickest.
        cube = palette.take(indexes.transpose(1, 2, 0)).transpose(2, 0, 1)
        for index in untouched:
            np.copyto(cube, terrain.section(x >> 4, y >> 4, z >> 4), where=indexes == index)
        terrain.write((x, y, z), cube)
        found.update(_find(has_entity, palette, (x, y, z), indexes))
    return found


def _find(wanted: Array, palette: Array, corner: Cell, indexes: Array) -> dict[Cell, int]:
    """The cells and states of a section whose entries of the palette are wanted."""
    if not (wanted.any() and wanted.take(indexes.transpose(1, 2, 0)).any()):
        return {}
    chosen = wanted.take(indexes)
    cells = map(tuple, (np.argwhere(chosen) + corner).tolist())
    return dict(zip(cells, palette[indexes[chosen]].tolist(), strict=True))


def _palette(stored: Mapping[str, Any]) -> Array:
    names = stored["palette"]
    return np.array([AIR if name is None else parse_state(name) for name in names], np.uint16)


def _sections(stored: Mapping[str, Any]) -> Iterator[tuple[Cell, Array]]:
    """The lowest corner of each, and its palette indexes [x, y, z]."""
    for storage in _STORAGES:
        places = stored[f"{storage}_places"].tolist() if f"{storage}_places" in stored else ()
        for (x, y, z), indexes in zip(places, stored.get(f"{storage}_states", ()), strict=True):
            try:
                cube = unpack_section(indexes) if storage == "packed" else indexes
            except (lz4.block.LZ4BlockError, ValueError):
                raise DamageError("a section cannot be unpacked") from None
            yield (16 * x, 16 * y, 16 * z), np.broadcast_to(cube, _CUBE).transpose(2, 0, 1)
