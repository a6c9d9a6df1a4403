"""The rules of analysis prove what they should, and no misuse of one gives a false theorem."""

from fractions import Fraction

import pytest
from support.vocabulary import equal, f, g

from derivations import terms as t
from derivations.kernel import Proof, Refused, Theorem, cases
from derivations.prover.search import prove
from derivations.prover.search.analysis import lemmas
from derivations.prover.search.attempt import Effort, ProofAttempt
from derivations.prover.search.cutting import started
from derivations.prover.search.strategy import prove_at_a_glance
from derivations.terms import Derivative as D
from derivations.terms import Sum, Symbol, distributed, summation
from derivations.terms import expectation as E
from derivations.terms import variance as Var
from derivations.terms.definitions import exp, gamma, log, sqrt
from derivations.terms.distributions import PI

n = t.Size.named("n")
N = t.Dimension("n")
a, b, c, k, m, p, r, s, x, y = map(Symbol, "abckmprsxy")
X, Y = Symbol("X", random=True), Symbol("Y", random=True)
v, mean = Symbol("v", (n, t.ONE), random=True), Symbol("m", (n, t.ONE))
w = Symbol("w", (n, t.ONE))
A, S = Symbol("A", (n, n)), Symbol("S", (n, n))
q = t.Size.named("q")
B, C = Symbol("B", (t.Size.named("d"), q)), Symbol("C", (q, n))
i, i0 = t.Index("i", n), t.Index("i", n, t.NONE)
HALF = t.as_term(Fraction(1, 2))
SHARE = [p > 0, p < 1]


def total(body, lower=None, upper=None):
    return t.integral(x, body, t.interval(lower, upper))


def normal(*parts):
    return t.named_density("normal", *parts)


def by_analysis(claim, hypotheses):
    found = lemmas(claim, hypotheses, prove_at_a_glance)
    proof = started(
        claim, [*hypotheses, *(lemma.statement for lemma in found)], {}, Effort.THOROUGH
    )
    try:
        return Theorem([proof], found) if ProofAttempt(proof).run(Effort.BRIEF) else None
    except (Refused, t.TooLarge):
        return None


