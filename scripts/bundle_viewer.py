"""Bundles client/web into server/clumpsim/viewer, unless that is up to date.

It needs only the standard library and npm. Without npm it says so and leaves no viewer, and the
rest of clumpsim works.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCES = ROOT / "client" / "web"
BUNDLE = ROOT / "server" / "clumpsim" / "viewer"
NPM_SECONDS_MAX = 300


def fingerprint() -> str:
    digest = hashlib.sha256()
    for path in sorted([*SOURCES.glob("*"), *SOURCES.glob("src/**/*")]):
        if path.is_file():
            digest.update(path.relative_to(SOURCES).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def has_libraries() -> bool:
    pinned = json.loads((SOURCES / "package.json").read_bytes())["dependencies"]
    manifests = {name: SOURCES / "node_modules" / name / "package.json" for name in pinned}
    return all(
        path.exists() and json.loads(path.read_bytes())["version"] == pinned[name]
        for name, path in manifests.items()
    )


def npm(*arguments: str) -> None:
    program = shutil.which("npm")
    if program is None:
        raise FileNotFoundError("npm was not found")
    subprocess.run([program, *arguments], cwd=SOURCES, check=True, timeout=NPM_SECONDS_MAX)


def bundle() -> None:
    stamp, wanted = BUNDLE / "fingerprint", fingerprint()
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    try:
        if not has_libraries():
            npm("ci", "--ignore-scripts", "--omit=dev", "--fetch-retries=1")
        npm("run", "--silent", "build")
        stamp.write_text(wanted, encoding="ascii")
    except (OSError, subprocess.SubprocessError) as error:
        shutil.rmtree(BUNDLE, ignore_errors=True)  # an old viewer may not fit this server
        print(f"Going on without the browser viewer: {error}", file=sys.stderr)


if __name__ == "__main__":
    bundle()
