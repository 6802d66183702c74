"""With a merge function the engine equals the reference, and asks it the very same questions."""

import pytest

from clumpsim import Merge, World
from tests.proof import cart_scenes, scenes
from tests.proof.merge_functions import FUNCTIONS, erratic, patient, with_function
from tests.proof.server_scenes import drifting_together, old_items
from tests.proof.test_equivalence import EXAMPLES, treat_worlds_as_large
from tests.proof.twins import Mismatch, play, prove
from tests.reference import merging

SCENES = (
    *(drifting_together, old_items, scenes.long_rests, scenes.odd_shapes),
    *(scenes.hopper_line, scenes.waiting_players, cart_scenes.collecting),
)


@pytest.mark.parametrize("scene", SCENES)
def test_engine_equals_reference(scene):
    first = SCENES.index(scene) * EXAMPLES
    for seed in range(first, first + max(EXAMPLES // 5, 1)):
        prove(with_function(scene(seed), seed, FUNCTIONS[seed % len(FUNCTIONS)]))


def test_a_slightly_wrong_reference_is_noticed(monkeypatch):
    monkeypatch.setattr(merging, "_shared_timers", lambda one, other: {})
    with pytest.raises(Mismatch):
        for seed in range(30):
            play(with_function(scenes.crowded_pile(seed), seed, erratic))


def the_game(seeker, other):
    if seeker.count + other.count > seeker.stack_size:
        return None
    return seeker if seeker.count > other.count else other


def clumping_without_timers(seeker, other):
    if seeker.count + other.count <= seeker.cap:
        return seeker if seeker.count > other.count else other
    room = seeker.cap - seeker.count
    return Merge(seeker, room, age=seeker.age, pickup_delay=seeker.pickup_delay)


def crowd(rules=None, **options):
    world = World(5, floor="ice", rules=rules, **options)
    for count in (1, 7, 30):
        world.run(f"scatter stone,dirt,egg 100 0 64 0 12 66 12 speed=0.2 count={min(count, 9)}")
        world.run(f"scatter stone 40 0 64 0 12 64 12 count={count}")
        world.tick(25)
    return world


@pytest.mark.parametrize(
    ("rules", "function"),
    [
        ({"server": "vanilla"}, the_game),
        ({"server": "spigot", "merge_radius": 2.5}, lambda seeker, other: True),
        ({"max_clump_size": 50, "partial_merge_timers": False}, clumping_without_timers),
    ],
)
def test_a_function_that_restates_the_rules_gives_their_world(rules, function):
    usual, restated = crowd(rules), crowd(rules, merge=function)
    assert usual.merges > 50 and restated.summary() == usual.summary()
    assert restated.merge_distances() == usual.merge_distances()


def test_threads_change_neither_the_digest_nor_the_order_of_questions(monkeypatch):
    def outcome(count):
        asked = []
        world = crowd(threads=count, merge=lambda *pair: asked.append(pair) or patient(*pair))
        return world.digest(), asked

    alone = outcome(1)
    treat_worlds_as_large(monkeypatch)
    assert len(alone[1]) > 1000 and outcome(3) == alone
