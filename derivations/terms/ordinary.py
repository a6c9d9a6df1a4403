"""Terms as ordinary mathematics reads them, where that gives more values than the kernel does.

These forms are only for the evaluator. They rest on its whole powers of any base, and so go with
`ordinary_conditions`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import factorial

from derivations.terms import tree as t
from derivations.terms.building import as_term
from derivations.terms.definitions import exp, gamma, log, maximum, signum
from derivations.terms.rewriting import subterms
from derivations.terms.sharing import kept
from derivations.terms.sizes import SCALAR
from derivations.terms.statements import Property, Statement
from derivations.terms.term import map_children
from derivations.terms.tree import Apply, Integral, Named, Power, Term, constant_value

_SHIFT = 4
"""How far below zero the recurrence of Γ is followed."""
_BINOMIAL = r"\operatorname{binom}("
_FACTORIAL = "#1!"


def as_ordinary(statements: Sequence[Statement]) -> list[Statement]:
    """The same claim and hypotheses, and then any that their new forms need.

    A matrix with a root stands for that root, so that it may be singular.
    """
    written = list(subterms(*(x for each in statements for x in each.terms)))
    found = [each.map(_widened) for each in statements]
    roots = dict.fromkeys(x.base for x in written if isinstance(x, Power) and _is_a_root(x))
    if not roots or any(isinstance(x, t.Derivative | t.At | t.Scoped) for x in written):
        return found

    def squared(term: Term) -> Term:
        if isinstance(term, Power) and _is_a_root(term):
            return term.base ** (2 * term.exponent)
        return term * term if term in roots else map_children(term, squared)

    definite = (Property(root, "positive semidefinite") for root in roots)
    return [*(each.map(squared) for each in found), *definite]


def _is_a_root(term: Power) -> bool:
    is_half = (constant_value(term.exponent) or 0) * 2 in (1, -1)
    return is_half and isinstance(term.base, t.Symbol) and term.shape != SCALAR


@kept
def _widened(term: Term) -> Term:
    """With Γ, ψ, odd roots and products also of negative numbers, and any binomial coefficient."""
    if isinstance(term, Named):
        if term.label.startswith(_BINOMIAL):
            return _binomial(*map(_widened, term.parts))
        # The parameters of a named density have their ranges by its definition.
        if term.label == _FACTORIAL or "(#1 | #2" in term.label:
            return term
    match term := map_children(term, _widened):
        case Apply("gamma", x) if _may_be_negative(x):
            return gamma(x + _SHIFT) / _rising(x, _SHIFT)
        case Apply("digamma", x) if _may_be_negative(x):
            steps = (1 / (x + k) for k in range(_SHIFT))
            return Apply("digamma", x + _SHIFT) - t.Add(tuple(steps))
        case Power(base, exponent) if base.shape == SCALAR and (value := constant_value(exponent)):
            if value.denominator > 1 and value.denominator % 2:
                return signum(base) ** (value.numerator % 2) * abs(base) ** exponent
        case Apply("exp", Integral(_, domain, Apply("log", factor)) as total):
            if domain.kind == "set" or (domain.kind == "integers" and len(domain.terms) == 2):
                return _product(total, factor)
    return term


def with_empty_ranges(term: Term) -> Term:
    """A sum whose upper limit is below its lower one is zero."""
    term = map_children(term, with_empty_ranges)
    if isinstance(term, Integral):
        kind, lower, upper, *_ = term.domain
        if kind == "integers" and lower and upper:
            at_least_one = term.domain._replace(upper=maximum(lower, upper))
            return Apply("step", upper - lower + 1) * replace(term, domain=at_least_one)
    return term


def over_nothing(term: Term, empty: t.Domain | t.Dimension, size: int = 0) -> Term:
    """Where a domain has no point, or a size has this value, which is not positive."""
    if term == empty:
        return as_term(size)
    is_void = isinstance(term, Integral) and term.domain == empty
    if is_void or (isinstance(term, t.Sum | t.Product) and _counts_up_to(term.index, empty)):
        if term.shape != SCALAR:
            return t.Filled(0, term.shape)
        return as_term(int(isinstance(term, t.Product)))
    return map_children(term, lambda child: over_nothing(child, empty, size))


def with_zero_densities(term: Term) -> Term:
    """An abstract density is the exponential of an unknown. Here it is the square."""
    if isinstance(term, Apply) and is_a_density(term):
        return term.argument**2
    return map_children(term, with_zero_densities)


def is_a_density(term: Term) -> bool:
    match term:
        case Apply("exp", t.Call(function, _)):
            return function.name.startswith((r"\log ", r"\log\,"))
    return False


def _counts_up_to(index: t.Index, end: t.Domain | t.Dimension) -> bool:
    return isinstance(end, t.Dimension) and index.count == t.size_of(end)


def _may_be_negative(x: Term) -> bool:
    return x.shape == SCALAR and any(isinstance(each, t.Symbol | t.Unknown) for each in x.free)


def _rising(x: Term, count: int) -> Term:
    return t.Mul((as_term(1), *(x + k for k in range(count))))


def _binomial(total: Term, chosen: Term) -> Term:
    """1/Γ is zero at the poles of Γ, and so is a coefficient beyond its edge."""
    count, rest = constant_value(chosen), total - chosen + 1
    if count is not None and count.denominator == 1 and 0 < count <= 2 * _SHIFT:
        return _rising(rest, int(count)) / factorial(int(count))
    top = _widened(gamma(total + 1)) * _rising(rest, _SHIFT)
    return top / (gamma(chosen + 1) * gamma(rest + _SHIFT))


def _product(total: Integral, factor: Term) -> Term:
    """Its size, times −1 for each negative factor and 0 for each that is zero."""
    is_zero = 1 - Apply("step", abs(factor))
    size = exp(replace(total, body=log(abs(factor) + is_zero)))
    negatives, zeros = (replace(total, body=x) for x in (Apply("step", -factor), is_zero))
    return as_term(-1) ** negatives * as_term(0) ** zeros * size
