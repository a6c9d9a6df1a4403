"""`derive` puts a root back, and takes no logarithm that changes the problem."""

import math

import pytest

from derivations import DerivationsError, derive


@pytest.mark.parametrize(
    ("loss", "good", "root", "bad"),
    [
        (
            r"\sum_{i=1}^n (y_i - \sqrt{v} x_i)^2",
            {"x": [1, 2], "y": [0.3, 0.6]},
            0.09,
            {"x": [1, 2], "y": [-2, -4]},
        ),
        (r"\frac{2}{3} v^{3/2} + a v", {"a": -2}, 4, {"a": 2}),
    ],
)
def test_a_root_is_put_back(loss, good, root, bad):
    page = derive(loss, ["v"])
    assert "stationary point only if" in page.description
    solve = page.lambdify()
    assert solve(**good)["v"] == pytest.approx(root)
    with pytest.raises((ValueError, DerivationsError)):
        solve(**bad)


def test_no_logarithm_is_taken_of_what_may_be_negative():
    page = derive(r"x \cdot 2^x", ["x"])
    assert page.objective.nature != "maximum"
    assert page.lambdify()()["x"] == pytest.approx(-1 / math.log(2))


def test_a_loss_is_not_unbounded_because_its_logarithm_is():
    assert "unbounded" not in derive(r"2^{-x^2}", ["x"]).description
