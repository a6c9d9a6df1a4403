"""A law or a jump that moves, a limit that does not exist, and an interval that may be empty."""

import pytest
from support.vocabulary import equal

from derivations import terms as t
from derivations import verify
from derivations.kernel import Proof, Refused
from derivations.prover.judging import spot_checked
from derivations.prover.search import prove
from derivations.terms import Derivative as D
from derivations.terms import Symbol, integral, interval
from derivations.terms import expectation as E

a, b, x = map(Symbol, "abx")
X = Symbol("X", random=True)
NORMAL = t.distributed(X, "normal", a, 1)
UNIT = interval(0, 1)


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (equal(D(E(X), a), 0), [NORMAL]),
        (equal(D(a * E(X), a), E(X)), [NORMAL]),
        (equal(D(E(X**2), a), 0), [equal(E(X), a)]),
        (equal(D(E(b * X), b), E(X)), [NORMAL, equal(a, 2 * b)]),
        (equal(b, 0), [NORMAL, equal(D(E(X), a), b)]),
        (equal(integral(a, a * E(X), UNIT), E(X) / 2), [NORMAL]),
        (equal(t.limit(a, E(X) - a, t.as_term(0)), E(X)), [NORMAL]),
        (
            equal(t.limit(Symbol("n"), E(X) / Symbol("n"), "+inf"), 0),
            [t.distributed(X, "binomial", t.Dimension("n"), a)],
        ),
    ],
)
def test_a_parameter_of_the_law_moves_the_mean_without_showing_in_it(claim, hypotheses):
    assert t.unseen_dependence(claim, hypotheses)


def test_a_first_order_condition_moves_no_law():
    slope = D(E((X - b) ** 2), b)
    assert not t.unseen_dependence(equal(slope, 2 * b - 2 * E(X)), [NORMAL, equal(slope, 0)])


@pytest.mark.parametrize(
    "term",
    [
        D(integral(x, t.indicator(x < a), UNIT), a),
        D(integral(x, t.indicator(x < 1), interval(0, a)), a),
        D(D(integral(x, abs(x - a), UNIT), a), a),
        D(integral(x, D(t.maximum(0, x - a), a), UNIT), a),
        D(D(E(abs(X - a)), a), a),
        D(integral(x, (x - a) / abs(x - a), UNIT), a),
        D(integral(x, D(abs(x - a), x), UNIT), a),
        D(D(integral(x, t.Apply("sqrt", (x - a) ** 2), UNIT), a), a),
        t.slope(lambda u: t.opaque(r"\mathrm{floor}(#1)", 2 * u), a),
    ],
)
def test_no_derivative_is_taken_across_a_jump(term):
    with pytest.raises(Refused, match="jump"):
        Proof(equal(term, 0), [], {}, 10_000)


def test_a_square_or_a_jump_that_stays_may_be_differentiated():
    assert prove(equal(D(D(E(abs(X - a) ** 2), a), a), 2), [])
    assert prove(equal(D(E(a * t.indicator(X > 0)), a), t.probability(X > 0)), [])


@pytest.mark.parametrize(("body", "status"), [(t.Apply("sin", x), "undecided"), (1 / x, "proved")])
def test_a_limit_must_exist(body, status):
    claim = equal(t.limit(x, x / x * body, "+inf") - t.limit(x, body, "+inf"), 0)
    assert spot_checked(claim, prove(claim, [])).status == status


def test_a_condition_under_an_integral_lists_that_the_interval_is_not_empty():
    claim = integral(x, 1 / t.Apply("sqrt", x), interval(0, a)) > 0
    assert t.relate(a, "!=", 0) in t.conditions(claim)
    assert t.relate(a, "!=", 0) not in t.conditions(integral(x, x, interval(0, a)) > 0)


def test_a_defined_function_that_jumps_has_no_antiderivative():
    claim = r"\int_0^1 f'(x) dx = f(1) - f(0)"
    assert verify(claim, [r"define f(x) = \lfloor 2x \rfloor"]).status == "undecided"


def test_a_name_that_an_equation_gives_by_the_bound_variable_is_no_constant():
    assert "`a`" in t.unseen_dependence(equal(integral(x, a, UNIT), a), [equal(a, 2 * x)])
    assert t.unseen_dependence(equal(integral(x, a, UNIT), a), [equal(2 * x, a)])
    assert not t.unseen_dependence(equal(integral(x, a, UNIT), a), [equal(b, a * x)])


def test_the_search_for_a_limit_of_a_quotient_ends():
    assert not prove(equal(t.limit(x, t.opaque("f(#1)", x) / x, "+inf"), 0), [])
    assert prove(equal(t.limit(x, (2 * x + 1) / (x + 3), "+inf"), 2), [])
