"""Verdicts, their counterexamples and their hints."""

from fractions import Fraction
from functools import reduce

import pytest
from flint import ctx
from support.random_terms import N
from support.vocabulary import (
    A,
    B,
    D,
    X,
    a,
    b,
    c,
    definite,
    equal,
    exp,
    i,
    identity,
    j,
    log,
    n,
    norm,
    p,
    sigmoid,
    sqrt,
    total,
    u,
    x,
    y,
)

from derivations import terms as t
from derivations.prover import Counterexample, judge, judging, satisfiable

residual = X * u - y
hat = X * (X.T * X) ** -1 * X.T
mean = total(x[i]) / n

HINTS = [
    (
        equal(D(residual.T * residual, u), 2 / n * X.T * residual),
        "the right side is the left side divided by n",
    ),
    (equal(D(a**2, a), a), "the right side is the left side divided by 2"),
    (equal(D(sqrt(a), a), -1 / sqrt(a)), "the right side is minus the left side times 2"),
    (equal(a - b, b - a), "wrong sign: the right side is minus the left side"),
    (
        equal(mean, total(x[i]) / (n - 1)),
        "the right side is the left side times n divided by (n − 1)",
    ),
    (equal(D(exp(a * b), a), exp(a * b)), "the right side is the left side divided by b"),
    (equal(a - c * (a - b), (1 - c) * a - c * b), "the right side has the wrong sign on cb"),
    (equal((a + b) ** 2, a**2 + b**2), "the right side lacks the term 2ab"),
    (equal((a + b) ** 2, a**2 + a * b + b**2), "the right side lacks a factor 2 on ab"),
    (equal(a * (b + 1), a * b + a + c), "the right side should not have the term c"),
    (equal(D(x.T * A * x, x), 2 * A * x), "holds if A is symmetric"),
    (equal(D(x.T * A * y, y), A * x), "the right side lacks a transpose on A"),
    (equal((A * B) ** -1, A**-1 * B**-1), "the right side has A⁻¹ and B⁻¹ in the wrong order"),
    (equal(sqrt(a**2), a), "holds if a > 0"),
    (norm(x) ** 2 > 0, "the two sides can be equal: it holds only as a weak inequality"),
    (a**2 + b**2 <= 2 * a * b, "the inequality holds the other way round"),
    (equal(total(x[i] * y[i]), mean * total(y[i])), "the two sides differ"),
    (definite(A), "the matrix need not be positive definite"),
]


@pytest.mark.parametrize(("claim", "hint"), HINTS)
def test_a_refutation_says_what_is_wrong(claim, hint):
    verdict = judge(claim)
    assert (verdict.status, verdict.message) == ("refuted", hint)


def test_a_hint_may_rest_on_the_hypotheses():
    verdict = judge(equal(a, total(x[i])), [equal(total(x[i] - a), 0)])
    assert verdict.message == "the right side is the left side times n"


def test_a_hint_that_the_kernel_does_not_confirm_is_not_given():
    small_sizes = (n - 2) * (n - 3) * (n - 5)
    assert judge(equal(a, 2 * a + small_sizes * a**3)).message == "the two sides differ"


def test_a_counterexample_is_small_and_names_the_failing_index():
    example = judge(equal(A[i, j], A[j, i])).counterexample
    assert example.values["n"] == "2"
    assert sorted(entry for row in example.values["A"] for entry in row) == ["0", "0", "0", "1"]
    row, column = (int(example.values[name]) - 1 for name in "ij")
    assert example.left == example.values["A"][row][column] != example.right


def test_a_counterexample_meets_the_hypotheses():
    example = judge(equal(b, c), [equal(a * b, a * c), b > 6]).counterexample
    values = {name: Fraction(value) for name, value in example.values.items()}
    assert values["a"] == 0
    assert values["c"] != values["b"] > 6


def test_close_sides_are_shown_with_enough_digits():
    example = judge(equal(t.Constant("pi"), Fraction(355, 113) + 0 * sqrt(2))).counterexample
    assert example.left == "≈3.14159265358979" != example.right


