"""From a claim to its verdict."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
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
from derivations.prover.search import (
    Budget,
    cannot_cancel,
    contradiction,
    has_a_lone_name,
    may_change_variable,
    prove,
    prove_from_nearest,
    relevant,
)
from derivations.prover.showing import counterexample_at
from derivations.prover.verdict import Verdict
from derivations.prover.witnesses import BUDGET, can_hold, witnesses
from derivations.terms import Statement, TooLarge, conditions, unseen_dependence

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_FEW_HYPOTHESES = 4
_BLIND_SEARCH = 7_000
_PROBING_BUDGET, _SHORT_PROBING_BUDGET = 50_000, 10_000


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
    trial = _Trial(claim, hypotheses, lemmas, budget or Budget(), refute)
    # Meeting many hypotheses at a point costs more than a proof from a few of them.
    stages = [trial.by_nearest, trial.by_likely_points] if search else [trial.by_likely_points]
    stages.insert(0 if refute or _may_be_an_identity(claim) else len(stages), trial.by_normal_form)
    if search:
        stages.append(trial.by_search)
    if search and refute:
        stages += [trial.by_unlikely_points, trial.by_contradiction]
    for stage in stages:
        if (verdict := stage()) is not None:
            return verdict
    if search:
        trial.history.searched.add(claim, hypotheses)
    if trial.obstacle:
        return Verdict(
            "undecided", claim, f"found no counterexample, and no proof: {trial.obstacle}"
        )
    return Verdict("undecided", claim, "found neither a proof nor a counterexample")


def _may_be_an_identity(claim: Statement) -> bool:
    """If not, a point is likely to refute it for less than its normal form costs."""
    left, right = claim.terms[0].free, claim.terms[-1].free
    return (left <= right or right <= left) and not has_a_lone_name(claim)


def _is_analytic(claim: Statement) -> bool:
    """An equation with no kink, which holds nearly everywhere or nearly nowhere."""
    functions = {x.function for x in t.subterms(*claim.terms) if isinstance(x, t.Apply)}
    return getattr(claim, "sign", "") == "=" and functions.isdisjoint(("abs", "sqrt", "step"))


class _Trial:
    """Each stage gives the verdict, or leaves it to the next."""

    def __init__(
        self,
        claim: Statement,
        hypotheses: Sequence[Statement],
        lemmas: Sequence[Theorem],
        budget: Budget,
        refute: bool,
    ) -> None:
        self.claim, self.hypotheses, self.lemmas = claim, hypotheses, lemmas
        self.budget, self.history, self.refute = budget, budget.history, refute
        self.obstacle = ""
        """Why no proof is within reach."""

    @cached_property
    def _refuter(self) -> Refuter:
        return Refuter(self.claim, self.hypotheses)

    @cached_property
    def _premises(self) -> tuple[Statement, ...]:
        return tuple(relevant(self.claim, self.hypotheses))

    def _opinion(self) -> bool | None:
        is_short = self.budget.is_short or not self.refute
        work = _SHORT_PROBING_BUDGET if is_short else _PROBING_BUDGET
        return _probed(self.claim, self._premises, work)

    def by_normal_form(self) -> Verdict | None:
        return self._by_proof(search=False)

    def by_nearest(self) -> Verdict | None:
        if self.obstacle:
            return None
        return self._checked(prove_from_nearest(self.claim, self.hypotheses, self.budget))

    def by_likely_points(self) -> Verdict | None:
        history, key = self.history, (self.claim, self.hypotheses)
        # More hypotheses leave fewer points.
        if not self.refute and (
            history.borne_out.has_some_of(*key) or history.unmet.has_some_of(*key)
        ):
            return None
        if point := self._refuter.quick() if self.refute else self._refuter.glance():
            return self._refuted(point)
        (history.borne_out if self._refuter.saw_hypotheses_hold else history.unmet).add(*key)
        return None

    def by_search(self) -> Verdict | None:
        if self.obstacle or self._is_in_vain():
            return None
        with self.budget.at_most(_BLIND_SEARCH) if self._is_blind() else nullcontext():
            return self._by_proof(search=True)

    def by_unlikely_points(self) -> Verdict | None:
        if self.budget.is_short and _is_analytic(self.claim) and self._opinion():
            return None
        point = self._refuter.thorough()
        return self._refuted(point) if point else None

    def by_contradiction(self) -> Verdict | None:
        claim, hypotheses, budget, refuter = self.claim, self.hypotheses, self.budget, self._refuter
        if not refuter.saw_hypotheses_hold and self._opinion() is None:
            doubtful = [*conditions(claim), *hypotheses]
        elif not can_hold(refuter.unrelated, {}, Truth.NEARLY, not budget.is_short):
            doubtful = list(hypotheses)
        else:
            return None
        impossible = _impossible(doubtful, budget)
        return _on_impossible(claim, impossible, hypotheses) if impossible else None

    def _is_in_vain(self) -> bool:
        claim, history = self.claim, self.history
        if self.budget.is_short:
            remainders = self.budget.remainders(claim)
            if any(cannot_cancel(claim, each, self._premises) for each in remainders):
                return True
            if not self.refute and history.searched.has_more_than(claim, self.hypotheses):
                # The search from more has covered this one, unless it went astray among them.
                return not self._opinion()
        # An estimate of an integral refutes nothing, but shows that a search is in vain.
        if self.refute:
            return not self._refuter.saw_hypotheses_hold and self._opinion() is False
        return (
            not history.borne_out.has_some_of(claim, self.hypotheses) and self._opinion() is False
        )

    def _is_blind(self) -> bool:
        """Where no point bears a claim out, its proof is found at once or never."""
        if self.refute or not self.budget.is_short:
            return False
        is_borne_out = self.history.borne_out.has_some_of(self.claim, self.hypotheses)
        return not is_borne_out and not self._opinion()

    def _is_worth_a_long_search(self) -> bool:
        if self.refute:
            return self._opinion() is not False
        return len(self._premises) <= _FEW_HYPOTHESES and bool(self._opinion())

    def _by_proof(self, *, search: bool) -> Verdict | None:
        problem, patient = (self.claim, self.hypotheses, self.lemmas), self._is_worth_a_long_search
        try:
            theorem = prove(*problem, search=search, patient=patient, budget=self.budget)
        except TooLarge as limit:
            self.obstacle = str(limit)
            return None
        return self._checked(theorem)

    def _checked(self, theorem: Theorem | None) -> Verdict | None:
        if theorem is None:
            return None
        at_stake = _at_stake(theorem, self.hypotheses, self.budget)
        verdict = spot_checked(self.claim, theorem, at_stake, self.budget, explain=self.refute)
        if verdict.status == "undecided" and not self.refute:
            if again := without_laws(theorem, at_stake):
                verdict = spot_checked(self.claim, *again, self.budget)
        return _with_own_conditions(verdict, self.hypotheses)

    def _refuted(self, point: Point) -> Verdict:
        self.history.refuted.add(self.claim, self.hypotheses)
        example = counterexample_at(point, self.claim)
        given = self._refuter.problem.given
        hint = diagnose(self.claim, given, self.lemmas) if self.refute else AT_A_GLANCE
        return Verdict("refuted", self.claim, hint, counterexample=example)


@lru_cache(maxsize=256)
def _probed(claim: Statement, premises: tuple[Statement, ...], work: int) -> bool | None:
    opinion = Probe(claim, premises, Finder(work)).opinion(claim)
    # An unknown function is tried at fixed points, which a change of variable moves.
    return None if opinion is False and may_change_variable(claim) else opinion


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
    also: Sequence[Statement] = (),
    budget: Budget | None = None,
    *,
    explain: bool = False,
) -> Verdict:
    """A proof counts only once the evaluator agrees with it at a witness that meets `also`.

    With `explain`, the lack of a witness is traced to a contradiction, which is slow.
    """
    budget = budget or Budget()
    given = *theorem.conditions, *theorem.hypotheses, *also
    status, message = _at_a_witness(claim, given, not budget.is_short)
    if status == "proved":
        return Verdict.of(theorem)
    if status == "undecided" and explain:
        if impossible := _impossible(PointProblem(given, [claim]).statements, budget):
            return _on_impossible(claim, impossible, [*theorem.hypotheses, *also])
    return Verdict(status, claim, message)


@lru_cache(maxsize=256)
def _at_a_witness(
    claim: Statement, given: tuple[Statement, ...], is_patient: bool
) -> tuple[Literal["proved", "undecided", "error"], str]:
    finder, problem = Finder(), PointProblem(given, [claim])

    def opinion(point: Point) -> Truth | None:
        return truth(point, claim) if any(True for _ in point.assignments(claim)) else None

    is_unsettled = False
    for point in witnesses(finder, problem, {}, is_patient):
        found = finder.guarded(partial(opinion, point))
        if found == Truth.FALSE and finder.guarded(partial(problem.truth, point)) == Truth.TRUE:
            finder.work.left = BUDGET
            where = counterexample_at(point, claim)
            return "error", f"internal error: the kernel proves this, but {where}. Please report it"
        if found is not None and found >= Truth.NEARLY:
            return "proved", ""
        is_unsettled |= found == Truth.UNKNOWN
    if is_unsettled:
        return "undecided", "the algebra fits, but no point was precise enough to check it"
    if finder.ran_out:
        return "undecided", "the algebra fits, but no point was found at which all of it is defined"
    nowhere = "found no point at which the hypotheses hold and it is defined"
    return "undecided", f"{nowhere}, so a proof may be vacuous"


def _at_stake(theorem: Theorem, hypotheses: Sequence[Statement], budget: Budget) -> list[Statement]:
    """The hypotheses that a condition may clash with, though the proof does not use them.

    X ≠ 0 must be possible under the law of X, x ≥ 0 under what is assumed of x, and an inverse at
    the sizes that are assumed. Where there is work to spare, all equations count, and so does the
    convergence of every mean, and not only of a quotient.
    """
    limiting = [c for c in theorem.conditions if not isinstance(c, t.Predicate)]
    sides = [x for c in limiting if isinstance(c, t.Relation) for x in c.terms]
    limited = {x for c in limiting for x in c.free}
    sizes = {name for c in limiting for name in size_names_in(c)}
    drawn = {x for side in sides if side.random for x in side.free}
    totals = (c for c in theorem.conditions if getattr(c, "name", None) == "converges")
    drawn.update(x for c in totals if not budget.is_short or _has_a_pole(c) for x in c.free)

    def may_clash(h: Statement) -> bool:
        if isinstance(h, t.Predicate):
            return h.name in t.LAWS and h.terms[0] in drawn
        names = {x for x in h.free if isinstance(x, t.Symbol | t.Unknown)}
        is_about = names <= limited if names else not sizes.isdisjoint(size_names_in(h))
        if not is_about or not isinstance(h, t.Relation) or h in theorem.hypotheses:
            return False
        is_cheap = not (h.left.free and h.right.free) or any(h.free == x.free for x in sides)
        return h.sign != "=" or not budget.is_short or is_cheap

    return list(filter(may_clash, hypotheses))


def _has_a_pole(total: Statement) -> bool:
    return any(isinstance(x, t.Div) and x.denominator.random for x in t.subterms(*total.terms))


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
