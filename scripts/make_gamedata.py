"""Rewrite the game data file from npm's minecraft-data: python scripts/make_gamedata.py"""

import gzip
import json
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

PACKAGE = "minecraft-data@3.119.0"
GAME_VERSION = "26.1"
TARGET = Path(__file__).parents[1] / "server/clumpsim/gamedata/gamedata.json.gz"
CREDIT = (
    f"Names, stack sizes, drops and collision shapes of Minecraft Java {GAME_VERSION}, from "
    f"{PACKAGE} by Romain Beaumont and the PrismarineJS contributors (MIT licence)."
)


def download(folder: Path) -> Path:
    npm = shutil.which("npm") or "npm"
    subprocess.run([npm, "pack", "--silent", "--ignore-scripts", PACKAGE], cwd=folder, check=True)
    return next(folder.glob("*.tgz"))


def condense(blocks: list, items: list, collision: dict) -> dict:
    item_names = {item["id"]: item["name"] for item in items}
    return {
        "credit": CREDIT,
        "items": {item["name"]: [item["displayName"], item["stackSize"]] for item in items},
        "shapes": [collision["shapes"][str(index)] for index in range(len(collision["shapes"]))],
        "blocks": {
            block["name"]: {
                "first": block["minStateId"],
                "default": block["defaultState"],
                "properties": {
                    state["name"]: state.get("values", ["true", "false"])
                    for state in block["states"]
                },
                "shape": collision["blocks"][block["name"]],
                "drops": [item_names[drop] for drop in block["drops"]],
            }
            for block in blocks
        },
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(download(Path(folder))) as archive:
        data = f"package/minecraft-data/data/pc/{GAME_VERSION}"
        tables = [
            json.load(archive.extractfile(f"{data}/{name}.json"))
            for name in ("blocks", "items", "blockCollisionShapes")
        ]
    text = json.dumps(condense(*tables), separators=(",", ":"))
    TARGET.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
