"""Hopeless searches for points end early."""

import pytest
from support.vocabulary import a, b, c, equal, exp

from derivations import terms as t
from derivations.evaluator import Truth, precisely
from derivations.prover import judge
from derivations.prover.counterexamples import Refuter
from derivations.prover.points import Finder, PointProblem, Style, Sweep, finding
from derivations.prover.search import Budget

z = t.Symbol("z")
BEYOND_LINEAR = equal(exp(a) + exp(b), c**2 + 7)


@pytest.fixture
def draws(monkeypatch):
    made, draw = [], finding.draw
    monkeypatch.setattr(finding, "draw", lambda *given: made.append(given) or draw(*given))
    return made


@precisely()
def test_what_only_newton_can_solve_is_soon_left_to_it(draws):
    problem, finder = PointProblem([BEYOND_LINEAR]), Finder(200_000)
    assert not any(finder.points(problem, iter([{}]), Sweep(1, (Style.TYPICAL,) * 20)))
    assert len(draws) < 5
    found = next(finder.points(problem, iter([{}]), Sweep(1, (Style.TYPICAL,) * 5, True)))
    assert problem.truth(found) >= Truth.NEARLY


def test_a_proof_from_it_still_gets_its_spot_check():
    claim = equal(exp(a) - 7, c**2 - exp(b))
    assert judge(claim, [BEYOND_LINEAR], refute=False, budget=Budget.short())


@precisely()
def test_a_glance_ends_at_a_total_that_it_could_not_enclose(draws):
    area = t.integral(z, exp(-z), t.interval(0, None))
    assert Refuter(equal(t.opaque("f(#1)", a) * area, b), []).glance() is None
    assert len(draws) == 1
    assert Refuter(equal(a * area, 2 * a), []).glance()
