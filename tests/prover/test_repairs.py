"""The small edit that proves a failing step, and the steps that must not be called slips."""

import pytest
from support.vocabulary import A, B, D, a, b, c, equal, exp, f, i, j, log, n, total, x, y

from derivations import terms as t
from derivations.prover import judge, repair
from derivations.terms.definitions import gamma

z = t.Symbol("z")
U, V = t.Symbol("U", random=True), t.Symbol("V", random=True)


def argmin(body):
    return t.operator(r"\arg\min_{#1} #2", z, body)


REPAIRS = [
    (equal(a - c * (a - b), (1 - c) * a - c * b), "right side has the wrong sign on cb"),
    (equal((a - b) ** 2, a**2 + 2 * a * b + b**2), "right side has the wrong sign on 2ab"),
    (equal(exp(c * (a - b)), exp(c * a) * exp(c * b)), "right side has the wrong sign on cb"),
    (equal(total((x[i] + a) * y[i]), x.T * y + total(-a * y[i])), "right side has the wrong sign"),
    (equal(a * (b + c), 3 * (a * b + a * c)), "right side should not have the factor 3"),
    (equal((a + b) ** 2, a**2 + a * b + b**2), "right side lacks a factor 2 on ab"),
    (equal(D(1 / a**2, a), -2 / a**2), "right side has a² where a³ belongs"),
    (equal(log(a) - log(b) + c, log(b / a) + c), "right side has the wrong sign"),
    (equal(a * (1 - b / a), a * b / b - a * (a / b)), "upside down"),
    (equal((A * B) ** -1, A**-1 * B**-1), "right side has A⁻¹ and B⁻¹ in the wrong order"),
    (equal((A * x)[i], t.Sum(j, A[i, j] * x[i])), "right side has xᵢ where xⱼ belongs"),
    (equal(f(a) * (f(b) - c), f(a) * f(b) + c * f(a)), "right side has the wrong sign"),
    (equal(f(a * (b - c)), f(a * b + a * c)), "right side has the wrong sign on ac"),
    (equal(argmin((z - a) ** 2), argmin(z**2 + 2 * a * z + a**2)), "right side has the wrong sign"),
    (
        equal(t.variance(U - V) + 2 * t.covariance(U, V), t.variance(U) - t.variance(V)),
        "right side has the wrong sign",
    ),
    (
        equal(t.variance(U) + t.variance(V) + 2 * t.covariance(U, V), t.variance(U - V)),
        "right side has the wrong sign on V",
    ),
]


@pytest.mark.parametrize(("claim", "words"), REPAIRS)
def test_a_slip_is_repaired(claim, words):
    found = repair(claim)
    assert words in found.words
    assert judge(found.statement)


def test_a_repair_names_the_hypotheses_that_it_uses():
    given = equal(total(x[i]), n * a)
    found = repair(equal(total(x[i] + a) + b, b), [c > 0, given])
    assert (found.side, found.kind, found.hypotheses) == ("left", "sign", (given,))


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (equal(a * (b + c), a * b + a * c), []),
        (equal(a + b * c, a - c * b), [equal(b, 0)]),
        (equal(a + b, c), []),
        (equal(a, 3), [equal(a, 2)]),
        (equal(a, -1), [equal(a, 1)]),
        (equal(a, 2 * a), []),
        (equal(a * f(-b), f(b) * a), []),
        (equal(argmin((z - a) ** 2 / 2), argmin((a - z) ** 2)), []),
        (equal(x.T * A * y + y.T * A * x, 2 * x.T * A * y), []),
        (equal(D(x.T * A * x, x), A * x + A * x), []),
        (equal(A.T * A * x, A**-1 * (A * x)), []),
        (equal(x.T * A**2 * x, (A * x).T * x), []),
        (equal(x.T * (A * B) * x, x.T * B * A * x), []),
        (equal(t.variance(U), t.expectation(U) - t.expectation(U) ** 2), []),
        (a**2 + b**2 >= b**2 + 2 * a**2, []),
    ],
)
def test_what_may_lean_on_its_context_is_not_repaired(claim, hypotheses):
    assert repair(claim, hypotheses) is None


def test_a_missing_transpose_is_no_slip_of_a_matrix_that_may_be_symmetric():
    claim = equal(D(x.T * A * y, y), A * x)
    assert repair(claim) is None


def test_an_edit_that_makes_a_side_zero_is_no_repair():
    half = t.as_term(1) / 2
    assert repair(equal(t.variance(half), -(half**2) + half)) is None


def test_the_argument_of_gamma_that_is_off_by_one_is_a_small_slip():
    found = repair(equal(a * (a + 1) * gamma(a), gamma(a + 1)), [a > 0])
    assert found.kind == "index"
