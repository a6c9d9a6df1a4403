"""Densities and probabilities: those of the named laws, and abstract ones such as p(y | θ)."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from derivations import terms
from derivations.readers.latex import shapes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.function_table import law_of
from derivations.readers.latex.grammar import moments, unknowns, variables
from derivations.readers.latex.grammar.templates import Template
from derivations.readers.latex.names import Base, Name, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, is_grouping, spell, split, walk
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.syntax import parse_text
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    LAWS,
    ONE,
    REALS,
    SCALAR,
    Apply,
    Call,
    Domain,
    Index,
    Integral,
    Mul,
    Named,
    Relation,
    Symbol,
    Term,
    map_children,
    opaque,
    subterms,
)
from derivations.terms.distributions import matrix_normal, within_support

if TYPE_CHECKING:
    from derivations.readers.latex.grammar.expressions import Cursor

_BARS = ("|", r"\mid")
_PROBABILITIES = ("P", "Pr", "Prob", "p")
_DIVERGENCES = (["KL"], ["D", "KL"])
_MOST_VARIABLES = 4


class Observation(NamedTuple):
    """One variable of a density, at a value."""

    variable: str
    indices: list[Term]
    value: Term


class Mass(NamedTuple):
    """Which joint density an unknown function is the logarithm of."""

    law: str
    variables: tuple[str, ...]


def call(cursor: Cursor, name: Name, bracket: Node) -> Term | None:
    state, (inside,) = cursor.state, bracket.arguments
    if law := law_of(name):
        return _named(cursor, name, law, bracket)
    if name.base.text == "MN" and not name.scripts:
        return _matrix_normal(cursor, inside)
    if [name.base.text, *("".join(n.text for n in run) for _, run in name.scripts)] in _DIVERGENCES:
        return _divergence(cursor, inside)
    if not is_density(state, name, bracket):
        return None
    if _is_probability(name) and not name.scripts:
        if term := moments.probability(cursor, inside):
            return term
    state.guesses.add(term := _abstract(cursor, name, bracket))
    return term


def _is_probability(name: Name) -> bool:
    return name.base.text in _PROBABILITIES and name.base.marks in ((), (r"\mathbb",))


def is_density(state: ReadState, name: Name, bracket: Node) -> bool:
    if any(state.scope.says(part, "density") for part, _ in name.readings()):
        return True
    if unknowns.is_said_to_be_function(state, name) or name.script("^"):
        return False
    # The subscript of p_X(u) names the variable, so that it is one function of u.
    below = names_in(name.script("_") or ())
    if below and below[0].base.text[0].isupper() and not below[0].base.is_word:
        return False
    has_bar = any(node.text in _BARS for node in bracket.arguments[0])
    return name.base.text in (*v.DENSITIES, "Prob") or (name.base.text == "f" and has_bar)


def _named(cursor: Cursor, name: Name, law: str, bracket: Node) -> Term | None:
    state, (point, *rest) = cursor.state, split(bracket.arguments[0], ";", *_BARS)
    if not rest:
        if len(cursor.run) > 2 and name.base != Base("N"):
            raise Unread(f"`{name}{spell((bracket.bare,))}` is a law, and no number")
        return None
    written = [point, *split(rest[0], ",")]
    if rest[1:] or name.scripts or len(written) != 1 + LAWS[law].parameters:
        return None
    if any(node.kind == "MARK" for run in written for node in run) or spell(point) == r"\cdot":
        return None
    x, *parameters = map(cursor.read, written)
    if law == "normal":
        x, parameters = _fitted(state, x, *parameters)
    elif any(term.shape != SCALAR for term in (x, *parameters)):
        return None
    bound = {each for term in state.parameters.values() for each in term.free}
    if isinstance(x, Symbol):
        state.memo.setdefault(("support", x), []).append(LAWS[law].support(*parameters))
    if law != "normal":
        is_counted = isinstance(x, Index) and law not in ("binomial", "poisson")
        if is_counted or (not isinstance(x, Symbol) and x.free & bound) or not x.free:
            return None
    if law in ("gamma", "exponential"):
        state.suppose(f"the last parameter of `{name}` is a rate")
        state.leave_open(f"the last parameter of `{name}` is read as a rate, and may be a scale")
    term = terms.named_density(law, x, *parameters)
    if law == "normal" or x in bound or not isinstance(term, Named):
        return term
    return replace(term, value=within_support(term.value, x, LAWS[law].support(*parameters)))


def _matrix_normal(cursor: Cursor, inside: Run) -> Term | None:
    point, *rest = split(inside, ";", *_BARS)
    if len(rest) != 1 or len(written := split(rest[0], ",")) != 3:
        return None
    x, mean = shapes.same_shape(cursor.state, [cursor.read(point), cursor.read(written[0])])
    spreads = [
        shapes.same_shape(cursor.state, [cursor.read(run), terms.Identity(size)])[0]
        for run, size in zip(written[1:], x.shape, strict=True)
    ]
    if [each.shape for each in (mean, *spreads)] != [x.shape, *((n, n) for n in x.shape)]:
        return None
    cursor.state.suppose("the matrix normal law takes the covariance of the rows first")
    return matrix_normal(x, mean, *spreads)


def _fitted(state: ReadState, x: Term, mean: Term, spread: Term) -> tuple[Term, list[Term]]:
    if mean != terms.as_term(0):
        state.sizes.unify(x.shape[0], mean.shape[0])
        state.sizes.unify(mean.shape[1], ONE)
    state.sizes.unify(x.shape[1], ONE)
    for size in spread.shape:
        state.sizes.unify(x.shape[0], size)
    x, mean, spread = map(state.sizes.term, (x, mean, spread))
    return x, [mean, spread]


def on_support(state: ReadState, name: Name, symbol: Symbol, body: Term, domain: Domain) -> Domain:
    """A named density is its formula only on its support, so a total must keep within that."""
    supports: list[Domain] = [
        each for each in state.memo.pop(("support", symbol), []) if each != REALS
    ]
    if all(each == domain for each in supports):
        return domain
    support = supports[0]
    is_counted = support.kind == "integers"
    if len(set(supports)) == 1:
        if domain == variables.all_values(name, is_counted):
            return support
        factors = body.factors if isinstance(body, Mul) else (body,)
        is_weight = any(
            isinstance(each, Named) and each.label.startswith(law.label)
            for each in factors
            for law in LAWS.values()
            if law is not LAWS["normal"]
        )
        starts_outside = domain.lower is None or domain.lower == support.lower
        if domain.kind == support.kind and starts_outside and (is_weight or domain.lower):
            if domain.upper is None and (is_weight or support.upper is None):
                return support
            if domain.upper is not None:
                within = within_support(domain.upper, domain.upper, support)
                upper = Named("#1", within, (domain.upper,))
                return domain._replace(lower=support.lower, upper=upper)
    raise Unread(f"`{name}` may run outside the support of its density: write its limits")


def variables_of(state: ReadState, run: Run) -> list[Name] | None:
    """The x and z of p(x, z | y), if the run is such a density."""
    name = name_of(run[0]) if len(run) == 2 and is_grouping(run[1]) else None
    if name is None or run[1].scripts:
        return None
    own, *rest = split(run[1].arguments[0], ";", *_BARS)
    if not (rest if law_of(name) else is_density(state, name, run[1])):
        return None
    names = [variables.variable_name(item) for item in split(own, ",")]
    found = [each for each in names if each and not each.script("^")]
    return found if len(set(found)) == len(names) else None


def total(state: ReadState, symbols: dict[Name, Symbol], body: Term) -> Term:
    """Over all values of each variable."""
    for name, symbol in reversed(symbols.items()):
        symbol = variables.settled(state, symbol)
        others = (state.scope.origins.get(each) for each in sorted(body.free, key=repr))
        firsts = (str(x) for x in others if x and spell(x.script("_") or ()) == "1")
        variables.require_bound(state, name, symbol, parse_text(" ".join(firsts)), body)
        is_normal = REALS in state.memo.get(("support", symbol), [])
        domain = REALS if is_normal else variables.all_values(name, _is_summed(state, name))
        domain = state.memo.setdefault(("domain", name), domain)
        body = terms.integral(symbol, body, on_support(state, name, symbol, body, domain))
    return body


def _is_summed(state: ReadState, name: Name) -> bool:
    """Whether the chain has a sum over all values of the variable, and no integral."""
    sides = state.scope.focus.sides if state.scope.focus else ()
    nodes = [node for side in sides for run in walk(side) for node in run]
    below = (
        node.script("_") or () for node in nodes if node.text == r"\sum" and not node.script("^")
    )
    is_summed = any(name in names_in(split(each, r"\in")[0]) for each in below)
    return is_summed and not any(node.text in v.INTEGRALS for node in nodes)


def _divergence(cursor: Cursor, inside: Run) -> Term | None:
    state, pair = cursor.state, split(inside, r"\|")
    names = variables_of(state, pair[0])
    if len(pair) != 2 or not names:
        return None
    # The second may be a product of densities, each of some of the variables.
    factors = [variables_of(state, pair[1][k : k + 2]) for k in range(0, len(pair[1]), 2)]
    if None in factors or names != [name for each in factors for name in each or ()]:
        return None
    symbols = {name: variables.symbol_for(state, name) for name in names}
    with variables.binding(state, dict(symbols)):
        p, q = map(cursor.read, pair)
    return total(state, symbols, p * Apply("log", p / q))


def _abstract(cursor: Cursor, name: Name, bracket: Node) -> Term:
    """A ratio of two joint densities, each a positive unknown. So Bayes' rule is only algebra."""
    state, template = cursor.state, Template(cursor)
    own = Name(Base("P"), name.scripts) if _is_probability(name) and name.base.text != "p" else name
    head = template.name(own)
    written, *fixed = split(bracket.arguments[0], ";")
    groups = [[_outcome(cursor, item) for item in split(g, ",")] for g in split(written, *_BARS)]
    outcomes = [each for group in groups for each in group if each]
    is_declared = any(state.scope.says(part, "density") for part, _ in name.readings())
    shown = f"{name}{spell((bracket.bare,))}"
    if not is_declared or state.scope.hypotheses:
        unknowns.leave_open(state, shown)
    is_joint = len({each.variable for each in outcomes}) == sum(map(len, groups))
    if not is_joint or groups[2:] or fixed[1:] or any(n.text in _BARS for f in fixed for n in f):
        # p(x + 1) and p(z + 1) are two functions, which only their letters tell apart.
        letters = dict.fromkeys(each.base.text for each in names_in(bracket.arguments[0]))
        label = head + template.bracket(bracket)
        value = template.call(rf"{label}_{{{','.join(letters)}}}")
        return Named(label, value, tuple(template.shown))
    law = head + (f"_{{; {template.text(fixed[0])}}}" if fixed else "")
    parameters = template.parts
    if not is_declared:
        state.suppose(f"`{own}` is positive, and all its calls are of one joint law")

    def mass(group: list[Observation]) -> Term:
        ordered = sorted(group, key=lambda each: each.variable)
        names = tuple(each.variable for each in ordered)
        arguments = [term for each in ordered for term in (*each.indices, each.value)]
        logarithm = opaque(rf"\log {law}({', '.join(names)})", *parameters, *arguments)
        state.scope.callees[logarithm.function.name] = name, len(outcomes) + len(fixed)
        if len(arguments) == len(names):
            state.memo[logarithm.function] = Mass(law, names)
        return Apply("exp", logarithm)

    given = outcomes[len(groups[0]) :]
    value = mass(outcomes) / mass(given) if given else mass(outcomes)
    slots = iter([_shown(template, each) for each in outcomes])
    label = " | ".join(", ".join(next(slots) for _ in group) for group in groups)
    label += f"; {spell(fixed[0])}" if fixed else ""
    return Named(f"{head}({label})", value, tuple(template.shown), is_total=True)


