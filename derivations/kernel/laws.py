"""Laws of inverses and determinants. Each gives polynomials that are zero."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from derivations.kernel.admission import regular
from derivations.kernel.calculus import Algebra
from derivations.kernel.matrices import Matrix, joined
from derivations.kernel.polynomials import Poly, require, subtract


def _determinants(algebra: Algebra, whole: Matrix, *parts: Matrix) -> list[Poly]:
    product = algebra.multiply(*map(algebra.determinant, parts))
    return [subtract(algebra.determinant(whole), product)]


def inverse(algebra: Algebra, a: Matrix) -> list[Poly]:
    """A⁻¹A = I, then AA⁻¹ = I."""
    back, identity = algebra.inverse(regular(algebra, a)), algebra.identity(a.rows)
    products = algebra.chain(back, a), algebra.chain(a, back)
    return [block for product in products for block in product.map(subtract, identity).flat]


def product(algebra: Algebra, a: Matrix, b: Matrix) -> list[Poly]:
    """det AB = det A · det B."""
    return _determinants(algebra, algebra.chain(a, b), a, b)


def update(algebra: Algebra, a: Matrix, u: Matrix, v: Matrix) -> list[Poly]:
    """det(A + UV) = det A · det(I + VA⁻¹U)."""
    small = algebra.chain(v, algebra.inverse(regular(algebra, a)), u).plus(algebra.identity(v.rows))
    return _determinants(algebra, a.plus(algebra.chain(u, v)), a, small)


def schur(turn: int, algebra: Algebra, *blocks: Matrix) -> list[Poly]:
    """det [A B; C D] = det A · det(D − CA⁻¹B), which needs no inverse if B or C is zero.

    With a turn of −1 it is det D · det(A − BD⁻¹C).
    """
    a, b, c, d = blocks[::turn]
    fits = (b.rows, b.columns, c.rows, c.columns) == (a.rows, d.columns, d.rows, a.columns)
    require(fits, "the blocks do not line up")
    if any(b.flat) and any(c.flat):
        d = d.map(subtract, algebra.chain(c, algebra.inverse(regular(algebra, a)), b))
    return _determinants(algebra, joined([blocks[:2], blocks[2:]]), a, d)


LAWS: dict[str, Callable[..., list[Poly]]] = {f.__name__: f for f in (inverse, product, update)}
LAWS |= {"schur": partial(schur, 1), "lower_schur": partial(schur, -1)}
