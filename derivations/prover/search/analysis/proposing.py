"""From a claim to the theorems of analysis that may prove it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TypeGuard

from derivations import terms as t
from derivations.kernel import Theorem
from derivations.kernel.analysis import RULES
from derivations.prover.search.analysis import totals
from derivations.prover.search.analysis.changes import (
    Reduction,
    changes,
    substitutions,
    unlike_arguments,
)
from derivations.prover.search.analysis.laws import of_law
from derivations.prover.search.analysis.limits import of_limit
from derivations.prover.search.analysis.totals import Proposal
from derivations.terms import DerivationsError, Predicate, Statement, Term
from derivations.terms.binding import BRACKETS
from derivations.terms.definitions import PLACING

Prover = Callable[[Statement, Sequence[Statement]], Theorem | None]
"""A quick one, which does not come back here."""

_MOST_PROPOSALS = 30
_MOST_OF_A_KIND = 4
_MOST_SUBSTITUTIONS = 3
_ROUNDS = 4
_CHANGES = ("split_range", "substitution")
"""The rules whose right sides are no nearer to a value, as the kernel writes them."""


def lemmas(claim: Statement, hypotheses: Sequence[Statement], prove: Prover) -> list[Theorem]:
    """Each rests on nothing but the hypotheses, and the claim's conditions on its symbols."""
    maker = _Maker(claim, hypotheses, prove)
    written = list(dict.fromkeys(_opened(*claim.terms)))
    pending = written
    with suppress(DerivationsError):
        maker.make(_of_hypotheses(hypotheses, written))
        maker.make(_between(written))
    for _ in range(_ROUNDS):
        for term in pending:
            with suppress(DerivationsError):
                _evaluate(term, maker)
        found = dict.fromkeys(_opened(*maker.brought))
        pending = [term for term in found if term not in written]
        written = [*written, *pending]
    # A primitive whose limit is not known gives nothing, and its integral may well diverge.
    valued = {*_opened(*claim.terms), *maker.limits}
    return [
        theorem
        for statement, theorem in maker.theorems.items()
        if all(x in valued for x in _opened(statement.terms[-1]) if _is_limit(x))
    ]


def _is_limit(term: Term) -> TypeGuard[t.Operator]:
    return isinstance(term, t.Operator) and term.function.name in t.LIMITS.values()


class _Maker:
    def __init__(self, claim: Statement, hypotheses: Sequence[Statement], prove: Prover) -> None:
        # That 1/x is defined on an interval has to be shown, or a pole would pass unseen.
        own = t.conditions(claim, *hypotheses)
        self._given = [*hypotheses, *(c for c in own if not t.free_variables(*c.terms))]
        self._hypotheses, self._prove = hypotheses, prove
        self._proved: dict[Statement, Theorem | None] = {}
        self._left = _MOST_PROPOSALS
        self.theorems: dict[Statement, Theorem] = {}
        self.limits: list[Term] = []
        """Those whose value was found."""
        self.brought: list[Term] = []
        """The right sides, whose own integrals and limits may need values too."""

    def make(self, proposals: Iterator[Proposal] | Sequence[Proposal]) -> bool:
        """Whether there were any, and the kernel accepted them all."""
        return (made := [self._theorem(*each) for each in proposals]) != [] and all(made)

    def change(self, change: Reduction) -> bool:
        if is_made := self.make([change.proposal]):
            self.brought += change.totals
        return is_made

    def _theorem(self, rule: str, arguments: tuple[object, ...]) -> Theorem | None:
        with suppress(DerivationsError):
            statement, needs, _ = RULES[rule](*arguments)
            if statement in self.theorems or self._left <= 0:
                return self.theorems.get(statement)
            self._left -= 1
            wanted = [need for need in needs if need not in self._given]
            if all(map(self.is_shown, wanted)):
                proofs = filter(None, map(self._proved.get, wanted))
                self.theorems[statement] = Theorem.by_analysis(rule, arguments, proofs)
                self.brought += statement.terms[1:] if rule not in _CHANGES else ()
                return self.theorems[statement]
        return None

    def is_shown(self, need: Statement) -> bool:
        if need not in self._proved:
            given = [each for each in self._given if not isinstance(each, Predicate)]
            self._proved[need] = None if isinstance(need, Predicate) else self._prove(need, given)
        return self._proved[need] is not None


