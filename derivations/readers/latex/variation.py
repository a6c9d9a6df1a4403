"""Whether the page makes a name, or the law of a mean, vary with a variable that it hides."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.names import Base, Name, names_in
from derivations.readers.latex.prescan import ANY_VARIABLE, DATA
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import Run, parse_text, walk
from derivations.readers.latex.ties import Tie
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Call,
    Expectation,
    Index,
    Integral,
    Symbol,
    Term,
    Unknown,
    map_children,
    opaque,
)

THROUGH = r"\,\mathrm{via}\,"
"""It joins a name and a variable, in the label of the one as a function of the other."""
_WEIGHTS = ("w", "W", r"\theta", r"\beta", r"\phi")
_OF_A_LAW = ("H", "KL")
_LOSSES = ("L", "J", r"\ell", "loss", "Loss", "cost")


def varies(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Whether a symbol, a family or a function may follow what is differentiated or optimised."""
    return (
        _is_said_to_vary(state, free, variable)
        or _is_used_as_a_function(state, free, variable)
        or _is_tied(state, free, letter_of(state, variable), by_scripts=True)
        or _is_constrained(state, free, variable)
        or _is_a_loss(state, free, variable)
        or _normalises(state, free, variable)
    )


def varies_in_a_total(state: ReadState, free: object, variable: Index | Symbol) -> bool:
    """The same under a sum, an integral or a limit, where the x of μₓ is mostly a label."""
    name, letter = state.scope.origins[free], variable.name
    if not name.scripts and name.base.text != letter:
        is_said = letter in state.scope.prescan.said_to_vary.get(name.base, ())
        if is_said or _has_a_formula_in(state, free, letter):
            return True
    if isinstance(variable, Index):
        return not name.scripts and _is_tied(state, free, letter, by_scripts=False)
    by_scripts = letter in ("t", "n") or letter.startswith("\\")
    is_used = not name.scripts and _is_used_as_a_function(state, free, variable)
    return is_used or _is_tied(state, free, letter, by_scripts=by_scripts)


def varies_by_chance(state: ReadState, free: object, mean: Term) -> bool:
    """Whether the page elsewhere calls it on what the mean is over, as in w(X)."""
    drawn = {letter_of(state, x) for x in mean.free if getattr(x, "random", False)}
    if isinstance(mean, Integral):
        over = _names_in_label(mean.domain.label.partition(r"\sim")[0])
        drawn |= {x.base.text for x in over if x.base.text not in (*v.DENSITIES, r"\theta")}
    is_bare = isinstance(free, Symbol) and not free.random and is_loose(state, free)
    return is_bare and any(_is_tied(state, free, each, by_scripts=False) for each in drawn)


def with_what_varies(state: ReadState, term: Term, variable: Symbol) -> Term:
    """With each name that may follow the variable unseen as an unknown function of it."""
    inner = map_children(term, lambda child: with_what_varies(state, child, variable))
    own = term.function if isinstance(term, Call) else term
    if isinstance(own, Symbol | Unknown) and own != variable and varies(state, own, variable):
        return opaque("#1", inner, variable, size=term.shape)
    return inner


def is_a_mean(term: Term) -> bool:
    return isinstance(term, Expectation) or (
        isinstance(term, Integral) and term.domain.kind == "law"
    )


def law_may_vary(state: ReadState, mean: Term, variable: Term | Unknown) -> bool:
    """Whether the page gives the variable to a law that may be that of the mean."""
    scope, letter = state.scope, letter_of(state, variable)
    ties = scope.prescan.ties
    if isinstance(mean, Integral):
        if any(variable in part.free for part in mean.domain.parts):
            return False
        names = _names_in_label(mean.domain.label)
        own = {tie for name in names for tie in ties.of(name) | ties.of_its_law(name)}
        is_of_any = not own and not any(name.base.text in v.DENSITIES for name in names)
    else:
        drawn = [scope.origins.get(x) for x in mean.free if getattr(x, "random", False)]
        laws = [ties.of_its_law(name) if name else set() for name in drawn]
        own, is_of_any = set[Tie]().union(*laws), not (laws and all(laws))
    return letter in (ties.in_laws if is_of_any else ties.reached(own, through_laws=True))


def _names_in_label(label: str) -> list[Name]:
    with suppress(Unread):
        return names_in(parse_text(re.sub(r"#\d", "1", label)))
    return []


