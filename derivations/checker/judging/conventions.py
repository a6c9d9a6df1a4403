"""What notation means by custom, as hypotheses. They may prove a step, and never refute one."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from derivations import terms as t
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex.families import is_member
from derivations.readers.latex.function_table import law_of
from derivations.readers.latex.grammar.variables import all_values
from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.names import Base, Name, merge_words, name_of, names_in
from derivations.readers.latex.reading import ReadState, certain
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.statements import statement
from derivations.readers.latex.syntax import Node, Run, parse, parse_text, spell, split, walk
from derivations.readers.latex.tokens import Token
from derivations.terms import ONE, SCALAR, DerivationsError, Relation, Statement, Symbol, Term

# For each parameter: `+` is positive, `S` is a covariance or a precision, and `.` is free.
_PARAMETERS = {
    "normal": ".S", "poisson": "+", "beta": "++", "gamma": "++", "exponential": "+",
    "MN": ".SS", "NG": ".S++", "NW": ".SS+", "W": "S+", "Wishart": "S+", "Wald": "++",
    "InvGamma": "++", "Weibull": "++", "Pareto": "++", "Laplace": ".+", "Cauchy": ".+",
}  # fmt: skip
_SAMPLE_MOMENT = re.compile(r"s_\{?([a-z]),?([a-z])?\}?")
_DENSITY = re.compile(r"[fp]_\{([A-Z])\}\(#1\)")
_JOINT_DENSITY = re.compile(r"([fp])_\{([A-Z]),?([A-Z])\}\(#1, #2\)")
_DESIGN, _OBSERVATION = ("X", r"\mathbf{X}"), re.compile(r"(x|\\mathbf\{x\})(_\{#1\}|\^\{\(#1\)\})")
_DENSITY_WORDS = {"density", "densitys", "mass", "pdf", "pmf", "expected", "expectation"}


class Conventions:
    """Those that bear on one claim. None is taken for a name that the page gives a formula."""

    def __init__(self, scope: NameScope, step: PageStep, claim: Statement) -> None:
        self._scope, self._step, self._claim = scope, step, claim
        self._words = step.formula.context.page_words
        self._departures = scope.prescan.departures
        self._parts = list(t.subterms(*claim.terms))
        loose = partial(is_loose, ReadState(scope))
        self._symbols = {x.name: x for x in t.free_symbols(*claim.terms) if loose(x)}

    def found(self) -> list[Statement]:
        found: list[Statement] = []
        for source in (
            self._ranges_of_parameters,
            self._sample_moments,
            self._rows_of_the_design,
            self._distribution_functions,
            self._totals_of_densities,
            self._inverse_functions,
            self._braces,
        ):
            with suppress(DerivationsError):
                found += source()
        return list(dict.fromkeys(found))

    def _equation(self, left: Run | str, right: Run | str) -> Statement:
        first, second = (parse_text(x) if isinstance(x, str) else x for x in (left, right))
        return certain(self._scope, partial(statement, first, "=", second))

    def _calls(self) -> Iterator[tuple[Name, Node, Node]]:
        return _calls_in(self._step.readable_sides)

    def _ranges_of_parameters(self) -> Iterator[Statement]:
        """A rate is positive and a covariance symmetric, even where the law is not read."""
        has_totals = any(isinstance(part, t.Scoped) for part in self._parts)
        minds_signs = any(map(_minds_signs, self._parts))
        for kind, written in _parameters(self._scope, self._step.formula.heading):
            own = [self._symbols.get(str(name)) for name in _factors(written)]
            for symbol in filter(None, own):
                rows, columns = symbol.shape
                if kind == "S" and rows == columns != ONE and _is_one_matrix(written):
                    yield t.Property(symbol, "positive definite" if has_totals else "symmetric")
                elif (
                    kind == "+" and minds_signs and spell(written) == spell(parse_text(symbol.name))
                ):
                    yield from [symbol > 0] if symbol.shape == SCALAR else []

    def _sample_moments(self) -> Iterator[Statement]:
        """s_x² and s_xy, over n − 1."""
        is_named = "sample" in self._words and not self._words.isdisjoint(
            ("variance", "variances", "covariance", "covariances")
        )
        is_named &= ("divisor", "s") not in self._departures
        if not is_named or not any(isinstance(part, t.Sum) for part in self._parts):
            return
        for name, symbol in self._symbols.items():
            found = _SAMPLE_MOMENT.fullmatch(name)
            if not found or symbol.shape != SCALAR or self._has_a_formula(symbol):
                continue
            x, y = found[1], found[2] or found[1]
            if count := self._scope.prescan.count_of(Base(x)):
                total = rf"\sum_{{i=1}}^{{{count}}} ({x}_i - \bar {x}) ({y}_i - \bar {y})"
                yield self._equation(
                    name if found[2] else f"{name}^2", rf"\frac{{{total}}}{{{count} - 1}}"
                )

    def _has_a_formula(self, symbol: Symbol) -> bool:
        own = self._scope.origins[symbol]
        sides = (side for chain in self._scope.prescan.chains for side in chain.sides)
        alone = (name_of(side[0]) for side in sides if len(side) == 1)
        # As in n s² = Σ ..., above or below.
        lone = (
            chain.sides[0]
            for chain in self._scope.prescan.chains
            if chain.signs == ("=",) and chain is not self._scope.focus and len(chain.sides[0]) == 2
        )
        multiplied = (name_of(side[1]) for side in lone if symbol.shape == SCALAR)
        return any(name in (own, own.squared()) for name in (*alone, *multiplied))

    def _rows_of_the_design(self) -> Iterator[Statement]:
        """The xᵢ are the rows of X."""
        if {("rows", "x"), ("rows", "X")} <= self._departures:
            return
        for design in filter(None, map(self._symbols.get, _DESIGN)):
            rows, columns = design.shape
            index = t.Index("i", rows)
            for family in t.unknowns(*self._claim.terms):
                fits = family.size == (columns, ONE) and ONE not in design.shape and rows != columns
                if fits and _OBSERVATION.fullmatch(family.name) and not self._has_a_formula(design):
                    yield Relation(t.Call(family, (index,)), "=", t.Entry(design, index, None).T)

    def _distribution_functions(self) -> Iterator[Statement]:
        """F_X(a) is Pr(X ≤ a), and f_X(a) is Pr(X = a) on a page about mass functions."""
        signs = {"F": r"\le"} if self._words & {"cumulative", "cdf"} else {}
        if ("cdf", "F") in self._departures:
            signs = {}
        if self._words & {"mass", "pmf"} and not self._words & {"density", "pdf"}:
            signs |= {"f": "=", "p": "="}
        if not any(name.base.text in ("P", "Pr") for name, _, _ in self._calls()):
            return
        for name, node, bracket in self._calls():
            below, sign = spell(name.script("_") or ()), signs.get(str(name.base))
            if sign and len(name.scripts) == 1 and re.fullmatch("[A-Z]", below):
                event = rf"\Pr({below} {sign} {spell(bracket.arguments[0])})"
                equation = self._equation((node, bracket.bare), event)
                if isinstance(call := equation.terms[0], t.Call) and not call.random:
                    yield equation

    def _totals_of_densities(self) -> Iterator[Statement]:
        """The total of g(x) f_X(x) is the mean of g(X), and that of f_XY over y is f_X."""
        is_renamed = any(custom == "density" for custom, _ in self._departures)
        if is_renamed or self._words.isdisjoint(_DENSITY_WORDS):
            return
        for total in (part for part in self._parts if isinstance(part, t.Integral)):
            factors = total.body.factors if isinstance(total.body, t.Mul) else (total.body,)
            for weight in (each for each in factors if isinstance(each, t.Call)):
                found = _DENSITY.fullmatch(weight.function.name)
                if found and weight.arguments == (total.variable,) and _is_all(total, found[1]):
                    yield from self._as_a_mean(total, found[1], factors, weight)
            for inner in factors:
                yield from _marginal(total, inner)

    def _as_a_mean(
        self, total: t.Integral, name: str, factors: Sequence[Term], weight: Term
    ) -> Iterator[Statement]:
        place = factors.index(weight)
        rest = t.Mul((t.as_term(1), *factors[:place], *factors[place + 1 :]))
        if total.free <= self._claim.free and not total.random:
            drawn = Symbol(name, total.variable.shape, random=True)
            yield Relation(total, "=", t.expectation(t.substitute(rest, {total.variable: drawn})))

    def _inverse_functions(self) -> Iterator[Statement]:
        """g(g⁻¹(y)) is y. A quantile function is no inverse where the law has an atom."""
        if self._words & {"quantile", "cdf", "cumulative"} and "continuous" not in self._words:
            return
        for outer, node, bracket in self._calls():
            inside = bracket.arguments[0]
            inner = name_of(inside[0]) if len(inside) == 2 and inside[1].text == "(" else None
            if (
                inner
                and not any(
                    m.parameters for x in (inner, outer) for m, _ in self._scope.matching(x)
                )
                and not inside[1].scripts
                and ("inverse", outer.base.text) not in self._departures
                and (_inverts(inner, outer) or _inverts(outer, inner))
            ):
                equation = self._equation((node, bracket.bare), inside[1].arguments[0])
                call = equation.terms[0]
                if isinstance(call, t.Call) and isinstance(call.arguments[-1], t.Call):
                    yield equation

    def _braces(self) -> Iterator[Statement]:
        """The value under a brace on the left side, where it cannot be a slip of algebra."""
        side = self._step.chain.sides[self._step.number]
        for braced, said in _braced(side):
            with suppress(DerivationsError):
                equation = self._equation(parse(braced), said)
                if _is_a_supposition(*equation.terms):
                    yield equation


def _calls_in(sides: Sequence[Run]) -> Iterator[tuple[Name, Node, Node]]:
    """Each name before a bracket, with its node and the bracket."""
    for run in (inner for side in sides for inner in walk(side)):
        for node, bracket in pairwise(run):
            name = Name(Base("Pr")) if node.text == r"\Pr" else name_of(node)
            if name and bracket.text == "(":
                yield name, node, bracket


def _parameters(scope: NameScope, section: int) -> Iterator[tuple[str, Run]]:
    """Of each law and each named density in the section, with what is known of it."""
    for chain in (each for each in scope.prescan.chains if each.section == section):
        laws = [s for sign, s in zip(chain.signs, chain.sides[1:], strict=True) if sign == r"\sim"]
        laws = [merge_words(side, lambda word: True) for side in laws]
        drawn = [side[1] for side in laws if len(side) == 2]
        for name, _, bracket in _calls_in([*chain.sides, *laws]):
            kinds = _PARAMETERS.get(law_of(name) or name.base.text, "")
            *point, rest = split(bracket.arguments[0], ";", "|", r"\mid")
            is_density = len(point) == 1 and (name.base.is_word or name.base.marks)
            if (is_density or bracket in drawn) and len(written := split(rest, ",")) == len(kinds):
                yield from zip(kinds, written, strict=True)


def _factors(run: Run) -> list[Name]:
    """The names of a product such as (τΛ)⁻¹, without their powers. None if it is no product."""
    if len(run) == 1 and run[0].text == "(" and spell(run[0].script("^") or ()) in ("", "-1"):
        return _factors(run[0].arguments[0])
    names = [name_of(node) for node in run]
    if not all(name and spell(name.script("^") or ()) in ("", "2", "-1") for name in names):
        return []
    return [Name(n.base, tuple(s for s in n.scripts if s[0] == "_")) for n in names if n]


def _is_one_matrix(run: Run) -> bool:
    capitals = [name for name in _factors(run) if name.base.is_capital]
    return len(capitals) == 1 and spell(run).count("^{2}") == sum(
        spell(name.script("^") or ()) == "2" for name in names_in(run) if not name.base.is_capital
    )


def _minds_signs(term: Term) -> bool:
    is_root = isinstance(term, t.Power) and (t.constant_value(term.exponent) or 0.5) % 1 != 0
    is_function = isinstance(term, t.Apply) and term.function != "exp"
    return is_root or is_function or isinstance(term, t.Scoped)


def _is_all(total: t.Integral, name: str) -> bool:
    return total.domain in (t.REALS, *(all_values(name.lower(), each) for each in (False, True)))


def _marginal(outer: t.Integral, inner: Term) -> Iterator[Statement]:
    if not (isinstance(inner, t.Integral) and isinstance(joint := inner.body, t.Call)):
        return
    found = _JOINT_DENSITY.fullmatch(joint.function.name)
    pairs = ((outer.variable, inner.variable), (inner.variable, outer.variable))
    if found and joint.arguments in pairs and outer.variable != inner.variable:
        kept, summed = (found[2], found[3])[:: 1 if joint.arguments == pairs[0] else -1]
        if _is_all(inner, summed):
            marginal = t.opaque(f"{found[1]}_{{{kept}}}(#1)", outer.variable)
            yield t.for_each(Relation(inner, "=", marginal), outer.variable, outer.domain)


def _inverts(inverse: Name, function: Name) -> bool:
    *own, (sign, last) = inverse.scripts or [("", ())]
    return (sign, spell(last)) == ("^", "-1") and Name(inverse.base, tuple(own)) == function


def _braced(side: Sequence[Token]) -> Iterator[tuple[list[Token], str]]:
    """What each brace spans, with the value after the `=` at it."""
    for last in side:
        if last.aside and (said := re.fullmatch(r"\s*=:?([^=]+)", last.aside.latex)):
            yield [each for each in side if last.aside.start <= each.at < last.aside.end], said[1]


def _is_a_supposition(braced: Term, value: Term) -> bool:
    """Such as E[ε] = 0, ∫f = 1 or QᵀQ = I, which algebra alone neither gives nor forbids."""
    parts = list(t.subterms(braced))
    is_abstract = any(isinstance(part, t.Expectation) for part in parts) or any(
        isinstance(part, t.Call) and not is_member(part) for part in parts
    )
    is_plain = isinstance(value, t.Identity | t.Filled) or t.constant_value(value) in (0, 1)
    is_product = isinstance(braced, t.Mul) and any(x.shape != SCALAR for x in braced.factors)
    is_a_name = isinstance(value.base if isinstance(value, t.Power) else value, Symbol)
    is_new = is_a_name and value.free.isdisjoint(braced.free)
    return (is_plain and (is_abstract or is_product)) or (is_new and is_abstract)
