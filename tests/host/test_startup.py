"""A save or a build opens frozen."""

import pytest

from clumpsim.host import startup
from clumpsim.scenario import load
from tests.frontends.test_programs import send, server

BUILD = """{DataVersion: 3955, size: [1, 1, 1], entities: [],
palette: [{Name: "minecraft:stone"}], blocks: [{pos: [0, 0, 0], state: 0}]}"""


@pytest.fixture
def build(tmp_path):
    path = tmp_path / "stone.snbt"
    path.write_text(BUILD)
    return path


@pytest.mark.parametrize(
    ("text", "frozen"),
    [
        ("seed = 1", False),
        ('[world]\nsource = "stone.snbt"', True),
        ('[world]\nsource = "stone.snbt"\n[[step]]\nrun = "tick rate 40"', True),
        ('[world]\nsource = "stone.snbt"\n[[step]]\nrun = "tick sprint 40"', False),
    ],
)
def test_a_scenario_opens_frozen_with_a_source_unless_it_starts_the_clock(build, text, frozen):
    path = build.with_name("scenario.toml")
    path.write_text(text)
    assert startup.opens_frozen(startup.new_run(load(path), None, recorded=False)()) == frozen


def test_running_starts_a_build_at_once(build, capsys):
    with server(str(build), "--port", "0", "--no-record", "--running") as process:
        assert "frozen" not in process.banner
        assert send(capsys, "--url", process.url, "tick", "query")[1]["data"]["frozen"] is False


def test_the_server_says_that_a_build_is_frozen(build, capsys):
    with server(str(build), "--port", "0", "--no-record") as process:
        assert "The build is frozen, as it was saved" in process.banner
        reply = send(capsys, "--url", process.url, "tick", "query")[1]
        assert (reply["tick"], reply["data"]["frozen"]) == (0, True)
