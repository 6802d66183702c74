from math import inf

from tests.recording.soak import kill_often


def test_a_few_real_kills(tmp_path):
    """`make soak` does 200, and times how far behind the file is, which a busy machine spoils."""
    assert kill_often(tmp_path, 4, seed=2, behind_seconds_max=inf).twin.world.now > 0
