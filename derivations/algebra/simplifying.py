"""The shortest honest way to write a derivative."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from derivations.algebra.entries import stacked
from derivations.algebra.monomials import (
    Monomial,
    assembled,
    chain_term,
    flipped,
    is_mirrored,
)
from derivations.algebra.names import length, rewritten
from derivations.algebra.scalars import Atoms
from derivations.algebra.tidying import factored, monomials, shared_scalars, tidy
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    Div,
    Entry,
    Mul,
    Named,
    Norm,
    Power,
    Property,
    Relation,
    Statement,
    Sum,
    Term,
    Trace,
    Transpose,
    constant_value,
    free_indices,
    subterms,
)
from derivations.terms.digest import structure

MAX_FACTORED_LENGTH = 400


def symmetric_matrices(hypotheses: Sequence[Statement]) -> list[Term]:
    """By a quality, or by an equation S = Sᵀ."""
    said = [h.matrix for h in hypotheses if isinstance(h, Property) and h.quality != "invertible"]
    equations = [h.terms for h in hypotheses if isinstance(h, Relation) and h.sign == "="]
    return said + [a for sides in equations for a, b in (sides, sides[::-1]) if b == Transpose(a)]


def symmetrised(term: Term, hypotheses: Sequence[Statement]) -> Term:
    """Without the transposes of matrices that are assumed to be symmetric."""
    known = symmetric_matrices(hypotheses)

    def rule(part: Term) -> Term | None:
        return part.argument if isinstance(part, Transpose) and part.argument in known else None

    def oriented(part: Term) -> Term | None:
        """uᵀAv and vᵀAu are now one number, and so are written one way."""
        if not isinstance(part, Mul) or part.shape != SCALAR or len(part.chains()) > 1:
            return None
        if not any(inner in known for inner in subterms(part)):
            return None
        return min(
            part, rewritten(Mul(tuple(map(flipped, part.factors[::-1]))), rule), key=structure
        )

    if not known:
        return term
    parts = monomials(rewritten(term, rule))
    turned = [
        replace(p, powers=tuple((rewritten(b, oriented), k) for b, k in p.powers)) for p in parts
    ]
    return tidy(assembled(turned, term.shape))


def as_squares(term: Term) -> Term:
    """‖Xv‖² for vᵀXᵀXv, and for the trace of VᵀXᵀXV."""

    def squared(atom: Term) -> Term:
        product = atom.argument if isinstance(atom, Trace) else atom
        if isinstance(atom, Sum):
            return Sum(atom.index, as_squares(atom.body))
        if (
            isinstance(product, Mul)
            and len(links := product.factors) % 2 == 0
            and is_mirrored(links)
        ):
            return Norm(chain_term(links[len(links) // 2 :])) ** 2
        return atom

    parts = monomials(term)
    changed = [replace(p, powers=tuple((squared(b), k) for b, k in p.powers)) for p in parts]
    return tidy(assembled(changed, term.shape))


@lru_cache(maxsize=1024)
def simplified(term: Term) -> Term:
    """Fractions combined where that is shorter, and common factors pulled out."""
    parts = monomials(assembled([_shortened(part) for part in monomials(term)], term.shape))
    opened = monomials(assembled(parts, term.shape), _holds_totals)
    parts = opened if len(opened) <= len(parts) + 1 else parts
    plain = assembled(parts, term.shape)
    if len(parts) < 2:
        return plain
    pulled = factored(parts)
    shortened = _shortened(pulled).term()
    if shortened == pulled.term():
        # Pulling out a factor must gain something, and leave no fraction within a fraction.
        is_nested = any(k < 0 for _, k in pulled.powers) and any(
            k < 0 for part in parts for _, k in (part * shared_scalars(parts) ** -1).powers
        )
        return plain if is_nested or length(shortened) + 1 >= length(plain) else shortened
    return min(plain, shortened, key=length)


def _holds_totals(bracket: Term) -> bool:
    """Whether it is a bracket around whole sums, and not around what they sum."""
    is_scalar_bracket = isinstance(bracket, Add) and bracket.shape == SCALAR
    return (
        is_scalar_bracket
        and any(isinstance(part, Sum | Norm) for part in subterms(bracket))
        and not free_indices(bracket)
    )


def _shortened(part: Monomial) -> Monomial:
    def inside(atom: Term) -> Term:
        return Sum(atom.index, simplified(atom.body)) if isinstance(atom, Sum) else atom

    part = Monomial(
        part.number, tuple((inside(b), k) for b, k in part.powers), tuple(map(inside, part.chain))
    )
    if not any(map(_is_compound, dict(part.powers))) or length(part.term()) > MAX_FACTORED_LENGTH:
        return part
    best = min([part.scalar.term(), *_forms(part.scalar)], key=length)
    parts = monomials(best)
    return (
        replace(factored(parts), chain=part.chain) if parts else replace(part, number=Fraction(0))
    )


def _is_compound(term: Term) -> bool:
    """Whether a bracket or a name holds more than a polynomial."""
    return isinstance(term, Add | Named) and any(
        isinstance(part, Apply)
        or (isinstance(part, Div) and constant_value(part.denominator) is None)
        or (
            isinstance(part, Power)
            and (constant_value(part.exponent) or Fraction(1)).denominator > 1
        )
        for part in subterms(term)
    )


def _forms(part: Monomial) -> Iterator[Term]:
    for opens in (_is_compound, lambda bracket: _is_compound(bracket) or _is_small(bracket)):
        atoms = Atoms(opens)
        expression = _with_radicands_opened(sympy.factor(atoms.product(part)), atoms)
        yield atoms.term(expression)
        yield atoms.term(_by_data(expression, atoms))
        if (named := _refolded(expression, atoms, part)) is not None:
            yield atoms.term(named)


def _with_radicands_opened(expression: Any, atoms: Atoms) -> Any:
    """Where they stand outside their roots, so that they can cancel."""
    values = {symbol: atoms.expression(base) for symbol, base in list(atoms.radicands.items())}
    factors = sympy.Mul.make_args(expression)
    opened = (
        sympy.factor(f.xreplace(values)) if f.is_Add and f.is_polynomial(*values) else f
        for f in factors
    )
    return sympy.Mul(*opened) if values else expression


def _is_small(bracket: Term) -> bool:
    """As 1 − y is."""
    return isinstance(bracket, Add) and any(constant_value(part) for part in bracket.terms)


def _by_data(expression: Any, atoms: Atoms) -> Any:
    """Each factor that is linear in an entry of the data, as that entry's multiple and the rest."""
    for symbol, atom in atoms.terms.items():
        if not isinstance(atom, Entry):
            continue
        slope = sympy.factor(sympy.diff(expression, symbol))
        if slope != 0 and all(
            isinstance(atoms.terms[s], Entry) and s != symbol for s in slope.free_symbols
        ):
            rest = sympy.factor(expression.subs(symbol, 0))
            if rest != 0:
                return sympy.factor_terms(slope * symbol + rest)
    return expression


