"""Letters that are known functions only before their brackets: Γ, ψ, B, Φ, and indicators."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from derivations import terms
from derivations.readers.latex import shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import unknowns
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Base, Name, merge_words
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import event_of
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    Entry,
    Identity,
    Index,
    Mul,
    Named,
    Relation,
    Sign,
    Term,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_SIGNS: dict[str, Sign] = {sign: sign for sign in ("=", "!=", "<", "<=", ">", ">=")}
_OTHERWISE = {"otherwise", "else", "elsewhere", "o.w", "o/w"}
_IF = {"if", "for", "when", "where"}


class SpecialFunction(NamedTuple):
    arguments: int
    build: Callable[..., Term]
    meaning: str = ""
    """What a proof lists, where the letter has other uses too."""
    beside: tuple[Base, ...] = ()
    """It has this meaning only on a page that calls one of these."""


_GAMMA = Base(r"\Gamma")
_FUNCTIONS = {
    _GAMMA: SpecialFunction(1, lambda x: Apply("gamma", x)),
    Base(r"\psi"): SpecialFunction(
        1, lambda x: Apply("digamma", x), "the digamma function", (_GAMMA, Base("Gam"), Base("Dir"))
    ),
    Base("binom"): SpecialFunction(2, terms.binomial),
    Base("B"): SpecialFunction(2, terms.beta_function, "the beta function"),
    Base(r"\Phi"): SpecialFunction(
        1,
        terms.normal_cdf,
        "the standard normal distribution function",
        (Base("erf"), Base("N", (r"\mathcal",))),
    ),
}


def call(cursor: Cursor, name: Name, bracket: Node) -> Term | None:
    state, row = cursor.state, _FUNCTIONS.get(name.base)
    used, written = state.scope.prescan.usage, split(bracket.arguments[0], ",")
    if row is None or name.scripts or len(written) != row.arguments:
        return None
    if any(node.kind == "MARK" for run in written for node in run):
        return None
    is_other = state.scope.is_function(name) and not state.scope.speaks_of("gamma function")
    is_other = is_other or bool(state.scope.of_base(name.base))
    if is_other or (row.arguments == 1 and used.is_factor(name)):
        return None
    if row.beside and not any((base, False) in used.called for base in row.beside):
        return None
    arguments = [cursor.read(run) for run in written]
    if any(argument.shape != SCALAR for argument in arguments):
        return None
    if row.meaning:
        state.suppose(f"`{name}` is {row.meaning}")
        state.leave_open(f"`{name}` is read as {row.meaning}: if it is not, `define` it")
    return row.build(*arguments)


def relations(cursor: Cursor, run: Run) -> list[Relation] | None:
    """Those in `a < x \\le b, y = 1`, if that is all that it holds, and all are of scalars."""
    found = []
    for item in split(tuple(Node("MARK", ",") if n.text == "and" else n for n in run), ","):
        item = _as_bounds(item)
        marks = [node.text for node in item if node.kind == "MARK"]
        is_worded = any(node.kind == "WORD" and not node.text.isalnum() for node in item)
        if not marks or is_worded or not set(marks) <= set(_SIGNS):
            return None
        if any(node.text in (*v.SET_SIGNS, *v.PROSE, r"\infty") for node in item):
            return None
        sides = [cursor.read(side) for side in split(item, *_SIGNS)]
        if any(side.shape != SCALAR for side in sides):
            return None
        pairs = zip(pairwise(sides), marks, strict=True)
        found += [Relation(left, _SIGNS[sign], right) for (left, right), sign in pairs]
    return found


def _as_bounds(item: Run) -> Run:
    """x ∈ [a, b] as a ≤ x ≤ b."""
    member, *rest = split(item, r"\in")
    if [len(each) for each in rest] != [1] or (interval := rest[0][0]).text not in ("[", "("):
        return item
    ends = split(interval.arguments[0], ",")
    sign = Node("MARK", "<=" if interval.text == "[" else "<")
    is_plain = len(ends) == 2 and not interval.scripts
    return (*ends[0], sign, *member, sign, *ends[1]) if is_plain else item


def all_hold(found: list[Relation]) -> Term:
    tests = tuple(map(_indicator, found))
    return Mul(tests) if tests[1:] else tests[0]


def _indicator(relation: Relation) -> Term:
    """Of two indices, by Kronecker's δ and a part that changes sign with them and so cancels."""
    test, (i, j) = terms.indicator(relation), relation.terms
    if not (isinstance(i, Index) and isinstance(j, Index)):
        return test
    if not (i.first == j.first == ONE and i.last == j.last and isinstance(test, Named)):
        return test
    low, high = (i, j) if relation.sign in ("<", "<=") else (j, i)
    same = Entry(Identity(i.last), low, high)
    if relation.sign not in v.ORDERS:
        return replace(test, value=same if relation.sign == "=" else 1 - same)
    odd = Apply("step", high - low) - Apply("step", low - high)
    return replace(test, value=((1 - same if relation.sign in "<>" else 1 + same) + odd) / 2)


