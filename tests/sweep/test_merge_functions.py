"""A mod author's function beside real servers."""

import importlib
import re
import threading
from dataclasses import replace
from pathlib import Path

import pytest

from clumpsim import InputError, sweep
from clumpsim.scenario import from_text
from clumpsim.sweep.merge_functions import function_settings
from clumpsim.sweep.plan import Job
from clumpsim.sweep.pool import Pool
from clumpsim.sweep.workers import pack, perform
from tests.sweep.farms import chute

HOW_TO = Path(__file__).parents[2] / "docs" / "how-to-mod-author.md"
FARM = from_text(chute(12000, ticks=150))


def digests(rows, name):
    return [row["digest"] for row in rows if row["merge"] == name]


def test_the_how_to_prints_what_it_shows(capsys):
    blocks = re.findall(
        r"^```(\w+)\n(.*?)^```", HOW_TO.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    assert [language for language, _ in blocks].count("output") == 3
    names = {"__name__": "__main__"}
    for language, text in blocks:
        if language == "python":
            exec(text, names)
        else:
            assert capsys.readouterr().out == text


def test_each_function_gets_the_swept_rules_and_a_column():
    functions = {"usual": lambda a, b: True, "never": lambda a, b: None}
    rows, advice = sweep.run(FARM, {"server": "paper", "merge_radius": [1, 3]}, 1, merge=functions)
    papers = [row for row in rows if (row["server"], row["merge"]) == ("paper", None)]
    for radius, paper in zip((1, 3), papers, strict=False):
        assert digests(rows, f"usual, merge_radius {radius}") == [paper["digest"]]
    merges = {row["merge"]: row["merges"] for row in rows}
    assert merges["usual, merge_radius 3"] > merges["never, merge_radius 3"] == 0
    assert advice["recommended"] is None


def test_no_run_outlives_an_edit_of_what_the_function_uses(tmp_path, monkeypatch):
    (tmp_path / "my_rule.py").write_text("ON = True\ndef rule(seeker, other):\n    return ON\n")
    monkeypatch.syspath_prepend(tmp_path)
    module, found = importlib.import_module("my_rule"), []
    for module.ON in (True, False):
        rows, _ = sweep.run(FARM, seeds=1, merge=module.rule, out=tmp_path / "out")
        found += [row["merges"] for row in rows if row["merge"] == "rule"]
    assert found[0] > found[1] == 0
    assert not any(b"my_rule" in file.read_bytes() for file in (tmp_path / "out").iterdir())


def test_each_run_gets_a_fresh_copy_here_and_in_a_worker():
    notebook = {"__name__": "__main__"}
    exec(
        "seen = []\ndef first_five(a, b):\n    seen.append(a)\n    return len(seen) <= 5", notebook
    )
    (setting,) = function_settings(notebook["first_five"], FARM, {}, {})
    task, pool = (pack(FARM), Job(setting, 0)), Pool(1)
    try:
        pool.import_ahead("clumpsim", 1)
        outcomes = [perform(*task), perform(*task), pool.call(perform, *task)]
    finally:
        pool.close()
    assert outcomes[0].figures["merges"] == 5 and len({one.digest for one in outcomes}) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"merge": lambda a, b: (a.count, 0)}, "the merge function answered .* would lose"),
        ({"merge": "patient"}, "a function of two items"),
        ({"merge": {}}, "a dict of names and functions"),
        ({"merge": {"=1+1": max}}, "cannot name a merge function"),
        ({"merge": {"paper": max}}, "cannot name a merge function"),
        ({"merge": lambda a, b, lock=threading.Lock(): None}, "cannot be copied"),  # noqa: B008
        ({"merge": lambda a, b: None, "rules": {"server": "rosestacker"}}, "a plugin merges"),
        ({"merge_rules": {"merge_radius": 2}}, "give one as merge"),
        ({"source": replace(FARM, world={"merge": max})}, "not in the scenario"),
    ],
)
def test_what_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        sweep.run(**{"source": FARM, "seeds": 1, "ticks": 100, **arguments})
