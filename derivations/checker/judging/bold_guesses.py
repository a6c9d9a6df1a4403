"""The guesses on which no verdict may rest, because the words may speak against them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from derivations.checker.context import EACH, Mentions
from derivations.checker.judging.joint_laws import doubted_law
from derivations.checker.judging.usual_constants import (
    DATA,
    is_a_parameter,
    is_greek,
    word_against_custom,
)
from derivations.checker.reading.names import PageNames
from derivations.checker.reading.prose.phrases import words
from derivations.checker.reading.steps import PageStep
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.definitions import head_of, is_operation
from derivations.readers.latex.names import BOLD, Name, name_of, names_in
from derivations.readers.latex.nodes import split, walk
from derivations.readers.latex.notes import HeldName
from derivations.readers.latex.reading import Reading
from derivations.readers.latex.tokens import Unread
from derivations.terms import Statement

_ADVICE = "declare it with `let`"
_HINTS = {
    "shape": words(r"cross-covariances?|multivariate|embeddings?|pixels|images"),
    "chance": words(
        r"random(?:ly)?(?! variable| vector| matri| sample)|stochastic|toss\w*|coins?|dice|masks?"
        r"|dropout|estimated from|drawn|sampled|correlated"
    ),
    "variable": words(
        r"(?:is|are) (?:the|a|its) (?:square|cube|function|reciprocal|inverse|root) of|curve"
        r"|(?<!not )(?<!n't )depends? on|tied|constrained"
    ),
}
_PARAMETERS = {r"\theta", r"\mu", r"\sigma", r"\alpha", r"\beta", r"\lambda", r"\Sigma"}


def bold_guess(names: PageNames, step: PageStep, reading: Reading[Statement]) -> str | None:
    """The first, as a clause after "it holds" or "it fails" in a message."""
    for note in reading.notes:
        if note.against:
            return f"if {note.words}, but {note.against}"
    if doubt := doubted_law(names.scope, step):
        return doubt
    for held in (held for note in reading.notes for held in note.held):
        said = _said_of(names, step, held.name)
        line = _line_against(names, step, held, said)
        if word := "" if line else _word_against(names, step, held):
            kind = "scalar" if held.under == "shape" else "constant"
            return f'if `{held.name}` is a {kind}, but "{word}" may be said of it: {_ADVICE}'
        if line:
            name = f"`{held.name}`"
            is_free = f"{name} does not depend on `{held.letter}`"
            guess = {
                "shape": f"{name} is a scalar",
                "factor": f"{name} is a scalar",
                "pick": f"{name} is not random",
                "law": f"no law depends on {name}",
                "chance": f"{name} is not random",
                "index": is_free,
                "variable": is_free,
                "proportion": is_free,
                "dropped": f"the constant may depend on {name}",
            }[held.under]
            return f"if {guess}, but line {line} says more of {name} than is read: {_ADVICE}"
        if not _is_vouched_for(names, step, held, said):
            setting, ties = step.formula.context.setting, names.scope.prescan.ties
            if word := word_against_custom(held, setting, ties):
                why = f'nothing says so, and words such as "{word}" may say otherwise'
                return f'if `{held.name}` is a constant, but {why}: call it "fixed", or {_ADVICE}'
    return None


def _word_against(names: PageNames, step: PageStep, held: HeldName) -> str:
    """Words that name nothing may be about a name that the prose never shows."""
    context, hint = step.formula.context, _HINTS.get(held.under)
    found = hint.search(context.cautions.unnamed) if hint else None
    is_shown = names.scope.key(held.name) in context.mentions or names.scope.of_base(held.name.base)
    is_plain = not held.name.scripts and not is_greek(held.name.base.text)
    return found[0] if found and is_plain and not is_shown else ""


def _is_vouched_for(names: PageNames, step: PageStep, held: HeldName, said: Mentions) -> bool:
    """Whether the page gives a reason to hold it constant, or none is needed."""
    name, prescan = held.name, names.scope.prescan
    return (
        held.under not in ("variable", "chance")
        or held.letter in prescan.bound & {*v.INDEX_LETTERS, "m", "n"}
        or said.is_fixed
        or said.is_given
        or str(name) in prescan.sizes
        or name in prescan.usage.integrated
        or name in _arguments(step)
        or names.varies_beside(name, held.letter)
        or _are_of_one_law(step, name, held.letter)
    )


def _said_of(names: PageNames, step: PageStep, name: Name) -> Mentions:
    scope, mentions = names.scope, step.formula.context.mentions
    plain = name.base.without(BOLD)
    wholes = [str(plain), str(plain.bold())] if scope.key(name) != str(name) else []
    keys = [scope.key(name), *wholes, str(name.squared())]
    return next(filter(None, map(mentions.get, keys)), Mentions())


def _line_against(names: PageNames, step: PageStep, held: HeldName, said: Mentions) -> int | None:
    scope, name, plain = names.scope, held.name, held.name.base.without(BOLD)
    is_size = str(name) in scope.prescan.sizes
    if held.under == "dropped":
        return said.varied
    if held.under == "law":
        return said.of_a_law or (None if said.is_given else said.unread)
    if held.under == "factor":
        return None if is_size or scope.key(name) != str(name) else said.is_a_matrix
    if held.under == "pick":
        return None if said.is_fixed else said.picked or said.counted
    if held.under == "shape":
        return None if name.scripts or is_size else said.has_parts
    if said.is_fixed or name in _arguments(step):
        return None
    if held.under == "index" and is_size and step.formula.follows_a_directive:
        return None
    if _are_of_one_law(step, name, held.letter):
        return said.made
    if held.under == "proportion":
        return said.made or (said.changes and _line_with(said.beside, held.letter))
    if held.under == "chance":
        is_usual = plain.text in (*_PARAMETERS, "n") and not plain.marks
        is_usual &= plain.text != "n" or said.is_given or is_size or bool(said.of_a_law)
        drawn = said.changes or said.acts if is_usual else said.unread
        return said.made or said.counted or drawn
    if held.under == "index" or held.letter in scope.prescan.bound & {*v.INDEX_LETTERS, "m", "n"}:
        if name.script("_") or name.base.marks:
            return None
        is_usual = said.is_given or (is_greek(plain.text) and "epsilon" not in plain.text)
        return said.changes or (None if is_usual else _line_with(said.beside, held.letter, EACH))
    if is_size or name in scope.prescan.usage.integrated or names.varies_beside(name, held.letter):
        return said.made
    return said.made or _line_with(said.equations, held.letter) or _under_a_variable(held, said)


def _under_a_variable(held: HeldName, said: Mentions) -> int | None:
    """Data and parameters do not follow another parameter."""
    letter = held.name.base.text
    if letter in DATA and held.letter != "t" and (held.name.scripts or is_a_parameter(held.letter)):
        return None
    is_given = said.is_given or (letter == "b" and held.letter in ("w", "W"))
    return said.changes or said.acts if is_given else said.unread


def _line_with(found: Iterable[tuple[str, int]], *letters: str) -> int | None:
    return min((line for letter, line in found if letter in letters), default=None)


def _are_of_one_law(step: PageStep, name: Name, letter: str) -> bool:
    """As x and z are in p(x, z) and p(z | x), where each takes any value whatever the other."""
    pairs = (pair for side in step.readable_sides for run in walk(side) for pair in pairwise(run))
    for node, bracket in pairs:
        if node.text in v.DENSITIES and bracket.text == "(":
            places = split(bracket.arguments[0], ",", ";", "|", r"\mid")
            own = [name_of(place[0]) for place in places if len(place) == 1]
            if name in own and any(x and x != name and x.base.text == letter for x in own):
                return True
    return False


def _arguments(step: PageStep) -> list[Name]:
    """The t of a chain that starts from M(t), which is free to take any value."""
    start = step.sides[0]
    if isinstance(start, Unread) or not (head := head_of(start)) or is_operation(head.name):
        return []
    return [name for run in head.arguments if len(run) == 1 for name in names_in(run)]
