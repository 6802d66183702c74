"""Which blocks a piston moves and breaks, and in what order."""

from tests.reference.arithmetic import minus, plus
from tests.reference.geometry import Y, axis_of, opposite
from tests.reference.redstone.orders import PLAIN_ORDER
from tests.reference.redstone.push_reactions import BREAKS, IMMOVABLE, NORMAL, reaction
from tests.reference.terrain import HEIGHTS

BLOCKS_MAX = 12
STICKY = {"slime_block", "honey_block"}


class StuckError(Exception):
    pass


def reaction_at(terrain, cell):
    """None for air. No block may leave the world."""
    if cell[Y] not in HEIGHTS:
        return IMMOVABLE
    if terrain[cell].tagged("air"):
        return None
    return reaction(terrain[cell])


def gather(terrain, piston, facing, extending):
    """None if the move fails."""
    load = Load(terrain, piston, facing if extending else opposite(facing))
    front = plus(piston, facing)
    try:
        load.start(front if extending else plus(front, facing))
    except StuckError:
        return None
    return load


class Load:
    def __init__(self, terrain, piston, motion):
        self.terrain, self.piston, self.motion = terrain, piston, motion
        self.moved, self.broken = [], []

    def start(self, cell):
        if not self._ends_a_line(cell):
            self._add_line(cell)
            for listed in self.moved:  # it grows meanwhile
                self._branch(listed)

    def _ends_a_line(self, cell):
        found = reaction_at(self.terrain, cell)
        if found == IMMOVABLE or cell == self.piston:
            raise StuckError
        if found == BREAKS:
            self.broken.append(cell)
        return found in (None, BREAKS)

    def _drags(self, cell, other):
        names = {self.terrain[cell].name, self.terrain[other].name}
        clings = self.terrain[cell].name in STICKY and names != STICKY
        normal = reaction_at(self.terrain, other) == NORMAL
        return clings and normal and other != self.piston

    def _add_line(self, start):
        first, line = len(self.moved), [start]
        while len(line) <= BLOCKS_MAX and self._drags(line[0], minus(line[0], self.motion)):
            line.insert(0, minus(line[0], self.motion))
        for cell in line:
            self._append(cell)
        ahead = plus(start, self.motion)
        while ahead not in self.moved:
            if self._ends_a_line(ahead):
                return
            self._append(ahead)
            ahead = plus(ahead, self.motion)
        met, line = self.moved.index(ahead), self.moved[first:]
        self.moved[met:] = line + self.moved[met:first]
        for index in range(met + len(line) + 1):
            self._branch(self.moved[index])

    def _append(self, cell):
        if len(self.moved) == BLOCKS_MAX:
            raise StuckError
        self.moved.append(cell)

    def _branch(self, cell):
        for side in PLAIN_ORDER:
            near = plus(cell, side)
            across = axis_of(side) != axis_of(self.motion)
            if across and self._drags(cell, near) and near not in self.moved:
                self._add_line(near)
