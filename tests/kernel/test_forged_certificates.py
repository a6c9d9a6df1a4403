"""Whatever a prover hands the kernel, a false step does not become a theorem."""

from fractions import Fraction

import pytest
from flint import fmpq
from support.vocabulary import equal

from derivations.kernel import Part, Proof, Refused, Theorem, cases
from derivations.kernel.polynomials import ZERO, constant, scale, single, variables
from derivations.kernel.premises import Fact
from derivations.kernel.signs import NIL
from derivations.prover.search.derived import solved, symmetrised
from derivations.terms import ONE, Apply, Dimension, Index, Property, Size, Sum, Symbol, relate

n, p = Size.named("n"), Size.named("p")
a, b, c = Symbol("a"), Symbol("b"), Symbol("c")
x, y, z = Symbol("x", (n, ONE)), Symbol("y", (n, ONE)), Symbol("z", (p, ONE))
A = Symbol("A", (n, n))
i = Index("i", n)


def start(claim, *premises, case=None):
    proof = Proof(claim, premises, case or {}, 100_000)
    for number in range(len(premises)):
        proof.assume(number)
    for fact in proof.facts:
        proof.learn(fact)
    return proof


def lower(proof, term):
    return proof.lowering.matrix(term, {}).blocks[0][0]


def divide_by_a(proof):
    return proof.combine([Part(proof.facts[0], lower(proof, 1 / a))])


def test_an_honest_certificate_gives_a_theorem_with_the_hypotheses_it_used():
    premises = equal(a * b, a * c), relate(a, "!=", 0), relate(b, ">", 5)
    proof = start(equal(b, c), *premises)
    proof.close(proof.goals[0], divide_by_a(proof))
    assert set(premises[:2]) <= set(Theorem([proof]).hypotheses)


def test_a_multiplier_may_not_divide_by_what_may_be_zero():
    with pytest.raises(Refused, match="divide by 0"):
        divide_by_a(start(equal(b, c), equal(a * b, a * c)))


def test_a_multiplier_may_not_invert_what_may_be_singular():
    proof = start(equal(x, 0), equal(A * x, 0))
    with pytest.raises(Refused, match="singular"):
        proof.combine([Part(proof.facts[0], lower(proof, A**-1))])
    with pytest.raises(Refused, match="singular"):
        proof.law("inverse", proof.lowering.matrix(A, {}))


def test_a_division_may_not_hide_inside_a_function():
    proof = start(equal(b, c))
    for term in (Apply("exp", 1 / a), Apply("log", a), Sum(i, 1 / x[i])):
        with pytest.raises(Refused, match="0"):
            proof.evident(lower(proof, term))


def test_a_signed_atom_has_no_real_power():
    proof = start(relate(a, ">=", 0))
    (((atom, _),),) = lower(proof, a)
    with pytest.raises(Refused, match="real power"):
        proof.square(single(atom, Fraction(1, 2)))


def test_a_wrong_multiplier_leaves_a_remainder():
    proof = start(equal(a, 2 * b), equal(a, b))
    with pytest.raises(Refused, match="remainder"):
        proof.close(proof.goals[0], proof.combine([Part(proof.facts[0], constant(2))]))


def test_a_fact_cannot_be_made_up_or_brought_from_another_proof():
    proof, other = start(equal(a, b)), start(equal(a, b), equal(a, b))
    for fact in (Fact(proof.goals[0].poly, NIL), other.facts[0], proof.goals[0]):
        with pytest.raises(Refused, match="not established"):
            proof.close(proof.goals[0], fact)


def test_an_index_cannot_move_to_another_range():
    proof = start(equal(Dimension("n"), Dimension("p")), equal(x, 0), equal(z, 0))
    (own,), (other,) = (variables(fact.poly) for fact in proof.facts)
    with pytest.raises(Refused, match="range"):
        proof.combine([Part(proof.facts[0], names={own: other})])


def test_an_inequality_turns_round_under_a_negative_multiplier():
    proof = start(relate(-a, ">=", 0), relate(a, ">=", 0))
    with pytest.raises(Refused, match="weaker"):
        proof.close(proof.goals[0], proof.combine([Part(proof.facts[0], constant(-1))]))


def test_a_square_is_not_strictly_positive():
    proof = start(relate(a**2, ">", 0))
    with pytest.raises(Refused, match="weaker"):
        proof.close(proof.goals[0], proof.square(lower(proof, a)))


def test_squares_order_only_what_is_not_negative():
    proof = start(relate(a, ">=", -a))
    value = lower(proof, a)
    with pytest.raises(Refused, match="negative"):
        proof.by_squares(proof.evident(value), scale(value, -1), proof.evident(ZERO))


