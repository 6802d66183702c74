"""The first message to a client."""

from dataclasses import asdict
from importlib import metadata

from clumpsim.core import limits
from clumpsim.engine.journal import CAUSES
from clumpsim.gamedata.blocks import parse_state
from clumpsim.host.hosting import Host
from clumpsim.rules import RULES
from clumpsim_client import wire


def welcome_message(host: Host) -> wire.Message:
    world, observer = host.simulation.world, host.observer
    return {
        "type": "welcome",
        "protocol": wire.PROTOCOL,
        "version": _version(),
        "world": {
            "kind": world.kind,
            "seed": str(world.seed),
            "spawn": world.spawn,
            "floor": observer.section_encoder.entry(parse_state(world.floor))
            if world.floor
            else None,
            "y_min": limits.Y_MIN,
            "y_max": limits.Y_MAX,
            "border": limits.BORDER,
        },
        "rules": [asdict(rule) | {"type": rule.type} for rule in RULES.values()],
        "causes": CAUSES,
    }


def _version() -> str:
    try:
        return metadata.version("clumpsim")
    except metadata.PackageNotFoundError:
        return "unknown"
