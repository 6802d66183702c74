import pickle

import pytest

from clumpsim import InputError
from clumpsim.scenario import from_text, load
from clumpsim.scenario.files import FILE_BYTES_MAX
from clumpsim.scenario.lines import find_lines

TEXT = """seed = -7
ticks = "10s"
[world]
kind = "Flat"
floor = "ice"
[rules]
"item_clumps:merge_radius" = 2
[[step]]
run = ["status",  # one, "two"
  "help"]
[[expect]]
items = {min = 1}
"""


def commands(scenario):
    return [(line, command.text) for step in scenario.steps for line, command in step.commands]


def test_reads_every_part():
    scenario = from_text(TEXT)
    assert (scenario.seed, scenario.ticks, scenario.rules) == (-7, 200, {"merge_radius": 2})
    assert scenario.world == {"kind": "flat", "floor": "ice"}
    assert commands(scenario) == [(9, "status"), (10, "help")]
    assert [(one.line, one.at, one.wanted) for one in scenario.expectations] == [
        (12, 200, {"min": 1})
    ]


def test_empty_file_is_an_empty_world():
    assert (from_text("").ticks, from_text("").seed, from_text("").steps) == (6000, 0, ())


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\ntiks = 5", 2, "unknown key tiks; did you mean ticks?"),
        ("SEED = 5", 1, "did you mean seed?"),
        ("[[steps]]\nrun = 'status'", 1, "did you mean step?"),
        ("ticks = -1", 1, "ticks must be a whole number from 0"),
        ("ticks = true", 1, "not true"),
        ("ticks = nan", 1, "not nan"),
        ("ticks = 1979-05-27 07:32:00\nseed = 1", 1, "ticks must be"),
        ("ticks = '5 minutes'", 1, "written as 100, 5s or 1d"),
        ("seed = 9223372036854775808", 1, "seed must be"),
        ("world = 'flat'", 1, 'world must be a table, not "flat"'),
        ("[world]\nkind = 'iland'", 2, "did you mean island?"),
        ("[world]\nfloor = 'stoen'", 2, "did you mean stone?"),
        ("[world]\nkind = 'void'\nfloor = 'ice'", 3, 'floor is for kind = "flat"'),
        ("[world]\nsize = 8", 2, 'size is for kind = "island"'),
        ("[world]\nspawn = [1, 2]", 2, "a list of 3 numbers"),
        ("[world]\nticks = 5", 2, "ticks belongs at the top"),
        ("[rules]\nticks = 5", 2, "ticks belongs at the top"),
        ("[rules]\nmerge_raduis = 2", 2, "did you mean merge_radius?"),
        ("[rules]\nmerge_radius = 11", 2, "from 1 to 10"),
        ("[rules]\nmerge_radius = 2\nMerge_Radius = 3", 3, "given twice"),
        ("[[step]]\nrun = 'status'\n[[step]]\nat = 1", 3, "step needs run"),
        ("[[step]]\nrun = [\n'status',\n5]", 4, "run must be text"),
        ("[[step]]\nat = 9999999\nrun = [\n'status',\n'stats']", 5, "did you mean status?"),
        ("[[step]]\nrun = '''\nstatus\n\n# note\nstats'''", 6, "did you mean status?"),
        ("[[step]]\nevery = 0\nrun = 'status'", 2, "from 1 to"),
        ("[[step]]\nuntil = 5\nrun = 'status'", 2, "until needs every"),
        ("[[step]]\nat = 9\nevery = 1\nuntil = 5\nrun = 'status'", 4, "from 9 to"),
        ('[[step]]\nrun = "summon item 0 0 0 {Item:{id:"bow"}}"', 2, "between ' and '"),
        ("[[drop]]\nitem = 'bone'\nper_hour = 1", 1, "drop needs box"),
        ("[[drop]]\nitem = 'bonee'\nper_hour = 1\nbox = []", 2, "did you mean bone?"),
        ("[[drop]]\nitem = 'bone'\nper_hour = inf\nbox = [0,0,0,0,0,0]", 3, "per_hour must be"),
        ("ticks = 5\n[[expect]]\nat = 6\nitems = 1", 3, "beyond the last tick, 5"),
        ("[[expect]]\nat = 6", 1, "names no figure"),
        ("[[expect]]\nentitys = 1", 2, "did you mean entities?"),
        ("[[expect]]\nitems = '1'", 2, "a number, or a range"),
        ("[[expect]]\nitems = {}", 2, "a number, or a range"),
        ("[[expect]]\nitems = {mn = 1}", 2, "did you mean min?"),
        ("[[expect]]\nitems = {min = 2, max = 1}", 2, "min is above max"),
        ("[[expect]]\ncounters.grey.items = 1", 2, "did you mean gray?"),
        ("[[expect]]\ncounters.red = 1", 2, "as in counters.red.items"),
        ("[[expect]]\ncounters.red.by_item.bonee = 1", 2, "did you mean bone?"),
        ("[[step]]\nrun = ''", 2, "run is empty"),
        ("seed =\u00a01", 1, "no-break space"),
        ('[world]\nsource = "C:\\Users\\farm.schem"', 2, "a path that holds \\ between"),
        ("[rules]\nitem_clumps:merge_radius = 2", 2, "a name that holds : in quotes"),
        ("[rules]\nenable_clumping = False", 2, "in lower case"),
        ("[world]\nkind = void", 2, "put text in quotes"),
        ("ticks = 60s", 1, "put text in quotes"),
        ("seed = 1\nticks 5", 2, "invalid TOML"),
    ],
)
def test_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(InputError) as caught:
        from_text(text, name="a.toml")
    assert str(caught.value).startswith(f"a.toml:{line}: ")
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "text", ["a = " + "[" * 20_000, "a." * 20_000 + "a = 1"], ids=["lists", "dotted key"]
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(InputError, match="nested"):
        from_text(text)


