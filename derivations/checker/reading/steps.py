"""Blocks to syntax: each display as chains of steps, and the prescan of the whole page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

from derivations.checker.blocks import Block, Directive, DisplayMaths, Fault, Position
from derivations.checker.context import DisplayContext
from derivations.checker.findings import internal_fault
from derivations.readers.latex import sign_notes
from derivations.readers.latex import vocabulary as v
from derivations.readers.latex.chain import Chain
from derivations.readers.latex.definitions import (
    DefinitionHead,
    head_of,
    head_of_a_loss,
    is_operation,
)
from derivations.readers.latex.directives import keyword_of
from derivations.readers.latex.function_table import is_unknown_command
from derivations.readers.latex.inference.counts import note_count
from derivations.readers.latex.layout import chains
from derivations.readers.latex.names import Name, names_in
from derivations.readers.latex.prescan import Prescan, is_differential, prescan, prescan_chain
from derivations.readers.latex.rows import content
from derivations.readers.latex.statements import QUALITIES
from derivations.readers.latex.syntax import Run, spell, walk
from derivations.readers.latex.tokens import OPERAND_ENDS, Unread

_OPENS_GROUP = re.compile(r"(?:\\left\s*|\\(?:math|text|bold|operator)[a-z]*\*?\s*\{?\s*)$")
_ROW_LAYOUT = re.compile(r"\\\\(?:\[[^]]*\])?|(?<!\\)&|\\nonumber|\\notag|\\label\{[^}]*\}")


def _whole(text: str, start: int, end: int) -> str:
    """A part of a display as a formula by itself: on one row, and with its braces paired."""
    opener = _OPENS_GROUP.search(text, max(start - 20, 0), start)
    part = text[opener.start() if opener else start : end]
    part = part if r"\begin" in part else _ROW_LAYOUT.sub(" ", part)
    depths = [0, *accumulate((t == "{") - (t == "}") for t in re.findall(r"\\.|[{}]", part))]
    return "{" * -min(depths) + " ".join(part.split()) + "}" * (depths[-1] - min(depths))


@dataclass(eq=False)
class PageStep:
    """One relation sign, with the sides next to it."""

    formula: ParsedDisplay
    chain: Chain
    number: int
    sides: Sequence[Run | Unread]
    """Of the whole chain."""

    @property
    def sign(self) -> str:
        return self.chain.signs[self.number].text

    @cached_property
    def position(self) -> Position:
        """From its sign to the end of its right side."""
        sign, right = self.chain.signs[self.number], content(self.chain.sides[self.number + 1])
        end = max(sign.at + 1, *(token.end for token in (sign, *right)))
        return self.formula.display.position(sign.at, end)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where its left side, its sign and its right side stand in the text of its display."""
        left, right = map(content, self.chain.sides[self.number : self.number + 2])
        rows = ([t for t in row if t.end] for row in (left, [self.chain.signs[self.number]], right))
        return [(min(t.at for t in row), max(t.end for t in row)) for row in rows if row]

    @property
    def written(self) -> str:
        return " ".join(_whole(self.formula.display.text, *span) for span in self.spans)

    def side(self, number: int) -> Run:
        if isinstance(side := self.sides[number], Unread):
            raise side
        return side

    @property
    def left(self) -> Run:
        return self.side(self.number)

    @property
    def right(self) -> Run:
        return self.side(self.number + 1)

    @property
    def readable_sides(self) -> list[Run]:
        return [s for s in self.sides[self.number : self.number + 2] if not isinstance(s, Unread)]

    @property
    def following(self) -> PageStep | None:
        chain = next(steps for steps in self.formula.chains if self in steps)
        return next(iter(chain[self.number + 1 :]), None)

    @property
    def is_algebra(self) -> bool:
        return self.sign in QUALITIES or self.sign in (*v.ALGEBRAIC, "?", r"\propto")

    @property
    def note(self) -> str:
        """What stands over its sign."""
        return self.chain.notes.get(self.number, "")

    @cached_property
    def cited(self) -> list[str]:
        """The labels that it cites itself, and then those that its display and sentence cite."""
        own, formula = sign_notes.cited(self.note), self.formula
        over_signs = sign_notes.cited(" ".join(step.note for step in formula.steps))
        beside = [each for each in sign_notes.cited(formula.display.text) if each not in over_signs]
        return list(dict.fromkeys([*own, *beside, *formula.context.cited]))

    @property
    def is_explained(self) -> bool:
        """Whether it gives a reason that goes beyond algebra."""
        sides = self.chain.sides[self.number : self.number + 2]
        has_brace = any(token.aside for side in sides for token in side)
        return bool(self.note or self.cited or self.chain.is_explained or has_brace)

    @property
    def is_a_goal(self) -> bool:
        """Whether it is all that the page sets out to show, and so no definition."""
        is_whole = len(self.formula.steps) == 1 and self.sign == "=" and not self.formula.mark
        return is_whole and "goal" in self.formula.context.cues

    @property
    def labels(self) -> list[str]:
        """Those by which the page may cite its chain."""
        first, last = self.chain.signs[0].at, self.chain.signs[-1].at
        labels = self.formula.display.labels
        return [each.name for each in labels if each.start <= last and first < each.end]

    @property
    def case(self) -> str:
        """Which of the rival models or hypotheses of its display it belongs to, if any."""
        if not self.formula.has_rivals:
            return ""
        chains = takewhile(lambda chain: chain[0].chain is not self.chain, self.formula.chains)
        row = sum(not chain[0].chain.is_beside for chain in chains) + (not self.chain.is_beside)
        return self.chain.label or f"row {row}"

    @cached_property
    def ends(self) -> tuple[str, str]:
        """The first and the last side of its chain, as they are spelt."""
        first, last = (
            s if isinstance(s, Unread) else spell(s) for s in (self.sides[0], self.sides[-1])
        )
        return str(first), str(last)

    @property
    def has_zero_side(self) -> bool:
        zeros = ("0", r"\mathbf{0}", r"\vec{0}")
        return self.sign == "=" and any(
            len(side) == 1 and spell((side[0].bare,)) in zeros for side in self.readable_sides
        )

    @property
    def starts_a_run_of_zeros(self) -> bool:
        """As in `a = 0 = b = 0`, where each equation is meant to follow from the first."""
        chain = next(steps for steps in self.formula.chains if self in steps)
        zeros = [step for step in chain if step.has_zero_side]
        return len(zeros) > 2 and zeros[0] is self

    @cached_property
    def head(self) -> DefinitionHead | None:
        """The name that it would define."""
        at = self.number + (self.sign == "=:")
        is_first = self.sign == "=:" or self.number == 0
        if self.sign not in ("=", ":=", "=:") or not is_first or isinstance(self.sides[at], Unread):
            return None
        head = head_of(self.side(at))
        if head is None and self.sign != "=:" and not isinstance(self.sides[at + 1], Unread):
            head = head_of_a_loss(self.side(at), self.body)
        return None if head is None or is_operation(head.name) else head

    @property
    def body(self) -> Run:
        return self.left if self.sign == "=:" else self.right

    @property
    def noise(self) -> list[Name]:
        """The names in its body to which the same display gives a distribution."""
        drawn = {
            name.base
            for step in self.formula.laws
            if not isinstance(side := step.sides[0], Unread)
            for name in names_in(side)
        }
        body = self.sides[self.number + (self.sign != "=:")]
        names = [] if isinstance(body, Unread) else names_in(body)
        return [name for name in names if name.base in drawn]


