"""What the caller of `derive` gave, as checked terms."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from derivations.algebra.members import carrier, family_name, is_kin, is_member, places, rows_of
from derivations.algebra.names import throughout
from derivations.algebra.tidying import tidy
from derivations.authoring.context import Context
from derivations.optimize import losses
from derivations.printing import plain
from derivations.printing.names import braced
from derivations.terms import (
    SCALAR,
    Apply,
    Call,
    DerivationsError,
    Entry,
    Named,
    Power,
    Relation,
    Statement,
    Symbol,
    Term,
    children,
    constant_value,
    free_indices,
    map_children,
    opaque,
    subterms,
)


class LossProblem(NamedTuple):
    loss: Term
    unknowns: list[Term]
    hypotheses: list[Statement]
    constraints: list[Relation]
    has_members: bool
    """Whether an unknown is a family, or one member of a family."""


def read(
    loss: object, wrt: Sequence[object], context: Sequence[object], subject_to: Sequence[object]
) -> LossProblem:
    known = Context()
    # As LaTeX, a bare β would make a scalar of what the loss shows to be a vector.
    built = [unknown for unknown in wrt if not isinstance(unknown, str)]
    hypotheses = known.take(context, about=[loss, *subject_to, *built])
    with _reading("the loss"):
        term = _from_latex(known, loss) if isinstance(loss, str) else known.term(loss)
    if factors := [each for each in _indexed_calls(term) if each not in context]:
        return read(loss, wrt, [*factors, *context], subject_to)
    with _reading("a constraint"):
        constraints = [known.statement(limit) for limit in subject_to]
    known.learn(term, *(side for constraint in constraints for side in constraint.terms))
    with _reading("an unknown"):
        unknowns = list(dict.fromkeys(map(known.term, wrt)))
    hypotheses += known.implied
    for unknown in filter(known.is_narrowed, unknowns):
        raise DerivationsError(
            f"the unknown {plain(unknown)} must range over the reals, but its SymPy symbol does not"
        )

    if fixed := set(free_indices(term)) & set(free_indices(*unknowns)):
        one = partial(throughout, rule=partial(_one_member, fixed=fixed))
        term, unknowns = one(term), list(map(one, unknowns))
        hypotheses, constraints = ([s.map(one) for s in each] for each in (hypotheses, constraints))

    roots = [root for unknown in unknowns if (root := _root_of(unknown))]

    written = [term, *(side for constraint in constraints for side in constraint.terms)]
    unknowns = [_whole_if_needed(unknown, written) for unknown in unknowns]
    families = set(filter(None, map(rows_of, unknowns)))

    def as_member(part: Term) -> Term | None:
        if isinstance(part, Named) and rows_of(part) in families:
            return opaque(part.label, *part.parts, size=part.shape)
        return None

    def squared(part: Term) -> Term:
        return _squares_as_symbols(throughout(part, as_member), roots)

    term, unknowns = squared(term), list(map(squared, unknowns))
    hypotheses, constraints = ([s.map(squared) for s in each] for each in (hypotheses, constraints))
    losses.check(term, unknowns, hypotheses, constraints)
    equations = [constraint for constraint in constraints if isinstance(constraint, Relation)]
    return LossProblem(
        term, unknowns, hypotheses, equations, bool(fixed) or any(map(places, unknowns))
    )


def _indexed_calls(loss: Term) -> list[str]:
    """Declarations that make a product of yᵢ(a + b): a loss has no use for an unknown function."""
    calls = (part for part in subterms(loss) if isinstance(part, Call))
    calls = (call for call in calls if re.fullmatch(r"[^(]*#[^(]*\(#.\)", call.function.name))
    heads = (re.split(r"(\\left)?\(", c.latex())[0] for c in calls)
    return [rf"let {head} \in \mathbb{{R}}" for head in heads]


def _from_latex(known: Context, loss: str) -> Term:
    """An expression, or a name and its value: `J(a, b) = ...`."""
    if not loss.strip():
        raise DerivationsError("the loss is empty")
    name, sign, _ = loss.partition("=")
    if sign and name.count("{") == name.count("}"):
        known.take([f"define {loss}"], about=[])
        return known.term(name)
    return known.term(loss)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except DerivationsError as error:
        # Only a step of a page can be skipped.
        advice = ", or leave it out if it holds no unknown"
        message = str(error).replace(", or mark it `skip`", advice)
        error.args = (message if message.startswith(what) else f"in {what}: {message}",)
        raise


def _whole_if_needed(unknown: Term, written: Sequence[Term]) -> Term:
    """A family that is also written as one vector or matrix is solved for as that."""
    whole = rows_of(unknown) or (unknown.matrix if type(unknown) is Entry else None)
    if whole is None or not (rows_of(unknown) or is_member(unknown)):
        return unknown

    def is_bare(term: Term) -> bool:
        is_picked = rows_of(term) == whole if rows_of(unknown) else is_kin(term, unknown)
        inner = [term.value] if isinstance(term, Named) else children(term)
        return not is_picked and (term == whole or any(map(is_bare, inner)))

    return whole if any(map(is_bare, written)) else unknown


def _one_member(part: Term, fixed: Collection[Term]) -> Term | None:
    """A loss in βⱼ with no sum over j is about one j, which is then only a part of each name."""
    if isinstance(part, Named) and (rows := rows_of(part)):
        name, indices = rows.name, part.parts
    elif is_member(part):
        name, indices = family_name(carrier(part)), places(part)
    else:
        return None
    rest = [index for index in indices if index not in fixed]
    if len(rest) == len(indices):
        return None
    slots = (f"#{rest.index(i) + 1}" if i in rest else i.latex() for i in indices)
    label = f"{name}_{braced(''.join(slots))}"
    return opaque(label, *rest, size=part.shape) if rest else Symbol(label, part.shape)


def _root_of(unknown: Term) -> Term | None:
    """σ, where the unknown is σ², and likewise σₖ."""
    if not isinstance(unknown, Power) or unknown.shape != SCALAR:
        return None
    is_square = constant_value(unknown.exponent) == 2
    is_whole = isinstance(unknown.base, Symbol) or is_member(unknown.base)
    return unknown.base if is_square and is_whole else None


def _squares_as_symbols(term: Term, roots: Sequence[Term]) -> Term:
    """The term with σ² as a symbol of its own, for each σ."""

    def square_of(part: Term) -> Term | None:
        if isinstance(part, Symbol):
            return Symbol(part.name + "^2") if part in roots else None
        if not any(is_kin(part, root) for root in roots):
            return None
        slots = "".join(f"#{k + 1}" for k in range(len(places(part))))
        return opaque(f"{family_name(carrier(part))}_{{{slots}}}^2", *places(part))

    def visit(part: Term) -> Term:
        if isinstance(part, Power) and (square := square_of(part.base)):
            half = tidy(part.exponent / 2)
            return square if constant_value(half) == 1 else square**half
        if square := square_of(part):
            return Apply("sqrt", square)
        return map_children(part, visit)

    return visit(term)
