"""A function of each entry is printed so that it reads back as one."""

import pytest
from support.random_terms import DIRECTIVES, SYMBOLS

from derivations import Eq, exp, sqrt
from derivations.authoring.context import Context
from derivations.printing import latex
from derivations.prover import judge

A, x = SYMBOLS["A"], SYMBOLS["x"]


def read_back(term):
    context = Context()
    context.take(DIRECTIVES, [])
    return context.term(latex(term))


@pytest.mark.parametrize("term", [exp(A), sqrt(A), abs(A), abs(x), A[1, 1] ** -1], ids=latex)
def test_what_acts_on_entries_does_not_look_as_if_it_acted_on_the_whole(term):
    assert judge(Eq(read_back(term), term)).status == "proved"
