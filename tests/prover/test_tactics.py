"""What the search finds among unknown functions, means, cases and many hypotheses."""

from itertools import pairwise

import pytest
from support.random_terms import N, P
from support.vocabulary import (
    A,
    B,
    X,
    a,
    b,
    c,
    det,
    equal,
    exp,
    f,
    i,
    k,
    log,
    n,
    p,
    sqrt,
    symmetric,
    total,
    u,
    v,
    x,
    y,
)

from derivations import terms as t
from derivations.prover import judge
from derivations.prover.search import prove, relevant
from derivations.terms import covariance, expectation, variance

U, V, W = (t.Symbol(name, random=True) for name in "UVW")
z, sample = t.Symbol("z"), t.Symbol("e", (N, t.ONE), random=True)
S, L = t.Symbol("S", (P, P)), t.Symbol("L", (P, P))
member = t.opaque("S_{#1}", k, size=(N, N))
residual, mean = y - X * u, total(sample[i]) / n


def least(body):
    return t.operator(r"\min_{#1} #2", z, body)


square = t.for_each(equal(f(z), z**2), z)
weights = [x[i] > 0, y[i] > 0, equal(total(x[i]), 1)]
moments = [equal(expectation(sample[i]), a), equal(variance(sample[i]), b)]

# Each claim needs its last hypothesis, if it has any.
TRUE = {
    "inside a function": (equal(f(X.T * X * u), f(X.T * y)), [equal(X.T * residual, 0)]),
    "under a binder": (
        equal(least(total((x[i] - z) ** 2)), least(x.T * x + n * z**2)),
        [equal(total(x[i]), 0)],
    ),
    "linked by a function": (equal(f(a), c), [equal(f(b), c), equal(a, b)]),
    "for each": (equal(total(f(x[i])), x.T * x), [square]),
    "determinant of an inverse": (equal(log(det(B)), -log(det(A))), [equal(B, A**-1)]),
    "determinants of a family": (
        equal(t.Sum(k, log(det(member * A))), p * log(det(A)) + t.Sum(k, log(det(member)))),
        [],
    ),
    "completed square": (
        equal(
            exp(-(residual.T * residual + u.T * S * u)),
            exp(-((u - v).T * L * (u - v) + y.T * y - v.T * L * v)),
        ),
        [equal(L, X.T * X + S), equal(v, L**-1 * X.T * y), symmetric(S)],
    ),
    "Cauchy and Schwarz": (covariance(U, V) ** 2 <= variance(U) * variance(V), []),
    "Jensen, exp": (expectation(exp(a * U)) >= exp(a * expectation(U)), []),
    "Jensen, log": (expectation(log(U)) <= log(expectation(U)), []),
    "Jensen, root": (expectation(sqrt(U)) <= sqrt(expectation(U)), []),
    "Jensen, abs": (abs(expectation(U)) <= expectation(abs(U)), []),
    "Jensen, weighted": (total(x[i] * log(y[i])) <= log(total(x[i] * y[i])), weights),
    "tower": (equal(covariance(U, f(V)), 0), [equal(expectation(U, V), a)]),
    "conditional variance": (
        equal(variance(U), b),
        [equal(variance(U, V), b), equal(expectation(U, V), 0)],
    ),
    "independent": (
        equal(variance(W), variance(U) + variance(V)),
        [equal(W, U + V), t.independent(U, V)],
    ),
    "independent, given": (equal(expectation(U, V), expectation(U)), [t.independent(U, V)]),
    "iid": (equal(variance(mean), b / n), [*moments, t.iid(sample)]),
    "named law": (equal(expectation(U**2), a + a**2), [t.distributed(U, "poisson", a)]),
    "law behind a model": (
        equal(variance(V), a**2),
        [equal(V, a * U + b), t.distributed(U, "normal", 0, 1)],
    ),
    "Markov": (a * t.probability(a <= U) <= expectation(U), [a > 0, U >= 0]),
    "integral": (equal(t.integral(z, exp(-a * z), t.interval(0, None)), 1 / a), [a > 0]),
    "cases": (equal(t.maximum(a, b), t.piecewise([(a, [a > b])], b)), []),
    "nested maxima": (equal(t.maximum(t.maximum(a, b), c), t.maximum(a, t.maximum(b, c))), []),
}
FALSE = {
    "Jensen, reversed": expectation(log(U)) >= log(expectation(U)),
    "cases, exchanged": equal(t.maximum(a, b), t.piecewise([(b, [a > b])], a)),
    "across a pole": equal(t.integral(z, 1 / z**2, t.interval(-1, 1)), -2),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_step_is_proved_from_what_it_needs(name):
    claim, hypotheses = TRUE[name]
    assert set(prove(claim, hypotheses).hypotheses) >= set(hypotheses[-1:])


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_is_not_proved(name):
    assert judge(FALSE[name]).status in ("refuted", "undecided")


def test_a_mean_is_not_differentiated_by_a_parameter_of_its_law():
    claim = equal(t.Derivative(expectation(a * U), a), expectation(U))
    assert judge(claim, [t.distributed(U, "poisson", a)]).status == "undecided"


def test_a_binomial_coefficient_beyond_its_edge_is_no_error():
    assert judge(equal(t.binomial(n, n + 2), 0)).status == "undecided"


def chain(length):
    names = [t.Symbol(f"a_{{{number}}}") for number in range(length + 1)]
    return names, [equal(new, old + 1) for old, new in pairwise(names)]


def test_the_nearest_hypotheses_are_chosen_in_the_order_given():
    names, links = chain(50)
    assert relevant(names[20] > 0, [c > 0, *links, n > 1], 4) == [*links[18:22], n > 1]


def test_a_step_among_many_hypotheses_is_proved_from_the_near_ones():
    names, links = chain(200)
    assert judge(equal(names[102], names[100] + 2), links).hypotheses == tuple(links[100:102])


def test_a_step_may_need_a_long_chain_of_hypotheses():
    names, links = chain(30)
    assert judge(equal(names[30], 30), [*links, equal(names[0], 0)])
