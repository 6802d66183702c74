"""A mod author's merge functions as settings of a sweep."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from itertools import product

import cloudpickle

from clumpsim.core.errors import InputError
from clumpsim.engine.merging.answers import MergeFunction
from clumpsim.engine.world import World
from clumpsim.rules import Rules, Value, spell
from clumpsim.scenario import Scenario
from clumpsim.servers import SERVERS
from clumpsim.sweep.plan import Axes, Setting, check_settings

MergeFunctions = MergeFunction | Mapping[str, MergeFunction]

_NAME = re.compile(r"\w[\w .-]{0,59}")  # so that no spreadsheet takes it for a formula
_NAMELESS = "your rule"


def function_settings(
    merge: MergeFunctions, scenario: Scenario, axes: Axes, own_rules: Mapping[str, Value]
) -> Iterator[Setting]:
    """One for each function and each combination of the rules, but `server`, that are swept."""
    check_settings(axes)
    axes = {name: values for name, values in axes.items() if name not in ("server", *own_rules)}
    for name, function in _by_name(merge).items():
        for values in product(*axes.values()):
            swept = dict(zip(axes, values, strict=True))
            try:
                rules = Rules(scenario.override(rules={**swept, **own_rules}).start_rules)
                World(rules=rules.given(), merge=function)  # it checks the two together
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            varied = (f"{rule} {spell(swept[rule])}" for rule in axes if len(axes[rule]) > 1)
            pairs = ("server", rules["server"]), *rules.changed().items()
            yield Setting(pairs, ", ".join([name, *varied]), _pickled(name, function))


def _by_name(merge: MergeFunctions) -> Mapping[str, MergeFunction]:
    if not isinstance(merge, Mapping):
        name = getattr(merge, "__name__", "")
        return {name if _is_free(name) else _NAMELESS: merge}
    if not merge or None in merge.values():
        raise InputError("merge is a function, or a dict of names and functions")
    for name in merge:
        if not _is_free(name):
            raise InputError(
                f"{name!r} cannot name a merge function; use letters, digits and spaces, and no "
                "server's name"
            )
    return merge


def _is_free(name: object) -> bool:
    return isinstance(name, str) and bool(_NAME.fullmatch(name)) and name not in SERVERS


def _pickled(name: str, function: MergeFunction) -> bytes:
    """With its code and the globals that it uses, since a worker may not find its module, or may
    find a newer file than this process has loaded."""
    inner = function.func if isinstance(function, partial) else function
    module = sys.modules.get(getattr(inner, "__module__", ""))
    with ExitStack() as undo:
        if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(function))
        except Exception as error:  # pickling runs the objects' own code
            raise InputError(
                f"{name}: each run gets a copy of the function, but something that it uses cannot "
                f"be copied ({error})"
            ) from error
