"""Drives an ordinary Firefox by WebDriver BiDi. Playwright needs a build of its own."""

import base64
import json
import os
import re
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from .deployments import PATIENCE_SECONDS, program, running, wait_for

_PREFERENCES = {
    "webgl.force-enabled": True,
    "ui.prefersReducedMotion": 1,
    "network.dns.disabled": True,  # so that it cannot call its own services
}


class Firefox:
    def __init__(self, socket):
        self._socket = socket
        self._call("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 900, "height": 600}
        self._call("browsingContext.setViewport", context=self._tab, viewport=size)

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def read(self, expression):
        script = {"expression": f"JSON.stringify({expression})", "awaitPromise": False}
        answer = self._call("script.evaluate", target={"context": self._tab}, **script)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def until(self, condition):
        wait_for(lambda: self.read(f"Boolean({condition})"), condition)

    def click(self, selector):
        self.until(found := f"document.querySelector({json.dumps(selector)})")
        box = self.read(f"{found}.getBoundingClientRect()")
        x, y = box["x"] + box["width"] // 2, box["y"] + box["height"] // 2
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": int(x), "y": int(y)}, *presses]
        mouse = {"type": "pointer", "id": "mouse", "actions": moves}
        self._call("input.performActions", context=self._tab, actions=[mouse])

    def screenshot(self):
        picture = self._call("browsingContext.captureScreenshot", context=self._tab)
        return base64.b64decode(picture["data"])

    def _call(self, method, **parameters):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def firefox(folder):
    """On a screen of its own, since without one it has no WebGL."""
    profile, log = folder / "profile", folder / "firefox.log"
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(
            f'user_pref("{key}", {json.dumps(value)});\n' for key, value in _PREFERENCES.items()
        )
    )
    line = [program("firefox-esr", "firefox"), "--profile", profile, "--remote-debugging-port=0"]
    screen = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with running(screen, stdout=subprocess.PIPE, text=True) as xvfb, log.open("w") as output:
        display = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        with running(line, env=os.environ | display, stderr=output):
            address = wait_for(lambda: re.search(r"(ws://\S+)\n", log.read_text()), "Firefox")[1]
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
