"""Definitions: a name, perhaps with indices and parameters, and what it stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from derivations.readers.latex import constancy, guesses, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.extents import Limit, only_within
from derivations.readers.latex.function_table import BUILTINS, moment_of
from derivations.readers.latex.grammar.calculus import with_symbol
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.grammar.functions import SEPARATORS, outline
from derivations.readers.latex.names import (
    Name,
    index_places,
    is_transpose,
    letter,
    mentions,
    merge_words,
    name_of,
    names_in,
)
from derivations.readers.latex.reading import Reading, ReadState, read_all
from derivations.readers.latex.scope import Meaning, NameScope
from derivations.readers.latex.syntax import PRIME, Node, Run, spell, split, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    At,
    Binder,
    Derivative,
    Expectation,
    Index,
    Named,
    Scoped,
    ShapeError,
    Stack,
    Symbol,
    Term,
    Transpose,
    subterms,
)

_LOSSES = {"L", "l", r"\ell", "J"}
_OVER_OTHER_VALUES = (At, Binder, Derivative, Expectation, Scoped)


@dataclass(frozen=True)
class DefinitionHead:
    """What stands left of the sign in a definition."""

    name: Name
    bracket: Node | None = None
    is_inverse: bool = False
    """It is written as S⁻¹."""

    @property
    def arguments(self) -> list[Run]:
        return split(self.bracket.arguments[0], *SEPARATORS) if self.bracket else []

    def __str__(self) -> str:
        return f"{self.name}{spell((self.bracket,)) if self.bracket else ''}"


def head_of(run: Run) -> DefinitionHead | None:
    """A name alone, or with a list of names in brackets."""
    first, *rest = merge_words(run, lambda word: True) or (None,)
    name = name_of(first) if first else None
    if name is None or name.base.text in BUILTINS or name.base.text[0].isdigit():
        return None
    if not rest and [(sign, spell(run)) for sign, run in name.scripts[-1:]] == [("^", "-1")]:
        return DefinitionHead(Name(name.base, name.scripts[:-1]), is_inverse=True)
    if not rest:
        return DefinitionHead(name)
    if rest[1:] or rest[0].text not in ("(", "[") or rest[0].scripts:
        return None
    head = DefinitionHead(name, rest[0])
    # The XY of E[XY] is a product.
    merged = [
        merge_words(argument, lambda word: not moment_of(name)) for argument in head.arguments
    ]
    return head if all(len(each) == 1 and name_of(each[0]) for each in merged) else None


def head_of_a_loss(run: Run, body: Run) -> DefinitionHead | None:
    """L(y, f(x)), with a prediction among its arguments that the body shows."""
    name = name_of(run[0]) if len(run) == 2 else None
    if not name or name.base.text not in _LOSSES or run[1].text != "(" or run[1].scripts:
        return None
    head = DefinitionHead(name, run[1])
    fits = all(_is_name(each) or (_is_call(each) and _shows(body, each)) for each in head.arguments)
    return head if fits and head.arguments[1:] else None


def _is_name(run: Run) -> bool:
    return len(run) == 1 and name_of(run[0]) is not None


def _is_call(run: Run) -> bool:
    if len(run) != 2 or not _is_name(run[:1]) or run[1].text != "(" or run[1].scripts:
        return False
    return head_of(run) is not None


def _shows(body: Run, call: Run) -> bool:
    pairs = (pair for run in walk(body) for pair in pairwise(run))
    return any(spell((node, after.bare)) == spell(call) for node, after in pairs)


def is_operation(name: Name) -> bool:
    """Whether the superscript more likely acts on the name than belongs to it."""
    scripts = [script for sign, script in name.scripts if sign == "^"]
    if not scripts or scripts == [PRIME]:
        return False
    above = scripts[0]
    if spell(above) == "2" and not scripts[1:]:
        return not (name.base.text in v.NAMED_SQUARES or name.base.is_word)
    if name.base.text in v.VALUE_FUNCTIONS and spell(above) in v.POLICIES and not scripts[1:]:
        return False
    is_label = len(above) == 1 and (above[0].kind in ("WORD", "TIMES", "SIGN", "OTHER"))
    return bool(scripts[1:]) or is_transpose(above) or not (is_label or index_places("^", above))


def label(name: Name, indices: Sequence[Index]) -> str:
    """The name with #1, #2, ... for the indices."""
    marks = {index.name: f"#{k}" for k, index in enumerate(indices, 1)}

    def marked(run: Run) -> Run:
        return tuple(
            replace(n, arguments=tuple(map(marked, n.arguments)), text=marks.get(n.text, n.text))
            for n in run
        )

    return str(Name(name.base, tuple((sign, marked(script)) for sign, script in name.scripts)))


