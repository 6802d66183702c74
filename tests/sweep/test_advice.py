from dataclasses import replace

import pytest

from clumpsim.sweep.advice import advise
from clumpsim.sweep.cautions import about_advice, about_figures
from clumpsim.sweep.measuring import TOTAL
from clumpsim.sweep.plan import Job
from clumpsim.sweep.results import Results, Verdict
from tests.sweep.farms import LITTER, chute, sweep

RADII = "merge_radius=1,2,3,4"
# A large clump lies outside the chute's glass, 3 blocks from where the drops land.
THIEF = """
    [[step]]
    run = [
      "setblock 3 64 0 stone",
      'summon item 3.3 65 0.5 {Item:{id:"bone",count:500}}',
    ]
"""


def verdicts(results):
    return [results.shortfall(trial).verdict for trial in results.trials[1:]]


def test_the_smallest_radius_with_nearly_all_of_the_gain():
    advice = advise(sweep(LITTER, RADII, seeds=1))
    assert advice.headline == "Use merge_radius 3"
    assert advice.lines == [
        "/gamerule item_clumps:enable_clumping true",
        "/gamerule item_clumps:merge_radius 3",
    ]


def test_a_radius_that_pulls_items_off_the_hopper_is_passed_over():
    results = sweep(chute(7200, count=4) + LITTER + THIEF, "merge_radius=2,3", "merge_height=0.5")
    assert verdicts(results) == [Verdict.NO_LESS, Verdict.LESS]
    assert advise(results).choice.label == "merge_radius 2"
    assert "Avoid merge_radius 3" in advise(results).reason


def test_a_slow_hopper_gets_the_batch_rules_and_they_cure_it():
    farm = chute(20000, ticks=1600)
    advice = advise(sweep(farm, "merge_radius=3"))
    assert advice.headline == "Every setting collects less than the game's own merging"
    assert "55% less an hour" in advice.reason
    assert advice.choice is None
    assert "/gamerule item_clumps:batch_hopper_siphoning true" in advice.lines

    cured = advise(sweep(farm, "merge_radius=3", *advice.next_options.split()[1::2]))
    assert cured.headline.endswith("merge_radius 3 with batch siphoning")
    assert set(advice.lines) < set(cured.lines)


def test_items_that_only_arrive_later_are_no_shortfall():
    results = sweep(chute(7200, count=12), "merge_radius=1")
    baseline, clumping = results.trials
    assert clumping.mean("collected") < 0.99 * baseline.mean("collected")
    assert verdicts(results) == [Verdict.NO_LESS]


def test_a_line_that_overflows_under_any_setting_is_no_shortfall():
    results = sweep(chute(100000, "chest"), "merge_radius=1", seeds=1)
    assert verdicts(results) == [Verdict.NO_LESS]


@pytest.mark.parametrize(("pile", "verdict"), [(64, Verdict.NO_LESS), (2000, Verdict.LESS)])
def test_a_pile_falls_short_only_if_it_despawns_before_it_is_taken(pile, verdict):
    text = f"""
        ticks = 100
        [[step]]
        run = [
          "setblock 0 64 0 lime_wool",
          "setblock 0 65 0 hopper",
          'summon item 0 66 0 {{Item:{{id:"bone",count:{pile}}}}}',
        ]
    """
    assert verdicts(sweep(text, "merge_radius=1", seeds=1)) == [verdict]


def test_a_loss_in_one_seed_of_three_is_neither_recommended_nor_called_certain():
    results = sweep(chute(6000), "merge_radius=1", seeds=3)
    outcomes = dict(zip(results.plan.jobs, results.outcomes, strict=True))
    job = Job(results.plan.settings[1], 0)
    halved = {key: [one // 2 for one in curve] for key, curve in outcomes[job].collected.items()}
    outcomes[job] = replace(outcomes[job], collected=halved)
    advice = advise(Results(results.plan, outcomes))
    assert (advice.choice, advice.lines, advice.next_options) == (None, (), "--seeds 12")


def test_a_counter_that_loses_to_another_hopper_is_a_shortfall():
    neighbour = """
        [[step]]
        run = ["setblock 3 63 0 red_wool", "setblock 3 64 0 hopper"]
        [[step]]
        every = 8
        run = 'summon item 3.3 65 0.5 {Item:{id:"bone",count:2}}'
    """
    results = sweep(chute(7200, count=4) + neighbour, "merge_radius=4", seeds=1)
    shortfall = results.shortfall(results.trials[1])
    assert shortfall.verdict == Verdict.LESS
    assert shortfall.where != TOTAL


def test_no_gain_is_said():
    assert "gains little" in advise(sweep("ticks = 50", RADII, seeds=1)).headline


def test_a_setting_that_the_mod_lacks_is_not_chosen_though_it_is_best():
    tower = [f'summon item 0 {y} 0 {{Item:{{id:"stick"}},NoGravity:1b}}' for y in range(70, 80)]
    results = sweep(f"ticks = 200\n[[step]]\nrun = {tower}", "merge_height=0,5", seeds=1)
    assert results.trials[2].mean("mean_entities") < results.trials[1].mean("mean_entities")
    assert advise(results).choice is results.trials[1]


def test_with_no_real_setting_there_is_nothing_to_paste():
    advice = advise(sweep("ticks = 200\n" + LITTER, "max_clump_size=2,10", seeds=1))
    assert (advice.headline, advice.lines) == ("Nothing to recommend", ())


def test_an_unreal_assumption_is_named():
    results = sweep("ticks = 50", "merge_through_walls=false", seeds=1)
    assert "merge_through_walls=false" in [caution.code for caution in about_advice(results)]


def test_a_burst_at_the_start_gives_no_rate():
    burst = "ticks = 200\n" + LITTER.replace("[[step]]", "[[step]]\nat = 10")
    results = sweep(burst, "merge_radius=1", seeds=1)
    assert [caution.title for caution in about_figures(results)] == ["No rate"]


@pytest.mark.parametrize("every", [430, 470, 550])
def test_harvests_that_are_cleared_in_time_are_no_shortfall(every):
    harvest = f"""
        [[step]]
        every = {every}
        run = 'summon item 0.5 67 0.5 {{Item:{{id:"sugar_cane",count:40}}}}'
    """
    assert verdicts(sweep(chute(0.001) + harvest, "merge_radius=1", seeds=1)) == [Verdict.NO_LESS]


def cautions(text, *rules):
    return {one.title: one.code for one in about_advice(sweep(text, *rules, seeds=1))}


def test_advice_from_one_radius_says_so():
    assert "merge_radius=1,2" in cautions("ticks = 5", "merge_height=0.5")["Only one radius"]
    assert "Only one radius" not in cautions("ticks = 5")


def test_a_rule_that_the_source_changes_on_the_way_is_named():
    text = "ticks = 5\nrules.merge_radius = 2\nstep = {at = 3, run = 'gamerule max_clump_size 99'}"
    title = "Rules change during the runs"
    assert cautions(text, "merge_height=0.5")[title] == "--rule max_clump_size=99"
    assert title not in cautions(text, "max_clump_size=99")
