"""Hypotheses that say how to make a value: definitions, named laws, and a mean with a variance."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from derivations import terms
from derivations.evaluator.model import Owner, Recipe
from derivations.evaluator.totals import is_finite
from derivations.terms import Call, Entry, Index, Relation, Statement, Symbol, Term, Unknown
from derivations.terms.sharing import kept

Recipes = Mapping[Owner, Recipe]


def owner_of_pattern(term: Term) -> Symbol | Unknown | None:
    """For a symbol, each of its rows, or a call: what has that value."""
    if isinstance(term, Entry) and isinstance(whole := term.matrix, Symbol):
        row, rows = term.row, whole.shape[0]
        is_each_row = isinstance(row, Index) and (row.first, row.last) == (terms.ONE, rows)
        return whole if is_each_row and term.column is None else None
    return term.function if isinstance(term, Call) else term if isinstance(term, Symbol) else None


def behind(free: frozenset[terms.Free], recipes: Recipes) -> set[terms.Free]:
    """These, and all that their recipes use."""
    found, pending = set(free), list(free)
    while pending:
        if recipe := recipes.get(pending.pop()):  # type: ignore[arg-type]
            more = {x for part in (recipe.pattern, *recipe.parts) for x in part.free} - found
            found |= more
            pending += more
    return found


def recipes_for(
    statements: Sequence[Statement],
    smooth: frozenset[Unknown],
    definable: Container[Owner | None] = (),
) -> Recipes:
    """Those that meet a hypothesis by construction. Laws come first, as nothing else meets them."""
    found: dict[Owner, Recipe] = {}
    for statement in statements:
        if isinstance(statement, terms.Predicate) and statement.name in terms.LAWS:
            pattern, *parts = statement.terms
            _add(found, Recipe(pattern, statement.name, tuple(parts), statement), smooth)
    for statement in statements:
        if isinstance(statement, Relation) and statement.sign == "=":
            for pattern, value in (statement.terms, statement.terms[::-1]):
                recipe = Recipe(pattern, None, (value,), statement)
                is_chosen = owner_of_pattern(pattern) in definable
                if (is_chosen or _is_worth_defining(pattern, value)) and _add(
                    found, recipe, smooth
                ):
                    break
    return found


def _is_worth_defining(pattern: Term, value: Term) -> bool:
    """A plain symbol is better solved for, unless its value is hard to come by."""
    if isinstance(pattern, Call) or pattern.random:
        return True
    totals = (x for x in terms.subterms(value) if isinstance(x, terms.Integral))
    return not all(is_finite(x.domain) for x in totals)


def _add(found: dict[Owner, Recipe], recipe: Recipe, smooth: frozenset[Unknown]) -> bool:
    owner = owner_of_pattern(recipe.pattern)
    if owner is None or owner in found:
        return False
    if isinstance(recipe.pattern, Call) and owner in smooth:
        recipe = _everywhere(recipe, recipe.pattern)
    pattern = recipe.pattern
    slots = pattern.arguments if isinstance(pattern, Call) else terms.children(pattern)[1:]
    each = [x for x in slots if isinstance(x, Index | terms.Variable)]
    fixed = [x for x in slots if x not in each]
    used = frozenset().union(*(x.free for x in (*recipe.parts, *fixed)))
    if (
        len(set(each)) < len(each)
        or (fixed and owner in smooth)
        or any(x.random or terms.free_indices(x) or terms.free_variables(x) for x in fixed)
        or any(isinstance(x, Index | terms.Variable) and x not in each for x in used)
        or (not owner.random and (recipe.law or any(x.random for x in recipe.parts)))
        or owner in behind(used, found)
    ):
        return False
    found[owner] = recipe
    return True


def _everywhere(recipe: Recipe, call: Call) -> Recipe:
    """f(x) = x² at one x is met by the function that is x² for all x."""
    variables: dict[Term, Term] = {
        x: terms.Variable(x.name, terms.REALS, x.shape)
        for x in call.arguments
        if isinstance(x, Symbol) and not x.random
    }
    pattern, *parts = (terms.substitute(x, variables) for x in (call, *recipe.parts))
    return recipe._replace(pattern=pattern, parts=tuple(parts))


def with_moments(
    statements: Sequence[Statement], recipes: Recipes, smooth: frozenset[Unknown]
) -> Recipes:
    """Also a simple law for whatever is given a variance. It is only a proposal."""
    said = [
        (*moment, value)
        for statement in statements
        if isinstance(statement, Relation) and statement.sign == "="
        for side, value in (statement.terms, statement.terms[::-1])
        if (moment := _as_moment(side))
    ]
    found = dict(recipes)
    for kind, pattern, spread in said:
        if kind != "mean" and pattern.shape[1] == terms.ONE:
            means = (_carried(m, other, pattern) for how, other, m in said if how == "mean")
            mean = next(filter(None, means), terms.Filled(0, pattern.shape))
            spread = spread - mean * mean.T if kind == "square" else spread
            _add(found, Recipe(pattern, "moments", (mean, spread), None), smooth)
    return found


@kept
def _as_moment(term: Term) -> tuple[str, Term] | None:
    inner = term
    while isinstance(inner, terms.Named):
        inner = inner.value
    if not isinstance(inner, terms.Expectation):
        return None
    match terms.expand_names(inner.body) if isinstance(term, terms.Named) else inner.body:
        case terms.Mul((x, y)) if y in (x, x.T):
            match x:
                case terms.Add((varied, terms.Neg(terms.Expectation(same)))) if varied == same:
                    return "variance", varied
            return "square", x
        case terms.Power(x, terms.Number(2)) if x.shape == terms.SCALAR:
            return "square", x
        case body:
            return "mean", body


def _carried(value: Term, source: Term, target: Term) -> Term | None:
    """What is said of one way to write a thing, as said of another."""
    if source == target:
        return value
    if owner_of_pattern(source) is None or owner_of_pattern(source) != owner_of_pattern(target):
        return None
    if isinstance(value, terms.Filled):
        return terms.Filled(value.entry, target.shape)
    match source, target:
        case Entry(_, Index() as row), Symbol():
            return terms.Stack(row, value)
        case Symbol(), Entry(_, row):
            return Entry(value, row, None)
    pairs = [*zip(terms.children(source), terms.children(target), strict=False)]
    if all(a == b or type(a) is type(b) is Index for a, b in pairs):
        return terms.substitute(value, dict(pairs))
    return None
