"""A theorem comes only from the rules, which can be replayed; verdicts travel as plain data."""

import copy
import dataclasses
import os
import pickle
import subprocess
import sys

import pytest
from support.replaying import replayed

from derivations.evaluator import Truth
from derivations.kernel import Proof, Refused, Theorem
from derivations.kernel.polynomials import constant
from derivations.prover import judge, judging
from derivations.prover.search import prove, strategy
from derivations.prover.search.cutting import started
from derivations.prover.search.derived import refreshed
from derivations.terms import (
    ONE,
    Apply,
    Determinant,
    Index,
    Property,
    Size,
    Sum,
    Symbol,
    TooLarge,
    relate,
)
from derivations.terms.digest import digest

n = Size.named("n")
a, b, i = Symbol("a"), Symbol("b"), Index("i", n)
x, y, A, B = Symbol("x", (n, ONE)), Symbol("y", (n, ONE)), Symbol("A", (n, n)), Symbol("B", (n, n))
FALSE, TRUE = relate(a, "=", a + 1), relate(a / a, "=", 1)
DEFINITE = Property(A, "positive definite")


@pytest.mark.parametrize(
    "change",
    [
        lambda proof: proof.goals.clear(),
        lambda proof: proof.goals[0].poly.clear(),
        lambda proof: proof.facts.append(proof.goals[0]),
        lambda proof: proof.facts[0].poly.clear(),
        lambda proof: proof.case.update(n=ONE),
        lambda proof: proof.lowering.scalar(a, {}).clear(),
        lambda proof: proof.algebra.signs.learn,
        lambda proof: setattr(next(iter(proof.facts[0].poly))[0][0][0], "kind", "exp"),
        lambda proof: setattr(proof, "goals", ()),
        lambda proof: setattr(proof, "claim", TRUE),
        lambda proof: setattr(proof.goals[0], "poly", {}),
        copy.copy,
        pickle.dumps,
    ],
)
def test_what_a_proof_hands_out_cannot_be_changed(change):
    proof = Proof(FALSE, [a > 0], {}, 1000)
    proof.assume(0)
    with pytest.raises((AttributeError, TypeError)):
        change(proof)
    with pytest.raises(Refused, match="not finished"):
        Theorem([proof])


def test_a_fact_does_not_follow_the_polynomial_it_was_made_from():
    fact = Proof(FALSE, [], {}, 1000).evident(poly := constant(1))
    poly.clear()
    assert fact.poly == constant(1)


@pytest.mark.parametrize(
    "forge",
    [
        lambda theorem: Theorem(statement=FALSE, hypotheses=(), conditions=()),
        lambda theorem: Theorem([]),
        lambda theorem: Theorem([theorem]),
        lambda theorem: dataclasses.replace(theorem, statement=FALSE),
        lambda theorem: setattr(theorem, "statement", FALSE),
        lambda theorem: delattr(theorem, "conditions"),
        lambda theorem: type("Forged", (Theorem,), {}),
        lambda theorem: type("Forged", (Proof,), {}),
        vars,
        copy.copy,
        copy.deepcopy,
        pickle.dumps,
    ],
)
def test_a_theorem_cannot_be_made_by_hand(forge):
    with pytest.raises((AttributeError, TypeError, Refused)):
        forge(prove(TRUE))


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        (relate(x, "=", A**-1 * y), [relate(A * x, "=", y)]),
        (x.T * A * x >= 0, [DEFINITE]),
        (Property(A + B.T * B, "invertible"), [DEFINITE]),
        (relate(Determinant(A * B), "=", Determinant(B * A)), []),
        (Sum(i, x[i] * y[i]) ** 2 <= Sum(i, x[i] ** 2) * Sum(i, y[i] ** 2), []),
        (Apply("log", a) <= a - 1, []),
        (relate(Apply("sqrt", a**2), "=", a), [a > b, b > 0]),
        (relate(x[i], "=", 0), [relate(x.T * x, "=", 0)]),
    ],
)
def test_a_proof_can_be_replayed(claim, hypotheses, monkeypatch):
    finished = []

    def noting(proofs, lemmas=()):
        finished.extend(proofs)
        return Theorem(proofs, lemmas)

    monkeypatch.setattr(strategy, "Theorem", noting)
    assert prove(claim, hypotheses)
    for proof in finished:
        again = replayed(proof, 10**6)
        assert proof.steps
        assert [step.rule for step in again.steps] == [step.rule for step in proof.steps]
        assert set(Theorem([again]).hypotheses) <= set(Theorem([proof]).hypotheses)


def test_an_unfinished_proof_replays_as_unfinished():
    proof = Proof(FALSE, [], {}, 1000)
    with pytest.raises(Refused):
        proof.close(proof.goals[0], proof.evident(constant(1)))
    assert replayed(proof, 1000).goals


def test_a_restart_shares_nothing_that_a_proof_learns():
    claim = relate(abs(a), "=", a)
    first = Proof(claim, [], {}, 1000)
    positive, plain = Proof.again(first, [a > 0]), Proof.again(first, [])
    positive.assume(0)
    positive.learn(positive.facts[0])
    positive.rewrite_goals(refreshed(positive))
    assert not positive.goals[0].poly
    for other in (plain, Proof.again(first, [])):
        other.rewrite_goals(refreshed(other))
        assert other.goals[0].poly
        with pytest.raises(Refused, match="not established"):
            other.learn(positive.facts[0])
    with pytest.raises(Refused, match="applied"):
        Proof.again(positive, [])


def test_a_claim_that_was_read_lately_is_charged_the_same():
    claim = relate(Determinant(A * B), "=", (a + b) ** 3 / a)
    fresh, *again = Proof(claim, [], {}, 1000), *(started(claim, [], {}, 1000) for _ in range(2))
    assert [each.algebra.work for each in again] == [fresh.algebra.work] * 2
    with pytest.raises(TooLarge):
        started(claim, [], {}, 999 - fresh.algebra.work)


def test_the_evaluators_unknown_is_no_agreement(monkeypatch):
    monkeypatch.setattr(judging, "truth", lambda point, claim: Truth.UNKNOWN)
    monkeypatch.setattr(judging, "_at_a_witness", judging._at_a_witness.__wrapped__)  # No cache.
    assert judge(TRUE).status == "undecided"


def test_verdicts_travel_to_a_process_with_another_hash_seed():
    verdicts = [judge(x.T * A * x / a**2 >= 0, [DEFINITE]), judge(FALSE)]
    script = """if True:
        import pickle, sys
        from derivations.terms import Symbol
        from derivations.terms.digest import digest
        proved, refuted = verdicts = pickle.load(sys.stdin.buffer)
        assert proved and proved.theorem is None and Symbol("a") in proved.claim.free
        pickle.dump((verdicts, [*map(digest, verdicts)]), sys.stdout.buffer)"""
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps(verdicts),
        env={**os.environ, "PYTHONHASHSEED": seed},
    )
    back, digests = pickle.loads(output)
    assert back == verdicts
    assert back[0].hypotheses == (DEFINITE,)
    assert digests == [*map(digest, verdicts)]
    assert len(set(digests)) == 2
