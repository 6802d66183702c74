"""Players' own builds. Those that need redstone, or have no hopper, get no advice."""

import pytest

from clumpsim.cli import main

NOT_SIMULATED = "A part of this farm is not simulated"


@pytest.mark.parametrize(
    ("build", "options"),
    [
        ("TT005_basic_fixed_filters", "--drop redstone 6000 0 68 1 1 68 2"),
        ("TT005_basic_fixed_filters", "--drop redstone 6000 0 68 1 1 68 2 --counter 0 67 1"),
        ("WT003_10bps_waterstream", "--drop bone 6000 6 66 0 7 66 1"),
        ("ML010_Samos_1x_1wt_Mixed_Loader", "--drop bone 6000 1 70 0 2 70 1"),
    ],
)
def test_a_build_that_needs_redstone(build, options, samples, tmp_path, capsys):
    source = samples / "machines" / f"{build}.litematic"
    short = ["--ticks=1200", "--seeds=1", "--jobs=1", "--rule=merge_radius=4", f"--out={tmp_path}"]
    assert main(["sweep", str(source), *options.split(), *short]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert printed.startswith(NOT_SIMULATED)
    assert "The line backs up" not in printed
    for text in (printed, (tmp_path / "report.html").read_text("utf-8")):
        assert "/gamerule" not in text
        assert "collects no less" not in text
