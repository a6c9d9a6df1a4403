"""Binding a variable that is no index: of an integral, a sum over a set, a limit or a minimum."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from derivations.printing import glyphs
from derivations.readers.latex import guesses, subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Name, index_places, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, spell, split
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Apply,
    Dimension,
    Domain,
    Index,
    Named,
    Symbol,
    Term,
    members,
    region,
    subterms,
    values_of,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor


def variable_name(run: Run) -> Name | None:
    name = name_of(run[0]) if len(run) == 1 else None
    return name if name and not name.base.text[0].isdigit() else None


def symbol_for(state: ReadState, name: Name, is_counter: bool = False) -> Symbol:
    return Symbol(str(name)) if is_counter else guesses.variable(state, name)


def settled(state: ReadState, symbol: Symbol) -> Symbol:
    """With the sizes that reading the body has solved."""
    found = state.sizes.term(symbol)
    assert isinstance(found, Symbol)
    return found


@contextmanager
def binding(state: ReadState, values: dict[Name, Term]) -> Iterator[None]:
    """Where σ² is the variable, σ is its root."""
    parameters = dict(values)
    for name, value in values.items():
        if spell(name.script("^") or ()) == "2":
            root = Name(name.base, tuple(each for each in name.scripts if each[0] == "_"))
            parameters[root] = Named(str(root), Apply("sqrt", value))
    letters = {
        name.base.text: value
        for name, value in values.items()
        if not name.scripts and not name.base.marks and value.shape == SCALAR
    }
    counters = {
        text: value
        for text, value in letters.items()
        if text in (*v.INDEX_LETTERS, *state.indices, *state.scope.prescan.sizes)
    }
    with state.binding(counters, parameters):
        yield


def require_bound(state: ReadState, name: Name, symbol: Symbol, run: Run, body: Term) -> None:
    """Refuse a body that holds the variable in some form which the symbol does not reach."""
    shown = f"`{name}` is bound here"
    for other in names_in(run):
        if other.base != name.base or _subscript(other) == _subscript(name):
            continue
        has_index = any(
            subscripts.is_index(state, place) for s in other.scripts for place in index_places(*s)
        )
        is_numbered = _subscript(other) == ["1"] and not name.scripts and symbol.shape == SCALAR
        if is_numbered and not state.scope.plain(other) and other not in state.parameters:
            raise Unread(f"{shown}, and `{other}` may be a part of it: declare them with `let`")
        is_whole = not other.script("_") and _subscript(name)[:1] != ["0"]
        if (is_whole and _is_entry(state, name)) or (has_index and symbol not in body.free):
            raise Unread(f"{shown}, and `{other}` may depend on it")
    for part in subterms(body):
        sizes = [*part.shape, *([part.last, part.first] if isinstance(part, Index) else [])]
        is_size = any(text == symbol.name for size in sizes for text, _ in size.parts)
        if is_size or part == Dimension(symbol.name):
            raise Unread(f"{shown}, and is also a size in a definition or a declaration")
    known = state.scope.plain(name)
    for free in body.free:
        is_namesake = isinstance(free, Symbol | Index) and free.name == symbol.name
        if is_namesake and free != symbol and not getattr(free, "random", False):
            raise Unread(f"{shown}, and has another meaning in a definition: rename one")
    if known and isinstance(known.value, Named) and known.value in subterms(body):
        raise Unread(f"{shown}, and has another meaning in a definition: rename one")


def _subscript(name: Name) -> list[str]:
    return [node.text for node in name.script("_") or ()]


def _is_entry(state: ReadState, name: Name) -> bool:
    whole = state.scope.plain(Name(name.base))
    is_vector = whole is not None and whole.value.shape != SCALAR
    return is_vector or name.base in state.scope.prescan.sequences


def all_values(name: Name | str, is_counted: bool) -> Domain:
    """What an integral or a sum with no limits runs over. A page writes it 𝒳 for x."""
    text = str(name)
    if isinstance(name, Name) and not name.scripts and len(name.base.text) == 1:
        text = name.base.text.lower()
    if not is_counted:
        return values_of(Symbol(text))
    is_letter = len(text) == 1 and text not in v.INDEX_LETTERS
    return members(rf"\mathcal{{{text.upper()}}}" if is_letter else rf"\mathcal{{V}}_{{{text}}}")


def named_domain(cursor: Cursor, run: Run, is_counted: bool) -> Domain:
    """The set or region that the run names."""
    name = variable_name(run)
    is_described = ("all values", str(name)) in cursor.state.scope.prescan.departures
    if name and not name.scripts and not is_described:
        text = name.base.text
        if name.base.marks == (r"\mathcal",) and text in "XYZ":
            return all_values(text.lower(), is_counted)
        if not name.base.marks and text == r"\Theta" and text.lower() in glyphs.LETTERS:
            return all_values(text.lower(), is_counted)
    template = Template(cursor)
    # In braces, it cannot be taken for the set of all values.
    label = f"{{{template.text(run)}}}" if is_described else template.text(run)
    cursor.state.leave_open(f"nothing is known of the set `{spell(run)}`")
    return (members if is_counted else region)(label, *template.parts)


def is_infinite(run: Run, sign: str) -> bool:
    return spell(run) in ((r"\infty", r"+\infty") if sign == "+" else (r"-\infty",))


def limit_of(cursor: Cursor, run: Run, sign: str) -> Term | None:
    """None for the infinity of that sign."""
    return None if is_infinite(run, sign) else cursor.read(run)


def is_free_in(run: Run, names: Sequence[Name]) -> bool:
    """Whether one of the names stands in the run outside any operator that binds it."""
    left = list(names)
    for node in run:
        if node.text in (r"\sum", r"\prod", *v.BINDERS):
            below = node.script("_")
            if below is None and node.text not in v.BINDERS:
                return False
            own = _bound_by(below or ())
            left = [name for name in left if name not in own]
            inner: list[Run] = [node.script("^") or ()]
        elif node.text == "[" and node.script("^") and split(node.script("_") or (), "=")[1:]:
            own = _bound_by(node.script("_") or ())
            if is_free_in(node.arguments[0], [name for name in left if name not in own]):
                return True
            inner = [node.script("^") or ()]
        elif node.kind == "INTEGRAL":
            body, variable = node.arguments
            if is_free_in(body, [name for name in left if name != variable_name(variable)]):
                return True
            inner = [script for _, script in node.scripts]
        else:
            name = name_of(node)
            if name and any(part in left for part, _ in name.readings()):
                return True
            inner = [*node.arguments, *(script for _, script in node.scripts)]
        if any(is_free_in(each, left) for each in inner):
            return True
    return False


def _bound_by(below: Run) -> list[Name | None]:
    found: list[Node] = []
    for node in below:
        if node.kind == "MARK" and node.text != "," and any(map(name_of, found)):
            break
        found += node.arguments[0] if node.text == "(" else [node]
    return list(map(name_of, found))
