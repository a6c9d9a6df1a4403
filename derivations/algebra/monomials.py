"""A term as a list of products, in the order written. Brackets stay closed unless asked."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from derivations.algebra.entries import pick, unit_place
from derivations.terms import (
    ONE,
    SCALAR,
    Add,
    Apply,
    Binder,
    Constant,
    Derivative,
    Diag,
    Dimension,
    Div,
    Entry,
    Filled,
    Identity,
    Index,
    Mul,
    Named,
    Neg,
    Norm,
    Power,
    Shape,
    Sum,
    Symbol,
    Term,
    Transpose,
    as_term,
    children,
    constant_value,
    size_term,
    substitute,
    subterms,
)

UNITY = Fraction(1)
Powers = tuple[tuple[Term, Fraction], ...]


@dataclass(frozen=True)
class Monomial:
    """A number, times powers of scalars, times a chain of matrices."""

    number: Fraction = UNITY
    powers: Powers = ()
    chain: tuple[Term, ...] = ()

    @staticmethod
    def of(atom: Term) -> Monomial:
        return (
            Monomial(powers=((atom, UNITY),)) if atom.shape == SCALAR else Monomial(chain=(atom,))
        )

    @property
    def key(self) -> Hashable:
        """The same for monomials that differ only in their numbers."""
        powers = frozenset((signature(base), exponent) for base, exponent in self.powers)
        return powers, tuple(map(signature, self.chain))

    @property
    def scalar(self) -> Monomial:
        return replace(self, chain=())

    def exponent(self, base: Term) -> Fraction:
        wanted = signature(base)
        return next((k for own, k in self.powers if signature(own) == wanted), Fraction(0))

    def split(self, chosen: Callable[[Term], bool]) -> tuple[Monomial, Monomial]:
        """The chosen scalars, and all the rest."""
        taken = tuple(power for power in self.powers if chosen(power[0]))
        left = tuple(power for power in self.powers if power not in taken)
        return Monomial(powers=taken), replace(self, powers=left)

    def __neg__(self) -> Monomial:
        return replace(self, number=-self.number)

    def __pow__(self, times: int) -> Monomial:
        return Monomial(self.number**times, tuple((base, k * times) for base, k in self.powers))

    def __mul__(self, other: Monomial) -> Monomial:
        chain, closed = _joined(self.chain, other.chain)
        powers: dict[Hashable, tuple[Term, Fraction]] = {}
        for base, exponent in (*self.powers, *other.powers, *((atom, UNITY) for atom in closed)):
            first, before = powers.get(signature(base), (base, Fraction(0)))
            powers[signature(base)] = first, before + exponent
        kept = tuple(power for power in powers.values() if power[1])
        return Monomial(self.number * other.number, kept, chain)

    def term(self) -> Term:
        """As on paper: the sign, a fraction of the small factors, then sums and matrices."""
        ordered = sorted(self.powers, key=lambda power: _place(power[0]))
        above = [_power(base, exponent) for base, exponent in ordered if exponent > 0]
        below = [_power(base, -exponent) for base, exponent in ordered if exponent < 0]
        if below or self.number.denominator != 1:
            after = [f for f in above if _is_wide(f, below)]
            top = _product(abs(self.number.numerator), [f for f in above if f not in after])
            size = _product(
                1, [top / _product(self.number.denominator, below), *after, *self.chain]
            )
        else:
            size = _product(abs(self.number.numerator), [*above, *self.chain])
        return Neg(size) if self.number < 0 else size


def _rank(factor: Term) -> int:
    base = factor.base if isinstance(factor, Power) else factor
    if isinstance(base, Apply | Norm | Mul | Add | Binder | Derivative):
        return {Apply: 3, Norm: 4, Mul: 4, Add: 4, Derivative: 6}.get(type(base), 5)
    return 0 if isinstance(base, Constant | Dimension) else 1 if isinstance(base, Symbol) else 2


def _place(factor: Term) -> float:
    """A logarithm follows a bracket, which would otherwise look like more of its argument."""
    return 4.5 if isinstance(factor, Apply) and factor.function == "log" else _rank(factor)


def _is_wide(factor: Term, below: Sequence[Term]) -> bool:
    """Whether it reads better after the fraction than on top of it."""
    if _rank(factor) > 4:
        return not any(isinstance(part, Binder) for part in subterms(*below))
    return _rank(factor) > 2 and all(_rank(other) == 0 for other in below)


def _power(base: Term, exponent: Fraction) -> Term:
    return base if exponent == 1 else Apply("sqrt", base) if 2 * exponent == 1 else base**exponent


def _product(number: int, factors: Sequence[Term]) -> Term:
    written = [as_term(number), *factors] if number != 1 or not factors else factors
    if len(written) == 2 and isinstance(written[1], Mul):
        written = [written[0], *written[1].factors]
    return written[0] if len(written) == 1 else Mul(tuple(written))


def chain_term(chain: Sequence[Term]) -> Term:
    return chain[0] if len(chain) == 1 else Mul(tuple(chain))


def inverted(factor: Term) -> Term | None:
    """M, where the factor is the inverse of M."""
    if isinstance(factor, Power) and constant_value(factor.exponent) == -1:
        return factor.base
    return None


def _joined(left: Sequence[Term], right: Sequence[Term]) -> tuple[tuple[Term, ...], list[Term]]:
    """Two chains as one, and the 1×1 stretches that drop out of it."""
    chain, closed = list(left), []
    for factor in right:
        place = unit_place(factor)
        if chain and place is not None and isinstance(chain[-1], Symbol):
            factor = pick(chain.pop(), None, place)
        elif chain and place is not None and isinstance(row := chain[-1], Entry) and not row.column:
            chain, factor = chain[:-1], Entry(row.matrix, row.row, place)
        chain = _cancelled([*chain, factor])
        starts = [k for k, link in enumerate(chain) if link.shape[0] == ONE]
        if starts and chain[-1].shape[1] == ONE:
            chain, stretch = chain[: starts[-1]], chain[starts[-1] :]
            ones = Filled(1, stretch[-1].shape)
            closed.append(
                size_term(ones.shape[0]) if stretch == [ones.T, ones] else chain_term(stretch)
            )
    return tuple(chain), closed


def _cancelled(chain: list[Term]) -> list[Term]:
    for k, factor in enumerate(chain):
        if (base := inverted(factor)) is not None:
            links = list(base.factors) if isinstance(base, Mul) else [base]
            for start in (k - len(links), k):
                if start >= 0 and chain[start : start + len(links) + 1] in (
                    [*links, factor],
                    [factor, *links],
                ):
                    rest = chain[start + len(links) + 1 :]
                    return _cancelled([*chain[:start], Identity(base.shape[0]), *rest])
    return [factor for factor in chain if not isinstance(factor, Identity)] or chain[:1]


def flipped(factor: Term) -> Term:
    """The transpose of one link of a chain."""
    if factor.shape == SCALAR or is_symmetric(factor):
        return factor
    if isinstance(factor, Transpose):
        return factor.argument
    if isinstance(factor, Power):
        return Power(flipped(factor.base), factor.exponent)
    if isinstance(factor, Mul):
        return Mul(tuple(map(flipped, reversed(factor.factors))))
    return Transpose(factor)


def is_mirrored(chain: Sequence[Term]) -> bool:
    return list(chain) == [flipped(link) for link in reversed(chain)]


def is_symmetric(term: Term) -> bool:
    """Whether it is so by its very form."""
    if term.shape[0] != term.shape[1]:
        return False
    match term:
        case Identity() | Diag():
            return True
        case Named(_, inner) | Neg(inner) | Div(inner, _) | Power(inner, _) | Sum(_, inner):
            return inner.shape == SCALAR or is_symmetric(inner)
        case Add(terms):
            return all(is_symmetric(part) or flipped(part) in terms for part in terms)
        case Mul():
            return is_mirrored(term.chains()[-1])
    return term.shape == SCALAR


@lru_cache(maxsize=4096)
def signature(term: Term) -> Hashable:
    """The same for tidy terms that differ only in order, or in the letter of a bound index."""
    match term:
        case Add(terms):
            return Add, frozenset(map(signature, terms))
        case Mul():
            runs = [(run, [flipped(link) for link in reversed(run)]) for run in term.chains()]
            if term.shape != SCALAR:
                runs[-1] = runs[-1][0], runs[-1][0]
            ways = [frozenset(tuple(map(signature, way)) for way in run) for run in runs]
            return Mul, frozenset((way, ways.count(way)) for way in ways)
        case Binder(index, body):
            neutral = Index("", index.last, index.first)
            return type(term).__name__, neutral, signature(substitute(body, {index: neutral}))
        case Neg() | Div() | Power() | Transpose():
            return type(term).__name__, tuple(map(signature, children(term)))
    return term


def merged(parts: Iterable[Monomial]) -> list[Monomial]:
    """Like terms added up, each where it first stood."""
    found: dict[Hashable, Monomial] = {}
    for part in parts:
        first = found.get(part.key)
        found[part.key] = replace(first, number=first.number + part.number) if first else part
    return [part for part in found.values() if part.number]


def zero(shape: Shape) -> Term:
    return as_term(0) if shape == SCALAR else Filled(0, shape)


def assembled(parts: Sequence[Monomial], shape: Shape = SCALAR) -> Term:
    terms = tuple(part.term() for part in parts)
    return zero(shape) if not terms else terms[0] if len(terms) == 1 else Add(terms)


def positive_first(parts: Sequence[Monomial]) -> list[Monomial]:
    first = next((k for k, part in enumerate(parts) if part.number > 0), 0)
    return [*parts[first : first + 1], *parts[:first], *parts[first + 1 :]]
