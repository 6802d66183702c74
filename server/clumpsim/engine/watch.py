"""Spares a player, who asks for the items around it in every tick, a look at all awake items."""

from clumpsim.kernels.records import ITEM_SIZE, Corners, Record

MARGIN = 4.0  # further than a player gets in a tick


class Watch:
    """A square around the boxes last asked for. The motion pass marks the items outside it."""

    def __init__(self, law: Record) -> None:
        self._law = law
        self._asked: list[float] = []  # low x, low z, high x, high z
        self._x = self._z = self._reach = 0.0

    def covers(self, box: Corners) -> bool:
        (west, _, north), (east, _, south) = box
        hull = self._asked or [west, north, east, south]
        self._asked = [
            min(hull[0], west),
            min(hull[1], north),
            max(hull[2], east),
            max(hull[3], south),
        ]
        furthest = max(self._x - west, east - self._x, self._z - north, south - self._z)
        return furthest + ITEM_SIZE < self._reach

    def follow(self) -> None:
        """Move the square, just before a motion pass."""
        if self._asked:
            west, north, east, south = self._asked
            self._law["watched_x"] = self._x = (west + east) / 2
            self._law["watched_z"] = self._z = (north + south) / 2
            self._law["watched_reach"] = self._reach = max(east - west, south - north) / 2 + MARGIN
            self._asked = []
