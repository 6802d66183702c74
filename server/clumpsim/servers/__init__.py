"""How each kind of server treats dropped items, one file for each."""

from clumpsim.rules import Rules
from clumpsim.servers import item_clumps, vanilla
from clumpsim.servers.policy import MergePolicy

# The first that applies to a world's rules decides.
SERVERS = (item_clumps.SERVER, vanilla.SERVER)


def merge_policy(rules: Rules) -> MergePolicy:
    return next(server for server in SERVERS if server.applies(rules)).policy(rules)
