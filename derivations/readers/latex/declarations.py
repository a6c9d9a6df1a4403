"""Declarations: `x, y \\in \\mathbb{R}^n`, from a directive or from the prose."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from derivations.readers.latex import families, subscripts
from derivations.readers.latex.definitions import label
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.names import Base, Name, index_places, letter, merge_words, name_of
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import Meaning, NameScope
from derivations.readers.latex.syntax import Node, Run, parse_text, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    NONE,
    ONE,
    SCALAR,
    Dimension,
    Entry,
    Index,
    Named,
    Property,
    Shape,
    Size,
    Statement,
    Symbol,
    Term,
    Transpose,
    as_term,
    relate,
)
from derivations.terms.statements import Quality, Sign

_SIGNS: dict[str, Sign] = {"++": ">", ">0": ">", "+": ">=", ">=0": ">="}
_CONES: dict[str, Quality] = {
    "": "symmetric",
    "+": "positive semidefinite",
    "++": "positive definite",
}


@dataclass(frozen=True)
class _Space:
    shape: Shape = SCALAR
    bounds: tuple[tuple[Sign, Term], ...] = ()
    quality: Quality | None = None


def declared_names(run: Run) -> list[Name]:
    names = []
    for part in split(run, ","):
        merged = merge_words(part, lambda word: True)
        name = name_of(merged[0]) if len(merged) == 1 else None
        if name is None:
            raise Unread(f"`{spell(part)}` is no name")
        names.append(name)
    return names


def declare(scope: NameScope, run: Run, by_directive: bool = True) -> None:
    """Follow one declaration, or change nothing."""
    *names, space = split(run, r"\in")
    if len(names) != 1 or len(space) != 1:
        raise Unread(r"write a declaration as `let x, y \in \mathbb{R}^n`")
    found, facts = [], []
    for name in declared_names(names[0]):
        if not by_directive and any(
            m.by_directive or not m.declared for m, _ in scope.matching(name)
        ):
            continue
        meaning, own = _member(ReadState(scope), name, space[0], by_directive)
        found.append(meaning)
        facts += own
    for meaning in found:
        scope.add(meaning)
        spans = [*meaning.value.shape, *(index.last for index in meaning.indices)]
        spans += [meaning.value.last] if isinstance(meaning.value, Index) else []
        for size in {text for span in spans for text, _ in span.parts}:
            declare_size(scope, size)
    scope.hypotheses += [fact for fact in facts if fact not in scope.hypotheses]


def declare_random(scope: NameScope, name: Name, by_directive: bool = True) -> None:
    """A directive makes it a scalar, unless it has a shape already."""
    old = scope.plain(name)
    if by_directive and old and not old.declared and not old.value.random:
        raise Unread(f"`{name}` is defined from constants, and so cannot be random")
    if by_directive and old and isinstance(old.value, Dimension | Index):
        raise Unread(f"`{name}` is a size or an index, and so cannot be random")
    is_entry = any(subscripts.is_index(ReadState(scope), run) for _, run in name.scripts)
    if by_directive and not is_entry and not any(scope.matching(name)):
        scope.add(Meaning(name, Symbol(str(name)), declared=True))
    scope.describe(name, "random", by_directive=by_directive)


def declare_function(scope: NameScope, run: Run, by_directive: bool = True) -> None:
    """`f, g : \\mathbb{R}^n \\to \\mathbb{R}`."""
    *names, signature = split(run, ":")
    *_, values = spaces = split(signature, r"\to")
    if len(names) != 1 or len(spaces) != 2 or len(values) != 1:
        raise Unread(r"write a function as `let f : \mathbb{R}^n \to \mathbb{R}`")
    space = _space(ReadState(scope), values[0])
    if by_directive and (space.bounds or space.quality):
        raise Unread(
            r"a function's values lie in `\mathbb{R}` or `\mathbb{R}^m`: `assume` the rest"
        )
    for name in declared_names(names[0]):
        if by_directive:
            scope.forget(name)
        scope.describe(name, "function", by_directive=by_directive, shape=space.shape)
        if space.shape == SCALAR and spell(spaces[0]) == r"\mathbb{R}":
            scope.describe(name, "entrywise")


def declare_size(scope: NameScope, text: str) -> None:
    scope.prescan.sizes.add(text)
    name = name_of(parse_text(text)[0])
    if name and not scope.plain(name):
        scope.add(Meaning(name, Dimension(text), declared=True, by_directive=False))


def _member(
    state: ReadState, name: Name, space: Node, by_directive: bool
) -> tuple[Meaning, list[Statement]]:
    text = str(name) if name.scripts or name.base.marks else name.base.text
    if (span := _range(state, space)) is not None:
        if any(subscripts.is_index(state, script) for _, script in name.scripts):
            raise Unread(f"`{name}` cannot be an index")
        return Meaning(name, Index(text, span[1], span[0]), True, by_directive), []
    if _is_counting_numbers(name_of(space)):
        return Meaning(name, Dimension(text), True, by_directive), []
    where = _space(state, space)
    index = _family_index(state, name)
    is_rows = index is not None and where.shape[1] == ONE and index.first == ONE
    if not is_rows and (family := families.declared(state, name, where.shape, by_directive)):
        meaning, value = family, family.value
    elif index is None or not is_rows:
        value = Symbol(str(name), where.shape)
        meaning = Meaning(name, value, True, by_directive)
    elif where.shape == SCALAR:
        value = Symbol(str(name.base), (index.last, ONE))
        if (old := state.scope.plain(Name(name.base))) and old.value != value:
            raise Unread(f"`{name}` does not fit what `{name.base}` stands for")
        meaning = Meaning(Name(name.base), value, True, by_directive)
    else:
        value = Symbol(str(name.base), (index.last, where.shape[0]))
        member = Named(label(name, [index]), Transpose(Entry(value, index, None)), (index,))
        meaning = Meaning(name, member, True, by_directive, (index,))
    facts: list[Statement] = [Property(value, where.quality)] if where.quality else []
    for sign, bound in where.bounds:
        if value.shape != SCALAR and bound != as_term(0):
            raise Unread(f"bound the entries of `{name}` with `assume`")
        facts.append(relate(value, sign, bound))
    return meaning, facts


def _is_counting_numbers(name: Name | None) -> bool:
    """A size is at least 1 and may be 1, so ℕ₀ and ℕ≥2 are no sizes."""
    return (
        name is not None
        and name.base == Base("N", (r"\mathbb",))
        and all(spell(run) in ("+", "*", ">0", ">=1") for _, run in name.scripts)
    )


def _family_index(state: ReadState, name: Name) -> Index | None:
    """The i of xᵢ, if the page says how far it runs."""
    places = [place for script in name.scripts for place in index_places(*script)]
    if len(places) != 1 or len(name.scripts) != 1 or not (text := letter(places[0])):
        return None
    if isinstance(known := subscripts.known_index(state, text), Index):
        return known
    prescan = state.scope.prescan
    last = prescan.sequences.get(name.base, (None,))[0] or prescan.ranges.get(text)
    return Index(text, last) if last and subscripts.is_index(state, places[0]) else None


def _range(state: ReadState, space: Node) -> tuple[Size, Size] | None:
    if space.text != r"\{" or space.scripts:
        return None
    items = split(space.arguments[0], ",")
    sizes = [subscripts.size(state, item) for item in items if spell(item) != r"\dots"]
    steps = [b.minus(a) for a, b in pairwise(sizes)]
    has_dots = len(sizes) < len(items)
    if not has_dots or sizes[0].parts or not sizes[0].at_least(NONE) or set(steps[:-1]) - {ONE}:
        raise Unread(r"write the range of an index as `\{1, \dots, n\}`")
    return sizes[0], sizes[-1]


def _space(state: ReadState, space: Node) -> _Space:
    if space.text in ("(", "[") and len(ends := split(space.arguments[0], ",")) == 2:
        signs: tuple[Sign, Sign] = (">", "<") if space.text == "(" else (">=", "<=")
        finite = [
            (s, end) for s, end in zip(signs, ends, strict=True) if r"\infty" not in spell(end)
        ]
        if not space.scripts:
            return _Space(SCALAR, tuple((sign, expression(state, end)) for sign, end in finite))
    name = name_of(space)
    fonts = ((r"\mathbb",), (r"\mathbf",), ())
    if name and name.base.text in ("R", "S") and name.base.marks in fonts:
        above, below = name.script("^") or (), spell(name.script("_") or ())
        if spell(above) in _SIGNS:
            above, below = (), spell(above)
        sizes = [subscripts.size(state, part) for part in split(above, r"\times")] if above else []
        if any(NONE.at_least(size) for size in sizes):
            raise Unread("a size is at least 1")
        if name.base.text == "S" and len(sizes) == 1 and below in _CONES and name.base.marks:
            return _Space((sizes[0], sizes[0]), quality=_CONES[below])
        if name.base.text == "R" and len(sizes) <= 2 and below in ("", *_SIGNS):
            rows, columns, *_ = *sizes, ONE, ONE
            return _Space((rows, columns), ((_SIGNS[below], as_term(0)),) if below else ())
    raise Unread(
        f"`{spell((space,))}` is no set that can be read: use "
        r"`\mathbb{R}`, `\mathbb{R}^n`, `\mathbb{R}^{n \times p}` or `\{1, \dots, n\}`"
    )
