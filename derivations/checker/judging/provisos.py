"""What a proof takes for granted, against what its page grants and what the words let in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from derivations import terms as t
from derivations.checker.context import Mentions, Waiver
from derivations.checker.judging.conventions import Conventions
from derivations.checker.judging.established import Established, StepContext
from derivations.checker.judging.openness import letters_in
from derivations.checker.reading.prose.waivers import waivers_beside
from derivations.checker.reading.steps import PageStep
from derivations.evaluator.totals import is_finite
from derivations.prover import Verdict, satisfiable
from derivations.prover.degenerate import fails_over_nothing
from derivations.prover.outside import fails_as, is_strict, related
from derivations.prover.overreach import ADVICE, listed, ungranted, why_it_overreaches
from derivations.prover.points.problem import size_names_in
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.reading import Reading
from derivations.terms import Predicate, Property, Relation, Sign, Statement, Term, ordinary
from derivations.terms.conditions import is_a_kink, ordinary_conditions

_OF_A_SCALE = re.compile(
    r"deviation|varian|scale|nois|normal|gauss|width|spread|error|singular|volatil|sd$|std$|kernel"
)
_SMOOTH = re.compile(r"smooth|continuous(?:ly)?|differentiable|antiderivative|primitive")
_ROUGH = re.compile(r"discrete|discontin|piecewise|almost|nowhere|except")


@dataclass
class Provisos:
    known: Established
    step: PageStep
    context: StepContext
    reading: Reading[Statement]
    assumed: Sequence[Statement]
    proof: Verdict

    def objection(self) -> str:
        """Why the proof may not stand, if there is a reason."""
        return "" if self.proof.claim is None else next(filter(None, self._objections()), "")

    @property
    def _claim(self) -> Statement:
        assert self.proof.claim is not None
        return self.proof.claim

    @cached_property
    def _given(self) -> list[Statement]:
        return [*self.proof.hypotheses, *self.assumed]

    def _objections(self) -> Iterator[str]:
        formula, more = self.step.formula, self._further_grounds
        words = formula.context.page_words
        is_filled = "nonempty" in words or {"non", "empty"} <= words
        is_for_all = any(each.kind == "any value" for each in formula.context.cautions.waivers)
        yield why_it_overreaches(
            self.proof,
            self.assumed,
            more,
            may_be_empty=not is_filled,
            by_custom=not formula.follows_a_directive and not is_for_all,
        )
        for waiver in (*formula.context.cautions.waivers, *waivers_beside(formula.display.text)):
            if need := next(filter(None, self._left_out(waiver)), ""):
                yield f'it holds if {need}, but "{waiver.words}" may say otherwise: {ADVICE}'
        yield self._against_a_scale()
        yield self._against_positive_densities()
        yield self._against_smoothness()
        yield self._from_end_to_end()

    def _further_grounds(self) -> list[Statement]:
        stated = self.known.stated.grounds(self._claim, self.step)
        customs = Conventions(self.known.names.scope, self.step, self._claim).found()
        return [*(x for each in stated for x in each), *customs]

    def _from_end_to_end(self) -> str:
        """In |x| = √x √x = x, each link holds where it is defined, and the chain does not."""
        link, proofs, number = self.proof, self.context.proofs, self.step.number
        if self.step.chain.is_continued and self.known.last_proof:
            proofs.setdefault(-1, self.known.last_proof)
        proofs[number] = self.known.last_proof = link
        above = proofs.get(number - 1)
        if above is None or (whole := _joined(above.claim, link.claim)) is None:
            return ""
        hypotheses = dict.fromkeys([*above.hypotheses, *link.hypotheses])
        conditions = dict.fromkeys([*above.conditions, *link.conditions])
        both = Verdict("proved", whole, hypotheses=(*hypotheses,), conditions=(*conditions,))
        # What its ends need has been tried with the links themselves.
        inner = tuple(x for x in conditions if x not in t.conditions(whole))
        needs = ungranted(replace(both, conditions=inner), self.assumed, self._further_grounds)
        if needs:
            return f"it equals the start of its chain only if {listed(needs)}: {ADVICE}"
        proofs[number] = self.known.last_proof = both
        return ""

    @cached_property
    def _guessed_scales(self) -> list[Statement]:
        """The σ > 0 that the proof uses, where nothing but the letter says so."""
        scope = self.known.names.scope
        return [
            each
            for each in self.reading.implied
            if each in self.proof.hypotheses and each not in self.known.assumed
            if letters_in(*each.terms) == {r"\sigma"}
            if not any(
                scope.says(scope.origins[x], "positive") for x in each.free & {*scope.origins}
            )
        ]

    def _against_a_scale(self) -> str:
        """The page may give σ another range, or another meaning."""
        guessed, context = self._guessed_scales, self.step.formula.context
        if not guessed:
            return ""
        has_a_range = any(x.free == guessed[0].free for x in self.known.assumed)
        is_glossed = context.mentions.get(r"\sigma", Mentions()).unread
        if not has_a_range and (not is_glossed or any(map(_OF_A_SCALE.search, context.page_words))):
            return ""
        used = tuple(x for x in self.proof.hypotheses if x not in guessed)
        proof = replace(self.proof, hypotheses=used, conditions=tuple(guessed))
        needs = listed(ungranted(proof, [x for x in self.assumed if x not in guessed]))
        return needs and f"it holds if {needs}, but the page may say otherwise: {ADVICE}"

    def _against_positive_densities(self) -> str:
        """That a density is positive serves to divide by it, and settles no comparison."""
        claim = self._claim
        written = list(t.subterms(*claim.terms))
        compared = t.subterms(*filter(is_a_kink, written))
        has_totals = any(isinstance(x, t.Integral) for x in written)
        is_at_stake = any(map(ordinary.is_a_density, written if is_strict(claim) else compared))
        if not is_at_stake:
            return ""
        is_guessed = any("is positive, and" in each for each in self.reading.listed)
        if self.step.formula.follows_a_directive and not is_guessed:
            return ""
        # No few points show where densities overlap.
        if has_totals or fails_as(claim, self._given, ordinary.with_zero_densities):
            return "it holds only where no density is zero: if that is meant, declare a `density`"
        return ""

    def _against_smoothness(self) -> str:
        """That f′ is written does not make f smooth all along an interval: it may have a jump."""
        context, scope = self.step.formula.context, self.known.names.scope
        smooth = (x.terms[0] for x in self.proof.conditions if _is_named(x, "smooth"))
        for call in (x for x in smooth if isinstance(x, t.Call) and t.free_variables(x)):
            said = [x for x in self.assumed if call.function in x.free]
            is_rough = any(map(is_a_kink, t.subterms(*(side for x in said for side in x.terms))))
            keys = (
                scope.key(Name(x.base)) for side in self.step.readable_sides for x in names_in(side)
            )
            is_described = any(context.mentions.get(key, Mentions()).unread for key in keys)
            is_vouched = self.step.formula.follows_a_directive or (
                any(map(_SMOOTH.fullmatch, context.page_words))
                and not any(map(_ROUGH.match, context.page_words))
            )
            if is_rough or (not is_vouched and (is_described or _has_an_event(call))):
                need = f"`{call.latex()}` is smooth all along the interval"
                return f"it holds if {need}, but the page may say otherwise: if not, say so"
        return ""

    def _left_out(self, waiver: Waiver) -> Iterator[str]:
        """What the proof needs, and the words give up."""
        needs = [x for x in self.proof.conditions if x not in self.assumed]
        about = [x for x in needs if not waiver.letters or waiver.letters & letters_in(*x.terms)]
        only_about = [x for x in about if letters_in(*x.terms) <= waiver.letters]
        match waiver.kind:
            case "negative" | "any value":
                bounds = [
                    x for x in [*only_about, *self._guessed_scales] if isinstance(x, Relation)
                ]
                bounds = [x for x in bounds if letters_in(*x.terms) <= waiver.letters]
                if waiver.kind == "negative":
                    yield self._unless_negative(bounds)
                else:
                    yield from (listed([x]) for x in bounds if self._is_a_limit(x))
                yield from map(self._unless_any_number, self._sizes(waiver))
            case "singular":
                own = only_about if waiver.letters else [x for x in about if len(x.free) == 1]
                yield from (listed([x]) for x in own if isinstance(x, Property))
            case "no size":
                yield from map(self._unless_any_number, self._sizes(waiver))
            case "zero":
                yield from (self._unless_at(0, size) for size in self._sizes(waiver))
            case "empty":
                yield fails_over_nothing(self._claim, self._given)
                yield from (self._unless_at(0, size) for size in self._sizes(waiver))
            case "divergent":
                yield from (listed([x]) for x in about if _is_named(x, "converges"))
            case "convergent":
                yield from (listed([x]) for x in about if _is_a_double_total(x))
            case "rough":
                yield from (listed([x]) for x in about if _is_named(x, "smooth", "exchange"))

    def _is_a_limit(self, condition: Statement) -> bool:
        """Whether it leaves out a value that the hypotheses allow."""
        if condition in self._guessed_scales:
            return True
        if condition not in ordinary_conditions(self._claim):
            return False
        given = related(condition, (), self.assumed)
        return self.known.judge(condition, given).status == "refuted"

    def _unless_negative(self, bounds: Sequence[Statement]) -> str:
        needed = {*ordinary_conditions(self._claim), *self._guessed_scales}
        for bound in (x for x in bounds if x in needed):
            signs = [t.relate(x, "<", 0) for x in t.free_symbols(*bound.terms)]
            if signs and not satisfiable([bound, *signs], self.known.new_budget()):
                return listed([bound])
        return ""

    def _sizes(self, waiver: Waiver) -> list[t.Dimension]:
        names = (name for name in size_names_in(self._claim) if name in waiver.letters)
        return list(map(t.Dimension, names))

    def _unless_any_number(self, size: t.Dimension) -> str:
        """Where it counts nothing, the letter is only a size elsewhere on the page."""

        def freed(term: Term) -> Term:
            return t.Symbol(size.name) if term == size else t.map_children(term, freed)

        if size.name in size_names_in(self._claim.map(freed)):
            return self._unless_at(0, size) or self._unless_at(-2, size)
        return f"{size.name} is a positive integer" * fails_as(self._claim, self._given, freed)

    def _unless_at(self, value: int, size: t.Dimension) -> str:
        emptied = partial(ordinary.over_nothing, empty=size, size=value)
        return f"{size.name} > 0" * fails_as(self._claim, self._given, emptied)


def _joined(above: Statement | None, below: Statement | None) -> Relation | None:
    if not (isinstance(above, Relation) and isinstance(below, Relation)):
        return None
    signs: set[Sign] = {above.sign, below.sign} - {"="}
    if above.right != below.left or "!=" in signs or len({sign[0] for sign in signs}) > 1:
        return None
    return Relation(above.left, min(signs, key=len, default="="), below.right)


def _is_named(condition: Statement, *names: str) -> bool:
    return isinstance(condition, Predicate) and condition.name in names


def _has_an_event(call: t.Call) -> bool:
    return re.search(r"[<>]|\\[lg]eq?\b", call.function.name) is not None


def _is_a_double_total(condition: Statement) -> bool:
    totals = (x for x in t.subterms(*condition.terms) if isinstance(x, t.Integral))
    return _is_named(condition, "converges") and sum(not is_finite(x.domain) for x in totals) > 1
