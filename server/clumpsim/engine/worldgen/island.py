"""The island: simplex hills in a sea, with trees, flowers and apples."""

import importlib
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.core.rng import Rng
from clumpsim.core.trig import sine
from clumpsim.engine.blocks.edit import BlockEditor
from clumpsim.engine.items.spawn import Spawner
from clumpsim.gamedata.blocks import AIR, state_of
from clumpsim.gamedata.items import Kind

SIZE_MAX = 256
SEA_LEVEL = 64
MARGIN = 14  # columns of shore and sea around the field
_LOWEST = -5
_BOTTOM_Y = SEA_LEVEL + _LOWEST - 3
_TREE_HEADROOM = 8
_TREE_SPACING = 6
_UNDERGROWTH = ("short_grass", "short_grass", "short_grass", "cornflower", "oxeye_daisy")
# The highest draw, of 1 to 1000, for each thing on a dry column.
_NOTHING, _TREE, _APPLE, _POPPIES = 900, 985, 995, 998

Heights = NDArray[np.int64]
States = NDArray[np.uint16]


def build_island(editor: BlockEditor, spawner: Spawner, size: int) -> Vector:
    """Builds it and returns the spawn: the free, dry column nearest to the middle."""
    if not 1 <= size <= SIZE_MAX:
        raise InputError(f"an island's size is from 1 to {SIZE_MAX}, not {size}")
    field, rng = field_heights(spawner.items.params.seed, size), spawner.rng
    heights = _with_shore(rng, field)
    spawn = _dry_middle(heights)
    states = _ground(heights)

    apples = []
    for i, j in (np.argwhere(field >= 0) + MARGIN).tolist():
        draw = 1 + rng.below(1000)
        if _TREE < draw <= _APPLE:
            apples.append((i, j))
        elif draw > _APPLE:
            _sow(rng, states, heights, i, j, "poppy" if draw <= _POPPIES else "dandelion")
        elif draw > _NOTHING and (i, j) != spawn:
            _grow(rng, states, heights, i, j)

    corner = -size - MARGIN
    editor.paste((corner, _BOTTOM_Y, corner), states)

    def standing(i: int, j: int) -> Vector:
        return (corner + i + 0.5, float(SEA_LEVEL + heights[i, j]), corner + j + 0.5)

    for column in apples:
        spawner.summon(Kind.of("apple"), standing(*column))
    return standing(*spawn)


def field_heights(seed: int, size: int) -> Heights:
    """Each column's height above the sea, as [x, z] from the corner."""
    noise = _opensimplex().OpenSimplex(seed)
    places = [column / 100 for column in range(2 * size + 1)]
    values = np.array([[noise.noise2(x, z) for z in places] for x in places])
    heights: Heights = np.floor(8 * values).astype(np.int64)
    return heights - min(int(heights.min()), 0) + _LOWEST


@cache
def _opensimplex() -> Any:
    """The library as plain Python.

    Left alone it compiles itself with numba, which takes ten times as long as all our noise and
    needs a writable folder. Its arithmetic is + - * and floor, so the values are the same.
    """
    config: Any = importlib.import_module("numba").config
    before, config.DISABLE_JIT = config.DISABLE_JIT, True
    try:
        return importlib.import_module("opensimplex")
    finally:
        config.DISABLE_JIT = before


def _with_shore(rng: Rng, field: Heights) -> Heights:
    """Slopes down from the field's edge to open sea, which a rim of sand keeps from the void."""
    heights = np.pad(field, MARGIN, mode="edge")
    places = np.arange(len(heights), dtype=np.float64)
    outside = np.maximum(np.maximum(MARGIN - places, places - places[-1] + MARGIN), 0)
    distance = np.sqrt(np.add.outer(outside * outside, outside * outside))
    first, second = 10 * rng.uniforms(2)
    bays = sine(np.add.outer(places / 7, places / 9) + first)
    bays += 0.6 * sine(np.subtract.outer(places / 4, places / 5) + second)
    sunk = np.minimum(distance / (12 + 3 * bays), 1)
    heights += np.floor((_LOWEST - heights) * sunk + 0.5).astype(np.int64)
    heights[[0, -1], :] = heights[:, [0, -1]] = 0
    return heights


def _dry_middle(heights: Heights) -> tuple[int, int]:
    """Where the seed floods the whole field, this raises a sandbank to stand on."""
    middle = len(heights) // 2
    dry = np.argwhere(heights[MARGIN:-MARGIN, MARGIN:-MARGIN] >= 0) + MARGIN
    if not len(dry):
        heights[middle - 2 : middle + 3, middle - 2 : middle + 3] = 0
        return middle, middle
    i, j = dry[np.argmin(np.square(dry - middle).sum(axis=1))].tolist()
    return i, j


def _ground(heights: Heights) -> States:
    y = np.arange(_BOTTOM_Y, SEA_LEVEL + heights.max() + _TREE_HEADROOM)[None, :, None]
    depth = SEA_LEVEL + heights[:, None, :] - y  # 1 in the topmost block
    sandy = heights[:, None, :] <= 0
    layers = {
        "stone": depth > 3,
        "sand": (depth > 0) & sandy,
        "dirt": depth > 1,
        "grass_block": depth > 0,
        "water": y < SEA_LEVEL,
    }
    chosen = np.select(list(layers.values()), [state_of(name) for name in layers], AIR)
    return chosen.astype(np.uint16)


def _level(heights: Heights, i: int, j: int) -> int:
    """The index of the first cell above the column's ground."""
    return SEA_LEVEL + int(heights[i, j]) - _BOTTOM_Y


def _grow(rng: Rng, states: States, heights: Heights, i: int, j: int) -> None:
    """A tree; or undergrowth where its crown would run into another's."""
    level, log = _level(heights, i, j), state_of("oak_log")
    near = states[
        i - _TREE_SPACING : i + _TREE_SPACING + 1, :, j - _TREE_SPACING : j + _TREE_SPACING + 1
    ]
    if (near == log).any():
        _plant(states, heights, i, j, _UNDERGROWTH[rng.below(len(_UNDERGROWTH))])
        return
    top = level + 4 + rng.below(2)
    for y, radius in ((top - 1, 2), (top, 2), (top + 1, 1)):
        layer = states[i - radius : i + radius + 1, y, j - radius : j + radius + 1]
        leafy = layer == AIR
        leafy[:: 2 * radius, :: 2 * radius] = False  # rounds off the corners
        layer[leafy] = state_of("oak_leaves")
    states[i, level : top + 1, j] = log


def _sow(rng: Rng, states: States, heights: Heights, i: int, j: int, flower: str) -> None:
    for _ in range(8):
        east, south = rng.below(5) - 2, rng.below(5) - 2
        _plant(states, heights, i + east, j + south, flower)


def _plant(states: States, heights: Heights, i: int, j: int, plant: str) -> None:
    level = _level(heights, i, j)
    if heights[i, j] > 0 and states[i, level, j] == AIR:
        states[i, level, j] = state_of(plant)
