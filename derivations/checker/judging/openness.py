"""Whether the context of a step is closed: the page says nothing more of its symbols."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derivations.checker.judging.established import Established
from derivations.checker.judging.stated import unknowns_of
from derivations.checker.reading.derivatives import derivatives_in
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import Base, Name, names_in
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.syntax import parse_text
from derivations.terms import (
    SCALAR,
    Apply,
    Binder,
    Derivative,
    Dimension,
    Index,
    Named,
    Scoped,
    Statement,
    Symbol,
    Term,
    Unknown,
    subterms,
)

_OF_AN_OPTIMUM = re.compile(
    r"zero|vanish|minim|maxim|optim|extrem|stationar|critical|sol[uv]|set(?:ting)?$|equat[ei]"
    r"|mode$|peak|best|least|estimat|mle$|ols$|condition|lagrang|equilibri|turning|flat|requir"
)


def _base(unknown: Symbol | Unknown) -> Base:
    names = names_in(parse_text(re.sub(r"#\d", "i", unknown.name)))
    return names[0].base if names else Base(unknown.name)


def letters_in(*terms: Term) -> set[str]:
    return {_base(each).text for each in unknowns_of(*terms)}


def bases(step: PageStep, claim: Statement | None) -> list[Base]:
    """Of the names that it shows, and of those behind its definitions."""
    written = [name.base for side in step.readable_sides for name in names_in(side)]
    written = [base for base in written if base.text not in v.INDEX_LETTERS]
    behind = (
        sorted(unknowns_of(*claim.terms), key=lambda each: each.name) if claim is not None else []
    )
    return list(dict.fromkeys([*written, *map(_base, behind)]))


def is_declared(known: Established, step: PageStep, reading: Reading[Statement]) -> bool:
    """Whether directives declare all its symbols, and so say all that there is to say."""
    claim = reading.value if isinstance(reading.value, Statement) else None
    meanings = [m for base in bases(step, claim) for m in known.names.scope.of_base(base)]
    meanings = [each for each in meanings if not isinstance(each.value, Dimension)]
    if reading.guesses or reading.doubts or not meanings:
        return False
    return all(each.by_directive for each in meanings if each.declared) and (
        claim is None or bool(unknowns_of(*claim.terms)) or any(m.by_directive for m in meanings)
    )


def _tie(known: Established, step: PageStep, base: Base) -> str | None:
    """Where the page says something of the name that is not read, unless a directive gives it."""
    meanings = known.names.scope.of_base(base)
    if meanings and all(each.by_directive for each in meanings):
        return None
    return step.formula.context.tied.get(base) or known.names.unread.ties.get(base)


def described(step: PageStep, claim: Statement) -> list[Symbol | Unknown]:
    """The symbols that words which are not read may be about."""
    own = unknowns_of(*claim.terms) if step.formula.context.cautions.is_wordy else set()
    is_a_function = re.compile(r"(?<!\{)\(").search
    return sorted((x for x in own if not is_a_function(x.name)), key=lambda x: x.name)


def is_unheard_of(known: Established, step: PageStep, unknown: Symbol | Unknown) -> bool:
    """Whether it is a plain symbol of which the page has said nothing."""
    statements = [*known.assumed, *(each.statement for each in known.stated.in_reach(step))]
    is_related = any(unknown in each.free for each in statements)
    is_tied = step.is_explained or _tie(known, step, _base(unknown))
    return isinstance(unknown, Symbol) and not is_related and not is_tied


def may_seek_an_optimum(step: PageStep, *, is_solvable: bool) -> bool:
    """Whether anything suggests that a derivative is set to zero, and not claimed to be so."""
    formula = step.formula
    needs_no_words = formula.follows_a_directive or not formula.context.page_words
    if step.note or (is_solvable and needs_no_words):
        return True
    return any(map(_OF_AN_OPTIMUM.match, formula.context.page_words))


def why_open(
    known: Established,
    step: PageStep,
    reading: Reading[Statement],
    used: Sequence[Statement],
    solved: Sequence[Statement],
) -> str | None:
    """What the page may know that a counterexample leaves out, as a clause.

    The counterexample respects the stated equations in `used`, and those being `solved`.
    """
    names = known.names
    claim = reading.value if isinstance(reading.value, Statement) else None
    own = bases(step, claim)
    if reading.doubts:
        return reading.doubts[0]
    is_open_to_words = not is_declared(known, step, reading)
    for name, why in names.unread.meanings.items():
        if name.base in own and (is_open_to_words or not name.scripts):
            if claim is None or str(name) in {each.name for each in unknowns_of(*claim.terms)}:
                return f"`{name}` {why}"
    if not is_open_to_words:
        return None
    if step.is_explained:
        return "it rests on a remark or an equation that is not read"
    if (claim is None or _has_a_convention(claim)) and (
        word := step.formula.context.cautions.unplain
    ):
        return f'words such as "{word}" are not read, and may say more of its symbols'
    for base in own:
        # Nothing more that is said of a scalar can make shapes fit.
        is_settled = claim is None and names.scope.says(Name(base), "scalar")
        if not is_settled and (tie := _tie(known, step, base)):
            return f"`{base}` {tie}"
    if claim is None:
        return None
    for part in subterms(*claim.terms):
        made = names.definitions.get(part.label) if isinstance(part, Named) else None
        if made and not unknowns_of(part) and unknowns_of(*claim.terms):
            return f"`{part.latex()}` has the numbers of line {made.position.line}"
    for stated in known.stated.in_reach(step):
        if stated.statement not in used and stated.unknowns & unknowns_of(*claim.terms):
            if not stated.unknowns - unknowns_of(*claim.terms) or stated.standing == "model":
                return f"line {stated.step.position.line} says more of its symbols"
    random = [_base(each) for each in unknowns_of(*claim.terms) if each.random]
    if random and step.formula.context.cautions.is_wordy:
        return "the words may say more of the law of its random variables"
    is_free = all(any(m.by_directive for m in names.scope.of_base(b)) for b in random)
    if random[1:] and not is_free and "general" not in step.formula.context.cues:
        return "its random variables may be independent: declare them with `random`"
    # With no words on the page, only its form can make it an equation to solve.
    is_identity = step.formula.follows_a_directive or all(map(unknowns_of, claim.terms))
    if is_identity and not step.formula.context.page_words:
        return None
    is_situated = "situated" in step.formula.context.cues and not derivatives_in(*claim.terms)
    if not solved and (is_situated or is_drawn_from_words(step, claim)):
        return "the words give a reason for it that is not read"
    if not solved and _may_be_a_condition(step, claim):
        return "no word says that it holds for all values"
    pinned = letters_in(*(term for each in solved for term in each.terms))
    if lone := sorted((letters_in(claim.terms[0]) ^ letters_in(claim.terms[-1])) - pinned):
        return f"`{lone[0]}` stands on one side only, and may be tied to the others"
    left, right = ({each.name for each in unknowns_of(claim.terms[k])} for k in (0, -1))
    if left - right and right - left and not solved:
        return f"`{min(left - right)}` stands on one side only, and may be tied to the others"
    return None


def _has_a_convention(claim: Statement) -> bool:
    """Words can change nothing in arithmetic but what a function means, as the base of a log."""
    return bool(claim.free) or any(isinstance(part, Apply) for part in subterms(*claim.terms))


def _is_lone_algebra(step: PageStep, claim: Statement) -> bool:
    """It is all of its display, and has only plain symbols that no directive declares."""
    formula = step.formula
    if len(formula.steps) > 1 or step.chain.is_continued or formula.follows_a_directive:
        return False
    is_plain = not any(isinstance(t, Named | Derivative | Scoped) for t in subterms(*claim.terms))
    return is_plain and bool(claim.free) and bool(formula.context.page_words)


def has_one_unknown(claim: Statement) -> bool:
    """One number, or the entries of one sequence with no sum over them."""
    if [each.shape for each in claim.free if isinstance(each, Term)] == [SCALAR]:
        return True
    has_indices = any(isinstance(each, Index) for each in claim.free)
    has_sums = any(isinstance(part, Binder) for part in subterms(*claim.terms))
    return has_indices and not has_sums and len(unknowns_of(*claim.terms)) == 1


def is_drawn_from_words(step: PageStep, claim: Statement) -> bool:
    """As in "the labels are ±1, so (y − f)² = (1 − yf)²"."""
    cues = step.formula.context.cues
    return "reasoned" in cues and "rewritten" not in cues and _is_lone_algebra(step, claim)


def may_state_a_property(step: PageStep, claim: Statement) -> bool:
    """What is true of one value, or by a symmetry, is often one edit from an identity."""
    if has_one_unknown(claim) and is_drawn_from_words(step, claim):
        return True
    formula, context = step.formula, step.formula.context
    if len(formula.steps) > 1 or step.chain.is_continued or formula.follows_a_directive:
        return False
    is_reasoned = "reasoned" in context.cues and "rewritten" not in context.cues
    is_described = any(base in context.tied for base in bases(step, None))
    return is_reasoned and is_described and not derivatives_in(*claim.terms)


def _may_be_a_condition(step: PageStep, claim: Statement) -> bool:
    """An inequality, or an equation in one unknown, that the words do not derive."""
    if step.formula.context.cues & {"derived", "conclusion", "general", "rewritten"}:
        return False
    return _is_lone_algebra(step, claim) and (step.sign != "=" or has_one_unknown(claim))


def looks_like_an_identity(claim: Statement) -> bool:
    """It has the same plain symbols on both sides, so that it tells nothing new of them."""
    sides = [unknowns_of(term) for term in claim.terms]
    is_plain = all(isinstance(each, Symbol) and not each.random for each in sides[0])
    return len(sides) == 2 and sides[0] == sides[1] and is_plain
