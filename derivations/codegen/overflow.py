"""Finding the parts of a term that may overflow although the whole does not."""

from __future__ import annotations

from collections.abc import Iterator

from derivations import terms
from derivations.algebra.names import meaning
from derivations.terms import SCALAR, Term, children, constant_value, subterms


def at_risk(term: Term) -> set[Term]:
    """Everything inside a logarithm of, or a ratio to, something that grows exponentially."""
    found: set[Term] = set()
    for part in subterms(term):
        if isinstance(part, terms.Apply) and part.function == "log" and _grows(part.argument):
            found.update(_outside_exponents(part.argument))
        elif any(map(_grows, _denominators(part))):
            found.update(_outside_exponents(part))
    return found


def complement(term: terms.Add) -> Term | None:
    """b/(a + b) for 1 − a/(a + b), which as written is 0 long before b/a underflows."""
    match term.terms:
        case (one, terms.Neg(share)) if term.shape == SCALAR and constant_value(one) == 1:
            match meaning(share):
                case terms.Div(part, whole):
                    pass
                case terms.Power(whole, exponent) if constant_value(exponent) == -1:
                    part = one
                case _:
                    return None
            total = meaning(whole)
            if isinstance(total, terms.Add) and part in total.terms and _grows(total):
                rest = list(total.terms)
                rest.remove(part)
                return terms.Div(terms.Add(tuple(rest)) if rest[1:] else rest[0], whole)
    return None


def _is_exponential(term: Term) -> bool:
    if isinstance(term, terms.Power):
        return meaning(term.base) == terms.Constant("e")
    is_exp = isinstance(term, terms.Apply) and term.function in ("exp", "gamma")
    return is_exp or isinstance(term, terms.Determinant)


def _outside_exponents(term: Term) -> Iterator[Term]:
    yield term
    if not _is_exponential(term):
        for child in [term.value] if isinstance(term, terms.Named) else children(term):
            yield from _outside_exponents(child)


def _grows(term: Term) -> bool:
    return any(map(_is_exponential, subterms(term)))


def _denominators(term: Term) -> list[Term]:
    match term:
        case terms.Div(_, below):
            return [below]
        case terms.Power(base, exponent) if (constant_value(exponent) or 0) < 0:
            return [base] if base.shape == SCALAR else []
        case terms.Mul(factors):
            return [below for factor in factors for below in _denominators(factor)]
    return []
