"""The blocks of a mirror, seen from above."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clumpsim_client.mirror import AIR, FLOOR_Y, Mirror
from clumpsim_client.terminal import colours
from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.parts import PART, lay_out
from clumpsim_client.terminal.signs import Sign, sign_of
from clumpsim_client.wire import Message, SectionKey

_LOOK = np.dtype([("colour", "f4", 3), ("opaque", "?"), ("water", "?"), ("part", "?")])
_SEEN_WITHOUT_SHAPE = ("fire", "cobweb", "wheat", "carrots", "potatoes", "beetroots")
_BRIGHTNESS = 0.74  # the ground stays behind the items on it
_NO_HEIGHT = -1000


class _Chunk(NamedTuple):
    colour: NDArray[np.float32]  # [z, x, channel]
    height: NDArray[np.int64]  # [z, x]
    parts: NDArray[Any]  # the highest of each column, even under other blocks


class Surface(NamedTuple):
    colour: NDArray[np.float32]  # [half row, column, channel]
    part_glyphs: NDArray[np.int64]  # [row, column]; 0 where there is no part
    part_colours: NDArray[np.int64]
    top: int  # the y of the highest block or part


def channels(colour: int) -> NDArray[np.float32]:
    return np.array([colour >> 16, colour >> 8 & 255, colour & 255], np.float32)


class Ground:
    """Works out each chunk when it is first shown, and again after its blocks changed."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror
        self.cut: int | None = None  # blocks above this height are left out
        self._looks = np.empty(0, _LOOK)
        self._signs: list[Sign | None] = []
        self._levels: dict[tuple[int, int], set[int]] = defaultdict(set)
        self._chunks: dict[tuple[int, int], _Chunk] = {}
        self._latest: tuple[Camera, Surface] | None = None
        self.forget(mirror.sections)

    def forget(self, changed: Iterable[SectionKey]) -> None:
        for x, y, z in changed:
            self._latest = None
            self._chunks.pop((x, z), None)
            self._levels[x, z].add(y)
            if (x, y, z) not in self._mirror.sections:
                self._levels[x, z].remove(y)
                if not self._levels[x, z]:
                    del self._levels[x, z]

    def cut_at(self, height: int | None) -> None:
        self.cut, self._latest = height, None
        self._chunks.clear()

    def surface(self, camera: Camera) -> Surface:
        if self._latest is None or self._latest[0] != camera:
            self._latest = camera, self._draw(camera)
        return self._latest[1]

    def _draw(self, camera: Camera) -> Surface:
        fresh = self._mirror.palette[len(self._looks) :]
        self._looks = np.append(self._looks, np.array([_look(entry) for entry in fresh], _LOOK))
        self._signs += map(sign_of, fresh)
        xs, zs = camera.blocks()
        floor = self._looks[self._mirror.world["floor"] or AIR]
        colour = np.tile(floor["colour"], (len(zs), len(xs), 1))
        height = np.full(colour.shape[:2], FLOOR_Y if floor["opaque"] else _NO_HEIGHT)
        parts_by_chunk = [np.empty(0, PART)]
        across, down = _spans(xs), _spans(zs)
        for x, z in self._levels:
            if x in across and z in down:
                if (x, z) not in self._chunks:
                    self._chunks[x, z] = self._from_above(x, z)
                chunk, cells = self._chunks[x, z], np.ix_(zs[down[z]] & 15, xs[across[x]] & 15)
                colour[down[z], across[x]] = chunk.colour[cells]
                height[down[z], across[x]] = chunk.height[cells]
                parts_by_chunk.append(chunk.parts)
        light = _BRIGHTNESS * _relief(height, camera.scale)
        if floor["opaque"] and camera.scale <= 2:
            # Chunks as a faint chequer, so that a bare floor shows its scale.
            light *= np.where(height == FLOOR_Y, 1 - 0.05 * ((xs >> 4) + (zs[:, None] >> 4) & 1), 1)
        parts = np.concatenate(parts_by_chunk)
        top = int(parts["y"].max(initial=height.max()))
        lit = (colour * light[..., None]).astype(np.float32)
        return Surface(lit, *lay_out(parts, self._signs, camera), top)

    def _from_above(self, chunk_x: int, chunk_z: int) -> _Chunk:
        levels = sorted(self._levels[chunk_x, chunk_z] | {FLOOR_Y >> 4}, reverse=True)
        entries = np.concatenate([self._section(chunk_x, y, chunk_z)[:, ::-1] for y in levels], 1)
        entries = entries.transpose(1, 2, 0)  # [downwards, z, x]
        ys = (16 * np.array(levels)[:, None] + np.arange(15, -1, -1)).ravel()
        if self.cut is not None:
            entries[ys > self.cut] = AIR
        opaque, water = self._looks["opaque"][entries], self._looks["water"][entries]
        found = opaque.any(axis=0)
        top = np.where(found, opaque.argmax(axis=0), len(ys) - 1)
        entry = np.where(found, np.take_along_axis(entries, top[None], 0)[0], AIR)
        depth = (water & (np.arange(len(ys))[:, None, None] <= top)).sum(axis=0)
        murk = np.where(depth > 0, np.minimum(1, 0.7 + 0.07 * depth), 0)[..., None]
        sea = channels(colours.WATER) * np.maximum(0.6, 1.1 - 0.05 * depth)[..., None]
        colour = self._looks["colour"][entry] * (1 - murk) + sea * murk
        height = np.where(found, ys[top] + depth, _NO_HEIGHT)
        is_part = self._looks["part"][entries]
        zs, xs = np.nonzero(is_part.any(axis=0))
        layers = is_part[:, zs, xs].argmax(axis=0)
        parts = np.empty(len(xs), PART)
        parts["x"], parts["y"], parts["z"] = 16 * chunk_x + xs, ys[layers], 16 * chunk_z + zs
        parts["entry"], parts["covered"] = entries[layers, zs, xs], layers > top[zs, xs]
        return _Chunk(colour, height, parts)

    def _section(self, x: int, y: int, z: int) -> NDArray[np.uint16]:
        section = self._mirror.sections.get((x, y, z))
        if section is None:
            section = np.full((16, 16, 16), AIR, np.uint16)
            section[:, FLOOR_Y & 15] = self._mirror.world["floor"] or AIR
        return section


