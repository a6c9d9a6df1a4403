"""The one change to a value in a function after which the kernel proves it right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from flint import arb, fmpq

from derivations import terms
from derivations.authoring.functions.trials import with_extrema
from derivations.evaluator import Point, matrices
from derivations.printing import plain
from derivations.prover.edits import Kind, edits
from derivations.prover.points import Finder
from derivations.prover.search import prove
from derivations.readers.python.tape import SourceLine, Tape
from derivations.readers.python.tensors import plainly
from derivations.terms import SCALAR, DerivationsError, Relation, Statement, Symbol, Term, as_term

_BUDGET = 150_000
_KINDS: tuple[Kind, ...] = (
    "sign", "term", "order", "transpose", "inverse", "exponent", "ratio", "symbol",
)  # fmt: skip
_MOST_EDITS = 150
_MOST_PROOFS = 3
_LONGEST_SHOWN = 60
_FACTOR = Symbol(r"\mathrm{factor}")


class CodeRepair(NamedTuple):
    words: str
    line: SourceLine | None
    changed: Term


def repaired(
    claim: Relation, hypotheses: Sequence[Statement], tape: Tape, points: Sequence[Point]
) -> CodeRepair | None:
    """The traced term is on the left. Numbers at the points suggest; the kernel confirms."""
    finder = Finder(_BUDGET)
    own = [with_extrema(Point(p.sizes, p.values, finder.work), tape) for p in points]

    def fits(guess: CodeRepair) -> bool:
        gap = guess.changed - claim.right
        return all(finder.guarded(partial(_is_zero, point, gap)) for point in own)

    with suppress(DerivationsError):
        if fits(CodeRepair("", None, claim.left)):
            return None
        guesses = filter(fits, _guesses(claim, tape, own, finder))
        for guess in islice(guesses, _MOST_PROOFS):
            if prove(terms.relate(guess.changed, "=", claim.right), hypotheses, patient=False):
                return guess
    return None


def _is_zero(point: Point, term: Term) -> bool:
    return all(abs(float(arb(x))) < 1e-12 for x in matrices.entries(point.value(term)))


def _guesses(
    claim: Relation, tape: Tape, points: Sequence[Point], finder: Finder
) -> Iterator[CodeRepair]:
    used = set(terms.subterms(claim.left))
    values = [value for value in reversed(tape.lines) if value in used and not _is_given(value)]
    units: list[Term] = [terms.Dimension(name) for name in points[0].sizes]
    units += [s for s in terms.free_symbols(claim.right) if s.shape == SCALAR]
    scaled = {value: _with(claim.left, value, _FACTOR * value) for value in values}

    def guess(value: Term, factor: Term) -> CodeRepair:
        words = "has the wrong sign" if factor == as_term(-1) else f"lacks a factor {plain(factor)}"
        changed = terms.substitute(scaled[value], {_FACTOR: factor})
        return CodeRepair(f"it {words} on {_shown(value)}", tape.lines[value], changed)

    for value in values:
        gap = scaled[value] - claim.right
        if factor := finder.guarded(partial(_linear_factor, gap, points, units)):
            yield guess(value, factor)
    for factor in (*map(as_term, (-1, 2, Fraction(1, 2))), *units, *(1 / each for each in units)):
        yield from (guess(value, factor) for value in values)
    sealed = Relation(claim.left, "=", terms.Named("F", claim.right))
    for edit in islice((e for e in edits(sealed, _KINDS) if e.side == "left"), _MOST_EDITS):
        around = (v for v in reversed(values) if edit.site.term in set(terms.subterms(v)))
        words = "it " + edit.change.slip.format(*map(_shown, edit.change.parts))
        yield CodeRepair(words, tape.lines.get(next(around, claim.left)), edit.statement.left)


def _is_given(value: Term) -> bool:
    """An argument, which many lines may use."""
    return isinstance(value.argument if isinstance(value, terms.Transpose) else value, Symbol)


def _linear_factor(gap: Term, points: Sequence[Point], units: Sequence[Term]) -> Term | None:
    """A fraction, times or over one unit, that would close the gap if it were linear in it."""
    roots = []
    for point in points:
        one, two = (
            [float(arb(x)) for x in matrices.entries(point.moved({_FACTOR: [[k]]}).value(gap))]
            for k in (fmpq(1), fmpq(2))
        )
        at_one, at_two = max(zip(one, two, strict=True), key=lambda pair: abs(pair[0] - pair[1]))
        if at_one == at_two:
            return None
        roots.append(1 - at_one / (at_two - at_one))
    for unit, power in [(as_term(1), 0), *((unit, k) for unit in units for k in (1, -1))]:
        sizes = [float(arb(point.scalar(unit))) for point in points]
        ratios = [root / size**power for root, size in zip(roots, sizes, strict=True) if size]
        simple = Fraction(ratios[0] if ratios else 0).limit_denominator(1000)
        if simple and all(abs(ratio - simple) < 1e-9 for ratio in ratios):
            number = as_term(simple)
            if power == 1:
                return unit if simple == 1 else number * unit
            return number / unit if power else number
    return None


def _with(whole: Term, old: Term, new: Term) -> Term:
    @cache
    def changed(term: Term) -> Term:
        return new if term == old else terms.map_children(term, changed)

    return changed(whole)


def _shown(term: Term) -> str:
    text = plain(plainly(term))
    return text if len(text) <= _LONGEST_SHOWN else "what this line computes"
