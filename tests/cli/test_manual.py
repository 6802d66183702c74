"""The manual's examples run, and print what the manual says that they print."""

import re
import runpy
from pathlib import Path

import pytest

import clumpsim
from clumpsim.cli import main
from clumpsim.scenario import Run, from_text

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def test_tables_of_commands_and_rules_are_current():
    pages = runpy.run_path(str(ROOT / "scripts" / "make_doc_tables.py"))["current_pages"]()
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, "run python scripts/make_doc_tables.py"


@pytest.mark.parametrize(
    "page",
    [
        *("tutorial", "scenarios", "commands", "rules", "python"),
        *("mechanics", "hoppers", "redstone", "minecarts", "machines"),
    ],
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall((ROOT / "docs" / f"{page}.md").read_text("utf-8"))
    assert blocks
    for language, text in blocks:
        if language in ("toml", "mcfunction"):
            check_scenario(text, language)
        elif language == "text":
            check_conversation(text)
        elif language == "console":
            call, _, shown = text.partition("\n")
            main(call.removeprefix("$ clumpsim ").split())
            assert re.fullmatch(as_pattern(shown), printed := capsys.readouterr().out), printed
        elif language == "python":
            exec(text, {})


def check_scenario(text, language):
    if name := re.match(r"# (\w+\.toml)\n", text):
        Path(name[1]).write_text(text, "utf-8")
    run = Run(from_text(text, language))
    run.advance(run.scenario.ticks)
    assert run.failures == []


def check_conversation(text):
    world = clumpsim.World()
    for exchange in re.split("^> ", text, flags=re.MULTILINE)[1:]:
        line, _, shown = exchange.rstrip("\n").partition("\n")
        try:
            answer = world.run(line).message
        except clumpsim.InputError as error:
            answer = str(error)
        assert answer == shown


def as_pattern(shown):
    """Any digest may stand for …, any lines for a line of it, and any time for the one shown."""
    timed = re.sub(r"in \d+\.\d+ s", "in … s", shown)
    passages = (map(re.escape, passage.split("…")) for passage in re.split("(?m)^…\n", timed))
    return "(?:.*\n)+".join(map("[0-9a-f.]+".join, passages))
