"""The first release as a peer: this very history at an earlier commit, run in another process."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

COMMIT = "d1c3396"
CHECKOUT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Version:
    sources: Path
    bytecode: Path
    kernels: Path | None = None  # if not the usual folder

    def python(self, *arguments: object, cwd: Path | None = None) -> str:
        """What Python prints when it runs with this version of clumpsim."""
        path = os.pathsep.join(str(self.sources / part) for part in ("server", "client"))
        environment = os.environ | {"PYTHONPATH": path}
        if self.kernels:
            environment["NUMBA_CACHE_DIR"] = str(self.kernels)
        # Python's own bytecode is cached too, as it is in an installation.
        environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(self.bytecode)}
        line = [sys.executable, "-P", *map(str, arguments)]
        done = subprocess.run(line, env=environment, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout


@contextmanager
def both_versions() -> Iterator[tuple[Version, Version]]:
    """The release and this checkout, each with its kernels compiled."""
    archive = ["git", "-C", CHECKOUT, "archive", COMMIT, "server", "client", "configs"]
    files = subprocess.run(archive, check=True, capture_output=True).stdout
    with TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(files)) as tar:
        tar.extractall(name, filter="data")
        cache = Path(name, "cache")
        versions = Version(Path(name), cache, cache), Version(CHECKOUT, cache)
        for version in versions:
            version.python("-c", "from clumpsim.kernels import warm_up; warm_up(print)")
        yield versions
