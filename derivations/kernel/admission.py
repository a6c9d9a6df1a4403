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


class Admission:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._defined: set[Head] = set()

    def poly(self, poly: Poly) -> Poly:
        for monomial in poly:
            for (head, indices), exponent in monomial:
                ranges = [[v % LENGTHS for v in vs] for vs in (indices, head.parameters)]
                require(ranges[0] == ranges[1], "an index is out of range")
                require(exponent.denominator == 1 or head.kind in ("abs", "exp"), "a real power")
                if head not in self._defined:
                    self._head(head)
                if exponent < 0:
                    require(
                        0 not in self.algebra.signs.of_power((head, indices)), "may divide by 0"
                    )
        return poly

    def _head(self, head: Head) -> None:
        algebra = self.algebra
        require(algebra.owns(head), "an atom of another proof")
        for body in head.bodies:
            self.poly(body)
        if head.kind in ELEMENTARY and (domain := ELEMENTARY[head.kind].domain) != ANY:
            is_defined = algebra.sign(head.bodies[0]) <= domain
            require(is_defined, f"may take {head.kind} of 0, or outside its domain")
        if head.kind == "inverse":
            determinant = algebra.determinant(algebra.argument(head))
            require(0 not in algebra.sign(determinant), "may invert a singular matrix")
        self._defined.add(head)

    def matrix(self, matrix: Matrix) -> Matrix:
        for block, row, column in self.algebra.cells(matrix):
            own = [v for v in variables(self.poly(block)) if v // LENGTHS in (ROW, COLUMN, INNER)]
            require(set(own) <= {row, column}, "an index is out of range")
        return matrix
