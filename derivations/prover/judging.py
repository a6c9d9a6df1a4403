"""From a claim to its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, Literal

from derivations import terms as t
from derivations.evaluator import Point, Truth, precisely, truth
from derivations.printing import plain
from derivations.prover.counterexamples import AT_A_GLANCE, Refuter
from derivations.prover.hints import diagnose
from derivations.prover.lawless import without_laws
from derivations.prover.points import Finder, PointProblem
from derivations.prover.points.problem import size_names_in, symbols_in
from derivations.prover.probing import Probe
from derivations.prover.search import Budget, contradiction, prove, prove_from_nearest, relevant
from derivations.prover.showing import counterexample_at
from derivations.prover.verdict import Verdict
from derivations.prover.witnesses import BUDGET, can_hold, witnesses
from derivations.terms import Statement, TooLarge, conditions, unseen_dependence

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_FEW_HYPOTHESES = 4
_PROBING_BUDGET = 50_000
_FITS = "the algebra fits, but"


@precisely()
def judge(
    claim: Statement,
    hypotheses: Sequence[Statement] = (),
    lemmas: Sequence[Theorem] = (),
    *,
    search: bool = True,
    refute: bool = True,
    budget: Budget | None = None,
) -> Verdict:
    """Prove or refute the claim. With `search=False`, only what is quick is tried.

    With `refute=False`, a counterexample is given only if it is quickly found, and with no hint,
    and the long search for a proof is made only from a few hypotheses.
    """
    if why := unseen_dependence(claim, hypotheses):
        return Verdict("undecided", claim, why)
    message = "found neither a proof nor a counterexample"
    refuter, is_within_reach, budget = None, True, budget or Budget()

    @cache
    def opinion() -> bool | None:
        finder = Finder(_PROBING_BUDGET // (3 if budget.is_short or not refute else 1))
        return Probe(claim, relevant(claim, hypotheses), finder).opinion(claim)

    def patient() -> bool:
        if refute:
            return opinion() is not False
        return len(relevant(claim, hypotheses)) <= _FEW_HYPOTHESES and bool(opinion())

    for thorough in (False, True) if search else (False,):
        theorem = None
        try:
            # An estimate of an integral refutes nothing, but shows that a search is in vain.
            is_in_vain = refuter and not refuter.saw_hypotheses_hold and opinion() is False
            if is_within_reach and not is_in_vain:
                theorem = prove(
                    claim, hypotheses, lemmas, search=thorough, patient=patient, budget=budget
                )
        except TooLarge as limit:
            message = f"found no counterexample, and no proof: {limit}"
            is_within_reach = False
        if search and not thorough and is_within_reach:
            # Meeting many hypotheses at a point costs more than a proof from a few of them.
            theorem = theorem or prove_from_nearest(claim, hypotheses, budget)
        if theorem:
            laws = _laws_at_stake(theorem, hypotheses)
            verdict = spot_checked(claim, theorem, laws, budget, explain=refute)
            if verdict.status == "undecided" and not refute:
                if again := without_laws(theorem, laws):
                    verdict = spot_checked(claim, *again, budget)
            return _with_own_conditions(verdict, hypotheses)
        refuter = refuter or Refuter(claim, hypotheses)
        if thorough and not refute:
            return Verdict("undecided", claim, message)
        look = refuter.thorough if thorough else refuter.quick if refute else refuter.glance
        if point := look():
            budget.rule_out(claim, hypotheses)
            example = counterexample_at(point, claim)
            hint = diagnose(claim, refuter.problem.given, lemmas) if refute else AT_A_GLANCE
            return Verdict("refuted", claim, hint, counterexample=example)
    if search and refuter:
        can_be_met = refuter.saw_hypotheses_hold or opinion() is not None
        doubtful = [] if can_be_met else [*conditions(claim), *hypotheses]
        if not doubtful and not can_hold(refuter.unrelated, {}, Truth.NEARLY, not budget.is_short):
            doubtful = list(hypotheses)
        if impossible := _impossible(doubtful, budget):
            return _on_impossible(claim, impossible, hypotheses)
    return Verdict("undecided", claim, message)


@precisely()
def satisfiable(statements: Sequence[Statement], budget: Budget | None = None) -> bool | None:
    """True with a witness, False where they are shown to be impossible, and otherwise None."""
    budget = budget or Budget()
    if can_hold(statements, {}, Truth.NEARLY, is_patient=not budget.is_short):
        return True
    return False if _impossible(statements, budget) else None


def spot_checked(
    claim: Statement,
    theorem: Theorem,
    laws: Sequence[Statement] = (),
    budget: Budget | None = None,
    *,
    explain: bool = False,
) -> Verdict:
    """A proof counts only once the evaluator agrees with it at a witness.

    With `explain`, the lack of a witness is traced to a contradiction, which is slow.
    """
    finder, budget = Finder(), budget or Budget()
    problem = PointProblem([*theorem.conditions, *theorem.hypotheses, *laws], [claim])

    def opinion(point: Point) -> Truth | None:
        return truth(point, claim) if any(True for _ in point.assignments(claim)) else None

    is_unsettled = False
    for point in witnesses(finder, problem, {}, is_patient=not budget.is_short):
        found = finder.guarded(partial(opinion, point))
        if found == Truth.FALSE and finder.guarded(partial(problem.truth, point)) == Truth.TRUE:
            finder.work.left = BUDGET
            where = counterexample_at(point, claim)
            message = f"internal error: the kernel proves this, but {where}. Please report it"
            return Verdict("error", claim, message)
        if found is not None and found >= Truth.NEARLY:
            return Verdict.of(theorem)
        is_unsettled |= found == Truth.UNKNOWN
    if explain and (impossible := _impossible(problem.statements, budget)):
        return _on_impossible(claim, impossible, theorem.hypotheses)
    if is_unsettled:
        return Verdict("undecided", claim, f"{_FITS} no point was precise enough to check it")
    if finder.ran_out:
        return Verdict(
            "undecided", claim, f"{_FITS} no point was found at which all of it is defined"
        )
    message = (
        "found no point at which the hypotheses hold and it is defined, so a proof may be vacuous"
    )
    return Verdict("undecided", claim, message)


def _laws_at_stake(theorem: Theorem, hypotheses: Sequence[Statement]) -> list[Statement]:
    """A condition such as X ≠ 0 must be possible under the law of X, used by the proof or not."""
    sides = [x for c in theorem.conditions if isinstance(c, t.Relation) for x in c.terms]
    limited = {x for side in sides if side.random for x in side.free}
    laws = (h for h in hypotheses if isinstance(h, t.Predicate) and h.name in t.LAWS)
    return [law for law in laws if law.terms[0] in limited]


def _with_own_conditions(verdict: Verdict, hypotheses: Sequence[Statement]) -> Verdict:
    """What a fact of analysis took from the claim's conditions is no hypothesis."""
    given = set(hypotheses)
    taken = [h for h in verdict.hypotheses if h not in given and h in verdict.conditions]
    return replace(verdict, hypotheses=tuple(h for h in verdict.hypotheses if h not in taken))


