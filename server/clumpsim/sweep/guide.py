"""What the most copied tuning guide, YouHaveTrouble/minecraft-optimization, sets."""

from collections.abc import Mapping

from clumpsim.rules import Value

GUIDE = "tuning guide"
GUIDE_RULES: Mapping[str, Value] = {"server": "paper", "merge_radius": 3.5, "hopper_check": 8}
