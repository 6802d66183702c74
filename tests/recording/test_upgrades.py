"""Old formats become today's as they are read."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from clumpsim.core.schema import DamageError
from clumpsim.gamedata.blocks import state_name
from clumpsim.recording.decoding import Decoder
from clumpsim.recording.packing import pack, unpack
from clumpsim.recording.recording import Recording, check_header
from clumpsim.recording.sources import load_source
from clumpsim.recording.tables import FORMAT_VERSION
from clumpsim.recording.upgrades import UPGRADES, format_1
from clumpsim.scenario import Run
from tests.recording.support import resumed


@pytest.fixture
def path(tmp_path):
    kept = Path(__file__).parents[1] / "runs" / "kept" / "format-1.clump"
    return shutil.copyfile(kept, tmp_path / kept.name)


@pytest.fixture
def start(path):
    with Recording(path) as recording:
        return unpack(recording.start, format_1.START, "start")


def test_the_chain_has_no_gap():
    assert list(UPGRADES) == list(range(1, FORMAT_VERSION))


def test_resuming_rewrites_all_of_an_old_file_in_todays_format(path):
    run, _ = resumed(path)
    assert check_header(path) == FORMAT_VERSION
    with Recording(path) as recording:
        assert len(recording.snapshots) == 3
        for entry in recording.snapshots:
            assert recording.run_before(entry.tick, pytest.fail).world.digest() == entry.digest
    replay = Run(load_source(path))
    replay.advance(run.world.now)
    assert (replay.digests_met, replay.world.digest()) == (3, run.world.digest())


def test_a_save_of_format_1_keeps_its_area_ticks_stacks_and_report(start):
    site = start["site"]
    start |= {"text": ["", "site", "save"], "drops": []}
    site |= {
        "is_build": False,
        "area": np.unique(site["section_places"][:, ::2], axis=0),
        "kinds": [["minecraft:bone", "", None, 64], ["minecraft:egg", "", None, 16]],
        "items": {name: column[:0] for name, column in site["items"].items()},
        "stacks": np.array([[0, 3, 1, 16], [0, 1, 0, 40]], np.int32),
        "ticks": [[2, "lava", 41, 65, 41], [3, "column", 42, 65, 41], [4, "water", 43, 65, 41]],
    }
    run = Run(Decoder(1).read_start(pack(start)))
    stored = run.world.snapshot()
    assert stored["area"] == site["area"].tolist()
    assert stored["fluids"] == [[2, "lava", [41, 65, 41]], [4, "water", [43, 65, 41]]]
    assert stored["tasks"] == [[3, "update_column", 42, 65, 41]]
    assert run.world.containers.contents(tuple(site["containers"][0, :3].tolist())).keys() == {1, 3}
    assert run.world.accounts()["minecraft:egg"]["spawned"] == 16
    assert state_name(run.world.blocks.get(40, 63, 40)) == "minecraft:air"
    assert set(site["notes"]) <= set(run.notes)
    assert run.scenario.imported.report.suggested_drop == site["drop_example"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("stacks", np.array([[0, 27, 0, 1]], np.int32), r"site\.stacks: a value is out of range"),
        ("stacks", np.array([[0, 0, 999, 1]], np.int32), "has no kind"),
        ("notes", np.zeros(9), "an array where none belongs"),
        ("notes", [1], r"report\.notes\[0\]: expected `str`"),
        ("ticks", [[1, "water", 2**40, 0, 0]], r"fluids\[0\]"),
    ],
)
def test_an_old_start_is_checked_as_fully_as_a_new_one(start, key, value, cause):
    start["site"][key] = value
    with pytest.raises(DamageError, match=cause):
        Decoder(1).read_start(pack(start))
