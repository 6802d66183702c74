"""Slots of containers and inventories."""

from dataclasses import dataclass

from clumpsim.gamedata.items import Kind


@dataclass
class Slot:
    kind: Kind | None = None
    count: int = 0

    def room_for(self, kind):
        if self.count and self.kind != kind.untargeted:
            return 0
        return kind.stack_size - self.count

    def add(self, kind, offered):
        """Takes what fits, and returns how many that is."""
        taken = min(offered, self.room_for(kind))
        if taken:
            self.kind, self.count = kind.untargeted, self.count + taken
        return taken


def filled(slots):
    return [slot for slot in slots if slot.count]


def contents(slots):
    return {number: (slot.kind, slot.count) for number, slot in enumerate(slots) if slot.count}


def add_to_first(slots, kind, offered):
    """Into the first slot with room, and no other."""
    return next((slot.add(kind, offered) for slot in slots if slot.room_for(kind)), 0)


def add_to_all(slots, kind, offered):
    left = offered
    for slot in slots:
        left -= slot.add(kind, left)
    return offered - left
