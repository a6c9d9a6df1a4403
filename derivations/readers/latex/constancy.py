"""What a derivative, a total or a mean takes to be constant, and where that is too bold."""

from __future__ import annotations

from typing import Literal

from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.names import BOLD, Base, Name
from derivations.readers.latex.nodes import spell
from derivations.readers.latex.notes import Differentiation, HeldName, ReaderGuess
from derivations.readers.latex.prescan import CHANCE
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.ties import Tie
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.variation import (
    THROUGH,
    is_a_mean,
    is_written_as_partial,
    law_may_vary,
    letter_of,
    varies_by_chance,
    varies_in_a_total,
)
from derivations.terms import (
    SCALAR,
    Binder,
    Call,
    Derivative,
    Entry,
    Expectation,
    Index,
    Integral,
    Named,
    Operator,
    Relation,
    Scoped,
    Symbol,
    Term,
    Transpose,
    Unknown,
    free_indices,
    subterms,
)
from derivations.terms.binding import LIMITS


def note(state: ReadState, statement: Relation) -> None:
    """Record the guesses. Raises `Unread` where one would be too bold."""
    parts = list(subterms(*statement.terms))
    for part in parts:
        if isinstance(part, Derivative):
            _require_independence(state, part)
            shown = part.variable.latex()
            sides = state.scope.focus.sides if state.scope.focus else ()
            by = Differentiation(is_written_as_partial(sides), is_an_entry="_" in shown)
            _list_constants(state, part.body, part.symbol, f"`{shown}`", by)
            _hold_laws(state, part)
        elif isinstance(part, Binder) and not _is_in_a_name(state, part, parts):
            _require_constants(state, part.body, part.index)
            _list_constants(state, part.body, part.index, f"`{part.index.name}`")
            _hold_counts(state, part.body, "index", part.index.name)
        elif isinstance(part, Integral) and is_a_mean(part):
            _require_sure(state, part)
            _list_constants(state, part, None, "chance")
        elif isinstance(part, Integral):
            _require_constants(state, part.body, part.variable)
            _list_constants(state, part.body, part.variable, f"`{part.variable.name}`")
        elif isinstance(part, Scoped):
            if isinstance(part, Operator) and part.function.name in LIMITS.values():
                _require_constants(state, part.arguments[0], part.variable)
            _list_constants(state, part, part.variable, f"`{part.variable.name}`")
        elif isinstance(part, Expectation):
            _require_sure(state, part)
            _require_fixed_counts(state, part.body)
            _hold_counts(state, part.body, "pick", "")
            _list_constants(state, part.body, None, "chance")


def _hold_laws(state: ReadState, derivative: Derivative) -> None:
    means, variable = list(filter(is_a_mean, subterms(derivative.body))), derivative.symbol
    if means and is_loose(state, variable):
        words = f"the law of each mean does not depend on `{derivative.variable.latex()}`"
        held = HeldName(state.scope.origins[variable], "law")
        is_bold = any(law_may_vary(state, mean, variable) for mean in means)
        against = "the page makes it a parameter of a law: write the mean as an integral" * is_bold
        state.note(ReaderGuess(words, is_listed=True, held=(held,), against=against))


def _is_in_a_name(state: ReadState, total: Binder, parts: list[Term]) -> bool:
    """It is all of a definition, or lies in one that the page does not spell out, as that of ⊗."""
    names = [each for each in parts if isinstance(each, Named)]
    if any(each.value == total for each in names):
        return True
    if total.index.name in state.scope.prescan.bound:
        return False
    return any(
        total in subterms(each.value) and total not in subterms(*each.parts)
        for each in names
        if any(part.shape != SCALAR for part in each.parts)
    )


def _hold_counts(state: ReadState, body: Term, under: Literal["index", "pick"], by: str) -> None:
    """It goes without saying that a size or an index is constant, unless the words say more."""
    indices = free_indices(body) if under == "pick" else ()
    names = _counts(state, body) | {Name(Base(each.name)) for each in indices}
    if held := tuple(HeldName(name, under, by) for name in sorted(names, key=str)):
        state.note(ReaderGuess("its counts are constant", held=held))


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
    if variable not in body.free and any(isinstance(each, Expectation) for each in subterms(body)):
        if any(is_loose(state, each) for each in body.free):
            shown = derivative.variable.latex()
            raise Unread(f"the law under `{body.latex()}` may depend on `{shown}`: write it out")
    own = body.function if isinstance(body, Call) else body
    if variable not in body.free and is_loose(state, own):
        if not scope.says(name := scope.origins[own], "constant"):
            shown = derivative.variable.latex()
            raise Unread(f"`{name}` may depend on `{shown}`: add `define {name} = ...`")


