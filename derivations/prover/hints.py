"""What is wrong with a refuted equation. Numbers suggest each hint, and the kernel confirms it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import combinations, islice, product
from typing import TYPE_CHECKING, NamedTuple

from flint import fmpq

from derivations import terms
from derivations.evaluator import Real, matrices
from derivations.evaluator.reals import nearest_fraction, reciprocal, sign
from derivations.printing import plain
from derivations.prover.edits import Kind, edits, summands
from derivations.prover.points import Finder
from derivations.prover.probing import ENOUGH_POINTS, Probe
from derivations.prover.search import Budget, gives_a_free_value, prove, relevant
from derivations.terms import SCALAR, DerivationsError, Property, Relation, Statement, Term

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_BUDGET = 120_000
_COMMON: tuple[Kind, ...] = ("sign", "term", "factor", "order", "transpose")
_RARER: tuple[Kind, ...] = ("inverse", "exponent", "ratio", "index", "symbol")
_MAX_EDITS = 100
_MOST_TERMS = 9
_MAX_PIECES = 30
_MAX_PAIRS = 3
_MAX_PROOFS = 2
_MAX_DIGITS = 1000
_REVERSED: dict[terms.Sign, terms.Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_WEAKENED: dict[terms.Sign, terms.Sign] = {"<": "<=", ">": ">="}


class Guess(NamedTuple):
    """A hint, and the statement that makes it true."""

    statement: Statement
    wording: Callable[[], str]
    assuming: tuple[Statement, ...] = ()


def diagnose(claim: Statement, hypotheses: Sequence[Statement], lemmas: Sequence[Theorem]) -> str:
    with suppress(DerivationsError):
        hypotheses = relevant(claim, hypotheses)
        guesser, budget = _Guesser(claim, hypotheses), Budget.short()
        for guess in islice(guesser.guesses(), _MAX_PROOFS):
            # A search that fails is slow, so it is kept for guesses that are hardly chance.
            is_likely = bool(guess.assuming) or len(guesser.probe.found) == ENOUGH_POINTS
            given = [*hypotheses, *guess.assuming]
            if prove(
                guess.statement, given, lemmas, search=is_likely, patient=False, budget=budget
            ):
                return guess.wording()
    if isinstance(claim, Property):
        return f"the matrix need not be {claim.quality}"
    if not isinstance(claim, Relation):
        return "it need not hold"
    fallback = {"=": "the two sides differ", "!=": "the two sides can be equal"}
    return fallback.get(claim.sign, "the inequality can fail")


class _Guesser:
    def __init__(self, claim: Statement, hypotheses: Sequence[Statement]) -> None:
        self.claim, self.finder = claim, Finder(_BUDGET)
        self.probe = Probe(claim, hypotheses, self.finder)
        self.problem = self.probe.problem

    def guesses(self) -> Iterator[Guess]:
        """Those that the numbers bear out, the most telling first."""
        claim = self.claim
        is_equation = isinstance(claim, Relation) and claim.sign == "="
        if is_equation and gives_a_free_value(claim, self.problem.given):
            return
        if not any(self.probe.points(1)):
            return
        if isinstance(claim, Relation) and claim.sign == "=":
            yield from filter(self._fits, _related(claim))
            yield from filter(self._fits, self._factors(claim))
            yield from filter(self._fits, _edited(claim, _COMMON))
        yield from self._assumptions()
        if isinstance(claim, Relation):
            others = self._missing_terms(claim) if claim.sign == "=" else _other_signs(claim)
            yield from filter(self._fits, others)
        if isinstance(claim, Relation) and claim.sign == "=":
            yield from filter(self._fits, _edited(claim, _RARER))

    def _fits(self, guess: Guess) -> bool:
        # A part taken out of a sum or of a function's body may mean nothing by itself.
        return guess.statement.free <= self.claim.free and bool(self.probe.opinion(guess.statement))

    def _ratio(self, top: Term, bottom: Term) -> fmpq | None:
        """At the first point, if it is a simple fraction other than zero."""
        point = self.probe.found[0]

        def divide() -> fmpq | None:
            indices = next(point.assignments(self.claim), ())
            above, below = (matrices.entries(point.value(t, indices)) for t in (top, bottom))
            pairs = (pair for pair in zip(above, below, strict=True) if sign(pair[1]))
            ratio: Real = next((x * reciprocal(y) for x, y in pairs), fmpq(0))
            near = nearest_fraction(ratio, _MAX_DIGITS)
            return near if near and abs(near) < _MAX_DIGITS and not sign(ratio - near) else None

        return self.finder.guarded(divide)

    def _factors(self, claim: Relation) -> Iterator[Guess]:
        left, right = claim.terms
        if (ratio := self._ratio(right, left)) is None:
            return
        yield _scaled(claim, ratio, [], [])
        sizes: list[Term] = [terms.Dimension(name) for name in self.problem.size_names]
        scalars = [*sizes, *(symbol for symbol in self.problem.symbols if symbol.shape == SCALAR)]
        options: list[tuple[list[Term], list[Term]]] = [([x], []) for x in scalars]
        options += [option for n in sizes for option in (([n], [n - 1]), ([n - 1], []))]
        options += [([x**2], []) for x in scalars]
        for up, down in options:
            for above, below in ((down, up), (up, down)):
                top, bottom = terms.Mul((*below, right)), terms.Mul((*above, left))
                if (ratio := self._ratio(top, bottom)) and ratio.height_bits() <= 3:
                    yield _scaled(claim, ratio, above, below)

    def _assumptions(self) -> Iterator[Guess]:
        symbols = terms.free_symbols(*self.claim.terms)
        square = [x for x in symbols if x.shape[0] == x.shape[1] and x.shape != SCALAR]
        pairs = [(a, b) for a, b in combinations(square, 2) if a.shape == b.shape]
        square = [x for x in square if x not in self.problem.symmetric]
        for chosen in [*([x] for x in square), *([square] if len(square) > 1 else [])]:
            verb = "is" if len(chosen) == 1 else "are"
            text = f"holds if {' and '.join(map(plain, chosen))} {verb} symmetric"
            yield from self._assuming(tuple(Property(x, "symmetric") for x in chosen), text)
        for a, b in pairs[:_MAX_PAIRS]:
            text = f"holds if {plain(a)} and {plain(b)} commute"
            yield from self._assuming((Relation(a * b, "=", b * a),), text)
        # Only a root or an absolute value can make an equation depend on a sign.
        is_equation = isinstance(self.claim, Relation) and self.claim.sign == "="
        if not is_equation or any(map(_has_kink, terms.subterms(*self.claim.terms))):
            for x in symbols:
                if x.shape == SCALAR:
                    yield from self._assuming((x > 0,), f"holds if {plain(x)} > 0")

    def _assuming(self, extra: tuple[Statement, ...], text: str) -> Iterator[Guess]:
        probe = Probe(self.claim, [*self.problem.given, *extra], self.finder)
        if probe.opinion(self.claim) and len(probe.found) == ENOUGH_POINTS:
            yield Guess(self.claim, lambda: text, extra)

    def _missing_terms(self, claim: Relation) -> Iterator[Guess]:
        """The gap as a multiple of something written, or of a product of two such scalars."""
        left, right = claim.terms
        for part in summands(left):
            wording = partial(_naming, "the right side lacks the term {}", part)
            yield Guess(Relation(left, "=", right + part), wording)
        written = [
            term
            for term in terms.subterms(left, right)
            if term.shape == left.shape
            and term.free
            and term.free <= claim.free
            and not isinstance(term, terms.Neg | terms.Add | terms.Derivative)
            and term not in claim.terms
        ]
        atoms = [x for x in written if isinstance(x, terms.Symbol) and x.shape == SCALAR]
        pieces = [*written[::-1], *(terms.Mul(pair) for pair in combinations(atoms, 2))]
        gap = left - right
        for piece in [*pieces[:_MAX_PIECES], *(x for x in _multiplied_out(left) if x != left)]:
            if (ratio := self._ratio(gap, piece)) and ratio.height_bits() <= 3:
                size = piece if abs(ratio) == 1 else terms.Mul((_term(abs(ratio)), piece))
                missing = size if ratio > 0 else -size
                wording = partial(_naming, "the right side lacks the term {}", missing)
                yield Guess(Relation(left, "=", right + missing), wording)


def _has_kink(term: Term) -> bool:
    is_root = isinstance(term, terms.Apply) and term.function in ("sqrt", "abs")
    return is_root or isinstance(term, terms.Norm)


def _term(number: fmpq) -> Term:
    return terms.as_term(Fraction(int(number.p), int(number.q)))


def _naming(template: str, *parts: Term) -> str:
    return template.format(*(plain(part) for part in parts))


def _scaled(claim: Relation, ratio: fmpq, above: list[Term], below: list[Term]) -> Guess:
    """The right side as the left side times ratio · above / below."""
    top, bottom = (
        [*([_term(fmpq(whole))] if whole != 1 else []), *factors]
        for whole, factors in ((abs(ratio.p), above), (ratio.q, below))
    )
    left = terms.Mul((*top, claim.left))
    statement = Relation(left if ratio > 0 else -left, "=", terms.Mul((*bottom, claim.right)))

    def wording() -> str:
        words = ["the right side is", "the left side" if ratio > 0 else "minus the left side"]
        for verb, factors in (("times", top), ("divided by", bottom)):
            if factors:
                factor = factors[0] if len(factors) == 1 else terms.Mul(tuple(factors))
                text = plain(factor)
                words += [verb, f"({text})" if isinstance(factor, terms.Add) else text]
        return ("" if top or bottom else "wrong sign: ") + " ".join(words)

    return Guess(statement, wording)


def _other_signs(claim: Relation) -> Iterator[Guess]:
    left, right = claim.terms
    if claim.sign in _WEAKENED:
        text = "the two sides can be equal: it holds only as a weak inequality"
        yield Guess(Relation(left, _WEAKENED[claim.sign], right), lambda: text)
    if claim.sign in _REVERSED:
        reverse = Relation(left, _REVERSED[claim.sign], right)
        yield Guess(reverse, lambda: "the inequality holds the other way round")


def _related(claim: Relation) -> Iterator[Guess]:
    """The right side as a plain function of the left."""
    left, right = claim.terms
    if left.shape == SCALAR:
        yield Guess(
            terms.relate(left * right, "=", 1), lambda: "the right side is 1 over the left side"
        )
        yield Guess(
            Relation(left**2, "=", right), lambda: "the right side is the left side squared"
        )
        yield Guess(Relation(left, "=", right**2), lambda: "the right side lacks a square")
    elif left.shape[0] == left.shape[1] and not isinstance(right, terms.Symbol | terms.Power):
        yield Guess(
            Relation(left, "=", right.T), lambda: "the right side is the left side transposed"
        )


def _multiplied_out(term: Term) -> list[Term]:
    """The first few terms of its expansion, without their signs."""
    match term:
        case terms.Named(_, value) if isinstance(value, terms.Add):
            return _multiplied_out(value)
        case terms.Neg(argument):
            return _multiplied_out(argument)
        case terms.Add(parts):
            return [piece for part in parts for piece in _multiplied_out(part)][:_MOST_TERMS]
        case terms.Transpose(argument):
            return [piece.T for piece in _multiplied_out(argument)]
        case terms.Sum(index, body):
            return [terms.Sum(index, piece) for piece in _multiplied_out(body)]
        case terms.Power(base, exponent) if terms.constant_value(exponent) == 2:
            vector = base.argument if isinstance(base, terms.Norm) else base
            if vector is base or vector.shape[1] == terms.ONE:
                pieces = product(_multiplied_out(vector), repeat=2)
                return [
                    (a * b if vector is base else a.T * b) for a, b in islice(pieces, _MOST_TERMS)
                ]
        case terms.Mul(factors):
            choices = product(*map(_multiplied_out, factors))
            return [terms.Mul(choice) for choice in islice(choices, _MOST_TERMS)]
    return [term]


def _edited(claim: Relation, kinds: Sequence[Kind]) -> Iterator[Guess]:
    return (Guess(edit.statement, edit.words) for edit in islice(edits(claim, kinds), _MAX_EDITS))
