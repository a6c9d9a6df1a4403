"""What a statement takes for granted of its symbols: one meaning each, and their signs."""

from __future__ import annotations

from derivations.readers.latex.names import Base, Name, name_of
from derivations.readers.latex.prescan import Topic
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Trait
from derivations.readers.latex.syntax import Node, Run, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Call,
    Derivative,
    Integral,
    Mul,
    Named,
    Neg,
    Norm,
    Operator,
    Power,
    Predicate,
    Relation,
    Statement,
    Symbol,
    Term,
    Unknown,
    children,
    constant_value,
    free_indices,
    position,
    relate,
    subterms,
)
from derivations.terms.statements import Sign

_BOUNDS: dict[Trait, tuple[tuple[Sign, int], ...]] = {
    "positive": ((">", 0),),
    "nonnegative": ((">=", 0),),
    "probability": ((">=", 0), ("<=", 1)),
}
_OTHER_MEANINGS: dict[Topic, tuple[str, ...]] = {
    "complex": (r"\lvert", r"\lVert", r"\sqrt", r"\log", r"\ln"),
    "Brownian motion": (r"\int",),
    "degrees": (r"\sin", r"\cos", r"\tan"),
    "cross product": (r"\times",),
    "dot product": (r"\cdot",),
    "integer division": ("/", r"\frac", r"\div"),
    "convolution": ("*", r"\ast"),
}


def require_usual_signs(state: ReadState, run: Run) -> None:
    """Refuse a sign to which the words of the section may give a meaning of their own."""
    for topic, signs in _OTHER_MEANINGS.items():
        for inner in walk(run) if state.scope.speaks_of(topic) else ():
            for k, node in enumerate(inner):
                if node.text in signs and _may_mean_more(state, node, inner[max(k - 1, 0) : k + 2]):
                    if any(is_loose(state, each) for each in state.guesses):
                        raise Unread(
                            f"the words say `{topic}`, so `{node.text}` may not be that of real "
                            "numbers: declare the symbols with `let`, or mark it `skip`"
                        )


def _may_mean_more(state: ReadState, sign: Node, around: Run) -> bool:
    if sign.text in _OTHER_MEANINGS["integer division"]:
        return True
    if sign.text != r"\cdot":
        return sign.kind != "TIMES" or all(each.kind != "NUMBER" for each in around)
    scope, names = state.scope, [name for node in around if (name := name_of(node))]
    is_of_entries = all(name.scripts for name in names)
    return (
        len(names) == 2
        and not is_of_entries
        and not any(
            name.script("^") or scope.is_shape_said(name) or scope.shape(name) != SCALAR
            for name in names
        )
    )


def is_loose(state: ReadState, free: object) -> bool:
    """Whether no directive says what a symbol or family is, so that the prose may know more."""
    name = state.scope.origins.get(free)
    return name is not None and not any(m.by_directive for m, _ in state.scope.matching(name))


def note(state: ReadState, statement: Relation) -> None:
    """Record the guesses. Raises `Unread` where one would be too bold."""
    parts = list(subterms(*statement.terms))
    _require_one_meaning(state, statement)
    _require_free_indices(state, statement)
    _require_no_bare_function(state, statement, parts)
    _require_commuting(state, parts)
    _require_a_row(state, statement)
    _require_natural_logarithms(state, statement, parts)
    if statement.sign != "=" or any(map(_minds_signs, parts)):
        for part in parts:
            for implied in _bounds(state, part, statement):
                state.suppose(f"`{implied.latex()}`", implied)


def _require_one_meaning(state: ReadState, statement: Statement) -> None:
    seen: dict[str, Symbol | Unknown] = {}
    unknowns = (each for each in statement.free if isinstance(each, Symbol | Unknown))
    for each in sorted(unknowns, key=lambda each: each.name):
        if each in state.scope.origins:
            if seen.setdefault(each.name, each).size != each.size:
                name = state.scope.origins[each]
                raise Unread(f"`{name}` has another shape in a definition above: declare it")