NORMAL = [s > 0, distributed(X, "normal", m, s**2)]
# fmt: off
TRUE = {
    "Gaussian": (equal(total(exp(-a * x**2 + b * x)), sqrt(PI / a) * exp(b**2 / (4 * a))), [a > 0]),
    "normal variance": (equal(total((x - m) ** 2 * normal(x, m, s**2)), s**2), [s > 0]),
    "convolution": (
        equal(total(normal(y, x, s**2) * normal(x, m, r**2)), normal(y, m, s**2 + r**2)),
        [s > 0, r > 0]),
    "normal vector": (
        equal(t.integral(w, exp(-w.T * S * w)), PI ** (N / 2) / sqrt(t.Determinant(S))),
        [t.Property(S, "positive definite")]),
    "Gamma": (equal(total(x ** (a - 1) * exp(-b * x), 0), gamma(a) / b**a), [a > 0, b > 0]),
    "Gamma with a logarithm": (
        equal(total(x * log(x) * t.named_density("gamma", x, a, b), 0),
           a / b * (t.Apply("digamma", a + 1) - log(b))), [a > 0, b > 0]),
    "half Gaussian": (equal(total(exp(-(x**2)), 0), sqrt(PI) / 2), []),
    "Beta": (equal(total(x * t.named_density("beta", x, a, b), 0, 1), a / (a + b)), [a > 0, b > 0]),
    "Pareto": (equal(total(x * a * m**a / x ** (a + 1), m), a * m / (a - 1)), [a > 1, m > 0]),
    "exponential": (equal(total(r * exp(-r * x), 0, c), 1 - exp(-r * c)), [r > 0]),
    "reciprocal": (equal(total(1 / x, a, b), log(b) - log(a)), [a > 0, b > a]),
    "tail": (equal(total(x * exp(-(x**2) / 2), c), exp(-(c**2) / 2)), []),
    "normal distribution": (equal(total(normal(x, 0, 1), None, c), t.normal_cdf(c)), []),
    "Cauchy": (equal(total(1 / (PI * (1 + x**2))), 1), []),
    "sine": (equal(total(t.Apply("sin", x), 0, PI), 2), []),
    "parts": (
        equal(total(f(x) * t.slope(g, x), a, b),
           t.bracket(x, f(x) * g(x), a, b) - total(t.slope(f, x) * g(x), a, b)), []),
    "fundamental": (equal(total(t.slope(f, x), a, b), f(b) - f(a)), []),
    "Leibniz": (equal(D(total(f(x), 0, sqrt(y)), y), f(sqrt(y)) / (2 * sqrt(y))), [y > 0]),
    "split": (equal(total(f(x)), total(f(x), None, c) + total(f(x), c)), []),
    "reversed": (equal(total(f(x), a, b), -total(f(x), b, a)), []),
    "scale": (equal(total(f((x - m) / s)), s * total(f(x))), [s > 0]),
    "logarithmic substitution": (equal(total(f(log(x)) / x, 0), total(f(x))), []),
    "geometric": (equal(summation(k, p**k * c, 0, None), c / (1 - p)), SHARE),
    "trials": (equal(summation(k, k * (1 - p) ** (k - 1) * p, 1, None), 1 / p), SHARE),
    "Poisson": (equal(summation(k, k * t.named_density("poisson", k, r), 0, None), r), [r > 0]),
    "exponential from 1": (equal(summation(k, r**k / t.factorial(k), 1, None), exp(r) - 1), [r > 0]),
    "binomial": (
        equal(Sum(i0, t.binomial(N, i0) * exp(s * i0) * p**i0 * (1 - p) ** (N - i0)),
           (1 - p + p * exp(s)) ** N), SHARE),
    "finite geometric": (equal(Sum(i0, r**i0), (1 - r ** (N + 1)) / (1 - r)), []),
    "telescope": (equal(Sum(i, f(i) - f(i + 1)), f(1) - f(N + 1)), []),
    "infinite telescope": (equal(summation(k, 1 / (k * (k + 1)), 1, None), 1), []),
    "whole numbers": (equal(summation(k, k, a, b), (a + b) * (b - a + 1) / 2), []),
    "compound": (equal(t.limit(x, (1 - r / x) ** x, "+inf"), exp(-r)), []),
    "ratio": (equal(t.limit(x, (2 * x + 1) / (x - a), "+inf"), 2), []),
    "sigmoid": (equal(t.limit(x, t.sigmoid(x), "+inf"), 1), []),
    "mixed product": (equal(t.kronecker(C, B) * t.kronecker(S, C), t.kronecker(C * S, B * C)), []),
    "vec": (equal(t.vec(B.T * B * C * A), t.kronecker(A.T, B.T * B) * t.vec(C)), []),
    "trace of a Kronecker product": (
        equal(t.Trace(t.kronecker(A, B * B.T)), t.Trace(A) * t.Norm(B) ** 2), []),
    "instance": (equal(f(a + 1), g(a + 1) ** 2), [t.for_each(equal(f(x), g(x) ** 2), x)]),
    "generating function": (equal(E(exp(c * X)), exp(m * c + s**2 * c**2 / 2)), NORMAL),
    "fourth moment": (equal(E(X**4), m**4 + 6 * m**2 * s**2 + 3 * s**4), NORMAL),
    "entropy": (equal(-E(log(normal(X, m, s**2))), log(2 * PI * s**2) / 2 + HALF), NORMAL),
    "Poisson moment": (equal(E(X * (X - 1)), r**2), [distributed(X, "poisson", r)]),
    "binomial variance": (equal(Var(X), N * p * (1 - p)), [distributed(X, "binomial", N, p)]),
    "information": (
        equal(E((X / p - (1 - X) / (1 - p)) ** 2), 1 / (p * (1 - p))),
        [distributed(X, "bernoulli", p)]),
    "uniform variance": (equal(Var(X), (b - a) ** 2 / 12), [distributed(X, "uniform", a, b)]),
    "Beta variance": (
        equal(Var(X), a * b / ((a + b) ** 2 * (a + b + 1))), [distributed(X, "beta", a, b)]),
    "reciprocal mean": (equal(E(1 / X), b / (a - 1)), [a > 1, distributed(X, "gamma", a, b)]),
    "mean logarithm": (
        equal(E(log(X)), t.Apply("digamma", a) - log(b)), [distributed(X, "gamma", a, b)]),
    "chi-squared": (equal(Var(X), 2 * k), [distributed(X, "chi-squared", k)]),
    "mean as an integral": (equal(E(f(X)), total(f(x) * normal(x, m, s**2))), NORMAL),
    "normal rows": (equal(E(Sum(i, v[i] ** 2)), N * s**2), [distributed(v[i], "normal", 0, s**2)]),
    "quadratic form": (
        equal(Var(v.T * A * v), 2 * t.Trace(A * S * A * S) + 4 * mean.T * A * S * A * mean),
        [t.Property(A, "symmetric"), distributed(v, "normal", mean, S)]),
}
FALSE = {
    "Gaussian that diverges": (equal(total(exp(-a * x**2)), sqrt(PI / abs(a))), []),
    "order of a Kronecker product": (equal(t.kronecker(A, S), t.kronecker(S, A)), []),
    "pole": (equal(total(1 / x**2, -1, 1), -2), []),
    "pole of a logarithm": (equal(total(1 / x, -1, 2), log(t.as_term(2))), []),
    "tail that diverges": (equal(total(x**a, 1), -1 / (a + 1)), [a > 0]),
    "series that diverges": (equal(summation(k, 2**k, 0, None), -1), []),
    "divergent parts": (equal(summation(k, k / (k + 1) - (k - 1) / k, 1, None), 0), []),
    "Frullani": (equal(total((exp(-x) - exp(-2 * x)) / x, 0), 0), []),
    "no Jacobian": (equal(total(f((x - m) / s)), total(f(x))), [s > 0]),
    "signed Jacobian": (equal(total(f(x / s)), s * total(f(x))), []),
    "not monotone": (equal(total(f(x**2) * 2 * abs(x), -1, 1), total(f(x), 0, 1)), []),
    "Leibniz": (equal(D(total(f(x), 0, sqrt(y)), y), f(sqrt(y))), [y > 0]),
    "first term": (equal(summation(k, r**k / t.factorial(k), 1, None), exp(r)), [r > 0]),
    "finite geometric": (equal(Sum(i0, r**i0), (1 - r**N) / (1 - r)), []),
    "limit of growth": (equal(t.limit(x, exp(-r * x), "+inf"), 0), []),
    "limit at the other end": (equal(t.limit(x, t.sigmoid(x), "-inf"), 1), []),
    "limit at a jump": (equal(t.limit(x, t.Apply("step", x), t.as_term(0)), 0), []),
    "outside the domain": (f(a) > 0, [t.for_each(f(x) > 0, x, t.interval(0, None))]),
    "moment that does not exist": (equal(E(1 / X), b / (a - 1)), [distributed(X, "gamma", a, b)]),
    "generating function too far": (equal(E(exp(2 * X)), -1), [distributed(X, "exponential", 1)]),
    "same law": (equal(E(X * Y), 1), [distributed(Z, "normal", 0, 1) for Z in (X, Y)]),
    "fourth moment": (equal(E(X**4), m**4 + 6 * m**2 * s**2 + s**4), NORMAL),
}
# fmt: on


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_is_proved(name):
    claim, hypotheses = TRUE[name]
    theorem = by_analysis(claim, hypotheses)
    assert set(theorem.hypotheses) <= {*hypotheses, *t.conditions(claim, *hypotheses)}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_not_proved(name):
    assert not by_analysis(*FALSE[name])