def _look(entry: Message) -> tuple[Any, ...]:
    block = entry["block"]
    if entry["fluid"] == "lava":
        return channels(colours.LAVA) / _BRIGHTNESS, True, False, False
    see_through = "glass" in block or block.endswith("barrier")
    opaque = (bool(entry["boxes"]) and not see_through) or block.endswith(_SEEN_WITHOUT_SHAPE)
    colour = colours.block_colour(block) if opaque else colours.VOID
    return channels(colour), opaque, entry["fluid"] == "water", bool(sign_of(entry))


def _spans(blocks: NDArray[np.int64]) -> dict[int, slice]:
    """For each chunk coordinate, the stretch of these ascending blocks that lies in it."""
    chunks, firsts, sizes = np.unique(blocks >> 4, return_index=True, return_counts=True)
    spans = zip(chunks.tolist(), firsts.tolist(), sizes.tolist(), strict=True)
    return {chunk: slice(first, first + size) for chunk, first, size in spans}


def _relief(height: NDArray[np.int64], scale: float) -> NDArray[np.float64]:
    """Light from the north-west: what stands above its neighbour there is brighter."""
    reach = max(1, round(1 / scale))
    padded = np.pad(height, ((reach, 0), (reach, 0)), mode="edge")
    rise = 2 * height - padded[:-reach, reach:] - padded[reach:, :-reach]
    light: NDArray[np.float64] = 1 + 0.06 * np.clip(rise, -4, 3)
    return light
