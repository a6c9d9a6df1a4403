"""Builders of moments, independence and abstract densities. All are names for means and totals."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from derivations.terms import tree as t
from derivations.terms.binding import integral, law, opaque
from derivations.terms.building import as_term
from derivations.terms.definitions import exp, indicator, log, sqrt
from derivations.terms.errors import DerivationsError, ShapeError
from derivations.terms.rewriting import at_outcome, fresh_symbol, substitute
from derivations.terms.sizes import ONE, SCALAR, describe
from derivations.terms.statements import Predicate, Relation
from derivations.terms.tree import Domain, Expectation, Named, Symbol, Term

_OUTCOME = Symbol(r"\omega")


def expectation(body: object, *given: Term) -> Term:
    return Expectation(as_term(body), given)


def covariance(x: Term, y: Term | None = None, given: Sequence[Term] = ()) -> Term:
    """E[(x − Ex)(y − Ey)ᵀ]."""
    return _central("Cov", [x] if y is None else [x, y], given)


def variance(x: Term, *given: Term) -> Term:
    return _central("Var", [x], given)


def _central(name: str, pair: Sequence[Term], given: Sequence[Term]) -> Term:
    for term in pair:
        if term.shape[1] != ONE:
            raise ShapeError(f"{name} takes a scalar or a column, not {describe(term.shape)}")
    x, y = (t.Add((term, -expectation(term, *given))) for term in (pair[0], pair[-1]))
    value = expectation(t.Mul((x, y if y.shape == SCALAR else y.T)), *given)
    return Named(rf"\operatorname{{{name}}}({_slots(pair, given)})", value, (*pair, *given))


def _slots(terms: Collection[object], given: Collection[object], skipped: int = 0) -> str:
    """Such as `#1, #2 | #3`."""
    slots = [f"#{skipped + k + 1}" for k in range(len(terms) + len(given))]
    before, after = ", ".join(slots[: len(terms)]), ", ".join(slots[len(terms) :])
    return f"{before} | {after}" if given else before


def correlation(x: Term, y: Term) -> Term:
    value = covariance(x, y) / (sqrt(variance(x)) * sqrt(variance(y)))
    return Named(r"\operatorname{Corr}(#1, #2)", value, (x, y))


def probability(event: Relation, *given: Term) -> Term:
    return expectation(indicator(event), *given)


def expectation_under(
    label: str, body: Term, *parts: Term, over: Sequence[Symbol] | None = None
) -> Term:
    """The mean under a law of its own, over some symbols or else over all that is random."""
    outcome = fresh_symbol(_OUTCOME, body)
    plain: dict[Term, Term] = {
        x: opaque(x.name, outcome, size=x.size) for x in over or () if not x.random
    }
    inner = at_outcome(substitute(body, plain), outcome, over)
    return integral(outcome, inner, law(label, *parts))


def independent(*terms: Term) -> Predicate:
    """Mutually."""
    if len(terms) < 2 or len(set(terms)) < len(terms) or not all(x.random for x in terms):
        raise DerivationsError("independence needs two or more different random terms")
    return Predicate("independent", terms)


def independent_members(member: Term) -> Predicate:
    return Predicate("independent members", (_sample(member),))


def iid(member: Term) -> Predicate:
    return Predicate("iid", (_sample(member),))


def _sample(member: Term) -> Term:
    """A symbol, whose rows are meant, or a member that stands for its family."""
    if isinstance(member, t.Entry) and isinstance(row := member.row, t.Index):
        is_every_row = (row.first, row.last, member.column) == (ONE, member.matrix.shape[0], None)
        member = member.matrix if is_every_row and isinstance(member.matrix, Symbol) else member
    if not (member.function.random if isinstance(member, t.Call) else type(member) is Symbol):
        raise DerivationsError("a sample is all rows of a random symbol, or a random family")
    if not member.random:
        raise DerivationsError("a sample must be random")
    return member


def density(
    name: str,
    joint: Mapping[Symbol, Domain],
    values: Mapping[Symbol, Term],
    given: Mapping[Symbol, Term] | None = None,
    parts: Sequence[Term] = (),
) -> Term:
    """A marginal or conditional density of a positive law, whose variables are those of `joint`.

    The name may have slots for the parts, which are the parameters of the law.
    """
    given = given or {}
    if not values or values.keys() & given.keys() or not {*values, *given} <= joint.keys():
        raise DerivationsError(f"the variables of the density {name} do not fit its law")
    order = sorted(joint, key=lambda symbol: symbol.name)
    label = rf"\log\,{name}[{','.join(x.name for x in order)}]({_slots(order, (), len(parts))})"

    def mass(fixed: Mapping[Symbol, Term]) -> Term:
        bound: dict[Symbol, Symbol] = {}
        for x in order:
            if x not in fixed:
                bound[x] = fresh_symbol(x, *fixed.values(), *parts, *bound.values())
            elif fixed[x].shape != x.shape:
                raise ShapeError(f"{name} takes {describe(x.shape)} for {x.name}")
        total = exp(opaque(label, *parts, *({**bound, **fixed}[x] for x in order)))
        for x, variable in bound.items():
            total = integral(variable, total, joint[x])
        return total

    shown = (*parts, *values.values(), *given.values())
    value = mass({**values, **given}) / mass(given)
    return Named(f"{name}({_slots(values, given, len(parts))})", value, shown, is_total=True)


def divergence(variable: Symbol, p: Term, q: Term, domain: Domain) -> Term:
    """Kullback and Leibler's, of the density p from q."""
    return integral(variable, p * log(p / q), domain)