def _is_tied(state: ReadState, free: object, letter: str, *, by_scripts: bool) -> bool:
    """Whether the name carries the letter somewhere, as a script or as an argument."""
    scope, ties = state.scope, state.scope.prescan.ties
    if isinstance(free, Unknown) and free.name in scope.callees:
        name, places = scope.callees[free.name]
        if any(each.by_directive for each in scope.of_base(name.base)):
            return False
        found = {
            tie
            for tie in ties.of(name, scope.key(name) != str(name))
            if tie.by != "law" and (tie.by != "argument" or tie.places > places)
        }
        # That f is "a function of x" does not make f(y) one.
        own = {tie.letter for tie in ties.of(name) if tie.by == "argument"}
        found = {tie for tie in found if tie.by != "words" or tie.letter not in own}
        if name.base.text in _OF_A_LAW and letter in ties.in_laws:
            return True
        found |= {Tie(x.base.text, "script") for x in names_in(name.script("^") or ())}
    elif is_loose(state, free):
        name = scope.origins[free]
        if scope.says(name, "constant") or (name.base.text in v.DENSITIES and not by_scripts):
            return False
        kinds = ("argument", "script", "formula", "whole") if by_scripts else ("argument",)
        found = {tie for tie in ties.of(name, scope.key(name) != str(name)) if tie.by in kinds}
    else:
        return False
    return name.base.text != letter and letter in ties.reached(found)


def _is_used_as_a_function(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Whether the page elsewhere differentiates the bare name, or calls it a function."""
    if not is_loose(state, free):
        return False
    scope, name = state.scope, state.scope.origins[free]
    letters = scope.prescan.shown_to_vary.get(name, ())
    is_number = isinstance(free, Symbol) and free.shape == SCALAR
    is_function = scope.is_function(name) or ANY_VARIABLE in letters
    is_function |= scope.speaks_of("total derivative") and not scope.says(name, "constant")
    return letter_of(state, variable) in letters or (is_number and is_function)


def _is_a_loss(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """A bare ℓᵢ, J or MSE follows the weights."""
    if not is_loose(state, free) or letter_of(state, variable) not in _WEIGHTS:
        return False
    name = state.scope.origins[free]
    is_a_number = isinstance(free, Symbol | Unknown) and free.size == SCALAR
    is_named_so = name.base.text in _LOSSES or (name.base.is_word and name.base.text.isupper())
    is_known = state.scope.says(name, "constant") or name in state.scope.prescan.variables
    return is_a_number and is_named_so and not is_known


def _is_constrained(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Unlike ∂, a d moves along x² + y² = 1, and takes the q = 1 − p with the p."""
    scope = state.scope
    if not (scope.focus and is_loose(state, free) and variable in scope.origins):
        return False
    pair = {scope.origins[free], scope.origins[variable]}
    is_tied = (str(scope.origins[variable]), str(scope.origins[free])) == ("p", "q") or all(
        scope.says(x, "probability") for x in pair
    )
    is_tied |= any(pair <= x for x in scope.prescan.ties.constraints.get(scope.focus.section, ()))
    if not is_tied or scope.says(scope.origins[free], "constant"):
        return False
    return not is_written_as_partial(scope.focus.sides)


def is_written_as_partial(sides: Iterable[Run]) -> bool:
    """Whether a chain has a ∂ or a ∇, which holds the other variables fixed."""
    nodes = (node for side in sides for run in walk(side) for node in run)
    return any(node.text in (r"\partial", r"\nabla") for node in nodes)


def _normalises(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """What only scales a density follows its parameters, even if it is called a constant."""
    if not (isinstance(free, Symbol) and is_loose(state, free)):
        return False
    scope, letter = state.scope, letter_of(state, variable)
    name = scope.origins[free]
    return name not in scope.prescan.variables and any(
        letter in letters and (law.base.text in v.DENSITIES or scope.says(law, "density"))
        for law, letters in scope.prescan.ties.scales.get(name, {}).items()
    )


def _has_a_formula_in(state: ReadState, free: object, letter: str) -> bool:
    """Whether its section equates it to a formula in the letter, which defined nothing."""
    scope = state.scope
    if not (scope.focus and is_loose(state, free)):
        return False
    name = scope.origins[free]
    if letter not in scope.prescan.formulas.get((scope.focus.section, name), ()):
        return False
    is_unknown = name in scope.prescan.variables or scope.prescan.is_estimate(name)
    is_given = name in scope.equated_in_words or scope.surroundings.unread_meaning(name)
    return bool(is_given) and not is_unknown


def _is_said_to_vary(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Whether the words make it depend on the variable, at once or through other names."""
    scope = state.scope
    if isinstance(free, Symbol) and _has_a_formula_in(state, free, letter_of(state, variable)):
        return True
    if not scope.prescan.said_to_vary or not is_loose(state, free):
        return False
    pending, sources = [scope.origins[free].base], set[str]()
    while pending:
        base = pending.pop()
        new = scope.prescan.said_to_vary.get(base, set()) - sources
        defined = (each for meaning in scope.of_base(base) for each in meaning.value.free)
        if sources:
            new |= {letter_of(state, each) for each in defined} - sources
        sources |= new
        pending += [each for text in new for each in (Base(text), Base(text).bold())]
    is_any = ANY_VARIABLE in sources and variable in scope.origins
    is_datum = DATA in sources and letter_of(state, variable) in ("x", "y")
    return letter_of(state, variable) in sources or is_any or is_datum


def letter_of(state: ReadState, free: object) -> str:
    name = state.scope.origins.get(free)
    return name.base.text if name else getattr(free, "name", "")
