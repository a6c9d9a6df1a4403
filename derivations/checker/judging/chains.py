"""A chain as a whole, once its links are judged: its stray rows, and what it adds to the page."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from derivations.checker.findings import Finding
from derivations.checker.judging.established import Established, StepContext
from derivations.checker.judging.openness import is_unheard_of, looks_like_an_identity
from derivations.checker.judging.second_look import reconsidered
from derivations.checker.judging.stated import Standing, unknowns_of
from derivations.checker.reading import roles
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError, Operator, Relation, Statement, constant_value


def with_stray_rows(
    known: Established, chain: list[PageStep], found: list[Finding], context: StepContext
) -> list[Finding]:
    """In `a = b = c`, b is wrong if it differs from a, and a = c is proved."""
    found = reconsidered(known, chain, found, context)
    for k, (first, second) in enumerate(pairwise(chain)):
        pair = found[k : k + 2]
        are_refuted = all(each.verdict == "refuted" for each in pair)
        if first.sign != "=" or second.sign != "=":
            continue
        if not are_refuted and "open-context" not in [each.code for each in pair]:
            continue
        if any(each.verdict not in ("undecided", "refuted") for each in pair):
            continue
        with suppress(DerivationsError):
            around = _between(known, context, first, second)
            row = _between(known, context, first, first).terms[1]
            # A row with another symbol of the page may only put in a name, and take it back.
            new = unknowns_of(row) - unknowns_of(*around.terms)
            is_own = all(is_unheard_of(known, first, each) for each in new)
            # In a = 0 = c, the middle row is a condition.
            may_stray = are_refuted or (is_own and unknowns_of(row))
            if may_stray and known.judge(around, [*known.assumed, *context.local], refute=False):
                line = first.position.line
                message = f"the right side on line {line} is wrong: the rows around it are equal"
                found[k : k + 2] = [
                    replace(each, verdict="refuted", message=message, code="stray-row")
                    if each.code == "open-context"
                    else each
                    for each in pair
                ]
                if all(f.verdict == "refuted" and not f.repeats_slip for f in found[k : k + 2]):
                    found[k : k + 2] = _as_one_slip(found[k], found[k + 1], message)
    return found


def _between(
    known: Established, context: StepContext, first: PageStep, last: PageStep
) -> Statement:
    """Links that agree on the rows between them need not be read again."""
    numbers = range(first.number, last.number + 1)
    links = [context.claims[k] for k in numbers if k in context.claims]
    are_equations = all(isinstance(link, Relation) and link.sign == "=" for link in links)
    are_joined = all(above.terms[-1] == below.terms[0] for above, below in pairwise(links))
    if len(links) == len(numbers) and are_equations and are_joined:
        return Relation(links[0].terms[0], "=", links[-1].terms[-1])
    return roles.between(known.names, first, last)


def _as_one_slip(first: Finding, second: Finding, message: str) -> list[Finding]:
    """Only the row between them is wrong, so a repair of any other would mislead."""
    if first.repair and first.repair.side != "right":
        first = replace(first, message=message, repair=None)
    return [first, replace(second, message=message, repair=None, repeats_slip=True)]


def without_repeats(chain: list[PageStep], found: list[Finding]) -> list[Finding]:
    """An obstacle is named on the first link that it spoils."""
    named: dict[str, PageStep] = {}
    shown = []
    for step, each in zip(chain, found, strict=True):
        first = named.setdefault(each.message, step) if each.verdict == "unread" else step
        message = f"as on line {first.position.line}"
        shown.append(each if first is step else replace(each, message=message, code="unread-above"))
    return shown


def note_chain(
    known: Established, chain: list[PageStep], found: list[Finding], context: StepContext
) -> None:
    """Later steps may rest on what it says from end to end, unless it is likely to be wrong."""
    first, names = chain[0], known.names
    codes = {each.code for each in found}
    if codes & {"update", "stationary-point", "carried-slip", "loose-notation", "rounded"}:
        return
    is_doubtful = "doubtful-guess" in codes or any(f.verdict in ("refuted", "error") for f in found)
    if first.formula.mark == "given" or is_doubtful:
        return
    is_news = any(each.verdict not in ("proved", "defined") or each.hypotheses for each in found)
    if not (is_news or "value" in codes or first.labels):
        return
    is_supposed = found[0].verdict in ("given", "defined")
    if not is_supposed and names.is_still_to_be_shown(first):
        return
    if "conclusion" in first.formula.context.cues and codes != {"value"} and not first.case:
        return
    is_a_case = any(
        known.stated.rests_on_a_case(step, each.hypotheses) or roles.conditions_over(names, step)
        for step, each in zip(chain, found, strict=True)
    )
    with suppress(DerivationsError):
        failed = (step for step, each in zip(chain, found, strict=True) if each.counterexample)
        if any(_is_suspect(known, step, context.claims.get(step.number)) for step in failed):
            return
        is_proved = all(each.verdict == "proved" for each in found)
        for statement in _from_end_to_end(known, chain, context, is_proved):
            if statement.terms[0] != statement.terms[-1] or len(statement.terms) == 1:
                standing = _standing(first, found[0], statement, context)
                known.stated.add(statement, first, "rival" if is_a_case else standing)


def _is_suspect(known: Established, step: PageStep, link: Statement | None) -> bool:
    """A link that fails, and brings no news: a false identity, or a false consequence."""
    if link is None or "general" in step.formula.context.cues:
        return True
    own = unknowns_of(*link.terms)
    earlier = known.stated.in_reach(step)[:1]
    is_drawn = any(own == each.unknowns and each.standing != "value" for each in earlier)
    is_rewriting = step.number > 0 and own == unknowns_of(link.terms[0]) == unknowns_of(
        link.terms[-1]
    )
    return looks_like_an_identity(link) or is_rewriting or is_drawn


def _from_end_to_end(
    known: Established, chain: list[PageStep], context: StepContext, is_proved: bool
) -> list[Statement]:
    equations = [step for step in chain if step.sign in ("=", ":=", "=:")]
    if not equations or equations != chain[: len(equations)]:
        return roles.whole_chain(known.names, chain)
    if chain[0].chain.is_limited or (chain[0].chain.is_hedged and not is_proved):
        return []
    if len(chain) == 1 and context.claims:
        return [context.claims[0]]
    # A side that cannot be read spoils only its own links.
    for first, last in dict.fromkeys((a, b) for a in equations[:2] for b in equations[:-3:-1]):
        if first.number <= last.number:
            with suppress(Unread):
                return [_between(known, context, first, last)]
    return []


def _standing(step: PageStep, found: Finding, said: Statement, context: StepContext) -> Standing:
    chain = step.chain
    is_conditional = context.local or any(c.word not in v.DEFINING_WORDS for c in chain.conditions)
    is_in_a_run = context.premise or context.starts_run or chain.arrow
    if step.case or is_conditional or is_in_a_run or "case" in step.formula.context.cues:
        return "rival"
    if found.code == "constraint" and isinstance(said.terms[-1], Operator):
        return "rival"
    if found.code == "value" or (step.head and constant_value(said.terms[-1]) is not None):
        return "value"
    return "model" if found.code == "model" else "equation"
