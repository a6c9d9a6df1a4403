"""The role of a step, with its terms: it claims nothing, defines, assumes or asserts."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from derivations.checker.reading.constants import is_up_to_a_constant, up_to_a_constant
from derivations.checker.reading.derivatives import derivatives_in, is_derivative
from derivations.checker.reading.names import PageNames, is_circular
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.layout import chains
from derivations.readers.latex.names import Base, name_of, names_in
from derivations.readers.latex.nodes import is_grouping
from derivations.readers.latex.prescan import is_differential
from derivations.readers.latex.reading import Reading, ReadState, only, read_all
from derivations.readers.latex.scope import Meaning
from derivations.readers.latex.statements import stated, statement, within
from derivations.readers.latex.syntax import Run, spell, walk
from derivations.readers.latex.ties import is_an_optimiser
from derivations.readers.latex.tokens import Unread
from derivations.readers.latex.vocabulary import INTEGRALS
from derivations.terms import (
    SCALAR,
    DerivationsError,
    Dimension,
    Named,
    Relation,
    ShapeError,
    Statement,
    Term,
    subterms,
)

_STEP_SIZES = (r"\alpha", r"\eta", r"\gamma", r"\epsilon", r"\nabla")
_INEXACT = (r"\approx", r"\simeq", r"\ll", r"\gg", r"\in")
_LINKS = (r"\log", "log", "logit")
_DERIVING = {"conclusion", "derived", "goal", "reasoned", "rewritten", "worked out"}
IsUnknown = Callable[[Statement], bool]


class NoClaim(NamedTuple):
    why: str


class Defines(NamedTuple):
    meaning: Meaning


class Assumes(NamedTuple):
    """A directive marks it as a hypothesis."""

    readings: list[Reading[Statement]]


class Supposes(NamedTuple):
    """Its form shows it to be a condition: a model, a constraint or an update."""

    code: str
    why: str


class Sets(NamedTuple):
    """It gives a name a number."""

    statement: Statement


class Asserts(NamedTuple):
    readings: list[Reading[Statement]]
    earlier: Meaning | None
    """The definition of the name that stands alone on its left, if it has one."""


Role = NoClaim | Defines | Sets | Assumes | Supposes | Asserts


def read_step(names: PageNames, step: PageStep, is_unknown: IsUnknown | None) -> Role:
    """While equations are being solved, `is_unknown` tells of `x = x` whether x is solved for."""
    is_marked = step.formula.mark == "given"
    if step.sign == r"\leftarrow" or (step.head and is_circular(step) and _is_update(step)):
        return Supposes("update", "it updates a value")
    if step.sign == r"\sim" and step.number == 0:
        return Supposes("model", "it states a law")
    if not is_marked and (condition := _condition(step)):
        return condition
    if not step.is_algebra:
        if step.sign not in _INEXACT and not _is_a_mapping(step):
            raise Unread(f"`{step.sign}` makes a claim that cannot be checked")
        names.unread.add(step)
        return NoClaim("it claims nothing exact")
    if _is_a_differential(step) or _has_bare_differentials(names, step):
        raise Unread("differentials are not read: write it with derivatives")
    if step in names.defined:
        return Defines(names.defined[step])
    if not is_marked and (_is_a_model(names, step) or _is_a_link_function(names, step)):
        return Supposes("model", "it states a model")
    if not is_marked and _is_a_recursion(names, step):
        return Supposes("model", "it states a recursion")
    if meaning := _new_meaning(names, step, is_unknown):
        return _value(names, step, meaning) or Defines(meaning)
    found = readings(names, step)
    guessed = {each.latex() for each in found[0].guesses}
    for name in (name for side in step.readable_sides for name in names_in(side)):
        names.guessed.update(part for part, _ in name.readings() if str(part) in guessed)
    if is_marked:
        return Assumes(found)
    return Asserts(found, _own_definition(names, step) if step.head else None)


def _condition(step: PageStep) -> Supposes | None:
    chain = step.chain
    if chain.is_constraint:
        return Supposes("constraint", "it is a constraint")
    if "H" in chain.label:
        return Supposes("constraint", "it is a hypothesis to test")
    if _is_an_ordering(step):
        return Supposes("constraint", "it puts a list in order")
    if step.number == 0 and step.head and not step.head.bracket and step.sign in ("=", ":="):
        if any(map(is_an_optimiser, step.readable_sides[1:])):
            return Supposes("constraint", "it names the solution of a problem")
    return None


def _is_an_ordering(step: PageStep) -> bool:
    """As x₁ ≤ x₂ ≤ … ≤ xₙ does."""
    sides = [side for side in step.sides if not isinstance(side, Unread)]
    is_ordered = any(sign.text in v.ORDERS for sign in step.chain.signs)
    if not is_ordered or not any(spell(side) == r"\dots" for side in sides):
        return False
    names = [name_of(side[0]) for side in sides if len(side) == 1]
    members = [name.base for name in names if name and name.scripts]
    is_plain = all(len(side) == 1 or spell(side) == r"-\infty" for side in sides)
    return is_plain and len(members) > 1 and len({*members}) == 1


def _is_a_differential(step: PageStep) -> bool:
    """d(xy) = x dy + y dx, where d is neither a factor nor a function."""
    if len(step.readable_sides) < 2 or [node.text for node in step.left] != ["d", "("]:
        return False
    is_one_argument = not any(node.text == "," for node in step.left[1].arguments[0])
    inside = {name.base.text for name in names_in(step.left[1:])}
    pairs = pairwise(node.text for node in step.right)
    return is_one_argument and any(mark == "d" and after in inside for mark, after in pairs)


def _has_bare_differentials(names: PageNames, step: PageStep) -> bool:
    """An upright d before a letter, or a d before two different ones, as in x dy = y dx."""
    runs = list(step.readable_sides)
    is_name = names.scope.of_base(Base("d")) or "d" in names.scope.prescan.sizes
    if is_name or any(node.text in (*INTEGRALS, "/") for run in runs for node in run):
        return False
    fractions = [node.arguments for run in runs for node in run if node.kind == "FRACTION"]
    runs += [above for above, below in fractions if below and not is_differential(below[0])]
    pairs = [pair for run in runs for pair in pairwise(run) if pair[0].text == "d"]
    pairs = [(d, x) for d, x in pairs if x.kind == "LETTER" and not d.scripts]
    is_upright = any(d.end - d.at > 1 for d, _ in pairs)
    return is_upright or len({x.text for _, x in pairs} & {*"rtuvxyz"}) > 1


def _is_a_mapping(step: PageStep) -> bool:
    sides = (side for side in step.sides[:1] if not isinstance(side, Unread))
    return step.sign == r"\to" and any(node.text == ":" for side in sides for node in side)


def _is_a_model(names: PageNames, step: PageStep) -> bool:
    """One equation beside a law, which gives a name in terms of what is drawn, or in one case."""
    if len(step.chain.signs) > 1 or step.chain.arrow or not step.formula.laws:
        return False
    if step.formula.has_rivals:
        return True
    if not step.head or step.head.bracket or not step.noise:
        return False
    with suppress(DerivationsError):
        return bool(readings(names, step))
    return not names.may_define(step)


def _is_a_link_function(names: PageNames, step: PageStep) -> bool:
    """log μ = ... or logit(p) = ..., where no display has shown the name and no word derives it."""
    if step.sign != "=" or len(step.chain.signs) > 1 or len(step.readable_sides) < 2:
        return False
    link, *inside = step.left or (None,)
    if link is None or link.text not in _LINKS or link.scripts or len(inside) != 1:
        return False
    inside = list(inside[0].arguments[0]) if is_grouping(inside[0]) else inside
    name = name_of(inside[0]) if len(inside) == 1 else None
    if not name or str(name) in ("e", r"\pi") or step.chain.arrow:
        return False
    if step.formula.follows_a_directive or not names_in(step.right):
        return False
    is_new = names.is_first_to_show(step, name.base) and not names.scope.of_base(name.base)
    is_circular = any(other.base == name.base for other in names_in(step.right))
    return is_new and not is_circular and not step.formula.context.cues & _DERIVING


def _is_a_recursion(names: PageNames, step: PageStep) -> bool:
    """A new name such as xₖ₊₁, which cannot be defined for each k."""
    scripts = [
        run for _, script in (step.head.name.scripts if step.head else ()) for run in walk(script)
    ]
    if not any(node.text == "+" for run in scripts for node in run) or not names.may_define(step):
        return False
    try:
        names.meaning(step)
    except DerivationsError as fault:
        return isinstance(fault, Unread) and len(step.chain.signs) == 1
    return False


def _new_meaning(names: PageNames, step: PageStep, is_unknown: IsUnknown | None) -> Meaning | None:
    if not (step.head and names.may_define(step)):
        return None
    if step.is_a_goal:
        return None
    if is_unknown and not step.head.bracket:
        # A name that reads as an unknown of the equations above is solved for, not defined.
        with suppress(DerivationsError):
            name = only(readings(names, step)).terms[0]
            if is_unknown(Relation(name, "=", name)):
                return None
    try:
        return names.meaning(step)
    except ShapeError:
        names.unread.add(step)
        raise


def _value(names: PageNames, step: PageStep, meaning: Meaning) -> Sets | None:
    """The name stays a symbol, so that what holds for any value is still judged as such."""
    value = meaning.value
    is_number = not value.free and value.shape == SCALAR and not _has_sizes(value)
    if is_number and step.sign == "=" and not meaning.parameters and not meaning.indices:
        with suppress(DerivationsError):
            read = only(readings(names, step))
            return Sets(read) if read.terms[0].free else None
    return None


def _has_sizes(term: Term) -> bool:
    return any(isinstance(part, Dimension) for part in subterms(term))


def _is_update(step: PageStep) -> bool:
    """θ := θ − ηg, or the same with a plain sign."""
    start = len(step.left)
    following = step.right[start : start + 1]
    repeats = step.right[:start] == step.left and bool(following) and following[0].kind == "SIGN"
    is_alone = len(step.chain.signs) == 1 and step.head is not None and not step.head.bracket
    if is_alone and step.sign == "=" and "update" in step.formula.context.cues:
        return True
    return step.sign == ":=" or (repeats and any(node.text in _STEP_SIZES for node in step.right))


def readings(names: PageNames, step: PageStep) -> list[Reading[Statement]]:
    if not step.left:
        raise Unread(f"nothing stands before `{step.sign}`")
    found = read_all(names.scope, _link(step, step.left, step.sign, step.right))
    read, following = found[0].value, step.following
    if isinstance(read, Relation) and following and following.has_zero_side:
        # ∂f/∂a = ∂f/∂b = 0 sets both to zero.
        outer = [derivatives_in(side)[0] for side in read.terms if is_derivative(side)]
        if len(outer) == 2 and outer[0].variable != outer[1].variable:
            return read_all(names.scope, partial(statement, step.left, "=", following.right))
    return found


def _link(step: PageStep, left: Run, sign: str, right: Run) -> Callable[[ReadState], Statement]:
    if not is_up_to_a_constant(left, sign, right):
        return partial(statement, left, sign, right)
    start = left if isinstance(step.sides[0], Unread) else step.sides[0]
    return partial(up_to_a_constant, start, left, sign, right)


def between(names: PageNames, first: PageStep, last: PageStep) -> Statement:
    """From the left side of one link to the right side of a later one."""
    with within(names.scope, last.chain):
        return only(read_all(names.scope, _link(last, first.left, "=", last.right)))


def _own_definition(names: PageNames, step: PageStep) -> Meaning | None:
    """The meaning of a defined name that stands alone on the left again."""
    assert step.head is not None
    value = names.known_value(step)
    if not isinstance(value, Named) or is_circular(step) or step.chain.is_continued:
        return None
    for meaning, _ in names.scope.matching(step.head.name):
        # Under a new heading, g(p, q) = ... may be another g than that of g(s, t).
        is_renamed = getattr(meaning.value, "label", "") == value.label and _is_elsewhere(
            names, step, value
        )
        if (meaning.value == value or is_renamed) and not meaning.declared:
            return meaning
    is_implied = not any(names.scope.matching(step.head.name)) and not value.parts
    return Meaning(step.head.name, value, by_directive=False) if is_implied else None


def _is_elsewhere(names: PageNames, step: PageStep, call: Named) -> bool:
    made = names.definitions.get(call.label)
    arguments = step.head.arguments if step.head else []
    is_general = all(node.kind == "LETTER" for argument in arguments for node in argument)
    return is_general and made is not None and made.formula.heading != step.formula.heading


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


def conditions_over(names: PageNames, step: PageStep) -> list[Statement]:
    """What a relation over the sign, such as `a > 0`, supposes for that one link."""
    with suppress(DerivationsError):
        found = chains(step.note)
        if all(chain.signs and not chain.word for chain in found):
            return [each for chain in found for each in stated(names.scope, chain)]
    return []


def whole_chain(names: PageNames, chain: list[PageStep]) -> list[Statement]:
    """Of equations, the first side against the last, or the last link if it ends at zero."""
    last, layout = chain[-1], chain[-1].chain
    with suppress(DerivationsError), within(names.scope, layout):
        if layout.is_limited or not all(step.is_algebra for step in chain):
            return []
        if any(is_up_to_a_constant(step.left, step.sign, step.right) for step in chain):
            return []
        if any(step.sign not in ("=", ":=") for step in chain):
            return stated(names.scope, layout)
        first = last.left if last.has_zero_side else last.side(0)
        return [only(read_all(names.scope, partial(statement, first, "=", last.right)))]
    return []
