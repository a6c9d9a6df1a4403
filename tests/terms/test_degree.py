"""The degree of a term in some of its symbols."""

from math import inf

import pytest
from support.vocabulary import A, a, b, x

from derivations.terms import Norm
from derivations.terms.degree import degree


@pytest.mark.parametrize(
    ("term", "expected"),
    [(b, 0), (A * x / b, 1), (Norm(a * x) ** 2, 4), (a**3, 3), (1 / a, inf), (abs(a), inf)],
)
def test_the_degree_is_infinite_only_for_what_is_no_polynomial(term, expected):
    assert degree(term, [a, x]) == expected