def _opened(*terms: Term) -> Iterator[Term]:
    """Each subterm, with a variable for each symbol that is bound around it."""
    seen: set[Term] = set()
    pending = list(reversed(terms))
    while pending:
        if (term := pending.pop()) not in seen:
            seen.add(term)
            yield term
            if isinstance(term, t.Scoped):
                pending += [*term.domain.terms, *t.opened(term)[1]]
            else:
                pending += [term.value] if isinstance(term, t.Named) else t.children(term)[::-1]


def _evaluate(term: Term, maker: _Maker) -> None:
    """The table comes first, since it leaves no question of convergence."""
    if _is_limit(term):
        maker.limits += [term] if maker.make(of_limit(term)) else []
    elif isinstance(term, t.Sum) and term.shape == t.SCALAR:
        if any(isinstance(x, t.Apply) and x.function == "gamma" for x in t.subterms(term)):
            maker.make([("counted", (term,))])
        maker.make(islice(totals.differences(term), _MOST_OF_A_KIND))
    elif isinstance(term, t.Integral) and term.domain.has_limits:
        if term.variable.shape != t.SCALAR:
            maker.make(totals.gaussian(term))
            return
        if maker.make(totals.tabled(term)):
            return
        if term.domain.kind == "integers":
            maker.make(islice(totals.differences(term), _MOST_OF_A_KIND))
        elif not any(map(maker.change, changes(term, maker.is_shown))):
            found = islice(dict.fromkeys(totals.primitives(term)), 2 * _MOST_OF_A_KIND)
            maker.make([totals.by_primitive(term.variable, each, term.domain) for each in found])


def _between(written: Sequence[Term]) -> Iterator[Proposal]:
    """What relates two totals, or a total and a bracket or a derivative."""
    integrals = [x for x in written if isinstance(x, t.Integral) and x.domain.has_limits]
    for term in written:
        if isinstance(term, t.Named) and term.label in BRACKETS.values() and integrals:
            (x, primitive, *ends) = term.parts
            finite = next(key for key, label in BRACKETS.items() if label == term.label)
            domain = t.interval(ends[0] if finite[0] else None, ends[-1] if finite[1] else None)
            if isinstance(x, t.Symbol):
                yield totals.by_primitive(x, primitive, domain)
        elif isinstance(term, t.Named) and term.label == PLACING:
            if isinstance(block := term.parts[0], t.Index):
                yield from (("pairing", (block.count, term.shape[1], x)) for x in (True, False))
        elif isinstance(term, t.Derivative):
            for total in integrals:
                if any(term.symbol in end.free for end in total.domain.terms):
                    yield "leibniz", (total, term.symbol)
    for total in integrals:
        yield from totals.splits(total, integrals)
    intervals = [x for x in integrals if x.domain.kind == "interval"]
    for total, other in (intervals, intervals[::-1]) if len(intervals) == 2 else ():
        yield from islice(substitutions(total, other), _MOST_SUBSTITUTIONS)


def may_change_variable(claim: Statement) -> bool:
    """Whether it has two integrals, in which an unknown function has different arguments."""
    written = dict.fromkeys(t.subterms(*claim.terms))
    found = [x for x in written if isinstance(x, t.Integral) and x.domain.kind == "interval"]
    return len(found) == 2 and any(
        isinstance(function, t.Unknown) for function, _, _ in unlike_arguments(*found)
    )


def _of_hypotheses(hypotheses: Sequence[Statement], written: Sequence[Term]) -> Iterator[Proposal]:
    calls = [term for term in written if isinstance(term, t.Call)]
    for premise in hypotheses:
        if isinstance(premise, Predicate) and premise.name in t.LAWS:
            yield from of_law(premise, written)
        elif variables := t.free_variables(*premise.terms):
            found = (pair for call in calls for pair in _matches(premise, variables, call))
            for pair in islice(dict.fromkeys(found), 2 * _MOST_OF_A_KIND):
                yield "instance", (premise, dict(pair))


def _matches(
    premise: Statement, variables: Sequence[t.Variable], call: t.Call
) -> Iterator[tuple[tuple[Term, Term], ...]]:
    """The values of the variables at which the premise speaks of the call."""
    for pattern in t.subterms(*premise.terms):
        if isinstance(pattern, t.Call) and pattern.function == call.function:
            pairs = zip(pattern.arguments, call.arguments, strict=False)
            if values := tuple((old, new) for old, new in pairs if old in variables and old != new):
                yield values
