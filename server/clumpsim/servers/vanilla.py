"""The game without mods."""

from clumpsim.rules import Rules
from clumpsim.servers.policy import MergePolicy, Server


def policy(rules: Rules) -> MergePolicy:
    return MergePolicy(
        through_walls=bool(rules["merge_through_walls"]),
        every_tick=not rules["vanilla_cadence"],
    )


SERVER = Server("vanilla", applies=lambda rules: True, policy=policy)
