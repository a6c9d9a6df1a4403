"""A name that nothing declares, to a constant or a guessed symbol, with the doubt that is left."""

from __future__ import annotations

from derivations.readers.latex import subscripts
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    is_transpose,
    letter,
    marks_an_estimate,
)
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import PRIME, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import filled
from derivations.terms import (
    ONE,
    SCALAR,
    Constant,
    Dimension,
    Identity,
    Index,
    Shape,
    Size,
    Symbol,
    Term,
)

_FONTS_OF_CONSTANTS = ((), (BOLD,), (r"\mathbb",))
_RESIDUALS = ("e", "r", r"\epsilon", r"\varepsilon")
"""Pages mostly explain these in prose, as a difference of other symbols."""


def declaration(name: Name, scalar: bool = False) -> str:
    base = name.base
    capital = not base.is_word and base.text.lstrip("\\")[0].isupper()
    space = "" if scalar or base.is_word else r"^{n \times p}" if capital else "^n"
    return rf"`let {name} \in \mathbb{{R}}{space}`"


def needs_declaration(name: Name, why: str = "is not declared") -> Unread:
    shaped = declaration(name)
    scalar = "" if shaped == declaration(name, scalar=True) else r" (`\mathbb{R}` for a number)"
    return Unread(
        f"`{name}` {why}: add {shaped} with its real shape{scalar}, or `define {name} = ...`"
    )


def constant(state: ReadState, name: Name) -> tuple[Term, Scripts] | None:
    """e, π, I, and vectors and matrices of ones or zeros."""
    base, below, above = name.base, name.script("_"), name.script("^")
    prescan = state.scope.prescan
    if base == Base(r"\pi") and not below and base not in prescan.sequences:
        if name not in prescan.variables:
            return Constant("pi"), name.scripts
    if base == Base("e") and not below and above and not is_transpose(above):
        return Constant("e"), name.scripts
    if (
        base == Base("e")
        and not name.scripts
        and base not in {*prescan.sequences, *prescan.not_scalar}
    ):
        if not state.scope.of_base(base):
            state.doubt(f"`e` is read as the constant: if it is not, add {declaration(name)}")
            return Constant("e"), ()
    pair = index_places("_", below or ())
    if (
        base == Base(r"\delta")
        and len(pair) == 2
        and all(subscripts.is_index(state, p) for p in pair)
    ):
        known = [subscripts.known_index(state, letter(place) or "i") for place in pair]
        if lasts := [index.last for index in known if isinstance(index, Index)]:
            return subscripts.pick(state, Identity(lasts[0]), pair, str(name)), name.scripts[1:]
        raise Unread(rf"`{name}` needs a range: add `let {spell(pair[0])} \in \{{1, \dots, n\}}`")
    if base.text not in ("I", "1", "0") or base.marks not in _FONTS_OF_CONSTANTS:
        return None
    if below and subscripts.is_index(state, below):
        raise needs_declaration(Name(base, (("_", below),)))
    rest = name.scripts[1:] if below else name.scripts
    sizes = [subscripts.size(state, part) for part in split(below, r"\times", ",")] if below else []
    if below and len(below) == 2 and all(letter((node,)) for node in below):
        raise needs_declaration(name)
    advice = f"the size of `{base}` does not show: write it as `{base}_n`"
    rows = sizes[0] if sizes else state.sizes.fresh(advice)
    if len(sizes) > 2 or (base.text == "I" and len(set(sizes)) > 1):
        raise needs_declaration(name)
    if base.text == "I":
        return Identity(rows), rest
    columns = sizes[1] if sizes[1:] else ONE
    if base.text == "0" and not sizes:
        columns = state.sizes.fresh(advice, default=ONE)
    return filled(1 if base.text == "1" else 0, (rows, columns)), rest


def sequence(state: ReadState, base: Base, sizes: tuple[Size, ...]) -> Symbol:
    """The vector or matrix whose entries the page writes with that base."""
    name = Name(base)
    is_capital = not base.without(BOLD).marks and not base.is_plain and not base.is_word
    if BOLD in base.marks or len(sizes) > 2 or (is_capital and len(sizes) == 1):
        raise needs_declaration(name)
    if base in state.scope.prescan.not_scalar and len(sizes) == 1:
        raise needs_declaration(name, "may be a vector or a matrix")
    note_doubt(state, name, declaration(name))
    state.guesses.add(symbol := Symbol(str(name), (sizes[0], sizes[1] if sizes[1:] else ONE)))
    return symbol


