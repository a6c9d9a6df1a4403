"""The one small edit after which a failing equation is proved.

A step that leans on what is not read is seldom one edit away from an identity, so a repair is
evidence of a slip. An edit that a common unstated property would explain is no such evidence.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from derivations import terms as t
from derivations.evaluator import precisely
from derivations.evaluator.model import Measure
from derivations.prover.edits import Edit, Kind, Side, edits
from derivations.prover.judging import spot_checked
from derivations.prover.lawless import without_laws
from derivations.prover.locating import Trail, trail
from derivations.prover.points import Finder, PointProblem
from derivations.prover.probing import Probe
from derivations.prover.search import (
    Budget,
    gives_a_free_value,
    has_a_lone_name,
    identities,
    prove,
    relevant,
)
from derivations.prover.sites import Site, sites
from derivations.terms import DerivationsError, Relation, Statement

if TYPE_CHECKING:
    from derivations.kernel import Theorem

_KINDS: tuple[Kind, ...] = (
    "sign", "factor", "exponent", "ratio", "inverse", "order", "transpose", "index", "count",
)  # fmt: skip
_FINDING_BUDGET, _BUDGET = 20_000, 40_000
_FEW = 3
_MOST_EDITS = 300
_MOST_UNSCREENED, _MOST_UNDEFINED = 30, 3
_MOST_PROOFS = 3
_SHORT = 4
_VALUES = (r"\min", r"\max", r"\inf", r"\sup", r"\lim")


@dataclass(frozen=True)
class Repair:
    statement: Statement
    """The equation as repaired."""
    words: str
    kind: Kind
    side: Side
    hypotheses: tuple[Statement, ...]
    """Those that its proof uses."""


@precisely()
def repair(claim: Statement, hypotheses: Sequence[Statement] = ()) -> Repair | None:
    """Of an equation."""
    if (
        not isinstance(claim, Relation)
        or claim.sign != "="
        or t.unseen_dependence(claim, hypotheses)
    ):
        return None
    given = relevant(claim, hypotheses)
    # No edit adds or removes a name.
    if gives_a_free_value(claim, given) or has_a_lone_name(claim, given):
        return None
    budget = Budget.short()
    with suppress(DerivationsError):
        for edit in islice(_likely(claim, given), _MOST_PROOFS):
            if _states_a_property(claim) or _is_a_reflection(claim, edit):
                return None
            theorem = prove(edit.statement, given, patient=False, budget=budget)
            if theorem and _is_telling(claim, edit, theorem):
                return Repair(
                    edit.statement, edit.words(), edit.kind, edit.side, theorem.hypotheses
                )
    return None


def _likely(claim: Relation, given: Sequence[Statement]) -> Iterator[Edit]:
    """Those that the numbers bear out. Where they say nothing, the normal form decides."""
    probe = _probe(claim, given)
    if as_written := probe.opinion(claim):
        return
    # A fixed rule shows cheaply what holds under the sign, and only true totals show the rest.
    truly = probe.opinion_by_true_totals(claim) if _has_true_totals(probe.problem) else None
    if truly:
        return
    probe.finder.work.left = _BUDGET if probe.found else 0
    probe.finder.ran_out = not probe.found
    clues = trail(claim, probe) if as_written is False else Trail()

    def is_suspect(site: Site) -> bool:
        # Under a fixed rule, a total moves with what its true value is free of.
        return (truly is False and not site.is_integrated) or clues.leads_to(site)

    is_identity = cache(partial(identities, claim))
    # Beside a claim that has values, an edit has none mostly because it is undefined.
    unscreened = _MOST_UNSCREENED if as_written is None else _MOST_UNDEFINED
    for edit in islice(filter(_is_small, edits(claim, _KINDS, is_suspect)), _MOST_EDITS):
        opinion, is_outside = probe.opinion(edit.statement), not edit.site.is_integrated
        if opinion or (
            truly is False and is_outside and probe.opinion_by_true_totals(edit.statement)
        ):
            yield edit
        elif opinion is None and unscreened and (as_written is None or _flips_a_term(edit)):
            unscreened -= 1
            if is_identity()(edit.statement):
                yield edit
        elif opinion is None and probe.finder.ran_out:
            return


def _flips_a_term(edit: Edit) -> bool:
    """As from log(−1 − p) to log(1 − p), and not from log p to log(−p)."""
    site = edit.site
    return edit.kind == "sign" and (isinstance(site.parent, t.Add) or isinstance(site.term, t.Neg))


def _has_true_totals(problem: PointProblem) -> bool:
    """Whether they differ from those of a fixed rule, and are within reach."""
    is_nested = any(type(x) is t.Integral and x.variable.shape != t.SCALAR for x in problem.written)
    return problem.has_endless_totals and not is_nested and not problem.under_improper


def _probe(claim: Relation, given: Sequence[Statement]) -> Probe:
    """With as many of the hypotheses as can be met at little cost."""
    near = relevant(claim, [h for h in given if not isinstance(h, t.Predicate)], _FEW)
    for hypotheses in dict.fromkeys([(*given,), (*near,), ()]):
        finder = Finder(_FINDING_BUDGET)
        probe = Probe(claim, hypotheses, finder, Measure.FIXED_RULE)
        if any(probe.points(1)):
            break
    probe.finder.work.left = _BUDGET if probe.found else 0
    return probe


def _states_a_property(claim: Relation) -> bool:
    """Whether one edit is all that a short step says, as in f(−x) = f(x) or x = 2x."""
    is_short = min(len(sites(side)) for side in claim.terms) <= _SHORT
    changed = (edit.statement for edit in islice(edits(claim, _KINDS), _MOST_EDITS))
    return is_short and any(each.left == each.right for each in changed)


def _is_a_reflection(claim: Relation, edit: Edit) -> bool:
    """Whether it holds with −s for the s of a sum over a set, which may be {−1, 1}."""
    for site in sites(getattr(claim, edit.side)) if edit.kind == "sign" else ():
        total = site.term
        if isinstance(total, t.Integral) and total.domain.kind == "set":
            body = t.substitute(total.body, {total.variable: -total.variable})
            mirrored = site.put(total.over(total.variable, total.domain, [body]))
            other = claim.right if edit.side == "left" else claim.left
            if prove(t.relate(mirrored, "=", other), search=False, budget=Budget.short()):
                return True
    return False


def _is_small(edit: Edit) -> bool:
    site, excuse = edit.site, edit.change.excused_by
    if excuse and not all(isinstance(x, t.Index) for x in excuse.free):
        return False
    # Within a sum, a factor n is the gap between a mean and a total, which words may explain.
    if edit.kind == "count" and site.bound:
        return False
    # A minimum over b is blind to the sign of b, and a limit to that of a term that vanishes.
    if any(isinstance(x, t.Operator) and x.function.name.startswith(_VALUES) for x in site.above):
        return False
    # An unknown function may be even, or blind to scale as arg min is.
    return not site.under or (edit.kind == "sign" and isinstance(site.parent, t.Add))


def _is_telling(claim: Relation, edit: Edit, theorem: Theorem) -> bool:
    """Whether the proof is not vacuous, and leaves the claim as written unproved."""
    is_derived = any(isinstance(h, Relation) and h.sign == "=" for h in theorem.hypotheses)
    if is_derived and any(map(t.constant_value, claim.terms)) and edit.site.parent is None:
        return False  # x = −1 after x = 1 is another case, and no slip.
    is_arithmetic = None not in map(t.constant_value, claim.terms)
    if not is_arithmetic and prove(
        t.relate(getattr(edit.statement, edit.side), "=", 0), search=False, budget=Budget.short()
    ):
        return False  # The other side is more likely misread, as when Var(p) is the variance at p.
    if not spot_checked(edit.statement, theorem, (), Budget.short()):
        again = without_laws(theorem, ())
        if not again or not spot_checked(edit.statement, *again, Budget.short()):
            return False
    both = Probe(claim, [*theorem.hypotheses, *theorem.conditions], Finder(3 * _BUDGET))
    return not both.opinion(claim)
