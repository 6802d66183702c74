"""Pickup and the magnet. Walking is not modelled: whoever runs this sets the positions."""

from dataclasses import dataclass, field

from tests.reference.arithmetic import minus, normalised, plus, times
from tests.reference.geometry import Box, Y
from tests.reference.slots import Slot, add_to_all, filled


@dataclass
class Player:
    name: str
    position: tuple
    magnet: bool = False
    slots: list = field(default_factory=lambda: [Slot() for _ in range(36)])

    @property
    def box(self):
        return Box.standing(self.position, 0.3, 1.8)


def tick(world):
    for item in world.items.values():
        item.magnetised = False
    for player in world.players.values():
        if player.magnet:
            for item in world.items_in(player.box.grown((12, 12, 12))):
                _attract(player, item)
        for item in world.items_in(player.box.grown((1.0, 0.5, 1.0))):
            if item.pickup_delay == 0 and item.kind.target in (None, player.name):
                for slots in (filled(player.slots), player.slots):
                    world.take(item, add_to_all(slots, item.kind, item.count))


def _attract(player, item):
    eyes = plus(player.position, (0.0, 1.62, 0.0))
    wanted = times(normalised(minus(eyes, item.position)), 0.8)
    item.velocity = list(plus(item.velocity, times(minus(wanted, item.velocity), 0.1)))
    if item.on_ground:
        item.velocity[Y] += 0.05
    item.magnetised = True
