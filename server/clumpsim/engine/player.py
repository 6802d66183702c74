"""One player: where it looks and walks, and what it does with its hands."""

import hashlib
import math
import re
import uuid
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Any

from clumpsim.engine import drops
from clumpsim.engine.body import HEIGHT, Body
from clumpsim.engine.chance import angle_degrees, sine_and_cosine
from clumpsim.engine.eyes import ENDER_EYE, Eye
from clumpsim.engine.inventory import Inventory
from clumpsim.errors import InputError
from clumpsim.gamedata.items import Kind
from clumpsim.kernels.records import Vector
from clumpsim.limits import BORDER, COUNT_MAX, MOTION_MAX

if TYPE_CHECKING:
    from clumpsim.engine.world import World

EYE_HEIGHT = 1.62
LAUNCH_SPEED = 1.5
WAYPOINTS_MAX = 256
# Each way to walk, in degrees to the right of where the player looks.
GAITS = {
    "forward": 0,
    "forward_right": 45,
    "right": 90,
    "backward_right": 135,
    "backward": 180,
    "backward_left": 225,
    "left": 270,
    "forward_left": 315,
}
_NAME = re.compile(r"[A-Za-z0-9_]{1,16}")
_ARRIVAL_DISTANCE = 0.5


def direction(yaw: float, pitch: float) -> Vector:
    """The unit vector of a look. Yaw 0 is south and 90 west; pitch -90 is up."""
    yaw_sine, yaw_cosine = sine_and_cosine(yaw)
    pitch_sine, level = sine_and_cosine(pitch)
    return (0.0 - level * yaw_sine, 0.0 - pitch_sine, 0.0 + level * yaw_cosine)


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"a player's name is 1 to 16 letters, digits or _, not {name[:40]!r}")
    return name


