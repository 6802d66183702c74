"""The manual's links lead somewhere, and it names the same options as `--help` does."""

import re
from pathlib import Path

import pytest

from clumpsim.cli import main

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
MANUAL = [README, *sorted((ROOT / "docs").glob("*.md"))]
CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
# Those of Dask and of the benchmarks.
OTHER_PROGRAMS_OPTIONS = {
    *("--dashboard-address", "--no-dashboard", "--nthreads", "--nworkers"),
    *("--tries", "--write"),
}


def prose_of(page):
    return CODE_BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and the anchor of each link within the repository."""
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page)):
        file, _, anchor = link.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {file.name}#{anchor}"
        for page in (*MANUAL, ROOT / "CHANGELOG.md")
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {file for file, _ in links_of(README)}
    assert [page.name for page in MANUAL[1:] if page.resolve() not in linked] == []


def test_the_manual_and_the_help_name_the_same_options(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "1000")  # or an option may be broken at its hyphen

    def help_of(*subcommand):
        with pytest.raises(SystemExit):
            main([*subcommand, "--help"])
        return capsys.readouterr().out

    overview = help_of()
    subcommands = re.findall(r"^    (\w+) ", overview, re.MULTILINE)
    in_help = set(OPTION.findall(overview + "".join(map(help_of, subcommands))))
    in_manual = set(OPTION.findall("".join(page.read_text("utf-8") for page in MANUAL)))
    assert in_manual - OTHER_PROGRAMS_OPTIONS == in_help
