"""The peers: Luanti's dropped items, and a bare numpy position update as the floor."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import timeit
from pathlib import Path

import numpy as np

# Not Debian's wrapper in /usr/games, which would add the system's configuration.
LUANTI = Path(os.environ.get("LUANTI_SERVER", "/usr/lib/minetest/minetestserver"))
SETTINGS = {
    "bind_address": "127.0.0.1",
    "enable_ipv6": "false",
    "server_announce": "false",
    "serverlist_url": "",
    "update_information_url": "",
    "mg_name": "singlenode",
    "dedicated_server_step": 0.05,
    "item_entity_ttl": -1,
    "max_forceloaded_blocks": 100_000,
    "max_objects_per_block": 65_535,
    "server_map_save_interval": 3600,
    "server_unload_unused_data_timeout": 3600,
    "speed": 2,
}
BACKENDS = {"backend": "dummy", "player_backend": "dummy", "mod_storage_backend": "dummy"}


def luanti_ms(items: int) -> float:
    """The CPU time that this many moving items add to a step of Luanti's server."""
    with tempfile.TemporaryDirectory() as name:
        world = Path(name) / "world"
        mod = world / "game" / "mods" / "peer"
        mod.mkdir(parents=True)
        shutil.copy(Path(__file__).with_suffix(".lua"), mod / "init.lua")
        _write(mod / "mod.conf", {"name": "peer"})
        _write(world / "game" / "game.conf", {"title": "peer"})
        _write(world / "world.mt", {"gameid": "peer", "auth_backend": "files", **BACKENDS})
        _write(world / "server.conf", {"items": items, "port": _free_port(), **SETTINGS})
        output = subprocess.run(
            [LUANTI, "--config", world / "server.conf", "--world", world, "--logfile", ""],
            env=os.environ | {"HOME": name},
            capture_output=True,
            text=True,
            timeout=90,
        )
    result = re.search(r"^RESULT (\S+) (\S+) (\d+)$", output.stdout, re.MULTILINE)
    if not result or int(result[3]) != items:
        raise RuntimeError(f"Luanti did not keep its items moving:\n{output.stdout}{output.stderr}")
    return float(result[2]) - float(result[1])


def numpy_ms(items: int) -> float:
    positions, velocities = np.zeros((3, items)), np.ones((3, items))
    update = timeit.Timer(lambda: np.add(positions, velocities, out=positions))
    return 1000 * float(np.median(update.repeat(repeat=21, number=1)))


def _write(path: Path, settings: dict) -> None:
    path.write_text("".join(f"{key} = {value}\n" for key, value in settings.items()))


def _free_port() -> int:
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
