"""Which equations of a page define a name, and what the reader is told of an undeclared one."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from derivations.checker.reading.derivatives import derivatives_in
from derivations.checker.reading.pieces import limits_of
from derivations.checker.reading.steps import PageStep, ParsedDisplay
from derivations.checker.reading.unread import UnreadParts
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.definitions import DefinitionHead, definition, introduce
from derivations.readers.latex.grammar.expressions import expression
from derivations.readers.latex.names import (
    Base,
    Name,
    index_places,
    letter,
    merge_words,
    name_of,
    names_in,
)
from derivations.readers.latex.reading import read_once
from derivations.readers.latex.scope import Meaning, NameScope, Surroundings
from derivations.readers.latex.statements import within
from derivations.readers.latex.syntax import PRIME, Run, spell, walk
from derivations.readers.latex.tokens import Unread
from derivations.terms import (
    SCALAR,
    Constant,
    DerivationsError,
    Dimension,
    Entry,
    Expectation,
    Filled,
    Identity,
    Mul,
    Named,
    Power,
    Symbol,
    Term,
    free_indices,
    subterms,
)

_DEEPEST_LOOK_AHEAD = 6


class PageNames(Surroundings):
    def __init__(self, scope: NameScope, formulas: Sequence[ParsedDisplay]) -> None:
        self.scope = scope
        self.defined: dict[PageStep, Meaning] = {}
        self.definitions: dict[str, PageStep] = {}
        """By the label of each name that a display has defined, the step that did."""
        self._numbers: list[Name] = []
        self.unread = UnreadParts()
        self.guessed: set[Name] = set()
        """Undeclared names that a step has used as symbols."""
        self.is_solving = False
        """A derivative is set to zero, so that β̂ is an unknown."""
        self._place = {formula: k for k, formula in enumerate(formulas)}
        self._here: ParsedDisplay | None = None
        self._passed: set[PageStep] = set()
        self._in_progress: list[PageStep] = []
        self._failed: set[PageStep] = set()
        self._candidates: dict[Base, list[PageStep]] = {}
        self._constraints: dict[Name, list[PageStep]] = {}
        self._last_stated: dict[tuple[int, tuple[str, str]], ParsedDisplay] = {}
        self._derivatives = [formula for formula in formulas if formula.has_derivative]
        for step in (step for formula in formulas for step in formula.steps):
            self._note(step)
            self._last_stated[step.formula.heading, step.ends] = step.formula
        scope.surroundings = self

    def reset(self) -> None:
        self.scope.reset()
        self.unread, self.guessed, self.is_solving = UnreadParts(), set(), False

    def introduce(self, step: PageStep, meaning: Meaning) -> None:
        assert isinstance(meaning.value, Named)
        introduce(self.scope, meaning)
        self.definitions[meaning.value.label] = step
        if not meaning.value.free and not meaning.parameters and step.sign != ":=":
            self._numbers.append(meaning.name)

    def has_another_meaning(self, step: PageStep) -> bool:
        """Whether the section has defined the name already, or the root of the square."""
        assert step.head is not None
        name = step.head.name
        root = name.readings()[1][0] if spell(name.script("^") or ()) == "2" else name
        count = len(step.head.arguments)
        return any(
            made.formula.heading == step.formula.heading
            and made.head is not None
            and (made.head.name.base.text not in v.DENSITIES or str(made.head) == str(step.head))
            and len(made.head.arguments) == count
            for each in {name, root}
            for old, slots in self.scope.matching(each)
            if (made := self.definitions.get(getattr(old.value, "label", "")))
        )

    def restates(self, step: PageStep, meaning: Meaning) -> int | None:
        """The line under another heading that gave the name another formula in these symbols."""
        assert isinstance(meaning.value, Named)
        for old, _ in self.scope.matching(meaning.name):
            made = self.definitions.get(getattr(old.value, "label", ""))
            if made and isinstance(old.value, Named) and old.value.value != meaning.value.value:
                is_alike = made.head is not None and str(made.head) == str(step.head)
                if is_alike and meaning.value.free and meaning.value.free <= old.value.free:
                    return made.position.line
        return None

    def leave_example(self) -> None:
        """A worked example's numbers do not bind the theory after it."""
        for name in self._numbers:
            if (now := self.scope.plain(name)) and not now.by_directive and not now.value.free:
                self.scope.forget(name)
        self._numbers.clear()

    def may_be_given_more(self, step: PageStep) -> bool:
        """Whether a directive or a derivative may yet add to what is known."""
        last = next(reversed(self._place))
        later = (self._place[each] >= self._place[step.formula] for each in self._derivatives[-1:])
        return last.follows_a_directive or any(later)

    def varies_beside(self, name: Name, letter: str) -> bool:
        """Whether a display differentiates by the name and shows the letter: both are free."""
        return name in self.scope.prescan.variables and any(
            name in each.variables and letter in each.letters for each in self._derivatives
        )

    def is_still_to_be_shown(self, step: PageStep) -> bool:
        """Whether a theorem asserts its chain, or a later chain leads to the same result."""
        formula = step.formula
        last = self._last_stated[formula.heading, step.ends]
        return "conclusion" in formula.context.cues or last is not formula

    def is_first_to_show(self, step: PageStep, base: Base) -> bool:
        first = next((each for each in self._place if base.text in each.letters), None)
        return first is step.formula

    def unread_meaning(self, name: Name) -> str | None:
        return self.unread.meanings.get(name) or self.unread.meanings.get(Name(name.base))

    def solves_for(self, name: Name) -> bool:
        return self.is_solving and self.scope.prescan.is_estimate(name)

    def _note(self, step: PageStep) -> None:
        if step.formula.mark == "skip" or not step.is_algebra:
            return
        if step.head and _may_be_a_definition(step.chain) and not step.is_a_goal:
            self._candidates.setdefault(step.head.name.base, []).append(step)
        is_given = step.formula.mark == "given"
        if is_given or step.has_zero_side:
            for name in (name for side in step.readable_sides for name in names_in(side)):
                for part, _ in name.readings():
                    if is_given or self.scope.prescan.is_estimate(part):
                        self._constraints.setdefault(part, []).append(step)

    def arrive(self, step: PageStep) -> None:
        self._here = step.formula
        self._passed.add(step)
        self._failed.clear()

    def leave(self) -> None:
        """A directive means what it says where it stands."""
        self._here = None

    def is_result(self, step: PageStep) -> bool:
        """Whether a later given constrains the name, so that this is no definition."""
        later = self._constraints.get(step.head.name, []) if step.head else []
        here = self._place[step.formula]
        return step.formula.mark != "given" and any(
            other.formula.section == step.formula.section and self._place[other.formula] > here
            for other in later
        )

    def known_value(self, step: PageStep) -> Term | None:
        """What the would-be name means already, without a guess."""
        run = step.right if step.sign == "=:" else step.left
        # It only asks: nothing is defined ahead, and nothing counts as used.
        in_use, here, self._here = set(self.scope.in_use), self._here, None
        try:
            reading = read_once(self.scope, partial(expression, run=run))
        except Unread:
            return None
        finally:
            self.scope.in_use, self._here = in_use, here
        value = reading.value
        if not isinstance(value, Term) or isinstance(value, Constant | Identity | Filled):
            return None
        if value in reading.guesses or isinstance(value, Expectation):
            return None if value in reading.guesses else value
        assert step.head is not None
        is_inverse = (
            step.head.is_inverse and isinstance(value, Power) and isinstance(value.base, Named)
        )
        if isinstance(value, Named) or is_inverse or (step.head.bracket and derivatives_in(value)):
            return value
        is_declared = any(any(self.scope.matching(part)) for part, _ in step.head.name.readings())
        if isinstance(value, Dimension) and not is_declared:
            return None
        return None if reading.guesses else value

    def may_define(self, step: PageStep) -> bool:
        head = step.head
        if head is None or not _may_be_a_definition(step.chain) or is_circular(step):
            return False
        if head.bracket and _calls_itself(step) and not self._has_a_formula(head.name):
            return False
        if head.name.base.is_word and not self._is_word(step):
            return False
        old = self.scope.plain(head.name)
        is_density = old and (isinstance(old.value, Dimension) or head.arguments[1:])
        if old and old.declared and not (head.bracket and is_density):
            is_free = self._is_free(old) and not isinstance(old.value, Dimension)
            return is_free and not self.is_result(step) and not self._is_variable(head)
        known = self.known_value(step)
        if isinstance(known, Entry) and free_indices(known):
            # The entries of a vector of which the prose gave only the shape.
            base = head.name.base
            whole = self.scope.plain(Name(base)) or self.scope.plain(Name(base.bold()))
            is_free = whole is not None and self._is_free(whole) and known.shape == SCALAR
            return is_free and Name(base) not in self.scope.prescan.variables
        if known is not None and not (head.bracket and isinstance(known, Mul)):
            return False
        return not self.is_result(step) and not (
            self._is_variable(head) and head.name in self.guessed
        )

    def _has_a_formula(self, name: Name) -> bool:
        """Whether it is a density of which the page has defined another, such as the prior."""
        is_density = name.base.text in v.DENSITIES
        return is_density and any(each.parameters for each in self.scope.of_base(name.base))

    def _is_free(self, meaning: Meaning) -> bool:
        """The prose gave only its shape, and nothing has used it yet."""
        return meaning.declared and not meaning.by_directive and self.scope.is_unused(meaning)

    def _is_word(self, step: PageStep) -> bool:
        assert step.head is not None
        text = step.head.name.base.text
        is_typed_as_one = any(node.kind == "WORD" for run in walk(step.left) for node in run)
        is_prescanned = text in self.scope.prescan.words and not all(map(self.scope.is_word, text))
        is_known = is_prescanned or self.scope.is_word(text)
        return is_typed_as_one or is_known or bool(step.head.name.base.marks)

    def _is_variable(self, head: DefinitionHead) -> bool:
        return head.name in self.scope.prescan.variables and not head.bracket

    def meaning(self, step: PageStep) -> Meaning | None:
        """What the step would make its name mean, unless that is circular."""
        assert step.head is not None
        self._in_progress.append(step)
        try:
            with within(self.scope, step.chain):
                limits = limits_of(step, self.scope.prescan, self._candidates)
                meaning = definition(self.scope, step.head, step.body, False, limits)
        finally:
            self._in_progress.pop()
        own = {str(step.head.name), *([str(step.head.name.base)] if meaning.indices else [])}
        uses_itself = any(
            isinstance(part, Symbol) and part.name in own for part in meaning.value.free
        )
        return None if uses_itself and not step.head.bracket else meaning

    def define_ahead(self, name: Name) -> bool:
        here = self._here
        if here is None or len(self._in_progress) > _DEEPEST_LOOK_AHEAD:
            return False
        if any(step.head and _fits(step.head.name, name) for step in self._in_progress):
            return False
        for step in self._candidates.get(name.base, []):
            assert step.head is not None
            if step in self._passed or step in self._failed or step in self.defined:
                continue
            if not _fits(step.head.name, name):
                continue
            if not self._reaches_back(step, here):
                is_next = self._place[step.formula] == self._place[here] + 1
                if is_next and "case" in step.formula.context.cues:
                    self.unread.ties.setdefault(
                        name.base, f"may be tied by line {step.position.line}"
                    )
                continue
            self._failed.add(step)
            if self._define_early(step):
                return True
            is_unknown = self._is_variable(step.head) or self.scope.prescan.is_estimate(name)
            if not (is_unknown or step.chain.arrow or self.is_result(step)):
                self.unread.meanings.setdefault(
                    name, f"is given a value on line {step.position.line}"
                )
            return False
        return False

    def _reaches_back(self, step: PageStep, here: ParsedDisplay) -> bool:
        """Not across a heading, and into a derivative only from the "where" that explains it."""
        assert step.head is not None
        there, start, end = step.formula, self._place[here], self._place[step.formula]
        if (there.section, there.heading) != (here.section, here.heading):
            return False
        if there is here or (end == start + 1 and "define" in there.context.cues):
            return True
        if step.head.bracket and step.head.name.base.text in v.DENSITIES:
            return False
        # What is drawn from the steps above is no ground for them.
        if "derived" in there.context.cues and there.context.cues & {"reasoned", "worked out"}:
            return False
        return not {"case", "example"} & there.context.cues and not any(
            step.head.name.base == name.base
            for formula in self._derivatives
            if start <= self._place[formula] < end
            for other in formula.steps
            for side in other.readable_sides
            for name in names_in(side)
        )

    def _define_early(self, step: PageStep) -> bool:
        assert step.head is not None
        if step.chain.arrow or step.chain.is_limited or step.formula.laws:
            return False
        if self._is_variable(step.head) or step.head.name in self.guessed:
            return False
        # An estimate is solved for once a derivative is taken.
        if self.scope.prescan.is_estimate(step.head.name) and self._follows_a_derivative(step):
            return False
        with suppress(DerivationsError):
            meaning = self.meaning(step) if self.may_define(step) else None
            # x = 0 or x = y is more often a case than a definition that holds for what came before.
            is_case = meaning and _is_number_or_symbol(meaning.value)
            waiting = {str(each.head.name) for each in self._in_progress if each.head}
            if meaning and waiting & {each.name for each in meaning.value.free}:
                return False
            if meaning and not (is_case and step.formula is not self._here):
                self.introduce(step, meaning)
                self.defined[step] = meaning
                return True
        return False

    def _follows_a_derivative(self, step: PageStep) -> bool:
        return any(
            formula.section == step.formula.section
            for formula in self._derivatives
            if self._place[formula] < self._place[step.formula]
        )


