"""Matrix algebra, by SymPy: derivatives of linear and quadratic forms, and linear systems.

SymPy's matrix calculus is reliable on products of affine factors, while a scalar stays a 1×1
matrix. Whatever does not vary goes in as an opaque `MatrixSymbol`, and comes back as written.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from derivations.algebra.monomials import Monomial
from derivations.algebra.names import exposed, meaning
from derivations.algebra.tidying import monomials, tidy
from derivations.terms import ONE, Add, Mul, Named, Norm, Sum, Symbol, Term, Transpose, as_term


class _Unreliable(Exception):
    """The term is of a kind that SymPy gets wrong, or cannot differentiate."""


@lru_cache(maxsize=1024)
def matrix_derivative(term: Term, variable: Term) -> Term | None:
    """The gradient of a quadratic scalar, or the Jacobian of an affine column. Otherwise None."""
    is_column = isinstance(variable, Symbol) and variable.shape[0] != variable.shape[1] == ONE
    if not is_column or term.shape[1] != ONE or variable not in term.free:
        return None
    try:
        return _MatrixCalculus(variable).derivative(term)
    except _Unreliable:
        return None


def left_divided(matrix: Term, right: Term) -> Term:
    """The U with matrix·U = right. `sympy.solve` takes no matrices, so these are blocks."""
    a, b = sympy.symbols("a b", commutative=False)
    [solution] = sympy.Matrix([[a]]).LUsolve(sympy.Matrix([b]))
    blocks = {1 / a: matrix**-1, b: right}
    return Mul(tuple(blocks.get(factor) or as_term(factor) for factor in solution.args))


@lru_cache(maxsize=256)
def _differentiated(product: Any, variable: Any) -> Any:
    """Many terms are one product to SymPy, which is slow at this."""
    return product.diff(variable).doit()


def _normalised(bracket: Any) -> tuple[Any, Any]:
    """A number, and a key that all multiples share: SymPy moves numbers into brackets."""
    whole = bracket.doit().expand()
    parts = [part.as_coeff_mmul() for part in (whole.args if whole.is_MatAdd else [whole])]
    scale, _ = min(parts, key=lambda part: str(part[1]))
    return scale, frozenset((number / scale, product.doit()) for number, product in parts)


class _MatrixCalculus:
    def __init__(self, variable: Term) -> None:
        self._variable = variable
        self._symbols: dict[Term, Any] = {}
        self._terms: dict[Any, Term] = {}
        self._brackets: dict[Any, tuple[Any, Term]] = {}

    def _varies(self, term: Term) -> bool:
        return self._variable in term.free

    def derivative(self, term: Term) -> Term:
        found = [self._of_product(p) for p in monomials(meaning(term)) if self._varies(p.term())]
        if not found:
            raise _Unreliable
        return tidy(Add(tuple(found)))

    def _of_product(self, part: Monomial) -> Term:
        moving, fixed = part.split(self._varies)
        is_product = any(isinstance(base, Mul) for base, _ in moving.powers)
        match moving.powers, part.chain:
            case (), (Named(_, value),):
                value = self.derivative(value)
            case (), chain if sum(map(self._varies, chain)) == 1:
                # SymPy's derivative of a column is the transpose of the Jacobian.
                value = self._differentiated(chain).T
            case ((Named(_, value), 1),), ():
                value = self.derivative(value)
            case ((Sum(index, body), 1),), ():
                value = Sum(index, self.derivative(body))
            case ((Mul(links), 1),), ():
                value = self._differentiated(links)
            case ((Norm(column) | (Add() as column), 2),), () if column.shape[1] == ONE:
                value = self._differentiated([column.T, column])
            case _:
                raise _Unreliable
        is_new_sum = is_product and value not in self._symbols
        summands = value.terms if isinstance(value, Add) and is_new_sum else (value,)
        return Add(tuple(Mul((fixed.scalar.term(), summand)) for summand in summands))

    def _differentiated(self, links: Sequence[Term]) -> Term:
        if sum(map(self._varies, links)) > 2:
            raise _Unreliable
        product = sympy.MatMul(*map(self._affine, links))
        return self._back(_differentiated(product, self._symbol(self._variable)))

    def _symbol(self, term: Term) -> Any:
        if term not in self._symbols:
            sizes = (1 if size == ONE else sympy.Symbol(str(size)) for size in term.shape)
            self._symbols[term] = sympy.MatrixSymbol(f"M{len(self._symbols):04}", *sizes)
            self._terms[self._symbols[term]] = term
        return self._symbols[term]

    def _affine(self, term: Term) -> Any:
        if isinstance(term, Transpose):
            return self._affine(term.argument).T
        if term == self._variable or not self._varies(term):
            return self._symbol(term)
        if ONE not in term.shape:
            raise _Unreliable
        whole = sympy.MatAdd(*map(self._summand, monomials(exposed(term, [self._variable]))))
        for expression, written in ((whole.T, term.T), (whole, term)):
            scale, key = _normalised(expression)
            self._brackets.setdefault(key, (scale, written))
        return whole.doit()

    def _summand(self, part: Monomial) -> Any:
        moving, fixed = part.split(self._varies)
        match moving.powers, part.chain:
            case (), links:
                links = links or (Monomial(powers=part.powers).term(),)
                fixed = fixed if part.chain else Monomial(part.number)
            case ((Mul(links), 1),), ():
                pass
            case _:
                raise _Unreliable
        varying = [link for link in links if self._varies(link)]
        if fixed.powers or varying not in ([], [self._variable], [self._variable.T]):
            raise _Unreliable
        return sympy.MatMul(sympy.Rational(part.number), *map(self._affine, links))

    def _back(self, expression: Any) -> Term:
        if expression.is_Rational:
            return as_term(Fraction(expression.p, expression.q))
        if expression in self._terms:
            return self._terms[expression]
        if isinstance(expression, sympy.MatAdd):
            scale, key = _normalised(expression)
            if key in self._brackets:
                written_scale, written = self._brackets[key]
                return self._back(scale / written_scale) * written
            return Add(tuple(map(self._back, expression.args)))
        if isinstance(expression, sympy.MatMul):
            return Mul(tuple(map(self._back, expression.args)))
        if isinstance(expression, sympy.Transpose):
            return self._back(expression.arg).T
        raise _Unreliable
