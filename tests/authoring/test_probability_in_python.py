"""Moments, laws, integrals and unknown functions, as terms and from SymPy."""

import pytest
import sympy as sp
from sympy import stats
from sympy.stats.rv import RandomSymbol

from derivations import (
    Derivation,
    DerivationsError,
    Distributed,
    Eq,
    Independent,
    Integral,
    Sum,
    check,
    covariance,
    derivative,
    exp,
    expectation,
    function,
    index,
    scalars,
    sizes,
    variance,
    vector,
    verify,
)
from derivations.documents.exporting import render

(n,) = sizes("n")
i = index("i", n)
a, b = scalars("a b")
X, Y = scalars("X Y", random=True)
z = vector("z", n, random=True)
f, g = function("f"), function("g", entrywise=True)
PRODUCT = Eq(expectation(X * Y), expectation(X) * expectation(Y))
MEAN = Eq(variance(Sum(i, z[i]) / n), variance(z[1]) / n)

s, t = sp.symbols("s t", positive=True)
x, k = sp.symbols("x k")
N, G, U = stats.Normal("N", t, s), stats.Gamma("G", t, s), stats.Uniform("U", 0, 1)
A, B = RandomSymbol(sp.Symbol("A")), RandomSymbol(sp.Symbol("B"))
F, H = sp.Function("F"), sp.Function("H")


@pytest.mark.parametrize(
    ("claim", "context", "status"),
    [
        (PRODUCT, [Independent(X, Y)], "proved"),
        (PRODUCT, [], "refuted"),
        (Eq(covariance(a * X, X + b), a * variance(X)), [], "proved"),
        (Eq(expectation(expectation(X, given=Y)), expectation(X)), [], "proved"),
        (MEAN, [Independent(z, identical=True)], "proved"),
        (MEAN, [Independent(z)], "refuted"),
        (Eq(expectation(X**2), a**2 + b), [Distributed(X, "normal", a, b)], "proved"),
        (Eq(Integral(a, exp(-a), 0), 1), [], "proved"),
        (Eq(Integral(a, a, b, 0), b**2 / 2), [], "refuted"),
        (Eq(derivative(f(g(a)), a), f.prime(g(a)) * g.prime(a)), [], "proved"),
        (Eq(derivative(f(g(a)), a), f.prime(a) * g.prime(a)), [], "refuted"),
        (r"E[X Y] = E[X] E[Y]", [Independent(X, Y)], "proved"),
        (Eq(stats.Variance(N), s**2), [], "proved"),
        (Eq(stats.Variance(N), s), [], "refuted"),
        (Eq(stats.Expectation(G), t * s), [], "proved"),
        (sp.Eq(stats.Expectation(N * U), t / 2), [], "proved"),
        (sp.Eq(stats.Covariance(N + U, G), 0), [], "proved"),
        (sp.Eq(stats.Covariance(A, B), 0), [], "refuted"),
        (sp.Eq(sp.Integral(sp.exp(-s * x), (x, 0, sp.oo)), 1 / s), [], "proved"),
        (sp.Eq(sp.Integral(s, (s, -1, 0)), sp.S.Half, evaluate=False), [], "refuted"),
        (sp.Eq(sp.Integral(x * k, (x, 0, k), (k, 0, t)), t**4 / 8), [], "proved"),
        (sp.Eq(sp.Sum(t**k / sp.gamma(k + 1), (k, 0, sp.oo)), sp.exp(t)), [], "proved"),
        (sp.Eq(sp.Derivative(F(H(x)), x), F(H(x)).diff(x), evaluate=False), [], "proved"),
        (sp.Eq(F(x + 1), F(x) + F(1)), [], "refuted"),
    ],
)
def test_a_claim_gets_its_verdict(claim, context, status):
    assert verify(claim, context).status == status


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Independent(X, a), "random"),
        (lambda: Independent(X), "two or more"),
        (lambda: Independent(X, Y, identical=True), "one random vector"),
        (lambda: Independent(z[i], X), "whole vectors"),
        (lambda: Distributed(a, "normal", 0, 1), "random"),
        (lambda: Distributed(X, "cauchy", 0, 1), "one of normal"),
        (lambda: expectation(X, given=a), "not random"),
        (lambda: Integral(X, X, 0, 1), "not random"),
        (lambda: g(a, b), "one argument"),
        (lambda: f.prime(z), "gradient"),
        (lambda: verify(Eq(expectation(X), scalars("X")[0])), "both as random and as constant"),
        (lambda: Eq(sp.Integral(x, x), 0), "both limits"),
        (lambda: Eq(stats.Cauchy("C", 0, 1), 0), "CauchyDistribution"),
        (lambda: Eq(stats.Bernoulli("C", sp.S.Half, 1, -1), 0), "success as 1"),
        (lambda: Eq(stats.Normal("C", U, 1), 0), "not supported"),
        (lambda: Eq(stats.Expectation(U, sp.S.Half < U), 0), "condition"),
        (lambda: Eq(stats.Probability(sp.S.Half < U), 0), "Probability"),
        (lambda: Eq(U + stats.Uniform("U", 0, 2), 0), "two different"),
        (lambda: verify(Eq(U, stats.Uniform("U", 0, 2))), "two different"),
        (lambda: Eq(sp.Function("P", positive=True)(x), 0), "any real function"),
    ],
)
def test_what_has_no_clear_meaning_is_refused(make, cause):
    with pytest.raises(DerivationsError, match=cause):
        make()


def test_a_proof_says_what_the_reader_guessed():
    assert "`a` does not depend on" in str(verify(r"\frac{d}{dx} (a x) = a"))
    assert verify(r"\sqrt{\sigma^2} = \sigma").hypotheses


def test_laws_independence_integrals_and_functions_are_read_back(tmp_path):
    d = Derivation("sample")
    d.assume(Independent(z, identical=True), "A sample.")
    d.claim(MEAN, "Variances add.")
    d.let("random X, Y")
    d.assume("X, Y are independent", "Two more.")
    d.assume(r"X \sim \mathrm{Poisson}(2)", "A count.")
    d.claim(Eq(expectation(X * Y), 2 * expectation(Y)), "The mean factors.")
    d.claim(Eq(Integral(a, b * f(a), 0, 1), b * Integral(a, f(a), 0, 1)), "It is linear.")
    (page := tmp_path / "page.md").write_text(render(d, "md"), "utf-8")
    report = check(page, strict=True)
    assert (d.proved, report.exit_status, report.summary["proved"]) == (True, 0, 3)