def _may_be_a_definition(chain: Chain) -> bool:
    is_condition = chain.is_constraint or "H" in chain.label
    is_own = not chain.is_continued and not is_condition
    return is_own and (chain.kind == "step" or chain.word in v.DEFINING_WORDS)


def _is_number_or_symbol(name: Term) -> bool:
    is_alias = isinstance(name, Named) and isinstance(name.value, Symbol)
    has_sizes = any(isinstance(part, Dimension) for part in subterms(name))
    return is_alias or (name.shape == SCALAR and not name.free and not has_sizes)


def _calls_itself(step: PageStep) -> bool:
    """As Bayes' rule does, f(x) = f(−x) and f(x) = x f′(0)."""
    assert step.head is not None
    with suppress(Unread):
        pairs = (pair for run in walk(step.body) for pair in pairwise(run))
        called = [node for node, after in pairs if after.text == "("]
        unprimed = (node.bare for node in called if {run for _, run in node.scripts} == {PRIME})
        return step.head.name in map(name_of, [*called, *unprimed])
    return False


def is_circular(step: PageStep) -> bool:
    assert step.head is not None
    name = step.head.name
    with suppress(Unread):
        body = step.body
        if bracket := step.head.bracket:
            pairs = (pair for run in walk(body) for pair in pairwise(run))
            return any(name_of(node) == name and after.bare == bracket for node, after in pairs)
        merged = [merge_words(run, lambda word: word == name.base.text) for run in walk(body)]
        others = [other for run in merged for other in names_in(run)]
        return any(
            part == name and not any(sign == "_" for sign, _ in rest)
            for other in others
            for part, rest in other.readings()
        )
    return False


def _fits(pattern: Name, name: Name) -> bool:
    """Whether a definition of the first would give the second a meaning."""

    def outline(own: Name, others: Name) -> list[object]:
        return [
            (sign, len(index_places(sign, script))) if _has_index(sign, model) else (sign, script)
            for (sign, script), (_, model) in zip(own.scripts, others.scripts, strict=True)
        ]

    alike = pattern.base == name.base and len(pattern.scripts) == len(name.scripts)
    return alike and outline(pattern, pattern) == outline(name, pattern)


def _has_index(sign: str, script: Run) -> bool:
    return any(letter(place) in v.INDEX_LETTERS for place in index_places(sign, script))
