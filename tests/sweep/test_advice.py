from dataclasses import replace

import pytest

from clumpsim.measuring import TOTAL
from clumpsim.sweep.advice import advise
from clumpsim.sweep.comparison import Verdict
from clumpsim.sweep.plan import Job
from clumpsim.sweep.results import Results
from tests.sweep.farms import LITTER, chute, sweep

FARM = chute(7200)
# A clump lies outside the chute's glass, 3 blocks from where the drops land.
THIEF = """
    [[step]]
    run = [
      "setblock 3 64 0 stone",
      'summon item 3.3 65 0.5 {Item:{id:"bone",count:20}}',
    ]
"""


def advice_on(text, *rules, seeds=1):
    return advise(sweep(text, *rules or ["merge_radius=1"], seeds=seeds))


def verdicts(advice):
    return [shortfall.verdict for shortfall in advice.shortfalls.values()]


def assert_refused(advice, headline):
    assert (advice.headline, advice.choice, advice.lines) == (headline, None, ())


@pytest.fixture(scope="module")
def three_seeds():
    return sweep(FARM, "merge_radius=1", seeds=3)


def altered(results, seeds, change):
    """These results, with the clumping runs of some seeds changed."""
    outcomes = dict(zip(results.plan.jobs, results.outcomes, strict=True))
    for seed in seeds:
        job = Job(results.plan.settings[1], seed)
        outcomes[job] = replace(outcomes[job], **change(outcomes[job]))
    return Results(results.plan, outcomes)


def test_the_smallest_radius_with_nearly_all_of_the_gain_and_a_cap_that_can_be_saved():
    advice = advice_on(FARM + LITTER, "merge_radius=2,3,4")
    assert advice.headline == "Use merge_radius 3"
    assert advice.choice.rules.items() >= {"max_clump_size": 99, "merge_height": 0.5}.items()
    assert advice.lines == [
        "/gamerule item_clumps:max_clump_size 99",
        "/gamerule item_clumps:enable_clumping true",
        "/gamerule item_clumps:merge_radius 3",
    ]


def test_no_gain_is_said():
    assert (
        advice_on(FARM).headline == "Clumping gains nothing here; with the mod, use merge_radius 1"
    )


def test_a_radius_that_pulls_items_off_the_hopper_is_passed_over():
    advice = advice_on(chute(7200, count=4) + LITTER + THIEF, "merge_radius=2,3")
    assert verdicts(advice) == [Verdict.SAFE, Verdict.WORSE]
    assert advice.choice.label == "merge_radius 2"
    assert "Avoid merge_radius 3" in advice.reason


@pytest.mark.parametrize(
    ("rule", "correction"),
    [
        ("max_clump_size=100", "max_clump_size=99"),
        ("max_clump_size=10", "max_clump_size=64"),
        ("batch_hopper_siphoning=true", "batch_hopper_siphoning=false"),
        ("merge_height=0", "merge_height=0.5"),
        ("vanilla_cadence=false", "vanilla_cadence=true"),
    ],
)
def test_what_no_real_server_should_have_is_run_but_never_recommended(rule, correction):
    advice = advice_on(FARM, rule)
    assert_refused(advice, "None of these settings is one for a real server")
    assert advice.next_options == f"--rule {correction}"
    assert len(advice.shortfalls) == 1


def test_a_scenarios_own_large_cap_is_not_recommended():
    advice = advice_on("rules.max_clump_size = 500\n" + FARM)
    assert (advice.lines, advice.next_options) == ((), "--rule max_clump_size=99")


def test_a_larger_cap_is_not_chosen_though_it_leaves_fewer_entities():
    piles = ['summon item 0 64 50 {Item:{id:"stick",count:64}}'] * 30
    results = sweep(f"{FARM}[[step]]\nrun = {piles}", "max_clump_size=99,9999", seeds=1)
    _, small, large = results.trials
    assert large.mean("mean_entities") < small.mean("mean_entities") / 2
    assert advise(results).choice is small


def test_a_hopper_that_only_batches_would_save_means_leaving_the_mod_off():
    batches = "batch_hopper_siphoning=false,true", "batch_siphon_min_threshold=2"
    advice = advice_on(chute(20000, ticks=1600), "merge_radius=1", *batches)
    assert_refused(advice, "Leave the mod off")
    assert verdicts(advice) == [Verdict.WORSE, Verdict.SAFE]
    assert "most on the ground at 0 6" in advice.reason
    assert not advice.next_options


def test_leaving_the_mod_off_says_that_its_default_radius_was_not_tried():
    advice = advice_on(chute(20000, ticks=1600), "merge_radius=3")
    assert_refused(advice, "Leave the mod off, or try its default radius")
    assert advice.next_options == "--rule merge_radius=1"


def test_items_that_only_arrive_later_are_no_shortfall():
    results = sweep(chute(7200, count=12), "merge_radius=1")
    baseline, clumping = results.trials
    assert clumping.mean("collected") < 0.99 * baseline.mean("collected")
    assert verdicts(advise(results)) == [Verdict.SAFE]


@pytest.mark.parametrize("every", [430, 470, 550])
def test_harvests_that_are_cleared_in_time_are_no_shortfall(every):
    harvest = f"""
        [[step]]
        every = {every}
        run = 'summon item 0.5 67 0.5 {{Item:{{id:"sugar_cane",count:40}}}}'
    """
    assert verdicts(advice_on(chute(0.001, ticks=6000) + harvest)) == [Verdict.SAFE]