def definition(
    scope: NameScope,
    head: DefinitionHead,
    body: Run,
    by_directive: bool,
    limits: Sequence[Limit] = (),
) -> Meaning:
    """What the name would mean. Raises ShapeError where the body's shapes do not fit."""
    try:
        readings = read_all(scope, partial(_meaning, head, body, limits, False))
        if isinstance(readings[0].value, ShapeError) and head.bracket:
            raise readings[0].value
    except (Unread, ShapeError) as fault:
        # The z of σ(z) need not be the page's z.
        try:
            readings = read_all(scope, partial(_meaning, head, body, limits, True))
        except Unread:
            raise fault from None
        if isinstance(readings[0].value, ShapeError) or readings[0].value.value.shape != SCALAR:
            raise fault from None
    return _only(readings, by_directive)


def introduce(scope: NameScope, meaning: Meaning) -> None:
    """To define each entry of a declared vector or matrix is to define all of it."""
    whole = declared_whole(scope, meaning)
    scope.add(meaning)
    if whole:
        *rows, last = meaning.indices
        value: Term = Stack(last, meaning.value)
        value = Stack(rows[0], Transpose(value)) if rows else value
        named = Named(str(whole.name), value)
        scope.add(replace(meaning, name=whole.name, value=named, indices=()))


def declared_whole(scope: NameScope, meaning: Meaning) -> Meaning | None:
    """The declared symbol whose entries the definition gives."""
    base = meaning.name.base
    whole = scope.plain(Name(base)) or scope.plain(Name(base.bold()))
    if not (whole and whole.declared and meaning.indices and len(meaning.name.scripts) == 1):
        return None
    sizes = (*(index.last for index in meaning.indices), ONE)[:2]
    is_entry = meaning.value.shape == SCALAR and not meaning.parameters
    fits = sizes == whole.value.shape and all(index.first == ONE for index in meaning.indices)
    return whole if is_entry and fits and whole.value not in meaning.value.free else None


def _only(readings: list[Reading[Meaning]], by_directive: bool) -> Meaning:
    first = readings[0]
    if isinstance(first.value, ShapeError):
        raise Unread(f"{first.value}, but {first.doubts[0]}") if first.doubts else first.value
    if len({each.value.value for each in readings if isinstance(each.value, Meaning)}) > 1:
        raise Unread(first.choices[0])
    return replace(first.value, by_directive=by_directive, notes=first.notes, guesses=first.guesses)


def _meaning(
    head: DefinitionHead, body: Run, limits: Sequence[Limit], all_scalar: bool, state: ReadState
) -> Meaning:
    parameters = [_parameter(state, written, body, all_scalar) for written in head.arguments]
    value = state.sizes.with_defaults(expression(state, body))
    value = only_within(state, value**-1 if head.is_inverse else value, limits)
    for k, parameter in enumerate(parameters):
        if isinstance(parameter, Term) and _is_call(head.arguments[k]):
            parameters[k] = symbol = Symbol(parameter.latex(), parameter.shape, parameter.random)
            value = _by_the_prediction(state, head, value, parameter, symbol)
        elif isinstance(parameter, Named):
            symbol = Symbol(parameter.latex(), parameter.shape)
            value = with_symbol(value, parameter, symbol)
            parameters[k] = symbol if symbol in value.free else head.arguments[k]
        elif isinstance(parameter, Symbol) and _is_only_partly_read(state, parameter, value):
            parameters[k] = head.arguments[k]
    if value.shape != SCALAR and any(each.shape == SCALAR for each in state.parameters.values()):
        state.doubt(f"the parameters of `{head}` are read as scalars: declare them with `let`")
    indices = _indices(state, head.name)
    shown, parts = label(head.name, indices), list[Term](indices)
    if head.bracket:
        marks = [node.text for node in head.bracket.arguments[0] if node.kind == "MARK"]
        shown += "("
        for parameter, mark in zip(parameters, [*marks, ")"], strict=True):
            parts += [parameter] if isinstance(parameter, Term) else []
            shown += f"#{len(parts)}" if isinstance(parameter, Term) else spell(parameter)
            shown += {",": ", ", ";": "; ", ")": ")"}.get(mark, r" \mid ")
    if len(parts) > 9:
        raise Unread("a definition takes at most 9 indices and parameters")
    named = Named(shown, value, tuple(parts))
    return Meaning(
        head.name,
        named,
        indices=indices,
        parameters=tuple(parameters) or None,
        outline=outline(head.name, head.bracket),
    )


