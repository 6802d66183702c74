"""What a shared server meets outside a test: a certificate and nginx."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import trustme

from scripts.browsing import PATIENCE_MS

PATIENCE_SECONDS = PATIENCE_MS / 1000
_MANUAL = Path(__file__).parents[2] / "docs/server.md"
_NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    {temporary_folders}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key certificate.pem;
        {location}
    }}
}}
"""


def program(*names):
    # Debian keeps nginx in /usr/sbin, which is only on root's PATH.
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    found = [path for name in names if (path := shutil.which(name, path=folders))]
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")
    return found[0]


def wait_for(find, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def write_certificate(folder):
    """certificate.pem, with its key, and the authority.pem that signed it."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "authority.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "certificate.pem")


@contextmanager
def running(line, **options):
    with subprocess.Popen([str(word) for word in line], **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def nginx(folder, port, inner_port):
    """A proxy that does TLS, set up as the manual says."""
    location = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text(), re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        _NGINX.format(
            port=port,
            location=location.replace("8765", str(inner_port)),
            temporary_folders=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
        )
    )
    with running([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]):
        wait_for((folder / "nginx.pid").exists, "nginx")
        yield
