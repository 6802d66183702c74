"""A player's body: walking, jumping, swimming and collision. Plausible, not the game's bits."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from clumpsim.gamedata.blocks import Box, shape_of
from clumpsim.gamedata.traits import traits
from clumpsim.kernels.records import Vector

if TYPE_CHECKING:
    from clumpsim.engine.world import World

HALF_WIDTH = 0.3
HEIGHT = 1.8
STEP_HEIGHT = 0.6
CEILING_Y = 100_000

_GRAVITY, _FALL_DRAG, _JUMP_SPEED = 0.08, 0.98, 0.42
_AIR_DRAG, _AIR_PUSH = 0.91, 0.0196
_WALK_PUSH, _PLAIN_FRICTION = 0.098, 0.6  # together 4.317 blocks a second
_FLUID_DRAG, _FLUID_GRAVITY, _CLIMB_OUT_SPEED = 0.8, 0.005, 0.3
_SPEED_MIN = 0.003
_MARGIN = 1e-7


@dataclass
class Body:
    pos: Vector
    motion: Vector = (0.0, 0.0, 0.0)
    on_ground: bool = False
    against_wall: bool = False

    def box(self, sideways: float = 0.0, vertical: float = 0.0) -> tuple[Vector, Vector]:
        """The lowest and the highest corner, grown by these margins."""
        x, y, z = self.pos
        reach = HALF_WIDTH + sideways
        return (x - reach, y - vertical, z - reach), (x + reach, y + HEIGHT + vertical, z + reach)

    def settle(self, world: "World") -> None:
        """Rises out of any blocks that it stands in, and finds out whether it is on the ground."""
        while inside := [
            shape
            for shape in self._shapes_near(world, (0, 0, 0))
            if all(_overlap(*self.box(), shape, axis) for axis in range(3))
        ]:
            self.pos = (self.pos[0], max(shape[4] for shape in inside), self.pos[2])
        probe = (0.0, -_GRAVITY, 0.0)
        self.on_ground = self._slide(self._shapes_near(world, probe), probe)[1] > -_MARGIN

    def jump(self, world: "World") -> bool:
        """False in mid-air."""
        if not self.on_ground and not self._in_fluid(world):
            return False
        self.motion = (self.motion[0], _JUMP_SPEED, self.motion[2])
        return True

    def advance(self, world: "World", heading: tuple[float, float]) -> None:
        """One tick. `heading` is the way that it walks: x and z of a unit vector, or zeros."""
        swimming = self._in_fluid(world)
        push, drag = (_AIR_PUSH, _FLUID_DRAG) if swimming else self._footing(world)
        vx, vy, vz = self.motion
        wanted = (vx + push * heading[0], vy, vz + push * heading[1])
        allowed = self._move(world, wanted)
        vx, vy, vz = (want * (want == got) for want, got in zip(wanted, allowed, strict=True))
        if not swimming:
            vy = (vy - _GRAVITY) * _FALL_DRAG
        else:
            vy = _CLIMB_OUT_SPEED if self.against_wall else vy * _FLUID_DRAG - _FLUID_GRAVITY
        vx, vz = (speed * drag if abs(speed * drag) >= _SPEED_MIN else 0.0 for speed in (vx, vz))
        self.motion = (vx, vy, vz)

    def _in_fluid(self, world: "World") -> bool:
        return bool(traits()["fluid"][world.blocks.get(*map(math.floor, self.pos))])

    def _footing(self, world: "World") -> tuple[float, float]:
        """How hard it can push off, and how much of its speed it keeps."""
        if not self.on_ground:
            return _AIR_PUSH, _AIR_DRAG
        x, y, z = self.pos
        below = world.blocks.get(math.floor(x), math.floor(y - 0.5 - _MARGIN), math.floor(z))
        friction = float(traits()["drag"][below]) / 0.98
        grip = _PLAIN_FRICTION / friction
        return _WALK_PUSH * grip * grip * grip, friction * _AIR_DRAG

    def _move(self, world: "World", wanted: Vector) -> Vector:
        shapes = self._shapes_near(world, wanted)
        allowed = self._slide(shapes, wanted)
        # Standing still on the ground, it has no downward speed in its first tick.
        landed = allowed[1] > wanted[1] or (self.on_ground and wanted[1] == 0)
        if landed and allowed[::2] != wanted[::2]:
            stepped = self._step_up(shapes, wanted)
            if abs(stepped[0]) + abs(stepped[2]) > abs(allowed[0]) + abs(allowed[2]) + _MARGIN:
                allowed = stepped
        x, y, z = (start + step for start, step in zip(self.pos, allowed, strict=True))
        self.pos = (x, min(y, float(CEILING_Y)), z)
        self.on_ground, self.against_wall = landed, allowed[::2] != wanted[::2]
        return allowed

    def _step_up(self, shapes: list[Box], wanted: Vector) -> Vector:
        east, up, south = self._slide(shapes, (wanted[0], STEP_HEIGHT, wanted[2]))
        raised = Body((self.pos[0] + east, self.pos[1] + up, self.pos[2] + south))
        return east, up + raised._slide(shapes, (0.0, -up, 0.0))[1], south

    def _slide(self, shapes: list[Box], wanted: Vector) -> Vector:
        """How much of the step the shapes allow: y first, then the longer of x and z."""
        low, high = map(list, self.box())
        allowed = list(wanted)
        for axis in (1, 2, 0) if abs(wanted[0]) < abs(wanted[2]) else (1, 0, 2):
            step = wanted[axis]
            for shape in shapes if step else ():
                gap = shape[axis] - high[axis] if step > 0 else low[axis] - shape[axis + 3]
                if -_MARGIN <= gap < abs(step) and all(
                    _overlap(low, high, shape, other) for other in (axis - 1, axis - 2)
                ):
                    step = math.copysign(max(gap, 0.0), step)
            allowed[axis] = step
            low[axis] += step
            high[axis] += step
        return allowed[0], allowed[1], allowed[2]

    def _shapes_near(self, world: "World", step: Vector) -> list[Box]:
        """Every collision box that the step could meet, a step up included."""
        low, high = self.box(vertical=STEP_HEIGHT)  # which also finds a fence, 1.5 high
        x, y, z = (math.floor(low[axis] + min(step[axis], 0)) for axis in range(3))
        far_x, far_y, far_z = (math.floor(high[axis] + max(step[axis], 0)) for axis in range(3))
        states = world.blocks.read((x, y, z), (far_x, far_y, far_z))
        shaped = traits()["boxes"][states] > 0
        corners = (np.argwhere(shaped) + np.array((x, y, z))).tolist()
        return [
            (x + box[0], y + box[1], z + box[2], x + box[3], y + box[4], z + box[5])
            for (x, y, z), state in zip(corners, states[shaped].tolist(), strict=True)
            for box in shape_of(state)
        ]


def _overlap(low: Vector | list[float], high: Vector | list[float], shape: Box, axis: int) -> bool:
    axis %= 3
    return shape[axis] < high[axis] - _MARGIN and shape[axis + 3] > low[axis] + _MARGIN