def guess(state: ReadState, name: Name) -> tuple[Term, Scripts]:
    scope, base = state.scope, name.base
    places: list[Run] = []
    rest = list(name.scripts)
    for sign, script in reversed(name.scripts[:2]):
        own = index_places(sign, script)
        if own and any(subscripts.is_index(state, place) for place in own):
            places += own
            rest.remove((sign, script))
    if places:
        return _entry(state, name, places), tuple(rest)
    own_name, left = next(reading for reading in name.readings() if _is_name(reading[0]))
    if (text := _size_name(own_name)) in scope.prescan.sizes:
        return Dimension(text), left
    numbered = own_name.script("_")
    if base in scope.prescan.sequences and numbered and not own_name.script("^"):
        whole = sequence(state, base, scope.prescan.sequences[base])
        if subscripts.subscript(state, numbered, whole.shape[0]) and whole.shape[1] == ONE:
            return subscripts.pick(state, whole, [numbered], str(own_name)), left
    if not own_name.scripts and (base in scope.prescan.sequences or scope.of_base(base)):
        if base in scope.prescan.sequences or any(m.indices for m in scope.of_base(base)):
            raise needs_declaration(own_name, "also stands with an index")
    if not Base(base.text).is_plain or any(mark.startswith(r"\math") for mark in base.marks):
        raise needs_declaration(own_name)
    if {base, Base(base.text)} & scope.prescan.not_scalar:
        raise needs_declaration(Name(base), "may be a vector or a matrix")
    note_doubt(state, own_name, declaration(own_name, scalar=True))
    state.guesses.add(symbol := Symbol(str(own_name)))
    return symbol, left


def shape_of_call(state: ReadState, name: Name) -> Shape:
    """The shape of the values of a function that nothing defines."""
    return SCALAR


def variable(state: ReadState, name: Name) -> Symbol:
    """A symbol for an integral, a sum over a set or another operator to bind."""
    known = state.scope.plain(name)
    return Symbol(str(name), known.value.shape if known and not known.parameters else SCALAR)


def _size_name(name: Name) -> str:
    return str(name) if name.scripts else name.base.text if not name.base.marks else ""


def _is_name(name: Name) -> bool:
    """A superscript is part of an undeclared name only where it can be no exponent."""
    above = name.script("^")
    if above is None:
        return True
    is_label = len(above) == 1 and (above[0].kind == "WORD" or marks_an_estimate(above))
    is_iterate = len(above) == 1 and above[0].text == "(" and len(above[0].arguments[0]) == 1
    return is_label or is_iterate or (above == PRIME and name.script("_") is not None)


def _entry(state: ReadState, name: Name, places: list[Run]) -> Term:
    prescan = state.scope.prescan
    if state.scope.of_base(name.base):
        raise needs_declaration(name, "does not fit what its letter stands for")
    sizes = prescan.sequences.get(name.base)
    if sizes is None or len(sizes) != len(places):
        known = [subscripts.known_index(state, letter(place) or "x") for place in places]
        lasts = [
            index.last if isinstance(index, Index) else prescan.ranges.get(letter(place) or "")
            for index, place in zip(known, places, strict=True)
        ]
        if sizes or None in lasts:
            raise needs_declaration(Name(name.base))
        sizes = tuple(last for last in lasts if last)
    return subscripts.pick(state, sequence(state, name.base, sizes), places, str(name))


def note_doubt(state: ReadState, name: Name, declared: str) -> None:
    """A name that looks derived from others may be tied to them by the prose."""
    scope, base, below = state.scope, name.base, name.script("_")
    relatives = [Base(base.text.upper()), Base(base.text.upper()).bold(), base.bold()]
    looks_derived = (
        bool(base.marks or name.script("^"))
        or base.text in (*_RESIDUALS, "i")
        or (below is not None and not (len(below) == 1 and below[0].kind == "NUMBER"))
        or any(scope.of_base(relative) for relative in relatives)
    )
    reason = scope.surroundings.unread_meaning(name)
    is_fitted = r"\hat" in base.marks or base.text in _RESIDUALS
    if (reason or is_fitted) and not (
        scope.prescan.is_estimate(name) or name in scope.prescan.variables
    ):
        scope.suspects.add(str(name))
    if reason or (looks_derived and not scope.surroundings.solves_for(name)):
        advice = f"add `define {name} = ...`, or {declared} if it is tied to nothing"
        state.doubt(f"`{name}` {reason or 'is not declared'}: {advice}")
