"""What an equation between two arg mins, or two antiderivatives, says of their insides."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from derivations import terms as t
from derivations.readers.latex.constancy import may_overlap
from derivations.readers.latex.grammar.binders import JOINTLY
from derivations.readers.latex.grammar.variables import all_values
from derivations.readers.latex.implications import is_loose
from derivations.readers.latex.names import Base, Name, name_of, names_in
from derivations.readers.latex.reading import ReadState
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import split
from derivations.readers.latex.variation import is_a_mean, law_may_vary, varies
from derivations.terms import Relation, Statement, Symbol, Term
from derivations.terms.variation import JUMPING

Variables = tuple[Symbol, ...]
_LABEL = re.compile(r"\\arg\\(min|max)(_\{[^;]*)")
_PROBABILITY = re.compile(r"(?:P|\\Pr|\\mathbb\{P\})\(.*(?:[=<>]|\\[lg]e|\\in)")
_HIDING = t.Binder | t.Derivative | t.At | t.Operator | t.Expectation


class Restatement(NamedTuple):
    """The claim holds if all of the statements do."""

    statements: tuple[Statement, ...]
    reason: str
    variables: Variables

    def in_its_variable(self, needed: Iterable[Statement]) -> tuple[Statement, ...]:
        """What the proofs need of any value, said of the page's own letter."""
        back: dict[Term, Term] = {_a_value(x, each): x for x in self.variables for each in "AB"}
        return tuple(dict.fromkeys(s.map(lambda side: t.substitute(side, back)) for s in needed))


def restatements(scope: NameScope, claim: Statement) -> Iterator[Restatement]:
    if isinstance(claim, Relation) and claim.sign == "=":
        yield from _of_optimisers(scope, *claim.terms)
        yield from _of_antiderivatives(scope, claim.left - claim.right)


def _of_antiderivatives(scope: NameScope, gap: Term) -> Iterator[Restatement]:
    """Where the x of ∫ f dx also stands outside it, the sides have the same derivative."""
    totals = [part for part in t.subterms(gap) if isinstance(part, t.Integral)]
    if not totals or gap.shape != t.SCALAR or gap.random:
        return
    x = totals[0].variable
    is_indefinite = all(
        each.variable == x and each.domain == all_values(x.name, False) for each in totals
    )
    is_inside = any(isinstance(part, _HIDING) for part in t.subterms(gap))
    if not is_indefinite or is_inside or x not in gap.free or x.shape != t.SCALAR:
        return
    if _jumps(gap, x) or any(_has_a_density(scope, each) for each in totals):
        return
    point, gap = _a_value(x, "A"), _with_hidden_dependence(scope, gap, x)
    totals = [part for part in t.subterms(gap) if isinstance(part, t.Integral)]

    def near_the_point(term: Term) -> Term:
        """Each antiderivative has any value there, and its integrand as its slope."""
        if not isinstance(term, t.Integral):
            return t.map_children(term, near_the_point)
        slope = t.substitute(near_the_point(term.body), {x: point})
        return Symbol(rf"\mathrm{{C}}_{{{totals.index(term)}}}", term.shape) + (x - point) * slope

    slope = t.At(t.Derivative(near_the_point(gap), x), ((x, point),))
    reason = "an integral with no limits is an antiderivative, and all other symbols are constant"
    yield Restatement((t.relate(slope, "=", 0),), reason, (x,))


def _has_a_density(scope: NameScope, total: t.Integral) -> bool:
    """Then it is a total over all values."""
    heads = (re.split(r"[(^]", _label(part))[0] for part in t.subterms(total.body))
    return any(scope.says(Name(Base(head)), "density") for head in heads if head)


def _label(term: Term) -> str:
    return term.function.name if isinstance(term, t.Call) else getattr(term, "label", "")


