"""Remembered exponents against plain fractions."""

import operator
import pickle
from fractions import Fraction
from itertools import product

import pytest

from derivations.kernel.exponents import ratio

PAIRS = [(1, 2), (-1, 2), (2, 4), (3, -2), (1, 3), (-5, 3), (4, 2), (-1, 1), (10**30 + 1, 10**30)]
OPERATIONS = ["add", "sub", "mul", "truediv", "mod", "floordiv", "lt", "gt", "le", "eq"]


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_exponent_acts_and_hashes_as_its_fraction(name):
    operation = getattr(operator, name)
    for first, second in product(PAIRS, repeat=2):
        expected = operation(Fraction(*first), Fraction(*second))
        for left, right in [(ratio, Fraction), (Fraction, ratio), (ratio, ratio)]:
            a, b = left(*first), right(*second)
            if not (name == "truediv" and type(a) is type(b) is int):
                assert {operation(a, b)} == {expected}


def test_a_whole_result_is_an_integer_and_a_copy_keeps_its_hash():
    half = ratio(1, 2)
    assert type(half + half) is int
    assert {-half, pickle.loads(pickle.dumps(half))} == {Fraction(-1, 2), Fraction(1, 2)}