def _require_free_indices(state: ReadState, statement: Statement) -> None:
    """A subscript that has a definition, as k = arg max has, does not mean "for each k"."""
    for index in free_indices(*statement.terms):
        meaning = state.scope.plain(Name(Base(index.name)))
        if meaning and not meaning.declared and not position(meaning.value):
            raise Unread(f"`{index.name}` is defined, and cannot be read as a subscript")


def _require_natural_logarithms(state: ReadState, statement: Statement, parts: list[Term]) -> None:
    """The laws of logarithms hold to any base, but their values and their calculus do not."""
    scope = state.scope
    if not (scope.focus and scope.speaks_of("logarithms to a base")):
        return
    nodes = (node for side in scope.focus.sides for run in walk(side) for node in run)
    functions = {part.function for part in parts if isinstance(part, Apply)}
    shows_the_base = "exp" in functions or not statement.free
    shows_the_base |= any(isinstance(part, Derivative) for part in parts)
    if shows_the_base and "log" in functions:
        if any(node.text == r"\log" and not node.script("_") for node in nodes):
            raise Unread(r"the words give logarithms a base: write `\log_2` or `\ln`")


def _require_a_row(state: ReadState, statement: Statement) -> None:
    """Where the words make vectors rows, they are not all guessed to be columns."""
    if state.scope.speaks_of("row vectors"):
        shapes = {each.shape for each in state.guesses if each.free <= statement.free} - {SCALAR}
        if shapes and all(columns == ONE for _, columns in shapes):
            raise Unread("the words speak of row vectors: declare the shapes with `let`")


def _require_no_bare_function(state: ReadState, statement: Statement, parts: list[Term]) -> None:
    """Beside g(x), a bare g is the function. A p beside p(x) is so only as an integrand."""
    labels = [part.function.name for part in parts if isinstance(part, Call)]
    labels += [part.label for part in parts if isinstance(part, Named) and part.parts]
    called = {label.partition("(")[0] for label in labels}
    integrands = {part.body for part in parts if isinstance(part, Integral)}
    # The f of R(f) and of arg min_f is meant as the function, and nothing is calculated with it.
    operands = {*statement.terms}
    for part in parts:
        if isinstance(part, Named):
            operands.add(part.value)
        elif isinstance(part, Operator):
            operands.update(part.arguments)
        elif not isinstance(part, Call):
            operands.update(children(part))
    for part in parts:
        if isinstance(part, Symbol) and part.name in called and is_loose(state, part):
            if (part.name in ("f", "g") and part in operands) or part in integrands:
                raise Unread(f"`{part.name}` is a function here: write its argument each time")


def _require_commuting(state: ReadState, parts: list[Term]) -> None:
    """Where the words speak of rotations or operators, no two factors are guessed to commute."""
    scope = state.scope
    is_of_entries = scope.speaks_of("entries that do not commute")
    if not (is_of_entries or scope.speaks_of("things that do not commute")):
        return

    def guessed(term: Term) -> set[Name]:
        if isinstance(term, Mul | Power | Neg):
            return set[Name]().union(
                *map(guessed, children(term)[: None if isinstance(term, Mul) else 1])
            )
        own = term.function if isinstance(term, Call) else term
        if term.shape != SCALAR or term.random or not is_loose(state, own):
            return set()
        name = scope.origins[own]
        is_said = scope.is_shape_said(name) or scope.plain(name) or str(name) in scope.prescan.sizes
        is_entry = scope.key(name) != str(name)
        is_entry |= name in scope.prescan.cells and not is_of_entries
        return set() if is_said or is_entry else {name}

    for part in parts:
        if isinstance(part, Mul) and len(names := sorted(map(str, guessed(part)))) > 1:
            raise Unread(
                f"`{names[0]}` and `{names[1]}` may not commute here: declare them with `let`"
            )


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
    is_scale &= name.base not in scope.prescan.renamed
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
