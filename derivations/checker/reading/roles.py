"""The role of a step, with its terms: it claims nothing, defines, assumes or asserts."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from derivations.checker.reading.derivatives import derivatives_in, is_derivative
from derivations.checker.reading.names import PageNames, is_circular
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import names_in
from derivations.readers.latex.reading import Reading, only, read_all
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.statements import stated, statement, within
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError, Named, Relation, ShapeError, Statement

_STEP_SIZES = (r"\alpha", r"\eta", r"\gamma", r"\epsilon", r"\nabla")
IsUnknown = Callable[[Statement], bool]


class NoClaim(NamedTuple):
    why: str


class Defines(NamedTuple):
    meaning: Meaning


class Assumes(NamedTuple):
    readings: list[Reading[Statement]]


class Asserts(NamedTuple):
    readings: list[Reading[Statement]]
    earlier: Meaning | None
    """The definition of the name that stands alone on its left, if it has one."""


def read_step(
    names: PageNames, step: PageStep, is_unknown: IsUnknown | None
) -> NoClaim | Defines | Assumes | Asserts:
    """While equations are being solved, `is_unknown` tells of `x = x` whether x is solved for."""
    if not step.is_algebra:
        if step.head or step.sign == r"\approx":
            names.unread.add(step)
        return NoClaim("it is no claim of algebra")
    if step.head and is_circular(step) and _is_update(step):
        return NoClaim("it updates a value, and claims nothing")
    if meaning := names.defined.get(step) or _new_meaning(names, step, is_unknown):
        return Defines(meaning)
    readings = _readings(names, step)
    guessed = {each.latex() for each in readings[0].guesses}
    for name in (name for side in step.readable_sides for name in names_in(side)):
        names.guessed.update(part for part, _ in name.readings() if str(part) in guessed)
    if step.formula.mark == "given" or step.formula.states_a_model:
        return Assumes(readings)
    return Asserts(readings, _own_definition(names, step) if step.head else None)


def _new_meaning(names: PageNames, step: PageStep, is_unknown: IsUnknown | None) -> Meaning | None:
    if not (step.head and names.may_define(step)):
        return None
    is_model = step.formula.states_a_model
    if is_model or is_unknown:
        # A name that reads as an unknown of the equations above is solved for, not defined.
        with suppress(DerivationsError):
            name = only(_readings(names, step)).terms[0]
            is_solved = is_unknown and is_unknown(Relation(name, "=", name))
            if not step.head.bracket and (is_model or is_solved):
                return None
    try:
        return names.meaning(step)
    except ShapeError as fault:
        names.unread.add(step)
        if is_model:
            raise Unread(str(fault)) from None
        raise


def _is_update(step: PageStep) -> bool:
    """θ := θ − ηg, or the same with a plain sign."""
    start = len(step.left)
    following = step.right[start : start + 1]
    repeats = step.right[:start] == step.left and bool(following) and following[0].kind == "SIGN"
    return step.sign == ":=" or (repeats and any(node.text in _STEP_SIZES for node in step.right))


def _readings(names: PageNames, step: PageStep) -> list[Reading[Statement]]:
    if not step.left:
        raise Unread(f"nothing stands before `{step.sign}`")
    readings = read_all(names.scope, partial(statement, step.left, step.sign, step.right))
    read, following = readings[0].value, step.following
    if isinstance(read, Relation) and following and following.has_zero_side:
        # ∂f/∂a = ∂f/∂b = 0 sets both to zero.
        found = [derivatives_in(side)[:1] for side in read.terms if is_derivative(side)]
        if len(found) == 2 and found[0][0].variable != found[1][0].variable:
            return read_all(names.scope, partial(statement, step.left, "=", following.right))
    return readings


def _own_definition(names: PageNames, step: PageStep) -> Meaning | None:
    """The meaning of a defined name that stands alone on the left again."""
    assert step.head is not None
    value = names.known_value(step)
    if not isinstance(value, Named) or is_circular(step) or step.chain.is_continued:
        return None
    for meaning, _ in names.scope.matching(step.head.name):
        if meaning.value == value and not meaning.declared:
            return meaning
    is_implied = not any(names.scope.matching(step.head.name)) and not value.parts
    return Meaning(step.head.name, value, by_directive=False) if is_implied else None


def is_where_definition(names: PageNames, step: PageStep) -> bool:
    """A "where" clause that gives a name its meaning, or gives it again."""
    with suppress(DerivationsError):
        if step.head and step.chain.word in v.DEFINING_WORDS:
            is_known = step in names.defined or _own_definition(names, step) is not None
            return is_known or names.may_define(step)
    return False


def side_conditions(names: PageNames, step: PageStep) -> list[Statement]:
    found: list[Statement] = []
    if step.chain.is_limited:
        return found
    for first, *_ in step.formula.chains:
        if first.chain in step.chain.conditions and not is_where_definition(names, first):
            try:
                found += stated(names.scope, first.chain)
            except DerivationsError:
                step.chain.is_hedged = True
    return found


def whole_chain(names: PageNames, chain: list[PageStep]) -> list[Statement]:
    """Of equations, the first side against the last, or the last link if it ends at zero."""
    last, layout = chain[-1], chain[-1].chain
    with suppress(DerivationsError), within(names.scope, layout):
        if layout.is_limited or not all(step.is_algebra for step in chain):
            return []
        if any(step.sign not in ("=", ":=") for step in chain):
            return stated(names.scope, layout)
        first = last.left if last.has_zero_side else last.side(0)
        return [only(read_all(names.scope, partial(statement, first, "=", last.right)))]
    return []