def test_the_wording_of_a_counterexample():
    values = {"n": "2", r"\beta_0": "≈1.41421", "x": ["1", "0"], "A": [["0", "1"], ["2", "3"]]}
    assert str(Counterexample(values, "1", "1/2")) == (
        "at n = 2, β₀ ≈ 1.41421, x = (1, 0), A = [0, 1; 2, 3], "
        "the left side is 1 and the right side is 1/2"
    )
    assert str(Counterexample({}, ["7"] * 100, ["8"])).startswith("the left side is (7, 7, 7, …)")


def test_a_proof_names_what_it_uses():
    normal = equal(X.T * X * u, X.T * y)
    verdict = judge(equal(u, (X.T * X) ** -1 * X.T * y), [a > 0, normal])
    assert verdict
    assert str(verdict) == "proved\n  from XᵀXu = Xᵀy\n  provided XᵀX is invertible"


def test_without_search_a_consequence_is_undecided_and_a_slip_is_refuted():
    given = [equal(2 * a, b)]
    assert judge(equal(a, b / 2), given, search=False).status == "undecided"
    assert judge(equal(a, b / 3), given, search=False).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "hypotheses", "message"),
    [
        (equal(a, b), [a > 0, a < 0], "the hypotheses a > 0 and a < 0 contradict each other"),
        (equal(a, 1), [b > 0, b < 0], "the hypotheses b > 0 and b < 0 contradict each other"),
        (equal(a / 0, 1), [], "0 ≠ 0, which can never hold"),
        (equal(x[0], x[0]), [], "1 ≤ 0, which can never hold"),
        (equal((identity - hat) ** -1 * (identity - hat), identity), [], "can never hold"),
    ],
)
def test_nothing_is_proved_or_refuted_from_the_impossible(claim, hypotheses, message):
    verdict = judge(claim, hypotheses)
    assert verdict.status == "error"
    assert message in verdict.message


def test_a_proof_with_no_witness_is_undecided():
    never = log(sigmoid(a) - 1 - exp(a))
    assert judge(equal(never, never)).status in ("undecided", "error")


def test_a_false_theorem_is_an_internal_error(monkeypatch):
    theorem = judge(equal(a, a)).theorem
    monkeypatch.setattr(judging, "prove", lambda *arguments, **options: theorem)
    verdict = judge(equal(total(x[i] * y[i]), mean * total(y[i])))
    assert verdict.status == "error"
    assert verdict.message.startswith("internal error")


def test_satisfiable_says_yes_no_or_unknown():
    assert satisfiable([]) is True
    assert satisfiable([definite(A), equal(A * x, y), a > 0]) is True
    assert satisfiable([a > b, b > a]) is False
    assert satisfiable([equal(n**2, 2 * p**2)]) is None


def test_the_callers_precision_is_left_alone():
    before = ctx.prec
    judge(equal(exp(a), a))
    assert ctx.prec == before


def repeated(step, start, times):
    return reduce(step, range(times), start)


long_vector = t.Symbol("h", (t.Size(10**6), t.ONE))
wide = t.Symbol("W", (t.Size(10), t.Size(784)))
letters = [t.Index(f"i_{number}", N) for number in range(10)]
tower = repeated(lambda term, _: 2**term, t.as_term(2), 8)
nested = repeated(lambda term, k: t.Sum(letters[k], term), t.Mul(tuple(x[i] for i in letters)), 10)


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (equal(tower, tower + 1), "undecided"),
        (equal(a ** (10**30), a), "refuted"),
        (equal(A ** (10**9), A), "refuted"),
        (equal(long_vector.T * long_vector, norm(long_vector) ** 2), "undecided"),
        (equal(D(norm(wide) ** 2, wide), 2 * wide), "proved"),
        (equal(wide, 2 * wide), "refuted"),
        (equal(nested, total(x[i]) ** 10), "proved"),
        (equal(t.Sum(t.Index("i", t.Size(10**12)), a), 0), "undecided"),
    ],
)
def test_a_huge_claim_ends_within_its_budget(claim, status):
    assert judge(claim).status == status
