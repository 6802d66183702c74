"""The rules, in the form in which kernels read them."""

from clumpsim.kernels.records import ITEM_SIZE, Record
from clumpsim.rules import Rules

VANILLA_RADIUS = 0.5
# Sleepers have no partners under the old value of these; under a new one they may.
MERGE_RULES = frozenset(
    ("enable_clumping", "max_clump_size", "merge_radius", "merge_height", "merge_through_walls")
)


def enact(rules: Rules, law: Record) -> None:
    clumping = rules["enable_clumping"]
    law["clumping"] = clumping
    law["cap"] = rules["max_clump_size"]
    law["reach"] = (rules["merge_radius"] if clumping else VANILLA_RADIUS) + ITEM_SIZE
    law["reach_y"] = (rules["merge_height"] if clumping else 0) + ITEM_SIZE
    law["partial_merge_timers"] = rules["partial_merge_timers"]
    law["vanilla_cadence"] = rules["vanilla_cadence"]
    law["through_walls"] = rules["merge_through_walls"]
    law["despawn_ticks"] = rules["despawn_ticks"]
    law["batch_size"] = rules["hopper_batch_size"] if rules["batch_hopper_siphoning"] else 1
    law["batch_threshold"] = rules["batch_siphon_min_threshold"]
    # A cell is wider than an item's reach, and its usual step, so two cells an axis cover both.
    law["cells_per_block"] = 1 / (2 * law["reach"] + 0.5)
    law["cells_per_block_y"] = 1 / (2 * law["reach_y"] + 0.5)
