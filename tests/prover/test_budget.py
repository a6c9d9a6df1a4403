"""One budget for all the searches of a step."""

import gc
import weakref

from support.pages import checked
from support.vocabulary import X, a, b, c, equal, u, y

from derivations.prover import judge
from derivations.prover.search import Budget, prove
from derivations.prover.search.attempt import Effort

NO_CONSEQUENCE = equal(u.T * X.T * X * u, y.T * y), [equal(X.T * X * u, X.T * y)]


def test_an_attempt_that_has_failed_costs_nothing_again():
    budget = Budget.short()
    assert not prove(*NO_CONSEQUENCE, patient=False, budget=budget)
    left = budget.left
    assert left < Budget.short().left
    assert not prove(*NO_CONSEQUENCE, patient=False, budget=budget)
    assert budget.left == left


def test_a_greater_effort_goes_on_from_a_lesser():
    claim, given, budget = equal(X * u, 0), [equal(X.T * X * u, 0)], Budget.short()
    assert not budget.attempt(claim, given, Effort.GLANCE)
    (proof,) = budget.attempt(claim, given, Effort.THOROUGH)
    assert [step.rule for step in proof.steps].count("assume") == 1


def test_an_attempt_that_was_short_of_work_starts_again():
    claim, given, budget = equal((a + b) ** 3, c**3), [equal(a + b, c)], Budget()
    assert not budget.attempt(claim, given, Effort.BRIEF, 40)
    assert budget.attempt(claim, given, Effort.BRIEF)


def test_a_spent_budget_still_proves_an_identity_and_nothing_else():
    assert prove(equal((a + b) ** 2, a**2 + 2 * a * b + b**2), budget=Budget(0))
    assert not prove(equal(a**2, b**2), [equal(a, b)], budget=Budget(0))


def test_a_part_leaves_the_rest():
    budget = Budget(100)
    with budget.part():
        assert not prove(*NO_CONSEQUENCE, budget=budget)
    assert 50 <= budget.left < 100


def test_any_directive_above_a_step_gives_it_the_long_searches(tmp_path, monkeypatch):
    monkeypatch.setattr(Budget, "short", lambda: Budget(0, 0, 0))
    step = r"\| A x \|^2 + 1 \ge 2 \| A x \|"
    assert [each.verdict for each in checked(tmp_path, step)] == ["undecided"]
    assert [each.verdict for each in checked(tmp_path, f"% assume c > 0\n{step}")] == ["proved"]


def test_a_refuted_claim_is_tried_only_from_other_premises():
    claim, weak, budget = equal(a * b, b * c), [a > 0, b > 0], Budget.short()
    assert judge(claim, weak, refute=False, budget=budget).status == "refuted"
    left = budget.left
    assert not budget.attempt(claim, weak[:1], Effort.BRIEF)
    assert budget.left == left
    assert judge(claim, [*weak, equal(a, c)], refute=False, budget=budget).status == "proved"


def test_a_finished_search_is_freed_without_the_collector():
    claim, given = equal(X.T * X * u * a, X.T * y * b), [equal(X.T * X * u, X.T * y), equal(a, b)]
    gc.disable()
    try:
        algebra = weakref.ref(Budget().attempt(claim, given, Effort.BRIEF)[0].algebra)
        assert algebra() is None
    finally:
        gc.enable()
