"""Keeping the scope in step with the prose, as the blocks of a page go by.

`sentences` cuts the page into sentences, `moods` tells what each clause does with its
maths, and `remarks` lists what is said. Here each remark takes effect, and later lapses.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from derivations.checker.reading.names import PageNames
from derivations.checker.reading.prose import qualities
from derivations.checker.reading.prose.formulas import listed_names, sides
from derivations.checker.reading.prose.in_force import Supposition
from derivations.checker.reading.prose.relations import (
    RelationReader,
    definitions_first,
    is_by_directive,
)
from derivations.checker.reading.prose.remarks import Remark
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.declarations import declare, declare_function
from derivations.readers.latex.definitions import is_operation
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.prescan import Prescan, prescan_chain
from derivations.readers.latex.scope import Trait
from derivations.readers.latex.syntax import Node, Run, parse_text, spell
from derivations.readers.latex.tokens import Unread
from derivations.terms import DerivationsError

_TRAITS: list[Trait] = [each for each in get_args(Trait) if each not in qualities.QUALITIES]
_WIDENING = {"random", "matrix", "vector", "function", "density"}
"""Traits that make no proof easier, and so can be taken from a passing mention."""
_IN = Node("MARK", r"\in")
_NEAREST_RIVALS = 20


def prescan_prose(found: Prescan, remarks: Sequence[Remark]) -> None:
    for remark in remarks:
        if remark.chain and remark.clause.mood != "denial":
            prescan_chain(found, remark.chain, remark.clause.section)
        elif remark.chain:
            # The "not" may be about something else, and a tie only holds a verdict back.
            signs = tuple(sign.text for sign in remark.chain.signs)
            found.ties.note_relation(sides(remark.chain), signs, remark.clause.section)


class ProseReader:
    def __init__(
        self, names: PageNames, remarks: Sequence[Remark], relations: RelationReader
    ) -> None:
        self.names, self.scope = names, names.scope
        self.relations, self.in_force = relations, relations.in_force
        self._waiting = sorted(remarks, key=lambda remark: remark.clause.first)[::-1]

    def advance(self, number: int) -> None:
        """Bring the scope up to the block with this number."""
        self.in_force.here = number
        self.names.leave()
        self.in_force.end(lambda each: each.reach.last is not None and each.reach.last < number)
        batch: list[Remark] = []
        while self._waiting and self._waiting[-1].clause.first <= number:
            remark = self._waiting.pop()
            if "revised" in remark.said:
                self._revise(remark, batch)
                continue
            self._make_room(remark, batch[-_NEAREST_RIVALS:])
            batch.append(remark)
            if remark.chain and remark.clause.mood != "denial":
                self.scope.equated_in_words.update(_subjects(remark))
        for remark in definitions_first([*filter(self._declare, batch)]):
            if not self._is_read(remark) or "unread" in remark.said:
                self.in_force.tie(remark)
        # What the rest of a sentence says, and the next one, may be about its display.
        for remark in reversed(self._waiting):
            if remark.clause.first > number + 1 or not remark.clause.looks_back:
                break
            if remark.chain or remark.said - {*_TRAITS, "free"}:
                self.in_force.tie(remark)

    def _is_read(self, remark: Remark) -> bool:
        reach = remark.clause.reach
        with suppress(DerivationsError):
            if remark.chain:
                return self.relations.read(remark, remark.chain)
            if not remark.said & qualities.QUALITIES:
                return True
            if self.in_force.holds(remark, reach) and self.relations.is_needed(remark):
                return self.in_force.suppose(
                    remark, reach, qualities.hypotheses(self.scope, remark)
                )
        return False

    def _make_room(self, new: Remark, just_before: Sequence[Remark]) -> None:
        """A new declaration, or a rival supposition, ends what was said before."""
        self.in_force.end(
            lambda each: (
                each.remark.clause.first < new.clause.first
                and _outdates(new, each.remark)
                and (bool(each.hypotheses) or _is_a_new_declaration(new))
            )
        )
        for old in just_before:
            is_earlier = old.sentence is not new.sentence and (
                new.starts_anew or "free" in new.said
            )
            if is_earlier and _outdates(new, old) and old.clause.mood != "denial":
                old.clause = replace(old.clause, mood="aside")
        for name in _subjects(new) if _is_a_new_declaration(new) else ():
            if not is_by_directive(self.scope, name) and not self.in_force.mentions(name):
                self._start_afresh(name, new)

    def _revise(self, remark: Remark, just_before: Sequence[Remark]) -> None:
        names = {name for name in remark.names if not is_by_directive(self.scope, name)}
        why = f"gets a new meaning by line {remark.line}, in words that are not read"
        for name in names:
            for own in (name, name.squared()):
                if any(not each.declared for each, _ in self.scope.matching(own)):
                    self.scope.forget(own)
                    self.names.unread.add_meaning(name, why)
        self.in_force.end(lambda each: bool(names & each.remark.names))
        self.in_force.tied.update(dict.fromkeys((name.base for name in names), why))
        for old in just_before:
            if names & old.names and old.clause.mood != "denial":
                old.clause = replace(old.clause, mood="aside")

    def _start_afresh(self, name: Name, remark: Remark) -> None:
        old = self.scope.plain(name)
        # "Let H be the matrix above" declares nothing new.
        if "unread" in remark.said or not self.relations.is_used(name):
            return
        self.in_force.tied.pop(name.base, None)
        if old and old.declared and not (remark.chain or remark.size):
            own = old.value.free
            self.scope.hypotheses = [h for h in self.scope.hypotheses if not own & h.free]
        elif not old or old.value.free:
            self.scope.forget(name)

    def _declare(self, remark: Remark) -> bool:
        """Take the shapes and kinds from a remark, and tell if it may say more."""
        if remark.clause.mood == "denial" or "denied" in remark.said:
            self.in_force.tie(remark)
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
        return not _is_membership(remark.chain)

    def _member(self, remark: Remark, members: Run, space: Run) -> None:
        before, reach = set(self.scope.hypotheses), remark.clause.reach
        holds, listed = self.in_force.holds(remark, reach), listed_names(members)
        members = parse_text(", ".join(map(str, listed))) if listed else members
        if _read_membership(self.names, members, space):
            if new := [each for each in self.scope.hypotheses if each not in before]:
                self.in_force.add(bounds := Supposition(remark, reach, new))
                self.in_force.end(lambda each: each is bounds and not holds)
            return
        self.in_force.tie(remark)
        if holds and (form := qualities.TWO_VALUES.get(spell(space))):
            with suppress(DerivationsError):
                self.in_force.suppose(remark, reach, qualities.filled(self.scope, form, listed))

    def _describe(self, remark: Remark) -> None:
        holds = self.in_force.holds(remark, remark.clause.reach)
        traits = [t for t in _TRAITS if t in remark.said and (holds or t in _WIDENING)]
        for name in remark.subjects:
            if is_operation(name):
                continue
            is_declared = is_by_directive(self.scope, name)
            for trait in traits:
                if not self.scope.says(name, trait) and (trait == "random" or not is_declared):
                    self.scope.describe(name, trait)
            with suppress(DerivationsError):
                if remark.size:
                    space = parse_text(rf"\mathbb{{R}}^{{{remark.size}}}")
                    declare(self.scope, (*parse_text(str(name)), _IN, *space), by_directive=False)
        if narrowing := [trait for trait in traits if trait not in _WIDENING]:
            self.in_force.add(Supposition(remark, remark.clause.reach, traits=narrowing))


def _is_membership(chain: Chain) -> bool:
    return [sign.text for sign in chain.signs] == [r"\in"]


def _is_a_new_declaration(remark: Remark) -> bool:
    declares = remark.chain is None or _is_membership(remark.chain)
    return declares and remark.is_introduced and remark.clause.mood == "let"


def _subjects(remark: Remark) -> Sequence[Name]:
    return listed_names(remark.chain.side(0)) if remark.chain else remark.subjects


def _topic(remark: Remark) -> tuple[set[Name], bool]:
    """Two remarks on one topic are rivals: the same names, and both on their laws or neither."""
    if remark.chain and remark.chain.signs[0].text == r"\sim":
        return {*names_in(remark.chain.side(0))}, True
    names = {*_subjects(remark)} if remark.chain and _is_membership(remark.chain) else remark.names
    return names, bool(remark.said & {"independent", "iid"})


def _is_equated(remark: Remark) -> bool:
    """As Y is by "now take Y = X", whatever its law was."""
    signs = [sign.text for sign in remark.chain.signs] if remark.chain else []
    return signs == ["="] and remark.clause.mood in ("let", "if")


def _outdates(new: Remark, old: Remark) -> bool:
    if "free" in new.said or _is_a_new_declaration(new):
        return bool({n.base for n in _subjects(new)} & {n.base for n in _topic(old)[0]})
    if _topic(old)[1] and _is_equated(new) and new.sentence is not old.sentence:
        return bool({*_subjects(new)} & _topic(old)[0])
    says_more = new.chain is not None or bool(new.said & qualities.QUALITIES)
    is_rival = new.clause.mood == "denial" or "denied" in new.said
    is_rival |= says_more and new.clause.mood in ("let", "if", "aside") and not new.adds
    return (
        is_rival and _topic(new) == _topic(old) and (new.latex, new.said) != (old.latex, old.said)
    )


def read_declaration(names: PageNames, chain: Chain) -> None:
    """From `x \\in ...` beside the steps of a display."""
    if _is_membership(chain):
        with suppress(Unread):
            _read_membership(names, chain.side(0), chain.side(1))


def _read_membership(names: PageNames, members: Run, space: Run) -> bool:
    try:
        declare(names.scope, (*members, _IN, *space), by_directive=False)
    except DerivationsError:
        if any(node.script("^") or node.text != r"\{" for node in space[:1]):
            for name in listed_names(members):
                names.unread.add_meaning(name, "lies in a set that cannot be read")
        return False
    return True
