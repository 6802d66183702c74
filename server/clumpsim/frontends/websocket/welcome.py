"""The first message to a client."""

from importlib import metadata

from clumpsim.core import limits
from clumpsim.engine.journal import CAUSES
from clumpsim.gamedata.blocks import parse_state
from clumpsim.host.hosting import Host
from clumpsim.host.playback import Playback
from clumpsim.host.startup import source_kind
from clumpsim.rules import RULES, Rule, rules_on
from clumpsim.servers import SERVERS
from clumpsim_client import wire


def welcome_message(host: Host) -> wire.Message:
    world, observer = host.simulation.world, host.observer
    return {
        "type": "welcome",
        "protocol": wire.PROTOCOL,
        "version": _version(),
        "world": {
            "kind": world.kind,
            "source": source_kind(host.simulation),
            "seed": str(world.seed),
            "spawn": world.spawn,
            "floor": observer.section_encoder.entry(parse_state(world.floor))
            if world.floor
            else None,
            "y_min": limits.Y_MIN,
            "y_max": limits.Y_MAX,
            "border": limits.BORDER,
        },
        "rules": [_describe(rule) for rule in RULES.values()],
        "servers": {name: _rules_that_act_on(name) for name in SERVERS},
        "causes": CAUSES,
        **({"marks": host.simulation.marks} if isinstance(host.simulation, Playback) else {}),
    }


def _rules_that_act_on(server: str) -> list[wire.Message]:
    ignored = SERVERS[server].ignores
    return [_describe(rule) for name, rule in rules_on(server).items() if name not in ignored]


def _describe(rule: Rule) -> wire.Message:
    return {**vars(rule), "type": rule.type}


def _version() -> str:
    try:
        return metadata.version("clumpsim")
    except metadata.PackageNotFoundError:
        return "unknown"
