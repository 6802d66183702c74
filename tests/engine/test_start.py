import runpy
import subprocess
import sys

from clumpsim import kernels
from clumpsim.kernels import compiling

UNUSED_KERNELS = """
import sys
from clumpsim.kernels import warm_up
warm_up(print)
for name, module in list(sys.modules.items()):
    if name.startswith("clumpsim.kernels."):
        for key, value in vars(module).items():
            if hasattr(value, "py_func") and len(value.signatures) != 1:
                sys.exit(f"{key} has {len(value.signatures)} compiled forms")
"""


def test_warming_up_leaves_no_kernel_for_a_tick_to_compile():
    checked = subprocess.run([sys.executable, "-c", UNUSED_KERNELS], capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr


def test_only_the_first_start_announces_a_compilation(monkeypatch, tmp_path):
    kernels.warm_up(print)
    monkeypatch.setattr(compiling, "cache_folder", lambda: tmp_path)
    said = []
    kernels.warm_up(said.append)
    kernels.warm_up(said.append)
    assert len(said) == 1


def test_kernels_work_where_no_cache_can_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    fresh = runpy.run_path(compiling.__file__)
    assert fresh["cache_folder"]() is None
    assert fresh["kernel"](lambda number: 2 * number)(21) == 42
