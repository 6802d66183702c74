"""Upgrades from each released format to the next, so that all other code sees only today's.

A change to a stored form that today's schemas cannot read needs a new FORMAT_VERSION, a file here
for the format that it ends, and a kept run: see scripts/make_kept_run.py.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from clumpsim.core.schema import Schema
from clumpsim.recording.upgrades import format_1


class Upgrade(NamedTuple):
    old_schema: Schema  # it is checked before any array is unpacked
    apply: Callable[[Any], Any]


# By the version that they read.
UPGRADES = {
    1: {
        "start": Upgrade(format_1.START, format_1.upgrade_start),
        "snapshot": Upgrade(format_1.SNAPSHOT, format_1.upgrade_snapshot),
    },
}
