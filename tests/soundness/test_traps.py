"""Steps that computer algebra systems get wrong: each is refuted, or keeps its condition."""

from fractions import Fraction

import pytest
from support.opinions import refutes_and_is_not_proved
from support.random_terms import N, P
from support.vocabulary import (
    A,
    B,
    D,
    X,
    a,
    b,
    c,
    definite,
    det,
    equal,
    exp,
    half,
    i,
    identity,
    invertible,
    j,
    k,
    log,
    n,
    sqrt,
    symmetric,
    total,
    tr,
    u,
    unequal,
    w,
    x,
    y,
)

from derivations import terms as t
from derivations.prover import judge
from derivations.terms import substitute

residual = y - X * u
loss = residual.T * residual
comoment = total((x[i] - total(x[i]) / n) * (y[i] - total(y[i]) / n))
errors = y[i] - t.Sum(k, X[i, k] * u[k])
positive_part = (abs(a) + a) / 2

FALSE = {
    "the sign of a co-moment flips": (equal(comoment, -comoment),),
    "an inner sum captures": (
        equal(total(x[i] * total(x[i] + y[i])), total(total(x[i] * (x[i] + y[i])))),
    ),
    "a free index is captured": (
        equal(x[i] * total(y[i]) + total(w[i]), total(x[i] * y[i] + w[i])),
    ),
    "a sign test leaves its sum": (
        equal(total(abs(x[i]) + x[i]), (abs(x[i]) + x[i]) / x[i] * total(x[i])),
    ),
    "a derivative by the summed letter": (equal(D(total(x[i] ** 2), x[i]), total(2 * x[i])),),
    "the same in a gradient": (
        equal(D(total(errors**2), u[k]), -2 * total(errors * t.Sum(k, X[i, k]))),
    ),
    "data is constant": (equal(D(total(x[i] ** 2), x[1]), 0),),
    "substitution captures": (equal(substitute(total(x[i] * y[j]), {j: i}), total(x[i] * y[i])),),
    "one name is two symbols": (equal(D(a, t.Symbol("a")), 0),),
    "a reversed range is negative": (
        equal(t.Sum(backwards := t.Index("i", t.ONE, t.Size(5)), backwards), -9),
    ),
    "ranges join in any order": (
        equal(total(i) + t.Sum(rest := t.Index("i", P, N.plus(t.ONE)), rest), t.Sum(k, k)),
    ),
    "solving divides": (equal(b, c), equal(a * b, a * c)),
    "matrix powers multiply": (equal((A**2) ** half, A), symmetric(A)),
    "a small decimal is absorbed": (equal(a + 1 + Fraction(1, 10**20), a + 1),),
    "a loss has no gradient": (equal(D(loss[1, 1], u), 0),),
    "a ridge loss has no gradient": (equal(D(tr(loss) + a * tr(u.T * u), u), 0),),
    "nor has log det": (equal(D(log(det(A)), A), 0),),
    "nor one over a trace": (equal(D(1 / tr(A), A), 0),),
    "nor an exponential": (equal(D(exp(x.T * y), x), 0),),
    "nor a product by one entry": (equal(D(x.T * y, x[1]), 0),),
    "a quotient loses a term": (equal(D(x.T * A * x / (x.T * x), x), (A + A.T) * x / (x.T * x)),),
    "a product stays symmetric": (symmetric(A * B), symmetric(A), symmetric(B)),
    "a product stays definite": (definite(A * B), definite(A), definite(B)),
    "full rank makes both Gram matrices definite": (definite(X * X.T), invertible(X.T * X)),
}

CONDITIONAL = {
    "a over a": (equal(a / a, 1), unequal(a, 0)),
    "zero over a": (equal(0 / a, 0), unequal(a, 0)),
    "a root squared": (equal(sqrt(a) ** 2, a), a >= 0),
    "exp of log": (equal(exp(log(a)), a), a > 0),
    "a sum of quotients": (equal(total(x[i] / x[i]), n), unequal(x[i], 0)),
    "a division by zero heals": (equal(1 / (1 / a + 1), a / (1 + a)), unequal(a, 0)),
    "a solution": (equal(a, c / b), unequal(b, 0), equal(a * b, c)),
    "a kink": (equal(D(abs(x[i] - a), a), (a - x[i]) / abs(x[i] - a)), unequal(x[i] - a, 0)),
    "an inverse cancels": (equal(A * A**-1, identity), invertible(A)),
    "an outer product": (equal((x * x.T) ** -1 * x * x.T, identity), invertible(x * x.T)),
    "an inverse distributes": (equal((A.T * A) ** -1 * A.T * x, A**-1 * x), invertible(A.T * A)),
    "substitution cancels": (equal(substitute(a / a, {a: b}), 1), unequal(b, 0)),
}

wide = t.Symbol("W", (t.Size(2), t.Size(3)))
through_zero = t.Index("i", N, t.Size(-3))
zero = t.as_term(0)

NEVER_DEFINED = {
    "a sum through poles": equal(
        t.Sum(through_zero, 1 / through_zero - 1 / (through_zero + 1)),
        -Fraction(1, 3) - 1 / (n + 1),
    ),
    "a slope at a kink": equal(substitute(D(abs(b - a), a), {a: b}), 0),
    "half a slope at a kink": equal(substitute(D(positive_part, a), {a: zero}), half),
    "a healed quotient at zero": equal(substitute(1 / (1 / a + 1), {a: zero}), 0),
    "a singular Gram matrix": equal((wide.T * wide) ** -1 * wide.T * wide, t.Identity(t.Size(3))),
}


@pytest.mark.parametrize("name", FALSE)
def test_a_false_step_is_refuted_and_the_kernel_does_not_prove_it(name):
    claim, *hypotheses = FALSE[name]
    assert refutes_and_is_not_proved(claim, hypotheses)


@pytest.mark.parametrize("name", CONDITIONAL)
def test_a_step_is_proved_only_with_its_condition(name):
    claim, condition, *hypotheses = CONDITIONAL[name]
    verdict = judge(claim, hypotheses)
    assert verdict.status == "proved"
    assert condition in verdict.conditions


@pytest.mark.parametrize("name", NEVER_DEFINED)
def test_a_step_that_is_never_defined_is_neither_proved_nor_refuted(name):
    assert judge(NEVER_DEFINED[name]).status in ("undecided", "error")
