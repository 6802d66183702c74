"""Makes .venv with the Python that runs this, unless it is there and was made with the same.

Old Pythons must get as far as the message, so this file keeps to the syntax of 3.6.
"""

import platform
import subprocess
import sys
from pathlib import Path

OLDEST = (3, 11)
NEWEST_ON_INTEL_MAC = (3, 13)  # numba's last wheels for it are those of 0.62
VENV = Path(".venv")
_IDENTIFY = "import os, sys; print(*sys.version_info[:2], os.path.realpath(sys.base_prefix))"


def objection(version):
    """Why clumpsim cannot be installed with this version of Python, if it cannot."""
    if version < OLDEST:
        return "clumpsim needs Python {}.{} or newer".format(*OLDEST)
    intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    if intel_mac and version > NEWEST_ON_INTEL_MAC:
        return "on an Intel Mac, numba needs Python {}.{} or older".format(*NEWEST_ON_INTEL_MAC)
    return None


def identify(python):
    """A Python's version and installation, or None if it does not run."""
    try:
        major, minor, home = subprocess.check_output([str(python), "-c", _IDENTIFY]).split(None, 2)
    except (OSError, ValueError, subprocess.CalledProcessError):
        return None
    return (int(major), int(minor)), home


def main(venv_python, chosen):
    """`chosen` says that the user named this Python, so no other will do."""
    existing = identify(venv_python) if (VENV / "pyvenv.cfg").exists() else None
    cause = objection(sys.version_info[:2])
    if cause:
        if existing and not objection(existing[0]) and not chosen:
            return 0  # made by an earlier `make PYTHON=...`
        found = f"{sys.executable} is Python {platform.python_version()}"
        return f"{found}, but {cause}. Name another, as in: make PYTHON=python3.13"
    if existing == identify(sys.executable):
        return 0
    again = " again, since it was made with another" if (VENV / "pyvenv.cfg").exists() else ""
    print(f"Making {VENV} with Python {platform.python_version()}{again}", flush=True)
    return subprocess.call([sys.executable, "-m", "venv", "--clear", str(VENV)])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], "--chosen" in sys.argv[2:]))
