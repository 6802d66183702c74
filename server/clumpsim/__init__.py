"""A wind tunnel for Minecraft's dropped items."""

from typing import TYPE_CHECKING, Any

from clumpsim.core.errors import InputError

if TYPE_CHECKING:
    from clumpsim.engine.world import World

__all__ = ["InputError", "World"]


def __getattr__(name: str) -> Any:
    # The engine loads numba, which `--help`, `send` and `watch` must not wait for.
    if name == "World":
        from clumpsim.engine.world import World

        return World
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