@dataclass(eq=False)
class ParsedDisplay:
    """A display, as chains of steps."""

    display: DisplayMaths
    mark: str
    """`given`, `skip` or nothing."""
    section: int
    """How many `reset` directives come before it."""
    chains: list[list[PageStep]] = field(default_factory=list)
    ends_with_arrow: str = ""
    follows_a_directive: bool = False

    @cached_property
    def steps(self) -> list[PageStep]:
        return [step for chain in self.chains for step in chain]

    @cached_property
    def variables(self) -> set[Name]:
        """What it differentiates by."""
        found = Prescan()
        for side in (side for chain in self.chains for side in chain[0].sides):
            if not isinstance(side, Unread) and _may_differentiate(side):
                prescan(found, side)
        return found.variables

    @cached_property
    def letters(self) -> set[str]:
        sides = (side for step in self.steps for side in step.readable_sides)
        return {name.base.text for side in sides for name in names_in(side)}

    @property
    def has_derivative(self) -> bool:
        return bool(self.variables) or r"\nabla" in self.display.text

    @property
    def context(self) -> DisplayContext:
        return self.display.context

    @property
    def heading(self) -> int:
        """How many headings come before it."""
        return self.context.section

    @cached_property
    def laws(self) -> list[PageStep]:
        """Each `x ~ ...` that starts a chain. One that ends a chain is a result."""
        return [chain[0] for chain in self.chains if chain[0].sign == r"\sim"]

    @cached_property
    def has_rivals(self) -> bool:
        """Whether it states a hypothesis to test, or models of which at most one holds."""
        labels = {step.chain.label for step in self.steps} - {""}
        subjects = [step.ends[0] for step in self.laws]
        is_tested = any("H" in label for label in labels)
        return is_tested or len(labels) > 1 or len(set(subjects)) < len(subjects)


