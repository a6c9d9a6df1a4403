"""Solving one equation for one unknown, line by line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import sympy

from derivations.algebra.calculus import derivative
from derivations.algebra.conditions import is_compared_with_zero
from derivations.algebra.matrices import left_divided
from derivations.algebra.members import as_symbol, carrier, with_symbol
from derivations.algebra.monomials import (
    Monomial,
    assembled,
    inverted,
    positive_first,
    zero,
)
from derivations.algebra.names import exposed, holds, put, rewritten
from derivations.algebra.scalars import Atoms, NoTerm
from derivations.algebra.simplifying import in_matrix_notation, symmetrised
from derivations.algebra.tidying import (
    Opens,
    content,
    everything,
    monomials,
    shared_scalars,
    tidy,
)
from derivations.prover import signs
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Identity,
    Index,
    Mul,
    Power,
    Relation,
    Stack,
    Statement,
    Sum,
    Symbol,
    Term,
    conditions,
    constant_value,
    free_indices,
    fresh_index,
    relate,
    subterms,
)

MAX_DEGREE = 2


class ProposedStep(NamedTuple):
    statement: Relation
    wording: tuple[str | Term, ...]


@dataclass(frozen=True)
class LinearForm:
    """Σ coefficient·unknown + constant."""

    coefficients: dict[Term, Term]
    constant: Term


def linear_form(term: Term, unknowns: Sequence[Term]) -> LinearForm | None:
    """None unless the term is a scalar or a column, and linear in scalars and columns."""
    if any(part.shape[1] != ONE for part in (term, *unknowns)):
        return None
    term = exposed(term, unknowns)
    coefficients = {}
    for unknown in unknowns:
        slope = derivative(term, unknown)
        slope = tidy(slope.T) if term.shape == SCALAR else slope
        if holds(slope, unknowns):
            return None
        coefficients[unknown] = slope
    if any(holds(side, unknowns) for c in conditions(relate(term, "=", 0)) for side in c.terms):
        return None
    return LinearForm(coefficients, tidy(put(term, {u: zero(u.shape) for u in unknowns})))


def cleared(term: Term, hypotheses: Sequence[Statement]) -> Term:
    """One side of `term = 0`, without the common factors that cannot be zero."""
    parts = monomials(term)
    if not parts:
        return term
    safe = tuple(
        (base, exponent)
        for base, exponent in shared_scalars(parts).powers
        if exponent < 0 or _is_not_zero(base, hypotheses)
    )
    divisor = Monomial(content(parts) * (1 if parts[0].number > 0 else -1), safe)
    parts = [part * divisor**-1 for part in parts]
    if all(len(p.chain) > 1 and p.chain[0] == parts[0].chain[0] for p in parts) and inverted(
        parts[0].chain[0]
    ):
        parts = [replace(part, chain=part.chain[1:]) for part in parts]
    return tidy(assembled(parts))


def _is_not_zero(factor: Term, hypotheses: Sequence[Statement]) -> bool:
    bounds = [h for h in hypotheses if is_compared_with_zero(h, "<", ">", "!=")]
    return signs.is_evident(relate(factor, "!=", 0), [h for h in bounds if h.terms[0] == factor])


def one_side(equation: Relation, unknowns: Sequence[Symbol], given: Sequence[Statement]) -> Term:
    """A plain term that is zero where the equation holds."""
    difference = exposed(equation.left - equation.right, unknowns)
    return cleared(symmetrised(tidy(difference), given), given)


def collected(
    equation: Relation, unknown: Symbol, hypotheses: Sequence[Statement]
) -> ProposedStep | None:
    """A·unknown = b, for an equation that is linear in a column."""
    form = linear_form(one_side(equation, [unknown], hypotheses), [unknown])
    is_system = form is not None and form.constant.shape == unknown.shape != SCALAR
    return next(iter(_for_column(form, unknown, hypotheses)), None) if form and is_system else None


def _for_member(
    equation: Relation, member: Term, hypotheses: Sequence[Statement]
) -> list[ProposedStep]:
    """Where the equation holds no other member of the family."""
    symbol, standing = as_symbol(member), partial(with_symbol, member=member)
    if carrier(member) in (own := equation.map(standing)).free:
        return []

    def back(term: Term) -> Term:
        return put(term, {symbol: member})

    lines = [
        ProposedStep(statement.map(back), tuple(member if w == symbol else w for w in wording))
        for statement, wording in isolated(own, symbol, [h.map(standing) for h in hypotheses])
    ]
    return lines[1:] if lines[1:] and lines[0].statement == equation else lines


def isolated(
    equation: Relation, unknown: Term, hypotheses: Sequence[Statement]
) -> list[ProposedStep]:
    """Lines that end in `unknown = value`. There are none unless one closed form is found."""
    if not isinstance(unknown, Symbol):
        return _for_member(equation, unknown, hypotheses)
    term = one_side(equation, [unknown], hypotheses)
    if term.shape == unknown.shape == SCALAR:
        known = [*hypotheses, *conditions(equation)]
        positive = [h.terms[0] for h in known if is_compared_with_zero(h, ">")]
        lines = _for_scalar(term, unknown, positive)
    elif term.shape != unknown.shape:
        lines = []
    elif (form := linear_form(term, [unknown])) is not None:
        lines = _for_column(form, unknown, hypotheses)
    else:
        lines = _for_matrix(term, unknown, hypotheses) or _entry_by_entry(term, unknown)
    if len(lines) > 1 and lines[0].statement in (equation, lines[1].statement):
        return lines[1:]
    return lines


def _for_scalar(term: Term, unknown: Term, positive: Sequence[Term]) -> list[ProposedStep]:
    def opens(part: Term) -> bool:
        return unknown in subterms(part)

    def splits(part: Term) -> bool:
        """Σ(xᵢ − 1) too, since its n may cancel."""
        summands = monomials(part.body) if isinstance(part, Sum) else []
        return opens(part) or any(not (p.powers or p.chain) for p in summands)

    split = tidy(_separated(term, opens), splits)
    # Σyᵢ + Σ(mᵢ − yᵢ) is Σmᵢ, once all is split.
    whole = tidy(split, lambda part: isinstance(part, Sum) or opens(part))
    split = whole if whole != split and _count_sums(whole) <= _count_sums(split) else split
    atoms = Atoms(opens, positive)
    expression, symbol = atoms.expression(split), atoms.symbol(unknown)
    if any(opens(atom) for atom in atoms.terms.values() if atom != unknown):
        return []
    try:
        values = [atoms.term(root) for root in _roots(expression, symbol)]
    except (NoTerm, NotImplementedError):
        return []
    if len(values) != 1:
        return []
    has_sums = any(isinstance(part, Sum) and opens(part) for part in subterms(term))
    how = "Split the sum" if has_sums else "Multiply out"
    opening = ProposedStep(relate(split, "=", 0), (f"{how}, and drop any common factor.",))
    solution = ProposedStep(relate(unknown, "=", values[0]), ("Solve for ", unknown, "."))
    return [solution] if split == term else [opening, solution]


def _count_sums(term: Term) -> int:
    return sum(isinstance(part, Sum) for part in subterms(term))


def _separated(term: Term, opens: Opens) -> Term:
    """With the unknown in a factor of its own, which can leave a sum: eᵃeˣ for eᵃ⁺ˣ."""

    def rule(part: Term) -> Term | None:
        if part.shape != SCALAR or not opens(part) or not free_indices(part):
            return None
        if isinstance(part, Apply) and part.function == "exp":
            summands = monomials(part.argument, opens)
            own = [summand for summand in summands if opens(summand.term())]
            rest = [summand for summand in summands if summand not in own]
            if rest and not free_indices(assembled(own)):
                return Apply("exp", assembled(own)) * Apply("exp", assembled(rest))
        if isinstance(part, Power) and constant_value(part.exponent) is None:
            products = monomials(part.base)
            if len(products) == 1 and not opens(part.exponent):
                inside, outside = products[0].split(opens)
                powers = [(base**part.exponent) ** k for base, k in inside.powers]
                return Mul((outside.term() ** part.exponent, *powers))
        return None

    return rewritten(term, rule)


def _roots(expression: Any, symbol: Any) -> list[Any]:
    """The real roots, where the equation is of low degree in the unknown or one function of it."""
    numerator = sympy.numer(sympy.together(expression))
    factors = [f for f in sympy.Mul.make_args(sympy.factor(numerator)) if f.has(symbol)]
    factors = [f for f in factors if not (f.is_positive or f.func is sympy.exp)]
    # A repeated root is one root.
    factors = [f.base if f.is_Pow and f.exp.is_Integer else f for f in factors]
    if not factors:
        return []
    polynomial = sympy.Poly(sympy.Mul(*factors))
    kinds = [generator for generator in polynomial.gens if generator.has(symbol)]
    if len(kinds) != 1 or polynomial.degree(kinds[0]) > MAX_DEGREE:
        return []
    if symbol.is_positive and kinds == [symbol] and polynomial.degree(symbol) == 2:
        square, linear, constant = sympy.Poly(polynomial.as_expr(), symbol).all_coeffs()
        if linear == 0:
            return [sympy.Pow(-constant / square, sympy.S.Half, evaluate=False)]
    roots = sympy.solve(polynomial.as_expr(), symbol, simplify=False, check=False)
    roots = [r for r in roots if not (r.is_real is False or (symbol.is_positive and _is_below(r)))]
    return [_upright(root) for root in roots]


def _is_below(root: Any) -> bool:
    """Whether it is minus a product of even roots and positive factors."""
    rest = [
        f
        for f in sympy.Mul.make_args(-root)
        if not (f.is_Pow and f.exp.is_Rational and f.exp.q == 2)
    ]
    return bool(sympy.Mul(*rest).is_nonnegative)


def _upright(root: Any) -> Any:
    """A quotient with the fewest minus signs, or else a numerator that starts with a plus."""
    root = root.replace(sympy.log, lambda argument: sympy.log(_upright(argument)))
    top, bottom = sympy.fraction(sympy.together(root))
    parts = [*sympy.Add.make_args(top), *sympy.Add.make_args(bottom)]
    excess = sum(1 if part.could_extract_minus_sign() else -1 for part in parts)
    first = min(sympy.Add.make_args(top), key=lambda part: sorted(map(str, part.free_symbols)))
    is_upside_down = excess > 0 if excess else first.could_extract_minus_sign()
    return (-top) / (-bottom) if bottom.is_Add and is_upside_down else top / bottom


def _for_column(
    form: LinearForm, unknown: Symbol, hypotheses: Sequence[Statement]
) -> list[ProposedStep]:
    sides = _as_system(form.coefficients[unknown], -form.constant)
    left, right = (symmetrised(side, hypotheses) for side in sides)
    return _divided(left, unknown, Identity(ONE), right)


def _is_scaling(matrix: Term) -> bool:
    return all(isinstance(link, Identity) for part in monomials(matrix) for link in part.chain)


def _as_system(left: Term, right: Term) -> tuple[Term, Term]:
    """In matrix notation, unless the solution is an average, which reads better as a sum."""
    left = in_matrix_notation(left)
    return left, tidy(right) if _is_scaling(left) else in_matrix_notation(right)


def _divided(left: Term, unknown: Symbol, after: Term, right: Term) -> list[ProposedStep]:
    """The solution of left·unknown·after = right."""
    parts = monomials(left)
    if not parts or left.shape[0] != left.shape[1] or after.shape[0] != after.shape[1]:
        return []
    if all(part.number < 0 for part in monomials(after, everything)):
        after, right = tidy(-after), tidy(-right)
    expanded = monomials(left, everything)
    if all(part.number < 0 for part in expanded):
        left, right = tidy(-left), tidy(-right)
    elif min(expanded, key=lambda part: len(part.chain)).number < 0:
        left, right = assembled(positive_first([-part for part in expanded])), tidy(-right)
    right = assembled(positive_first(monomials(right)), right.shape)
    outer = [] if isinstance(after, Identity) else [after]
    is_scaled = not outer and _is_scaling(left)
    if is_scaled:
        left = assembled([part.scalar for part in monomials(left)])
    product, value = left * unknown, left_divided(left, right)
    for factor in outer:
        product, value = product * factor, value * factor**-1
    last = ("Solve for ", unknown, ".") if is_scaled else ("Multiply by the inverse.",)
    return [
        ProposedStep(
            relate(tidy(product), "=", right), ("Gather the terms in ", unknown, " on the left.")
        ),
        ProposedStep(relate(unknown, "=", tidy(value)), last),
    ]


def _for_matrix(term: Term, unknown: Symbol, hypotheses: Sequence[Statement]) -> list[ProposedStep]:
    def expanded(whole: Term) -> Sequence[Monomial]:
        return monomials(symmetrised(tidy(whole), hypotheses), lambda part: unknown in part.free)

    links = {link for part in expanded(term) for link in part.chain}
    if links.isdisjoint(
        [unknown, *([unknown**-1] if unknown.shape[0] == unknown.shape[1] else [])]
    ):
        term = term.T
    if term.shape != unknown.shape:
        return []
    if all(inverted(part.chain[0]) == unknown for part in expanded(term)):
        term = unknown * assembled(expanded(term), term.shape)
    if any(inverted(part.chain[-1]) == unknown for part in expanded(term)):
        term = assembled(expanded(term), term.shape) * unknown
    lefts, afters, rest = [], [], []
    for part in expanded(term):
        if unknown not in part.term().free:
            rest.append(-part)
        elif unknown in part.chain:
            k = part.chain.index(unknown)
            lefts.append(replace(part, chain=part.chain[:k] or (Identity(unknown.shape[0]),)))
            afters.append(Monomial(chain=part.chain[k + 1 :] or (Identity(unknown.shape[1]),)))
        else:
            return []
    if not lefts or any(unknown in part.term().free for part in (*lefts, *afters)):
        return []
    if len(set(afters)) == 1:
        afters = afters[:1]
    elif len({part.chain for part in lefts}) == 1:
        afters = [left.scalar * after for left, after in zip(lefts, afters, strict=True)]
        lefts = [Monomial(chain=lefts[0].chain)]
    else:
        return []
    left, right = _as_system(assembled(lefts), assembled(rest, term.shape))
    return _divided(left, unknown, assembled(afters), right)


def _entry_by_entry(term: Term, unknown: Symbol) -> list[ProposedStep]:
    """Where row i of the equation holds only entry i of the unknown."""
    if unknown.shape[1] != ONE:
        return []
    index = fresh_index(Index("i", unknown.shape[0]), term)
    lines = _for_scalar(tidy(term[index]), unknown[index], [])
    if not lines or unknown in lines[-1].statement.right.free:
        return []
    column = tidy(Stack(index, lines[-1].statement.right))
    return [lines[-1], ProposedStep(relate(unknown, "=", column), ("Collect the entries.",))]