def _jumps(term: Term, x: Symbol) -> bool:
    """Outside the integrals. A jump has no slope to show it, and no antiderivative has one."""
    if isinstance(term, t.Integral) or x not in term.free:
        return False
    if isinstance(term, t.Div) and x in term.denominator.free:
        # |x|/x has no slope either.
        parts = (part for part in t.subterms(term) if isinstance(part, t.Apply) and x in part.free)
        if any(part.function == "abs" for part in parts):
            return True
    is_step = isinstance(term, t.Apply) and term.function == "step"
    is_known = isinstance(term, t.Call) and bool(JUMPING.match(term.function.name))
    return is_step or is_known or any(_jumps(child, x) for child in t.children(term))


def _is_in_a_law(scope: NameScope, x: Symbol) -> bool:
    pairs = (zip(each.signs, each.sides[1:], strict=True) for each in scope.prescan.chains)
    laws = (side for pair in pairs for sign, side in pair if sign == r"\sim")
    is_written = any(str(name) == x.name for law in laws for name in names_in(law))
    is_assumed = any(
        isinstance(h, t.Predicate) and h.name in t.LAWS and x in h.free for h in scope.hypotheses
    )
    return is_written or is_assumed


def _with_hidden_dependence(scope: NameScope, term: Term, x: Symbol) -> Term:
    """With each part that may vary with x unseen as an unknown function of it."""
    if isinstance(term, t.Expectation) or _PROBABILITY.match(_label(term)):
        # A Greek letter may be a parameter of the law unseen.
        if _is_in_a_law(scope, x) or (x.name.startswith("\\") and x not in term.free):
            return t.opaque("#1", term, x, size=term.shape)
    if is_a_mean(term) and is_loose(state := ReadState(scope), x) and law_may_vary(state, term, x):
        return t.opaque("#1", term, x, size=term.shape)
    inner = t.map_children(term, lambda child: _with_hidden_dependence(scope, child, x))
    own = term.function if isinstance(term, t.Call) else term
    if isinstance(own, Symbol | t.Unknown) and own != x and _may_vary(scope, own, x):
        return t.opaque("#1", inner, x, size=term.shape)
    return inner


def _may_vary(scope: NameScope, own: Symbol | t.Unknown, x: Symbol) -> bool:
    """As a loss L, a fit ŷ or a residual does."""
    state, name = ReadState(scope), scope.origins.get(own)
    if varies(state, own, x):
        return True
    if name is None or not is_loose(state, own):
        return False
    is_number = own.size == t.SCALAR and str(name) != "C" and not scope.says(name, "constant")
    looks_derived = name.base.is_word or (name.base.is_capital and not name.scripts)
    is_fitted = r"\hat" in name.base.marks or not scope.suspects.isdisjoint((own.name, str(name)))
    # As in ∫ u dv.
    is_fitted |= (str(name), x.name) == ("u", "v")
    is_a_part = may_overlap(state, x, own) or _is_written_in(scope, name, x)
    return (is_number and looks_derived and not own.random) or is_fitted or is_a_part


def _is_written_in(scope: NameScope, name: Name, x: Symbol) -> bool:
    """As σ is by θ = (μ, σ), or by θ = 1/σ²."""
    for chain in scope.prescan.chains:
        for whole, value in pairwise(chain.sides) if chain.signs[:1] in (("=",), (":=",)) else ():
            if len(whole) == 1 and str(name_of(whole[0])) == x.name:
                bases = {each.base for each in names_in(value)}
                inside = value[0].arguments if len(value) == 1 else ()
                is_a_list = len(inside) == 1 and len(split(inside[0], ",")) > 1
                if name.base in bases and (is_a_list or len(bases) == 1):
                    return True
    return False


def _a_value(x: Symbol, label: str) -> Symbol:
    """One of which no hypothesis on the page's own x speaks."""
    return Symbol(f"{{{x.name}}}_{{\\mathrm{{{label}}}}}", x.shape)


