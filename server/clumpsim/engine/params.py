"""The rules, in the form in which kernels read them."""

from clumpsim.engine.items.records import ITEM_SIZE
from clumpsim.jit import Shared
from clumpsim.rules import Rules
from clumpsim.servers import merge_policy


class Params(Shared, settings=True):
    """`servers.policy.MergePolicy` explains the fields that it shares with this."""

    seed: int
    despawn_ticks: int
    reach: float  # the distance between positions under which items are neighbours
    reach_y: float
    cells_per_block: float  # of the grid in which partners are looked up
    cells_per_block_y: float
    through_walls: bool
    cap: int
    fills_to_cap: bool
    survivor: int
    filling_takes_timers: bool
    every_tick: bool
    merges_magnetised: bool
    hopper_takes_all: bool
    hopper_batch_size: int
    hopper_batch_threshold: int

    def __init__(self, seed: int, rules: Rules) -> None:
        self.seed = seed
        self.compile_rules(rules)

    def compile_rules(self, rules: Rules) -> None:
        policy = merge_policy(rules)
        for name in vars(policy).keys() & self._fields.keys():
            setattr(self, name, getattr(policy, name))
        self.despawn_ticks = int(rules["despawn_ticks"])
        self.reach, self.reach_y = policy.radius + ITEM_SIZE, policy.height + ITEM_SIZE
        # A cell is wider than an item's reach and its usual step, so two cells an axis cover both.
        self.cells_per_block = 1 / (2 * self.reach + 0.5)
        self.cells_per_block_y = 1 / (2 * self.reach_y + 0.5)

    def pairing(self) -> tuple[float, ...]:
        """All that decides whether two resting items are partners."""
        return self.reach, self.reach_y, self.through_walls, self.cap, self.fills_to_cap
