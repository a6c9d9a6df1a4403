"""A name that nothing declares, to a constant or a guessed symbol, with the doubt that is left."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache

from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.indexing import own_part
from derivations.readers.latex.names import (
    BOLD,
    Base,
    Name,
    Scripts,
    index_places,
    is_transpose,
    letter,
    merge_words,
    name_of,
    names_in,
)
from derivations.readers.latex.notes import HeldName, ReaderGuess
from derivations.readers.latex.prescan import Scanned
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import PRIME, Run, spell, split, walk
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.unify import filled, is_guessed
from derivations.terms import (
    ONE,
    SCALAR,
    Call,
    Constant,
    Identity,
    Index,
    Shape,
    Symbol,
    Term,
    describe,
    subterms,
)

_FONTS_OF_CONSTANTS = ((), (BOLD,), (r"\mathbb",))
_MATRIX_LETTERS = ("A", "B", r"\Sigma", r"\Lambda")
_SIGNS_OF_ARRAYS = {"odot", "otimes", "lVert", "langle", "det", "tr", "diag", "vec", "softmax"}
_SIZE_WORDS = {"rows": "rows", "cols": "columns", "dim": "length", "range": "range"}
_GUESSED_SIZE = re.compile(r"\\mathrm\{(rows|cols|dim|range)\}\(((?:[^()]|\([^()]*\))*)\)")
_RESIDUALS = ("e", "r", r"\epsilon", r"\varepsilon")
"""Pages mostly explain these in prose, as a difference of other symbols."""


def declaration(name: Name, scalar: bool = False) -> str:
    space = (
        "" if scalar or name.base.is_word else r"^{n \times p}" if name.base.is_capital else "^n"
    )
    return rf"`let {name} \in \mathbb{{R}}{space}`"


def require_no_operator(state: ReadState, name: Name) -> None:
    """Read as a factor, an operator would be linear and would commute."""
    base, prescan = name.base, state.scope.prescan
    is_named_like_one = base.is_word or r"\mathcal" in base.marks or base == Base(r"\Delta")
    is_applied = is_named_like_one and base in prescan.applied and base.text not in prescan.words
    is_function = base.text in v.FOREIGN_WORDS and not base.text.isupper()
    if is_operator(name) or is_applied or is_function:
        raise Unread(f"`{base}` may be an operator: put brackets round what it acts on")


def is_operator(name: Name) -> bool:
    """No declaration makes a number of it."""
    base = name.base
    if base.is_word:
        return base.text in ("Var", "Cov", "Corr", "Pr")
    return r"\mathbb" in base.marks and base.text in ("E", "P", "V")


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
    if base in prescan.renamed and (base.text != "e" or spell(above or ()) in ("", "2")):
        return None
    if base == Base(r"\pi") and not below and not _is_used_otherwise(state, base):
        if name not in prescan.variables and not index_places("^", above or ()):
            return Constant("pi"), name.scripts
    if base == Base("e") and not below and above and not is_transpose(above):
        if own_part(prescan, name)[0].scripts and not _is_in_brackets_only(state, above):
            return None
        return Constant("e"), name.scripts
    if base == Base("e") and not name.scripts and not _is_used_otherwise(state, base):
        if not state.scope.of_base(base) and state.scope.shape(name) in (None, SCALAR):
            state.doubt(f"`e` is read as the constant: if it is not, add {declaration(name)}")
            state.suppose("`e` is Euler's number")
            return Constant("e"), ()
    pair = index_places("_", below or ())
    if (
        base == Base(r"\delta")
        and len(pair) == 2
        and all(subscripts.is_index(state, p) for p in pair)
        and not _is_used_otherwise(state, base)
    ):
        known = [subscripts.known_index(state, letter(place) or "i") for place in pair]
        for last in [index.last for index in known if isinstance(index, Index)]:
            with suppress(Unread):
                entry = subscripts.pick(state, Identity(last), pair, str(name))
                state.suppose(r"`\delta` is Kronecker's")
                return entry, name.scripts[1:]
    if base.text not in ("I", "1", "0") or base.marks not in _FONTS_OF_CONSTANTS:
        return None
    if below and subscripts.is_index(state, below):
        return None
    if base == Base("I") and _is_a_number(state, name):
        return None
    rest = name.scripts[1:] if below else name.scripts
    parts = split(below, r"\times", ",") if below else []
    if below and len(below) == 2 and all(letter((node,)) for node in below):
        parts = [(node,) for node in below]
    sizes = [subscripts.size(state, part) for part in parts]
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


def _is_in_brackets_only(state: ReadState, above: Run) -> bool:
    """e^{(x)} is a power, while e^{(i)} and e^* are names."""
    inside = index_places("^", above)
    return bool(inside) and not any(subscripts.is_index(state, place) for place in inside)


def _is_used_otherwise(state: ReadState, base: Base) -> bool:
    """Whether the page makes a symbol of π, e or δ."""
    scope, name = state.scope, Name(base)
    if any(scope.says(name, trait) for trait in ("vector", "random", "probability", "scalar")):
        return True
    if base.text == r"\pi":
        return scope.shape(name) not in (None, SCALAR)
    if base.text == r"\delta":
        uses = [use for use in scope.survey.uses.values() if use.name.base.text == base.text]
        return any(len(u.member.places) != 2 or u.name.base.marks for u in uses)
    return base in {*scope.prescan.spans, *scope.prescan.not_scalar}


def _is_a_number(state: ReadState, name: Name) -> bool:
    """Whether I is a symbol, such as an income or the value of an integral."""
    scope, below = state.scope, name.script("_")
    if below is None:
        return scope.shape(Name(name.base)) == SCALAR
    return any(
        node.kind not in ("LETTER", "NUMBER", "SIGN", "TIMES") and node.text != ","
        for node in below
    )


def shape_of_call(state: ReadState, name: Name) -> Shape:
    """The shape of the values of a function that nothing defines."""
    own = own_part(state.scope.prescan, name)[0]
    return state.scope.shape(own, is_called=True) or SCALAR


def variable(state: ReadState, name: Name) -> Symbol:
    """A symbol for an integral, a sum over a set or another operator to bind."""
    known = state.scope.plain(name)
    if known and not known.parameters:
        return Symbol(str(name), known.value.shape)
    return Symbol(str(name), state.scope.shape(name) or SCALAR)


def symbol(state: ReadState, name: Name, shape: Shape, written: Name | None = None) -> Symbol:
    """`written` is the entry that the page writes, if it never writes the whole."""
    found = Symbol(str(name), shape, state.scope.is_random(written or name))
    note(state, found, found, written or name)
    return found


def note(state: ReadState, term: Term, free: object, name: Name) -> None:
    """Record what is guessed in reading the name as that term, whose symbol or family is `free`."""
    scope, base = state.scope, name.base
    state.guesses.add(term)
    scope.origins[free] = name
    is_whole = isinstance(term, Symbol) and scope.key(name) != term.name
    shape = SCALAR if is_whole else term.shape
    if shape[0] == shape[1] != ONE and base in scope.prescan.oblong and not name.scripts:
        if _is_inferred(shape):
            raise needs_declaration(name, "fits only as a square, but the words speak against that")
    if not scope.is_shape_said(name):
        if shape == SCALAR and scope.speaks_of("matrices") and _looks_like_a_matrix(state, name):
            raise needs_declaration(name, "fits only as a scalar, but the words speak of matrices")
        if shape != SCALAR or base.is_capital:
            held = (HeldName(name, "shape"),) if shape == SCALAR else ()
            is_listed = shape == SCALAR or not (scope.focus and base in _passed_on(scope.focus))
            state.note(ReaderGuess(f"`{name}` is {_in_words(shape)}", is_listed, held=held))
        elif scope.focus and name in _placed_like_vectors(scope.focus):
            held = (HeldName(name, "shape"),)
            state.note(ReaderGuess(f"`{name}` is a scalar", is_listed=True, held=held))
        elif scope.focus and not name.scripts and _has_arrays(scope.focus):
            state.suppose(f"`{name}` is a scalar")
        if shape == SCALAR:
            state.note(ReaderGuess(f"`{name}` commutes", held=(HeldName(name, "factor"),)))
        else:
            state.leave_open(f"the shape of `{name}` is a guess: declare it with `let`")
    elif shape[0] == shape[1] != ONE and not scope.says(name, "square") and _is_inferred(shape):
        state.suppose(f"`{name}` is square")
    elif base in scope.prescan.spans and not name.scripts and not scope.is_size_said(name):
        if shape != SCALAR and not _is_inferred(shape):
            state.suppose(f"`{name}` is {_in_words(shape)}")
    note_doubt(state, name, declaration(name, scalar=shape == SCALAR))


def require_array(state: ReadState, term: Term, operator: str) -> None:
    """No guess may make an operator idle, as `det` and `\\otimes` are on numbers."""
    if term.shape != SCALAR or _holds_an_array(term):
        return
    # The transpose of ∇f(x)ᵀ is met before the gradient is taken.
    if operator == r"^\top" and any(part.shape != SCALAR for part in subterms(term)):
        return
    for part in subterms(term):
        own = part.function if isinstance(part, Call) else part
        name = state.scope.origins.get(own) if part in state.guesses else None
        if name and not state.scope.is_shape_said(name):
            raise needs_declaration(
                name, f"is not declared, which leaves a scalar under `{operator}`"
            )


def _holds_an_array(term: Term) -> bool:
    """As xᵀAx does, which may well stand under a trace, and f(x) does not."""
    parts = [part for part in subterms(term) if part.shape != SCALAR or isinstance(part, Call)]
    hidden = {
        inner
        for part in parts
        if isinstance(part, Call) and part.shape == SCALAR
        for inner in subterms(part)
    }
    return any(part not in hidden for part in parts)


@lru_cache(maxsize=4)
def _has_arrays(chain: Scanned) -> bool:
    """Beside these signs, it does not go without saying that a small letter is a number."""
    nodes = (node for side in chain.sides for run in walk(side) for node in run)
    return any(
        node.text.lstrip("\\") in _SIGNS_OF_ARRAYS or spell(node.script("^") or ()) == r"\top"
        for node in nodes
    )


@lru_cache(maxsize=4)
def _placed_like_vectors(chain: Scanned) -> set[Name | None]:
    """As in u · v, which may be an inner product, and |u + v|², which may be a squared norm."""
    runs = [run for side in chain.sides for run in walk(side)]
    pairs = (
        (name_of(a), name_of(b))
        for run in runs
        for a, dot, b in zip(run, run[1:], run[2:], strict=False)
        if dot.text == r"\cdot"
    )
    bars = (node for run in runs for node in run if node.text == r"\lvert" and node.script("^"))
    inside = {name_of(each) for node in bars for each in node.arguments[0]} - {None}
    return inside | {name for pair in pairs if None not in pair for name in pair}


@lru_cache(maxsize=4)
def _passed_on(chain: Scanned) -> set[Base]:
    """What stands only as a label or as a whole argument, so that its shape bears on nothing."""
    passed, used = set[Base](), set[Base]()

    def visit(run: Run, is_argument: bool) -> None:
        run = merge_words(run, v.is_spelt_like_a_word)
        for before, node in zip((None, *run), run, strict=False):
            if name := name_of(node):
                (passed if is_argument and len(run) == 1 else used).add(name.base)
                for part in split(name.script("_") or (), ","):
                    visit(part, True)
            head = name_of(before) if before and node.text == "(" else None
            is_call = head is not None and not head.base.is_word and not node.scripts
            for inner in () if name else node.arguments:
                for part in split(inner, ",", ";", "|", r"\mid"):
                    visit(part, is_call)
            visit(node.script("^") or (), False)

    for side in chain.sides:
        visit(side, False)
    return passed - used


def _looks_like_a_matrix(state: ReadState, name: Name) -> bool:
    scope, below = state.scope, spell(name.script("_") or ())
    if scope.focus and scope.speaks_of("unnamed matrices"):
        factors = scope.survey.capital_factors.get(scope.focus.section, ())
        if str(name) in factors and str(name) not in scope.prescan.sizes:
            return True
    is_whole = len(below) < 2 and scope.key(name) == str(name)
    is_number = scope.is_random(name) or str(name) in scope.prescan.sizes
    return name.base.text in _MATRIX_LETTERS and is_whole and not is_number


def _is_inferred(shape: Shape) -> bool:
    return any(is_guessed(name) for size in shape for name, _ in size.parts)


def _in_words(shape: Shape) -> str:
    if shape == SCALAR:
        return "a scalar"
    if not _is_inferred(shape):
        return describe(shape)
    if ONE in shape:
        return "a column" if shape[1] == ONE else "a row"
    return "a square matrix" if shape[0] == shape[1] else "a matrix"


def with_sizes_in_words(message: str) -> str:
    """For the sizes that the page has no letter for."""
    return _GUESSED_SIZE.sub(lambda size: f"({_SIZE_WORDS[size[1]]} of {size[2]})", message)


def _is_apart_from_its_letter(state: ReadState, name: Name) -> bool:
    """Its letter has a meaning, which is not made of it as θ = (θ₀, θ₁) is."""
    meanings, origins = state.scope.of_base(name.base), state.scope.origins
    return any(name not in map(origins.get, meaning.value.free) for meaning in meanings)


def note_doubt(state: ReadState, name: Name, declared: str) -> None:
    """A name that looks derived from others may be tied to them by the prose."""
    scope, base = state.scope, name.base
    own = scope.member(name)
    is_member = own.is_indexed and own.is_plain
    below = None if is_member else name.script("_")
    relatives = [Base(base.text.upper()), Base(base.text.upper()).bold(), base.bold()]
    is_described = scope.is_shape_said(name) or scope.says(name, "random")
    looks_derived = (
        bool(base.without(BOLD).marks or (name.script("^") and not is_member))
        or base.is_word
        or (base.is_capital and not is_described and not scope.is_random(name))
        or base.text in (*_RESIDUALS, "i")
        or (below is not None and not (len(below) == 1 and below[0].kind == "NUMBER"))
        or any(scope.of_base(relative) for relative in relatives if relative != base)
        or bool(name.scripts and not is_described and _is_apart_from_its_letter(state, name))
        or scope.survey.has_relatives(scope.key(name))
    )
    reason = scope.surroundings.unread_meaning(name)
    is_fitted = r"\hat" in base.marks or base.text in _RESIDUALS
    is_fitted |= ("^", PRIME) in name.scripts
    is_fitted |= any(each in scope.prescan.variables for each in names_in(below or ()))
    if (reason or is_fitted) and not (
        scope.prescan.is_estimate(name) or name in scope.prescan.variables
    ):
        scope.suspects.update({str(name), str(base)} if is_member else {str(name)})
    if reason or (looks_derived and not scope.surroundings.solves_for(name)):
        advice = f"add `define {name} = ...`, or {declared} if it is tied to nothing"
        state.leave_open(f"`{name}` {reason or 'is not declared'}: {advice}")
