"""The short cuts of the evaluator are exact."""

from fractions import Fraction

import pytest
from flint import fmpq
from support.random_terms import N
from support.vocabulary import a, b, exp

from derivations import terms as t
from derivations.evaluator import Point, Undefined, Work, precisely
from derivations.evaluator.functions import key_of
from derivations.evaluator.model import Measure
from derivations.terms import sharing

x, z = t.Symbol("x", (N, t.ONE)), t.Symbol("z")


def point(work=10_000, **options):
    values = {a: [[fmpq(1, 2)]], b: [[fmpq(-3)]], x: [[fmpq(k)] for k in (4, 5, 6)]}
    return Point({"n": 3}, values, Work(work), **options)


def test_arithmetic_on_scalars_is_exact():
    term = -((a + b) ** 3) / (a * b) - abs(b) ** 2 + t.Named("r", a - 1) ** 0
    assert point().scalar(term) == fmpq(-125, 12) - 9 + 1


@pytest.mark.parametrize("term", [a / (b + 3), 0 * (1 / (2 * a - 1)), t.Power(b, t.as_term(0.5))])
def test_what_is_undefined_stays_so(term):
    with pytest.raises(Undefined):
        point().scalar(term)


@pytest.mark.parametrize(("first", "last"), [(t.NONE, N), (t.ONE, N.plus(t.ONE))])
def test_a_subscript_out_of_range_does_not_wrap_round(first, last):
    k = t.Index("k", last, first)
    with pytest.raises(Undefined):
        point().scalar(t.Sum(k, 2 * x[k]))


def test_a_part_that_is_shared_many_times_is_not_worked_out_each_time():
    term = a
    for _ in range(15):
        term = t.Add((term, term))
    assert point(work=1_000).scalar(term) == 2**14


def test_the_work_is_the_same_whether_or_not_equal_terms_are_one_object(monkeypatch):
    def work_left():
        at = point()
        at.value(exp(a * b + 1) * exp(a * b + 1) + exp(a * b + 1))
        return at.work.left

    monkeypatch.setattr(sharing, "_BUILT", sharing._Built())
    shared = work_left()
    sharing.stop_sharing()
    assert work_left() == shared


@pytest.mark.parametrize("number", [0, 3, -3, Fraction(1, 3), Fraction(-22, 7)])
@precisely()
def test_a_rational_and_its_ball_have_one_key(number):
    exact = point().scalar(t.as_term(number))
    ball = point().scalar(t.as_term(number) + exp(a) - exp(a))
    assert key_of(point(), [[[exact]]]) == key_of(point(), [[[ball]]])


@precisely()
def test_with_no_measure_only_exact_totals_have_a_value():
    at = point(measure=Measure.NONE)
    assert at.scalar(t.integral(z, z**2, t.interval(0, 1))) == fmpq(1, 3)
    for domain in (t.interval(0, None), t.integers(0, None)):
        with pytest.raises(t.TooLarge):
            at.scalar(t.integral(z, exp(-z), domain))
