"""Walks that last only while the client that ordered them is connected.

The world knows nothing of clients. Such a walk ends with an ordinary `stop`, which is recorded,
so that a replay stops the player at the same tick.
"""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from clumpsim.commands import Command, parse
from clumpsim.core.errors import InputError
from clumpsim.host.simulation import Simulation
from clumpsim.recording.recording import Recording
from clumpsim_client.wire import CommandReply

log = logging.getLogger(__name__)


class ClientWalks:
    """Which client each such walk depends on. A later order for the player replaces it."""

    def __init__(self) -> None:
        self._clients: dict[str, object] = {}  # by player

    def of(self, client: object) -> list[str]:
        return [player for player, owner in self._clients.items() if owner is client]

    def take_from(self, client: object) -> list[str]:
        players = self.of(client)
        for player in players:
            del self._clients[player]
        return players

    def before(self, command: Command, client: object) -> None:
        """The client may leave while its command runs, so the walk is noted first."""
        if command.walk and command.walk.while_connected:
            self._clients[command.walk.player] = client

    def after(self, command: Command, reply: CommandReply) -> None:
        ran = reply.ok and reply.data.get("passed", True)  # the test of an `execute` may fail
        if ran and command.walk and not command.walk.while_connected:
            self._clients.pop(command.walk.player, None)


def stop_players(simulation: Simulation, players: Iterable[str]) -> None:
    walking = _walking(simulation)
    for name in (walking[player] for player in players if player in walking):
        reply, _ = simulation.execute(parse(f"player {name} stop"))
        if reply.ok:
            log.info("%s stops, since the client that walked it is gone", name)
        else:
            log.warning("Cannot stop %s, whose client is gone: %s", name, reply.message)


def end_recorded_walks(simulation: Simulation, path: Path) -> None:
    """No client outlasts its server, so a resumed run stops the players that depended on one."""
    undecided, abandoned = set(_walking(simulation)), []
    if not undecided:
        return
    with Recording(path) as recording:
        recorded = recording.past.commands
    for _, text in reversed(recorded):
        lowered = text.lower()
        if not any(player in lowered for player in undecided):
            continue
        with suppress(InputError):  # a command of an older release
            if (walk := parse(text).walk) and walk.player in undecided:
                undecided.remove(walk.player)
                if walk.while_connected:
                    abandoned.append(walk.player)
    stop_players(simulation, abandoned)


def _walking(simulation: Simulation) -> dict[str, str]:
    """The names of the players that walk, by their lower-case spelling."""
    return {player.name.lower(): player.name for player in simulation.world.players if player.gait}