STANDARD = distributed(X, "normal", 0, 1)
ONE = t.as_term(1)


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        ("antiderivative", (total(0, -1, 1), t.Apply("step", x))),
        ("antiderivative", (summation(x, 1, a, b), x)),
        ("antiderivative", (total(0, -1, 1), t.operator("o(#2)", y, x * y))),
        ("telescope", (total(1, a, b), x)),
        ("telescope", (t.Product(i, ONE), i)),
        ("counted", (t.Product(i, f(i)),)),
        ("split_range", (t.integral(x, f(x), t.region("R")), a)),
        ("split_range", (total(f(x), a, b), None)),
        ("substitution", (summation(x, f(x), 0, None), 2 * x, x / 2, t.interval(0, None))),
        ("leibniz", (total(f(x), 0, x), x)),
        ("leibniz", (total(t.Apply("step", x), 0, y), y)),
        ("tabled_total", ("binomial", (a, b, N), [(2, None)])),
        ("tabled_total", ("gaussian", (mean, a), ())),
        ("tabled_total", ("gaussian", (mean.T, a), ())),
        ("moment", (STANDARD, (Y,), ())),
        ("moment", (STANDARD, (a,), [(1, None)])),
        ("moment", (distributed(X, "normal", Y, 1), (a,), ())),
        ("moment", (t.Predicate("normal", (x, a, b)), (a,), ())),
        ("by_density", (STANDARD, x, x * Y)),
        ("by_density", (distributed(X, "normal", x, 1), x, x)),
        ("support", (STANDARD, 0)),
        ("instance", (x > 0, {x: a})),
        ("instance", (t.for_each(f(x) > 0, x, t.region("R")), {t.Variable("x", t.region("R")): a})),
        ("instance", (t.for_each(t.relate(X, "!=", x), x), {t.Variable("x", t.REALS): X})),
        ("limit", (x, x * y, "+inf", {y: ("power", (-ONE, ONE))})),
        ("limit", (x, y, "+inf", {y: ("compound", (x,))})),
    ],
)
def test_a_misuse_is_refused(rule, arguments):
    with pytest.raises(t.DerivationsError):
        Theorem.by_analysis(rule, arguments)


