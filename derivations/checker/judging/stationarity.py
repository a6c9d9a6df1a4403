"""Derivatives that a page has worked out, and the equations that set them to zero."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from derivations.checker.reading.derivatives import derivatives_in
from derivations.checker.reading.steps import PageStep
from derivations.prover import judge
from derivations.prover.search import Budget
from derivations.readers.latex.vocabulary import ESTIMATE_MARKS
from derivations.terms import (
    Apply,
    DerivationsError,
    Derivative,
    Entry,
    Named,
    Relation,
    Statement,
    Symbol,
    Term,
    conditions,
    free_indices,
    free_symbols,
    relate,
    substitute,
    subterms,
)

_LABELS = "|".join(map(re.escape, (r"\ast", *ESTIMATE_MARKS)))
_MARK_OF_AN_ESTIMATE = re.compile(rf"\\(?:hat|tilde)|[_^](?:\\mathrm)?(?:{_LABELS})$")
_ANOTHER_VALUE = re.compile(
    r"\b(?:any other|another|arbitrary|away from|(?:any|every) (?:point|value|choice)) [^,;:]*§"
)
_VALUES_KEPT = 4


def is_of_other_values(step: PageStep) -> bool:
    """Whether its words leave the stationary point, as "about any other point μ" does."""
    return bool(_ANOTHER_VALUE.search(step.formula.context.cautions.lead_in))


def _stem(name: str) -> str:
    return _MARK_OF_AN_ESTIMATE.sub("", re.sub("[{} ]", "", name))


def _is_estimate(name: str) -> bool:
    return _stem(name) != re.sub("[{} ]", "", name)


def with_hats(statement: Statement, like: Statement) -> Statement:
    """The statement with each symbol marked as an estimate wherever the other's is."""
    marked = [each for each in free_symbols(*like.terms) if _is_estimate(each.name)]
    values: dict[Term, Term] = {}
    for old in free_symbols(*statement.terms):
        for new in marked:
            if new in statement.free or old.shape != new.shape or _is_estimate(old.name):
                continue
            if _stem(new.name) == _stem(old.name):
                values[old] = new
            elif _stem(new.name) == _stem(old.name) + "^2":
                values[old] = Apply("sqrt", new)
    return statement.map(lambda term: substitute(term, values))


def variable_key(derivative: Derivative) -> tuple[str, Term | None]:
    """A later condition on the same variable takes the place of an earlier one."""
    variable = derivative.variable
    row = variable.row if isinstance(variable, Entry) and not free_indices(variable) else None
    return _stem(derivative.symbol.name), row


class Stationarity:
    def __init__(self) -> None:
        self._values: dict[object, list[Term]] = {}
        self._conditions: dict[object, Statement] = {}
        self.variables: set[str] = set()

    @property
    def conditions(self) -> list[Statement]:
        return list(self._conditions.values())

    def conditions_for(self, claim: Statement) -> list[Statement]:
        """Setting a derivative to zero often turns β into β̂ without a word."""
        if not self.conditions:
            return []
        if (
            len({_stem(term.latex()) for term in claim.terms}) == 1
            and claim.terms[0].latex()[-1] != ")"
        ):
            return [*self.conditions, *(with_hats(each, claim) for each in self.conditions)]
        # Beside its estimate, the plain variable is any value at all.
        estimated = {
            _stem(t.latex())
            for t in subterms(*claim.terms)
            if isinstance(t, Symbol | Named) and _is_estimate(t.latex())
        }
        general = {
            s
            for s in free_symbols(*claim.terms)
            if _stem(s.name) in estimated and not _is_estimate(s.name)
        }
        hatted = [with_hats(each, claim) for each in self.conditions]
        return [each for each in hatted if not each.free & general]

    def note(self, derivative: Derivative, value: Term) -> None:
        key = variable_key(derivative)
        self.variables.add(key[0])
        old = self._values.pop(key, [])
        kept = old if old and derivative in derivatives_in(*old) else []
        self._values[key] = [
            *kept[:1],
            *kept[1:][2 - _VALUES_KEPT :],
            *([value] * (value not in kept)),
        ]

    def impose(self, key: object, condition: Statement) -> None:
        self._conditions[key] = condition

    def has_unknown(self, claim: Statement) -> bool:
        """Whether the claim speaks of a variable, and not only of the data."""
        stems = {_stem(symbol.name).removesuffix("^2") for symbol in free_symbols(*claim.terms)}
        return bool(stems & self.variables)

    def unimposed(self, claim: Statement) -> dict[object, Statement]:
        """That each derivative is zero which the page has not yet said so of."""
        return {
            key: with_hats(relate(values[-1], "=", 0), claim)
            for key, values in self._values.items()
            if key not in self._conditions
        }

    def restated(
        self, claim: Relation, assumed: Sequence[Statement], is_zero: bool, budget: Budget
    ) -> object | None:
        """The variable whose derivative is zero just where the claim holds, if there is one."""
        for key, values in reversed(self._values.items()):
            if key in self._conditions and not is_zero:
                continue
            for value in reversed(values):
                with suppress(DerivationsError):
                    zero = with_hats(relate(value, "=", 0), claim)
                    if _equivalent(zero, claim, assumed, budget):
                        return key
        return None


def _equivalent(
    first: Statement, second: Statement, assumed: Sequence[Statement], budget: Budget
) -> bool:
    given = [*assumed, *conditions(first, second)]
    ways = (second, [*given, first]), (first, [*given, second])
    ask = partial(judge, refute=False, budget=budget)
    if any(ask(*way, search=False).status == "refuted" for way in ways):
        return False
    return all(ask(*way) for way in ways)