def test_lines_are_found_past_look_alikes():
    lines = find_lines(
        'a = """\n[[step]] "" \\"""\n"""\n'
        "# [[step]]\n"
        "[[ step ]]\n"
        "[[step]]\n"
        "[step.'x.y']\n"
        "b . c = [ [1, '],'],\n"
        "  {d = 1, e = [\n"
        "    2]} ]\n"
    )
    assert (lines["step", 0], lines["step", 1]) == (5, 6)
    assert lines["step", 1, "x.y", "b", "c", 1, "e", 0] == 10


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_file_as_editors_save_it(tmp_path, newline, encoding):
    path = tmp_path / "A.TOML"
    path.write_text(TEXT, encoding, newline=newline)
    assert load(path) == from_text(TEXT, name=str(path))


def test_scenario_outlives_its_file_in_a_pickle(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text(TEXT)
    scenario = load(path).override(seed=3, rules={"merge_height": "0.5"})
    path.unlink()
    assert pickle.loads(pickle.dumps(scenario)) == scenario
    assert scenario.text == TEXT


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("frm.toml", "no such file; did you mean farm.toml"),
        ("farm.toml", r"farm\.toml:1: this is not UTF-8"),
        ("farm.txt", r"must be a \.toml, \.mcfunction or \.clump"),
        ("huge.toml", "64 MiB at most"),
    ],
)
def test_unreadable_file(tmp_path, name, cause):
    (tmp_path / "farm.toml").write_text(TEXT, "utf-16")
    (tmp_path / "farm.txt").write_text(TEXT)
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(FILE_BYTES_MAX + 1)
    with pytest.raises(InputError, match=cause):
        load(tmp_path / name)


def test_function_lines_are_trimmed_and_joined():
    text = "# kill \\\n@e\n  /status \r\n\thelp \\\n  game\\\nrule\nkill @e[tag='a\u2028b']\n"
    assert commands(from_text(text, "mcfunction")) == [
        (3, "/status"),
        (4, "help gamerule"),
        (7, "kill @e[tag='a\u2028b']"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("status\nhelp \\\n", "no line follows"), ("\n$kill $(id)", "macro"), ("\nstats", "status")],
)
def test_function_fault(text, cause):
    with pytest.raises(InputError, match=f"^f:2: .*{cause}"):
        from_text(text, "mcfunction", "f")
