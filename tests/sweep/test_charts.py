import base64
from xml.etree import ElementTree

import pytest

from clumpsim.sweep.charts import Axis, Bar, Curve, bar_chart, line_chart


def shapes(chart, tag):
    image = ElementTree.fromstring(base64.b64decode(chart.address.partition(",")[2]))
    return image.findall(f".//{{*}}{tag}")


def place_of_mark(chart, text, coordinate):
    return next(float(one.get(coordinate)) for one in shapes(chart, "text") if one.text == text)


@pytest.mark.parametrize(
    ("end", "marks"),
    [
        (0.3, "0 0.1 0.2 0.3"),
        (1, "0 0.2 0.4 0.6 0.8 1"),
        (375, "0 100 200 300"),
        (11_000_000, "0 5,000,000 10,000,000"),
    ],
)
def test_an_axis_has_round_marks(end, marks):
    assert [text for _, text in Axis(end).marks] == marks.split()


def test_a_bar_reaches_its_mean_and_a_dot_stands_at_each_value():
    chart = bar_chart("Title", [Bar(["<a> & b"], "red", [100, 300]), Bar(["c", "d"], "blue", [])])
    places = [place_of_mark(chart, text, "x") for text in ("100", "200", "300")]
    assert [float(bar.get("width")) for bar in shapes(chart, "rect")] == [places[1]]
    assert [float(dot.get("cx")) for dot in shapes(chart, "circle")] == places[::2]
    assert {"<a> & b", "c", "d", "no rate that lasts"} < {one.text for one in shapes(chart, "text")}


def test_a_line_passes_through_its_means_in_a_band_from_low_to_high():
    chart = line_chart("Title", [1, 5], [Curve("red", "bold", [20, 40], [10, 30], [30, 50])], 55)

    def points(*pairs):
        return [
            f"{place_of_mark(chart, str(x), 'x')},{place_of_mark(chart, str(y), 'y')}"
            for x, y in pairs
        ]

    (line,), (band,) = shapes(chart, "polyline"), shapes(chart, "polygon")
    assert line.get("points").split() == points((1, 20), (5, 40))
    assert band.get("points").split() == points((1, 30), (5, 50), (5, 30), (1, 10))


def test_runs_in_which_nothing_happens_can_be_drawn():
    assert shapes(bar_chart("Title", [Bar(["a"], "red", [0])]), "rect")[0].get("width") == "0.0"
    assert shapes(line_chart("Title", [0], [Curve("red", "plain", [0], [0], [0])], 1), "polyline")
