"""The results of the library, in the form that they are printed."""

import pytest

from derivations import DerivationsError, load
from derivations.printing import plain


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
        ("gradient-descent", "factor", "(I − ηH)v = (1 − ηλ)v"),
        ("gradient-descent", "fixed-point-solves", "XᵀXθₖ = Xᵀy"),
        ("through-origin", "slope", "β = (Σᵢ xᵢyᵢ)/(Σᵢ xᵢ²)"),
        ("weighted-least-squares", "solution", "θ = (XᵀWX)⁻¹XᵀWy"),
        ("weighted-least-squares", "whitening", "SE(θ) = ‖X̃θ − ỹ‖²"),
        ("generalized-least-squares", "solution", "θ = (XᵀΩ⁻¹X)⁻¹XᵀΩ⁻¹y"),
        ("generalized-least-squares", "whitening", "SE(θ) = ‖X̃θ − ỹ‖²"),
        ("ridge", "solution", "θ = (XᵀX + λI)⁻¹Xᵀy"),
        ("ridge", "dual", "θ̂ = Xᵀ(XXᵀ + λI)⁻¹y"),
        ("projection", "symmetric", "Hᵀ = H"),
        ("projection", "idempotent", "HH = H"),
        ("projection", "trace", "tr(H) = p"),
        ("projection", "orthogonal", "Xᵀe = 0"),
        ("sums-of-squares", "decomposition", "TSS = ESS + RSS"),
        ("sums-of-squares", "r-squared", "R² = r²"),
        ("recursive-least-squares", "inverse-update", "(XᵀX + xxᵀ)⁻¹ = P − kxᵀP"),
        ("recursive-least-squares", "update", "θ = θ̂ + k(t − xᵀθ̂)"),
        ("gaussian-likelihood", "variance", "σ² = RSS/n"),
        ("logistic-regression", "gradient", "∇_θ L(θ) = Xᵀ(μ − y)"),
        ("logistic-regression", "semidefinite", "XᵀWX is positive semidefinite"),
        ("logistic-regression", "newton-step", "δ = −(XᵀWX)⁻¹Xᵀ(μ − y)"),
        ("estimator-moments", "unbiased", "E[β̂] = β"),
        ("estimator-moments", "covariance", "Cov(β̂) = σ²(XᵀX)⁻¹"),
        ("estimator-moments", "slope-variance", "Var(β̂₁) = σ²/(Σᵢ(xᵢ − x̄)²)"),
        ("estimator-moments", "expected-rss", "E[RSS] = (n − p)σ²"),
        ("gauss-markov", "best", "Var(aᵀβ̃) − Var(aᵀβ̂) ≥ 0"),
        ("bias-variance", "ridge-bias", "E[β̂] − β = −λA⁻¹β"),
        ("bayesian-regression", "ridge", "μ = (XᵀX + λI)⁻¹Xᵀy"),
        ("backpropagation", "hidden-weights", "∇_W L = δxᵀ"),
    ],
)
def test_a_result_is_proved_in_its_printed_form(name, label, text):
    step = load(name)[label]
    assert (plain(step.conclusion), step.status) == (text, "proved")


def test_solutions_carry_their_conditions():
    assert list(map(plain, load("simple-regression").conditions)) == ["var(x) ≠ 0"]
    assert list(map(plain, load("normal-equations").conditions)) == ["XᵀX is invertible"]
    assert "RSS > 0" in map(plain, load("gaussian-likelihood").conditions)


def test_convergence_is_cited_and_not_proved():
    assert load("gradient-descent")["convergence"].status == "cited"


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(DerivationsError, match="simple-regression, normal-equations"):
        load("least-squares")
