"""From terms to monomials and back: numbers to the front, like terms merged, zeros dropped."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any

from derivations.algebra.entries import lowered, stacked, unit_place
from derivations.algebra.monomials import (
    Monomial,
    assembled,
    chain_term,
    flipped,
    inverted,
    is_symmetric,
    merged,
    signature,
)
from derivations.algebra.names import length, put
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    At,
    Block,
    Call,
    Constant,
    Derivative,
    Determinant,
    Diag,
    Dimension,
    Div,
    Entry,
    Expectation,
    Filled,
    Hadamard,
    Identity,
    Index,
    Integral,
    Mul,
    Named,
    Neg,
    Norm,
    Number,
    Operator,
    Power,
    Product,
    Stack,
    Sum,
    Symbol,
    Term,
    TooLarge,
    Trace,
    Transpose,
    Variable,
    constant_value,
    map_children,
    size_term,
    substitute,
    subterms,
)
from derivations.terms.table import Table

Opens = Callable[[Term], bool]
"""Says of a bracket whether to multiply it out, and of a sum whether to split it."""

MAX_MONOMIALS = 2000
MAX_EXPANDED_POWER = 8


def nothing(_: Term) -> bool:
    return False


def everything(_: Term) -> bool:
    return True


def tidy(term: Term, opens: Opens = nothing) -> Term:
    return assembled(monomials(term, opens), term.shape)


@lru_cache(maxsize=8192)
def monomials(term: Term, opens: Opens = nothing) -> Sequence[Monomial]:
    parts = _PRODUCTS[type(term)](term, opens)
    if len(parts) == 1 and abs(parts[0].number) == 1:
        # A bracket that is left standing alone is no bracket.
        alone = replace(parts[0], number=Fraction(1)).term()
        if isinstance(alone, Add):
            return [part * Monomial(parts[0].number) for part in monomials(alone)]
    return parts


def _atom(term: Term, _: Opens) -> Sequence[Monomial]:
    return [Monomial.of(term)]


def _of_filled(term: Filled, _: Opens) -> Sequence[Monomial]:
    rows, columns = term.shape
    ones = Filled(1, (columns, rows)).T if rows == ONE else term
    return [Monomial() if term.shape == SCALAR else Monomial.of(ones)] if term.entry else []


def _of_power(term: Power, opens: Opens) -> Sequence[Monomial]:
    if (fixed := constant_value(term.exponent)) is not None:
        return _raised(term.base, fixed, opens)
    return (
        monomials(Apply("exp", term.exponent)) if term.base == Constant("e") else _evaluated(term)
    )


def _of_function(term: Apply, opens: Opens) -> Sequence[Monomial]:
    is_root = term.function == "sqrt" and term.shape == SCALAR
    return _raised(term.argument, Fraction(1, 2), opens) if is_root else _evaluated(term)


def _other_place(delta: Term, index: Index) -> Term | None:
    """k, where the term is δ of the index and of a k with the same range."""
    if isinstance(delta, Entry) and isinstance(delta.matrix, Identity):
        for own, other in ((delta.row, delta.column), (delta.column, delta.row)):
            if own == index != other and isinstance(other, Index):
                return other if (other.first, other.last) == (index.first, index.last) else None
    return None


def _contracted(term: Sum, opens: Opens) -> Sequence[Monomial]:
    """A δ leaves one term of the sum."""

    def has_delta(part: Term) -> bool:
        return any(_other_place(inner, term.index) for inner in subterms(part))

    found: list[Monomial] = []
    for part in monomials(term.body, lambda part: opens(part) or has_delta(part)):
        for delta, _ in part.powers:
            if other := _other_place(delta, term.index):
                rest = replace(part, powers=tuple(p for p in part.powers if p[0] != delta))
                found += monomials(put(rest.term(), {term.index: other}), opens)
                break
        else:
            found += _summed(term.index, part)
    return merged(found)


def _of_sum(term: Sum, opens: Opens) -> Sequence[Monomial]:
    if any(_other_place(part, term.index) for part in subterms(term.body)):
        return _contracted(term, opens)
    parts = monomials(term.body, opens)
    parts = parts if opens(term) or len(parts) < 2 else [factored(parts)]
    return merged(found for part in parts for found in _summed(term.index, part))


def _of_diagonal(term: Diag, opens: Opens) -> Sequence[Monomial]:
    if term.shape == SCALAR:
        return _atom(term, opens)
    return [part.scalar * _diagonal(part.chain) for part in _factor(term.argument, nothing)]


_PRODUCTS: Table[type[Term], Callable[[Any, Opens], Sequence[Monomial]]] = Table(
    "tidying",
    {
        (Constant, Dimension, Symbol, Index, Named, Identity, Product, Derivative, At): _atom,
        (Variable, Call, Integral, Operator, Expectation): _atom,
        Number: lambda t, opens: [Monomial(t.value)] if t.value else [],
        Filled: _of_filled,
        Add: lambda t, opens: merged(part for each in t.terms for part in monomials(each, opens)),
        Neg: lambda t, opens: [-part for part in monomials(t.argument, opens)],
        Mul: lambda t, opens: _multiplied([_run(run, opens) for run in t.chains()]),
        Hadamard: lambda t, opens: [
            _entrywise(a, b) for a in _factor(t.left, opens) for b in _factor(t.right, opens)
        ],
        Div: lambda t, opens: _multiplied(
            [_factor(t.numerator, opens), _raised(t.denominator, Fraction(-1), opens)]
        ),
        Power: _of_power,
        Apply: _of_function,
        Transpose: lambda t, opens: [_transposed(part) for part in _factor(t.argument, opens)],
        Trace: lambda t, opens: merged(map(_traced, monomials(t.argument, opens))),
        (Norm, Determinant, Block): lambda t, opens: _evaluated(t),
        Diag: _of_diagonal,
        Entry: lambda t, opens: monomials(low, opens) if (low := lowered(t)) else _atom(t, opens),
        Sum: _of_sum,
        Stack: lambda t, opens: merged(s for p in monomials(t.body) for s in _stacked(t.index, p)),
    },
)


def _evaluated(term: Term) -> Sequence[Monomial]:
    match atom := map_children(term, tidy):
        case Apply("exp", argument) if constant_value(argument) == 0:
            return [Monomial()]
        case Apply("log", argument) if constant_value(argument) == 1:
            return []
        case Apply("log", Apply("exp", inner)) | Apply("exp", Apply("log", inner)):
            return monomials(inner)
        case Apply("exp", argument) if atom.shape == SCALAR:
            parts = monomials(argument)
            for part in parts:
                match replace(part, number=Fraction(1)).term():
                    case Apply("log", inner) if part.number.denominator == 1:
                        rest = assembled([other for other in parts if other != part])
                        return monomials(inner**part.number * Apply("exp", rest))
        case Norm(argument) if not monomials(argument):
            return []
    return [Monomial.of(atom)]


def _factor(term: Term, opens: Opens) -> Sequence[Monomial]:
    """The term as it enters a product: a closed bracket starts with a plus."""
    parts = monomials(term, opens)
    if len(parts) < 2 or opens(term):
        return parts
    if parts[0].number < 0:
        return [-Monomial.of(assembled([-part for part in parts]))]
    return [Monomial.of(assembled(parts))]


def _run(run: list[Term], opens: Opens) -> Sequence[Monomial]:
    return _multiplied([_factor(factor, opens) for factor in run])


def _multiplied(factors: Sequence[Sequence[Monomial]]) -> Sequence[Monomial]:
    result = [Monomial()]
    for parts in factors:
        if len(result) * len(parts) > MAX_MONOMIALS:
            raise TooLarge(f"multiplied out, the expression has over {MAX_MONOMIALS:,} terms")
        result = merged(left * right for left in result for right in parts)
    return result


def _raised(base: Term, exponent: Fraction, opens: Opens) -> Sequence[Monomial]:
    whole, times = exponent.denominator == 1, exponent.numerator
    if exponent == 0:
        return [Monomial() if base.shape == SCALAR else Monomial.of(Identity(base.shape[0]))]
    if whole and 0 < times <= MAX_EXPANDED_POWER:
        return _multiplied([_factor(base, opens)] * times)
    parts = _factor(base, nothing)
    if base.shape != SCALAR:
        if whole and parts and -MAX_EXPANDED_POWER <= times < 0:
            return _multiplied([[_inverse(parts[0])]] * -times)
        return [Monomial.of(tidy(base) ** exponent)]
    if whole and parts and (abs(times) <= MAX_EXPANDED_POWER or abs(parts[0].number) == 1):
        return [parts[0] ** times]
    if parts == [Monomial()] or (exponent > 0 and not parts):
        return parts
    return [Monomial(powers=((tidy(base), exponent),))]


def _inverse(part: Monomial) -> Monomial:
    matrix = chain_term(part.chain)
    if (base := inverted(matrix)) is not None:
        return part.scalar**-1 * _factor(base, nothing)[0]
    return part.scalar**-1 * Monomial.of(matrix if isinstance(matrix, Identity) else matrix**-1)


def _transposed(part: Monomial) -> Monomial:
    return replace(part, chain=tuple(map(_transposed_link, reversed(part.chain))))


def _transposed_link(link: Term) -> Term:
    """The sign goes inside a sum, and inside a bracket where it cancels there."""
    if is_symmetric(link):
        return link
    if isinstance(link, Sum):
        return Sum(link.index, tidy(link.body.T))
    if isinstance(link, Add):
        inside = Add(tuple(tidy(part.T) for part in link.terms))
        if length(inside) < length(link):
            return inside
    return flipped(link)


def _traced(part: Monomial) -> Monomial:
    chain = part.chain
    if not chain:
        return part
    if isinstance(chain[0], Identity):
        return part.scalar * Monomial.of(size_term(chain[0].size))
    for k, link in enumerate(chain):
        if link.shape[0] == ONE:
            return replace(part, chain=chain[k:]) * Monomial(chain=chain[:k])
    return part.scalar * Monomial.of(Trace(chain_term(chain)))


def _diagonal(chain: Sequence[Term]) -> Monomial:
    matrix = chain_term(chain)
    is_ones = matrix == Filled(1, (matrix.shape[0], ONE))
    return Monomial.of(Identity(matrix.shape[0]) if is_ones else Diag(matrix))


def _entrywise(left: Monomial, right: Monomial) -> Monomial:
    if not left.chain:
        return left * right
    a, b = chain_term(left.chain), chain_term(right.chain)
    if isinstance(a, Filled) or isinstance(b, Filled):
        return left.scalar * right if isinstance(a, Filled) else left * right.scalar
    return left.scalar * right.scalar * Monomial.of(Hadamard(a, b))


def _summed(index: Index, part: Monomial) -> Sequence[Monomial]:
    """The sum of one product, with what does not vary taken out."""
    inside, outside = part.split(lambda base: index in base.free)
    varying = [k for k, link in enumerate(part.chain) if index in link.free]
    if not varying and not inside.powers:
        return _multiplied([_factor(size_term(index.count), nothing), [part]])
    is_one_product = isinstance(summand := inside.term(), Mul) and len(summand.chains()) == 1
    if is_one_product and not varying and (column := stacked(index, summand)) is not None:
        return monomials(outside.term() * (Filled(1, column.shape).T * column))
    start, end = (varying[0], varying[-1] + 1) if varying else (0, 0)
    chain = part.chain[start:end]
    total = _scattered(index, inside, chain) or Sum(index, replace(inside, chain=chain).term())
    middle = [Monomial.of(total)] if isinstance(total, Sum) else monomials(total)
    before, after = replace(outside, chain=part.chain[:start]), Monomial(chain=part.chain[end:])
    return [before * found * after for found in middle]


def _scattered(index: Index, scalars: Monomial, chain: tuple[Term, ...]) -> Term | None:
    """A sum over unit vectors, as the matrix that it fills."""
    if not chain or index.first != ONE:
        return None
    first, last = (
        unit_place(link) == index and link.shape[0] == index.last
        for link in (chain[0], flipped(chain[-1]))
    )
    if first and last and len(chain) == 2:
        return Diag(Stack(index, scalars.term()))
    if first:
        return Stack(index, replace(scalars, chain=chain[1:]).term())
    if last:
        return Stack(index, _transposed(replace(scalars, chain=chain[:-1])).term()).T
    return None


def _stacked(index: Index, part: Monomial) -> Sequence[Monomial]:
    inside, outside = part.split(lambda base: index in base.free)
    body = replace(inside, chain=part.chain).term()
    matrix = stacked(index, body)
    rows = [Monomial.of(Stack(index, body))] if matrix is None else monomials(matrix)
    return [outside.scalar * found for found in rows]


def content(parts: Sequence[Monomial]) -> Fraction:
    """The number that leaves whole numbers with no common divisor."""
    numbers = [part.number for part in parts]
    return Fraction(gcd(*(k.numerator for k in numbers)), lcm(*(k.denominator for k in numbers)))


def shared_scalars(parts: Sequence[Monomial]) -> Monomial:
    powers = []
    for base, _ in parts[0].powers:
        exponents = [part.exponent(base) for part in parts]
        if min(exponents) > 0 or max(exponents) < 0:
            powers.append((base, min(exponents, key=abs)))
    alike = len({abs(part.number) for part in parts}) == 1
    number = content(parts) if alike or content(parts).denominator == 1 else Fraction(1)
    return Monomial(-number if parts[0].number < 0 else number, tuple(powers))


def _shared_start(chains: Sequence[Sequence[Term]]) -> int:
    """How many links all chains start with. None is left empty unless all are."""
    count = 0
    while all(len(chain) > count and chain[count] == chains[0][count] for chain in chains):
        count += 1
    emptied = [len(chain) == count for chain in chains]
    return count - 1 if any(emptied) and not all(emptied) else count


def factored(parts: Sequence[Monomial]) -> Monomial:
    """A sum as its common factors times one bracket."""
    if len(parts) == 1:
        return parts[0]
    common = shared_scalars(parts)
    start = _shared_start([part.chain for part in parts])
    end = _shared_start([part.chain[start:][::-1] for part in parts])
    rest = [
        replace(part, chain=part.chain[start : len(part.chain) - end]) * common**-1
        for part in parts
    ]
    chain = parts[0].chain
    bracket = Monomial.of(assembled(rest))
    return (
        replace(common, chain=chain[:start]) * bracket * Monomial(chain=chain[len(chain) - end :])
    )


def pattern(term: Term, indices: Iterable[Term]) -> Hashable:
    """The same for terms that differ only in the letters of these indices."""
    own = (index for index in indices if isinstance(index, Index))
    neutral: dict[Term, Term] = {i: Index(f"#{k}", i.last, i.first) for k, i in enumerate(own)}
    return term.shape, signature(tidy(substitute(term, neutral)))
