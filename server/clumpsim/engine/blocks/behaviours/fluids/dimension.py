"""Whether a world lies in the Nether, where lava is quicker."""

from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.clock import NEVER
from clumpsim.engine.system import System


class Nether(System):
    """It takes no turns, and only carries the terrain's flag into snapshots."""

    name, schema = "nether", bool

    def __init__(self, terrain: Terrain) -> None:
        self._terrain, self.due = terrain, NEVER

    def state(self) -> bool | None:
        return self._terrain.is_nether or None

    def restore(self, state: bool) -> None:
        self._terrain.is_nether = state
