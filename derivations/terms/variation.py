"""Where varying a symbol does more than the rules of calculus see: a law or a jump moves."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.terms import tree as t
from derivations.terms.conditions import conditions, squared_size
from derivations.terms.distributions import LAWS
from derivations.terms.rewriting import subterms
from derivations.terms.sharing import kept
from derivations.terms.statements import Predicate, Relation, Statement
from derivations.terms.tree import Free, Term

JUMPING = re.compile(r"\\mathbf\{1\}|\\mathrm\{(floor|ceil|round|mod|rank|rk|card)\}")
"""The names of the unknown functions that are known not to be smooth."""


def unseen_dependence(claim: Statement, hypotheses: Sequence[Statement]) -> str | None:
    """What the hypotheses tie to a variable, though the rules of calculus would hold it fixed."""
    if _moves_a_law(claim, hypotheses):
        return "a parameter of a law varies around a mean under that law"
    equations = [h.terms for h in hypotheses if isinstance(h, Relation) and h.sign == "="]
    for term in (x for x in subterms(*claim.terms) if isinstance(x, t.Scoped)):
        for name, value in (*equations, *(sides[::-1] for sides in equations)):
            is_inside = isinstance(name, t.Symbol) and any(name in x.free for x in term.bodies)
            if is_inside and term.variable in value.free - name.free:
                return f"`{name.latex()}` depends on the bound `{term.variable.name}`: `define` it"
    return None


def _moves_a_law(claim: Statement, hypotheses: Sequence[Statement]) -> bool:
    laws = [h for h in hypotheses if isinstance(h, Predicate) and h.name in LAWS]
    for number, statement in enumerate((claim, *hypotheses)):
        for name, term in _around_means(statement):
            is_claimed = number == 0 and isinstance(term, t.Derivative)
            # That a derivative is zero says where the symbol is, and nothing of the law.
            ties = [h for h in hypotheses if not _around_means(h)] if is_claimed else laws
            if name in _tied(ties, hypotheses):
                return True
    return False


@kept
def _around_means(statement: Statement) -> tuple[tuple[str, Term], ...]:
    """The name of each symbol that is varied around a mean, with the term that varies it."""
    found: list[tuple[str, Term]] = []
    for term in subterms(*statement.terms):
        if isinstance(term, t.Derivative | t.Scoped):
            bodies = term.bodies if isinstance(term, t.Scoped) else [term.body]
            if any(isinstance(part, t.Expectation) for part in subterms(*bodies)):
                varied = term.variable if isinstance(term, t.Scoped) else term.symbol
                found.append((varied.name, term))
    return tuple(found)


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
    is_repeated = any(isinstance(x, t.Derivative) for x in parts)
    return any(_jumps(_moved_inside(total, term.symbol), is_repeated) for total in parts)


def _moved_inside(total: Term, symbol: Free) -> list[Term]:
    """The parts of an integral or a mean that change both across it and with the symbol."""
    if isinstance(total, t.Expectation):
        return [x for x in subterms(total.body) if x.random and symbol in x.free]
    if not isinstance(total, t.Integral) or total.domain.kind in ("integers", "set"):
        return []
    is_stretched = any(symbol in end.free for end in total.domain.terms)
    across = (x for x in subterms(total.body) if total.variable in x.free)
    return [x for x in across if is_stretched or symbol in x.free]


def _jumps(parts: Sequence[Term], is_repeated: bool) -> bool:
    """A kink turns into a jump when it is differentiated, or stands in a quotient as in |u|/u."""
    applied = [x for x in parts if isinstance(x, t.Apply)]
    powers = [x for x in parts if isinstance(x, t.Power)]
    kinks = {x.argument for x in applied if x.function == "abs"}
    kinks |= {x.argument for x in parts if isinstance(x, t.Norm)}
    kinks -= {found[0] for x in powers if (found := squared_size(x))}
    kinks |= {x.argument for x in applied if x.function == "sqrt" and x.argument in powers}
    divides = any(isinstance(x, t.Div) and x.denominator in parts for x in parts) or any(
        (t.constant_value(x.exponent) or 0) < 0 for x in powers
    )
    return any(x.function == "step" for x in applied) or bool(kinks and (is_repeated or divides))