def indicator_of(cursor: Cursor, event: Run) -> Term:
    if found := relations(cursor, event):
        return all_hold(found)
    template = Template(cursor)
    unknowns.leave_open(cursor.state, rf"\mathbf{{1}}[{spell(event)}]")
    return template.call(rf"\mathbf{{1}}[{template.arguments(event)}]")


def indicator(cursor: Cursor, node: Node, name: Name) -> tuple[Term, Node] | None:
    """1[x > 0] or 1 with the event below, and the node whose scripts are left to apply."""
    if (event := event_of(name, bracket := cursor.peek())) is None:
        return None
    return indicator_of(cursor, event), node.bare if name.scripts or not bracket else cursor.take()


def cases(cursor: Cursor, node: Node) -> Term:
    branches: list[tuple[Term, list[Relation]]] = []
    otherwise = None
    for row in filter(None, split(node.arguments[0], "\\\\")):
        value, word, condition = _case(row)
        found = relations(cursor, condition) if word not in _OTHERWISE else None
        if otherwise is not None or not (found or (word in _OTHERWISE and not condition)):
            raise Unread(
                f"the case `{spell(condition) or word}` cannot be read: write it as `x < a`"
            )
        if found:
            branches.append((cursor.read(value), found))
        else:
            otherwise = cursor.read(value)
    if not branches:
        raise Unread("`cases` holds no case")
    values = shapes.same_shape(
        cursor.state, [*(value for value, _ in branches), *([otherwise] if otherwise else [])]
    )
    tests = [found for _, found in branches]
    tested = frozenset().union(*(each.free for found in tests for each in found))
    granted = terms.conditions(*tests[0])
    for needed in terms.conditions(*(Relation(value, "=", value) for value in values)):
        # A branch need be defined only where it applies, which a sum of all of them cannot say.
        if needed not in granted and not (needed.free and needed.free.isdisjoint(tested)):
            raise Unread("a case has a value that is not defined everywhere: write a step for each")
    return terms.piecewise(list(zip(values, tests, strict=False)), otherwise and values[-1])


def _case(row: Run) -> tuple[Run, str, Run]:
    """The value, the word before the condition, and the condition."""
    row = merge_words(row, {*_IF, *_OTHERWISE}.__contains__)
    words = [node.text.lower().strip(" ,.;()") if node.kind == "WORD" else "" for node in row]
    starts = (k for k, node in enumerate(row) if node.text == "&" or words[k] in _IF | _OTHERWISE)
    start = next(starts, len(row))
    condition = _trimmed(tuple(node for node in row[start:] if node.text != "&"))
    word = words[row.index(condition[0], start)] if condition else ""
    word = word if word in _IF | _OTHERWISE else ""
    condition = _trimmed(condition[bool(word) :])
    if len(condition) == 1 and condition[0].text == "(" and not condition[0].scripts:
        condition = condition[0].arguments[0]
    return _trimmed(row[:start]), word, condition


def _trimmed(run: Run) -> Run:
    kept = [k for k, node in enumerate(run) if node.text not in (",", ".", ";", ":")]
    return run[kept[0] : kept[-1] + 1] if kept else ()
