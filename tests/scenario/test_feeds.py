import json

import pytest

from clumpsim import InputError, World, scenario
from clumpsim.cli import main
from clumpsim.engine.snapshot import check_accounts
from clumpsim.recording.decoding import Decoder
from clumpsim.recording.packing import pack
from clumpsim.scenario.stored import to_plain

LINE = '[[step]]\nrun = ["setblock 0 65 0 hopper", "setblock 0 64 0 chest"]\n'
FEED = "[[feed]]\nitem = 'egg'\nper_hour = 36000\nat = [0, 65, 0]"


def test_what_does_not_fit_is_never_spawned():
    run = scenario.Run(scenario.from_text(LINE + FEED))
    run.advance(800)
    summary = run.summary()
    (feed,) = summary["feeds"]
    assert feed["offered"] == 400
    assert feed["accepted"] == summary["ledger"]["spawned"] == summary["ledger"]["stored"]
    assert 5 * 16 + 97 <= feed["accepted"] <= 5 * 16 + 100
    check_accounts(run.world.level, run.world.systems)


def test_the_contents_of_a_fed_box_are_accounted_for():
    box = "shulker_box[container=[{slot:0,item:{id:bone,count:3}}]]"
    run = scenario.Run(scenario.from_text(LINE + FEED.replace("egg", box)))
    run.advance(4)
    assert run.world.accounts()["minecraft:bone"]["spawned"] == 6
    check_accounts(run.world.level, run.world.systems)


def test_a_feed_is_recorded_and_resumed():
    plan = scenario.from_text(LINE + FEED)
    steady, again = scenario.Run(plan), scenario.Run(Decoder().read_start(pack(to_plain(plan))))
    again.advance(33)
    stored = pack({"world": again.world.snapshot(), "run": again.state()})
    resumed, _ = Decoder().read_snapshot(stored)
    resumed.tick(67)
    steady.advance(100)
    assert isinstance(resumed, World) and resumed.summary() == steady.world.summary()


def test_the_option_gives_a_rate(tmp_path, capsys):
    (source := tmp_path / "line.toml").write_text(LINE)
    assert main(["replay", str(source), "--feed", "bone", "7200", "0", "65", "0", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["feeds"][0]["accepted"] == 600
    assert summary["flow"]["rates"]["total"]["per_hour"] == pytest.approx(7200, rel=0.01)


def test_a_feed_needs_a_container():
    with pytest.raises(InputError, match="scenario:1: a feed needs a container"):
        scenario.Run(scenario.from_text(FEED))
