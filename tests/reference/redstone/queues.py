"""Tile ticks and block events. Each is for a cell and a type of block, given by its name."""


class TileTicks:
    def __init__(self, world):
        self.world = world
        self.waiting = {}  # (due time, priority) by (cell, name), in the order of scheduling
        self._taken_out = []

    def schedule(self, cell, block, delay, priority=0):
        self.waiting.setdefault((cell, block.name), (self.world.now + delay, priority))

    def is_waiting(self, cell, block):
        return (cell, block.name) in self.waiting

    def is_about_to_run(self, cell, block):
        return (cell, block.name) in self._taken_out

    def in_order(self):
        return sorted(self.waiting, key=self.waiting.get)

    def run(self):
        self._taken_out = [key for key in self.in_order() if self.waiting[key][0] <= self.world.now]
        for key in self._taken_out:
            del self.waiting[key]
        while self._taken_out:
            cell, name = self._taken_out.pop(0)
            if self.world.terrain[cell].name == name:
                self.world.tell("tile_tick", cell, self.world.terrain[cell])


class BlockEvents:
    def __init__(self, world):
        self.world = world
        self.waiting = []

    def add(self, cell, block, event):
        if (cell, block.name, event) not in self.waiting:
            self.waiting.append((cell, block.name, event))

    def run(self):
        while self.waiting:
            cell, name, event = self.waiting.pop(0)
            if self.world.terrain[cell].name == name:
                self.world.tell("block_event", cell, self.world.terrain[cell], event)
