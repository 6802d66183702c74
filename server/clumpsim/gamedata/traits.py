"""How each block state behaves, as one table that the kernels index by state."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.gamedata.blocks import EDGE_BLOCK, FULL_CUBE, Block, all_blocks, all_shapes

# Values of `fluid`.
WATER, LAVA = 1, 2
# Values of `effect`: what a cell does to an item inside it.
COBWEB, BUBBLE_UP, BUBBLE_DOWN, HOPPER, FIRE, SOUL_FIRE, CACTUS = range(1, 8)
# Values of `surface`: what a block does to an item on it.
SLIME, BED, STICKY, ICE, OPEN_WATER, EDGE = range(1, 7)
# The order of `facing` and of the bits of `full_faces`.
DIRECTIONS = ("down", "up", "north", "south", "west", "east")
STEPS = ((0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1), (-1, 0, 0), (1, 0, 0))
# Values of `chest_half`.
FIRST_HALF, SECOND_HALF = 1, 2
COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)

TRAIT = np.dtype(
    [
        ("drag", "f4"),  # friction times air drag
        ("first_box", "i4"),
        ("boxes", "i4"),
        ("fluid", "u1"),
        ("amount", "u1"),  # 8 for sources and falling fluid
        ("falling", "?"),
        ("effect", "u1"),
        ("surface", "u1"),
        ("full_cube", "?"),
        ("solid", "?"),  # it also blocks motion
        ("full_faces", "u1"),
        ("inert", "?"),  # no shape, fluid or effect: as good as air
        ("plain", "?"),  # a full cube with nothing but its friction
        ("overhangs", "?"),  # its shape leaves the cell other than upwards
        ("slots", "i1"),
        ("facing", "i1"),
        ("enabled", "?"),  # a hopper that is not locked
        ("chest_half", "u1"),
        ("other_half", "i1"),  # the direction in which it stands
        ("wool", "u1"),  # 1 + an index into COLOURS
        ("block", "u2"),  # equal for all states of one block
    ],
    align=True,
)

_FRICTION = {"ice": 0.98, "packed_ice": 0.98, "frosted_ice": 0.98, "blue_ice": 0.989}
_FRICTION["slime_block"] = 0.8
_EFFECTS = {
    "cobweb": COBWEB,
    "hopper": HOPPER,
    "fire": FIRE,
    "soul_fire": SOUL_FIRE,
    "cactus": CACTUS,
}
_SURFACES = {
    "slime_block": SLIME,
    "soul_sand": STICKY,
    "honey_block": STICKY,
    "ice": ICE,
    "frosted_ice": ICE,
    "water": OPEN_WATER,
    "bubble_column": OPEN_WATER,
    EDGE_BLOCK: EDGE,
}
_SLOTS = {"hopper": 5, "dropper": 9, "dispenser": 9, "crafter": 9}
_SLOTS |= {"chest": 27, "trapped_chest": 27, "barrel": 27}
_ALWAYS_WET = {"bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"}
_ALWAYS_SOLID = ("_sign", "_pressure_plate", "_fence_gate")
_SOLID_MEAN_SIDE = 0.729
_CLOCKWISE = ("north", "east", "south", "west")


@cache
def shape_boxes() -> NDArray[np.float64]:
    """The boxes of all shapes, one row each."""
    return np.array([box for shape in all_shapes() for box in shape], dtype=np.float64)


@cache
def traits() -> NDArray[Any]:
    blocks = sorted(all_blocks().values(), key=lambda block: block.first)
    table = _shape_traits()[[shape for block in blocks for shape in block.shapes]]
    table["block"] = np.repeat(np.arange(len(blocks)), [len(block.shapes) for block in blocks])
    for block in blocks:
        _describe(block, table[block.first : block.states.stop])
    harmless = (table["fluid"] == 0) & (table["effect"] == 0)
    table["inert"] = harmless & (table["boxes"] == 0)
    table["plain"] = harmless & table["full_cube"] & np.isin(table["surface"], (0, ICE))
    return table


def _shape_traits() -> NDArray[Any]:
    sizes = np.array([len(shape) for shape in all_shapes()])
    table = np.zeros(len(sizes), TRAIT)
    table["drag"] = _drag(0.6)
    table["boxes"] = sizes
    table["first_box"] = np.cumsum(sizes) - sizes
    table["full_cube"] = [shape == (FULL_CUBE,) for shape in all_shapes()]

    shaped = sizes > 0
    starts = table["first_box"][shaped]
    lows, highs = shape_boxes()[:, :3], shape_boxes()[:, 3:]
    low, high = np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)
    sides = high - low
    table["solid"][shaped] = (sides[:, 1] >= 1) | (sides.mean(axis=1) >= _SOLID_MEAN_SIDE)
    table["overhangs"][shaped] = (low < 0).any(axis=1) | (high[:, ::2] > 1).any(axis=1)

    # A shape's boxes never overlap, so a face is full when their areas on it add up to 1.
    inside = np.clip(highs, 0, 1) - np.clip(lows, 0, 1)
    for bit, step in enumerate(STEPS):
        axis = int(np.flatnonzero(step)[0])
        on_face = highs[:, axis] >= 1 if step[axis] > 0 else lows[:, axis] <= 0
        areas = np.delete(inside, axis, axis=1).prod(axis=1) * on_face
        table["full_faces"][shaped] |= (np.add.reduceat(areas, starts) >= 1).astype("u1") << bit
    return table


def _describe(block: Block, rows: NDArray[Any]) -> None:
    name = block.name.removeprefix("minecraft:")
    if name in _FRICTION:
        rows["drag"] = _drag(_FRICTION[name])
    if name in _EFFECTS:
        rows["effect"] = _EFFECTS[name]
    if name in _SURFACES or name.endswith("_bed"):
        rows["surface"] = _SURFACES.get(name, BED)
    if name.endswith(_ALWAYS_SOLID):
        rows["solid"] = True
    if name in _SLOTS or name.endswith(("shulker_box", "copper_chest")):
        _describe_container(block, name, rows)
    if name.endswith("_wool"):
        rows["wool"] = 1 + COLOURS.index(name.removesuffix("_wool"))
    if name == "bubble_column":
        rows["effect"] = np.where(_values(block, "drag") == "true", BUBBLE_DOWN, BUBBLE_UP)
    if name in ("water", "lava"):
        level = _values(block, "level").astype(int)
        rows["fluid"] = WATER if name == "water" else LAVA
        rows["falling"] = level >= 8
        rows["amount"] = np.where(level >= 8, 8, 8 - level)
    elif name in _ALWAYS_WET or "waterlogged" in block.properties:
        wet = slice(None) if name in _ALWAYS_WET else _values(block, "waterlogged") == "true"
        rows["fluid"][wet] = WATER
        rows["amount"][wet] = 8


def _describe_container(block: Block, name: str, rows: NDArray[Any]) -> None:
    rows["slots"] = _SLOTS.get(name, 27)
    if "facing" in block.properties:
        rows["facing"] = [DIRECTIONS.index(word) for word in _values(block, "facing")]
    if name == "hopper":
        rows["enabled"] = _values(block, "enabled") == "true"
    if name.endswith("chest"):
        sides = _values(block, "type")
        rows["chest_half"] = np.select(
            [sides == "right", sides == "left"], [FIRST_HALF, SECOND_HALF]
        )
        turned = [
            _CLOCKWISE[(_CLOCKWISE.index(facing) + (1 if side == "left" else -1)) % 4]
            for facing, side in zip(_values(block, "facing"), sides, strict=True)
        ]
        rows["other_half"] = [DIRECTIONS.index(word) for word in turned]


def _values(block: Block, key: str) -> NDArray[np.str_]:
    """One property's value in each of the block's states."""
    sizes = [len(values) for values in block.properties.values()]
    indexes = np.unravel_index(np.arange(len(block.shapes)), sizes)
    return np.array(block.properties[key])[indexes[list(block.properties).index(key)]]


def _drag(friction: float) -> float:
    return float(np.float32(friction) * np.float32(0.98))