def test_what_a_rule_needs_is_never_lost():
    pole = Theorem.by_analysis("antiderivative", (total(1 / x**2, -1, 1), -1 / x))
    assert t.for_each(t.relate(x, "!=", 0), x, t.interval(-1, 1)) in pole.hypotheses
    unrelated = prove(a * a >= 0)
    series = Theorem.by_analysis("tabled_total", ("geometric", (r,)), [unrelated])
    assert {r > -1, r < 1} <= set(series.hypotheses)
    part = total(exp(-x) / x, 0, 1)
    split = Theorem.by_analysis("split_range", (total(exp(-x) / x, 0), ONE))
    assert t.Predicate("converges", (part,)) in split.conditions


def test_a_product_of_sizes_follows_the_case():
    claim = equal(t.Trace(t.Identity(n.times(q))), N * t.Dimension("q"))
    assert Theorem([Proof(claim, (), case, 1000) for case in cases("n", 2)])
    assert n.plus(t.ONE).times(q.plus(n)).value({"n": 2, "q": 5}) == 21


def test_a_split_by_sign_needs_one_number_and_both_cases():
    claim = equal(a * t.indicator(a > 0), t.relu(a))
    above, other = prove(claim, [a > 0]), prove(claim, [a <= 0])
    assert Theorem.by_sign(a, above, other).hypotheses == ()
    assert Theorem.by_sign(a, above, above).hypotheses == above.hypotheses
    for term in (X, mean[i], mean):
        with pytest.raises(Refused):
            Theorem.by_sign(term, above, other)
    with pytest.raises(Refused):
        Theorem.by_sign(a, above, prove(a * a >= 0))
