"""Paper with WildStacker, which stacks new items, and later those that the server would merge."""

from clumpsim.core.limits import COUNT_MAX
from clumpsim.servers import plugin
from clumpsim.servers.policy import MergePolicy, Settings

JOIN_DELAY = 5


def policy(rules: Settings) -> MergePolicy:
    return plugin.policy(
        rules,
        radius_by_item=rules["merge_radius_by_item"],
        in_whole_blocks=True,
        needs_radius=True,
        join_delay=JOIN_DELAY,
    )


SERVER = plugin.on_paper(
    "wildstacker",
    "Paper with WildStacker",
    policy,
    {"merge_radius": 5, "max_clump_size": COUNT_MAX, "merge_survivor": "older"},
    ranges={},
    ignores=("stack_on_spawn", "merge_resets_age"),
)
