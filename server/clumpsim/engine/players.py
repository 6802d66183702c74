"""All players, and their turn in a tick: move, freeze water, pick up, pull."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.engine import drops
from clumpsim.engine.body import CEILING_Y, HALF_WIDTH
from clumpsim.engine.frost import freeze
from clumpsim.engine.player import Player, direction
from clumpsim.errors import InputError, suggestion
from clumpsim.kernels.records import NO_PICKUP, Vector
from clumpsim.limits import BORDER, VOID_Y

if TYPE_CHECKING:
    from clumpsim.engine.world import World

PLAYERS_MAX = 256
MAGNET_REACH = 12
_PICKUP_REACH = (1, 0.5)  # sideways, and up and down
_MAGNET_SPEED, _MAGNET_GRIP, _MAGNET_LIFT = 0.8, 0.1, 0.05


class Players:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._players: dict[str, Player] = {}  # by lower-case name, in order of spawning
        self._pulling = False  # whether any item may be magnetised

    def __iter__(self) -> Iterator[Player]:
        return iter(list(self._players.values()))

    def __getitem__(self, name: str) -> Player:
        if name.lower() not in self._players:
            hint = suggestion(name, [player.name for player in self])
            raise InputError(f"there is no player {name}{hint or '; player NAME spawn adds one'}")
        return self._players[name.lower()]

    def spawn(self, name: str, pos: Vector, yaw: float = 0.0, pitch: float = 0.0) -> Player:
        """A new player, at `pos` or else on top of the blocks that are in its way there."""
        x, y, z = (value + 0.0 for value in pos)
        player = Player(self._world, name, (x, y, z))
        player.look(yaw, pitch)
        if name.lower() in self._players:
            raise InputError(f"there is already a player {self[name].name}")
        if len(self._players) >= PLAYERS_MAX:
            raise InputError(f"a world has at most {PLAYERS_MAX} players")
        if not (abs(x) <= BORDER - HALF_WIDTH and abs(z) <= BORDER - HALF_WIDTH):
            raise InputError(f"a player must stand inside the border at ±{BORDER:,}")
        if not VOID_Y <= y <= CEILING_Y:
            raise InputError(f"a player's y is from {VOID_Y} to {CEILING_Y:,}, not {y:g}")
        drops.check_inside(self._world, *player.body.box())
        player.body.settle(self._world)
        self._players[name.lower()] = player
        return player

    def kill(self, name: str) -> int:
        """Removes the player and spills its inventory. Returns how many items that was."""
        player = self[name]
        del self._players[name.lower()]
        stacks = [(kind, count) for _, kind, count in player.inventory]
        drops.spill_inventory(self._world, player.hand, stacks)
        return sum(count for _, count in stacks)

    def tick(self) -> None:
        if self._pulling:
            self._world.demagnetise()
            self._pulling = False
        for player in self:
            if not player.resting:
                self._move(player)
            if player.body.pos[1] < VOID_Y:
                self.kill(player.name)
                continue
            self._pick_up(player)
            if player.magnet:
                self._pull(player)

    def next_due(self) -> int | None:
        waits = [1] if self._pulling else [self._ticks_idle(player) for player in self]
        return min((self._world.now + wait for wait in waits if wait), default=None)

    def held(self) -> dict[str, int]:
        return sum((player.inventory.by_item() for player in self), Counter())

    def view(self) -> list[dict[str, Any]]:
        return [player.view() for player in self]

    def state(self) -> list[Any]:
        return [player.state() for player in self]

    def restore(self, state: list[Any]) -> None:
        players = [Player.restored(self._world, saved) for saved in state]
        self._players = {player.name.lower(): player for player in players}
        self._pulling = True

    def _ticks_idle(self, player: Player) -> int | None:
        """Ticks until the player has something to do, if nothing else happens."""
        world = self._world
        if world.awake or not player.resting:
            return 1
        if player.magnet and len(world.items(player.body.box(MAGNET_REACH, MAGNET_REACH))):
            return 1
        near = world.items(player.body.box(*_PICKUP_REACH))
        near = near[(near["pickup_delay"] >= 0) & (near["pickup_delay"] < NO_PICKUP)]
        delays = near["pickup_delay"][np.isin(near["kind"], list(self._wanted(player, near)))]
        return max(1, int(delays.min())) if len(delays) else None

    def _wanted(self, player: Player, rows: NDArray[Any]) -> set[int]:
        """The numbers of the kinds among these that the player would take."""
        kinds = self._world.kinds
        return {number for number in set(rows["kind"].tolist()) if player.can_take(kinds[number])}

    def _move(self, player: Player) -> None:
        before = player.body.pos
        player.advance()
        if player.frost_walk and player.body.pos != before:
            x, y, z = player.body.pos
            east, up, south = direction(player.course, player.pitch)
            ahead = (x + 0.5 * east, y + 0.5 * up - 0.2, z + 0.5 * south)
            freeze(self._world, *map(math.floor, ahead))

    def _pick_up(self, player: Player) -> None:
        reach = player.body.box(*_PICKUP_REACH)
        near = self._world.items(reach)
        if not len(near) or not (wanted := self._wanted(player, near[near["pickup_delay"] == 0])):
            return  # without waking anything
        with self._world.touch(reach) as rows:
            for row in np.flatnonzero(rows["pickup_delay"] == 0):
                if (number := int(rows["kind"][row])) in wanted:
                    kind = self._world.kinds[number].untargeted
                    rows["count"][row] = player.inventory.add(kind, int(rows["count"][row]))
                    if rows["count"][row]:
                        wanted.remove(number)

    def _pull(self, player: Player) -> None:
        with self._world.touch(player.body.box(MAGNET_REACH, MAGNET_REACH)) as rows:
            east, up, south = (at - rows[axis] for at, axis in zip(player.eyes, "xyz", strict=True))
            distance = np.sqrt(east * east + up * up + south * south)
            distance[distance == 0] = 1  # an item right at the eyes has no way to go
            for speed, offset in (("vx", east), ("vy", up), ("vz", south)):
                rows[speed] += (offset / distance * _MAGNET_SPEED - rows[speed]) * _MAGNET_GRIP
            rows["vy"] += _MAGNET_LIFT * rows["on_ground"]
            rows["magnetised"] = True
            self._pulling |= len(rows) > 0
