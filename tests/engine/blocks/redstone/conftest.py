import pytest

from tests.proof.sides import EngineSide, ReferenceSide
from tests.proof.stage import STONE
from tests.reference.blocks import named


class Board:
    """A side with a stone floor, on which y = 0 is the first free layer."""

    def __init__(self, side):
        self.side = side

    def put(self, x, y, z, block):
        self.side.write((x, y + 64, z), block)

    def use(self, x, y, z):
        self.side.use((x, y + 64, z))

    def drop(self, x, y, z):
        self.side.summon(STONE, (x, y + 64, z), {"pickup_delay": 32767})

    def tick(self, ticks=1):
        for _ in range(ticks):
            self.side.tick()

    def __getitem__(self, cell):
        x, y, z = cell
        return named(self.side.view()["blocks"].get((x, y + 64, z), "air"))

    def items(self):
        return {number: item["kind"].item for number, item in self.side.view()["items"].items()}

    def watch(self, cell, name, ticks):
        """A property after each of the next ticks, as a text of ones and zeros."""
        seen = ""
        for _ in range(ticks):
            self.tick()
            seen += "01"[self[cell].has(name)]
        return seen


@pytest.fixture(params=[EngineSide, ReferenceSide])
def board(request):
    return Board(request.param(floor="stone"))
