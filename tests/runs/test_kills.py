from tests.runs.soak import kill_often


def test_a_few_real_kills(tmp_path):
    """`make soak` does 200."""
    assert kill_often(tmp_path, 4, seed=2).twin.world.now > 0
