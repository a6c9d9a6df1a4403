"""An inline relation as a definition, a law or a hypothesis, where its clause allows one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from derivations.checker.reading.prose.formulas import sides
from derivations.checker.reading.prose.in_force import InForce, Supposition
from derivations.checker.reading.prose.parameters import ParameterNames
from derivations.checker.reading.prose.remarks import Remark
from derivations.checker.reading.prose.sentences import Reach
from derivations.checker.reading.steps import ParsedDisplay
from derivations.readers.latex import laws
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.definitions import (
    DefinitionHead,
    definition,
    head_of,
    introduce,
    is_operation,
)
from derivations.readers.latex.function_table import moment_of
from derivations.readers.latex.names import Base, Name, name_of, names_in
from derivations.readers.latex.notes import ReaderGuess
from derivations.readers.latex.scope import NameScope
from derivations.readers.latex.statements import stated, within
from derivations.readers.latex.syntax import Run, spell
from derivations.readers.latex.tokens import Unread
from derivations.terms import Relation, Statement, Symbol

_NOISE = (r"\varepsilon", r"\epsilon")
_LOOK_AHEAD = 20


class RelationReader:
    def __init__(
        self,
        in_force: InForce,
        remarks: Sequence[Remark],
        formulas: Mapping[int, ParsedDisplay],
        parameters: ParameterNames,
    ) -> None:
        """`formulas` are by their numbers among the blocks."""
        self.in_force, self.scope, self._parameters = in_force, in_force.scope, parameters
        self._first_use: dict[Name, int] = {}
        self._last_value: dict[Name, int] = {}
        for number, formula in formulas.items():
            for step in formula.steps:
                for name in (name for side in step.readable_sides for name in names_in(side)):
                    for part, _ in name.readings():
                        self._first_use.setdefault(part, number)
                if step.head:
                    self._last_value[step.head.name] = number
        shown = {name.base for name in self._first_use}
        related = ({name.base for name in remark.names} for remark in remarks if remark.chain)
        self._needed = shown.union(*(bases for bases in related if bases & shown))

    def is_needed(self, remark: Remark) -> bool:
        """Whether a display can be about it."""
        return any(name.base in self._needed for name in remark.names)

    def is_used(self, name: Name) -> bool:
        """By a display that has gone by."""
        return self._first_use.get(name, self.in_force.here) < self.in_force.here

    def _is_new(self, name: Name) -> bool:
        old = self.scope.plain(name)
        is_shape_only = old is None or (old.declared and self.scope.is_unused(old))
        is_in_a_formula = any(
            name in each.remark.names and (each.hypotheses or each.meaning)
            for each in self.in_force.suppositions
        )
        return is_shape_only and not self.is_used(name) and not is_in_a_formula

    def read(self, remark: Remark, chain: Chain) -> bool:
        """Tell whether all that it says is now known."""
        signs, (left, right, *_) = [sign.text for sign in chain.signs], sides(chain)
        if _names_the_entries(chain):
            return True
        head, mood = _head(chain), remark.clause.mood
        is_value = _is_value(chain)
        reach = self._reach(remark, head, is_value or (len(right) == 1 and not right[0].arguments))
        if mood == "claim" and remark.is_named and head and self._is_new(head.name):
            remark, mood = replace(remark, clause=replace(remark.clause, mood="plain")), "plain"
        if not self.in_force.holds(remark, reach) or (mood == "plain" and not remark.is_named):
            return False
        if signs == [r"\sim"]:
            law = laws.stated_law(self.scope, chain, self._parameters.wording(remark.sentence))
            return self.in_force.suppose(remark, reach, law)
        is_supposed = mood in ("let", "if")
        # Where a display is still to give the name its value, this may be the result.
        if head and not is_supposed and self._last_value.get(head.name, -1) >= self.in_force.here:
            return False
        if head and not is_value and self._may_define(remark, head, right):
            self._define(remark, chain, reach, head)
            return len(signs) == 1 or signs[1:] == [r"\in"]
        if signs[-1] == r"\in" or not self.is_needed(remark):
            return False
        is_bound = chain.is_bound and len(signs) == 1 and (len(left) == 1 or not names_in(right))
        if mood == "plain" and not (is_bound or _noise(right)):
            return False
        if not is_supposed and _may_be_an_identity(chain):
            return False
        if head and (noise := _noise(right)):
            if self.scope.is_random(noise):
                self.scope.describe(head.name, "random")
        elif "=" in signs and not is_value and remark.names & self.scope.prescan.variables:
            return False  # A derivative would take no account of it.
        statements = stated(self.scope, chain)
        if len(left) == 1 and any(map(_is_an_event, statements)):
            return False
        return self.in_force.suppose(remark, reach, statements)

    def _reach(self, remark: Remark, head: DefinitionHead | None, is_short: bool) -> Reach:
        """`x = 2` and `x = y` are most often one case, and soon over."""
        assert remark.chain is not None
        if _is_value(remark.chain) or (head and is_short and not remark.is_introduced):
            return remark.clause.nearby
        is_named_here = head is not None and self._is_new(head.name)
        return (remark.clause.naming if is_named_here else None) or remark.clause.reach

    def _may_define(self, remark: Remark, head: DefinitionHead, body: Run) -> bool:
        name, mood = head.name, remark.clause.mood
        if is_by_directive(self.scope, name) or str(name) in self.scope.prescan.sizes:
            return False
        if _noise(body) or any(node.text in (r"\{", r"\dots") for node in body):
            return False
        if self._is_new(name):
            return True
        old = self.scope.plain(name)
        is_variable = bool({*names_in(body)} & self.scope.prescan.variables)
        is_defined = old is not None and not old.declared
        if mood == "let":
            return is_variable or is_defined or (remark.is_introduced and self.is_used(name))
        return mood == "where" and (is_variable or is_defined)

    def _define(self, remark: Remark, chain: Chain, reach: Reach, head: DefinitionHead) -> None:
        if chain.pairs or chain.conditions:
            raise Unread("it is for some cases only")
        is_new, old = self._is_new(head.name), self.scope.plain(head.name)
        with within(self.scope, chain):
            meaning = definition(self.scope, head, chain.side(1), by_directive=False)
        own = {str(head.name), str(head.name.base)} if meaning.indices else {str(head.name)}
        if any(isinstance(each, Symbol) and each.name in own for each in meaning.value.free):
            raise Unread("it is an update")
        if old and old.value == meaning.value:
            return
        if old and old.declared and old.value.shape != meaning.value.shape and not head.bracket:
            raise Unread("it is declared with another shape")
        listed = ReaderGuess(
            f"`{head} = {spell(chain.side(1))}`, by line {remark.line}", is_listed=True
        )
        meaning = replace(meaning, notes=(*meaning.notes, listed))
        introduce(self.scope, meaning)
        self.in_force.add(Supposition(remark, reach, meaning=meaning))
        if is_new:
            self.in_force.tied.pop(head.name.base, None)
        else:
            self.in_force.tied[head.name.base] = f"gets a new meaning on line {remark.line}"


def is_by_directive(scope: NameScope, name: Name) -> bool:
    meanings = [*scope.matching(name), *scope.matching(Name(name.base))]
    return any(meaning.by_directive for meaning, _ in meanings)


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
    is_operator = head.name.base.text in v.DENSITIES or moment_of(head.name)
    return None if head.bracket and (is_operator or not has_parameters) else head


def _is_value(chain: Chain) -> bool:
    left, *_, right = sides(chain)
    is_number = {name.base for name in names_in(right)} <= {Base("e"), Base(r"\pi")}
    return all(sign.text == "=" for sign in chain.signs) and len(left) == 1 and is_number


def _names_the_entries(chain: Chain) -> bool:
    """As `x = (x_1, ..., x_n)` and `A = (a_{ij})` do, which say nothing of their values."""
    left, right, *others = sides(chain)
    whole = name_of(left[0]) if len(left) == len(right) == 1 else None
    if not whole or right[0].kind not in ("OPEN", "MATRIX") or chain.signs[0].text != "=":
        return False
    inside = right[0].arguments[0]
    letter = whole.base.text.lower()
    entries = [name_of(node) for node in inside if node.kind != "MARK" and node.text != r"\dots"]
    is_listed = all(each and each.scripts and each.base.text.lower() == letter for each in entries)
    return is_listed and (not others or chain.signs[1].text == r"\in")


def _noise(body: Run) -> Name | None:
    """`y = f(x) + ε` ties the noise, and leaves y to be data."""
    last = name_of(body[-1]) if len(body) > 2 and body[-2].text == "+" else None
    return last if last and last.base.text in _NOISE else None


def _is_an_event(statement: Statement) -> bool:
    """`X = x` is something that may happen."""
    is_equation = isinstance(statement, Relation) and statement.sign == "="
    return is_equation and len({term.random for term in statement.terms}) == 2


def _may_be_an_identity(chain: Chain) -> bool:
    """With the same letters on both sides it is offered as a fact of algebra, and may be a slip."""
    first, *others = ({name.base for name in names_in(side)} for side in sides(chain))
    is_symmetry = len(first) == 1 and all(
        len(side) == 1 and name_of(side[0]) for side in sides(chain)
    )
    letters = [name for side in sides(chain) for name in names_in(side)]
    is_in_one_letter = len(letters) > 1 and len({*letters}) == 1
    is_shared = any(first and each and (first <= each or each <= first) for each in others)
    return not is_symmetry and (is_shared or is_in_one_letter)


def definitions_first(remarks: Sequence[Remark]) -> Iterator[Remark]:
    """In "where a = b + c and b = 2d" the second is needed first. Hypotheses come last."""
    heads = {each: head.name for each in remarks if each.chain and (head := _head(each.chain))}
    waiting = list(heads)
    while waiting:
        near = waiting[:_LOOK_AHEAD]
        defined = {heads[each] for each in near}
        ready = next((each for each in near if not _parts(each) & defined - {heads[each]}), near[0])
        waiting.remove(ready)
        yield ready
    yield from (each for each in remarks if each not in heads)


def _parts(remark: Remark) -> set[Name]:
    return {part for name in remark.names for part, _ in name.readings()}
