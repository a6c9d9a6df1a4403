"""E, Var, Cov, Corr and Pr: with conditions, and under the law that a subscript names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from derivations import terms
from derivations.readers.latex import subscripts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import moment_of
from derivations.readers.latex.grammar import atoms, densities, functions, special, variables
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import BOLD, Name, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, is_grouping, spell, split
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.ties import outside_scripts
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    ONE,
    SCALAR,
    Apply,
    At,
    Call,
    Derivative,
    Expectation,
    Mul,
    Named,
    Scoped,
    Symbol,
    Term,
    map_children,
)

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor, Factor

Mean = Callable[[Term], Term]
BARS = ("|", r"\mid")
_NOISE = (r"\epsilon", r"\varepsilon", r"\xi", r"\omega")
_MOMENTS = (r"\mu", r"\sigma", r"\Sigma", *v.DENSITIES)
_COUNTS = {"E": (1,), "Var": (1,), "Std": (1,), "Cov": (1, 2), "Corr": (2,)}


def is_moment(cursor: Cursor, node: Node) -> bool:
    name, following = name_of(node), cursor.peek()
    kind = moment_of(name) if name else None
    if name is None or kind is None or following is None or following.kind in ("SIGN", "TIMES"):
        return False
    state = cursor.state
    if name.base.is_word or r"\mathbb" in name.base.marks:
        return is_grouping(following) or not state.scope.of_base(name.base)
    if not is_grouping(following) or state.scope.is_function(Name(name.base)):
        return False
    # E(w) may be an error function, and E a matrix of errors.
    names = names_in(following.arguments[0])
    if names and all(each in state.scope.prescan.variables for each in names):
        return False
    is_plain = state.scope.plain(Name(name.base))
    if is_plain and not (following.text == "[" and is_plain.parameters is None):
        return bool(is_plain.parameters) and any(map(state.scope.is_random, names))
    return spell(name.script("^") or ()) in ("", "2") and (kind == "E" or following.text == "[")


def moment(cursor: Cursor, node: Node) -> tuple[Term, list[Factor]]:
    name = name_of(node)
    assert name is not None
    if term := functions.defined_call(cursor, name):
        return term, []
    kind, bracket = moment_of(name) or "E", cursor.peek()
    above = tuple(script for script in name.scripts if script[0] == "^")
    if above and spell(above[0][1]) != "2":
        raise Unread(f"`{name}` is no moment that can be read")
    if bracket and is_grouping(bracket) and not _reaches_further(cursor, name, bracket):
        cursor.take()
        term = of_run(cursor, kind, name.script("_"), bracket.arguments[0])
        return atoms.scripted(cursor, term, (*above, *bracket.scripts), bracket), []
    end = next(end for end in cursor.term_ends() if end > cursor.at)
    run = cursor.run[cursor.at : end]
    others = (k for k, each in enumerate(run) if k and (own := name_of(each)) and moment_of(own))
    run = run[: next(others, len(run))]
    run = run[:-1] if run[-1].kind == "TIMES" else run
    advice = f"it is not clear how far `{name}` reaches: put brackets round its argument"
    if run[1:] and variables.variable_name(run[:1]) and not is_grouping(run[1]):
        run = run[:1] if cursor.state.is_other_way(advice) else run
    cursor.at += len(run)
    return atoms.scripted(cursor, of_run(cursor, kind, name.script("_"), run), above, node), []


def _reaches_further(cursor: Cursor, name: Name, bracket: Node) -> bool:
    """E(X − μ)² is mostly the mean of a square, and E(X)² the square of a mean."""
    is_sum = any(node.kind == "SIGN" for node in bracket.arguments[0][1:])
    following = cursor.peek(1)
    goes_on = bool(bracket.scripts) or (following is not None and following.text == "(")
    if bracket.text != "(" or not is_sum or not goes_on or moment_of(name) != "E":
        return False
    advice = f"it is not clear how far `{name}` reaches: put square brackets round its argument"
    return not cursor.state.is_other_way(advice)


def of_run(cursor: Cursor, kind: str, below: Run | None, inside: Run) -> Term:
    state, (written, *conditions) = cursor.state, split(inside, *BARS)
    items = split(written, ",")
    if len(items) not in _COUNTS[kind] or conditions[1:]:
        raise Unread(f"`{spell(inside)}` is no argument of `{kind}` that can be read")
    given = _random_terms(cursor, conditions[0]) if conditions and not below else []
    if not below and (given or not conditions):
        with _inside_a_mean(state):
            values = [randomised(state, cursor.read(item)) for item in items]
        if kind in ("Var", "Cov") and all(value.shape[1] == ONE for value in values):
            if kind == "Var":
                return terms.variance(values[0], *given)
            return terms.covariance(values[0], (*values, None)[1], given)
        if kind == "Corr" and not given:
            return terms.correlation(*values)
        return _from_means(state, kind, values, lambda body: terms.expectation(body, *given))
    with _law(cursor, below or (), conditions[0] if conditions else ()) as mean:
        with _inside_a_mean(state):
            values = [cursor.read(item) for item in items]
        return _from_means(state, kind, values, mean)


def _random_terms(cursor: Cursor, run: Run) -> list[Term]:
    """Those of `X, Z`, or none if it holds an event or a value."""
    items = split(run, ",")
    if any(node.kind == "MARK" or node.text == r"\dots" for item in items for node in item):
        return []
    found = [cursor.read(item) for item in items]
    return found if all(term.random for term in found) else []


@contextmanager
def _inside_a_mean(state: ReadState) -> Iterator[None]:
    state.memo["means"] = state.memo.get("means", 0) + 1
    try:
        yield
    finally:
        state.memo["means"] -= 1


def _from_means(state: ReadState, kind: str, values: list[Term], mean: Mean) -> Term:
    def covariance(x: Term, y: Term) -> Term:
        if x.shape[1] != ONE or y.shape[1] != ONE:
            raise Unread(f"`{kind}` is read only of numbers and columns")
        return mean(Mul((x - mean(x), y - mean(y) if y.shape == SCALAR else (y - mean(y)).T)))

    x, y = values[0], values[-1]
    if kind == "E":
        return mean(x)
    if kind in ("Var", "Cov"):
        return covariance(x, y)
    if x.shape != SCALAR or y.shape != SCALAR:
        raise Unread(f"`{kind}` is read only of numbers")
    deviations = [Apply("sqrt", covariance(each, each)) for each in values]
    return deviations[0] if kind == "Std" else covariance(x, y) / Mul((*deviations,))


@contextmanager
def _law(cursor: Cursor, below: Run, condition: Run) -> Iterator[Mean]:
    """The mean under the law that a subscript or a condition names."""
    state = cursor.state
    drawn, *source = split(below, r"\sim")
    written = source[0] if len(source) == 1 else below
    names = densities.variables_of(state, written) if not condition else None
    if names and (not source or names == list(map(variables.variable_name, split(drawn, ",")))):
        symbols = {name: variables.symbol_for(state, name) for name in names}
        with variables.binding(state, dict(symbols)):
            weight = cursor.read(written)
            yield lambda body: densities.total(state, symbols, Mul((weight, body)))
        return
    template = Template(cursor)
    if len(drawn) == 1 and drawn[0].text in ("(", r"\{") and not drawn[0].scripts:
        drawn = drawn[0].arguments[0]
        below = (*drawn, *below[1:])
    own = split(drawn, *BARS)[0]
    is_parameter = own == below and all(
        name.base.text[0] == "\\" and name.base.text not in _NOISE for name in names_in(own)
    )
    is_parameter |= own == below and any(
        name in state.scope.prescan.variables or name in state.parameters for name in names_in(own)
    )
    is_parameter |= any(node.text in state.indices for node in own) or subscripts.is_index(
        state, own
    )
    over = [] if is_parameter or any(map(is_grouping, own)) else names_in(own)
    # What is averaged over is no parameter of the law.
    has_scripts = any(node.scripts for node in own)
    whole = (*below, Node("MARK", "|"), *condition) if condition else below
    start = len(own) if over and not has_scripts else 0
    label = " ".join([spell(whole[:start]), template.text(whole[start:])]).strip()
    template.hidden += [term for term in _given_terms(cursor, condition) if term.random]
    # A mean given X is a function of X, also where the subscript gives it.
    for given in split(written, *BARS)[1:]:
        template.hidden += [x for x in _given_terms(cursor, given) if x not in template.parts]
    state.leave_open(f"nothing is known of the law `{spell(whole)}`")
    is_inner = bool(state.memo.get("means"))
    texts = {str(name) for name in over}
    letters = _drawn_letters(below, is_named=bool(over) or subscripts.is_index(state, own))
    if is_inner and _may_be_information(below, condition):
        # A mean under the same law cannot tell whether it is random.
        if state.memo.get("law") != spell(whole):
            raise Unread(
                f"a mean given `{spell(condition or below)}` may be random: write `random`"
            )

    def mean(body: Term) -> Term:
        named = [x for x in terms.free_symbols(body) if x.name in texts]
        kindred = {leaf for leaf in _leaves(body) if _bears(state, leaf, letters)}
        if named and is_inner:
            named += [x for x in terms.free_symbols(body) if x in kindred and x not in named]
            return terms.expectation_under(label, body, *template.parts, over=named)
        body = terms.substitute(body, {x: Symbol(x.name, x.size, random=True) for x in named})
        body = randomised(state, body, {x for x in template.parts if isinstance(x, Symbol)})
        return terms.expectation_under(label, _with_random(body, kindred), *template.parts)

    outer, state.memo["law"] = state.memo.get("law"), spell(whole)
    try:
        yield mean
    finally:
        state.memo["law"] = outer


def _drawn_letters(below: Run, *, is_named: bool) -> set[str]:
    """The x and y of `x ~ p, y ~ q`. A trajectory holds states, actions and rewards."""
    *lists, _ = parts = split(below, r"\sim")
    drawn = [lists[0], *(split(each, ",")[-1] for each in lists[1:])] if lists else parts * is_named
    found = {x.base.text for run in drawn for x in outside_scripts(split(run, *BARS)[0])}
    return found | {*"sar"} if r"\tau" in found else found


def _bears(state: ReadState, leaf: Term, letters: set[str]) -> bool:
    """Whether it is a part of what is drawn, as x₂ is of x, or is labelled by it, as wₜ is."""
    name = state.scope.origins.get(leaf.function if isinstance(leaf, Call) else leaf)
    if name is None or leaf.random or (leaf not in state.guesses and not name.scripts):
        return False
    if name.base.text in _MOMENTS or _is_constant(state, name):
        return False
    is_a_part = name.base.text in letters and not name.base.without(BOLD).marks
    return is_a_part or any(x.base.text in letters for x in names_in(name.script("_") or ()))


def _may_be_information(below: Run, condition: Run) -> bool:
    """As the 𝓕 of E[X | 𝓕] and the time of Eₜ[X] are, and an event or a law is not."""
    if condition:
        items = split(condition, ",")
        return not below and any(all(node.kind != "MARK" for node in item) for item in items)
    return bool(re.fullmatch(r"[stnk](?: ?[-+] ?\d)?|\\mathcal\{[FGH]\}.*", spell(below)))


def _given_terms(cursor: Cursor, condition: Run) -> list[Term]:
    return [cursor.read(item) for item in split(condition, ",") if variables.variable_name(item)]


def probability(cursor: Cursor, event: Run) -> Term | None:
    """That of inequalities, or of an equation between formulas, as the mean of their indicator."""
    marks = {node.text for node in event if node.kind == "MARK"}
    is_ordered = marks & v.ORDERS and marks <= {*v.ORDERS, ","}
    if not (is_ordered or (marks == {"="} and _equates_formulas(cursor, event))):
        return None
    if not (found := special.relations(cursor, event)):
        return None
    body = special.all_hold(found)
    symbols = terms.free_symbols(body)
    capitals = {x for x in symbols if x.name[0].isupper()}
    return terms.expectation(
        randomised(cursor.state, body, {*symbols} - capitals if capitals else set())
    )


def _equates_formulas(cursor: Cursor, event: Run) -> bool:
    """Unlike Y = y, which is a value of the density of Y."""
    left, *others = split(event, "=")
    name = variables.variable_name(left)
    meaning = cursor.state.scope.plain(name) if name else None
    if name is None or (meaning and not meaning.declared):
        return any(each.base.is_capital for each in names_in(left))
    named = (each for side in others for each in names_in(side))
    return any(each.base.is_capital and cursor.state.scope.is_random(each) for each in named)


def randomised(state: ReadState, body: Term, fixed: set[Symbol] | None = None) -> Term:
    """Nobody takes the mean of a constant: if nothing in it is known to be random, all may be."""
    if body.random:
        return body
    bound = {x for term in (*state.parameters.values(), *state.indices.values()) for x in term.free}
    found: set[Term] = set()
    for leaf in _leaves(body):
        name = _name(leaf)
        is_fixed = leaf in (fixed or ()) or (name is not None and _is_constant(state, name))
        # Under ∫ dX, the X of E[X] is still the random one.
        is_rebound = name is not None and state.scope.is_random(name)
        if is_rebound or not (is_fixed or leaf in bound):
            found.add(leaf)
    if found:
        shown = ", ".join(sorted(f"`{leaf.latex()}`" for leaf in found))
        state.leave_open(f"{shown} may be random: add a `random` line for what is")
    elif unsure := [leaf for leaf in _leaves(body) if leaf in state.guesses]:
        if not any(isinstance(part, Expectation) or _is_law(part) for part in terms.subterms(body)):
            shown = unsure[0].latex()
            raise Unread(f"`{shown}` is both a variable and averaged over: rename one")
    return _with_random(body, found)


def _name(leaf: Term) -> Name | None:
    run = parse_text(leaf.name) if isinstance(leaf, Symbol) else ()
    return variables.variable_name(run)


def _is_constant(state: ReadState, name: Name) -> bool:
    meaning = state.scope.plain(name)
    is_stated = state.scope.says_what_is_random and meaning is not None and meaning.by_directive
    return is_stated or state.scope.says(name, "constant") or name in state.scope.prescan.variables


def _leaves(term: Term) -> Iterator[Term]:
    """The symbols and unknown functions that no mean inside has averaged."""
    if isinstance(term, Symbol) or (isinstance(term, Call) and not densities.is_mass(term)):
        yield term
    if isinstance(term, Named):
        yield from _leaves(term.value)
    elif not isinstance(term, Expectation):
        for leaf in (leaf for child in terms.children(term) for leaf in _leaves(child)):
            if leaf.free <= term.free or (isinstance(leaf, Call) and not _is_law(term)):
                yield leaf


def _is_law(term: Term) -> bool:
    return isinstance(term, Scoped) and term.domain.kind == "law"


def _with_random(term: Term, leaves: set[Term]) -> Term:
    if not leaves or isinstance(term, Expectation):
        return term
    if isinstance(term, Symbol):
        return Symbol(term.name, term.size, random=True) if term in leaves else term
    if isinstance(term, Scoped | At | Derivative):
        varied = {term.symbol} if isinstance(term, Derivative) else set()
        varied |= {term.variable} if isinstance(term, Scoped) else set()
        varied |= {x for x, _ in term.values} if isinstance(term, At) else set()
        leaves = {leaf for leaf in leaves if leaf not in varied}
    inner = map_children(term, lambda child: _with_random(child, leaves))
    if isinstance(inner, Call) and term in leaves:
        return Call(inner.function._replace(random=True), inner.arguments)
    return inner
