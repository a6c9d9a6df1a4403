"""What a statement takes for granted of its symbols: which are constant, and which positive."""

from __future__ import annotations

from typing import Literal

from derivations.readers.latex.names import BOLD, Base, Name, name_of
from derivations.readers.latex.notes import HeldName, ReaderGuess
from derivations.readers.latex.prescan import ANY_VARIABLE, CHANCE, DATA, Topic
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Trait
from derivations.readers.latex.syntax import Node, Run, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Binder,
    Call,
    Derivative,
    Entry,
    Expectation,
    Index,
    Integral,
    Mul,
    Named,
    Neg,
    Norm,
    Operator,
    Power,
    Predicate,
    Relation,
    Scoped,
    Statement,
    Symbol,
    Term,
    Transpose,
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
    return len(names) == 2 and not any(
        name.scripts or scope.is_shape_said(name) or scope.shape(name) != SCALAR for name in names
    )


def has_a_formula_in(state: ReadState, free: object, letter: str) -> bool:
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


def is_said_to_vary(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Whether the words make it depend on the variable, at once or through other names."""
    scope = state.scope
    if isinstance(free, Symbol) and has_a_formula_in(state, free, _letter(state, variable)):
        return True
    if not scope.prescan.said_to_vary or not is_loose(state, free):
        return False
    pending, sources = [scope.origins[free].base], set[str]()
    while pending:
        base = pending.pop()
        new = scope.prescan.said_to_vary.get(base, set()) - sources
        defined = (each for meaning in scope.of_base(base) for each in meaning.value.free)
        if sources:
            new |= {_letter(state, each) for each in defined} - sources
        sources |= new
        pending += [each for text in new for each in (Base(text), Base(text).bold())]
    is_any = ANY_VARIABLE in sources and variable in scope.origins
    is_datum = DATA in sources and _letter(state, variable) in ("x", "y")
    return _letter(state, variable) in sources or is_any or is_datum


def is_used_as_a_function(state: ReadState, free: object, variable: Term | Unknown) -> bool:
    """Whether the page elsewhere treats the bare name as a function of the variable."""
    if not is_loose(state, free):
        return False
    scope, name = state.scope, state.scope.origins[free]
    letters = scope.prescan.shown_to_vary.get(name, ())
    is_number = isinstance(free, Symbol) and free.shape == SCALAR
    is_function = scope.is_function(name) or ANY_VARIABLE in letters
    is_function |= scope.speaks_of("total derivative") and not scope.says(name, "constant")
    return _letter(state, variable) in letters or (is_number and is_function)


def _letter(state: ReadState, free: object) -> str:
    name = state.scope.origins.get(free)
    return name.base.text if name else getattr(free, "name", "")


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
    for part in parts:
        if isinstance(part, Derivative):
            _require_independence(state, part)
            _list_constants(state, part.body, part.symbol, f"`{part.variable.latex()}`")
            if any(map(_is_a_mean, subterms(part.body))) and is_loose(state, part.symbol):
                words = f"the law of each mean does not depend on `{part.variable.latex()}`"
                held = HeldName(state.scope.origins[part.symbol], "law")
                state.note(ReaderGuess(words, is_listed=True, held=(held,)))
        elif isinstance(part, Binder) and not _is_in_a_name(part, parts):
            _require_constants(state, part.body, part.index)
            _list_constants(state, part.body, part.index, f"`{part.index.name}`")
            _hold_counts(state, part.body, "index", part.index.name)
        elif isinstance(part, Integral) and _is_a_mean(part):
            _list_constants(state, part, None, "chance")
        elif isinstance(part, Integral):
            _require_constants(state, part.body, part.variable)
            _list_constants(state, part.body, part.variable, f"`{part.variable.name}`")
        elif isinstance(part, Scoped):
            _list_constants(state, part, part.variable, f"`{part.variable.name}`")
        elif isinstance(part, Expectation):
            _require_fixed_counts(state, part.body)
            _hold_counts(state, part.body, "pick", "")
            _list_constants(state, part.body, None, "chance")
    if statement.sign != "=" or any(map(_minds_signs, parts)):
        for part in parts:
            for implied in _bounds(state, part, statement):
                state.suppose(f"`{implied.latex()}`", implied)


def _is_a_mean(term: Term) -> bool:
    return isinstance(term, Expectation) or (
        isinstance(term, Integral) and term.domain.kind == "law"
    )


def _is_in_a_name(part: Term, parts: list[Term]) -> bool:
    return any(isinstance(each, Named) and each.value == part for each in parts)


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


def _hold_counts(state: ReadState, body: Term, under: Literal["index", "pick"], by: str) -> None:
    """It goes without saying that a size or an index is constant, unless the words say more."""
    indices = free_indices(body) if under == "pick" else ()
    names = _counts(state, body) | {Name(Base(each.name)) for each in indices}
    if held := tuple(HeldName(name, under, by) for name in sorted(names, key=str)):
        state.note(ReaderGuess("its counts are constant", held=held))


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
    said = state.scope.prescan.said_to_vary
    for each in sorted(body.free - {variable} - _moving(body, variable), key=repr):
        if is_loose(state, each) and not isinstance(each, Index):
            name = state.scope.origins[each]
            is_said = variable.name in said.get(name.base, ()) and name.base.text != variable.name
            is_said |= has_a_formula_in(state, each, variable.name)
            is_said |= isinstance(variable, Symbol) and is_used_as_a_function(state, each, variable)
            if is_said and not name.scripts:
                raise Unread(f"the page makes `{name}` depend on `{variable.name}`: write that out")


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


def _list_constants(state: ReadState, body: Term, variable: object, shown: str) -> None:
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
    if variable is None:
        # A capital may be random, as Wald's N is.
        found |= {name for name in _counts(state, body) if name.base.is_capital}
    if names := sorted((name for name in found if not scope.says(name, "constant")), key=str):
        *others, last = (f"`{name}`" for name in names)
        subject = f"{', '.join(others)} and {last} do" if others else f"{last} does"
        letter = _letter(state, variable)
        held = tuple(
            HeldName(
                name, "chance" if variable is None else "index" if is_index else "variable", letter
            )
            for name in names
        )
        state.note(ReaderGuess(f"{subject} not depend on {shown}", is_listed=True, held=held))


def _counts(state: ReadState, body: Term) -> set[Name]:
    """The letters that count the terms of a sum, and that no directive declares."""
    sizes = (part.index.last for part in subterms(body) if isinstance(part, Binder))
    names = {Name(Base(text)) for size in sizes for text, _ in size.parts if len(text) == 1}
    return {n for n in names if not any(m.by_directive for m in state.scope.of_base(n.base))}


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