def test_the_diagonal_says_nothing_of_the_other_entries():
    proof = start(equal(A, 0), equal(A[i, i], 0))
    (((atom, _),),) = proof.facts[0].poly
    with pytest.raises(Refused, match="every entry"):
        proof.replace(atom[0], proof.facts[0])
    with pytest.raises(Refused):
        solved(proof, proof.facts[0], atom)


def test_only_an_equation_replaces_an_atom():
    proof = start(equal(a, 0), relate(a, "<=", 0))
    (((atom, _),),) = proof.facts[0].poly
    with pytest.raises(Refused, match="no equation"):
        solved(proof, proof.facts[0], atom)


def test_an_equation_is_not_solved_by_dividing_by_what_may_be_zero():
    proof = start(equal(b, 0), equal(a * b, 0))
    (((atom, _),),) = lower(proof, b)
    with pytest.raises(Refused, match="divide by 0"):
        solved(proof, proof.facts[0], atom)


def test_the_form_of_a_vector_that_may_be_zero_is_not_positive():
    proof = start(x.T * A * x > 0, Property(A, "positive definite"))
    form = proof.quadratic_form(proof.definite[0], proof.lowering.matrix(x, {}), True)
    with pytest.raises(Refused, match="weaker"):
        proof.close(proof.goals[0], form)


def test_skew_symmetry_is_no_symmetry():
    proof = start(Property(A, "symmetric"), equal(A, -A.T))
    head = next(iter(proof.facts[0].poly))[0][0][0]
    with pytest.raises(Refused, match="symmetry"):
        symmetrised(proof, proof.facts[0], head)


def test_a_claim_for_each_index_cannot_be_denied_for_each():
    with pytest.raises(Refused, match="denied"):
        start(relate(x[i], ">", 0)).deny()


def test_no_premise_is_differentiated_with_signs_in_hand():
    proof = start(equal(a, b), relate(a, ">", 0))
    with pytest.raises(Refused, match="before"):
        proof.assume(0)


def test_an_open_goal_gives_no_theorem():
    with pytest.raises(Refused, match="not finished"):
        Theorem([start(equal(a, b))])


def test_one_size_is_not_all_sizes():
    claim = equal(Sum(i, x[i] * y[i]), Sum(i, x[i]) * Sum(i, y[i]))
    one = start(claim, case=cases("n", 1)[0])
    assert not one.goals
    for proofs in ([one], [one, one]):
        with pytest.raises(Refused, match="cover"):
            Theorem(proofs)


@pytest.mark.parametrize("length", [Size(0), n.minus(ONE), n.minus(p)])
def test_an_index_may_not_run_over_a_range_that_may_be_empty(length):
    # Otherwise the sum of 1 over it, which is its length, would be positive.
    proof = start(relate(Dimension("n"), ">", 1))
    with pytest.raises(Refused, match="may be empty"):
        proof.combine([Part(proof.evident(constant(1)), summed=[proof.algebra.variable(length)])])


def test_a_whole_power_does_not_round_an_exponent_that_turns_out_to_be_a_fraction():
    proof = start(equal(a, 1), equal(2 * b, 1))
    power = proof.evident(proof.algebra.whole_power(lower(proof, a), lower(proof, b)))
    (((exponent, _),),) = lower(proof, b)
    rewritten = proof.rewrite(power, solved(proof, proof.facts[0], exponent))
    assert rewritten.poly == lower(proof, Apply("sqrt", a))


def test_a_term_that_is_zero_is_not_negative():
    proof = start(equal(a, b), equal(a, 0))
    (((atom, _),),) = lower(proof, a)
    for poly in ({(): fmpq(0)}, single(atom, 0)):
        with pytest.raises(Refused, match="normal form"):
            proof.evident(poly)


def test_an_atom_of_another_proof_does_not_pass_for_the_one_with_its_number():
    proof, other = start(equal(a + b, c), equal(b, 0)), start(equal(Apply("exp", a), 0))
    (((foreign, _),),) = other.goals[0].poly
    assert single(foreign) == lower(proof, b)
    nothing = proof.combine([Part(proof.evident(ZERO), lower(proof, b))])
    with pytest.raises(Refused, match="another proof"):
        proof.evident(single(foreign))
    with pytest.raises(Refused, match="another proof"):
        proof.congruent(foreign[0], [nothing])
    with pytest.raises(Refused, match="another proof"):
        proof.replace(foreign[0], proof.facts[0])


@pytest.mark.parametrize("cut", [Size(0), n, n.plus(ONE), Size(-1), ONE, p])
def test_a_size_cannot_be_cut_so_that_a_piece_may_be_empty(cut):
    with pytest.raises(Refused, match="may be empty"):
        Proof(equal(x, y), [], {}, 1000, {n: cut})