def _by_the_prediction(
    state: ReadState, head: DefinitionHead, value: Term, prediction: Term, symbol: Symbol
) -> Term:
    """The body as a function of the prediction, which must show all that depends on that."""
    freed = with_symbol(value, prediction, symbol)
    totals = (part for part in subterms(value) if isinstance(part, _OVER_OTHER_VALUES))
    is_inside = any(symbol in with_symbol(total, prediction, symbol).free for total in totals)
    shared = {each for each in prediction.free & freed.free if not isinstance(each, Index)}
    if is_inside or shared or symbol not in freed.free:
        raise Unread(f"`{head}` depends on more than the value `{symbol.name}`: name that value")
    # Pages give one letter to the loss of a score and to that of a probability.
    state.leave_open(f"`{head.name}` may be another function of another argument than in `{head}`")
    return freed


def _parameter(state: ReadState, written: Run, body: Run, all_scalar: bool) -> Term | Run:
    if _is_call(written):
        return expression(state, written)
    scope, name = state.scope, name_of(merge_words(written, lambda word: True)[0])
    assert name is not None
    is_known = any(any(scope.matching(part)) for part, _ in name.readings())
    if name.base.text in (*scope.prescan.sizes, *v.INDEX_LETTERS) and not (
        is_known or name.scripts
    ):
        if name.base.text in scope.prescan.sizes or _is_a_subscript(body, name.base.text):
            return written
    is_entry = any(subscripts.is_index(state, p) for s in name.scripts for p in index_places(*s))
    if is_entry or (is_known and not all_scalar):
        try:
            return expression(state, written)
        except Unread:
            return written
    root = name.readings()[1][0] if spell(name.script("^") or ()) == "2" else name
    root = Name(name.base) if root.script("^") and root is not name else root
    if name.base.is_word or guesses.is_operator(name):
        return written
    shape = SCALAR if all_scalar else scope.shape(root) or SCALAR
    if all_scalar and scope.shape(root) not in (None, SCALAR) and not is_known:
        return written
    if all_scalar and any(
        is_transpose(n.script("^") or ()) for n in names_in(body) if n.base == name.base
    ):
        return written
    state.parameters[root] = symbol = Symbol(str(root), shape, scope.is_random(root))
    scope.origins[symbol] = root
    if not is_known and (shape != SCALAR or root.base.is_capital):
        guesses.symbol(state, root, shape)
    return expression(state, written)


def _is_only_partly_read(state: ReadState, parameter: Symbol, value: Term) -> bool:
    """Whether the body holds the parameter in a way that another value would not reach."""
    origins = state.scope.origins
    if parameter.random and any(isinstance(part, Expectation) for part in subterms(value)):
        return True
    return parameter not in value.free or any(
        constancy.may_overlap(state, parameter, other) for other in value.free if other in origins
    )


def _is_a_subscript(body: Run, text: str) -> bool:
    return any(
        mentions(script, text)
        for name in names_in(body)
        for _, script in name.scripts[:1]
        if name.script("_")
    )


def _indices(state: ReadState, name: Name) -> tuple[Index, ...]:
    found: dict[str, Index] = {}
    prescan = state.scope.prescan
    for place in (place for script in name.scripts for place in index_places(*script)):
        if not subscripts.is_index(state, place):
            continue
        ranged = [
            n.text
            for n in place
            if n.kind == "LETTER"
            and (subscripts.known_index(state, n.text) or n.text in prescan.ranges)
        ]
        if (text := letter(place)) is None:
            # μ₋ᵢ leaves the i-th out.
            if not ranged or (place[0].text == "-" and letter(place[1:])):
                continue
            raise Unread(f"`{name}` is a recursion, which cannot be read: name its two sides apart")
        known = subscripts.known_index(state, text)
        if isinstance(known, Index):
            found[text] = Index(text, state.sizes.size(known.last), known.first)
        elif text in prescan.ranges:
            found[text] = Index(text, prescan.ranges[text])
    return tuple(found.values())
