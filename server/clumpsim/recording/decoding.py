"""From the packed bytes of any format to a checked scenario or world.

Each owner of stored data declares its own schema and checks; this module only applies them.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from clumpsim.core.errors import InputError
from clumpsim.core.schema import DamageError, Schema, keys, validate
from clumpsim.engine.snapshot import check_accounts, check_parts, snapshot_schema
from clumpsim.engine.world import World
from clumpsim.recording.packing import pack, unpack
from clumpsim.recording.tables import FORMAT_VERSION
from clumpsim.recording.upgrades import UPGRADES
from clumpsim.scenario import Scenario
from clumpsim.scenario.run import RUN_STATE
from clumpsim.scenario.stored import check_start, from_plain, start_schema


class Decoder:
    """For the data of one file, whose format has this version. Its methods raise DamageError."""

    def __init__(self, version: int = FORMAT_VERSION) -> None:
        systems = World(kind="void").systems
        self._upgrades = [UPGRADES[old] for old in range(version, FORMAT_VERSION)]
        self._schemas = {
            "start": start_schema(systems),
            "snapshot": keys({"world": snapshot_schema(systems), "run": RUN_STATE}),
        }

    def read_start(self, data: bytes) -> Scenario:
        start = self.unpack("start", data)
        with _as_damage():
            check_start(start)
            return from_plain(start)

    def read_snapshot(self, data: bytes) -> tuple[World, Mapping[str, Any]]:
        """The world, and the state of the run around it."""
        stored = self.unpack("snapshot", data)
        with _as_damage():
            check_parts(stored["world"])
            world = World.restore(stored["world"])
            check_accounts(world.level, world.systems)
        return world, stored["run"]

    def repack(self, name: str, data: bytes) -> bytes:
        """A start or a snapshot, packed in today's format."""
        return pack(self.unpack(name, data)) if self._upgrades else data

    def unpack(self, name: str, data: bytes) -> Any:
        """A start or a snapshot as plain data that fits today's schema."""
        schema: Schema = self._schemas[name]
        steps = [upgrade[name] for upgrade in self._upgrades]
        if not steps:
            return unpack(data, schema, name)
        plain = unpack(data, steps[0].old_schema, name)
        with _as_damage():
            for step in steps:
                plain = step.apply(plain)
        validate(plain, schema, name)
        return plain


@contextmanager
def _as_damage() -> Iterator[None]:
    """Restoring meets faults that no schema can rule out, such as an unknown block's name."""
    try:
        yield
    except InputError as error:
        raise DamageError(str(error)) from None
    except (LookupError, ArithmeticError, ValueError):
        raise DamageError("its parts do not agree") from None
