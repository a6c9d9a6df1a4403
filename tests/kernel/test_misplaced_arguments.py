"""Arguments that look right, but name what the kernel means by something else."""

import pytest

from derivations import terms as t
from derivations.kernel import Part, Proof, Refused, Theorem
from derivations.kernel.intern import with_serial
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import LENGTHS, UNIT, variables

n = t.Size.named("n")
a, x = t.Symbol("a"), t.Symbol("x")
A, B = t.Symbol("A", (n, n)), t.Symbol("B", (n, n))
i, k = t.Index("i", n), t.Index("k", n)


def test_a_block_with_no_entries_does_not_have_the_determinant_zero():
    proof, one = Proof(t.relate(a, "=", a + 1), [], {}, 1000), (t.ONE,)
    blocks = Matrix((), (), ()), Matrix((), one, ()), Matrix(one, (), ((),)), Matrix.scalar(UNIT)
    with pytest.raises(Refused, match="no entries"):
        proof.law("schur", *blocks)


@pytest.mark.parametrize("by_renaming", [False, True])
def test_an_index_that_is_yet_to_be_made_is_not_captured_by_a_sum(by_renaming):
    # Else, from rows of A that add up to 0, so would the entries of A ∘ B.
    premises = [t.relate(t.Sum(k, A[i, k]), "=", 0)]
    proof = Proof(t.relate(t.Trace(A * B.T), "=", 0), premises, {}, 10_000)
    proof.assume(0)
    algebra, (fact,) = proof.algebra, proof.facts
    (row,), entry = variables(fact.poly), proof.lowering.matrix(B, {}).flat[0]
    early = with_serial(algebra.fresh(row) // LENGTHS + 1, row)
    multiplier = algebra.rename(entry, {algebra.row(n): row, algebra.column(n): early})
    part = Part(fact, names={row: early}) if by_renaming else Part(fact, multiplier, summed=[row])
    with pytest.raises(Refused, match="out of range"):
        proof.combine([part])


UNIT_INTERVAL, FIRST_TWO = t.interval(0, 1), t.integers(0, 1)
POINT, COUNT = t.Variable("x", UNIT_INTERVAL), t.Variable("x", FIRST_TWO)


@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        ("antiderivative", (t.integral(x, POINT, UNIT_INTERVAL), x**2 / 2)),
        ("telescope", (t.integral(x, COUNT, FIRST_TWO), x * (x - 1) / 2)),
        (
            "substitution",
            (t.integral(x, x, UNIT_INTERVAL), x**2 / POINT, x**2 / POINT, UNIT_INTERVAL),
        ),
    ],
)
def test_a_free_variable_is_not_taken_for_the_bound_one_of_its_name(rule, arguments):
    # Else the integral of the constant c over (0, 1) would be 1/2 for each c between 0 and 1.
    with pytest.raises(Refused, match="in use"):
        Theorem.by_analysis(rule, arguments)
