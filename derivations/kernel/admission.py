"""What the prover supplies is let in only if it is known to be defined.

Otherwise a multiplier of 1/a would prove b = c from ab = ac.
"""

from __future__ import annotations

from derivations.kernel.calculus import Algebra
from derivations.kernel.elementary import ELEMENTARY
from derivations.kernel.intern import COLUMN, INNER, ROW
from derivations.kernel.matrices import Matrix
from derivations.kernel.polynomials import LENGTHS, Head, Poly, require, variables
from derivations.kernel.signs import ANY


def admit(algebra: Algebra, poly: Poly) -> Poly:
    for monomial, coefficient in poly.items():
        require(coefficient and all(k for _, k in monomial), "this is not in normal form")
        for (head, indices), exponent in monomial:
            algebra.require_alike(indices, head.parameters)
            require(exponent.denominator == 1 or head.kind in ("abs", "exp"), "a real power")
            require(algebra.owns(head), "an atom of another proof")
            if head.bodies and head not in algebra._defined:
                _admit_function(algebra, head)
            if exponent < 0:
                require(0 not in algebra.signs.of_power((head, indices)), "may divide by 0")
    return poly


def _admit_function(algebra: Algebra, head: Head) -> None:
    for body in head.bodies:
        admit(algebra, body)
    if head.kind in ELEMENTARY and (domain := ELEMENTARY[head.kind].domain) != ANY:
        is_defined = algebra.sign(head.bodies[0]) <= domain
        require(is_defined, f"may take {head.kind} of 0, or outside its domain")
    if head.kind == "inverse":
        regular(algebra, algebra.argument(head))
    algebra._defined.add(head)


def regular(algebra: Algebra, matrix: Matrix) -> Matrix:
    require(0 not in algebra.sign(algebra.determinant(matrix)), "the matrix may be singular")
    return matrix


def admit_matrix(algebra: Algebra, matrix: Matrix) -> Matrix:
    require(matrix.rows and matrix.columns, "a matrix has no entries")
    for block, row, column in algebra.cells(matrix):
        own = [v for v in variables(admit(algebra, block)) if v // LENGTHS in (ROW, COLUMN, INNER)]
        require(set(own) <= {row, column}, "an index is out of range")
    return matrix
