import json

import pytest

from clumpsim.cli import main
from scripts import make_examples


@pytest.fixture(scope="session")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    make_examples.write_laggy_world(folder / "laggy-world")
    make_examples.write_collector(folder / "collector.litematic")
    return folder


@pytest.fixture
def answer(capsys):
    """The JSON that a subcommand prints."""

    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refusal(capsys):
    """The message with which a subcommand refuses its input."""

    def run(*words):
        assert main(list(map(str, words))) == 2
        return capsys.readouterr().err

    return run
