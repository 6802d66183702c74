"""Movements along a slider."""

STEPS = 6


def thumb_of(slider):
    share = slider.evaluate("(input) => (input.value - input.min) / (input.max - input.min)")
    return point_on(slider, share)


def point_on(slider, share):
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    return box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2


def swipe(fingers, start, across=0, down=0, lift=True):
    """With no distance it is a tap."""
    x, y = start
    fingers.press(0, x, y)
    for step in range(1, STEPS + 1) if across or down else ():
        fingers.move(0, x + across * step / STEPS, y + down * step / STEPS)
    if lift:
        fingers.lift(0)
