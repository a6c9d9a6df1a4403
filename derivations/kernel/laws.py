"""Laws of inverses and determinants. Each gives polynomials that are zero."""

from __future__ import annotations

from collections.abc import Callable

from derivations.kernel.calculus import Algebra
from derivations.kernel.matrices import Matrix, joined
from derivations.kernel.polynomials import Poly, add, require, subtract


def _inverse(algebra: Algebra, matrix: Matrix) -> Matrix:
    require(0 not in algebra.sign(algebra.determinant(matrix)), "the matrix may be singular")
    return algebra.inverse(matrix)


def _determinants(algebra: Algebra, whole: Matrix, *parts: Matrix) -> list[Poly]:
    product = algebra.multiply(*map(algebra.determinant, parts))
    return [subtract(algebra.determinant(whole), product)]


def _sum(left: Matrix, right: Matrix) -> Matrix:
    return left.map(lambda *blocks: add(blocks), right)


def inverse(algebra: Algebra, a: Matrix) -> list[Poly]:
    """A⁻¹A = I, then AA⁻¹ = I."""
    back, identity = _inverse(algebra, a), algebra.identity(a.rows)
    products = algebra.chain(back, a), algebra.chain(a, back)
    return [block for product in products for block in product.map(subtract, identity).flat]


def product(algebra: Algebra, a: Matrix, b: Matrix) -> list[Poly]:
    """det AB = det A · det B."""
    return _determinants(algebra, algebra.chain(a, b), a, b)


def update(algebra: Algebra, a: Matrix, u: Matrix, v: Matrix) -> list[Poly]:
    """det(A + UV) = det A · det(I + VA⁻¹U)."""
    small = _sum(algebra.identity(v.rows), algebra.chain(v, _inverse(algebra, a), u))
    return _determinants(algebra, _sum(a, algebra.chain(u, v)), a, small)


def schur(algebra: Algebra, a: Matrix, b: Matrix, c: Matrix, d: Matrix) -> list[Poly]:
    """det [A B; C D] = det A · det(D − CA⁻¹B), which needs no inverse if B or C is zero."""
    rest = _complement(algebra, a, b, c, d)
    return _determinants(algebra, joined([[a, b], [c, d]]), a, rest)


def lower_schur(algebra: Algebra, a: Matrix, b: Matrix, c: Matrix, d: Matrix) -> list[Poly]:
    """det [A B; C D] = det D · det(A − BD⁻¹C)."""
    rest = _complement(algebra, d, c, b, a)
    return _determinants(algebra, joined([[a, b], [c, d]]), d, rest)


def _complement(algebra: Algebra, a: Matrix, b: Matrix, c: Matrix, d: Matrix) -> Matrix:
    fits = (b.rows, b.columns, c.rows, c.columns) == (a.rows, d.columns, d.rows, a.columns)
    require(fits, "the blocks do not line up")
    if any(b.flat) and any(c.flat):
        return d.map(subtract, algebra.chain(c, _inverse(algebra, a), b))
    return d


LAWS: dict[str, Callable[..., list[Poly]]] = {
    law.__name__: law for law in (inverse, product, update, schur, lower_schur)
}
