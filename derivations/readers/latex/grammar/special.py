"""Letters that are known functions only before their brackets: Γ, ψ, B, Φ, and indicators."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from derivations import terms
from derivations.readers.latex import shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar import unknowns
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Base, Name
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.usage import event_of
from derivations.terms import SCALAR, Apply, Mul, Relation, Sign, Term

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
    tests = tuple(map(terms.indicator, found))
    return Mul(tests) if tests[1:] else tests[0]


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
    rows = [split(row, "&") for row in split(node.arguments[0], "\\\\") if row]
    branches: list[tuple[Term, list[Relation]]] = []
    otherwise = None
    for value, *rest in rows:
        condition = _trimmed(tuple(each for cell in rest for each in cell))
        words = condition[0].text.lower().strip(" ,.;") if condition else ""
        found = relations(cursor, condition[1:] if words in _IF else condition)
        if otherwise is not None or not (found or (words in _OTHERWISE and not condition[1:])):
            raise Unread(f"the case `{spell(condition)}` cannot be read: write it as `x < a`")
        if found:
            branches.append((cursor.read(_trimmed(value)), found))
        else:
            otherwise = cursor.read(_trimmed(value))
    if not branches:
        raise Unread("`cases` holds no case")
    values = shapes.same_shape(
        cursor.state, [*(value for value, _ in branches), *([otherwise] if otherwise else [])]
    )
    if any(terms.conditions(Relation(value, "=", value)) for value in values):
        # A branch need be defined only where it applies, which a sum of all of them cannot say.
        raise Unread("a case has a value that is not defined everywhere: write a step for each")
    tests = [found for _, found in branches]
    return terms.piecewise(list(zip(values, tests, strict=False)), otherwise and values[-1])


def _trimmed(run: Run) -> Run:
    kept = [k for k, node in enumerate(run) if node.text not in (",", ".", ";", ":")]
    return run[kept[0] : kept[-1] + 1] if kept else ()
