"""The settings that are tried on a server."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

from clumpsim.idle_rules import effect_of, idle_rules
from clumpsim.rules import RULES, Rules, Value, rules_on, spell
from clumpsim.servers import SERVERS, merge_policy
from clumpsim.sweep import mod
from clumpsim.sweep.guide import GUIDE, GUIDE_RULES
from clumpsim.sweep.plan import PLAIN_GAME, Axes, Setting, check_settings
from clumpsim.sweep.tuning.subject import MOD, Subject

TODAY = "today"
BEYOND = "a step beyond"  # the widest radius that may be recommended
RADIUS_STEP = 2  # to that setting
_FRACTIONAL_RADII = (0.5, 1.0, 1.5, 2.5, 3.5)
_WHOLE_RADII = (1, 2, 3, 4, 6)
# These keep a wide radius from reaching into the next farm.
BARRIERS = {"merge_horizontally_only": True, "merge_through_walls": False}
# These only save time that we do not measure, so they are only ever tried at the game's value.
HOPPER_WAITS = ("hopper_transfer", "hopper_check")


def sort_out(subject: Subject, axes: Axes) -> tuple[Subject, Axes]:
    """One value for a rule that the server has no key for corrects what is assumed of today."""
    if "server" in axes:
        subject = replace(subject, named={**subject.named, "server": axes["server"][0]})
    keys = subject.keys
    fixed = {name: one[0] for name, one in axes.items() if len(one) == 1 and name not in keys}
    subject = replace(subject, named={**subject.named, **fixed})
    return subject, {name: values for name, values in axes.items() if name not in fixed}


def default_axes(subject: Subject) -> dict[str, list[Value]]:
    """Each of the server's keys that bear on merging, with today's value among the others."""
    now = Rules(_starting_point(subject))
    is_whole = rules_on(subject.advised_server)["merge_radius"].type == "int"
    tried: dict[str, Sequence[Value]] = {
        "merge_radius": _WHOLE_RADII if is_whole else _FRACTIONAL_RADII,
        **{name: [min(now[name], RULES[name].default)] for name in HOPPER_WAITS},
    }
    if merge_policy(now).stacker:  # it knows no barriers, and Paper's merging goes on beside it
        if "server_merge_radius" not in idle_rules(now):
            tried["server_merge_radius"] = [min(now["server_merge_radius"], _FRACTIONAL_RADII[0])]
    else:
        tried |= {name: [value] for name, value in BARRIERS.items()}
    if subject.server == MOD:
        tried["enable_clumping"] = [False]
    acting = subject.keys.keys() - SERVERS[subject.advised_server].ignores
    names = (name for name in RULES if name in tried and name in acting)
    axes = {name: sorted({now[name], *tried[name]}) for name in names}
    return {name: values for name, values in axes.items() if len(values) > 1}


def server_settings(subject: Subject, axes: Axes, *, all_combinations: bool) -> list[Setting]:
    """Today's first. Of settings that act alike, only the one nearest to today's is kept."""
    check_settings(axes)
    today, start = subject.today, _starting_point(subject)
    settings = {effect_of(today): Setting(_values(today), TODAY)}
    tried = [Rules(start | combination) for combination in _combinations(axes)]
    for rules in sorted(tried, key=lambda rules: len(changes(today, rules))):
        shown = {name: rules[name] for name in axes if rules[name] != today[name]}
        if all_combinations or _is_worth_trying(shown, axes):
            label = describe(shown or changes(today, rules))
            settings.setdefault(effect_of(rules), Setting(_values(rules), label))
    first, *others = settings.values()
    return [first, *sorted(others, key=lambda one: [Rules(one.rules)[name] for name in axes][::-1])]


def _is_worth_trying(changed: Mapping[str, Value], axes: Axes) -> bool:
    """Each change alone. Several are tried only with the game's hoppers and one new barrier."""
    has_slow_hoppers = any(name in axes and name not in changed for name in HOPPER_WAITS)
    return len(changed) < 2 or not (has_slow_hoppers or BARRIERS.keys() <= changed.keys())


def step_beyond(subject: Subject, start: Setting, settings: Sequence[Setting]) -> Setting | None:
    """A wider radius than that of `start`, if none of the settings has one."""
    rules = Rules(start.rules)
    if "merge_radius" not in subject.keys or "merge_radius" in idle_rules(rules):
        return None
    widest = max(Rules(one.rules)["merge_radius"] for one in settings if one.name != BEYOND)
    wider = widest + RADIUS_STEP
    if rules["merge_radius"] < widest or wider > rules_on(rules["server"])["merge_radius"].maximum:
        return None
    beyond = Setting(_values(rules.with_rule("merge_radius", wider)), BEYOND)
    return None if beyond in settings else beyond


def settings_by_server(subject: Subject, axes: Axes) -> list[Setting]:
    """One for each server that is named, and the tuning guide's."""
    check_settings(axes)
    settings = []
    for combination in _combinations(axes):
        rules = Rules(subject.rules_with(combination))
        varied = {name: rules[name] for name in axes if name != "server" and len(axes[name]) > 1}
        label = ", ".join(filter(None, (rules["server"], describe(varied))))
        setting = Setting(_values(rules), label)
        settings.append(PLAIN_GAME if setting.values == PLAIN_GAME.values else setting)
    return [*settings, Setting(_values(Rules(GUIDE_RULES)), GUIDE)]


def changes(before: Rules, after: Rules) -> dict[str, Value]:
    """What has to be set. On another server, that is what differs from its defaults."""
    if before["server"] != after["server"]:
        return {"server": after["server"], **after.changed()}
    return {name: value for name, value in after.items() if value != before[name]}


def describe(rules: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} {spell(value)}" for name, value in rules.items())


def _starting_point(subject: Subject) -> dict[str, Value]:
    """Today's rules. The mod is only tried switched on, and with a cap that can be saved."""
    rules = subject.today.given()
    if subject.advised_server != MOD:
        return rules
    rules |= {"server": MOD, "enable_clumping": True}
    return rules | {"max_clump_size": min(Rules(rules)["max_clump_size"], mod.CLUMP_SIZE_MAX)}


def _combinations(axes: Axes) -> list[dict[str, Value]]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _values(rules: Rules) -> tuple[tuple[str, Value], ...]:
    return tuple(({"server": rules["server"]} | rules.changed()).items())