def _shown(template: Template, outcome: Observation) -> str:
    slot = template.slot(outcome.value)
    is_own = outcome.indices or _bare(outcome.value.latex()) == _bare(outcome.variable)
    return slot if is_own else f"{outcome.variable} = {slot}"


def _bare(latex: str) -> str:
    return latex.replace("{", "").replace("}", "")


def _outcome(cursor: Cursor, item: Run) -> Observation | None:
    """From `x`, or `Y = y`."""
    written, *value = split(item, "=")
    name = variables.variable_name(written)
    if name is None or value[1:] or any(node.kind == "MARK" for each in value for node in each):
        return None
    template = Template(cursor)
    below = name.script("_") or ()
    label = str(name) if spell(below).isdecimal() else template.name(name)
    term = cursor.read(value[0] if value else written)
    return Observation(label.replace("#", ""), template.parts, term)


def is_mass(term: Call) -> bool:
    return term.function.name.startswith(r"\log ")


def is_abstract(state: ReadState, term: Term) -> bool:
    return any(isinstance(state.memo.get(each), Mass) for each in term.free)


def with_marginals(state: ReadState, relation: Relation) -> Relation:
    """Where a total runs over a variable of a law, its joint densities are marginals of one."""
    joints: dict[str, dict[Symbol, Domain]] = {}
    totalled: set[str] = set()
    parts = list(subterms(*relation.terms))
    totals = [part for part in parts if isinstance(part, Integral)]
    for part in parts if totals else ():
        if not isinstance(part, Call) or not isinstance(
            mass := state.memo.get(part.function), Mass
        ):
            continue
        joint = joints.setdefault(mass.law, {})
        for symbol, value in _values(mass, part).items():
            name = variables.variable_name(parse_text(symbol.name)) or symbol.name
            everything = [variables.all_values(name, counted) for counted in (False, True)]
            joint.setdefault(symbol, everything[0])
            for each in totals:
                if each.variable == value and each.domain in (*everything, REALS):
                    joint[symbol] = each.domain
                    totalled.add(mass.law)
    joints = {
        law: joint
        for law, joint in joints.items()
        if law in totalled and len({x.name for x in joint}) == len(joint) <= _MOST_VARIABLES
    }
    return relation.map(partial(_as_marginal, state, joints)) if joints else relation


def _as_marginal(state: ReadState, joints: dict[str, dict[Symbol, Domain]], term: Term) -> Term:
    term = map_children(term, partial(_as_marginal, state, joints))
    if not (isinstance(term, Apply) and isinstance(inner := term.argument, Call)):
        return term
    mass = state.memo.get(inner.function)
    if not isinstance(mass, Mass) or mass.law not in joints:
        return term
    parameters = inner.arguments[: -len(mass.variables)]
    return terms.density(mass.law, joints[mass.law], _values(mass, inner), parts=parameters)


def _values(mass: Mass, term: Call) -> dict[Symbol, Term]:
    values = term.arguments[-len(mass.variables) :]
    return {Symbol(x, value.shape): value for x, value in zip(mass.variables, values, strict=True)}
