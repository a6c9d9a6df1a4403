"""Scalar algebra, by SymPy. Sums, entries and brackets go in as opaque atoms, and so come back
as they were written, out of reach of SymPy's faults with bound indices and matrices."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

import sympy

from derivations.algebra.monomials import Monomial, assembled, positive_first, signature
from derivations.algebra.tidying import Opens, monomials, nothing, tidy
from derivations.printing.as_sympy import SYMPY_FUNCTIONS
from derivations.terms import (
    SCALAR,
    Add,
    Apply,
    Constant,
    DerivationsError,
    Dimension,
    Mul,
    Named,
    Power,
    Term,
    as_term,
    constant_value,
)

MAX_CRAMER_ATOMS = 4


class NoTerm(DerivationsError):
    """SymPy's answer needs a function that terms do not have."""


class Atoms:
    """A two-way translation, which remembers the order in which it met each atom."""

    def __init__(self, opens: Opens = nothing, positive: Sequence[Term] = ()) -> None:
        self._opens = opens
        self._positive = positive
        self._symbols: dict[Hashable, Any] = {}
        self._brackets: dict[Any, Term] = {}
        self.radicands: dict[Any, Term] = {}
        self.terms: dict[Any, Term] = {}

    def symbol(self, atom: Term) -> Any:
        if signature(atom) not in self._symbols:
            is_positive = isinstance(atom, Dimension) or atom in self._positive
            facts = {"positive": True} if is_positive else {"real": True}
            symbol = sympy.Symbol(f"t{len(self.terms):04}", **facts)
            self._symbols[signature(atom)], self.terms[symbol] = symbol, atom
        return self._symbols[signature(atom)]

    def expression(self, term: Term) -> Any:
        return sympy.Add(*map(self.product, monomials(term)))

    def product(self, part: Monomial) -> Any:
        powers = (
            (self._base(base) if k.denominator == 1 else self._radicand(base)) ** sympy.Rational(k)
            for base, k in part.powers
        )
        return sympy.Mul(sympy.Rational(part.number), *powers)

    def _radicand(self, base: Term) -> Any:
        """Closed, or SymPy would pull absolute values out of the root."""
        self.radicands[self.symbol(base)] = base
        return self.symbol(base)

    def _base(self, base: Term) -> Any:
        match base:
            case Apply("gamma", argument) if constant_value(argument) is not None:
                return self.symbol(base)
            case Apply(function, argument):
                return SYMPY_FUNCTIONS[function](self._whole(argument))
            case Power(inner, exponent):
                return self._whole(inner) ** self._whole(exponent)
            case Named(_, value) if self._opens(base):
                return self.expression(value)
            case Add() if self._opens(base):
                self._brackets[self.expression(base)] = base
                return self.expression(base)
            case Add():
                return self.symbol(base)
        return self.symbol(base) if monomials(base) == [Monomial.of(base)] else self._whole(base)

    def _whole(self, term: Term) -> Any:
        parts = monomials(term)
        if len(parts) < 2:
            return self.expression(term)
        if parts[0].number < 0:
            return -self._base(assembled([-part for part in parts]))
        return self._base(assembled(parts))

    def term(self, expression: Any) -> Term:
        return tidy(self._back(expression))

    def _back(self, expression: Any) -> Term:
        if expression in self.terms:
            return self.terms[expression]
        if expression.is_Rational:
            return as_term(Fraction(expression.p, expression.q))
        if expression is sympy.pi:
            return Constant("pi")
        if expression is sympy.E:
            return Apply("exp", as_term(1))
        if expression.is_Add and -expression in self._brackets:
            return -self._brackets[-expression]
        if expression.is_Add:
            ordered = sorted(expression.args, key=_reading_order)
            return assembled(positive_first(monomials(Add(tuple(map(self._back, ordered))))))
        parts = [self._back(part) for part in expression.args]
        if expression.is_Mul:
            return Mul(tuple(parts))
        if expression.is_Pow:
            return Power(*parts)
        if expression.func is sympy.polygamma and expression.args[0] == 0:
            return Apply("digamma", parts[1])
        if expression.func is sympy.sign:
            return parts[0] / abs(parts[0])
        for name, function in SYMPY_FUNCTIONS.items():
            if expression.func is function:
                return Apply(name, parts[0])
        raise NoTerm(f"the answer needs {expression.func.__name__}, which terms cannot express")


def _reading_order(expression: Any) -> tuple[list[str], Any]:
    return sorted(map(str, expression.free_symbols)), sympy.default_sort_key(expression)


def partials(part: Monomial, varies: Opens) -> list[tuple[Term, Term]]:
    """Each atom of a scalar product that varies, with the product's derivative by it."""
    atoms = Atoms()
    expression = atoms.product(part)
    return [
        (atom, atoms.term(sympy.diff(expression, symbol)))
        for symbol, atom in list(atoms.terms.items())
        if varies(atom)
    ]


def folded_constants(term: Term) -> Term:
    """With what SymPy cancels on sight, such as exp(1)·exp(−1)."""
    atoms = Atoms()
    return atoms.term(atoms.expression(term)) if term.shape == SCALAR else term


def by_cramer(rows: Sequence[Sequence[Term]], right: Sequence[Term]) -> list[Term] | None:
    """The solution of a linear system, unless it is too long to write out."""
    atoms = Atoms(lambda bracket: isinstance(bracket, Add))
    square = sympy.Matrix([[atoms.expression(entry) for entry in row] for row in rows])
    column = sympy.Matrix([atoms.expression(entry) for entry in right])
    if len(rows) > 2 and len(square.free_symbols) > MAX_CRAMER_ATOMS:
        return None
    determinant = sympy.expand(square.det(method="berkowitz"))
    if determinant == 0:
        raise ZeroDivisionError
    numerators = square.adjugate(method="berkowitz") * column
    return [
        atoms.term(sympy.factor_terms(sympy.expand(numerator)) / sympy.factor_terms(determinant))
        for numerator in numerators
    ]
