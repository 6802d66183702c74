"""Each start is a process of its own, with a tiny package of kernels."""

import os
import subprocess
import sys

import pytest

from clumpsim.kernels import warm_up

KERNELS = """
from clumpsim.jit import kernel
from tiny.constants import FACTOR

@kernel("sums")
def scaled(number: int) -> int:
    return FACTOR * number
"""
START = """
from clumpsim.jit import families
from tiny.kernels import scaled
families.announce_with(print)
{}
print(scaled(10))
"""
ANNOUNCED = "Compiling the code for sums. This takes some seconds, and only once."


def python(script, **options):
    command = [sys.executable, "-B", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


@pytest.fixture
def start(tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny" / "kernels.py").write_text(KERNELS)
    (tmp_path / "tiny" / "constants.py").write_text("FACTOR = 2")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    return lambda meanwhile="": python(START.format(meanwhile), cwd=tmp_path, env=environment)


def test_only_the_first_start_compiles_until_an_imported_file_changes(start, tmp_path):
    upgrade = "from pathlib import Path; Path('tiny/constants.py').write_text('FACTOR = 3')"
    assert start(upgrade) == [ANNOUNCED, "20"]  # its old code must not pass for the new
    assert start() == [ANNOUNCED, "30"]
    assert start() == ["30"]
    assert len(list(tmp_path.rglob("*.nbc"))) == 1


def test_an_emptied_or_truncated_file_is_compiled_again(start, tmp_path):
    start()
    for ending, kept in (("nbi", 0), ("nbi", 30), ("nbc", 1000)):
        (file,) = tmp_path.rglob(f"*.{ending}")
        os.truncate(file, kept)
        assert start()[-1] == "20"
        assert file.stat().st_size > kept


def test_without_a_writable_folder_it_runs_and_says_what_to_set(start, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    advice, answer = start()
    assert "Set NUMBA_CACHE_DIR" in advice
    assert answer == "20"
    assert not list(tmp_path.rglob("*.nb?"))


FAMILIES_LOADED = """
from clumpsim import World
from clumpsim.jit import Kernel
from clumpsim.kernels import prepare
world, known = World(), set()
for line in (
    "scatter bone 50 0 64 0 5 66 5",
    "setblock 0 63 0 blue_ice",
    "setblock 9 64 9 hopper",
    "setblock 30 64 0 water",
    "player Ann spawn at 50 64 0",
):
    world.run(line)
    prepare(world)
    world.tick(50)
    world.summary()
    loaded = {kernel.family for kernel in Kernel.all if kernel.is_loaded}
    print(*sorted(loaded - known))
    known = loaded
"""


def test_a_world_needs_only_the_families_of_what_it_has():
    warm_up(print)
    wanted = ["items", "blocks", "containers power", "fluids", "players"]
    assert python(FAMILIES_LOADED) == wanted


def test_every_cached_kernel_loads_without_the_compilers_libraries():
    warm_up(print)
    script = (
        "import sys; from clumpsim.kernels import load_all; load_all();"
        "print('numba.np.linalg' in sys.modules)"
    )
    assert python(script) == ["False"]
