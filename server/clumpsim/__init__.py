"""A wind tunnel for Minecraft's dropped items."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clumpsim.core.errors import InputError

if TYPE_CHECKING:
    from clumpsim import sweep
    from clumpsim.engine.merging.answers import DroppedItem, Merge
    from clumpsim.engine.world import World

__all__ = ["DroppedItem", "InputError", "Merge", "World", "sweep"]

# The engine loads numba, which `--help`, `send` and `watch` must not wait for.
_MODULES = {
    "World": "engine.world",
    "DroppedItem": "engine.merging.answers",
    "Merge": "engine.merging.answers",
}


def __getattr__(name: str) -> Any:
    if name == "sweep":
        return import_module("clumpsim.sweep")
    if name in _MODULES:
        return getattr(import_module(f"clumpsim.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
