"""What a page's notation ties each name to: the θ of f_θ, of Z(θ), and of x ~ p(x | θ)."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, permutations
from typing import Literal, NamedTuple

from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.names import BOLD, Base, Name, marks_an_estimate, name_of, names_in
from derivations.readers.latex.nodes import Node, Run, is_grouping, spell, split, walk
from derivations.readers.latex.usage import holds_arguments

_BARS = ("|", r"\mid")
_CALCULUS = (r"\partial", r"\nabla", "d")
_OPTIMISER = re.compile(r"(\\mathrm\{|\\)?arg")
_STEP_SIZES = {r"\alpha", r"\eta", r"\gamma", r"\epsilon"}
_PARAMETERS = {r"\theta", r"\phi", r"\beta", r"\lambda", r"\mu"}
_FIRM = ("argument", "formula")
_LOGS = (r"\log", r"\ln")
_MOST_ARGUMENTS = 8
_TOTALS = (r"\sum", r"\prod", *v.INTEGRALS, *v.BINDERS)


class Tie(NamedTuple):
    letter: str
    by: Literal["script", "argument", "formula", "whole", "law", "words"]
    places: int = 0
    """How many arguments the call has that shows it."""


class _Key(NamedTuple):
    """x, xᵢ and x* are tied apart."""

    base: Base
    has_a_subscript: bool = False
    is_starred: bool = False


def _key(name: Name) -> _Key:
    is_starred = any(marks_an_estimate(script) for _, script in name.scripts)
    return _Key(name.base.without(BOLD), bool(name.script("_")) and not is_starred, is_starred)


def _letters(*runs: Run) -> set[str]:
    """With those in scripts."""
    nodes = (node for run in runs for inner in walk(run) for node in inner)
    return {node.text for node in nodes if node.kind == "LETTER"}


def _labels(name: Name, is_called: bool) -> set[str]:
    """The letters of its scripts, but not those of a power."""
    above = name.script("^") or ()
    is_label = is_called or (len(above) == 1 and above[0].text == "(" and name.base.text != "e")
    is_label |= name.base.text in v.VALUE_FUNCTIONS and spell(above) in v.POLICIES
    return _letters(name.script("_") or (), above if is_label else ()) - {*v.INDEX_LETTERS}


@dataclass
class Ties:
    _of: dict[_Key, set[Tie]] = field(default_factory=dict)
    in_laws: set[str] = field(default_factory=set)
    """The letters that are a parameter or a condition of some law."""
    not_under_p: set[str] = field(default_factory=set)
    """The letters that are drawn from a law whose density is not called p."""
    constraints: dict[int, list[set[Name]]] = field(default_factory=dict)
    """By section, the names of each equation such as x² + y² = 1 before its first derivative."""
    scales: dict[Name, dict[Name, set[str]]] = field(default_factory=dict)
    """For the Z of p(x) = exp(−βx)/Z, each such p with the letters of its parameters."""
    _arguments: set[tuple[str, str]] = field(default_factory=set)
    _differentiating: set[int] = field(default_factory=set)

    def add(self, name: Name, ties: Iterable[Tie]) -> None:
        if new := {tie for tie in ties if tie.letter != name.base.text}:
            self._of.setdefault(_key(name), set()).update(new)

    def note(self, run: Run) -> None:
        for inner in walk(run):
            for node, after in zip(inner, (*inner[1:], None), strict=False):
                bracket = after if after and is_grouping(after) else None
                if (node.scripts or bracket or node.arguments) and (name := name_of(node)):
                    self._note_name(name, bracket)

    def note_relation(self, sides: Sequence[Run], signs: tuple[str, ...], section: int) -> None:
        for drawn, sign, law in zip(sides, signs, sides[1:], strict=False):
            if sign == r"\sim":
                own, *given = split(drawn, *_BARS)
                self._note_law(own, _letters(law, *given))
                self.not_under_p |= _letters(own) if spell(law[:1])[:1] not in "pP" else set()
        if signs[:1] in (("=",), (":=",), (r"\leftarrow",)) and len(sides[0]) == 1:
            self._note_formula(name_of(sides[0][0]), sides[1])
        if signs[:1] in (("=",), (r"\propto",)) and len(sides[0]) == 2 and sides[0][1].text == "(":
            self._note_density(*sides[:2])
        if signs[:1] in (("=",), (":=",)):
            self._note_scales(*sides[:2])
        if signs[:1] == ("=",) and [node.text for node in sides[0]] == [r"\langle"]:
            # A thermal mean, whose weights the formula shows.
            self.in_laws |= _letters(sides[1]) & _PARAMETERS - _letters(sides[0])
        texts = {node.text for side in sides for run in walk(side) for node in run}
        if not texts.isdisjoint(_CALCULUS):
            self._differentiating.add(section)
        elif section not in self._differentiating and signs == ("=",) and _ties(*sides):
            names = {part for side in sides for x in names_in(side) for part, _ in x.readings()}
            if texts.isdisjoint(_TOTALS):
                self.constraints.setdefault(section, []).append(names)

    def _note_density(self, call: Run, value: Run) -> None:
        """The β of p(x) ∝ exp(−βx)."""
        name = name_of(call[0])
        texts = {node.text for run in walk(value) for node in run}
        if name and name.base.text in v.DENSITIES and texts.isdisjoint(_TOTALS):
            hidden = _letters(value) - _letters(call) - {"e", *v.DENSITIES}
            self.add(name, (Tie(each, "formula") for each in hidden))
            self._note_law(split(call[1].arguments[0], ";", *_BARS)[0], hidden)

    def _note_scales(self, head: Run, value: Run) -> None:
        is_a_log = bool(head) and head[0].text in _LOGS
        head = head[1:] if is_a_log else head
        name = name_of(head[0]) if head else None
        is_called = len(head) == 2 and is_grouping(head[1])
        if not name or not (is_called or (len(head) == 1 and name.script("_"))):
            return
        shown = _letters(head)
        outcome = _letters(split(head[1].arguments[0], ";", *_BARS)[0]) if is_called else set()
        uses = Counter(node.text for run in walk(value) for node in run)
        for each in _lone_terms(value) if is_a_log else _lone_factors(value):
            own = each.base.text
            if uses[own] == 1 and own not in shown and not each.script("_"):
                letters = self.scales.setdefault(Name(each.base), {}).setdefault(name, set())
                letters |= _letters(value) - outcome - {own}

    def are_arguments(self, first: str, second: str) -> bool:
        """Whether the page calls some function on both letters."""
        return (first, second) in self._arguments

    def _note_formula(self, name: Name | None, value: Run) -> None:
        """One that defines nothing: it gives a law, a tuple, an optimum or a recursion."""
        if name is None or not value:
            return
        if name.base.text in v.DENSITIES and len(value) == 2 and is_grouping(value[1]):
            self.add(name, (Tie(each, "law") for each in _letters(value)))
        if len(value) == 1 and value[0].kind == "OPEN" and split(value[0].arguments[0], ",")[1:]:
            parts = outside_scripts(value)
            self.add(name, (Tie(each.base.text, "formula") for each in parts))
            for each in parts:
                self.add(each, [Tie(name.base.text, "whole")])
        used = outside_scripts(value)
        earlier = {each.script("_") for each in used if each.base == name.base} - {None}
        is_a_recursion = bool(name.script("_") and earlier - {name.script("_")})
        is_a_recursion &= not _letters(name.script("_") or ()).isdisjoint("tk")
        if is_a_recursion or is_an_optimiser(value):
            fixed = {x.base.text for x in used if not x.script("_") or not is_a_recursion}
            fixed -= _STEP_SIZES if is_a_recursion else set()
            self.add(name, (Tie(each, "formula") for each in fixed))

    def _note_name(self, name: Name, bracket: Node | None) -> None:
        is_called = bracket is not None and holds_arguments(bracket)
        labels, bare = _labels(name, is_called), _key(name)._replace(has_a_subscript=False)
        if labels:
            self._of.setdefault(bare, set()).update(Tie(each, "script") for each in labels)
        if name.base.text in ("E", "Var", *v.DENSITIES):
            self.in_laws.update(labels & _PARAMETERS)
        if bracket is None or not is_called:
            return
        inside = bracket.arguments[0]
        places = split(inside, ",", ";", *_BARS)
        alone = [place[0].text for place in places[:_MOST_ARGUMENTS] if len(place) == 1]
        self._arguments.update(permutations(alone, 2))
        own, *rest = split(inside, ";", *_BARS)
        is_named_law = name.base.is_word or name.base.text == "N"
        if name.base.text in v.DENSITIES or split(inside, *_BARS)[1:] or (is_named_law and rest):
            if name.base.text not in ("E", "Var", "Cov", "H", "I", "L", r"\ell"):
                self._note_law(own, _letters(*rest) | labels)
                self.add(name, (Tie(each, "law") for each in _letters(*rest)))
            # Beside p(x | θ), p(x) is the marginal. Beside p(x; θ) it is short for that.
            fixed = _letters(*split(inside, ";")[1:])
            self.add(name, (Tie(each, "argument", len(places)) for each in fixed))
        if name.base.text not in v.DENSITIES and spell(name.script("^") or ()) != "2":
            shown = (name_of(place[0]) for place in places if len(place) == 1)
            self.add(name, (Tie(x.base.text, "argument", len(places)) for x in shown if x))

    def _note_law(self, drawn: Run, letters: set[str]) -> None:
        self.in_laws |= letters
        for name in filter(None, map(name_of, drawn)):
            # A law with no parameter is known too.
            self.add(_outcome(name), (Tie(each, "law") for each in (*letters, "")))

    def of(self, name: Name, is_member: bool = False) -> set[Tie]:
        """A member of a family has the ties of the whole too."""
        key = _key(name)
        found = {*self._of.get(key, ()), *(Tie(x, "script") for x in _labels(name, False))}
        whole = self._of.get(key._replace(has_a_subscript=False), ()) if is_member else ()
        return found.union(whole)

    def of_its_law(self, name: Name) -> set[Tie]:
        return {tie for tie in self._of.get(_key(_outcome(name)), ()) if tie.by == "law"}

    def reached(self, ties: set[Tie], *, through_laws: bool = False) -> Iterator[str]:
        """Their letters, and what those are tied to in turn: Q^π follows the θ of π_θ."""
        # One part of a tuple does not follow another.
        yield from (tie.letter for tie in ties if tie.by == "whole")
        pending, seen = [tie.letter for tie in ties if tie.by != "whole"], set[str]()
        while pending:
            if (letter := pending.pop()) and letter not in seen:
                seen.add(letter)
                yield letter
                further = self._of.get(_Key(Base(letter)), ())
                is_a_law = letter in v.DENSITIES
                pending += [
                    tie.letter
                    for tie in further
                    if (through_laws if tie.by == "law" else is_a_law or tie.by in _FIRM)
                ]


def is_an_optimiser(run: Run) -> bool:
    return bool(_OPTIMISER.match(spell(run[:2])))


def outside_scripts(run: Run) -> list[Name]:
    found: list[Name] = []
    for node in run:
        name = name_of(node)
        found += [name] if name else [x for inner in node.arguments for x in outside_scripts(inner)]
    return found


def _lone_factors(run: Run) -> Iterator[Name]:
    """The c, Z and A of c·exp(x − A)/Z."""
    if any(node.kind == "SIGN" or node.text in _TOTALS for node in run):
        return
    for before, node in zip((None, *run), run, strict=False):
        power = node.script("^") or ()
        if node.kind == "FRACTION":
            yield from (name for part in node.arguments for name in _lone_factors(part))
        elif node.text == "e" or (before and before.text == r"\exp" and node.kind == "OPEN"):
            yield from _lone_terms(power if node.text == "e" else node.arguments[0])
        elif node.kind == "LETTER" and spell(power) in ("", "-1") and (name := name_of(node)):
            yield name


def _lone_terms(run: Run) -> Iterator[Name]:
    """The A and Z of x − A − log Z."""
    for _, group in groupby(run, lambda node: node.kind == "SIGN"):
        term = [node for node in group if node.text not in _LOGS]
        if len(term) == 1 and not term[0].scripts and (name := name_of(term[0])):
            yield name


def _outcome(name: Name) -> Name:
    """X, x and xᵢ have one law."""
    text = name.base.text
    return Name(Base(text.lower() if len(text) == 1 else text))


def _ties(left: Run, right: Run) -> bool:
    """Whether an equation is neither a definition nor a piece of algebra."""
    is_a_head = len(left) == 1 and name_of(left[0]) and not left[0].script("^")
    is_a_call = any(
        name_of(node) and is_grouping(after) and holds_arguments(after)
        for side in (left, right)
        for node, after in pairwise(side)
    )
    first, second = _letters(left), _letters(right)
    is_a_curve = first != second and first | second == {"x", "y"}
    return not (is_a_head or is_a_call) and (first.isdisjoint(second) or is_a_curve)
