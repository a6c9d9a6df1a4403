"""Which premises and which cases to try, and with how much work."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from derivations import terms as t
from derivations.kernel import Refused, Theorem, cases
from derivations.kernel.polynomials import subtract
from derivations.prover.search import analysis
from derivations.prover.search.attempt import Effort
from derivations.prover.search.budget import WHOLE, Budget, Case
from derivations.prover.search.cutting import started
from derivations.prover.search.relevance import gives_a_free_value, has_a_lone_name, relevant
from derivations.prover.search.written import WrittenSigns
from derivations.terms import Statement, TooLarge
from derivations.terms.conditions import is_a_kink

_MOST_LEMMAS = 8
_MOST_SMALL_CASES = 3
_MOST_KINKS = 4
_ABSTRACT_SHARES = 4
_FEW_PREMISES, _MANY_PREMISES = 5, 40


def prove(
    claim: Statement,
    hypotheses: Sequence[Statement] = (),
    lemmas: Sequence[Theorem] = (),
    *,
    search: bool = True,
    patient: bool | Callable[[], bool] = True,
    budget: Budget | None = None,
) -> Theorem | None:
    """Without `search`, only what the normal form shows. TooLarge if even that is out of reach.

    `patient` says, once the brief searches have failed, whether a long one is worth its cost.
    """
    budget = budget or Budget()
    if proof := budget.normal_form(claim):
        return Theorem([proof])
    if not search:
        return None
    premises = relevant(claim, hypotheses)
    if gives_a_free_value(claim, premises):
        return None
    known = _usable(claim, premises, lemmas)
    theorem = (
        _as_written(claim, premises, known)
        or _by_analysis(claim, premises, budget)
        or _by_algebra(claim, premises, known, Effort.BRIEF, budget)
    )
    if not theorem:
        with budget.part(Effort.BRIEF):
            theorem = _by_signs(claim, premises, _kinks(claim), budget)
    if not theorem and (patient() if callable(patient) else patient):
        theorem = _by_algebra(claim, premises, known, Effort.THOROUGH, budget)
    if not theorem and isinstance(claim, t.Property) and claim.quality == "invertible":
        stronger = t.Property(claim.matrix, "positive definite")
        definite = prove(stronger, hypotheses, lemmas, patient=patient, budget=budget)
        if definite and (proofs := budget.attempt(claim, [definite.statement], Effort.BRIEF)):
            return Theorem(proofs, [definite])
    return theorem


def prove_from_nearest(
    claim: Statement, hypotheses: Sequence[Statement], budget: Budget
) -> Theorem | None:
    """From a few of many hypotheses, and then from more. Its cost does not grow with the page."""
    every = relevant(claim, hypotheses, _MANY_PREMISES)
    taken = relevant(claim, hypotheses, _FEW_PREMISES)
    if taken == every:
        return None
    choices = [[], taken, every]
    if budget.is_short:
        # `prove` makes the attempts from none and from all, unless a point refutes the claim.
        choices = [taken] if every == relevant(claim, hypotheses) else [taken, every]
    for premises in choices:
        if proofs := budget.attempt(claim, premises, Effort.GLANCE):
            return _at_its_most_general(Theorem(proofs), budget)
    return None


def _at_its_most_general(theorem: Theorem, budget: Budget) -> Theorem:
    """The fewer premises a proof takes, the more its theorem says."""
    if not theorem.hypotheses or has_a_lone_name(theorem.statement):
        return theorem
    proofs = budget.attempt(theorem.statement, [], Effort.GLANCE)
    return Theorem(proofs) if proofs else theorem


def _by_algebra(
    claim: Statement,
    premises: list[Statement],
    known: Sequence[Theorem],
    most: Effort,
    budget: Budget,
) -> Theorem | None:
    choices = [premises]
    if known and not budget.is_short:
        choices.append([*premises, *(lemma.statement for lemma in known)])
    plans: list[tuple[list[Statement], Effort]] = [*product(choices, [most])]
    if premises and most == Effort.BRIEF:
        # A short search mostly fails, and then covers the one from no premises.
        plans.insert(len(plans) if budget.is_short else 0, ([], Effort.GLANCE))
    splits = list(_splits([claim] if budget.is_short else [claim, *premises]))
    # Among unknown functions and laws, what a short search misses a long one seldom finds.
    shares = len(choices) * len(splits) * (1 if _is_plain(claim) else _ABSTRACT_SHARES)
    for split in splits:
        for given, effort in plans:
            # However many thorough attempts there are, together they cost as much as one.
            work = max(effort // shares, min(effort, Effort.BRIEF))
            if proofs := budget.attempt(claim, given, effort, work, split):
                theorem = Theorem(proofs, [m for m in known if m.statement not in premises])
                return _at_its_most_general(theorem, budget)
    return None


def _is_plain(claim: Statement) -> bool:
    abstract = t.Call | t.Scoped | t.Expectation
    return not any(isinstance(term, abstract) for term in t.subterms(*claim.terms))


def _by_analysis(claim: Statement, premises: Sequence[Statement], budget: Budget) -> Theorem | None:
    """With the values of its integrals, series, limits and moments."""
    need = partial(_in_passing, budget, Effort.GLANCE if budget.is_short else Effort.BRIEF)
    subjects = [claim, *_variances_behind(claim, premises)]
    with budget.part(Effort.BRIEF):
        facts = [fact for each in subjects for fact in analysis.lemmas(each, premises, need)]
    if not facts:
        return None
    if proofs := budget.attempt(claim, premises, Effort.GLANCE):
        return Theorem(proofs)
    given = [*premises, *(fact.statement for fact in facts)]
    if not (proofs := budget.attempt(claim, given, Effort.BRIEF, 2 * Effort.BRIEF)):
        return None
    theorem = Theorem(proofs, facts)
    # The claim is not proved if the way to it needs more than the claim does.
    own = t.conditions(claim, *premises)
    allowed = [*premises, *own]
    added = [c for c in theorem.conditions if c not in own and not isinstance(c, t.Predicate)]
    with budget.part(Effort.BRIEF):
        return theorem if all(need(condition, allowed) for condition in added) else None


def _variances_behind(claim: Statement, premises: Sequence[Statement]) -> list[Statement]:
    """Of what has a named law, and reaches the claim's means only by way of a hypothesis."""
    means = [term for term in t.subterms(*claim.terms) if isinstance(term, t.Expectation)]
    laws = [p.terms[0] for p in premises if isinstance(p, t.Predicate) and p.name in t.LAWS]
    behind = [x for x in laws if not any(s.random and s in claim.free for s in x.free)]
    return [t.relate(t.variance(x), "=", 0) for x in behind if means and x.shape[1] == t.ONE]


