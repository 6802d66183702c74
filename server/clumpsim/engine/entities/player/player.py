"""One player, as commands see it: where it looks and walks, and what it does with its hands."""

import hashlib
import math
import re
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np

from clumpsim.core import schema
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Vector
from clumpsim.core.limits import BORDER, COUNT_MAX, MOTION_MAX
from clumpsim.core.trig import angle_degrees
from clumpsim.engine.block_entities.inventory import NO_FACE, InventoryLayout, insert
from clumpsim.engine.entities.eye_of_ender import ENDER_EYE, Eye, Eyes
from clumpsim.engine.entities.player import body
from clumpsim.engine.entities.player.records import (
    EYE_HEIGHT,
    HEIGHT,
    NOT_AT_REST,
    STANDING,
    WAYPOINTS_MAX,
)
from clumpsim.engine.entities.player.walking import direction, wrapped
from clumpsim.engine.items import drops
from clumpsim.engine.level import Level
from clumpsim.engine.stored_types import COORDINATE, ITEM_KIND, PLACE, STACK_SIZE, VELOCITY
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Record

LAUNCH_SPEED = 1.5
SLOTS = 36
INVENTORY = InventoryLayout(SLOTS, fills_stacks_first=True)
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
_GAIT_NAMES = {degrees: name for name, degrees in GAITS.items()}
_NAME = re.compile(r"[A-Za-z0-9_]{1,16}")

STORED_PLAYER = schema.keys(
    {
        "name": str,
        "body": schema.row(PLACE, VELOCITY, bool, bool),
        "look": schema.row(schema.number(-360, 360), schema.number(-90, 90)),
        "gait": schema.one_of(*GAITS) | None,
        "route": schema.list_of(schema.row(COORDINATE, COORDINATE), WAYPOINTS_MAX),
        "magnet": bool,
        "frost_walk": bool,
        "inventory": schema.list_of(
            schema.row(schema.whole(0, SLOTS - 1), ITEM_KIND, STACK_SIZE), SLOTS
        ),
    }
)


def check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(f"a player's name is 1 to 16 letters, digits or _, not {name[:40]!r}")
    return name


def check_look(yaw: float, pitch: float) -> None:
    if not math.isfinite(yaw):
        raise InputError(f"yaw must be a finite number of degrees, not {yaw}")
    if not -90 <= pitch <= 90:
        raise InputError(f"pitch is from -90 (up) to 90 (down), not {pitch:g}")


