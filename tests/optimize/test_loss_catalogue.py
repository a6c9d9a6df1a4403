"""Each loss of the catalogue gives a proved page and a solver that agrees with a search."""

import os

import pytest
from loss_catalogue import CASES, derived

from derivations.codegen import cross_check

# Dear cases whose path another test takes too. A long run, with FUZZ set, has them all.
REPEATS = {"two-predictors", "known-variances", "gaussian-product", "cross-entropy", "growth"}
REPEATS |= {"through-a-point", "margins"}
IS_LONG = "FUZZ" in os.environ


@pytest.mark.parametrize("name", [name for name in CASES if IS_LONG or name not in REPEATS])
def test_the_page_is_proved_and_its_solver_agrees_with_a_search(name):
    case, page = CASES[name], derived(name)
    assert page.proved
    solved = set(page.objective.unknowns) & set(page.solutions)
    assert len(solved) == (len(case.wrt) if case.closed else 0)
    assert ("There is a closed form" in page.description) == case.closed
    assert page.objective.nature in ([case.nature] if case.nature else ["minimum", "not settled"])
    assert cross_check(page).status == "agrees"
