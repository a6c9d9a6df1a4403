"""Whether a function computes a formula: traced and proved, or run and refuted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from derivations import terms
from derivations.authoring.context import as_list
from derivations.authoring.functions import reporting
from derivations.authoring.functions.repairs import repaired
from derivations.authoring.functions.specification import (
    Function,
    ReadFormulas,
    Specification,
    as_array,
)
from derivations.authoring.functions.trials import Returned, Trial, Trials, agrees, roughly, run
from derivations.evaluator import precisely
from derivations.printing import plain
from derivations.prover import Verdict, judge
from derivations.prover.signs import is_evident
from derivations.readers.python.inspecting import is_written_for_torch, packages_named
from derivations.readers.python.tape import SourceLine, Tape
from derivations.readers.python.tensors import Tensor, plainly
from derivations.readers.python.tracing import Untraced, trace
from derivations.terms import DerivationsError, Relation, Statement, Symbol, Term, relate

_LEAST_TRIALS = 2


def verify_code(
    function: Function,
    formula: object = None,
    context: Iterable[object] = (),
    *,
    derivative_of: Function | None = None,
    wrt: str | Sequence[str] | None = None,
) -> Verdict:
    """Prove that a NumPy or PyTorch function computes a formula, or find an input where it fails.

    The formula is LaTeX, a term or a step; a list of them stands for a tuple of results. In its
    place, `derivative_of` names another function, and `wrt` one or more of its parameters.
    """
    if (formula is None) == (derivative_of is None) or (wrt is None) != (derivative_of is None):
        raise DerivationsError("give either a formula, or both derivative_of and wrt")
    if not (targets := as_list(wrt if formula is None else formula)):
        raise DerivationsError("the list of formulas, or of parameters in wrt, is empty")
    formulas = ReadFormulas([] if formula is None else targets, context)
    arguments = formulas.arguments(function)
    if derivative_of is None:
        results = [*map(as_array, formulas.values)]
        return judge_function(function, Specification(results, arguments, formulas.hypotheses))
    return _judge_derivative(function, derivative_of, [*map(str, targets)], formulas)


def _judge_derivative(
    function: Function, other: Function, variables: Sequence[str], formulas: ReadFormulas
) -> Verdict:
    """The other function is first made a formula, which must be proved to be its own."""
    given, name = formulas.arguments(other), reporting.name_of(other)
    for variable in variables:
        if variable not in given or not isinstance(given[variable].term, Symbol):
            raise DerivationsError(f"wrt={variable!r} is no real parameter of `{name}`")
    traced = TracedFunction(other, given, formulas.hypotheses)
    if isinstance(traced.results, Untraced):
        cause, line = traced.results.cause, reporting.where(traced.results.line)
        return Verdict("undecided", None, f"`{name}` could not be traced: {cause}{line}")
    if len(traced.results) != 1:
        raise DerivationsError(f"`{name}` must return one array, to be differentiated")
    hypotheses = [*formulas.hypotheses, *traced.tape.provisos]
    value = traced.results[0].term
    # The largest entry is no constant, so it must be shown to cancel.
    shifts = [relate(terms.Derivative(value, s), "=", 0) for s in traced.tape.extrema.values()]
    zeros: dict[Term, Term] = {s: terms.Filled(0, s.shape) for s in traced.tape.extrema.values()}
    value = terms.Named(rf"\mathrm{{{name.replace('_', '')}}}", terms.substitute(value, zeros))
    own = Specification([replace(traced.results[0], written=value)], given, hypotheses)
    is_shift_free = all(judge(each, hypotheses, refute=False) for each in shifts)
    if not is_shift_free or not (faithful := judge_function(other, own)):
        return Verdict("undecided", None, f"`{name}` could not be made a formula for certain")
    results = [as_array(terms.Derivative(value, given[each].term)) for each in variables]
    wanted = Specification(results, formulas.arguments(function), hypotheses)
    verdict = judge_function(function, wanted)
    if not verdict:
        return verdict
    return _joined(verdict, [faithful])


class TracedFunction:
    def __init__(
        self, function: Function, arguments: dict[str, Tensor], hypotheses: Sequence[Statement]
    ) -> None:
        self.tape = Tape(is_written_for_torch(function), partial(is_evident, hypotheses=hypotheses))
        self.results = trace(function, arguments, self.tape)


@precisely()
def judge_function(function: Function, wanted: Specification) -> Verdict:
    return _Examination(function, wanted).verdict()


def _joined(first: Verdict, others: Sequence[Verdict]) -> Verdict:
    everything = (first, *others)
    return replace(
        first,
        hypotheses=tuple(dict.fromkeys(h for each in everything for h in each.hypotheses)),
        conditions=tuple(dict.fromkeys(c for each in everything for c in each.conditions)),
    )


class _Examination:
    def __init__(self, function: Function, wanted: Specification) -> None:
        self._function, self._wanted = function, wanted
        traced = TracedFunction(function, wanted.arguments, wanted.hypotheses)
        self._tape, self._trials = traced.tape, Trials(wanted)
        self._agreeing: list[Trial] = []
        self._faithful = 0
        """On how many inputs the real function gave what its trace gives."""
        self._claims: list[Relation] = []
        self._results: list[Tensor] = []
        self._obstacle = ""
        """Why there can be no proof."""
        if isinstance(traced.results, Untraced):
            self._stop(f"it could not be traced: {traced.results.cause}", traced.results.line)
        elif [each.axes for each in traced.results] != [each.axes for each in wanted.results]:
            self._stop("what it returns does not have the formula's shape")
        else:
            self._results = traced.results
            pairs = zip(traced.results, wanted.results, strict=True)
            self._claims = [relate(got.term, "=", formula.term) for got, formula in pairs]

    def _stop(self, obstacle: str, line: SourceLine | None = None) -> None:
        if obstacle and not self._obstacle:
            self._obstacle = obstacle + reporting.where(line)

    def verdict(self) -> Verdict:
        for found in self._refutations(self._trials.usual()):
            return found
        if self._faithful < _LEAST_TRIALS:
            self._stop("too few inputs were found on which to run it against its trace")
        if not self._obstacle and (proof := self._proof(search=False)):
            return proof
        for found in self._refutations(self._trials.unusual(self._function)):
            return found
        if not self._obstacle and (proof := self._proof(search=True)):
            return proof
        message = f"{self._obstacle}\n  {reporting.agreement(self._agreeing)}"
        return Verdict("undecided", next(iter(self._claims), None), message)

    def _proof(self, *, search: bool) -> Verdict | None:
        """Only a failed search is an obstacle: a quick look may miss a proof."""
        provisos = list(dict.fromkeys(self._tape.provisos))
        formulas = (relate(each.term, "=", each.term) for each in self._wanted.results)
        defined = terms.conditions(*formulas)
        given = [*self._wanted.hypotheses, *provisos]
        verdicts = []
        for need, line in dict(self._tape.needs).items():
            verdicts.append(judge(need, [*given, *defined], search=search, refute=False))
            if not verdicts[-1]:
                self._stop(f"it is traced only where {plain(need.map(plainly))}" * search, line)
                return None
        for claim in reversed(self._claims):
            verdicts.insert(0, judge(claim, given, search=search, refute=False))
            if not verdicts[0]:
                self._stop("it was traced, but no proof was found" * search, self._line_of(claim))
                return None
        proof = _joined(verdicts[0], verdicts[1:])
        known = [*self._wanted.hypotheses, *defined]
        extra = [each for each in proof.conditions if not is_evident(each, known)]
        for each in extra:
            if self._narrows(each, [*known, *provisos]):
                where = plain(each.map(plainly))
                self._stop(f"it is defined only where {where}, which the formula does not need")
                return None
        extra += [each for each in provisos if not is_evident(each, known)]
        needed = [each for each in defined if not is_evident(each, self._wanted.hypotheses)]
        conditions = dict.fromkeys(each.map(plainly) for each in (*needed, *extra))
        return replace(proof, conditions=tuple(conditions))

    def _narrows(self, condition: Statement, known: Sequence[Statement]) -> bool:
        """Whether it rules out a size or a range. A denominator vanishes almost nowhere."""
        if not isinstance(condition, Relation):
            return False
        if terms.size_of(condition.left - condition.right) is not None:
            return not judge(condition, known, refute=False)
        return condition.sign != "!=" and any(
            self._trials.fails_far_from(trial, condition, self._tape)
            for trial in self._agreeing[:2]
        )

    def _line_of(self, claim: Relation) -> SourceLine | None:
        return self._tape.lines.get(claim.left)

    def _refutations(self, trials: Iterable[Trial]) -> Iterator[Verdict]:
        for trial in trials:
            outcome = run(self._function, trial.arguments, self._tape.is_torch)
            exact = self._trials.exact(trial, self._results, self._tape) if self._results else None
            is_faithful = exact is not None and agrees(outcome, exact, trial.point.sizes)
            self._faithful += is_faithful
            if agrees(outcome, trial.expected, trial.point.sizes):
                self._agreeing.append(trial)
                if exact is not None and not is_faithful:
                    self._stop("its trace differs from what it really does")
            elif self._may_want_other_arrays(outcome):
                self._stop(f"it does not take NumPy's arrays: {outcome.error}", outcome.line)
            elif self._is_at_fault(trial, outcome, exact, is_faithful):
                yield self._refuted(trial, outcome)
            elif trial.is_mild and not outcome.left_the_range:
                self._stop("it differs from its trace on an input, perhaps by rounding alone")

    def _may_want_other_arrays(self, outcome: Returned) -> bool:
        is_of_type = outcome.error.startswith(("AttributeError", "TypeError"))
        if not is_of_type or not re.search(r"ndarray|Tensor|'dim'", outcome.error):
            return False
        return not packages_named(self._function) - {"math"}

    def _is_at_fault(
        self, trial: Trial, outcome: Returned, exact: object, is_faithful: bool
    ) -> bool:
        """Whether rounding cannot be the cause, as it may where the trace's value is another."""
        if is_faithful:
            return True
        if outcome.left_the_range or not trial.is_mild:
            return False
        if exact is None:
            return not agrees(roughly(outcome), trial.expected, trial.point.sizes)
        shapes = [each.shape for each in outcome.results]
        return shapes != [each.shape for each in trial.expected]

    def _refuted(self, trial: Trial, outcome: Returned) -> Verdict:
        wrong = (
            k
            for k, (got, allowance) in enumerate(
                zip(outcome.results, outcome.allowances, strict=True)
            )
            if trial.expected[k:]
            and not agrees(Returned([got], [allowance]), [trial.expected[k]], trial.point.sizes)
        )
        place = next(wrong, 0)
        message = reporting.fault(outcome, trial, place)
        claim = self._claims[place] if self._claims else None
        if claim is not None and not outcome.error:
            message = self._diagnosis(claim) or message + reporting.where(self._suspect(claim))
        elif not outcome.error and "\n" in self._obstacle:
            message += f"; {self._obstacle}"
        message += reporting.call_to_paste(self._function, trial, outcome.options)
        example = reporting.failing_input(trial, outcome, place)
        return Verdict("refuted", claim, message, counterexample=example)

    def _suspect(self, claim: Relation) -> SourceLine | None:
        """Where the trace may stop being faithful, or else where the result is computed."""
        unmet = (line for need, line in self._tape.needs if not self._tape.is_evident(need))
        return next(unmet, self._line_of(claim))

    def _diagnosis(self, claim: Relation) -> str:
        points = [trial.point for trial in islice(Trials(self._wanted).usual(), 2)]
        found = repaired(claim, self._wanted.hypotheses, self._tape, points) if points else None
        return found.words + reporting.where(found.line) if found else ""
