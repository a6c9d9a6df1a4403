"""The short cuts of the search for points lose no proof or slip, and make no false refutation."""

import pytest
from flint import fmpq
from support.random_terms import N
from support.vocabulary import a, b, c, equal, exp, i, log

from derivations import terms as t
from derivations.evaluator import Truth, precisely, truth
from derivations.prover import judge, repair
from derivations.prover.counterexamples import Refuter
from derivations.prover.points import Finder, PointProblem, Style, Sweep
from derivations.prover.probing import Probe

Y, E = t.Symbol("Y", random=True), t.Symbol("E", random=True)
sample = t.Symbol("s", (N, t.ONE), random=True)
z = t.Symbol("z")


@precisely()
def test_the_mean_of_one_row_does_not_run_over_the_others():
    claim = equal(t.expectation(sample[i] ** 2), a**2 + b)
    problem = PointProblem([t.distributed(sample[i], "normal", a, b)], [claim])
    point = Finder(40_000).attempt(problem, {"n": 12}, Style.POSITIVE, Sweep(1, ()))
    assert truth(point, claim) == Truth.TRUE
    expected = point.values[a][0][0] ** 2 + point.values[b][0][0]
    assert point.value(claim.left, ((i, 7),)) == [[fmpq(expected)]]


def test_an_observed_value_may_be_tied_to_noise_that_has_a_law():
    given = [t.distributed(E, "normal", 0, c), equal(a, b + E)]
    verdict = judge(equal(E**2, (a - b) ** 2), given, refute=False)
    assert verdict
    assert given[1] in verdict.hypotheses
    assert given[0] not in verdict.hypotheses


def test_a_count_may_be_positive_although_its_law_allows_zero():
    law = t.distributed(Y, "binomial", c, a)
    verdict = judge(equal(log(Y * b), log(Y) + log(b)), [law], refute=False)
    assert verdict
    assert (Y > 0) in verdict.conditions


def test_a_condition_outside_the_support_gives_no_proof():
    law = t.distributed(Y, "bernoulli", a)
    claim = equal(log((Y - 1) * b), log(Y - 1) + log(b))
    assert not judge(claim, [law], refute=False)


def test_a_mean_needs_its_conditions_at_every_outcome():
    law = t.distributed(Y, "bernoulli", t.as_term(1) / 2)
    assert not judge(equal(t.expectation(Y / Y), 1), [law], refute=False)


@precisely()
def test_a_probe_keeps_to_the_support_of_a_law():
    law = t.distributed(Y, "bernoulli", a)
    assert Probe(claim := equal(Y**2, Y), [law], Finder(20_000)).opinion(claim) is True


@pytest.mark.parametrize(("power", "is_refuted"), [(2, False), (3, True)])
@precisely()
def test_a_name_for_an_irrational_value_needs_no_newton(power, is_refuted):
    given = [equal(b, exp(a)), equal(c, exp(2 * a))]
    refuter = Refuter(equal(c, b**power), given)
    assert bool(refuter.glance()) == is_refuted
    assert refuter.saw_hypotheses_hold


def test_a_slip_beside_a_closed_form_is_repaired():
    area = t.Integral(z, t.interval(0, None), exp(-(a * z)))
    assert "factor 2" in repair(equal(b * area, 2 * (b / a)), [a > 0]).words


def test_a_name_that_is_written_once_may_be_cancelled_by_a_zero():
    assert "sign" in repair(equal(0 * c + a * (a - b), a**2 + a * b)).words
