"""Turns a page into a phone or a small window for a while, which is quicker than a new page."""

from contextlib import contextmanager

TAPPING_FINGER = 9


class Fingers:
    def __init__(self, session):
        self._session, self._down = session, {}

    def press(self, finger, x, y):
        kind = "touchMove" if finger in self._down else "touchStart"
        self._down[finger] = {"id": finger, "x": x, "y": y}
        self._send(kind, list(self._down.values()))

    move = press

    def lift(self, finger):
        self._send("touchEnd", [self._down.pop(finger)])

    def tap(self, locator):
        self.press(TAPPING_FINGER, *middle_of(locator))
        self.lift(TAPPING_FINGER)

    def _send(self, kind, points):
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def middle_of(locator):
    locator.wait_for()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def resize(tab, width, height):
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.read("new Promise(requestAnimationFrame)")


@contextmanager
def touch_screen(tab, width, height):
    size, session = tab.page.viewport_size, tab.page.context.new_cdp_session(tab.page)
    session.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 5})
    resize(tab, width, height)
    try:
        yield Fingers(session)
    finally:
        session.send("Emulation.setTouchEmulationEnabled", {"enabled": False})
        session.detach()
        resize(tab, **size)