def _refolded(expression: Any, atoms: Atoms, part: Monomial) -> Any:
    """In the author's own name for a function of an exponential, such as a sigmoid."""
    for name in (t for t in subterms(part.term()) if isinstance(t, Named) and t.shape == SCALAR):
        value, stand_in = atoms.expression(name.value), sympy.Dummy(positive=True)
        if len(powers := value.atoms(sympy.exp)) == 1:
            [power] = powers
            roots = sympy.solve(
                value.subs(power, stand_in) - atoms.symbol(name), stand_in, check=False
            )
            if len(roots) == 1:
                return sympy.factor(expression.subs(power, roots[0]))
    return None


def in_matrix_notation(term: Term) -> Term:
    """Sums over rows, such as Σ wᵢxᵢxᵢᵀ, as products of matrices, where they are such."""

    def rule(part: Term) -> Term | None:
        if not isinstance(part, Sum) or part.shape == SCALAR or len(monomials(part.body)) != 1:
            return None
        [summand] = monomials(part.body)
        first, rest = summand.chain[0], replace(summand, chain=summand.chain[1:])
        if first.shape[1] != ONE:
            return None
        left, right = stacked(part.index, flipped(first)), stacked(part.index, rest.term())
        return None if left is None or right is None else left.T * right

    return tidy(rewritten(tidy(term), rule))