def test_items_that_a_merge_destroys_count_against_it_though_the_farm_collects_all():
    incinerator = """
        [[step]]
        run = [
          'summon item 3.5 64 50.5 {Item:{id:"diamond",count:5}}',
          'summon item 0.5 64 50.5 {Item:{id:"diamond",count:6}}',
        ]
        [[step]]
        at = 100
        run = "setblock 0 64 50 lava strict"
    """
    results = sweep(FARM + incinerator, "merge_radius=1,3", seeds=1)
    assert [trial.mean("destroyed") for trial in results.trials] == [6, 6, 11]
    advice = advise(results)
    assert verdicts(advice) == [Verdict.SAFE, Verdict.WORSE]
    assert "Avoid merge_radius 3: it destroys 5 more items" in advice.reason


def test_a_counter_that_loses_to_another_hopper_is_a_shortfall(three_seeds):
    def divert(outcome):
        return {"in_the_end": outcome.in_the_end | {"lime": outcome.in_the_end["lime"] // 2}}

    advice = advise(altered(three_seeds, [0, 1, 2], divert))
    assert_refused(advice, "Leave the mod off")
    assert "collects 50% less in the end at the lime counter" in advice.reason


def test_a_loss_in_one_seed_of_three_is_neither_recommended_nor_called_certain(three_seeds):
    def halve(outcome):
        return {"in_the_end": {key: total // 2 for key, total in outcome.in_the_end.items()}}

    advice = advise(altered(three_seeds, [0], halve))
    assert (advice.choice, advice.lines, advice.next_options) == (None, (), "--seeds 12")


def test_a_small_backup_in_one_seed_is_not_averaged_away(three_seeds):
    backups = [{"place": "containers", "per_hour": 150, "pos": [0, 64, 0], "block": "hopper"}]
    advice = advise(
        altered(three_seeds, [1], lambda one: {"flow": one.flow | {"backups": backups}})
    )
    assert (advice.choice, verdicts(advice)) == (None, [Verdict.UNSURE])


def test_a_setting_with_no_rate_that_lasts_is_not_safe(three_seeds):
    def unsettle(outcome):
        rate = {"per_hour": None, "why_none": "It is still changing.", "incomplete": None}
        return {"flow": outcome.flow | {"rates": outcome.flow["rates"] | {TOTAL: rate}}}

    advice = advise(altered(three_seeds, [2], unsettle))
    assert_refused(advice, "The runs are too short to show that any setting is safe")
    assert advice.next_options == "--ticks 4800"


MISSING = FARM.replace("0.3, 67, 0.3, 0.7, 67, 0.7", "8, 67, 8, 9, 67, 9")
STRAY_DROP = "[[drop]]\nitem = 'bone'\nper_hour = 1800\nbox = [8, 67, 8, 9, 67, 9]\n"
LAVA = "[[step]]\nrun = 'fill 6 63 6 11 63 11 lava strict'\n"
REFILL = """
    [[step]]
    every = 10
    run = [
      "setblock 0 65 0 air",
      'setblock 0 65 0 barrel{Items:[{id:"bone",count:1}]}',
    ]
"""
SPARE_HOPPER = "[[step]]\nrun = ['setblock 9 64 0 chest', 'setblock 9 65 0 hopper']\n"


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("ticks = 2400\n" + LITTER, "No new items arrive"),
        (chute(0.001) + LITTER.replace("[[step]]", "[[step]]\nat = 10"), "There is no rate"),
        (chute(7200, ticks=600) + LITTER, "There is no rate"),
        (chute(1800) + LITTER, "The runs are too short to compare"),
        (MISSING + LITTER, "Nothing is collected"),
        (chute(0.001) + REFILL, "Nothing is collected"),
        (MISSING + LAVA, "Nothing reaches storage"),
        (FARM + STRAY_DROP + LAVA, "Many items never reach storage"),
        (FARM + STRAY_DROP, "The line backs up at 8 64 7"),
        (chute(12000, "chest"), "The line backs up at 0 64 0"),
        (chute(7200, "stone"), "The line backs up at 0 64 0"),
        (
            "world.counters = [[9, 65, 0]]\n" + FARM + SPARE_HOPPER,
            "Nothing reaches the white counter",
        ),
        (FARM + "[[step]]\nrun = 'dropper 0 70 0'", "The scenario failed in 2 runs"),
        (
            FARM + "[[step]]\nat = 9\nrun = 'gamerule despawn_ticks 900'",
            "Rules change during the run",
        ),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_with_no_working_farm_there_is_no_advice_and_no_verdict(text, headline):
    advice = advice_on(text)
    assert_refused(advice, headline)
    assert not advice.shortfalls


def test_the_length_that_is_offered_is_enough():
    ticks = advice_on(chute(1800)).next_options.removeprefix("--ticks ")
    assert advice_on(chute(1800, ticks=ticks)).choice


def test_advice_from_one_radius_says_so():
    assert [one.title for one in advice_on(FARM).warnings] == ["Only one radius"]
    assert advice_on(FARM, "merge_radius=1,2").warnings == []


def test_a_farm_that_spills_a_little_gets_advice_and_a_warning():
    spill = '[[drop]]\nitem = "arrow"\nper_hour = 400\nbox = [20, 65, 20, 24, 65, 24]\n'
    advice = advise(sweep(chute(6000, ticks=6000) + spill, "merge_radius=1,3"))
    assert advice.headline == "Use merge_radius 3"
    assert any("are left on the ground" in warning.text for warning in advice.warnings)


def test_a_run_that_outlasts_its_storage_names_that_as_the_cause():
    results = sweep(chute(8000, "chest", ticks=40000), "merge_radius=1", seeds=1)
    advice = advise(results)
    assert (advice.headline, advice.next_options) == (
        "The chest at 1 64 0 is full",
        "--counter 1 64 0",
    )
