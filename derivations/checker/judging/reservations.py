"""Verdicts that are withheld, because words which are not read may take away what they rest on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from derivations.checker.context import ANYTHING, SUPPOSED, Cautions, SupposedAt
from derivations.checker.findings import Finding
from derivations.checker.judging.established import Established
from derivations.checker.judging.reaches import beyond_reach
from derivations.checker.judging.stated import Stated
from derivations.checker.reading.prose import lexicon
from derivations.checker.reading.prose.notation import A_PLAIN_E
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.names import names_in
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.syntax import Run, walk
from derivations.terms import Expectation, subterms

_A_MEAN = re.compile(r"\\mathbb\{[EP]\}|\\Pr|\\operatorname\{(?:Var|Cov|Corr|Std)|\\sim")
_A_PART = re.compile(
    r"\b(?:tail|beyond|only|exceed\w*|region|over (?:the )?(?:positive|negative)"
    r"|(?:above|below|between|least|most) \d)"
)
_OF_CHANCE = re.compile(
    r"random|expect|means?$|averag|varia[nt]|covar|correl|probab|distrib|moment|independen|iid|nois"
    r"|(?:un)?bias|estimator|sampl|stochast|densit|law"
)
_OF_A_CAPITAL = re.compile(r"E ?(?:\\left)?\[[^\]]*[A-VX-Z]")
"""E[X] is a mean by custom. W may be the weights."""
_COUNTED = lexicon.vocabulary("discrete mass pmf bernoulli binomial poisson geometric categorical")
_SPREAD = lexicon.vocabulary("continuous density pdf normal gaussian exponential gamma beta")
"""Laws whose total is a sum, and those whose total is an integral."""
_A_RANGE = re.compile(r"\b(?:integra|sum)\w* (?:\w+ ){0,2}(?:over|from|between) (?P<range>[^,:]*)")


class Reservations:
    def __init__(self, known: Established) -> None:
        self._known = known
        self._unproved: dict[Chain, bool] = {}
        """The claims that are left open, and whether each fails under a law that was supposed."""

    def applied(self, chain: Sequence[PageStep], found: Sequence[Finding]) -> list[Finding]:
        found = [self._applied(*pair) for pair in zip(chain, found, strict=True)]
        if any(each.verdict in ("undecided", "unread") for each in found):
            premises = chain[0].formula.context.premises.values()
            has_a_law = any(each.is_of_chance for each in premises)
            fails = any(each.counterexample and _A_MEAN.search(each.read_as) for each in found)
            self._unproved[chain[0].chain] = has_a_law and fails
        return found

    def _applied(self, step: PageStep, found: Finding) -> Finding:
        if found.verdict not in ("proved", "refuted"):
            return found
        stated = self._known.stated.in_reach(step) if found.hypotheses else []
        used = [each for each in stated if each.statement.latex() in found.hypotheses]
        lines = [each.step.position.line for each in used if each.step.chain in self._unproved]
        unproved = f"it follows from line {lines[0]}, which is not proved" if lines else ""
        scope = self._known.names.scope
        doubts = _reservations(scope, step, found, used)
        sources = [*(each.step for each in used), *self._definitions(step, found)]
        out_of_reach = beyond_reach(scope, step, sources, found.hypotheses)
        if why := next(doubts, "") or next(out_of_reach, ""):
            return Finding(found.position, "undecided", why, found.read_as, code="doubtful-guess")
        is_suspect = any(self._unproved.get(each.step.chain) for each in used)
        if unproved and (is_suspect or step.formula.follows_a_directive):
            return Finding(found.position, "undecided", unproved, found.read_as)
        return replace(found, message=unproved) if unproved else found

    def _definitions(self, step: PageStep, found: Finding) -> Iterator[PageStep]:
        """Those of the names that it shows, unless it is proved without them."""
        names = self._known.names
        for base in dict.fromkeys(x.base for side in step.readable_sides for x in names_in(side)):
            is_listed = any(x.startswith(str(base)) and " = " in x for x in found.hypotheses)
            if is_listed or found.verdict == "refuted":
                labels = (getattr(each.value, "label", "") for each in names.scope.of_base(base))
                yield from filter(None, map(names.definitions.get, labels))


def _reservations(
    scope: NameScope, step: PageStep, found: Finding, used: Sequence[Stated]
) -> Iterator[str]:
    context, outcome = step.formula.context, "holds" if found.verdict == "proved" else "fails"
    for sign, word in context.cautions.signs.items():
        if re.search(sign, step.written) and not _is_settled(scope, step, sign):
            yield f'it {outcome} as such notation is usually meant, but "{word}" may say otherwise'
    if _may_be_an_error(step, found.read_as):
        yield rf"it {outcome} if `E` is a mean, but no word speaks of chance: write `\mathbb{{E}}`"
    if found.verdict != "proved":
        return
    # An equation that the step cites is meant to hold there.
    premises = {
        each.statement.latex(): SupposedAt(each.step.formula.context.cautions.sentence)
        for each in used
        if not {*each.step.labels} & {*step.cited} and _is_supposed(each)
    } | {**context.premises}
    for each in found.hypotheses:
        premise = premises.get(each)
        if premise and premise.is_of_chance and not _A_MEAN.search(found.read_as):
            # Only the support of the law is at stake, and the range of its parameters.
            premise = SupposedAt(premise.sentence)
        if premise and (word := _against(each, premise, context.cautions)):
            yield f'it holds if `{each}`, but "{word}" may take that back: if not, `assume` it'
    if word := _against_all_values(step):
        yield f'it holds for a total over all values, but "{word}" is not read: write it out'


def _may_be_an_error(step: PageStep, read_as: str) -> bool:
    """As the E(w) of a page on training may, or an energy."""
    context = step.formula.context
    is_described = context.cautions.is_wordy or "error" in context.page_words
    if not is_described or step.formula.follows_a_directive or _OF_A_CAPITAL.search(step.written):
        return False
    is_a_mean = re.search(A_PLAIN_E, step.written) and r"\mathbb{E}" in read_as
    return bool(is_a_mean) and not any(map(_OF_CHANCE.match, context.page_words))


def _is_settled(scope: NameScope, step: PageStep, sign: str) -> bool:
    """The page has defined the name, or else directives say what its signs mean."""
    names = (name for side in step.readable_sides for name in names_in(side))
    own = [name for name in names if sign and re.search(sign, f"{name.base}(,")]
    if own:
        return all(scope.of_base(name.base) for name in own)
    return step.formula.follows_a_directive and "\\[" not in sign


def _is_supposed(stated: Stated) -> bool:
    """Or drawn from what is, as an equation in moments is. The value of a name stands."""
    is_of_moments = any(isinstance(term, Expectation) for term in subterms(*stated.statement.terms))
    return is_of_moments or stated.step.head is None


def _against(hypothesis: str, premise: SupposedAt, cautions: Cautions) -> str:
    if premise.qualifier:
        return premise.qualifier
    for about, turn in cautions.turns.items():
        is_about_it = about == ANYTHING or (premise.letters and re.search(about, hypothesis))
        if is_about_it or (about == SUPPOSED and premise.letters):
            if turn.sentence > premise.sentence and turn.words[0] not in premise.words:
                return turn.words[0]
    later = [
        word
        for letter in sorted(premise.letters)
        for caveat in cautions.of_names.get(letter, ())
        if caveat.sentence > premise.sentence
        for word in caveat.words
    ]
    if premise.letters and cautions.sentence > premise.sentence:
        later += [*cautions.strange, *(cautions.situation.split() if premise.is_of_chance else ())]
    # The words of its own sentence are its subject, and no news.
    return "".join([word for word in later if word not in premise.words][:1])


def _against_all_values(step: PageStep) -> str:
    """A total with no limits is over all values, which matters where a step works one out."""
    counts = {len(_endless_totals(side)) for side in step.readable_sides}
    signed = (groupby(side, lambda node: node.kind == "SIGN") for side in step.readable_sides)
    parts = [tuple(part) for side in signed for is_a_sign, part in side if not is_a_sign]
    is_worked_out = len(counts) > 1 or not all(map(_endless_totals, parts))
    if not any(counts) or not is_worked_out or step.formula.follows_a_directive:
        return ""
    cautions, found = step.formula.context.cautions, list[str]()
    if said := _A_RANGE.search(f"{cautions.lead_in}, {cautions.unnamed}"):
        found += lexicon.other_words(said["range"], lexicon.ORDINARY | lexicon.LAWS)
        found += re.findall(r"\d+", said["range"])
    letters = {name.base.text for side in step.readable_sides for name in names_in(side)}
    words = step.formula.context.page_words
    signs = {sign for side in step.readable_sides for sign in _endless_totals(side)}
    for letter in sorted(letters & {*v.DENSITIES}):
        if len(signs) == 1:
            own, other = (_COUNTED, _SPREAD) if r"\sum" in signs else (_SPREAD, _COUNTED)
            found += sorted(other & words) if own.isdisjoint(words) else []
        caveats = cautions.of_names.get(letter, ())
        found += _A_PART.findall(cautions.lead_in)
        found += [word for each in caveats for word in each.words if word not in lexicon.LAWS]
    return "".join(found[:1])


def _endless_totals(side: Run) -> list[str]:
    nodes = (node for run in walk(side) for node in run if not node.script("^"))
    return [node.text for node in nodes if node.text in (*v.INTEGRALS, r"\sum")]
