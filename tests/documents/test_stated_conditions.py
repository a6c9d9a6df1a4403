"""A page states each condition that does not go without saying."""

import pytest

from derivations import Derivation, Eq, exp, scalars
from derivations.documents.exporting import render

a, b = scalars("a b")
CANCEL = Eq(a * b / a, b)


def test_an_assumption_that_has_ended_does_not_hide_a_condition():
    d = Derivation("scopes")
    with d.section("With"):
        d.assume(a > 0)
        d.claim(CANCEL)
    with d.section("Without"):
        d.claim(CANCEL)
    within, without = render(d, "md").split("## Without")
    assert "provided" not in within
    assert r"provided that $a \ne 0$" in without


@pytest.mark.parametrize("form", ["tex", "md", "html"])
def test_what_always_holds_is_no_condition(form):
    d = Derivation("logistic")
    d.claim(Eq(exp(a) / (1 + exp(a)), 1 - 1 / (1 + exp(a))))
    assert "provided" not in render(d, form)


def test_a_result_refers_to_an_assumed_equation_and_a_lone_step_writes_it_out():
    d = Derivation("linear")
    d.conclude(d.solve(d.assume(Eq(a * b, 1)), b, label="solution"))
    assert r"assuming (1), provided that $a \ne 0$:" in render(d, "md")
    assert "provided that $a b = 1$" in render(d, "md", step="solution")