def _by_signs(
    claim: Statement, premises: Sequence[Statement], kinks: Sequence[t.Term], budget: Budget
) -> Theorem | None:
    """On each side of each kink."""
    if not kinks:
        return None
    first, *rest = kinks
    found = []
    for case in ([*premises, first > 0], [*premises, first <= 0]):
        theorem = _in_passing(budget, Effort.BRIEF, claim, case)
        theorem = theorem or _by_signs(claim, case, rest, budget)
        if not theorem:
            return None
        found.append(theorem)
    return Theorem.by_sign(first, *found)


def _kinks(claim: Statement) -> list[t.Term]:
    """The single numbers whose signs decide a maximum, an absolute value or a case."""
    found = [
        term.argument
        for term in t.subterms(*claim.terms)
        if is_a_kink(term)
        if term.shape == t.SCALAR and term.free and term.free <= claim.free and not term.random
        if not t.free_indices(term) and not t.free_variables(term)
    ]
    return list(dict.fromkeys(found))[:_MOST_KINKS]


def _in_passing(
    budget: Budget, effort: Effort, claim: Statement, given: Sequence[Statement]
) -> Theorem | None:
    """One of many small proofs."""
    proofs = budget.attempt(claim, relevant(claim, given), effort, Effort.GLANCE)
    return Theorem(proofs) if proofs else None


