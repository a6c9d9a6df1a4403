"""Acting on the prose: its remarks become declarations, definitions and hypotheses, then lapse."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import get_args

from derivations.checker.reading.names import PageNames
from derivations.checker.reading.prose_descriptions import MOMENTS
from derivations.checker.reading.prose_formulas import listed_names, sides
from derivations.checker.reading.prose_remarks import Remark
from derivations.checker.reading.prose_sentences import Reach
from derivations.checker.reading.steps import ParsedDisplay
from derivations.readers.latex import directives, laws
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.declarations import declare, declare_function
from derivations.readers.latex.definitions import (
    DefinitionHead,
    definition,
    head_of,
    introduce,
    is_operation,
)
from derivations.readers.latex.names import Base, Name, names_in
from derivations.readers.latex.notes import Guess
from derivations.readers.latex.prescan import Prescan, prescan_chain
from derivations.readers.latex.scope import Meaning, Trait
from derivations.readers.latex.statements import stated, within
from derivations.readers.latex.syntax import Node, Run, parse_text, spell
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError, Statement, Symbol

_ASSERTING = ("let", "where", "if", "since", "plain")
_QUALITIES = {
    "positive": "# > 0",
    "nonnegative": r"# \ge 0",
    "nonzero": r"# \ne 0",
    "probability": r"0 \le # \le 1",
    "symmetric": "# is symmetric",
    "invertible": "# is invertible",
    "definite": "# is positive definite",
    "semidefinite": "# is positive semidefinite",
    "idempotent": "{#} {#} = #",
    "orthogonal": r"{#}^\top {#} = I",
    "diagonal": "# is symmetric",
}
_OF_MATRICES = ("orthogonal", "diagonal")
_OF_NUMBERS = ("positive", "nonnegative", "nonzero", "probability")
_TWO_VALUES = {r"\{0,1\}": "{#} {#} = #", r"\{-1,1\}": "{#} {#} = 1", r"\{-1,+1\}": "{#} {#} = 1"}
_WIDENING = {"random", "matrix", "vector", "function", "density"}
"""Traits that make no proof easier, and so can be taken from a passing mention."""
_TRAITS = set(get_args(Trait)) - set(_QUALITIES)
_NOISE = (r"\varepsilon", r"\epsilon")
_OPERATORS = {"E", "Var", "Cov", "Corr", "var", "cov", "V", *v.DENSITIES}


@dataclass(eq=False)
class _InForce:
    remark: Remark
    reach: Reach
    hypotheses: list[Statement] = field(default_factory=list)
    meaning: Meaning | None = None
    traits: Sequence[Trait] = ()

    @property
    def topic(self) -> tuple[frozenset[Name], bool]:
        return _topic(self.remark)


def _topic(remark: Remark) -> tuple[frozenset[Name], bool]:
    """Two remarks on one topic are rivals: the same names, and both laws or neither."""
    if remark.chain and remark.chain.signs[0].text == r"\sim":
        return frozenset(names_in(remark.chain.side(0))), True
    names = (name for name in remark.names if name.base.marks != (r"\mathbb",))
    return frozenset(names), bool(remark.said & {"independent", "iid"})


def prescan_prose(found: Prescan, remarks: Sequence[Remark]) -> None:
    for remark in remarks:
        if remark.chain and remark.clause.mood != "denial":
            prescan_chain(found, remark.chain, remark.clause.section)


class ProseReader:
    """Keeps the scope in step with what the prose has said, as the blocks go by."""

    def __init__(
        self,
        names: PageNames,
        remarks: Sequence[Remark],
        formulas: dict[int, ParsedDisplay],
        assume: Callable[[Sequence[Statement]], bool],
        words: frozenset[str],
    ) -> None:
        """`formulas` are by their numbers among the blocks, and `words` those of the page."""
        self.names, self.scope, self.assume, self.words = names, names.scope, assume, words
        self._tied: dict[Base, str] = {}
        self._waiting = sorted(remarks, key=lambda remark: remark.clause.first)[::-1]
        self._in_force: list[_InForce] = []
        self._here = 0
        self._first_use: dict[Name, int] = {}
        self._heads: dict[Name, list[int]] = defaultdict(list)
        for number, formula in formulas.items():
            for step in formula.steps:
                for name in (name for side in step.readable_sides for name in names_in(side)):
                    for part, _ in name.readings():
                        self._first_use.setdefault(part, number)
                if step.head:
                    self._heads[step.head.name].append(number)
        shown = {name.base for name in self._first_use}
        related = ({name.base for name in remark.names} for remark in remarks if remark.chain)
        self._needed = shown.union(*(bases for bases in related if bases & shown))

    def reset(self) -> None:
        self._tied.clear()
        self._in_force.clear()

    def advance(self, number: int) -> None:
        """Bring the scope up to the block with this number."""
        self._here = number
        self.names.leave()
        self._end(lambda each: each.reach.last is not None and each.reach.last < number)
        batch = []
        while self._waiting and self._waiting[-1].clause.first <= number:
            batch.append(self._waiting.pop())
        for remark in batch:
            self._make_room(remark)
        relations = [remark for remark in batch if self._declare(remark)]
        for remark in _definitions_first(relations):
            try:
                is_read = self._relation(remark) if remark.chain else self._qualities(remark)
            except DerivationsError:
                is_read = False
            if not is_read or "unread" in remark.said:
                self._tie(remark)
        # What the rest of a sentence says, and the start of the next, may be about its display.
        for remark in reversed(self._waiting):
            if remark.clause.first > number + 1 or not remark.clause.looks_back:
                break
            if remark.chain or remark.said - _TRAITS - {"free"}:
                self._tie(remark)

    @property
    def ties(self) -> dict[Base, str]:
        """A hypothesis passes a tie on, from one of its names to the others."""
        found = dict(self._tied)
        for each in self._in_force:
            bases = [name.base for name in each.remark.names if each.hypotheses]
            if source := next((base for base in bases if base in self._tied), None):
                why = f"is related to `{source}`, which {self._tied[source]}"
                found = dict.fromkeys(bases, why) | found
        return found

    def _tie(self, remark: Remark, why: str = "") -> None:
        why = why or f"is spoken of on line {remark.line}, in a way that is not read"
        self._tied.update(dict.fromkeys((name.base for name in remark.names), why))

    def _end(self, has_ended: Callable[[_InForce], bool]) -> None:
        ended = [each for each in self._in_force if has_ended(each)]
        self._in_force = [each for each in self._in_force if each not in ended]
        for each in ended:
            # A symbol that turns out to be random is replaced, so only the spelling is the same.
            kept = {own.latex() for other in self._in_force for own in other.hypotheses}
            if lapsed := {own.latex() for own in each.hypotheses} - kept:
                self.scope.hypotheses = [
                    h for h in self.scope.hypotheses if h.latex() not in lapsed
                ]
            if each.meaning and (now := self.scope.of_base(each.meaning.name.base)):
                if any(each.meaning.notes[-1] in other.notes for other in now):
                    self.scope.forget(each.meaning.name)
            for name in each.remark.subjects if each.traits else ():
                if not any(
                    name in other.remark.subjects for other in self._in_force if other.traits
                ):
                    self.scope.undescribe(name, *each.traits)
            if each.hypotheses or each.meaning:
                line = each.remark.line
                self._tie(each.remark, f"is spoken of on line {line}, which may not reach this far")

    def _make_room(self, remark: Remark) -> None:
        """A new declaration, or a rival supposition, ends what was said before the last display."""
        mood = remark.clause.mood
        is_declaration = remark.chain is None or _is_declaration(remark.chain)
        if "free" in remark.said or (mood == "let" and is_declaration and remark.is_introduced):
            subjects = listed_names(remark.chain.side(0)) if remark.chain else remark.subjects
            bases = {name.base for name in subjects if not self._is_by_directive(name)}
            self._end(
                lambda each: (
                    each.remark.clause.first < remark.clause.first
                    and bool(bases & {name.base for name in each.topic[0]})
                    and (mood == "let" or (not each.meaning and not each.traits))
                )
            )
            for name in subjects if mood == "let" else ():
                if name.base in bases and not self._is_described(name):
                    self._tied.pop(name.base, None)
                    self._start_afresh(name, keeps_shape=remark.chain is None and not remark.size)
        elif mood == "denial" or (mood in ("let", "if", "aside") and not is_declaration):
            self._end(
                lambda each: (
                    each.remark.clause.first < remark.clause.first
                    and each.topic == _topic(remark)
                    and bool(each.hypotheses)
                    and each.remark.latex != remark.latex
                )
            )

    def _is_described(self, name: Name) -> bool:
        return any(name in each.remark.names for each in self._in_force)

    def _start_afresh(self, name: Name, keeps_shape: bool) -> None:
        old = self.scope.plain(name)
        if self._first_use.get(name, self._here) < self._here:
            if old and old.declared and keeps_shape:
                free = old.value.free
                self.scope.hypotheses = [h for h in self.scope.hypotheses if not free & h.free]
            elif not old or old.value.free:
                self.scope.forget(name)

    def _is_by_directive(self, name: Name) -> bool:
        meanings = [*self.scope.matching(name), *self.scope.matching(Name(name.base))]
        return any(meaning.by_directive for meaning, _ in meanings)

    def _holds(self, remark: Remark, reach: Reach) -> bool:
        return remark.clause.mood in _ASSERTING and (reach.last is None or reach.last >= self._here)

    def _declare(self, remark: Remark) -> bool:
        """Take the shapes and kinds from a remark, and tell if it says more."""
        if remark.clause.mood == "denial" or "denied" in remark.said:
            self._tie(remark)
            return False
        if remark.said == {"map"}:
            with suppress(DerivationsError):
                declare_function(self.scope, parse_text(remark.latex), by_directive=False)
            return False
        if remark.chain is None:
            self._describe(remark)
            return True
        if remark.chain.signs[-1].text == r"\in":
            first, *_, space = sides(remark.chain)
            self._member(remark, first, space)
        return not _is_declaration(remark.chain)

    def _member(self, remark: Remark, members: Run, space: Run) -> None:
        before = set(self.scope.hypotheses)
        listed = listed_names(members)
        members = parse_text(", ".join(map(str, listed))) if listed else members
        if not read_membership(self.names, members, space):
            self._tie(remark)
            if (equation := _TWO_VALUES.get(spell(space))) and self._holds(
                remark, remark.clause.reach
            ):
                with suppress(DerivationsError):
                    self._suppose(remark, remark.clause.reach, self._filled(equation, listed))
        if new := [each for each in self.scope.hypotheses if each not in before]:
            is_holding = self._holds(remark, remark.clause.reach)
            self._in_force.append(held := _InForce(remark, remark.clause.reach, new))
            self._end(lambda each: each is held and not is_holding)

    def _describe(self, remark: Remark) -> None:
        reach = remark.clause.reach
        said = remark.said & (_TRAITS if self._holds(remark, reach) else _WIDENING)
        traits: list[Trait] = [trait for trait in get_args(Trait) if trait in said]
        for name in remark.subjects:
            if name.script("^") and is_operation(name):
                continue
            if not self._is_by_directive(name):
                self.scope.describe(name, *traits)
            elif "random" in traits:
                self.scope.describe(name, "random")
            if remark.size:
                space = parse_text(rf"\mathbb{{R}}^{{{remark.size}}}")
                with suppress(DerivationsError):
                    run = (*parse_text(str(name)), Node("MARK", r"\in"), *space)
                    declare(self.scope, run, by_directive=False)
        if narrowing := [trait for trait in traits if trait not in _WIDENING]:
            self._in_force.append(_InForce(remark, reach, traits=narrowing))

    def _qualities(self, remark: Remark) -> bool:
        said, reach = remark.said, remark.clause.reach
        qualities = [each for each in _QUALITIES if each in said]
        if said & {"function", "density"} or (said & {"matrix", "square"}):
            qualities = [each for each in qualities if each not in _OF_NUMBERS]
        if "matrix" not in said:
            qualities = [each for each in qualities if each not in _OF_MATRICES]
        kinds = said & {"independent", "iid", *MOMENTS}
        if not qualities and not kinds:
            return not said & set(_QUALITIES)
        if not self._holds(remark, reach) or not self._is_needed(remark):
            return False
        subjects = [*map(str, remark.subjects)] or [remark.latex]
        # That a defined matrix is symmetric is a claim, unless it is supposed.
        is_defined = any(not m.declared for n in remark.subjects for m, _ in self.scope.matching(n))
        if (is_defined or not remark.subjects) and remark.clause.mood not in ("let", "if"):
            if not {*qualities} <= {"invertible", "positive", "nonzero"}:
                return False
        forms = (_QUALITIES[each] for each in qualities)
        is_read = self._suppose(
            remark, reach, [s for f in forms for s in self._filled(f, subjects)]
        )
        return (
            self._suppose(remark, reach, self._of_random(remark)) and is_read if kinds else is_read
        )

    def _of_random(self, remark: Remark) -> list[Statement]:
        subjects = [*map(str, remark.subjects)]
        others = [*map(str, remark.others)]
        if not subjects:
            raise Unread("only names are independent")
        if moment := next((MOMENTS[each] for each in remark.said if each in MOMENTS), None):
            if not all(map(self.scope.is_random, remark.others)):
                raise Unread("it may be the mean of a sample")
            return directives.hypotheses(self.scope, f"{subjects[0]} = {moment}({others[0]})")
        quality = "iid" if "iid" in remark.said else "independent"
        return laws.independence(self.scope, parse_text(", ".join([*subjects, *others])), quality)

    def _filled(self, form: str, subjects: Sequence[object]) -> list[Statement]:
        texts = (form.replace("#", str(subject)) for subject in subjects)
        return [each for text in texts for each in directives.hypotheses(self.scope, text)]

    def _is_needed(self, remark: Remark) -> bool:
        """Whether a display can be about it."""
        return any(name.base in self._needed for name in remark.names)

    def _suppose(self, remark: Remark, reach: Reach, statements: Sequence[Statement]) -> bool:
        ours = {statement for each in self._in_force for statement in each.hypotheses}
        new = [each for each in statements if each in ours or each not in self.scope.hypotheses]
        if not self.assume(new):
            return False
        self._in_force.append(_InForce(remark, reach, new))
        return True

    def _relation(self, remark: Remark) -> bool:
        chain, mood = remark.chain, remark.clause.mood
        assert chain is not None
        signs, (left, right, *_) = [sign.text for sign in chain.signs], sides(chain)
        head = _head(chain)
        is_value = signs[0] == "=" and len(left) == 1 and not names_in(right)
        is_supposed = mood in ("let", "if")
        reach = remark.clause.reach
        if is_value or (mood != "let" and head and len(right) == 1 and not right[0].arguments):
            reach = remark.clause.nearby
        elif remark.clause.naming and head and self._is_new(head.name):
            reach = remark.clause.naming
        if mood == "claim" and remark.is_named and head and self._is_new(head.name):
            remark = replace(remark, clause=replace(remark.clause, mood="plain"))
        if not self._holds(remark, reach) or (mood == "plain" and not remark.is_named):
            return False
        if signs == [r"\sim"]:
            return self._suppose(remark, reach, laws.stated_law(self.scope, chain, self.words))
        if head and not is_supposed and self._is_worked_out(head.name):
            return False
        if head and not is_value and self._may_define(remark, head, right):
            self._define(remark, reach, head, right)
            return len(signs) == 1
        if signs[-1] == r"\in" or not self._is_needed(remark):
            return False
        is_simple = len(signs) == 1 and (len(left) == 1 or not names_in(right))
        if mood == "plain" and not (
            (is_simple and chain.is_bound) or self._is_model(remark, right)
        ):
            return False
        if not is_supposed and _may_be_an_identity(chain):
            return False
        if head and not is_value and self._is_model(remark, right):
            self.scope.describe(head.name, "random")
        elif "=" in signs and not is_value and remark.names & self.scope.prescan.variables:
            # A derivative would take no account of it.
            return False
        return self._suppose(remark, reach, stated(self.scope, chain))

    def _is_new(self, name: Name) -> bool:
        old = self.scope.plain(name)
        is_shape_only = old is None or (old.declared and self.scope.is_unused(old))
        return is_shape_only and self._first_use.get(name, self._here) >= self._here

    def _is_worked_out(self, name: Name) -> bool:
        """A display still to come gives the name its value, so this one may be the result."""
        places = self._heads.get(name, [])
        return bisect_left(places, self._here) < len(places)

    def _is_model(self, remark: Remark, body: Run) -> bool:
        """`y = f(x) + ε` ties the noise, and leaves y to be data."""
        is_sum = any(node.text == "+" for node in body)
        last = names_in(body[-1:])[:1]
        return is_sum and any(n.base.text in _NOISE and self.scope.is_random(n) for n in last)

    def _may_define(self, remark: Remark, head: DefinitionHead, body: Run) -> bool:
        name, mood = head.name, remark.clause.mood
        if self._is_by_directive(name) or str(name) in self.scope.prescan.sizes:
            return False
        if self._is_model(remark, body) or any(node.text in (r"\{", r"\dots") for node in body):
            return False
        if self._is_new(name):
            return True
        old = self.scope.plain(name)
        is_variable = bool({*names_in(body)} & self.scope.prescan.variables)
        return mood == "let" or (
            mood == "where" and (is_variable or bool(old and not old.declared))
        )

    def _define(self, remark: Remark, reach: Reach, head: DefinitionHead, body: Run) -> None:
        assert remark.chain is not None
        if remark.chain.pairs or remark.chain.conditions:
            raise Unread("it is for some cases only")
        is_new, old = self._is_new(head.name), self.scope.plain(head.name)
        with within(self.scope, remark.chain):
            meaning = definition(self.scope, head, body, by_directive=False)
        own = {str(head.name), str(head.name.base)} if meaning.indices else {str(head.name)}
        if any(isinstance(each, Symbol) and each.name in own for each in meaning.value.free):
            raise Unread("it is an update")
        if old and old.value == meaning.value:
            return
        if old and old.declared and old.value.shape != meaning.value.shape and not head.bracket:
            raise Unread("it is declared with another shape")
        listed = Guess(f"`{head} = {spell(body)}`, by line {remark.line}", is_listed=True)
        meaning = replace(meaning, notes=(*meaning.notes, listed))
        introduce(self.scope, meaning)
        self._in_force.append(_InForce(replace(remark, names={head.name}), reach, meaning=meaning))
        if is_new:
            self._tied.pop(head.name.base, None)
        else:
            self._tie(
                replace(remark, names={head.name}), f"gets a new meaning on line {remark.line}"
            )


def _is_declaration(chain: Chain) -> bool:
    return [sign.text for sign in chain.signs] == [r"\in"]


def _head(chain: Chain) -> DefinitionHead | None:
    """The name that a relation could define. `AB = I` and `E(X) = 0` define nothing."""
    left, right, *_ = sides(chain)
    head = head_of(left) if chain.signs[0].text in ("=", ":=") else None
    if head is None or is_operation(head.name):
        return None
    if head.name.base.is_word and len(left) == 2 + bool(head.bracket):
        return None
    used = {name.base for name in names_in(right)}
    has_parameters = all(name.base in used for run in head.arguments for name in names_in(run))
    if head.bracket and (head.name.base.text in _OPERATORS or not has_parameters):
        return None
    return head


def _may_be_an_identity(chain: Chain) -> bool:
    """With the same letters on both sides it is offered as a fact of algebra, and may be a slip."""
    first, *others = ({name.base for name in names_in(side)} for side in sides(chain))
    is_symmetry = len(first) == 1 and all(len(side) == 1 for side in sides(chain))
    return not is_symmetry and any(
        first and (first <= each or (each and each == first)) for each in others
    )


def _definitions_first(remarks: list[Remark]) -> Iterator[Remark]:
    """In "where a = b + c and b = 2d" the second is needed first. Hypotheses come last."""
    heads = {each: head.name for each in remarks if each.chain and (head := _head(each.chain))}
    waiting = list(heads)
    while waiting:
        needs = partial(_needs_another, heads, waiting[:20])
        ready = next((each for each in waiting[:20] if not needs(each)), waiting[0])
        waiting.remove(ready)
        yield ready
    yield from (each for each in remarks if each not in heads)


def _needs_another(heads: dict[Remark, Name], waiting: list[Remark], remark: Remark) -> bool:
    parts = {part for name in remark.names for part, _ in name.readings()} - {heads[remark]}
    return any(heads[other] in parts for other in waiting)


def read_declaration(names: PageNames, chain: Chain) -> None:
    """From `x \\in ...` beside the steps of a display."""
    if _is_declaration(chain):
        with suppress(Unread):
            read_membership(names, chain.side(0), chain.side(1))


def read_membership(names: PageNames, members: Run, space: Run) -> bool:
    try:
        declare(names.scope, (*members, Node("MARK", r"\in"), *space), by_directive=False)
    except DerivationsError:
        if any(node.script("^") or node.text != r"\{" for node in space[:1]):
            for name in listed_names(members):
                names.unread.add_meaning(name, "lies in a set that cannot be read")
        return False
    return True
