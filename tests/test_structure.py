"""What the layer contracts in pyproject.toml cannot say."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
PACKAGES = ROOT / "server/clumpsim", ROOT / "client/clumpsim_client"


def test_no_modules_import_each_other_in_a_cycle():
    """Imports in functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph(*(package.name for package in PACKAGES), cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # a CycleError names the cycle
    assert order.index("clumpsim.commands") < order.index("clumpsim.engine.world")


def test_no_two_modules_define_a_class_of_the_same_name():
    files = defaultdict(list)
    for file in (file for package in PACKAGES for file in package.rglob("*.py")):
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                files[node.name].append(file.relative_to(ROOT).as_posix())
    assert files["World"] == ["server/clumpsim/engine/world.py"]
    twice = {name: found for name, found in files.items() if len(found) > 1}
    assert twice == {}