class Player:
    def __init__(self, world: "World", name: str, pos: Vector) -> None:
        self._world = world
        self.name = check_name(name)
        self.body = Body(pos)
        self.inventory = Inventory()
        self.yaw = self.pitch = 0.0
        self.gait: str | None = None
        self.route: list[Sequence[float]] = []  # x and z of each waypoint, the next one first
        self.magnet = self.frost_walk = False
        self._at_rest: tuple[int, Body] | None = None  # the blocks' revision, and the body then
        # The UUID that a server in offline mode gives this name.
        digest = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
        self.uuid = str(uuid.UUID(bytes=digest, version=3))

    @property
    def eyes(self) -> Vector:
        return self._above_feet(EYE_HEIGHT)

    @property
    def hand(self) -> Vector:
        return self._above_feet(EYE_HEIGHT - 0.3)

    def can_take(self, kind: Kind) -> bool:
        allowed = kind.target is None or kind.target.lower() in (self.name.lower(), self.uuid)
        return allowed and self.inventory.room(kind.untargeted) > 0

    def look(self, yaw: float, pitch: float) -> None:
        if not math.isfinite(yaw):
            raise InputError(f"yaw must be a finite number of degrees, not {yaw}")
        if not -90 <= pitch <= 90:
            raise InputError(f"pitch is from -90 (up) to 90 (down), not {pitch:g}")
        yaw %= 360.0
        self.yaw, self.pitch = yaw - 360 if yaw >= 180 else yaw, pitch + 0.0

    def look_at(self, point: Vector) -> None:
        east, up, south = (there - here for there, here in zip(point, self.eyes, strict=True))
        level = math.sqrt(east * east + south * south)
        self.look(angle_degrees(-east, south), angle_degrees(-up, level))

    def walk(self, gait: str | None) -> None:
        """Keeps walking that way; None stops."""
        if gait is not None and gait not in GAITS:
            raise InputError(f"a player moves {', '.join(GAITS)}; not {gait}")
        self.gait, self.route = gait, []

    def patrol(self, waypoints: Sequence[Sequence[float]]) -> None:
        """Walks from each x and z to the next, round and round. At a single one it stops."""
        if not 1 <= len(waypoints) <= WAYPOINTS_MAX:
            raise InputError(f"a patrol has 1 to {WAYPOINTS_MAX} waypoints, not {len(waypoints)}")
        if not all(abs(x) <= BORDER and abs(z) <= BORDER for x, z in waypoints):
            raise InputError(f"a waypoint must be within ±{BORDER:,}")
        self.gait, self.route = "forward", [[x + 0.0, z + 0.0] for x, z in waypoints]

    def jump(self) -> bool:
        return self.body.jump(self._world)

    def launch(self, speed: float = LAUNCH_SPEED) -> None:
        if not 0 <= speed <= MOTION_MAX:
            raise InputError(f"a launch speed is from 0 to {MOTION_MAX:g}, not {speed:g}")
        x, y, z = direction(self.yaw, self.pitch)
        self.body.motion, self.body.on_ground = (x * speed, y * speed, z * speed), False

    def give(self, kind: Kind, count: int) -> int:
        """New items. Those that do not fit land at its feet; returns how many."""
        if not 1 <= count <= COUNT_MAX:
            raise InputError(f"a count is from 1 to {COUNT_MAX}, not {count}")
        kind = kind.untargeted
        surplus = max(0, count - self.inventory.room(kind))
        if surplus:
            self._world.summon(kind, self.body.pos, count=surplus)
        self.inventory.add(kind, count - surplus)
        self._world.ledger.book("spawned", kind.item, count - surplus)
        return surplus

    def drop(self, counts: dict[int, int], target: str | None = None) -> list[int]:
        """Throws that many from each slot, an entity a slot. Returns their ids."""
        present = {slot: count for slot, _, count in self.inventory}
        for slot, count in counts.items():
            if not 1 <= count <= present.get(slot, 0):
                raise InputError(f"slot {slot} holds {present.get(slot, 0)}; cannot drop {count}")
        self._world.store.check_room(len(counts))
        stacks = [self.inventory.take(slot, count) for slot, count in counts.items()]
        return [self._toss(replace(kind, target=target), count, True) for kind, count in stacks]

    def throw(self, kind: Kind, count: int) -> int:
        """Throws new items, as in creative mode. Returns the entity's id."""
        if not 1 <= count <= COUNT_MAX:
            raise InputError(f"a count is from 1 to {COUNT_MAX}, not {count}")
        self._world.store.check_room(1)
        return self._toss(kind, count, booked=False)

    def use_ender_eye(self) -> Eye:
        """Throws an eye from the inventory, or a new one if there is none."""
        waist = self._above_feet(HEIGHT / 2)
        for slot, kind, _ in self.inventory:
            if kind.item == ENDER_EYE:
                eye = self._world.eyes.launch(kind, waist)
                self.inventory.take(slot, 1)
                return eye
        eye = self._world.eyes.launch(Kind.of(ENDER_EYE), waist)
        self._world.ledger.book("spawned", ENDER_EYE, 1)
        return eye

    @property
    def resting(self) -> bool:
        """Whether the last tick of moving changed nothing, and the next would do the same."""
        return self.gait is None and self._at_rest == (self._world.blocks.revision, self.body)

    def advance(self) -> None:
        """One tick of moving."""
        if self.route:
            self._steer()
        before = replace(self.body)
        east, _, south = direction(self.course, 0) if self.gait else (0.0, 0.0, 0.0)
        self.body.advance(self._world, (east, south))
        if self.gait is None and self.body == before:
            self._at_rest = (self._world.blocks.revision, before)

    @property
    def course(self) -> float:
        """The yaw of the way that it walks."""
        return self.yaw + GAITS[self.gait or "forward"]

    def view(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "pos": list(self.body.pos),
            "yaw": self.yaw,
            "pitch": self.pitch,
            "walking": self.gait is not None,
            "on_ground": self.body.on_ground,
            "magnet": self.magnet,
            "items": self.inventory.by_item().total(),
        }

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "body": astuple(self.body),
            "look": [self.yaw, self.pitch],
            "gait": self.gait,
            "route": list(self.route),
            "magnet": self.magnet,
            "frost_walk": self.frost_walk,
            "inventory": self.inventory.state(),
        }

    @classmethod
    def restored(cls, world: "World", state: dict[str, Any]) -> "Player":
        pos, motion, *contacts = state["body"]
        player = cls(world, state["name"], pos)
        player.body = Body(tuple(pos), tuple(motion), *contacts)
        player.yaw, player.pitch = state["look"]
        player.gait, player.route = state["gait"], list(state["route"])
        player.magnet, player.frost_walk = state["magnet"], state["frost_walk"]
        player.inventory = Inventory(state["inventory"])
        return player

    def _steer(self) -> None:
        east, south = self.route[0][0] - self.body.pos[0], self.route[0][1] - self.body.pos[2]
        if east * east + south * south > _ARRIVAL_DISTANCE * _ARRIVAL_DISTANCE:
            self.look(angle_degrees(-east, south), self.pitch)
            if self.body.against_wall:
                self.jump()
        elif len(self.route) == 1:
            self.walk(None)
        else:
            self.route.append(self.route.pop(0))

    def _toss(self, kind: Kind, count: int, booked: bool) -> int:
        looking = direction(self.yaw, self.pitch)
        return drops.throw_from_hand(self._world, self.hand, looking, kind, count, booked)

    def _above_feet(self, height: float) -> Vector:
        x, y, z = self.body.pos
        return (x, y + height, z)
