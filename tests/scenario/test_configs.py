from pathlib import Path

import pytest

from clumpsim.scenario import Run, load

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.parametrize("path", sorted(CONFIGS.rglob("*.toml")), ids=lambda path: path.stem)
def test_config_meets_its_expectations(path):
    scenario = load(path)
    run = Run(scenario)
    run.advance(scenario.ticks)
    summary = run.summary()
    assert summary["failures"] == []
    assert run.expectations_met == len(scenario.expectations) > 0
    spawned = summary["ledger"].pop("spawned")
    assert spawned == summary["items"] + sum(summary["ledger"].values())


def test_the_two_mob_farms_differ_only_in_their_rules():
    on, off = load(CONFIGS / "mob_farm.toml"), load(CONFIGS / "mob_farm_vanilla.toml")
    assert Run(on.override(rules=off.rules)).world.digest() == Run(off).world.digest()


def test_built_in_demo_is_the_one_in_configs():
    assert load().text == (CONFIGS / "demo.toml").read_text("utf-8")
