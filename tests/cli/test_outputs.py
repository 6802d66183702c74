"""--dump, --trace and --report harm no source, and no file that they did not write."""

import os
import shutil
from pathlib import Path

import pytest

from clumpsim.cli import main
from clumpsim.scenario import Run
from scripts.make_examples import item, write_dimension
from tests.importers.support import ground

OPTIONS = ("--dump", "--trace", "--report")


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_dimension(Path("w"), ground(), [item("bone", (5, 64, 5))])
    Path("w/level.dat").touch()
    Path("w/level.dat_old").write_text("old")
    Path("w_nether").mkdir()
    Path("farm.toml").write_text('world.source = "w"')
    Path("a.mcfunction").write_text('summon item 0 64 0 {Item:{id:"bone"}}')
    Path("a.toml").write_text('world.source = "a.mcfunction"')


def replay(source, *options):
    return main(["replay", source, "--ticks", "3", *options])


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "source", ["w", "w/region", "w/region/r.0.0.mca", "w/level.dat", "farm.toml"]
)
@pytest.mark.parametrize("output", ["w/level.dat_old", "w/new.csv", "w_nether/new.csv"])
def test_nothing_is_written_into_a_save(source, output, capsys):
    before = files()
    for option in OPTIONS:
        assert replay(source, option, output) == 2
        assert "is inside the source" in capsys.readouterr().err
    assert files() == before


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
@pytest.mark.parametrize(
    ("source", "output"),
    [("w", "door/x"), ("door", "w/x"), ("w", "dangling"), ("w", "kept/x"), ("a.toml", "alias")],
)
def test_links_lead_nothing_into_a_source(source, output, capsys):
    shutil.move("w/entities", "kept")
    links = {"w/entities": "../kept", "door": "w", "dangling": "w/x", "alias": "a.mcfunction"}
    for link, target in links.items():
        Path(link).symlink_to(target)
    before = files()
    assert replay(source, "--trace", output) == 2
    assert "the source" in capsys.readouterr().err and files() == before


@pytest.mark.parametrize("option", OPTIONS)
def test_only_a_file_of_the_same_option_is_replaced(option, capsys):
    assert replay("a.toml", option, "out") == 0
    with Path("out").open("a") as file:
        file.write("stale")
    Path("notes").write_text('{"id": 1}\ntick,mine\n<!DOCTYPE html>')
    before = files()
    assert replay("a.toml", option, "notes") == 2
    assert all(replay("a.toml", other, "out") == 2 for other in OPTIONS if other != option)
    assert "would be lost" in capsys.readouterr().err and files() == before
    assert replay("a.toml", option, "out") == 0
    assert not Path("out").read_bytes().endswith(b"stale") and files().keys() == before.keys()


def test_an_interrupted_run_leaves_the_old_file(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    replay("a.toml", "--trace", "t.csv")
    before = files()
    monkeypatch.setattr(Run, "advance", interrupt)
    assert replay("a.toml", "--trace", "t.csv") == 130 and files() == before


@pytest.mark.skipif(os.name == "nt", reason="it has no /dev/stdout")
def test_a_device_is_written_to_and_not_replaced(capfd):
    assert replay("a.toml", "--dump", "/dev/stdout") == 0
    assert '"item": "minecraft:bone"' in capfd.readouterr().out
