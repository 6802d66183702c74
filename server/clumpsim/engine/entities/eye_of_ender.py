"""Eyes of ender in flight."""

import math
from collections import Counter
from dataclasses import astuple, dataclass, replace
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.core.limits import ID_MAX
from clumpsim.core.schema import list_of, row, whole
from clumpsim.engine.clock import NEVER
from clumpsim.engine.items.drops import drop_at
from clumpsim.engine.items.spawn import Spawner
from clumpsim.engine.stored_types import ITEM_KIND, PLACE, TOTAL, VELOCITY
from clumpsim.engine.system import System
from clumpsim.engine.worldgen.strongholds import STRONGHOLD_Y, nearest_stronghold
from clumpsim.gamedata.items import Kind

ENDER_EYE = "minecraft:ender_eye"
EYES_MAX = 1000
FLIGHT_TICKS = 81
_AIM_REACH = 12
_AIM_RISE = 8


@dataclass
class Eye:
    kind: Kind
    id: int
    pos: Vector
    aim: Vector
    motion: Vector = (0.0, 0.0, 0.0)
    age: int = 0

    def fly(self) -> None:
        vx, vy, vz = self.motion
        x, y, z = self.pos
        below_aim = y < self.aim[1]
        self.pos = (x + vx, y + vy, z + vz)
        east, south = self.aim[0] - self.pos[0], self.aim[2] - self.pos[2]
        left = math.sqrt(east * east + south * south)
        speed = math.sqrt(vx * vx + vz * vz)
        speed += 0.0025 * (left - speed)
        if left < 1:
            speed, vy = speed * 0.8, vy * 0.8
        scale = speed / left if left else 0.0
        self.motion = (east * scale, vy + ((1 if below_aim else -1) - vy) * 0.015, south * scale)
        self.age += 1


class Eyes(System):
    """Few fly at once, and not for long, so this system stays in Python."""

    name, phase = "eyes", "players"
    schema = list_of(row(ITEM_KIND, TOTAL, PLACE, PLACE, VELOCITY, whole(0, 100)), EYES_MAX)

    def __init__(self, spawner: Spawner) -> None:
        self._spawner, self._ids = spawner, spawner.items.ids
        self.restore([])

    def launch(self, kind: Kind, pos: Vector) -> Eye:
        """Sends off an item that the ledger already knows."""
        if len(self._eyes) >= EYES_MAX:
            raise InputError(f"at most {EYES_MAX:,} eyes of ender fly at once")
        aim = _aim(self._spawner.items.params.seed, pos)
        self._eyes.append(Eye(kind, self._ids.take_unordered(), pos, aim))
        self.due = 0
        return self._eyes[-1]

    def tick(self) -> None:
        for eye in self._eyes:
            eye.fly()
        while self._eyes and self._eyes[0].age >= FLIGHT_TICKS:
            eye = self._eyes.pop(0)
            if self._spawner.rng.below(5):
                drop_at(self._spawner, eye.pos, eye.kind, 1, booked=True)
            else:
                self._spawner.ledger.book("destroyed", eye.kind.item, 1)
        self.due = 0 if self._eyes else NEVER

    def held(self) -> dict[str, int]:
        return Counter(eye.kind.item for eye in self._eyes)

    def view(self) -> dict[str, Any]:
        return {"eyes": [{"id": eye.id, "pos": list(eye.pos)} for eye in self._eyes]}

    def state(self) -> list[Any]:
        """The fields of each Eye, with its id counted from ID_MAX."""
        return [astuple(replace(eye, id=eye.id - ID_MAX)) for eye in self._eyes]

    def restore(self, state: list[Any]) -> None:
        self._eyes = [
            Eye(Kind(*kind), ID_MAX + number, tuple(pos), tuple(aim), tuple(motion), age)
            for kind, number, pos, aim, motion, age in state
        ]
        for eye in self._eyes:
            self._ids.note_in_use(eye.id)
        self.due = 0 if self._eyes else NEVER


def _aim(seed: int, pos: Vector) -> Vector:
    x, y, z = pos
    goal_x, goal_z = nearest_stronghold(seed, x, z)
    east, south = goal_x - x, goal_z - z
    distance = math.sqrt(east * east + south * south)
    if distance <= _AIM_REACH:
        return (float(goal_x), float(STRONGHOLD_Y), float(goal_z))
    return (x + east / distance * _AIM_REACH, y + _AIM_RISE, z + south / distance * _AIM_REACH)
