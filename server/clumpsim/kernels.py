"""Compiling the engine before it is needed."""

from collections.abc import Callable

from clumpsim.engine.base_world import BaseWorld
from clumpsim.jit import families

EVERY_WORLD = ("items", "blocks")


def warm_up(announce: Callable[[str], object]) -> None:
    """Compile every kernel now, so that no tick has to wait for one."""
    families.announce_with(announce)
    families.compile_families(families.all_families())


def load_all() -> None:
    """Load every kernel, so that no timed tick has to."""
    families.load_families(families.all_families())


def load_basics() -> None:
    """For a process that does not yet know its worlds."""
    BaseWorld().tick()


def start_compiler(announce: Callable[[str], object]) -> None:
    """Compile what every world needs. `announce` also hears when another family's turn comes."""
    families.announce_with(announce)
    families.compile_families(EVERY_WORLD)


def prepare(world: BaseWorld) -> None:
    """Load what this world will need as things stand, so that its first ticks are on time."""
    wanted = {family for system in world.systems for family in system.families()}
    families.load_families({"items", *wanted})
