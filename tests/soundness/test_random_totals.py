"""The kernel against the evaluator, on rules of calculus and probability that hold only at times.

Each rule is filled in with random terms. Whether it then holds depends on what those depend on.
"""

from contextlib import suppress
from random import Random

import pytest
from support.vocabulary import f

from derivations import terms as t
from derivations.evaluator import Truth, precisely, truth
from derivations.printing import plain
from derivations.prover.points import Finder, PointProblem, Style, Sweep
from derivations.prover.points.sizes import typical_first
from derivations.prover.search import prove
from derivations.terms import Derivative, Sum, Symbol, opaque, substitute
from derivations.terms import expectation as E
from derivations.terms import variance as Var

n = t.Size.named("n")
a, b, x, y = map(Symbol, "abxy")
X, Y, Z = (Symbol(name, random=True) for name in "XYZ")
i, j = t.Index("i", n), t.Index("j", n)
u = Symbol("u", (n, t.ONE), random=True)
ONE, TWO = t.as_term(1), t.as_term(2)


def member(index):
    return opaque("m_{#1}", index)


def term(random, leaves, wraps, depth=2):
    if not depth or random.random() < 0.35:
        return random.choice(leaves)
    first, second = (term(random, leaves, wraps, depth - 1) for _ in "12")
    return random.choice(
        [first + second, first * second, first - second, random.choice(wraps)(first)]
    )


def about_moments(random):
    leaves = random.choice([[X, Y, Z, a, TWO], [X, Y, a], [u[i], u[j], u[1], X, a]])
    p, q, r = (term(random, leaves, [f, E, lambda v: E(v, X)]) for _ in "pqr")
    hypotheses = random.choice(
        [
            [],
            [t.independent(X, Y)],
            [t.independent(X, Y, Z)],
            [t.independent(X, Y), t.independent(Y, Z), t.independent(X, Z)],
            [t.iid(u)],
            [t.independent_members(u)],
        ]
    )
    given = random.choice([(X,), (X, Y), (Y,), (X + Y,), (u[i],)])
    sides = [
        (E(p * q), E(p) * E(q)),
        (E(p * q), p * E(q)),
        (E(p * q * r), E(p * q) * E(r)),
        (Var(p + q), Var(p) + Var(q)),
        (Var(p * q), p**2 * Var(q)),
        (E(p * q, *given), p * E(q, *given)),
        (E(p, *given), E(p)),
        (E(E(p, *given), X), E(p, X)),
        (E(p * E(q, *given)), E(q * E(p, *given))),
        (Var(Sum(i, p)), Sum(i, Var(p))),
        (E(Sum(i, p)), t.Dimension("n") * E(p)),
        (E(f(p)), f(E(p))),
    ]
    return random.choice(sides), hypotheses


def about_totals(random):
    p, q = (term(random, random.choice([[x, a, TWO], [x, y, a, b]]), [f]) for _ in "pq")
    lower, upper = random.sample([a, b, ONE, y, a + 1], 2)
    domain = random.choice(
        [t.interval(lower, upper), t.integers(lower, upper), t.members("S_{#1}", lower), t.law("q")]
    )
    other = random.choice([t.interval(0, 1), t.interval(0, x), t.members("T"), t.region("R")])

    def over(body, where=domain, variable=x):
        return t.integral(variable, body, where)

    moved = domain.map(lambda limit: limit + 1)
    sides = [
        (over(p * q), p * over(q)),
        (over(p + q), over(p) + q),
        (over(p * q), over(p) * over(q)),
        (over(p), (upper - lower) * p),
        (over(p), over(substitute(p, {x: x - 1}), moved)),
        (over(p), over(substitute(p, {x: y}), variable=y)),
        (over(over(p, other, y)), over(over(p), other, y)),
        (Derivative(over(p), a), over(Derivative(p, a))),
        (over(Derivative(p, x)), substitute(p, {x: upper}) - substitute(p, {x: lower})),
    ]
    return random.choice(sides), []


def about_functions(random):
    leaves = [a, b, member(i), member(j), member(ONE), opaque("R", a), TWO]
    p, q = (term(random, leaves, [f, lambda v: opaque("g(#1, #2)", v, b)]) for _ in "pq")
    by = random.choice([a, b, member(j), member(ONE)])
    sides = [
        (Derivative(p * q, by), p * Derivative(q, by)),
        (Derivative(f(p), by), t.slope(f, p) * Derivative(p, by)),
        (Derivative(f(p), by), t.slope(f, p)),
        (Derivative(Sum(i, p), by), substitute(Derivative(p, by), {i: j})),
        (Derivative(Derivative(p, by), a), Derivative(Derivative(p, a), by)),
        (substitute(Derivative(p, a), {a: b}), Derivative(substitute(p, {a: b}), b)),
        (Sum(i, p * q), p * Sum(i, q)),
        (f(p * (q + a)), f(p * q + a * p)),
    ]
    return random.choice(sides), []


def opinions(claim, hypotheses):
    """At some typical points. An estimate counts here, though it would refute nothing."""
    finder, problem = Finder(150_000), PointProblem(hypotheses, [claim])
    sizes = typical_first(problem, {}, finder.work)
    styles = (Style.TYPICAL, Style.ODD) * (1 if problem.size_names else 2)
    points = finder.points(problem, sizes, Sweep(2, styles))
    return {finder.guarded(lambda point=point: truth(point, claim)) for point in points}


def trial(make, seed):
    """Whether the kernel proved the claim, which the evaluator must then bear out."""
    with suppress(t.DerivationsError), precisely():
        (left, right), hypotheses = make(Random(seed))
        claim = t.relate(left, "=", right)
        if theorem := prove(claim, hypotheses, search=False):
            found = opinions(claim, [*theorem.hypotheses, *theorem.conditions])
            assert Truth.FALSE not in found, f"seed {seed}: {plain(claim)}"
            return "agreed" if found & {Truth.TRUE, Truth.NEARLY} else "unchecked"
        return "false" if Truth.FALSE in opinions(claim, hypotheses) else "open"
    return "refused"


@pytest.mark.parametrize("make", [about_moments, about_totals, about_functions])
def test_what_the_kernel_proves_holds_at_every_point_tried(make):
    results = [trial(make, seed) for seed in range(60)]
    assert min(results.count("agreed"), results.count("false")) >= 10
    assert results.count("unchecked") <= 3
