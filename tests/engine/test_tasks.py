import pytest

from clumpsim.core.errors import InputError
from clumpsim.engine.tasks import action
from tests.engine.scenes import reloaded


@action
def note(world, word, again=0):
    world.log.append((world.now, word))
    if again:
        world.tasks.schedule(again, "note", word)


@pytest.fixture(autouse=True)
def log(world):
    world.log = []


def test_tasks_run_by_due_tick_then_booking_order(world):
    for delay, word in ((3, "z"), (1_000_000, "late"), (3, "a"), (1, "first")):
        world.tasks.schedule(delay, "note", word)
    world = reloaded(world)
    world.log = []
    world.tick(1_000_000)
    assert world.log == [(1, "first"), (3, "z"), (3, "a"), (1_000_000, "late")]
    assert not world.tasks.state()


def test_a_task_can_book_another(world):
    world.tasks.schedule(2, "note", "echo", 5)
    world.tick(10)
    assert world.log == [(2, "echo"), (7, "echo")]


def test_a_pending_task_is_not_booked_twice(world):
    world.tasks.schedule(2, "note", "once")
    world.tasks.schedule(4, "note", "once")
    world.tick(10)
    assert world.log == [(2, "once")]


def test_a_cancelled_task_can_be_booked_anew(world):
    world.tasks.schedule(2, "note", "moved")
    world.tasks.cancel("note", "moved")
    world.tasks.schedule(4, "note", "moved")
    world.tick(10)
    assert world.log == [(4, "moved")]


@pytest.mark.parametrize(
    ("delay", "name", "cause"), [(0, "note", "from 1"), (1, "nite", "did you mean note")]
)
def test_a_bad_task_is_refused(world, delay, name, cause):
    with pytest.raises(InputError, match=cause):
        world.tasks.schedule(delay, name)
    assert world.tasks.next_due() is None
