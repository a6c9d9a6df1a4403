"""No claim is both refuted by the evaluator and proved by the kernel. FUZZ=50 runs more."""

import os
from random import Random

import pytest
from support.opinions import refutes_and_is_not_proved
from support.random_terms import EVERYTHING, POLYNOMIAL, SHAPES, N, random_term, slips
from support.vocabulary import c, equal, exp, i, log, sqrt, x, y

from derivations import terms as t
from derivations.prover import judge

SEEDS = range(int(os.environ.get("FUZZ", "1")))


def identities(f, g, v, w, M, K):
    """For scalars f and g, vectors v and w, and square matrices M and K."""
    return [
        (equal((f + g) ** 2, f**2 + 2 * f * g + g**2),),
        (equal((M * K).T * v, K.T * (M.T * v)),),
        (equal(t.Trace(M * v * w.T), t.Sum(i, w[i] * (M * v)[i])),),
        (equal(t.Derivative(f * g, x), f * t.Derivative(g, x) + g * t.Derivative(f, x)),),
        (equal((M * K) ** -1, K**-1 * M**-1),),
        (equal(t.Determinant(f * M), f ** t.Dimension("n") * t.Determinant(M)),),
        (equal(log(f**2 * exp(g)), 2 * log(abs(f)) + g),),
        (equal(sqrt(f**2 * g), abs(f) * sqrt(g)),),
        (equal(v.T * M * w, w.T * M * v), t.Property(M, "symmetric")),
        (equal(v, M**-1 * w), equal(M * v, w)),
        (equal(g, c), equal(f * g, f * c), t.relate(f, "!=", 0)),
        (equal(v, w), equal(t.Norm(v - w) ** 2, 0)),
        (equal(f, g), equal(f**2, g**2), f >= 0, g >= 0),
        (f**2 + g**2 >= 2 * f * g,),
        (f * c <= g * c, f <= g, c >= 0),
        (1 / f > 1 / g, f < g, f > 0),
        (log(f) <= log(g), f <= g),
        (v.T * M * v > 0, t.Property(M, "positive definite"), t.relate(v, "!=", 0)),
        (t.Sum(i, y[i] * v[i] ** 2) >= 0, y[i] > 0),
        (t.Property(M.T * M + c * t.Identity(N), "invertible"), c > 0),
    ]


def random_identities(random, kinds):
    shapes = [t.SCALAR, (N, t.ONE), (N, N)]
    parts = [
        random_term(random, shape, random.randint(0, 1), kinds) for shape in shapes for _ in "12"
    ]
    return identities(*parts)


def spoilt(random, claim, hypotheses):
    """With one slip in the claim, or one hypothesis dropped or reversed."""
    if hypotheses and (random.random() < 0.5 or isinstance(claim, t.Property)):
        lost, *kept = random.sample(hypotheses, len(hypotheses))
        if isinstance(lost, t.Relation) and random.random() < 0.5:
            kept.append(t.Relation(lost.left, random.choice(["<=", ">=", "!="]), lost.right))
        return claim, kept
    sign = random.choice([claim.sign, claim.sign, claim.sign[0]])
    return t.Relation(random.choice(list(slips(claim.left))), sign, claim.right), hypotheses


@pytest.mark.parametrize("seed", SEEDS)
def test_a_true_claim_is_never_refuted(seed):
    verdicts = [
        judge(claim, hypotheses, search=False)
        for claim, *hypotheses in random_identities(Random(seed), EVERYTHING)
    ]
    assert [str(v) for v in verdicts if v.status == "refuted" or "internal" in v.message] == []
    assert any(verdicts)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_spoilt_claim_that_is_refuted_is_not_proved(seed):
    random = Random(seed)
    cases = random_identities(random, EVERYTHING if seed % 2 else POLYNOMIAL)
    refuted = [refutes_and_is_not_proved(*spoilt(random, claim, given)) for claim, *given in cases]
    assert sum(refuted) >= 5


@pytest.mark.parametrize("seed", SEEDS)
def test_a_slip_in_a_random_term_is_not_proved_harmless_while_it_is_refuted(seed):
    random = Random(seed)
    terms = [random_term(random, random.choice(SHAPES), 2) for _ in range(60)]
    claims = [equal(term, random.choice(list(slips(term)))) for term in terms]
    assert sum(refutes_and_is_not_proved(claim, search=False) for claim in claims) >= 30
