"""The rules of analysis, on terms. `Theorem.by_analysis` alone turns what they give into a theorem.

None speaks of a total unless that total is shown to converge, or is listed as a condition.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, cast

from derivations import terms as t
from derivations.kernel.closed_forms import AT_INFINITY, MOMENTS, TOTALS, ClosedForm, Row
from derivations.kernel.polynomials import Refused, require
from derivations.terms import Predicate, Statement, Symbol, Term, conditions, relate, substitute
from derivations.terms.binding import value_at
from derivations.terms.conditions import is_whole
from derivations.terms.definitions import placing

Slopes = Sequence[tuple[int, t.Index | None]]
"""The parameters to differentiate by, each with a subscript if it is a vector."""


class Lemma(NamedTuple):
    """The statement holds where the needs do and all is defined."""

    statement: Statement
    needs: Sequence[Statement] = ()
    settled: Sequence[Statement] = ()
    """The conditions that follow from the needs."""


def _definedness(*parts: Statement | Term) -> list[Statement]:
    statements = [Predicate("", (x,)) if isinstance(x, Term) else x for x in parts]
    return [found for found in conditions(*statements) if not isinstance(found, Predicate)]


def _within(value: Term, domain: t.Domain) -> list[Statement]:
    if not domain.has_limits:
        require(isinstance(value, t.Variable) and value.domain == domain, "it may lie outside")
    is_counted = domain.kind == "integers"
    found: list[Statement] = [Predicate("whole", (value,))] * (is_counted and not is_whole(value))
    ends = ((domain.lower, value), (value, domain.upper))
    return found + [relate(a, "<=" if is_counted else "<", b) for a, b in ends if a and b]


def _require_continuous(term: Term, variable: Symbol) -> None:
    """Then it is continuous wherever it is defined."""
    for part in t.subterms(term) if variable in term.free else ():
        is_step = isinstance(part, t.Apply) and part.function == "step"
        is_total = isinstance(part, t.Scoped | t.Expectation) and variable in part.free
        require(not is_step and not is_total, "this may jump")


def _for_each(statement: Statement, x: Symbol, domain: t.Domain) -> Statement:
    require(t.Variable(x.name, domain, x.shape) not in statement.free, "the variable is in use")
    return t.for_each(statement, x, domain)


def _range(index: t.Index) -> t.Domain:
    return t.integers(t.size_term(index.first), t.size_term(index.last))


def instance(premise: Statement, values: Mapping[Term, Term]) -> Lemma:
    """What holds for each value holds for these."""
    needs = [premise]
    for variable, value in values.items():
        if not isinstance(variable, t.Variable):
            raise Refused("only a variable stands for each value")
        require(not (value.random and any(x.random for x in premise.terms)), "null sets may add up")
        needs += _within(value, variable.domain.map(lambda part: substitute(part, values)))
    return Lemma(premise.map(lambda term: substitute(term, values)), needs)


def antiderivative(total: t.Integral, primitive: Term) -> Lemma:
    """∫ F′ is F at the upper limit less F at the lower."""
    x, (kind, lower, upper, *_) = total.variable, total.domain
    require(kind == "interval" and x.shape == t.SCALAR, "this is no integral over an interval")
    _require_continuous(primitive, x)
    slope = _for_each(relate(t.Derivative(primitive, x), "=", total.body), x, total.domain)
    needs = _definedness(slope, *(substitute(primitive, {x: end}) for end in total.domain.terms))
    return Lemma(relate(total, "=", t.bracket(x, primitive, lower, upper)), [*needs, slope])


def telescope(total: t.Integral | t.Sum, primitive: Term) -> Lemma:
    """Σ (F(k + 1) − F(k)) is F past the upper limit less F at the lower."""
    require(isinstance(total, t.Integral | t.Sum), "this is no sum")
    k = total.index if isinstance(total, t.Sum) else total.variable
    domain = _range(k) if isinstance(k, t.Index) else total.domain  # type: ignore[union-attr]
    require(domain.kind == "integers" and domain.lower, "this is no sum from a first term")
    step: Statement = relate(substitute(primitive, {k: k + 1}) - primitive, "=", total.body)
    end = domain.upper and domain.upper + 1
    value = value_at(k, primitive, end, "+inf") - value_at(k, primitive, domain.lower, "-inf")  # type: ignore[arg-type]
    step = _for_each(step, k, domain) if isinstance(k, Symbol) else step
    order = [relate(domain.lower, "<=", end)] if end else []
    return Lemma(relate(total, "=", value), [*order, *_definedness(step), step])


def counted(total: t.Sum) -> Lemma:
    """The two ways to write a finite sum."""
    require(isinstance(total, t.Sum), "this is no sum")
    k = t.fresh_symbol(total.index, total)
    other = t.integral(k, substitute(total.body, {total.index: k}), _range(total.index))
    return Lemma(relate(total, "=", other))


def split_range(total: t.Integral, middle: Term) -> Lemma:
    """At a point, which a sum counts with its first part."""
    x, domain, body = total.variable, total.domain, total.body
    require(domain.has_limits and middle, "this cannot be split")
    first = t.integral(x, body, domain._replace(upper=middle))
    rest = domain._replace(lower=middle + 1 if domain.kind == "integers" else middle)
    return Lemma(relate(total, "=", first + t.integral(x, body, rest)))


def substitution(total: t.Integral, old: Term, new: Term, domain: t.Domain) -> Lemma:
    """Put `old` for the variable, which maps the domain onto its own, with `new` as its inverse."""
    x, both = total.variable, (total.domain, domain)
    require({d.kind for d in both} == {"interval"} and x.shape == t.SCALAR, "no two intervals")
    require(all(x not in end.free for d in both for end in d.terms), "a limit is also bound")
    _require_continuous(old, x)
    slope = t.Derivative(old, x)
    forth = [relate(slope, "!=", 0), *_within(old, total.domain)]
    back = [*_within(new, domain), relate(substitute(old, {x: new}), "=", x)]
    needs: list[Statement] = [relate(d.lower, "<", d.upper) for d in both if d.lower and d.upper]
    needs += [_for_each(need, x, domain) for need in forth]
    needs += [_for_each(need, x, total.domain) for need in back]
    other = t.integral(x, substitute(total.body, {x: old}) * abs(slope), domain)
    return Lemma(relate(total, "=", other), [*_definedness(*needs), *needs])


def leibniz(total: t.Integral, by: Symbol) -> Lemma:
    """The derivative of an integral whose limits move."""
    x, (kind, lower, upper, *_) = total.variable, total.domain
    require(kind == "interval" and x != by and by.shape == t.SCALAR, "this rule does not apply")
    _require_continuous(total.body, x)
    value: Term = t.integral(x, t.Derivative(total.body, by), total.domain)
    for end, side in ((upper, 1), (lower, -1)):
        if end and by in end.free:
            value += side * substitute(total.body, {x: end}) * t.Derivative(end, by)
    return Lemma(relate(t.Derivative(total, by), "=", value))


def _tabled(row: Row, x: Term, values: Sequence[Term], by: Slopes) -> Lemma:
    """Its mean if x is random, and else its total. Its conditions on x hold by the row.

    Inside the needs each row is analytic, and may be differentiated under the sign.
    """
    form = row(x, *values)
    require(all(n in range(form.varied) for n, _ in by), "this parameter cannot be varied")
    require(not any("#" in s.name for v in values for s in v.free if isinstance(s, Term)), "#")
    varied = {n: Symbol(f"#{n}", values[n].shape) for n, _ in by}
    sides = [*row(x, *(varied.get(n, value) for n, value in enumerate(values)))[:2]]
    for n, index in by:
        variable = varied[n] if index is None else varied[n][index]
        require(variable.shape == t.SCALAR, "a row is differentiated by one number at a time")
        sides = [t.Derivative(side, variable) for side in sides]
    body, value = (substitute(side, {s: values[n] for n, s in varied.items()}) for side in sides)
    total = t.expectation(body) if x.random else t.integral(cast(Symbol, x), body, form.domain)
    own = {x, t.Variable("#x", form.domain, x.shape)}
    statement, outer = relate(total, "=", value), conditions(Predicate("", (x, *values)))
    inner = [found for found in conditions(statement) if found not in outer]
    others = [found for found in inner if own.isdisjoint(t.subterms(*found.terms))]
    return Lemma(statement, [*form.needs, *others], inner)


def tabled_total(name: str, values: Sequence[Term], by: Slopes = ()) -> Lemma:
    x = Symbol("#x", values[0].shape if name == "gaussian" else t.SCALAR)
    shapes = [x.shape, (x.shape[0],) * 2] if name == "gaussian" else [t.SCALAR] * len(values)
    require([v.shape for v in values] == shapes and x.shape[1] == t.ONE, "the shapes do not fit")
    return _tabled(TOTALS[name], x, values, by)


def _law(premise: Predicate, *others: Term) -> tuple[Term, list[Term]]:
    x, *parameters = premise.terms
    require(t.distributed(x, premise.name, *parameters) == premise, "this is no law")
    require(not any(term.random for term in (*parameters, *others)), "a parameter is random")
    return x, parameters


def moment(premise: Predicate, values: Sequence[Term], by: Slopes = ()) -> Lemma:
    """From the row of a named law: its generating function at the values, or a derivative of it."""
    x, parameters = _law(premise, *values)
    require(all(value.shape == x.shape for value in values), "the shapes do not fit")
    lemma = _tabled(MOMENTS[premise.name], x, [*values, *parameters], by)
    return lemma._replace(needs=[premise, *lemma.needs])


def by_density(premise: Predicate, variable: Symbol, body: Term) -> Lemma:
    """E[g(X)] is the total of g times the density."""
    (x, parameters), law = _law(premise, body), t.LAWS[premise.name]
    require(not any(variable in p.free for p in parameters), "a parameter would be bound")
    density, support = law.density(variable, *parameters), law.support(*parameters)
    mean = t.expectation(substitute(body, {variable: x}))
    statement = relate(mean, "=", t.integral(variable, body * density, support))
    return Lemma(statement, [premise, *_definedness(t.integral(variable, density, support))])


def support(premise: Predicate, number: int) -> Lemma:
    """X is above its lower limit; below its upper one; and if it is 0 or 1, its own square."""
    x, parameters = _law(premise)
    within = _within(x, t.LAWS[premise.name].support(*parameters))
    found = [statement for statement in within if type(statement) is t.Relation]
    found += [relate(x**2, "=", x)] if premise.name == "bernoulli" else []
    require(number in range(len(found)), "the support gives no more")
    return Lemma(found[number], [premise])


def pairing(blocks: t.Size, height: t.Size, is_inner: bool) -> Lemma:
    """Each pair (i, j) has a row of its own in a stack of blocks, and each row has a pair."""
    i, k = t.Index("i", blocks), t.Index("k", blocks)
    first, second = placing(i, height), placing(k, height)
    if is_inner:
        same = t.Entry(t.Identity(blocks), i, k)
        return Lemma(relate(first.T * second, "=", same * t.Identity(height)))
    return Lemma(relate(t.Sum(i, first * first.T), "=", t.Identity(blocks.times(height))))


def limit(
    x: Symbol,
    outer: Term,
    point: Term | t.binding.Infinity,
    inner: Mapping[Symbol, tuple[str, Sequence[Term]]],
) -> Lemma:
    """Of a smooth function of x at a number, or of rows of `AT_INFINITY`, named by its symbols."""
    require(x.shape == t.SCALAR, "a limit is taken by a scalar")
    if isinstance(point, Term):
        require(not inner, "the table has limits only at infinity")
        forms = {x: ClosedForm(x, point, [])}
    else:
        values, far = [v for _, vs in inner.values() for v in vs], x if point == "+inf" else -x
        require(all(x not in v.free for v in (outer, *values)), "the variable is out of place")
        require(all(v.shape == t.SCALAR for v in values), "a parameter is no scalar")
        forms = {s: AT_INFINITY[row](far, *vs) for s, (row, vs) in inner.items()}
    ends: dict[Term, Term] = {s: form.value for s, form in forms.items()}
    needs = [need for form in forms.values() for need in form.needs]
    for symbol in forms:
        _require_continuous(outer, symbol)
        needs += conditions(Predicate("", (substitute(t.Derivative(outer, symbol), ends),)))
    body = substitute(outer, {s: form.body for s, form in forms.items()})
    whole = t.limit(x, body, point)
    statement = relate(whole, "=", substitute(outer, ends))
    near = t.opened(whole)[0]
    settled = [each for each in conditions(statement) if near in each.free]
    return Lemma(statement, needs, [*settled, Predicate("exists", (whole,))])


_RULES = (
    instance, antiderivative, telescope, counted, split_range, substitution, leibniz, tabled_total,
    moment, by_density, support, pairing, limit,
)  # fmt: skip
RULES: dict[str, Callable[..., Lemma]] = {rule.__name__: rule for rule in _RULES}
