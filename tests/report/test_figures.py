"""The figures show the closed form and the steps that descent took."""

import sys

import numpy as np
import pytest

from derivations import DerivationsError, figures
from derivations.report.plotting import picture
from derivations.report.samples import lines
from numeric import gradient_descent

LINE = lines()[0]


def curves(figure):
    return [line.get_xydata() for line in figure.axes[0].lines]


@pytest.fixture(scope="module")
def drawn():
    return figures(LINE.x, LINE.y, learning_rate=LINE.rate, start=LINE.start)


def test_the_lines_are_the_closed_form_and_the_steps_of_descent(drawn):
    path = gradient_descent(LINE.x, LINE.y, learning_rate=LINE.rate, start=LINE.start).path
    best = np.polyfit(LINE.x, LINE.y, 1)[::-1]
    for name, wanted in (("fit", [best, path[1000]]), ("first-steps", [*path[:11], best])):
        shown = [np.polyfit(*ends.T, 1)[::-1] for ends in curves(drawn[name])]
        np.testing.assert_allclose(shown, wanted)
    np.testing.assert_allclose(curves(drawn["contours"])[0], path[:1001])


def test_the_distance_stays_under_the_proved_rate_and_ends_parallel_to_it(drawn):
    distance, bound = (curve[:, 1] for curve in curves(drawn["distance"]))
    assert (distance <= bound).all()
    assert distance[-1] / distance[-2] == pytest.approx(bound[-1] / bound[-2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[0, 0, 0], [1, 3, 5]])
@pytest.mark.parametrize("steps", [0, 1])
def test_a_descent_that_goes_nowhere_is_still_drawn(y, steps):
    drawn = figures([0, 1, 2], y, max_iter=steps)
    assert all(np.isfinite(curve).all() for each in drawn.values() for curve in curves(each))


@pytest.mark.parametrize("form", ["pdf", "svg"])
def test_the_same_figure_gives_the_same_file(form):
    first, second = (picture(figures(LINE.x, LINE.y, max_iter=3)["fit"], form) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("x", "options", "cause"),
    [
        ([1, 1, 1], {}, "constant"),
        ([1, 2, 3], {"learning_rate": 9}, "bound"),
        ([1, 2, 3], {"max_iter": -1}, "max_iter"),
    ],
)
def test_bad_input_names_its_cause(x, options, cause):
    with pytest.raises(ValueError, match=cause):
        figures(x, [1, 2, 4], **options)


def test_without_matplotlib_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(DerivationsError, match="pip install matplotlib"):
        figures(LINE.x, LINE.y)
