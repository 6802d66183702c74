"""Players' own builds. Only those that need what is not simulated are said to."""

from clumpsim.cli import main

NOT_SIMULATED = "A part of this farm is not simulated"


def swept(build, options, samples, folder, capsys):
    source = samples / "machines" / f"{build}.litematic"
    short = ["--seeds=1", "--jobs=1", "--rule=merge_radius=4", f"--out={folder}"]
    assert main(["sweep", str(source), *options.split(), *short]) == 0
    return " ".join(capsys.readouterr().out.split()), (folder / "report.html").read_text("utf-8")


def test_a_filter_gets_advice(samples, tmp_path, capsys):
    options = "--drop redstone 6000 0 68 1 1 68 2 --counter 0 67 1"
    for text in swept("TT005_basic_fixed_filters", options, samples, tmp_path, capsys):
        assert NOT_SIMULATED not in text and "/gamerule" in text


def test_a_build_that_needs_minecarts_gets_none(samples, tmp_path, capsys):
    options = "--drop bone 6000 1 70 0 2 70 1 --ticks=1200"
    printed, page = swept("more/BU002_2x_unloader", options, samples, tmp_path, capsys)
    assert printed.startswith(NOT_SIMULATED) and "The line backs up" not in printed
    assert "/gamerule" not in printed + page
