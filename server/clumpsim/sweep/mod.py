"""What a real server with the Item Clumps mod can be set to."""

from collections.abc import Collection, Mapping

from clumpsim.rules import NAMESPACE, RULES, Value, spell

BATCH_RULES = ("batch_hopper_siphoning", "hopper_batch_size", "batch_siphon_min_threshold")
GAME_RULES = (
    "enable_clumping",
    "merge_radius",
    "max_clump_size",
    *BATCH_RULES,
    "render_labels",
    "label_min_count",
)
CLUMP_SIZE_MIN = 64

# The mod has no game rule for these. Its releases behave as one of the values.
_BUILT_IN: Mapping[str, Collection[Value]] = {
    "merge_height": (0.0, 0.5),
    "partial_merge_timers": (True, False),
    "vanilla_cadence": (True,),
    "merge_through_walls": (True,),
    "despawn_ticks": (6000,),
}


def accepts(name: str, value: Value) -> bool:
    """Whether `/gamerule` takes this on a real server."""
    return name in GAME_RULES and not (name == "max_clump_size" and value < CLUMP_SIZE_MIN)


def is_realistic(name: str, value: Value) -> bool:
    return accepts(name, value) or value in _BUILT_IN.get(name, ())


def gamerule_lines(rules: Mapping[str, Value], named: Collection[str] = ()) -> list[str]:
    """The commands that take a server from the mod's defaults to these rules.

    A rule in `named` is set even to its default, except a batch rule that does nothing: older
    releases of the mod would refuse it.
    """
    batching = rules.get("batch_hopper_siphoning")
    return [
        f"/gamerule {NAMESPACE}{name} {spell(rules[name])}"
        for name in GAME_RULES
        if name in rules and accepts(name, rules[name])
        if name in named or rules[name] != RULES[name].default
        if batching or name not in BATCH_RULES
    ]
