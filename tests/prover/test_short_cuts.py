"""What a short budget leaves out could not have changed the verdict."""

import pytest
from support.pages import checked
from support.vocabulary import a, b, c, equal, exp, log

from derivations import terms as t
from derivations import verify
from derivations.evaluator import precisely
from derivations.prover import judge, repair
from derivations.prover.locating import trail
from derivations.prover.points import Finder
from derivations.prover.probing import Probe
from derivations.prover.search import Budget, cannot_cancel
from derivations.prover.search.attempt import Effort
from derivations.prover.sites import sites

z = t.Symbol("z")
Y = t.Symbol("Y", random=True)


def briefly(claim, given):
    return judge(claim, given, refute=False, budget=Budget.short())


def is_stuck(claim, given):
    budget = Budget.short()
    assert not budget.normal_form(claim)
    return any(cannot_cancel(claim, each, given) for each in budget.remainders(claim))


@pytest.mark.parametrize("side", [z * a + b, log(z) + b, exp(z) * b])
def test_a_name_that_no_premise_holds_cannot_cancel(side):
    assert is_stuck(equal(side, c), [equal(a * b, c)])


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (equal(z * a + b, b), [equal(a, 0)]),
        (equal(z * a, z * b), [equal(a, b)]),
        (equal(exp(z * a) / exp(z * b), 1), [equal(a, b)]),
        (equal(z * t.expectation(Y) + b, b), [t.distributed(Y, "normal", 0, c)]),
        (equal(z - z + a, b), [equal(a, b)]),
    ],
)
def test_a_name_that_a_premise_takes_away_is_no_obstacle(claim, given):
    assert not is_stuck(claim, given)
    assert briefly(claim, given)


def test_a_failure_with_work_to_spare_covers_fewer_premises():
    claim, given, budget = equal(a * b, c * b), [equal(a + b, c), b > 0], Budget.short()
    assert not budget.attempt(claim, given, Effort.BRIEF)
    left = budget.left
    assert not budget.attempt(claim, given[:1], Effort.BRIEF)
    assert budget.left == left


def test_a_proof_lists_no_premise_that_it_can_do_without():
    M, K = (t.Symbol(name, (t.Size.named("n"),) * 2) for name in "MK")
    verdict = briefly(equal(M**-1 * M * K, K), [equal(M, K * K)])
    assert verdict
    assert not verdict.hypotheses


@precisely()
def test_a_slip_is_sought_only_in_the_term_that_the_gap_moves_with():
    claim = equal(log(a * c) + (b + z) ** 2, log(a) + log(c) + b**2 - 2 * b * z + z**2)
    probe = Probe(claim, [], Finder(50_000))
    assert probe.opinion(claim) is False
    suspects = [site.term for site in sites(claim.right) if trail(claim, probe).leads_to(site)]
    assert -(2 * b * z) in suspects
    assert log(a) not in suspects and b**2 not in suspects


@pytest.mark.parametrize(
    "claim",
    [
        equal(c * exp(a) * exp(b) * exp(z), c * exp(a - b + z)),
        equal(z * (a + b) / c, (z * a - z * b) / c),
        equal((a * b) ** c * z, z * a**c * (2 * b) ** c),
        equal(log(c) + log(1 - a), log(c * (-1 - a))),
    ],
)
def test_the_trail_of_a_slip_leads_through_products_and_functions(claim):
    assert repair(claim)


def test_a_condition_must_be_possible_under_hypotheses_that_the_proof_does_not_use():
    claim = equal(t.Apply("sqrt", a) ** 2, a)
    assert judge(claim, [a < 1])
    assert not judge(claim, [a < 0])
    assert not judge(claim, [equal(a, -1)])
    assert not briefly(claim, [a < 0])


def test_a_mean_must_exist_under_the_declared_law():
    claim = r"\mathrm{Var}(e^X) = \mathbb{E}[e^{2X}] - \mathbb{E}[e^X]^2"
    assert verify(claim, [r"assume X \sim \mathcal{N}(0, 1)"])
    assert not verify(claim, [r"assume X \sim \mathrm{Exp}(1)"])


def test_a_stray_row_is_found_from_the_links_as_they_were_read(tmp_path):
    found = checked(tmp_path, r"(a + b)^2 = a^2 + b^2 = a^2 + 2 a b + b^2")
    assert [each.verdict for each in found] == ["refuted", "refuted"]
