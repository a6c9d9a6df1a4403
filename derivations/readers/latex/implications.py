"""What a statement takes for granted of its symbols: which are constant, and which positive."""

from __future__ import annotations

from derivations.readers.latex.names import BOLD, Name
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Trait
from derivations.readers.latex.syntax import Run
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Apply,
    Binder,
    Call,
    Derivative,
    Entry,
    Expectation,
    Index,
    Integral,
    Named,
    Norm,
    Power,
    Predicate,
    Relation,
    Statement,
    Symbol,
    Term,
    Transpose,
    Unknown,
    constant_value,
    relate,
    subterms,
)
from derivations.terms.statements import Sign

_BOUNDS: dict[Trait, tuple[tuple[Sign, int], ...]] = {
    "positive": ((">", 0),),
    "nonnegative": ((">=", 0),),
    "probability": ((">=", 0), ("<=", 1)),
}


def is_loose(state: ReadState, free: object) -> bool:
    """Whether no directive says what a symbol or family is, so that the prose may know more."""
    name = state.scope.origins.get(free)
    return name is not None and not any(m.by_directive for m, _ in state.scope.matching(name))


def note(state: ReadState, statement: Relation) -> None:
    """Record the guesses. Raises `Unread` where one would be too bold."""
    parts = list(subterms(*statement.terms))
    _require_one_meaning(state, statement)
    for part in parts:
        if isinstance(part, Derivative):
            _require_independence(state, part)
            _list_constants(state, part.body, part.symbol, f"`{part.variable.latex()}`")
        elif isinstance(part, Binder) and not _is_in_a_name(part, parts):
            _list_constants(state, part.body, part.index, f"`{part.index.name}`")
        elif isinstance(part, Integral):
            _list_constants(state, part.body, part.variable, f"`{part.variable.name}`")
        elif isinstance(part, Expectation):
            _list_constants(state, part.body, None, "chance")
    if statement.sign != "=" or any(map(_minds_signs, parts)):
        for part in parts:
            for implied in _bounds(state, part, statement):
                state.suppose(f"`{implied.latex()}`", implied)


def _is_in_a_name(part: Term, parts: list[Term]) -> bool:
    return any(isinstance(each, Named) and each.value == part for each in parts)


def _require_one_meaning(state: ReadState, statement: Statement) -> None:
    seen: dict[str, Symbol | Unknown] = {}
    for each in statement.free:
        if isinstance(each, Symbol | Unknown) and each in state.scope.origins:
            if seen.setdefault(each.name, each).size != each.size:
                name = state.scope.origins[each]
                raise Unread(f"`{name}` has another shape in a definition above: declare it")


def may_overlap(state: ReadState, first: object, second: object) -> bool:
    """Whether two symbols or families may be the same numbers, as θ and θⱼ are."""
    origins = state.scope.origins
    if first == second or first not in origins or second not in origins:
        return False
    names = origins[first], origins[second]
    if not (is_loose(state, first) or is_loose(state, second)):
        return False
    bases = [name.base.without(BOLD) for name in names]
    if len({(base.text.lower(), base.without(r"\bar").marks) for base in bases}) > 1:
        return False
    if bases[0].marks != bases[1].marks:
        return True
    if not any(name.scripts for name in names):
        return names[0] == names[1]
    indexed = [state.scope.key(name) != str(name) for name in names]
    if any(indexed):
        # β₀ is no βⱼ, or it would have been read as one.
        return all(indexed) or not _is_numbered(names[indexed.index(False)])
    plural = [isinstance(each, Symbol) and each.shape != SCALAR for each in (first, second)]
    return plural[0] != plural[1] and not names[plural.index(True)].scripts


def _is_numbered(name: Name) -> bool:
    return any(node.kind == "NUMBER" for _, script in name.scripts for node in script)


def _require_independence(state: ReadState, derivative: Derivative) -> None:
    scope, body, variable = state.scope, derivative.body, derivative.symbol
    for other in sorted(body.free, key=repr):
        if may_overlap(state, variable, other):
            raise Unread(
                f"`{scope.origins[other]}` may hold `{derivative.variable.latex()}`: "
                "declare them with `let`"
            )
    while isinstance(body, Entry | Transpose):
        body = body.matrix if isinstance(body, Entry) else body.argument
    own = body.function if isinstance(body, Call) else body
    if variable not in body.free and is_loose(state, own):
        if not scope.says(name := scope.origins[own], "constant"):
            shown = derivative.variable.latex()
            raise Unread(f"`{name}` may depend on `{shown}`: add `define {name} = ...`")


def _list_constants(state: ReadState, body: Term, variable: object, shown: str) -> None:
    scope = state.scope
    is_index = isinstance(variable, Index)
    moving = {
        part.function if isinstance(part, Call) else part.matrix
        for part in subterms(body)
        if isinstance(part, Call | Entry)
        and variable in part.free
        and not isinstance(variable, Unknown)
    }
    names = {
        f"`{scope.origins[each]}`"
        for each in body.free - {variable} - moving
        if isinstance(each, Symbol | Unknown)
        and is_loose(state, each)
        and not (variable is None and each.random)
        and not (is_index and scope.plain(scope.origins[each]))
        and not scope.says(scope.origins[each], "constant")
    }
    if names:
        *others, last = sorted(names)
        subject = f"{', '.join(others)} and {last} do" if others else f"{last} does"
        state.suppose(f"{subject} not depend on {shown}")


def _minds_signs(term: Term) -> bool:
    if isinstance(term, Power):
        exponent = constant_value(term.exponent)
        return exponent is None or exponent.denominator != 1
    return isinstance(term, Norm | Integral) or (isinstance(term, Apply) and term.function != "exp")


def _is_one_label(below: Run) -> bool:
    """σ₁₂ and σ_xy are covariances."""
    return not below or (len(below) == 1 and (below[0].kind == "WORD" or len(below[0].text) == 1))


def _bounds(state: ReadState, term: Term, statement: Statement) -> list[Statement]:
    """What the prose says of its range. An undeclared σ is a standard deviation."""
    scope, own = state.scope, term.function if isinstance(term, Call) else term
    if own not in statement.free or own not in scope.origins or not term.free <= statement.free:
        return []
    name = scope.origins[own]
    traits = [trait for trait in _BOUNDS if scope.says_of_entries(name, trait)]
    is_scale = name.base.text == r"\sigma" and _is_one_label(name.script("_") or ())
    if not traits and is_scale and term in state.guesses and term.shape == SCALAR:
        traits = ["positive"]
    found: list[Statement] = [
        relate(term, sign, bound)
        for trait in traits
        for sign, bound in _BOUNDS[trait]
        if term.shape == SCALAR or bound == 0
    ]
    is_whole = term.shape == SCALAR and scope.says(name, "whole")
    return [*found, *([Predicate("whole", (term,))] if is_whole else [])]
