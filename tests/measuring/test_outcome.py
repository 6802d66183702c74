from statistics import fmean

import pytest

from clumpsim.measuring import TOTAL, measure
from clumpsim.scenario import Run, from_text
from tests.sweep.farms import LITTER, chute


def test_entities_and_digest_are_those_of_a_plain_run():
    scenario = from_text(chute(20000, ticks=250) + LITTER)
    run, counts = Run(scenario), []
    for _ in range(250):
        run.advance()
        counts.append(run.world.entities)
    outcome = measure(scenario)
    assert outcome.figures["mean_entities"] == pytest.approx(fmean(counts))
    assert outcome.figures["peak_entities"] == max(counts)
    assert outcome.digest == run.world.digest()


def test_merge_distances():
    figures = measure(from_text("ticks = 5\n[rules]\nmerge_radius = 2\n" + LITTER)).figures
    assert (figures["mean_merge_distance"], figures["max_merge_distance"]) == (1.5, 2)


@pytest.mark.parametrize(("inflow", "rate"), [(6000, 6000), (20000, 9000)])
def test_the_rate_is_the_inflow_or_the_hoppers_limit(inflow, rate):
    outcome = measure(from_text(chute(inflow)))
    assert outcome.per_hour() == pytest.approx(rate, rel=0.01)
    assert outcome.per_hour("lime") == pytest.approx(rate, rel=0.01)


def test_items_on_their_way_arrive_in_the_run_out():
    outcome = measure(from_text(chute(18000, ticks=400)))
    assert outcome.figures["collected"] < 50
    assert outcome.in_the_end == {TOTAL: 100, "lime": 100}


def test_a_counters_reset_leaves_its_rate():
    outcome = measure(from_text(chute(6000) + '[[step]]\nat = 1800\nrun = "counter reset"'))
    assert outcome.per_hour("lime") == pytest.approx(6000, rel=0.02)


def test_items_from_a_dropper_count_when_they_are_collected_again():
    steps = """
        [[step]]
        run = 'setblock 0 68 0 dropper[facing=down]{Items:[{id:"stick",count:64}]}'
        [[step]]
        every = 20
        until = 180
        run = "dropper 0 68 0"
    """
    assert measure(from_text(chute(0.001, "chest", 400) + steps)).figures["collected"] == 10


def test_a_long_idle_run_is_measured_without_ticking_through_it():
    outcome = measure(
        from_text("ticks = 2000000000\n[rules]\ndespawn_ticks = 1000000000\n" + LITTER)
    )
    assert outcome.figures["mean_entities"] == pytest.approx(3.5, abs=1e-6)
