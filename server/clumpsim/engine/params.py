"""The rules, in the form in which kernels read them."""

from clumpsim.engine.items.records import ITEM_SIZE
from clumpsim.jit import Shared
from clumpsim.rules import Rules
from clumpsim.servers import merge_policy


class Params(Shared, settings=True):
    """`servers.policy.MergePolicy` explains the fields that it shares with this."""

    seed: int
    despawn_ticks: int
    despawns_by_item: bool  # then `Kinds.table` has each kind's own
    reach: float  # the distance between positions under which items are neighbours
    reach_y: float
    cells_per_block: float  # of the grid in which partners are looked up
    cells_per_block_y: float
    through_walls: bool
    sight_height: float
    cap: int
    fills_to_cap: bool
    survivor: int
    filling_takes_timers: bool
    every_tick: bool
    merges_magnetised: bool
    merge_age_limit: int
    hopper_takes_all: bool
    hopper_batch_size: int
    hopper_batch_threshold: int
    join_delay: int  # see `Stacker`
    has_merge_function: bool
    pairs_any_counts: bool  # two items are partners even if their sum is above the cap
    # These are the rules of the same names.
    hopper_transfer: int
    hopper_check: int
    hopper_amount: int
    hopper_cooldown_when_full: bool

    def __init__(self, seed: int, rules: Rules) -> None:
        self.seed = seed
        self.compile_rules(rules)

    def compile_rules(self, rules: Rules) -> None:
        policy = merge_policy(rules)
        values = {**rules, **vars(policy)}
        for name in values.keys() & self._fields.keys():
            setattr(self, name, values[name])
        self.join_delay = policy.stacker.join_delay if policy.stacker else 0
        self.pairs_any_counts = policy.fills_to_cap or self.has_merge_function
        self.despawns_by_item = bool(rules["despawn_ticks_by_item"])
        self.reach, self.reach_y = policy.radius + ITEM_SIZE, policy.height + ITEM_SIZE
        # A cell is wider than an item's reach and its usual step, so two cells an axis cover both.
        self.cells_per_block = 1 / (2 * self.reach + 0.5)
        # Taller cells let items on most floors search one layer, which is much the faster way.
        self.cells_per_block_y = 1 / max(2 * self.reach_y + 0.5, 8 * self.reach_y - 1)

    def hopper_waits(self) -> tuple[int, ...]:
        """All that decides whether a hopper without work may sleep."""
        return self.hopper_check, self.hopper_cooldown_when_full

    def pairing(self) -> tuple[float, ...]:
        """All that decides whether two resting items are partners."""
        reach = self.reach, self.reach_y, self.through_walls, self.sight_height
        return *reach, self.cap, self.pairs_any_counts, self.merge_age_limit
