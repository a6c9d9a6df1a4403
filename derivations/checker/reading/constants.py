"""`+ const` and `\\propto`, as claims that a difference or a ratio is free of the variable."""

from __future__ import annotations

import re

from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.names import name_of, names_in
from derivations.readers.latex.notes import HeldName, ReaderGuess
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.statements import statement
from derivations.readers.latex.syntax import Node, Run, parse_text, split
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.variation import with_what_varies
from derivations.terms import (
    SCALAR,
    Free,
    Relation,
    Statement,
    Symbol,
    Term,
    Unknown,
    free_symbols,
    substitute,
    unknowns,
)

_CONSTANT = re.compile(r"(const(ants?)?|cst|cte)\.?", re.IGNORECASE)
_ZERO: Run = (Node("NUMBER", "0"),)


def without_constant(side: Run) -> Run:
    """The sum with its term `const` left out."""
    for start, node in enumerate(side):
        if start and side[start - 1].kind != "SIGN":
            continue
        end = next((k for k in range(start, len(side)) if side[k].kind == "SIGN"), len(side))
        typed = "".join(each.text for each in side[start:end])
        if _CONSTANT.fullmatch(typed) and not node.arguments:
            return (*side[: max(start - 1, 0)], *side[end:]) or _ZERO
    return side


def is_up_to_a_constant(left: Run, sign: str, right: Run) -> bool:
    has_term = (without_constant(left), without_constant(right)) != (left, right)
    return sign == r"\propto" or (sign == "=" and has_term)


def up_to_a_constant(start: Run, left: Run, sign: str, right: Run, state: ReadState) -> Statement:
    """The difference or ratio is the same at two values of the variable, which `start` shows."""
    first, second = statement(without_constant(left), "=", without_constant(right), state).terms
    if sign != "=" and first.shape != SCALAR:
        raise Unread(r"`\propto` between matrices cannot be read: write the factor")
    gap = first - second if sign == "=" else first / second
    dropped: list[Free] = []
    if not (variables := _variables(start, gap)):
        variables = [each for each in free_symbols(first) if each in second.free]
        dropped += (x for x in free_symbols(gap) if x not in variables)
        dropped += (x for x in unknowns(gap) if x not in first.free & second.free)
        state.leave_open("nothing shows what the constant must be free of")
    if not variables:
        raise Unread("nothing shows what the constant must be free of: write it as a function")
    shown = ", ".join(each.latex() for each in variables)
    origins = state.scope.origins
    held = tuple(
        HeldName(origins[each], "proportion", origins[variable].base.text)
        for variable in variables
        for each in free_symbols(gap)
        if variable in origins and each not in variables and is_loose(state, each)
    )
    held += tuple(HeldName(origins[each], "dropped", "") for each in dropped if each in origins)
    words = f"the constant may depend on any symbol but `{shown}`, and no other does"
    state.note(ReaderGuess(words, is_listed=True, held=held))
    for variable in variables:
        gap = with_what_varies(state, gap, variable)
    others: dict[Term, Term] = {
        each: Symbol(f"{{{each.name}}}'", each.shape, each.random) for each in variables
    }
    return Relation(gap, "=", substitute(gap, others))


def _variables(start: Run, gap: Term) -> list[Symbol]:
    """The θ of `\\log p(θ | y)`, with the symbols that are written with its letter."""
    brackets = [node for node in start[1:] if node.kind == "OPEN" and node.text in "(["]
    if len(brackets) != 1 or any(node.kind == "SIGN" for node in start[1:]):
        return []
    if not name_of(start[start.index(brackets[0]) - 1]):
        return []  # That of exp(...) shows no variable.
    own = split(brackets[0].arguments[0], "|", r"\mid", ";")[0]
    letters = {name.base.text for name in names_in(own)}

    def has_letter(latex: str) -> bool:
        return any(n.base.text in letters for n in names_in(parse_text(latex.split("(#")[0]))[:1])

    if any(isinstance(each, Unknown) and has_letter(each.name) for each in gap.free):
        raise Unread("the constant must be free of a whole family, which cannot be read")
    return [each for each in free_symbols(gap) if has_letter(each.name)]
