"""Where varying a symbol does more than the rules of calculus see: a law or a jump moves."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derivations.terms import tree as t
from derivations.terms.conditions import conditions, squared_size
from derivations.terms.distributions import LAWS
from derivations.terms.rewriting import opened, subterms
from derivations.terms.statements import Predicate, Relation, Statement
from derivations.terms.tree import Term

JUMPING = re.compile(r"\\mathbf\{1\}|\\mathrm\{(floor|ceil|round|mod|rank|rk|card)\}")
"""The names of the unknown functions that are known not to be smooth."""


def unseen_dependence(claim: Statement, hypotheses: Sequence[Statement]) -> str | None:
    """What the hypotheses tie to a variable, though the rules of calculus would hold it fixed."""
    if _moves_a_law(claim, hypotheses):
        return "a parameter of a law varies around a mean under that law"
    equations = [h.terms for h in hypotheses if isinstance(h, Relation) and h.sign == "="]
    for term in (x for x in subterms(*claim.terms) if isinstance(x, t.Scoped)):
        for name, value in equations:
            is_inside = isinstance(name, t.Symbol) and any(name in x.free for x in term.bodies)
            if is_inside and term.variable in value.free - name.free:
                return f"`{name.latex()}` depends on the bound `{term.variable.name}`: `define` it"
    return None


def _moves_a_law(claim: Statement, hypotheses: Sequence[Statement]) -> bool:
    laws = [h for h in hypotheses if isinstance(h, Predicate) and h.name in LAWS]
    for statement in (claim, *hypotheses):
        for name, term in _around_means(statement):
            is_claimed = statement is claim and isinstance(term, t.Derivative)
            # That a derivative is zero says where the symbol is, and nothing of the law.
            ties = [h for h in hypotheses if not any(_around_means(h))] if is_claimed else laws
            if name in _tied(ties, hypotheses):
                return True
    return False


def _around_means(statement: Statement) -> Iterator[tuple[str, Term]]:
    """The name of each symbol that is varied around a mean, with the term that varies it."""
    for term in subterms(*statement.terms):
        if isinstance(term, t.Derivative | t.Scoped):
            bodies = term.bodies if isinstance(term, t.Scoped) else [term.body]
            if any(isinstance(part, t.Expectation) for part in subterms(*bodies)):
                yield (term.variable if isinstance(term, t.Scoped) else term.symbol).name, term


def _tied(ties: Sequence[Statement], hypotheses: Sequence[Statement]) -> set[str]:
    """What stands beside something random, and what an equation of constants links to that."""
    found = {name for h in ties if _has_random(h) for name in _names(h)}
    equations = [h for h in hypotheses if isinstance(h, Relation) and h.sign == "="]
    links = [_names(h) for h in equations if not _has_random(h)]
    while more := [link for link in links if link & found and not link <= found]:
        found = found.union(*more)
    return found


def _names(statement: Statement) -> set[str]:
    sizes = {x.name for x in subterms(*statement.terms) if isinstance(x, t.Dimension)}
    return sizes | {x.name for x in statement.free if not isinstance(x, t.Index)}


def _has_random(statement: Statement) -> bool:
    return any(x.random for x in statement.free)


def moves_a_jump(term: t.Derivative) -> bool:
    """Whether it varies a function that is known to jump, or a jump inside an integral or a mean.

    There the jump cannot be avoided, and it adds to the derivative. So does a kink, to the second.
    """
    parts = list(subterms(term.body))
    if any(isinstance(x, t.Call) and JUMPING.match(x.function.name) for x in parts):
        for found in conditions(Predicate("", (term,))):
            if isinstance(found, Predicate) and found.name == "smooth":
                if isinstance(call := found.terms[0], t.Call) and JUMPING.match(call.function.name):
                    return True
    kinds = ("step", "abs") if any(isinstance(x, t.Derivative) for x in parts) else ("step",)
    return any(
        jump.function in kinds and term.symbol in jump.free
        for total in parts
        for jump in _spread_over(total)
    )


def _spread_over(total: Term) -> list[t.Apply]:
    """The functions, other than a squared size, whose argument may run over a continuum."""
    if isinstance(total, t.Expectation):
        inside = [x for x in subterms(total.body) if x.random]
    elif isinstance(total, t.Integral) and total.domain.kind not in ("integers", "set"):
        point, bodies = opened(total)
        inside = [x for x in subterms(*bodies) if point in x.free]
    else:
        return []
    squared = {found[0] for x in inside if isinstance(x, t.Power) and (found := squared_size(x))}
    applied = [x for x in inside if isinstance(x, t.Apply)]
    return [x for x in applied if x.function != "abs" or x.argument not in squared]
