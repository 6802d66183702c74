"""Where a server keeps its token, and how clients on the same machine find it."""

import os
import tempfile
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path

from platformdirs import user_state_path

TOKEN_VARIABLE = "CLUMPSIM_TOKEN"
FOLDER_VARIABLE = "CLUMPSIM_STATE_DIR"


def token_path(address: str, port: int) -> Path:
    """One file for each listening address, so that several servers can run at once."""
    folder = os.environ.get(FOLDER_VARIABLE) or user_state_path("clumpsim", appauthor=False)
    return Path(folder, "tokens", f"{address.replace(':', '_')}-{port}")


def save_token(path: Path, token: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # mkstemp's file is the user's alone from its first moment.
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write(token)
    Path(draft).replace(path)


def local_token(own_address: str, peer_address: str, port: int) -> str | None:
    """The token of the server at the far end of an open socket, if that is this machine.

    It goes by the socket's addresses and not by the URL, whose name could lead anywhere.
    """
    peer = ip_address(peer_address)
    if not peer.is_loopback and peer_address != own_address:
        return None
    kept = []
    for address in (peer_address, "0.0.0.0" if peer.version == 4 else "::"):
        path = token_path(address, port)
        with suppress(OSError):
            kept.append((path.stat().st_mtime_ns, path.read_text(encoding="utf-8")))
    return max(kept)[1] if kept else None  # the older is left from a server that was killed
