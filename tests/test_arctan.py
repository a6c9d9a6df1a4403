"""One function, through every package."""

import math

import pytest

from derivations import derive, verify


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (r"\frac{d}{dx} \arctan(a x) = \frac{a}{1 + a^2 x^2}", "proved"),
        (r"\frac{d}{dx} \arctan(a x) = \frac{1}{1 + a^2 x^2}", "refuted"),
        (r"\arctan(1 + x^2) > 0", "proved"),
        (r"\arctan(x + y) = \arctan(x) + \arctan(y)", "refuted"),
    ],
)
def test_arctan_is_read_and_judged(claim, status):
    verdict = verify(claim)
    assert verdict.status == status
    assert verify(verdict.claim.latex()).status == status


def test_arctan_is_differentiated_and_run():
    solve = derive(r"\sum_{i=1}^n (y_i - b \arctan(x_i))^2", ["b"]).lambdify()
    assert solve(x=[1, -1], y=[math.pi, -math.pi])["b"] == pytest.approx(4)
