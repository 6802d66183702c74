"""Where hopper minecarts collect: all along their track, or only where they stand."""

from math import hypot

from clumpsim.core.geometry import DOWN, Cell, beside
from clumpsim.gamedata.blocks import properties_of
from clumpsim.importers.hoppers import cell_of
from clumpsim.inspection.item_paths import HOPPER_CART, ItemPaths

_SPEED_MIN = 0.01  # blocks a tick


def collecting_rails(paths: ItemPaths) -> list[Cell]:
    """A cart on an activator rail is part of a machine, which switches it on and off."""
    carts = [cell for cell in paths.hopper_carts if paths.name(cell) != "activator_rail"]
    tracks, running = {paths.tracks[cell] for cell in carts}, _running_tracks(paths)
    covered = {cell for cart in carts for cell in paths.hopper_carts[cart]}
    return [
        rail
        for rail, track in sorted(paths.tracks.items())
        if track in tracks and (track in running or rail in covered)
    ]


def stranded_tracks(paths: ItemPaths) -> set[Cell]:
    """Those whose hopper minecarts all stand still where no hopper unloads them."""
    unloaded = {
        paths.tracks[cart]
        for cart, covered in paths.hopper_carts.items()
        if any(paths.lines.is_hopper(beside(cell, DOWN)) for cell in covered)
    }
    return {paths.tracks[cart] for cart in paths.hopper_carts} - unloaded - _running_tracks(paths)


def _running_tracks(paths: ItemPaths) -> set[Cell]:
    """Those with a hopper minecart that moves, or that waits on a powered rail or a slope."""
    carts = (cart for cart, _ in paths.loaded.minecarts if cart.type == HOPPER_CART)
    speeds = ((cell_of(cart.pos), hypot(cart.motion[0], cart.motion[2])) for cart in carts)
    return {
        paths.tracks[cell]
        for cell, speed in speeds
        if paths.name(cell).endswith("rail") and (speed >= _SPEED_MIN or _sets_off(paths, cell))
    }


def _sets_off(paths: ItemPaths, rail: Cell) -> bool:
    is_slope = properties_of(paths.block(rail).state)["shape"].startswith("ascending")
    return is_slope or paths.name(rail) == "powered_rail"