class Player:
    """Its state lies in `row`, where kernels change it."""

    def __init__(self, level: Level, eyes: Eyes, row: Record, name: str, pos: Vector) -> None:
        self._level, self._spawner, self._eyes_of_ender = level, level.spawner, eyes
        self.row, self.name = row, check_name(name)
        self.handle = level.inventories.open(INVENTORY, 1).item()
        row["x"], row["y"], row["z"] = pos
        row["inventory"], row["gait"], row["at_rest"] = self.handle, STANDING, NOT_AT_REST
        # The UUID that a server in offline mode gives this name.
        digest = hashlib.md5(f"OfflinePlayer:{name}".encode(), usedforsecurity=False).digest()
        self.uuid = str(uuid.UUID(bytes=digest, version=3))

    @property
    def pos(self) -> Vector:
        return float(self.row["x"]), float(self.row["y"]), float(self.row["z"])

    @property
    def eyes(self) -> Vector:
        return self._above_feet(EYE_HEIGHT)

    @property
    def hand(self) -> Vector:
        return self._above_feet(EYE_HEIGHT - 0.3)

    @property
    def motion(self) -> Vector:
        return float(self.row["vx"]), float(self.row["vy"]), float(self.row["vz"])

    @property
    def on_ground(self) -> bool:
        return bool(self.row["on_ground"])

    @property
    def yaw(self) -> float:
        return float(self.row["yaw"])

    @property
    def pitch(self) -> float:
        return float(self.row["pitch"])

    @property
    def gait(self) -> str | None:
        return _GAIT_NAMES.get(self.row["gait"])

    @property
    def route(self) -> list[list[float]]:
        """x and z of each waypoint, the next one first."""
        waypoints = self.row["route"][: self.row["waypoints"]]
        return [[x, z] for x, z in np.roll(waypoints, -self.row["next_waypoint"], axis=0).tolist()]

    @property
    def magnet(self) -> bool:
        return bool(self.row["magnet"])

    @magnet.setter
    def magnet(self, on: bool) -> None:
        self.row["magnet"] = on

    @property
    def frost_walk(self) -> bool:
        return bool(self.row["frost_walk"])

    @frost_walk.setter
    def frost_walk(self, on: bool) -> None:
        self.row["frost_walk"] = on

    @property
    def inventory(self) -> list[tuple[int, Kind, int]]:
        """Slot, kind and count of each filled slot, in order."""
        contents = self._level.inventories.contents(self.handle)
        return [(slot, kind, count) for slot, (kind, count) in contents.items()]

    def held(self) -> Counter[str]:
        totals = Counter[str]()
        for _, kind, count in self.inventory:
            totals[kind.item] += count
        return totals

    def is_target(self, kind: Kind) -> bool:
        return kind.target is None or kind.target.lower() in (self.name.lower(), self.uuid)

    def look(self, yaw: float, pitch: float) -> None:
        check_look(yaw, pitch)
        self.row["yaw"], self.row["pitch"] = wrapped(yaw), pitch + 0.0

    def look_at(self, point: Vector) -> None:
        east, up, south = (there - here for there, here in zip(point, self.eyes, strict=True))
        level = math.sqrt(east * east + south * south)
        self.look(angle_degrees(-east, south), angle_degrees(-up, level))

    def walk(self, gait: str | None) -> None:
        """Keeps walking that way; None stops."""
        if gait is not None and gait not in GAITS:
            raise InputError(f"a player moves {', '.join(GAITS)}; not {gait}")
        self.row["gait"] = STANDING if gait is None else GAITS[gait]
        self._set_route([])

    def patrol(self, waypoints: Sequence[Sequence[float]]) -> None:
        """Walks from each x and z to the next, round and round. At a single one it stops."""
        if not 1 <= len(waypoints) <= WAYPOINTS_MAX:
            raise InputError(f"a patrol has 1 to {WAYPOINTS_MAX} waypoints, not {len(waypoints)}")
        if not all(abs(x) <= BORDER and abs(z) <= BORDER for x, z in waypoints):
            raise InputError(f"a waypoint must be within ±{BORDER:,}")
        self.walk("forward")
        self._set_route([[x + 0.0, z + 0.0] for x, z in waypoints])

    def jump(self) -> bool:
        self.row["at_rest"] = NOT_AT_REST
        return body.jump(self._level.terrain, self.row)

    def launch(self, speed: float = LAUNCH_SPEED) -> None:
        if not 0 <= speed <= MOTION_MAX:
            raise InputError(f"a launch speed is from 0 to {MOTION_MAX:g}, not {speed:g}")
        row = self.row
        row["vx"], row["vy"], row["vz"] = (part * speed for part in direction(self.yaw, self.pitch))
        row["on_ground"], row["at_rest"] = False, NOT_AT_REST

    def give(self, kind: Kind, count: int) -> int:
        """New items. Those that do not fit land at its feet; returns how many."""
        _check_count(count)
        kind, stacks = kind.untargeted, self.inventory
        room = sum(kind.stack_size - held for _, own, held in stacks if own == kind)
        surplus = max(0, count - room - (SLOTS - len(stacks)) * kind.stack_size)
        if surplus:
            self._spawner.summon(kind, self.pos, count=surplus)
        number = self._level.kinds.number(kind)
        insert(self._level.inventories, self.handle, NO_FACE, number, count - surplus, SLOTS)
        self._level.ledger.book_stack("spawned", kind, count - surplus)
        return surplus

    def drop(self, counts: dict[int, int], target: str | None = None) -> list[int]:
        """Throws that many from each slot, an entity a slot. Returns their ids."""
        present = {slot: count for slot, _, count in self.inventory}
        for slot, count in counts.items():
            if not 1 <= count <= present.get(slot, 0):
                raise InputError(f"slot {slot} holds {present.get(slot, 0)}; cannot drop {count}")
        self._level.items.reserve(len(counts))
        stacks = [(self._take(slot, count), count) for slot, count in counts.items()]
        return [self._toss(replace(kind, target=target), count, True) for kind, count in stacks]

    def throw(self, kind: Kind, count: int) -> int:
        """Throws new items, as in creative mode. Returns the entity's id."""
        _check_count(count)
        self._level.items.reserve(1)
        self._spawner.forget_unused_kinds()
        return self._toss(kind, count, booked=False)

    def use_ender_eye(self) -> Eye:
        """Throws an eye from the inventory, or a new one if there is none."""
        waist = self._above_feet(HEIGHT / 2)
        for slot, kind, _ in self.inventory:
            if kind.item == ENDER_EYE:
                eye = self._eyes_of_ender.launch(kind, waist)
                self._take(slot, 1)
                return eye
        eye = self._eyes_of_ender.launch(Kind.of(ENDER_EYE), waist)
        self._level.ledger.book("spawned", ENDER_EYE, 1)
        return eye

    def view(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "pos": list(self.pos),
            "yaw": self.yaw,
            "pitch": self.pitch,
            "walking": self.gait is not None,
            "on_ground": self.on_ground,
            "magnet": self.magnet,
            "items": int(self._level.inventories.slots_of(self.handle)["count"].sum()),
        }

    def state(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "body": (self.pos, self.motion, self.on_ground, bool(self.row["against_wall"])),
            "look": [self.yaw, self.pitch],
            "gait": self.gait,
            "route": self.route,
            "magnet": self.magnet,
            "frost_walk": self.frost_walk,
            "inventory": [[slot, astuple(kind), count] for slot, kind, count in self.inventory],
        }

    def restore(self, state: dict[str, Any]) -> None:
        """All but its name and position, with which it was made."""
        row = self.row
        _, (row["vx"], row["vy"], row["vz"]), row["on_ground"], row["against_wall"] = state["body"]
        row["yaw"], row["pitch"] = state["look"]
        self.walk(state["gait"])
        self._set_route(state["route"])
        self.magnet, self.frost_walk = state["magnet"], state["frost_walk"]
        for slot, kind, count in state["inventory"]:
            schema.require(count <= Kind(*kind).stack_size, "a player's slot is overfull")
            stack = self._level.kinds.number(Kind(*kind)), count
            self._level.inventories.slots_of(self.handle)[slot] = stack

    def _set_route(self, waypoints: Sequence[Sequence[float]]) -> None:
        row = self.row
        row["route"][: len(waypoints)] = np.reshape(waypoints, (-1, 2))
        row["waypoints"], row["next_waypoint"], row["at_rest"] = len(waypoints), 0, NOT_AT_REST

    def _take(self, slot: int, count: int) -> Kind:
        stack = self._level.inventories.slots_of(self.handle)[slot]
        stack["count"] -= count
        return self._level.kinds[stack["kind"]]

    def _toss(self, kind: Kind, count: int, booked: bool) -> int:
        looking = direction(self.yaw, self.pitch)
        return drops.throw_from_hand(self._spawner, self.hand, looking, kind, count, booked)

    def _above_feet(self, height: float) -> Vector:
        x, y, z = self.pos
        return x, y + height, z


def _check_count(count: int) -> None:
    if not 1 <= count <= COUNT_MAX:
        raise InputError(f"a count is from 1 to {COUNT_MAX}, not {count}")
