"""The Item Clumps mod."""

from dataclasses import replace

from clumpsim.rules import Rules
from clumpsim.servers.policy import MergePolicy, Server
from clumpsim.servers.vanilla import policy as vanilla_policy


def policy(rules: Rules) -> MergePolicy:
    batches = rules["batch_hopper_siphoning"]
    return replace(
        vanilla_policy(rules),
        radius=rules["merge_radius"],
        height=rules["merge_height"],
        cap=int(rules["max_clump_size"]),
        fills_to_cap=True,
        filling_takes_timers=bool(rules["partial_merge_timers"]),
        merges_magnetised=False,
        hopper_takes_all=False,
        hopper_batch_size=int(rules["hopper_batch_size"]) if batches else 1,
        hopper_batch_threshold=int(rules["batch_siphon_min_threshold"]) if batches else 1,
    )


SERVER = Server("item_clumps", applies=lambda rules: bool(rules["enable_clumping"]), policy=policy)