def prove_at_a_glance(claim: Statement, hypotheses: Sequence[Statement]) -> Theorem | None:
    """From the signs that are written and given, and the shortest search. It fails quickly."""
    premises = relevant(claim, hypotheses)
    if theorem := _as_written(claim, premises, ()):
        return theorem
    proofs = Budget().attempt(claim, premises, Effort.GLANCE)
    return Theorem(proofs) if proofs else None


def identities(like: Statement) -> Callable[[Statement], bool]:
    """A quick guess at which equations need no search. They share one budget, and their parts."""
    written = [t.relate(side, "=", side) for side in like.terms]
    proof = started(t.relate(0, "=", 0), written, {}, Effort.BRIEF)
    lowering = proof.lowering

    def is_identity(equation: Statement) -> bool:
        with suppress(Refused, TooLarge):
            for places in lowering.each_value(t.free_indices(*equation.terms)):
                left, right = (lowering.matrix(side, places) for side in equation.terms)
                if not all(map(proof.algebra.is_zero, left.map(subtract, right).flat)):
                    return False
            return True
        return False

    return is_identity


def contradiction(statements: Sequence[Statement], budget: Budget) -> tuple[Statement, ...] | None:
    """Those of the statements that cannot all be defined and true, if the kernel can show it."""
    false = t.relate(0, ">", 1)
    proofs = budget.attempt(
        false, statements, Effort.THOROUGH, min(Effort.BRIEF, 2 * budget.per_search)
    )
    return Theorem(proofs).hypotheses if proofs else None


def _as_written(
    claim: Statement, premises: Sequence[Statement], lemmas: Sequence[Theorem]
) -> Theorem | None:
    """An inequality whose form shows its sign needs no search."""
    if _is_inequality(claim):
        given = filter(_is_inequality, [*premises, *(lemma.statement for lemma in lemmas)])
        with suppress(Refused, TooLarge):
            if WrittenSigns(proof := started(claim, [*given], {}, Effort.BRIEF)).run():
                return Theorem([proof], [m for m in lemmas if m.statement not in premises])
    return None


def _is_inequality(statement: Statement) -> bool:
    return isinstance(statement, t.Relation) and statement.sign != "="


def _usable(
    claim: Statement, premises: Sequence[Statement], lemmas: Sequence[Theorem]
) -> list[Theorem]:
    """The latest lemmas that bring in no hypothesis or condition of their own."""
    allowed = {*t.conditions(claim, *premises), *premises}
    fitting = [
        lemma
        for lemma in lemmas
        if (lemma.hypotheses or lemma.conditions)
        and allowed.issuperset((*lemma.conditions, *lemma.hypotheses))
    ]
    return fitting[-_MOST_LEMMAS:]


def _splits(statements: Sequence[Statement]) -> Iterator[Sequence[Case]]:
    """No cases; then the small values of a size by themselves, where a range or entry needs it."""
    yield WHOLE
    needs: dict[str, int] = {}
    for term in t.subterms(*(term for statement in statements for term in statement.terms)):
        spare = []
        if isinstance(term, t.Index):
            spare = [term.count]
        elif isinstance(term, t.Entry):
            for size, subscript in zip(term.matrix.shape, (term.row, term.column), strict=True):
                if subscript is not None and (place := t.size_of(subscript)):
                    spare += [size.minus(place), place.minus(t.ONE)]
        for size in spare:
            if len(size.parts) == 1 and size.constant < 0 < size.parts[0][1]:
                needs[size.parts[0][0]] = max(needs.get(size.parts[0][0], 0), -size.constant)
    for name, small in needs.items():
        if small <= _MOST_SMALL_CASES:
            yield cases(name, small)