def _sides(chain: Chain) -> list[Run | Unread]:
    sides: list[Run | Unread] = []
    for number in range(len(chain.sides)):
        try:
            sides.append(chain.side(number))
        except Unread as fault:
            sides.append(fault)
    return sides


def parse_displays(blocks: Sequence[Block], found: Prescan) -> list[Block | ParsedDisplay]:
    """The blocks with each display parsed. It fills in the prescan."""
    items: list[Block | ParsedDisplay] = []
    mark, section, has_directive = "", 0, False
    last: list[PageStep] = []
    maths = (block.text for block in blocks if isinstance(block, DisplayMaths))
    typed = {letters for text in maths for letters in re.findall(r"\\?[A-Za-z]+", text)}
    for block in blocks:
        item: Block | ParsedDisplay = block
        if isinstance(block, Directive):
            text, has_directive = block.text.strip(), True
            mark = text if text in ("given", "skip") else mark
            section += text == "reset"
            with suppress(Unread):
                for chain in chains((keyword_of(text) or ("", ""))[1]):
                    prescan_chain(found, chain, section)
        elif isinstance(block, DisplayMaths):
            try:
                item = formula = _formula(block, mark, section, found, last)
                formula.follows_a_directive = has_directive
                _note_words(found, formula, typed)
                last = formula.chains[-1] if formula.chains else []
            except Unread as fault:
                item = Fault(block.position(), str(fault), in_display=True)
            except Exception as error:
                message = internal_fault(block.position(), error).message
                item = Fault(block.position(), message, in_display=True)
        if isinstance(item, Fault) and item.in_display and mark == "skip":
            mark = ""
            continue
        if isinstance(block, DisplayMaths) or (isinstance(block, Fault) and block.in_display):
            mark = ""
        items.append(item)
    note_count(found, {block.source.text for block in blocks if isinstance(block, DisplayMaths)})
    return items


def _may_differentiate(side: Run) -> bool:
    return any(
        node.text == r"\nabla"
        or (node.text == r"\frac" and any(map(is_differential, node.arguments[1])))
        for run in walk(side)
        for node in run
    )


def _formula(
    display: DisplayMaths, mark: str, section: int, found: Prescan, last: list[PageStep]
) -> ParsedDisplay:
    formula = ParsedDisplay(display, mark, section)
    laid_out = chains(display.text, keep_arrow=True)
    if not any(chain.signs for chain in laid_out):
        _require_no_unknown_sign(laid_out)
    for chain in laid_out:
        if chain.is_empty:
            formula.ends_with_arrow = chain.arrow
        if last and not formula.chains and chain.sides[0][:1] and chain.sides[0][0].text == "+":
            # The expression may go on from the display before.
            last[0].chain.is_hedged = True
        if chain.kind == "index" or not chain.signs:
            continue
        sides = _sides(chain)
        if sides[0] == () and last and not formula.chains and not chain.arrow:
            # A display that starts with a sign goes on from the one before.
            sides[0] = last[-1].sides[-1]
            chain.is_continued = True
        prescan_chain(found, chain, formula.heading)
        formula.chains.append([PageStep(formula, chain, k, sides) for k in range(len(chain.signs))])
    return formula


def _require_no_unknown_sign(laid_out: Sequence[Chain]) -> None:
    """Between two operands, a command that nothing defines may be a relation."""
    for row in (content(chain.sides[0]) for chain in laid_out):
        for before, token in pairwise(row[:-1]):
            if before.kind in OPERAND_ENDS and token.kind == "OTHER":
                if is_unknown_command(token.text):
                    raise Unread(
                        f"`{token.text}` is no notation that can be read here: "
                        r"define it with `\newcommand`, here or in a preamble, or mark it `skip`"
                    )


def _note_words(found: Prescan, formula: ParsedDisplay, typed: set[str]) -> None:
    for first, *_ in formula.chains:
        if first.head and first.head.name.base.is_word and _looks_like_one_name(first.head, typed):
            found.words.add(first.head.name.base.text)


def _looks_like_one_name(head: DefinitionHead, typed: set[str]) -> bool:
    """AB is a product if A and B are also typed apart, or in another order."""
    text = head.name.base.text
    is_shuffled = any(other != text and sorted(other) == sorted(text) for other in typed)
    apart = [each in typed for each in text]
    if (
        text.isupper()
        and not head.bracket
        and (is_shuffled or all(apart) or apart == [True, False])
    ):
        return False
    is_long = len(text) + bool(head.bracket) > 3 or (not text.islower() and len(text) > 2)
    return text.isupper() or is_long
