"""A common slip: the factor 2/n belongs to the gradient of MSE, and not to that of SE."""

from fractions import Fraction

import numpy as np
import pytest

from derivations import Derivation, Eq, StepError, derivative, matrix, sizes, vector, verify

n, p = sizes("n p")
X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
residual = X * theta - y
SE = residual.T * residual
SLIP = 2 / n * X.T * residual


def test_it_is_refuted_with_a_counterexample_that_holds_up():
    verdict = verify(Eq(derivative(SE, theta), SLIP))
    assert verdict.status == "refuted"
    assert verdict.message == "the right side is the left side divided by n"

    example, exact = verdict.counterexample, np.vectorize(Fraction)
    rows, outputs, point = (exact(example.values[name]) for name in ("X", "y", r"\theta"))
    assert len(rows) == 2

    def loss(at):
        return ((rows @ at - outputs) ** 2).sum()

    # Central differences of a quadratic are exact.
    gradient = [(loss(point + e) - loss(point - e)) / 2 for e in np.eye(len(point), dtype=int)]
    claimed = list(Fraction(2, len(rows)) * rows.T @ (rows @ point - outputs))
    assert list(exact(example.left)) == gradient != claimed == list(exact(example.right))


def test_a_derivation_that_states_it_stops_there():
    d = Derivation("slip")
    with pytest.raises(StepError, match=r"(?s)step 1 \(gradient\).*refuted.*n = 2"):
        d.claim(Eq(derivative(SE, theta), SLIP), label="gradient")
    for use in (d.latex, d.lambdify):
        with pytest.raises(StepError, match="step 'gradient' is refuted"):
            use()


def test_either_repair_is_proved():
    assert verify(Eq(derivative(SE / n, theta), SLIP)).status == "proved"
    assert verify(Eq(derivative(SE, theta), 2 * X.T * residual)).status == "proved"