def _impossible(statements: Sequence[Statement], budget: Budget) -> Sequence[Statement] | None:
    if not statements:
        return None
    required = list(dict.fromkeys([*conditions(*statements), *statements]))
    finder = Finder(BUDGET)
    for statement in required:
        if not symbols_in(statement) and not size_names_in(statement):
            found = finder.guarded(partial(truth, Point({}, {}, finder.work), statement))
            if found == Truth.FALSE:
                return [statement]
    with suppress(TooLarge):
        return contradiction(required, budget)
    return None


def _on_impossible(
    claim: Statement, impossible: Sequence[Statement], hypotheses: Sequence[Statement]
) -> Verdict:
    """An integrand may be undefined at a point, and a binomial coefficient is 0 beyond its edge."""
    written = t.subterms(*(term for each in (claim, *hypotheses) for term in each.terms))
    edges = [x.argument for x in written if isinstance(x, t.Apply) and x.function == "gamma"]
    is_loose = any(
        t.free_variables(*each.terms) or each.terms[0] in edges
        for each in impossible
        if each not in hypotheses
    )
    status: Literal["undecided", "error"] = "undecided" if is_loose else "error"
    return Verdict(status, claim, _why_impossible(impossible, hypotheses))


def _why_impossible(impossible: Sequence[Statement], hypotheses: Sequence[Statement]) -> str:
    assumed = " and ".join(plain(s) for s in impossible if s in hypotheses)
    needed = " and ".join(plain(s) for s in impossible if s not in hypotheses)
    if needed:
        where = f" where {assumed}" if assumed else ""
        return f"to be defined this needs {needed}, which can never hold{where}"
    if len(impossible) == 1:
        return f"the hypothesis {assumed} can never hold"
    return f"the hypotheses {assumed} contradict each other"
