"""The results of the three derivations of least squares, in the form that they are printed."""

import pytest

from derivations import DerivationsError, Eq, derivative, load, matrix, sizes, vector, verify
from derivations.terms.printing import plain


@pytest.mark.parametrize(
    ("name", "label", "text"),
    [
        ("simple-regression", "derivative-by-slope", "∂SE(β₀, β₁)/∂β₁ = −2 Σᵢ xᵢ(yᵢ − β₀ − β₁xᵢ)"),
        ("simple-regression", "intercept", "β₀ = ȳ − β₁x̄"),
        ("simple-regression", "slope-in-raw-sums", "β₁ = (Σᵢ xᵢyᵢ − ȳ Σᵢ xᵢ)/(Σᵢ xᵢ² − x̄ Σᵢ xᵢ)"),
        ("simple-regression", "slope", "β₁ = cov(x, y)/var(x)"),
        ("normal-equations", "partial-derivative", "∂MSE(θ)/∂θⱼ = (2/m) Σᵢ Xᵢⱼ(θᵀx⁽ⁱ⁾ − yᵢ)"),
        ("normal-equations", "gradient", "∇_θ MSE(θ) = (2/m)Xᵀ(Xθ − y)"),
        ("normal-equations", "solution", "θ = (XᵀX)⁻¹Xᵀy"),
        ("gradient-descent", "error-recursion", "θₖ₊₁ − θ̂ = (I − ηH)(θₖ − θ̂)"),
    ],
)
def test_result(name, label, text):
    assert plain(load(name)[label].conclusion) == text


def test_solutions_carry_their_conditions():
    assert list(map(plain, load("simple-regression").conditions)) == ["var(x) ≠ 0"]
    assert list(map(plain, load("normal-equations").conditions)) == ["XᵀX is invertible"]


def test_convergence_is_cited_and_not_proved():
    assert load("gradient-descent")["convergence"].status == "cited"


def test_the_factor_of_the_mean_does_not_belong_to_the_squared_error():
    n, p = sizes("n p")
    X, y, theta = matrix("X", n, p), vector("y", n), vector("theta", p)
    residual = X * theta - y
    gradient = derivative(residual.T * residual, theta)

    wrong = verify(Eq(gradient, 2 / n * X.T * residual))

    assert wrong.status == "refuted"
    assert wrong.counterexample.values["n"] == "2"
    assert wrong.message == "the right side is the left side divided by n"
    assert verify(Eq(gradient, 2 * X.T * residual)).status == "proved"


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(DerivationsError, match="simple-regression, normal-equations"):
        load("least-squares")
