"""Recordings of each format so far. They are never made again: see scripts/make_kept_run.py."""

import json
import shutil
from pathlib import Path

import pytest

from clumpsim.cli import main
from clumpsim.recording.recording import Recording
from clumpsim.recording.tables import FORMAT_VERSION
from tests.recording.support import assert_balanced, describe, resumed


def holds(found, wanted):
    """A later release may have more to say."""
    if isinstance(wanted, dict):
        return all(holds(found[key], value) for key, value in wanted.items())
    return found == wanted


VERSIONS = range(1, FORMAT_VERSION + 1)
FURTHER = [f"{version}-{kind}" for version in VERSIONS[1:] for kind in ("machines", "workbench")]


@pytest.mark.parametrize("name", [*VERSIONS, *FURTHER])
def test_a_kept_run_opens_whole(name, tmp_path, capsys):
    kept = Path(__file__).parents[1] / "runs" / "kept" / f"format-{name}.clump"
    facts = json.loads(kept.with_suffix(".json").read_text("utf-8"))
    path = shutil.copyfile(kept, tmp_path / kept.name)
    with Recording(path) as recording:
        assert [text for _, text in recording.past.commands] == facts["commands"]
        ticks = [entry.tick for entry in recording.snapshots]
        assert [recording.run_before(tick, pytest.fail).world.now for tick in ticks] == [0, 40, 72]

    main(["replay", str(path), "--json"])
    summary = json.loads(capsys.readouterr().out)
    assert summary["digests"] == {"stored": 3, "met": 3}

    run, _ = resumed(path)
    assert holds(json.loads(json.dumps(describe(run))), facts["end"])
    run.advance(20)
    assert_balanced(run.world)