def _require_constants(state: ReadState, body: Term, variable: Index | Symbol) -> None:
    """What does not show the variable of a sum or an integral must not be said to vary with it."""
    for each in sorted(body.free - {variable} - _moving(body, variable), key=repr):
        if is_loose(state, each) and not isinstance(each, Index):
            if varies_in_a_total(state, each, variable):
                name = state.scope.origins[each]
                raise Unread(f"the page makes `{name}` depend on `{variable.name}`: write that out")


def _require_sure(state: ReadState, mean: Expectation | Integral) -> None:
    for each in sorted(mean.body.free, key=repr):
        if varies_by_chance(state, each, mean):
            name = state.scope.origins[each]
            raise Unread(f"the page makes `{name}` depend on what is averaged: write that out")


def _require_fixed_counts(state: ReadState, body: Term) -> None:
    """A size is a constant, so a sum of a random number of terms cannot be read."""
    scope = state.scope
    for part in subterms(body):
        for text, _ in part.index.last.parts if isinstance(part, Binder) else ():
            is_said = CHANCE in scope.prescan.said_to_vary.get(Base(text), ())
            if is_said or scope.is_random(Name(Base(text))):
                raise Unread(f"`{text}` is random, and a sum of so many terms cannot be read")


def _moving(body: Term, variable: object) -> set[object]:
    """The families and functions that show the variable."""
    return {
        part.function if isinstance(part, Call) else part.matrix
        for part in subterms(body)
        if isinstance(part, Call | Entry)
        and variable in part.free
        and not isinstance(variable, Unknown)
    }


def _list_constants(
    state: ReadState, body: Term, variable: object, shown: str, by: Differentiation | None = None
) -> None:
    scope = state.scope
    is_index = isinstance(variable, Index)
    found = {
        scope.origins[each]
        for each in body.free - {variable} - _moving(body, variable)
        if isinstance(each, Symbol | Unknown)
        and is_loose(state, each)
        and not (variable is None and each.random)
        and not (is_index and scope.plain(scope.origins[each]))
    }
    # What is read as a function of the variable is no constant.
    labels = [each.name for each in body.free if isinstance(each, Unknown)]
    suffix = THROUGH + getattr(variable, "name", "?")
    varied = {label.removesuffix(suffix) for label in labels if label.endswith(suffix)}
    found -= {scope.origins.get(x) for x in body.free if getattr(x, "name", "") in varied}
    if variable is None:
        # A capital may be random, as Wald's N is.
        found |= {name for name in _counts(state, body) if name.base.is_capital}
    if names := sorted((name for name in found if not scope.says(name, "constant")), key=str):
        *others, last = (f"`{name}`" for name in names)
        subject = f"{', '.join(others)} and {last} do" if others else f"{last} does"
        letter = letter_of(state, variable)
        for name in names:
            if name.base.text == letter and spell(name.script("^") or ()) in ("+", "-"):
                raise Unread(f"`{name}` depends on `{letter}`: write that out")
            if not is_index and Tie(letter, "whole") in scope.prescan.ties.of(name):
                raise Unread(f"`{name}` is a part of `{letter}`: write that out")
        kinds = {scope.origins.get(each): _kind(state, each) for each in body.free}
        under: Literal["chance", "index", "variable"]
        under = "chance" if variable is None else "index" if is_index else "variable"
        held = tuple(HeldName(x, under, letter, kinds.get(x, "number"), by) for x in names)
        state.note(ReaderGuess(f"{subject} not depend on {shown}", is_listed=True, held=held))


def _kind(state: ReadState, free: object) -> Literal["number", "array", "function"]:
    if isinstance(free, Unknown) and free.name in state.scope.callees:
        return "function"
    return "array" if isinstance(free, Symbol | Unknown) and free.size != SCALAR else "number"


def _counts(state: ReadState, body: Term) -> set[Name]:
    """The letters that count the terms of a sum, and that no directive declares."""
    sizes = (part.index.last for part in subterms(body) if isinstance(part, Binder))
    names = {Name(Base(text)) for size in sizes for text, _ in size.parts if len(text) == 1}
    return {n for n in names if not any(m.by_directive for m in state.scope.of_base(n.base))}