def _of_optimisers(scope: NameScope, left: Term, right: Term) -> Iterator[Restatement]:
    """The objectives, or one and the logarithm of the other, change alike between two values."""
    (left, xs), (right, others) = _with_its_variables(left), _with_its_variables(right)
    if not (isinstance(left, t.Operator) and isinstance(right, t.Operator)):
        return
    first, second = (_LABEL.fullmatch(side.function.name) for side in (left, right))
    if not (first and second and first[2] == second[2]) or xs != others:
        return
    if left.arguments[1:] != right.arguments[1:] or left.domain != right.domain:
        return
    parts = t.subterms(*left.arguments, *right.arguments)
    if any(_is_a_call_of(part, x) for part in parts for x in xs):
        return
    f, g = left.arguments[0], right.arguments[0]
    for x in xs:
        f, g = (_with_hidden_dependence(scope, side, x) for side in (f, g))
    if f.shape != t.SCALAR or g.shape != t.SCALAR:
        return
    pairs: list[tuple[Term, Term, tuple[Statement, ...]]] = [
        (f, g, (*_is_defined(f, g, xs), *_is_defined(g, f, xs)))
    ]
    if _has_logarithm(g, xs) > _has_logarithm(f, xs):
        pairs.append((t.Apply("log", f), g, (_is_positive(f, g, xs),)))
    if _has_logarithm(f, xs) > _has_logarithm(g, xs):
        pairs.append((f, t.Apply("log", g), (_is_positive(g, f, xs),)))
    direction = 1 if first[1] == second[1] else -1
    for f, g, needs in pairs:
        scales = [(t.as_term(1), t.as_term(direction)), (_leading(f, xs), _leading(g, xs))]
        is_the_same = t.constant_value(scales[1][1] / scales[1][0]) == direction
        for a, b in scales[: 1 if is_the_same else 2]:
            gaps = [_at(b * f - a * g, xs, label) for label in "AB"]
            yield Restatement(
                (t.Mul((a, b)) * direction > 0, *needs, Relation(gaps[0], "=", gaps[1])),
                "a constant, a positive factor or a logarithm moves no optimum",
                xs,
            )


def _with_its_variables(term: Term) -> tuple[Term, Variables]:
    """The operator itself, inside those that only bind its other variables."""
    if not isinstance(term, t.Operator):
        return term, ()
    if term.function.name != JOINTLY:
        return term, (term.variable,)
    inner, others = _with_its_variables(term.arguments[0])
    return inner, (term.variable, *others)


def _at(term: Term, xs: Variables, label: str) -> Term:
    return t.substitute(term, {x: _a_value(x, label) for x in xs})


def _is_positive(objective: Term, other: Term, xs: Variables) -> Statement:
    """Wherever the other is defined. A logarithm that we bring in must not narrow the search."""
    return t.relate(_at(objective + 0 * other, xs, "A"), ">", 0)


def _is_defined(objective: Term, other: Term, xs: Variables) -> Iterator[Statement]:
    """Wherever the other is, or else the two searches differ, as for log x² and 2 log x."""
    own, shared = (t.conditions(t.relate(each, "=", 0)) for each in (objective, other))
    for needed in own:
        if isinstance(needed, Relation) and not needed.free.isdisjoint(xs) and needed not in shared:
            there = t.relate(needed.left * (1 + 0 * other), needed.sign, needed.right)
            yield there.map(lambda side: _at(side, xs, "A"))


def _is_a_call_of(term: Term, x: Symbol) -> bool:
    """As q(z) is, in an arg min over q. It varies with q, and does not show it."""
    label = _label(term)
    return re.split(r"[_^(]", label)[0] == x.name and label != x.name


def _has_logarithm(term: Term, xs: Variables) -> bool:
    parts = (part for part in t.subterms(term) if not part.free.isdisjoint(xs))
    return any(isinstance(part, t.Apply) and part.function == "log" for part in parts)


def _leading(term: Term, xs: Variables) -> Term:
    """The constant factor of the first summand that varies."""
    match term:
        case t.Add(parts) if not term.free.isdisjoint(xs):
            return _leading(next(part for part in parts if not part.free.isdisjoint(xs)), xs)
        case t.Neg(argument):
            return -_leading(argument, xs)
        case t.Div(above, below) if below.free.isdisjoint(xs):
            return _leading(above, xs) / below
        case t.Mul(factors):
            fixed = [
                each for each in factors if each.free.isdisjoint(xs) and each.shape == t.SCALAR
            ]
            return t.Mul((t.as_term(1), *fixed))
    return t.as_term(1)
