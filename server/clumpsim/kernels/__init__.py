"""Compiled functions over the engine's arrays."""

from collections.abc import Callable


def warm_up(announce: Callable[[str], None]) -> None:
    """Load or compile every kernel now, so that no tick has to wait for one."""
    from clumpsim.engine.rehearsal import rehearse
    from clumpsim.kernels.compiling import cache_folder

    folder = cache_folder()
    if folder is None:
        announce(
            "Compiling the engine. Set NUMBA_CACHE_DIR to a writable folder to do so only once."
        )
    elif not (folder / "complete").exists():
        announce("Compiling the engine, which takes about half a minute, on this first start only.")
    rehearse()
    if folder is not None:
        (folder / "complete").touch()
